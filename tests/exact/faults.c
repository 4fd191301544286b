/* Failed allocations, cancellations and hopeless requests, in every phase of the method. */
#include "shared.h"
#include "support/heap.h"

/* One that is annealed and sliced, one with long numbers, and one with chains. */
static const struct {
    const char *recipe;
    fourcolor_model model;
} GRAPHS[] = {
    {"regular 70 3 1", FOURCOLOR_COLORINGS},
    {"cycle 3000", FOURCOLOR_COLORINGS},
    {"square 4 4", FOURCOLOR_MATCHINGS},
};

static bool go_on(void *context, const fourcolor_result *so_far)
{
    (void)so_far;
    size_t *polls = context;
    return --*polls != 0;
}

/* Fails the first event, then later ones, with steps that grow. */
static void check_faults(size_t graph, fourcolor_status failure, bool marginals)
{
    fourcolor_instance *instance = model_instance(GRAPHS[graph].recipe, GRAPHS[graph].model, 4);
    fourcolor_options *options = exact_options(FC_NO_REDUCTIONS | FC_NO_REPORT_PAUSE);
    fourcolor_result *result = counted(instance, options);
    const double ln = fourcolor_result_ln_estimate(result);
    heap own = {0};
    size_t polls = 0;
    if (failure == FOURCOLOR_CANCELLED) {
        fourcolor_options_set_progress(options, go_on, &polls);
    } else {
        fourcolor_options_set_allocator(options, heap_allocate, &own);
    }
    fourcolor_status status = failure;
    size_t event = 1;
    for (; status != FOURCOLOR_OK; event += 1 + event / 48) {
        assert_int_equal(status, failure);
        polls = event;
        own.failing_call = own.calls + event;
        status = marginals ? fourcolor_marginals(instance, options, result)
                           : fourcolor_count(instance, options, result);
        assert_int_equal(own.held, 0);
        if (!marginals && status != FOURCOLOR_NO_MEMORY) {
            assert_true(fourcolor_result_ln_lower(result) <= ln &&
                        ln <= fourcolor_result_ln_upper(result));
        }
    }
    assert_true(event > 3);
    fourcolor_result_free(result);
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
}

static void check_all_graphs(fourcolor_status failure)
{
    for (size_t graph = 0; graph < sizeof GRAPHS / sizeof *GRAPHS; graph++) {
        check_faults(graph, failure, false);
    }
    check_faults(2, failure, true);
}

static void allocations_fail(void **state)
{
    (void)state;
    check_all_graphs(FOURCOLOR_NO_MEMORY);
}

static void runs_are_cancelled(void **state)
{
    (void)state;
    check_all_graphs(FOURCOLOR_CANCELLED);
}

static void wide_graphs_are_out_of_reach(void **state)
{
    (void)state;
    const char *recipes[] = {"regular 400 3 1", "regular 6000 3 1", "honeycomb 100 100",
                             "regular 300 20 1"};
    fourcolor_options *options = exact_options(0);
    fourcolor_result *result = fourcolor_result_new(NULL);
    for (size_t i = 0; i < sizeof recipes / sizeof *recipes; i++) {
        fourcolor_instance *instance =
            model_instance(recipes[i], FOURCOLOR_COLORINGS, i < 3 ? 4 : 30);
        assert_int_equal(fourcolor_count(instance, options, result), FOURCOLOR_OUT_OF_REACH);
        assert_true(fourcolor_result_forecast(result) > 86400);
        assert_true(fourcolor_result_ln_lower(result) < fourcolor_result_ln_upper(result));
        fourcolor_instance_free(instance);
    }
    fourcolor_result_free(result);
    fourcolor_options_free(options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(allocations_fail),
        cmocka_unit_test(runs_are_cancelled),
        cmocka_unit_test(wide_graphs_are_out_of_reach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
