/* Cancellation, time limits and requests that are out of reach: each leaves a true interval. */
#include "core/scenario.h"
#include "support/graphs.h"

#include "api/options.h"
#include "support/run.h"

#include <math.h>
#include <string.h>

typedef struct watcher {
    size_t calls, cancel_at;
    const fourcolor_result *exact;
    pthread_t caller;
} watcher;

static bool watch(void *context, const fourcolor_result *so_far)
{
    watcher *own = context;
    assert_true(pthread_equal(own->caller, pthread_self()));
    if (++own->calls < own->cancel_at) {
        return true;
    }
    assert_int_equal(own->calls, own->cancel_at);
    assert_consistent(so_far, own->exact);
    return false;
}

/* Every one of the first polls, and a sample of the rest unless the effort is raised. */
static void cancel_at_each_poll_of(request *asked)
{
    fourcolor_result *result = fourcolor_result_new(NULL);
    asked->options->settings.switches |= FC_NO_REPORT_PAUSE;
    bool reached = true;
    for (size_t poll = 1; reached; poll += 1 + poll / test_rounds(40)) {
        watcher own = {0, poll, asked->exact, pthread_self()};
        fourcolor_options_set_progress(asked->options, watch, &own);
        assert_int_equal(fourcolor_options_set_threads(asked->options, poll % 8 ? 1 : 2), 0);
        const fourcolor_status status = request_solve(asked, result);
        reached = own.calls >= poll || poll % 8 == 0;
        assert_true(status == FOURCOLOR_CANCELLED ||
                    (status == FOURCOLOR_OK && fourcolor_result_met(result)));
        assert_consistent(result, asked->exact);
    }
    fourcolor_result_free(result);
}

static void cancelling_at_any_poll_leaves_a_true_interval(void **state)
{
    (void)state;
    for_each_request(cancel_at_each_poll_of);
}

static fourcolor_status count_with(const char *recipe, fourcolor_options *options,
                                   fourcolor_result *result)
{
    fourcolor_instance *instance = generate_instance(recipe);
    const fourcolor_status status = fourcolor_count(instance, options, result);
    assert_false(fourcolor_result_met(result));
    assert_null(fourcolor_result_exact(result));
    fourcolor_instance_free(instance);
    fourcolor_options_free(options);
    return status;
}

static void a_time_limit_is_a_status_with_a_result(void **state)
{
    (void)state;
    fourcolor_options *options = fourcolor_options_new();
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_int_equal(fourcolor_options_set_tolerance(options, FOURCOLOR_EPS, 1e-5), 0);
    assert_int_equal(fourcolor_options_set_time_limit(options, 0.05), 0);
    assert_int_equal(count_with("honeycomb 20 20", options, result), FOURCOLOR_TIME_LIMIT);
    /* The honeycomb has near 2.60344 colourings for each vertex. */
    assert_true(fourcolor_result_ln_lower(result) < 800 * log(2.60345));
    assert_true(fourcolor_result_ln_upper(result) > 800 * log(2.60344));
    assert_non_null(strstr(fourcolor_result_message(result), "time limit"));
    fourcolor_result_free(result);
}

static void a_hopeless_request_ends_with_its_forecast(void **state)
{
    (void)state;
    fourcolor_options *options = fourcolor_options_new();
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_int_equal(fourcolor_options_set_method(options, FOURCOLOR_EXACT), 0);
    assert_int_equal(count_with("regular 600 3 1", options, result), FOURCOLOR_OUT_OF_REACH);
    assert_non_null(strstr(fourcolor_result_message(result), "forecast"));
    assert_true(fourcolor_result_forecast(result) > 86400);
    fourcolor_result_free(result);
}

static void an_instance_outside_the_class_names_its_vertex(void **state)
{
    (void)state;
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_int_equal(count_with("regular 400 4 1", NULL, result), FOURCOLOR_OUT_OF_REACH);
    assert_non_null(strstr(fourcolor_result_message(result), "vertex 0 has degree 4"));
    assert_true(fourcolor_result_ln_lower(result) == -INFINITY);
    assert_true(fourcolor_result_ln_upper(result) < 400 * log(4));
    fourcolor_result_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cancelling_at_any_poll_leaves_a_true_interval),
        cmocka_unit_test(a_time_limit_is_a_status_with_a_result),
        cmocka_unit_test(a_hopeless_request_ends_with_its_forecast),
        cmocka_unit_test(an_instance_outside_the_class_names_its_vertex),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
