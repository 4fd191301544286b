/* What the driver makes of forecasts. The engines here are mocks, whose work takes no time. */
#include "support/graphs.h"
#include "support/support.h"

#include "api/options.h"
#include "driver/deepen.h"
#include "driver/methods.h"
#include "model/normalize.h"

#include <string.h>

/* The mocks agree on this ln Z, which lies within the prior of the graph below. */
static const double TRUTH = 95;
static const char GRAPH[] = "regular 100 3 1";
static const double YEAR = 31557600;

typedef struct mock {
    /* How it behaves. With a tenth of the work, a pass is ten times as wide. */
    double work;
    double later_work; /* if not 0, the forecast after the first pass */
    double overrun;    /* if not 0, passes end this many times wider than planned */
    double promise;    /* if not 0, the width that every plan expects */
    double bytes;
    const char *obstacle;
    uint64_t split;
    fourcolor_status pass_status;

    /* What it has seen. */
    unsigned opened, closed, passes;
    double spent, rival_work;
    fc_plan plan;
    bool is_capped;
} mock;

enum { FLOW, DECAY, EXACT, MOCKS };
static mock mocks[MOCKS];

/* A letter for each pass: F, D or E, in lower case if the pass was capped. */
static char passes[64];

static const char *no_refusal(const fc_task *task)
{
    (void)task;
    return NULL;
}

static fourcolor_status open_mock(mock *own, void **state)
{
    own->opened++;
    *state = own;
    return FOURCOLOR_OK;
}

static fourcolor_status plan(void *state, const fc_goal *goal, const fc_answer *so_far,
                             fc_plan *plan)
{
    (void)so_far;
    mock *own = state;
    const double work = own->passes > 0 && own->later_work > 0 ? own->later_work : own->work;
    const double pass_work = fc_min(work, goal->pass_work);
    own->rival_work = goal->rival_work;
    own->is_capped = pass_work < work;
    own->plan = (fc_plan){
        .work = INFINITY, .bytes = own->bytes, .split = own->split, .obstacle = own->obstacle};
    if (isfinite(work) && pass_work <= goal->rival_work) {
        own->plan.work = work;
        own->plan.pass_work = pass_work;
        own->plan.pass_width = fc_min(0.9 * goal->width * work / pass_work, 1 + 1 / pass_work);
        own->plan.pass_width = own->promise > 0 ? own->promise : own->plan.pass_width;
    }
    *plan = own->plan;
    return FOURCOLOR_OK;
}

static fourcolor_status pass(void *state, fc_answer *answer)
{
    mock *own = state;
    assert_true(own->plan.pass_work > 0 && strlen(passes) + 1 < sizeof passes);
    passes[strlen(passes)] = (own->is_capped ? "fde" : "FDE")[own - mocks];
    own->passes++;
    own->spent += own->plan.pass_work;
    if (own->pass_status == FOURCOLOR_OK) {
        const double width = own == &mocks[EXACT] ? 1e-9 : own->plan.pass_width;
        const double reach = width * fc_max(own->overrun, 1) / 2;
        fc_narrow_ln(answer, (fc_interval){TRUTH - reach, TRUTH + reach}, TRUTH);
    }
    return own->pass_status;
}

static void close_mock(void *state)
{
    ((mock *)state)->closed++;
}

#define MOCK_METHOD(which)                                                                         \
    static fourcolor_status open_##which(const fc_task *task, void **state)                        \
    {                                                                                              \
        (void)task;                                                                                \
        return open_mock(&mocks[which], state);                                                    \
    }                                                                                              \
    static const fc_method which##_METHOD = {.name = FOURCOLOR_##which,                            \
                                             .is_exact = (which) == EXACT,                         \
                                             .refusal = no_refusal,                                \
                                             .open = open_##which,                                 \
                                             .plan = plan,                                         \
                                             .pass = pass,                                         \
                                             .close = close_mock}

MOCK_METHOD(FLOW);
MOCK_METHOD(DECAY);
MOCK_METHOD(EXACT);

/* The linker takes this list, and leaves the library's own in its archive. */
const fc_method *const fourcolor__methods[FC_MOST_METHODS + 1] = {&FLOW_METHOD, &DECAY_METHOD,
                                                                  &EXACT_METHOD};

static fourcolor_instance *instance;
static fourcolor_options *options;
static fourcolor_result *result;

static int set_up(void **state)
{
    (void)state;
    for (size_t i = 0; i < MOCKS; i++) {
        mocks[i] = (mock){.work = INFINITY, .split = i + 1};
    }
    instance = generate_instance(GRAPH);
    options = fourcolor_options_new();
    result = fourcolor_result_new(NULL);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    fourcolor_instance_free(instance);
    fourcolor_options_free(options);
    fourcolor_result_free(result);
    return 0;
}

static void assert_count(fourcolor_status status, const char *expected_passes)
{
    memset(passes, 0, sizeof passes);
    assert_int_equal(fourcolor_count(instance, options, result), status);
    assert_string_equal(passes, expected_passes);
    assert_true(fourcolor_result_ln_lower(result) < TRUTH);
    assert_true(fourcolor_result_ln_upper(result) > TRUTH);
    for (size_t i = 0; i < MOCKS; i++) {
        assert_int_equal(mocks[i].opened, mocks[i].closed);
    }
}

static void assert_says(const char *words)
{
    if (!strstr(fourcolor_result_message(result), words)) {
        fail_msg("'%s' lacks '%s'", fourcolor_result_message(result), words);
    }
}

static void the_cheapest_runs_and_its_rivals_know_its_price(void **state)
{
    (void)state;
    mocks[FLOW].work = 0.002;
    mocks[DECAY].work = 0.001;
    mocks[EXACT].work = 0.004;
    assert_count(FOURCOLOR_OK, "D");
    assert_int_equal(fourcolor_result_method(result), FOURCOLOR_DECAY);
    assert_true(mocks[DECAY].rival_work == 0.002 && mocks[EXACT].rival_work == 0.001);
    assert_int_equal(fourcolor_options_set_method(options, FOURCOLOR_FLOW), 0);
    assert_count(FOURCOLOR_OK, "F");
}

static void an_engine_that_stands_first_still_waits_for_a_cheap_rival(void **state)
{
    (void)state;
    mocks[FLOW].work = 50;
    mocks[EXACT].work = 0.03;
    assert_count(FOURCOLOR_OK, "E");
    assert_true(mocks[FLOW].rival_work < 0.3);
}

static void a_trivial_exact_count_asks_no_other(void **state)
{
    (void)state;
    mocks[FLOW].work = 1e-6;
    mocks[EXACT].work = 1e-3;
    assert_count(FOURCOLOR_OK, "E");
    assert_int_equal(mocks[FLOW].opened, 0);
}

static void a_long_job_warms_up_for_a_small_share(void **state)
{
    (void)state;
    mocks[FLOW].work = 1000;
    assert_count(FOURCOLOR_OK, "fffF");
    assert_true(mocks[FLOW].spent < 1050);
}

static void an_exact_count_out_of_time_gets_an_interval_from_another_method(void **state)
{
    (void)state;
    mocks[FLOW].work = 0.1;
    mocks[EXACT].work = 1000;
    assert_int_equal(fourcolor_options_set_tolerance(options, FOURCOLOR_EXACTLY, 0), 0);
    assert_int_equal(fourcolor_options_set_time_limit(options, 100), 0);
    assert_count(FOURCOLOR_TIME_LIMIT, "F");
}

static void a_pass_that_falls_short_does_not_lower_its_forecast(void **state)
{
    (void)state;
    mocks[FLOW] = (mock){.work = 100, .later_work = 1, .promise = 0.1, .overrun = 5};
    mocks[DECAY].work = 20;
    assert_count(FOURCOLOR_OK, "fD");
    mocks[FLOW] = (mock){.work = 100, .later_work = 1, .promise = 0.1, .overrun = 2};
    assert_count(FOURCOLOR_OK, "fFFFFD");
}

static void a_forecast_that_rises_gives_way(void **state)
{
    (void)state;
    mocks[FLOW] = (mock){.work = 1, .later_work = 5, .overrun = 2};
    mocks[DECAY].work = 2;
    assert_count(FOURCOLOR_OK, "FD");
}

static void a_method_that_stalls_is_dropped(void **state)
{
    (void)state;
    mocks[FLOW] = (mock){.work = 1, .overrun = 2};
    assert_count(FOURCOLOR_OUT_OF_REACH, "FFFFF");
    assert_true(isinf(fourcolor_result_forecast(result)));
    mocks[EXACT].work = 5;
    assert_count(FOURCOLOR_OK, "FFFFFE");
}

static void the_memory_limit_rules_out_one_method_and_a_failure_all(void **state)
{
    (void)state;
    mocks[FLOW] = (mock){.work = 1, .pass_status = FOURCOLOR_MEMORY_LIMIT};
    assert_count(FOURCOLOR_MEMORY_LIMIT, "F");
    mocks[DECAY].work = 2;
    assert_count(FOURCOLOR_OK, "FD");
    mocks[FLOW].pass_status = FOURCOLOR_NO_MEMORY;
    assert_count(FOURCOLOR_NO_MEMORY, "F");
}

static void the_least_lack_of_memory_is_named(void **state)
{
    (void)state;
    mocks[FLOW].bytes = 0x1p34;
    mocks[DECAY].bytes = 0x1p33;
    assert_count(FOURCOLOR_MEMORY_LIMIT, "");
    assert_says("about 8190 MiB would do");
}

static void out_of_reach_gets_an_interval_and_the_least_forecast(void **state)
{
    (void)state;
    mocks[FLOW] = (mock){.work = 9 * YEAR, .obstacle = "of flow"};
    mocks[DECAY] = (mock){.work = 3 * YEAR, .obstacle = "of decay"};
    mocks[EXACT] = (mock){.work = INFINITY, .obstacle = "of exact"};
    assert_count(FOURCOLOR_OUT_OF_REACH, "ff");
    assert_says("3 years on one core; of decay");
    assert_true(mocks[FLOW].spent <= 2.5);
    assert_true(fabs(fourcolor_result_forecast(result) / YEAR - 3) < 1e-6);
}

static void a_time_limit_tries_what_may_fit_and_else_ends_early(void **state)
{
    (void)state;
    assert_int_equal(fourcolor_options_set_time_limit(options, 1000), 0);
    mocks[FLOW].work = 2000;
    assert_count(FOURCOLOR_OK, "fffffF");
    mocks[FLOW].work = 36000;
    assert_count(FOURCOLOR_TIME_LIMIT, "fff");
    assert_says("10 hours");
}

static void a_shard_keeps_to_its_first_split(void **state)
{
    (void)state;
    mocks[FLOW] = (mock){.work = 0.1, .later_work = 0.5, .overrun = 2, .split = 7};
    mocks[DECAY].work = 0.2;
    mocks[EXACT] = (mock){.work = 0.3, .split = 7};
    assert_int_equal(fourcolor_options_set_shard(options, 0, 1), 0);
    assert_count(FOURCOLOR_OUT_OF_REACH, "FFFFF");
    mocks[FLOW].passes = 0;
    mocks[DECAY].split = 7;
    assert_count(FOURCOLOR_OK, "FD");
    mocks[FLOW] = (mock){.work = 0.1, .split = 0};
    assert_count(FOURCOLOR_OK, "D");
}

/* The first of two parts finds its share of the time gone, so the plans asked for it give up. */
static void a_part_without_time_still_gets_its_forecast(void **state)
{
    (void)state;
    mocks[FLOW].work = 36000;
    fc_run run = {.threads = 1};
    fourcolor__memory_init(&run.memory, (fc_allocator){0}, SIZE_MAX);
    fourcolor__run_start(&run, 1000);
    fc_layout layout;
    assert_int_equal(fourcolor__normalize(&run, instance, true, &layout), 0);
    fc_part part = {.problem = layout.problems, .answer.ln = {0, 200}};
    const fc_demand demand = {
        .settings = &options->settings, .width = 0.01, .deadline = run.started - 1};
    fc_shortfall shortfall;
    assert_int_equal(fourcolor__deepen(&run, &demand, &part, &shortfall), FOURCOLOR_OUT_OF_REACH);
    assert_true(shortfall.work == 36000 && mocks[FLOW].passes == 0);
    fourcolor__layout_free(&run, &layout);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_cheapest_runs_and_its_rivals_know_its_price),
        TEST(an_engine_that_stands_first_still_waits_for_a_cheap_rival),
        TEST(a_trivial_exact_count_asks_no_other),
        TEST(a_long_job_warms_up_for_a_small_share),
        TEST(an_exact_count_out_of_time_gets_an_interval_from_another_method),
        TEST(a_pass_that_falls_short_does_not_lower_its_forecast),
        TEST(a_forecast_that_rises_gives_way),
        TEST(a_method_that_stalls_is_dropped),
        TEST(the_memory_limit_rules_out_one_method_and_a_failure_all),
        TEST(the_least_lack_of_memory_is_named),
        TEST(out_of_reach_gets_an_interval_and_the_least_forecast),
        TEST(a_time_limit_tries_what_may_fit_and_else_ends_early),
        TEST(a_part_without_time_still_gets_its_forecast),
        TEST(a_shard_keeps_to_its_first_split),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
