/* The same bits at any thread count, and many callers on one instance. */
#include "core/scenario.h"
#include "support/graphs.h"

#include <pthread.h>

enum { CALLERS = 4 };

typedef struct caller {
    request asked;
    fourcolor_result *result;
    fourcolor_status status;
    pthread_t thread;
} caller;

static void *call(void *context)
{
    caller *own = context;
    own->status = request_solve(&own->asked, own->result);
    return NULL;
}

static void share_among_callers(request *asked)
{
    fourcolor_result *alone = fourcolor_result_new(NULL);
    assert_int_equal(request_solve(asked, alone), FOURCOLOR_OK);
    assert_int_equal(fourcolor_options_set_threads(asked->options, 3), 0);
    caller callers[CALLERS];
    for (caller *one = callers; one < callers + CALLERS; one++) {
        *one = (caller){.asked = *asked, .result = fourcolor_result_new(NULL)};
        assert_int_equal(pthread_create(&one->thread, NULL, call, one), 0);
    }
    for (caller *one = callers; one < callers + CALLERS; one++) {
        assert_int_equal(pthread_join(one->thread, NULL), 0);
    }
    for (caller *one = callers; one < callers + CALLERS; one++) {
        assert_int_equal(one->status, FOURCOLOR_OK);
        assert_identical(one->result, alone);
        fourcolor_result_free(one->result);
    }
    fourcolor_result_free(alone);
}

static void callers_share_an_instance(void **state)
{
    (void)state;
    for_each_request(share_among_callers);
}

/* Large enough that the work really spreads over the threads. */
static void larger_runs_repeat_bit_for_bit(void **state)
{
    (void)state;
    static const scenario PLANS[] = {
        {"regular 300 3 1", FOURCOLOR_COLORINGS, 4, .eps = 0.01},
        {"regular 3000 3 1", FOURCOLOR_COLORINGS, 4, .tolerance = FOURCOLOR_LN_EPS, .eps = 1e-3},
        {"honeycomb 30 30", FOURCOLOR_COLORINGS, 4, .tolerance = FOURCOLOR_LN_EPS, .eps = 1e-3},
        {"regular 80 3 1", FOURCOLOR_COLORINGS, 4, .tolerance = FOURCOLOR_EXACTLY},
        {"regular 500 3 1", FOURCOLOR_INDEPENDENT_SETS, .eps = 0.05},
        {"regular 500 3 1", FOURCOLOR_MATCHINGS, .eps = 0.05},
    };
    fourcolor_options *options = fourcolor_options_new();
    fourcolor_result *results[] = {fourcolor_result_new(NULL), fourcolor_result_new(NULL)};
    for (const scenario *plan = PLANS; plan < PLANS + sizeof PLANS / sizeof *PLANS; plan++) {
        fourcolor_instance *instance = generate_instance(plan->recipe);
        assert_int_equal(fourcolor_instance_set_model(instance, plan->model, plan->colors), 0);
        assert_int_equal(fourcolor_options_set_tolerance(options, plan->tolerance, plan->eps), 0);
        for (unsigned i = 0; i < 2; i++) {
            assert_int_equal(fourcolor_options_set_threads(options, 1 + 4 * i), 0);
            assert_int_equal(fourcolor_count(instance, options, results[i]), FOURCOLOR_OK);
        }
        assert_identical(results[0], results[1]);
        fourcolor_instance_free(instance);
    }
    fourcolor_result_free(results[0]);
    fourcolor_result_free(results[1]);
    fourcolor_options_free(options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callers_share_an_instance),
        cmocka_unit_test(larger_runs_repeat_bit_for_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
