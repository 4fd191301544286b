#include "reading.h"

#include <stdlib.h>
#include <string.h>

static void samples_read_as_stated(void **state)
{
    (void)state;
    for (size_t i = 0; i < SOUND_SAMPLE_COUNT; i++) {
        assert_reads_as(&SOUND_SAMPLES[i], FOURCOLOR_END);
    }
}

static void read_respelled(const sample *original, const char *start, const char *line_end,
                           bool cuts_last_end)
{
    char text[1024];
    size_t used = (size_t)sprintf(text, "%s", start);
    for (const char *at = original->text; *at != '\0'; at++) {
        if (*at != '\n') {
            text[used++] = *at;
        } else if (!cuts_last_end || at[1] != '\0') {
            used += (size_t)sprintf(text + used, "%s", line_end);
        }
    }
    text[used] = '\0';
    sample variant = *original;
    variant.text = text;
    const reading outcome = read_sample(&variant);
    if (outcome.status != FOURCOLOR_END || strcmp(outcome.graphs, original->graphs) != 0) {
        fail_msg("\n%s\ngave '%s' and '%s'", text, outcome.graphs, outcome.messages);
    }
}

static void line_ends_blanks_and_marks_change_nothing(void **state)
{
    (void)state;
    static const char *const STARTS[] = {"", "\xEF\xBB\xBF", "\n \n", "\xEF\xBB\xBF\r\n"};
    static const char *const ENDS[] = {"\n", "\r\n", "\r", "\r\r\n", " \n", "\t\n", "\n \t\n\n"};
    for (const sample *one = SOUND_SAMPLES; one < SOUND_SAMPLES + SOUND_SAMPLE_COUNT; one++) {
        for (size_t i = 0; one->size == 0 && i < 2 * COUNT_OF(STARTS) * COUNT_OF(ENDS); i++) {
            read_respelled(one, STARTS[i / 2 % COUNT_OF(STARTS)], ENDS[i / 2 / COUNT_OF(STARTS)],
                           i % 2);
        }
    }
}

/* Whatever the damage, file and buffer agree, and a refusal names a line and changes nothing. */
static void damaged_samples_are_read_or_refused(void **state)
{
    (void)state;
    static const char BYTES[] = "\n\r\t ,;:\"'#%([{)}~?@0019.e-pc\xEF";
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(20000); round++) {
        sample damaged = SOUND_SAMPLES[2 + random_below(&seed, SOUND_SAMPLE_COUNT - 2)];
        size_t size = sample_size(&damaged);
        char *text = malloc(size);
        assert_non_null(text);
        memcpy(text, damaged.text, size);
        for (size_t edits = 1 + random_below(&seed, 3); edits > 0 && size > 1; edits--) {
            const size_t at = random_below(&seed, size);
            if (random_below(&seed, 3) == 0) {
                memmove(text + at, text + at + 1, --size - at);
            } else {
                text[at] = BYTES[random_below(&seed, sizeof BYTES)];
            }
        }
        damaged.text = text;
        damaged.size = size;
        const reading outcome = read_sample(&damaged);
        if (outcome.status != FOURCOLOR_END) {
            assert_in_range(outcome.status, FOURCOLOR_BAD_INPUT, FOURCOLOR_TOO_LARGE);
            assert_non_null(strstr(outcome.messages, "in:"));
        }
        free(text);
    }
}

/* Enough names for many batches and several sizes of the table, some longer than a batch. */
static void many_names_come_back_as_given(void **state)
{
    (void)state;
    enum { VERTICES = 3000, LONG_NAME = 5000 };
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    assert_non_null(file);
    static char names[VERTICES][16];
    for (size_t v = 0; v < VERTICES; v++) {
        (void)sprintf(names[v], v % 3 == 0 ? "%zu" : v % 3 == 1 ? "v%zu" : "(%zu, 1)", v << 12);
        (void)fprintf(file, "%s %s\n", names[v / 2], names[v]);
    }
    (void)fprintf(file, "%s x%0*d\n", names[1], LONG_NAME - 1, 0);
    assert_int_equal(fclose(file), 0);
    fourcolor_instance *instance = instance_from(text);
    assert_int_equal(fourcolor_instance_vertices(instance), VERTICES + 1);
    assert_int_equal(fourcolor_instance_vertex_name(instance, VERTICES, NULL, 0), LONG_NAME);
    for (size_t v = 0; v < VERTICES; v++) {
        size_t ends[3];
        char name[16];
        assert_true(fourcolor_instance_edge(instance, v, &ends[0], &ends[1]));
        assert_true(fourcolor_instance_find_vertex(instance, names[v], &ends[2]));
        assert_true(ends[0] == v / 2 && ends[1] == v && ends[2] == v);
        (void)fourcolor_instance_vertex_name(instance, v, name, sizeof name);
        assert_string_equal(name, names[v]);
    }
    fourcolor_instance_free(instance);
    free(text);
}

static void added_vertices_get_names_of_their_own(void **state)
{
    (void)state;
    fourcolor_reader *reader = fourcolor_reader_new(NULL);
    fourcolor_instance *instance = fourcolor_instance_new(NULL);
    assert_int_equal(fourcolor_reader_open_buffer(reader, "x 3\n", 4, NULL), FOURCOLOR_OK);
    assert_int_equal(fourcolor_reader_set_vertices(reader, 5), FOURCOLOR_OK);
    assert_int_equal(fourcolor_reader_next(reader, instance), FOURCOLOR_OK);
    for (size_t v = 0; v < 5; v++) {
        char name[16];
        size_t found;
        (void)fourcolor_instance_vertex_name(instance, v, name, sizeof name);
        assert_true(fourcolor_instance_find_vertex(instance, name, &found));
        assert_int_equal(found, v);
    }
    fourcolor_instance_free(instance);
    fourcolor_reader_free(reader);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_read_as_stated),
        cmocka_unit_test(line_ends_blanks_and_marks_change_nothing),
        cmocka_unit_test(damaged_samples_are_read_or_refused),
        cmocka_unit_test(many_names_come_back_as_given),
        cmocka_unit_test(added_vertices_get_names_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
