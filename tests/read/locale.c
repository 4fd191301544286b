/* A host program in a locale that writes 0,5 gets what any other does. */
#include "reading.h"

#include <locale.h>
#include <string.h>

typedef struct transcript {
    char text[4096];
} transcript;

static void record(transcript *all, const fourcolor_result *result)
{
    const size_t used = strlen(all->text);
    const char *shard = fourcolor_result_shard(result);
    (void)snprintf(all->text + used, sizeof all->text - used, "%s|%s|%s\n",
                   fourcolor_result_text(result), fourcolor_result_message(result),
                   shard ? shard : "");
}

/* Everything that the library writes or reads a fraction in: counts, messages and shards. */
static transcript work(void)
{
    transcript all = {""};
    fourcolor_instance *instance = instance_from("IheA@GUAo\n");
    fourcolor_options *options = fourcolor_options_new();
    fourcolor_result *result = fourcolor_result_new(NULL);
    fourcolor_merger *merger = fourcolor_merger_new(NULL);
    (void)fourcolor_instance_set_model(instance, FOURCOLOR_INDEPENDENT_SETS, 0);
    (void)fourcolor_instance_set_activities(instance, (double[]){1.75}, 1);
    assert_int_equal(fourcolor_limit(instance, 4, result), FOURCOLOR_BAD_ARGUMENT);
    record(&all, result);
    assert_int_equal(fourcolor_limit(instance, 3, result), FOURCOLOR_OK);
    record(&all, result);
    for (uint32_t shard = 0; shard < 2; shard++) {
        (void)fourcolor_options_set_shard(options, shard, 2);
        assert_int_equal(fourcolor_count(instance, options, result), FOURCOLOR_OK);
        record(&all, result);
        const char *line = fourcolor_result_shard(result);
        assert_int_equal(fourcolor_merger_add(merger, line, strlen(line)), FOURCOLOR_OK);
    }
    assert_int_equal(fourcolor_merger_finish(merger, result), FOURCOLOR_OK);
    record(&all, result);
    fourcolor_merger_free(merger);
    fourcolor_result_free(result);
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
    return all;
}

static void a_decimal_comma_changes_nothing(void **state)
{
    (void)state;
    const transcript plain = work();
    assert_non_null(strstr(plain.text, "1.6875"));
    assert_non_null(setlocale(LC_ALL, "de_DE"));
    if (strcmp(localeconv()->decimal_point, ",") != 0) {
        skip(); /* musl has no such locale */
    }
    assert_string_equal(work().text, plain.text);
    for (size_t i = 0; i < SOUND_SAMPLE_COUNT; i++) {
        assert_reads_as(&SOUND_SAMPLES[i], FOURCOLOR_END);
    }
    assert_string_equal(localeconv()->decimal_point, ",");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_decimal_comma_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
