/* Whole runs: threads, shards, stops, deep and wide graphs, and what is out of reach. */
#include "solve.h"
#include "support/heap.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

/* The first two counts take the centred recursion, which cannot serve the last. */
static const struct {
    const char *recipe;
    fourcolor_model model;
    unsigned colors;
    double eps;
} JOBS[] = {
    {"regular 300 3 1", FOURCOLOR_INDEPENDENT_SETS, 2, 0.01},
    {"regular 300 3 2", FOURCOLOR_MATCHINGS, 2, 0.002},
    {"regular 300 3 3", FOURCOLOR_COLORINGS, 5, 0.2},
    {"regular 200 3 4", FOURCOLOR_COLORINGS, 4, 3},
    {"regular 100 4 5", FOURCOLOR_INDEPENDENT_SETS, 2, 3},
};
enum { JOB_COUNT = sizeof JOBS / sizeof *JOBS };

static fourcolor_instance *job_instance(size_t job)
{
    fourcolor_instance *instance = model_on(JOBS[job].recipe, JOBS[job].model, JOBS[job].colors, 1);
    if (JOBS[job].model == FOURCOLOR_COLORINGS) {
        assert_int_equal(fourcolor_instance_pin(instance, 0, 0), FOURCOLOR_OK);
    }
    if (JOBS[job].colors == 5) {
        static const double ACTIVITIES[] = {1, 1.1, 1, 0.9, 1};
        assert_int_equal(fourcolor_instance_set_activities(instance, ACTIVITIES, 5), FOURCOLOR_OK);
    }
    return instance;
}

static fourcolor_options *on_threads(double eps, unsigned threads)
{
    fourcolor_options *options = to_tolerance(FOURCOLOR_EPS, eps);
    assert_int_equal(fourcolor_options_set_threads(options, threads), FOURCOLOR_OK);
    return options;
}

static void threads_change_no_bit(void **state)
{
    (void)state;
    for (size_t job = 0; job < JOB_COUNT; job++) {
        fourcolor_instance *instance = job_instance(job);
        const bounded one = take_count(count_with(instance, on_threads(JOBS[job].eps, 1)));
        const bounded many = take_count(count_with(instance, on_threads(JOBS[job].eps, 5)));
        assert_memory_equal(&one, &many, sizeof one);
        const double eps = JOBS[job].eps / 50;
        fourcolor_result *alone = marginals_with(instance, on_threads(eps, 1));
        fourcolor_result *together = marginals_with(instance, on_threads(eps, 3));
        for (size_t v = 0; v < fourcolor_instance_vertices(instance); v++) {
            const bounded pair[] = {probability_of(alone, v, 1), probability_of(together, v, 1)};
            assert_memory_equal(&pair[0], &pair[1], sizeof *pair);
        }
        fourcolor_result_free(alone);
        fourcolor_result_free(together);
        fourcolor_instance_free(instance);
    }
}

/* With this many terms, the threads take stretches of them. */
static void stretches_cover_every_term(void **state)
{
    (void)state;
    fourcolor_instance *instance = model_on("regular 2500 4 1", FOURCOLOR_INDEPENDENT_SETS, 2, 1);
    bounded found[2];
    for (unsigned i = 0; i < 2; i++) {
        fourcolor_options *options = to_tolerance(FOURCOLOR_LN_EPS, 0.02);
        assert_int_equal(fourcolor_options_set_threads(options, 1 + 4 * i), FOURCOLOR_OK);
        found[i] = take_count(count_with(instance, options));
    }
    assert_memory_equal(&found[0], &found[1], sizeof *found);
    fourcolor_instance_free(instance);
}

/* These queries are long enough to be split, and those three levels shallower are not. */
static void a_split_marginal_is_the_same(void **state)
{
    (void)state;
    static const int32_t DEPTHS[JOB_COUNT] = {21, 21, 15, 9, 14};
    for (size_t job = 0; job < JOB_COUNT; job++) {
        fourcolor_instance *instance = job_instance(job);
        bounded found[2];
        for (unsigned i = 0; i < 2; i++) {
            fourcolor_options *options = at_depth(DEPTHS[job], 0);
            assert_int_equal(fourcolor_options_set_threads(options, 1 + 3 * i), FOURCOLOR_OK);
            found[i] = marginal_with(instance, 7, 1, options);
        }
        assert_memory_equal(&found[0], &found[1], sizeof *found);
        const bounded shallow = marginal_with(instance, 7, 1, at_depth(DEPTHS[job] - 3, 0));
        assert_true(shallow.lower < found[0].lower && found[0].upper < shallow.upper);
        fourcolor_instance_free(instance);
    }
}

static fourcolor_result *merged_count(const fourcolor_instance *instance, double eps, int32_t depth,
                                      uint32_t shards)
{
    fourcolor_merger *merger = fourcolor_merger_new(NULL);
    for (uint32_t shard = 0; shard < shards; shard++) {
        fourcolor_options *options = to_tolerance(FOURCOLOR_EPS, eps);
        assert_int_equal(fourcolor_options_set_depth(options, depth), FOURCOLOR_OK);
        assert_int_equal(fourcolor_options_set_shard(options, shard, shards), FOURCOLOR_OK);
        fourcolor_result *share = count_with(instance, options);
        const char *line = fourcolor_result_shard(share);
        assert_int_equal(fourcolor_merger_add(merger, line, strlen(line)), FOURCOLOR_OK);
        fourcolor_result_free(share);
    }
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_int_equal(fourcolor_merger_finish(merger, result), FOURCOLOR_OK);
    fourcolor_merger_free(merger);
    return result;
}

static void shards_multiply_to_the_count(void **state)
{
    (void)state;
    for (size_t job = 0; job < JOB_COUNT; job++) {
        fourcolor_instance *instance = job_instance(job);
        const bounded whole = take_count(count_with(instance, on_threads(JOBS[job].eps, 1)));
        fourcolor_result *result = merged_count(instance, JOBS[job].eps, -1, 3);
        assert_true(fourcolor_result_met(result));
        const bounded merged = take_count(result);
        assert_true(merged.lower <= whole.upper && whole.lower <= merged.upper);
        /* More shards than terms. */
        assert_near(take_count(merged_count(instance, 1, 2, job == 0 ? 310 : 4)).estimate,
                    take_count(count_with(instance, at_depth(2, 0))).estimate, 1e-9);
        fourcolor_instance_free(instance);
    }
}

static bool count_down(void *polls_left, const fourcolor_result *so_far)
{
    (void)so_far;
    return (*(int *)polls_left)-- > 0;
}

static void a_stop_leaves_a_true_interval(void **state)
{
    (void)state;
    for (size_t job = 0; job < JOB_COUNT; job++) {
        fourcolor_instance *instance = job_instance(job);
        const bounded whole = take_count(count_with(instance, on_threads(JOBS[job].eps, 1)));
        fourcolor_options *options = on_threads(JOBS[job].eps, 1);
        options->settings.switches = FC_NO_REPORT_PAUSE;
        fourcolor_result *result = fourcolor_result_new(NULL);
        fourcolor_status status = FOURCOLOR_CANCELLED;
        for (int polls = 1; status == FOURCOLOR_CANCELLED; polls += polls / 2 + 1) {
            int polls_left = polls;
            fourcolor_options_set_progress(options, count_down, &polls_left);
            status = fourcolor_count(instance, options, result);
            assert_true(fourcolor_result_ln_lower(result) <= whole.lower + 1e-9 &&
                        whole.upper - 1e-9 <= fourcolor_result_ln_upper(result));
        }
        assert_int_equal(status, FOURCOLOR_OK);
        fourcolor_result_free(result);
        fourcolor_options_free(options);
        fourcolor_instance_free(instance);
    }
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    fourcolor_instance *instance = job_instance(0);
    fourcolor_options *options = on_threads(JOBS[0].eps, 1);
    fourcolor_result *result = fourcolor_result_new(NULL);
    heap own = {0};
    fourcolor_options_set_allocator(options, heap_allocate, &own);
    fourcolor_status status = FOURCOLOR_NO_MEMORY;
    for (size_t call = 1; status == FOURCOLOR_NO_MEMORY; call++) {
        own.failing_call = own.calls + call;
        status = fourcolor_count(instance, options, result);
        assert_int_equal(own.held, 0);
    }
    assert_int_equal(status, FOURCOLOR_OK);
    assert_true(own.calls < own.failing_call);
    fourcolor_result_free(result);
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
}

typedef struct request {
    const fourcolor_instance *instance;
    fourcolor_options *options;
    fourcolor_result *result;
    fourcolor_status status;
} request;

static void *ask_first_vertex(void *context)
{
    request *asked = context;
    asked->status = fourcolor_marginal(asked->instance, 0, asked->options, asked->result);
    return NULL;
}

/* The chance of state 0 at vertex 0, found on a small stack. Frees the instance. */
static bounded on_small_stack(fourcolor_instance *instance, int32_t depth)
{
    request asked = {instance, at_depth(depth, 0), fourcolor_result_new(NULL), FOURCOLOR_END};
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, (size_t)256 * 1024), 0);
    assert_int_equal(pthread_create(&thread, &attributes, ask_first_vertex, &asked), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(pthread_attr_destroy(&attributes), 0);
    assert_int_equal(asked.status, FOURCOLOR_OK);
    const bounded chance = probability_of(asked.result, 0, 0);
    fourcolor_result_free(asked.result);
    fourcolor_options_free(asked.options);
    fourcolor_instance_free(instance);
    return chance;
}

/* Activities this large carry the far end's influence along the whole path. */
static void long_paths_need_no_stack(void **state)
{
    (void)state;
    enum { DEPTH = 99999 };
    bounded out = on_small_stack(model_on("path 100000", FOURCOLOR_MATCHINGS, 2, 1e30), DEPTH);
    assert_true(out.upper < 1e-6);
    /* The largest independent sets of an even path lack its first vertex once in n / 2 + 1. */
    out = on_small_stack(model_on("path 100000", FOURCOLOR_INDEPENDENT_SETS, 2, 1e30), DEPTH);
    assert_true(out.lower <= 1.0L / 50001 && 1.0L / 50001 <= out.upper);
    assert_true(out.upper - out.lower < 1e-12);

    fourcolor_instance *instance = model_on("path 100000", FOURCOLOR_COLORINGS, 3, 1);
    const double activities[] = {1e30, 1e30, 1};
    assert_int_equal(fourcolor_instance_set_activities(instance, activities, 3), FOURCOLOR_OK);
    assert_int_equal(fourcolor_instance_pin(instance, DEPTH, 0), FOURCOLOR_OK);
    assert_true(on_small_stack(instance, DEPTH).upper < 1e-6);
}

/* Without the early end this would take time quadratic in the length. */
static void a_great_depth_ends_once_it_is_tight(void **state)
{
    (void)state;
    fourcolor_instance *instance = model_on("path 20000", FOURCOLOR_COLORINGS, 4, 1);
    const bounded ln = take_count(count_with(instance, at_depth(INT32_MAX, 0)));
    assert_near(ln.estimate, log(4) + 19999 * log(3), 1e-8);
    assert_true(ln.upper - ln.lower < 1e-6);
    fourcolor_instance_free(instance);
}

static void a_star_of_high_degree(void **state)
{
    (void)state;
    enum { LEAVES = 100000 };
    for (fourcolor_model model = FOURCOLOR_INDEPENDENT_SETS; model <= FOURCOLOR_MATCHINGS;
         model++) {
        fourcolor_instance *star = fourcolor_instance_new(NULL);
        assert_int_equal(fourcolor_instance_set_model(star, model, 2), FOURCOLOR_OK);
        assert_int_equal(fourcolor_instance_add_vertices(star, LEAVES + 1), FOURCOLOR_OK);
        for (size_t leaf = 0; leaf < LEAVES; leaf++) {
            assert_int_equal(fourcolor_instance_add_edge(star, leaf, LEAVES), FOURCOLOR_OK);
        }
        const bool is_matching = model == FOURCOLOR_MATCHINGS;
        const bounded ln = take_count(count_with(star, to_tolerance(FOURCOLOR_EPS, 1e-4)));
        const long double known = is_matching ? logl(LEAVES + 1) : LEAVES * logl(2);
        assert_true(ln.lower <= known && known <= ln.upper);
        const long double leaf_out = is_matching ? 1 - 1.0L / (LEAVES + 1) : 0.5L;
        const bounded shallow = on_small_stack(star, 1);
        assert_true(shallow.lower <= leaf_out && leaf_out <= shallow.upper);
    }
}

static void extreme_activities_meet_ln_eps(void **state)
{
    (void)state;
    static const struct {
        const char *recipe;
        fourcolor_model model;
        double activity;
    } CASES[] = {
        {"regular 500 6 1", FOURCOLOR_INDEPENDENT_SETS, 1e-6},
        {"regular 500 6 1", FOURCOLOR_MATCHINGS, 1e-6},
        {"regular 500 3 1", FOURCOLOR_COLORINGS, 1e-6},
        {"cycle 5001", FOURCOLOR_INDEPENDENT_SETS, 1e6},
        {"regular 24 3 1", FOURCOLOR_MATCHINGS, 1e6},
        {"regular 500 3 1", FOURCOLOR_COLORINGS, 1e6},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        fourcolor_instance *instance =
            model_on(CASES[i].recipe, CASES[i].model, 6, CASES[i].activity);
        fourcolor_result *result = count_with(instance, to_tolerance(FOURCOLOR_LN_EPS, 1e-5));
        assert_true(fourcolor_result_met(result));
        fourcolor_result_free(result);
        fourcolor_instance_free(instance);
    }
}

/* One side of the graph gives 2^(n / 2) terms, whose weight the interval must reach. */
static void above_the_threshold_it_says_why(void **state)
{
    (void)state;
    fourcolor_instance *instance =
        model_on("bipartite 400 3 1", FOURCOLOR_INDEPENDENT_SETS, 2, 1e3);
    fourcolor_options *options = to_tolerance(FOURCOLOR_EPS, 0.01);
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_int_equal(fourcolor_count(instance, options, result), FOURCOLOR_OUT_OF_REACH);
    assert_non_null(strstr(fourcolor_result_message(result), "uniqueness threshold"));
    assert_true(take_count(result).upper >= 200 * log(1001));
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(stretches_cover_every_term),
        cmocka_unit_test(a_split_marginal_is_the_same),
        cmocka_unit_test(shards_multiply_to_the_count),
        cmocka_unit_test(a_stop_leaves_a_true_interval),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(long_paths_need_no_stack),
        cmocka_unit_test(a_great_depth_ends_once_it_is_tight),
        cmocka_unit_test(a_star_of_high_degree),
        cmocka_unit_test(extreme_activities_meet_ln_eps),
        cmocka_unit_test(above_the_threshold_it_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
