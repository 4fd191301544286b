/* Sharded counts and the merger. */
#include "core/scenario.h"
#include "support/graphs.h"

#include "api/options.h"
#include "support/run.h"

#include <stdlib.h>
#include <string.h>

static char *shard_line(const fourcolor_instance *instance, fourcolor_options *options,
                        uint32_t shard, uint32_t shards, fourcolor_status expected)
{
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_int_equal(fourcolor_options_set_shard(options, shard, shards), 0);
    assert_int_equal(fourcolor_count(instance, options, result), expected);
    char *line = strdup(fourcolor_result_shard(result));
    fourcolor_result_free(result);
    return line;
}

static fourcolor_status add(fourcolor_merger *merger, const char *line)
{
    return fourcolor_merger_add(merger, line, strlen(line));
}

static void merge_backwards(request *asked)
{
    fourcolor_result *result = fourcolor_result_new(NULL);
    for (uint32_t shards = 1; asked->plan->target == COUNT && shards < 40; shards *= 3) {
        fourcolor_merger *merger = fourcolor_merger_new(NULL);
        for (uint32_t shard = shards; shard-- > 0;) {
            char *line = shard_line(asked->instance, asked->options, shard, shards, FOURCOLOR_OK);
            assert_int_equal(add(merger, line), FOURCOLOR_OK);
            free(line);
        }
        assert_int_equal(fourcolor_merger_finish(merger, result), FOURCOLOR_OK);
        assert_true(fourcolor_result_met(result));
        assert_consistent(result, asked->exact);
        assert_int_equal(fourcolor_result_edges(result), fourcolor_result_edges(asked->exact));
        if (asked->plan->tolerance == FOURCOLOR_EXACTLY && fourcolor_result_exact(asked->exact)) {
            assert_non_null(fourcolor_result_exact(result));
        }
        fourcolor_merger_free(merger);
    }
    fourcolor_result_free(result);
}

static void shards_merge_into_the_usual_answer(void **state)
{
    (void)state;
    for_each_request(merge_backwards);
}

static void assert_refused(fourcolor_merger *merger, char *line, const char *cause)
{
    assert_int_equal(add(merger, line), FOURCOLOR_BAD_INPUT);
    assert_non_null(strstr(fourcolor_merger_message(merger), cause));
    free(line);
}

static void wrong_sets_of_shards_are_refused_by_name(void **state)
{
    (void)state;
    fourcolor_instance *instance = generate_instance("regular 30 3 1");
    fourcolor_instance *other = generate_instance("regular 30 3 2");
    fourcolor_options *options = fourcolor_options_new();
    fourcolor_merger *merger = fourcolor_merger_new(NULL);
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_int_equal(fourcolor_merger_finish(merger, result), FOURCOLOR_BAD_INPUT);
    char *line = shard_line(instance, options, 1, 3, FOURCOLOR_OK);
    assert_int_equal(add(merger, line), FOURCOLOR_OK);
    assert_refused(merger, line, "shard 1/3 is repeated");
    assert_refused(merger, shard_line(instance, options, 0, 4, 0), "number of shards");
    assert_refused(merger, shard_line(other, options, 0, 3, 0), "shard 0/3 does not match");
    assert_refused(merger, strdup("{\"fourcolor_shard\":2}"), "version 2");
    assert_refused(merger, strdup("{\"vertices\":30}"), "not the output of a sharded count");
    assert_int_equal(fourcolor_options_set_tolerance(options, FOURCOLOR_EPS, 0.02), 0);
    assert_refused(merger, shard_line(instance, options, 0, 3, 0), "tolerance");
    assert_int_equal(fourcolor_merger_finish(merger, result), FOURCOLOR_BAD_INPUT);
    assert_string_equal(fourcolor_result_message(result), "missing shards: 0/3, 2/3");
    fourcolor_result_free(result);
    fourcolor_merger_free(merger);
    fourcolor_options_free(options);
    fourcolor_instance_free(other);
    fourcolor_instance_free(instance);
}

static void any_damage_is_noticed(void **state)
{
    (void)state;
    fourcolor_instance *instance = generate_instance("petersen 5 2");
    fourcolor_options *options = fourcolor_options_new();
    fourcolor_merger *merger = fourcolor_merger_new(NULL);
    char *line = shard_line(instance, options, 0, 2, FOURCOLOR_OK);
    for (size_t at = 0; line[at]; at++) {
        assert_int_equal(fourcolor_merger_add(merger, line, at), FOURCOLOR_BAD_INPUT);
        const size_t length = strlen(line);
        const char own = line[at];
        for (int bit = 0; bit < 7; bit++) {
            line[at] = (char)(own ^ 1 << bit);
            assert_int_equal(fourcolor_merger_add(merger, line, length), FOURCOLOR_BAD_INPUT);
        }
        line[at] = own;
    }
    char saved[1024];
    (void)snprintf(saved, sizeof saved, "\xEF\xBB\xBF { %s\r\n", line + 1);
    assert_int_equal(add(merger, saved), FOURCOLOR_OK);
    free(line);
    fourcolor_merger_free(merger);
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
}

static bool count_down(void *polls, const fourcolor_result *so_far)
{
    (void)so_far;
    return --*(size_t *)polls > 0;
}

static void stop_one_shard_of(request *asked)
{
    if (asked->plan->target != COUNT) {
        return;
    }
    fourcolor_result *result = fourcolor_result_new(NULL);
    char *whole = shard_line(asked->instance, asked->options, 0, 2, FOURCOLOR_OK);
    assert_int_equal(fourcolor_options_set_shard(asked->options, 1, 2), 0);
    asked->options->settings.switches |= FC_NO_REPORT_PAUSE;
    fourcolor_status status = FOURCOLOR_CANCELLED;
    for (size_t stop = 1; status == FOURCOLOR_CANCELLED; stop += 1 + stop / 4) {
        size_t polls = stop;
        fourcolor_options_set_progress(asked->options, count_down, &polls);
        status = request_solve(asked, result);
        assert_consistent(result, asked->exact);
        fourcolor_merger *merger = fourcolor_merger_new(NULL);
        if (fourcolor_result_shard(result)) {
            assert_int_equal(add(merger, fourcolor_result_shard(result)), FOURCOLOR_OK);
            assert_int_equal(add(merger, whole), FOURCOLOR_OK);
            const fourcolor_status merged = fourcolor_merger_finish(merger, result);
            assert_int_equal(merged, fourcolor_result_met(result) ? FOURCOLOR_OK : status);
            assert_consistent(result, asked->exact);
        }
        fourcolor_merger_free(merger);
    }
    free(whole);
    fourcolor_result_free(result);
}

static void a_stopped_shard_merges_into_a_true_interval(void **state)
{
    (void)state;
    for_each_request(stop_one_shard_of);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shards_merge_into_the_usual_answer),
        cmocka_unit_test(wrong_sets_of_shards_are_refused_by_name),
        cmocka_unit_test(any_damage_is_noticed),
        cmocka_unit_test(a_stopped_shard_merges_into_a_true_interval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
