/* What the driver answers by itself: priors, trees, the girth formula, limits and refusals. */
#include "core/environment.h"
#include "support/graphs.h"
#include "support/support.h"

#include "driver/prior.h"
#include "driver/tolerance.h"
#include "model/normalize.h"

#include <string.h>

typedef struct handles {
    fourcolor_instance *instance;
    fourcolor_options *options;
    fourcolor_result *result;
} handles;

static int set_up(void **state)
{
    handles *own = test_malloc(sizeof *own);
    *own = (handles){fourcolor_instance_new(NULL), fourcolor_options_new(),
                     fourcolor_result_new(NULL)};
    *state = own;
    return 0;
}

static int tear_down(void **state)
{
    handles *own = *state;
    fourcolor_instance_free(own->instance);
    fourcolor_options_free(own->options);
    fourcolor_result_free(own->result);
    test_free(own);
    return 0;
}

static void use(handles *own, const char *recipe)
{
    fourcolor_instance_free(own->instance);
    own->instance = generate_instance(recipe);
}

static fourcolor_status count(handles *own)
{
    return fourcolor_count(own->instance, own->options, own->result);
}

static void priors_hold(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(3000); round++) {
        const unsigned vertices = 2 + (unsigned)random_below(&seed, 6);
        small_case small = small_empty((fourcolor_model)(round % 3), 2 + round % 4, vertices);
        for (unsigned v = 1; v < vertices; v++) {
            small_join(&small, v, (unsigned)random_below(&seed, v));
        }
        small_add_random_edges(&small, &seed, (unsigned)random_below(&seed, 12), 6);
        if (small.model == FOURCOLOR_COLORINGS && round % 2) {
            small_add_random_lists(&small, &seed, false);
        }
        for (unsigned s = 0; s < small.states && round % 5 < 2; s++) {
            small.activity[s] = pow(100, 2 * random_unit(&seed) - 1);
        }
        fourcolor_instance *instance = small_instance(&small);
        fc_run run = {.threads = 1};
        fourcolor__memory_init(&run.memory, (fc_allocator){0}, SIZE_MAX);
        fourcolor__run_start(&run, INFINITY);
        fc_layout layout;
        fc_answer prior;
        assert_int_equal(fourcolor__normalize(&run, instance, false, &layout), 0);
        assert_int_equal(layout.problem_count, 1);
        assert_int_equal(fourcolor__prior(&run, layout.problems, &prior), 0);
        const long double ln = logl(brute_force(&small).total);
        assert_true(prior.ln.lo <= ln && ln <= prior.ln.hi);
        assert_true(ln <= fourcolor__instance_bounds(instance).hi);
        fourcolor__layout_free(&run, &layout);
        fourcolor_instance_free(instance);
    }
}

static void met_needs_both_ends_within_the_tolerance(void **state)
{
    (void)state;
    const struct {
        fourcolor_tolerance kind;
        fc_interval meets, misses;
    } cases[] = {
        {FOURCOLOR_EPS, {5, 5.1906}, {5, 5.1907}},
        {FOURCOLOR_LN_EPS, {100, 120.99}, {100, 121.01}},
        {FOURCOLOR_LN_EPS, {-120.99, -100}, {-1e-9, 1e-9}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const fc_tolerance tolerance = {cases[i].kind, 0.1};
        const fc_interval some = fourcolor__meeting_ln(tolerance, cases[i].meets);
        const fc_interval none = fourcolor__meeting_ln(tolerance, cases[i].misses);
        assert_true(some.lo <= some.hi && none.lo > none.hi);
    }
    const fc_interval probability = {0.2, 0.25};
    const fc_tolerance absolute = {FOURCOLOR_EPS, 0.03};
    const fc_tolerance relative = {FOURCOLOR_RELATIVE_EPS, 0.11};
    assert_true(fabs(fourcolor__meeting_probability(absolute, probability).lo - 0.22) < 1e-15);
    assert_true(fabs(fourcolor__meeting_probability(absolute, probability).hi - 0.23) < 1e-15);
    assert_true(fourcolor__meeting_probability(relative, probability).lo > 0.2252);
    assert_true(fourcolor__meeting_probability(relative, probability).hi < 0.2221);
}

static void repeats_loops_and_the_empty_graph(void **state)
{
    handles *own = *state;
    assert_int_equal(count(own), FOURCOLOR_OK);
    assert_string_equal(fourcolor_result_exact(own->result), "1");
    assert_int_equal(fourcolor_instance_add_vertices(own->instance, 3), 0);
    for (size_t i = 0; i < 8; i++) {
        assert_int_equal(fourcolor_instance_add_edge(own->instance, i % 2, 1 - i % 2), 0);
    }
    assert_int_equal(count(own), FOURCOLOR_OK);
    assert_string_equal(fourcolor_result_text(own->result), "48");
    assert_int_equal(fourcolor_result_edges(own->result), 1);
    assert_int_equal(fourcolor_instance_add_edge(own->instance, 2, 2), 0);
    assert_int_equal(count(own), FOURCOLOR_OK);
    assert_string_equal(fourcolor_result_exact(own->result), "0");
    assert_true(fourcolor_result_ln_upper(own->result) == -INFINITY);
    assert_int_equal(fourcolor_result_edges(own->result), 2);
    assert_int_equal(fourcolor_marginal(own->instance, 0, NULL, own->result),
                     FOURCOLOR_UNSATISFIABLE);
    assert_false(fourcolor_result_probability(own->result, 0, 0, NULL, NULL, NULL));
}

/* A pendant vertex lifts a degree to 4, and so the graph out of the class, until it is peeled. */
static void trees_are_peeled_before_the_class_is_judged(void **state)
{
    handles *own = *state;
    use(own, "regular 300 3 1");
    assert_int_equal(count(own), FOURCOLOR_OK);
    const double bare = fourcolor_result_ln_estimate(own->result);
    assert_int_equal(fourcolor_instance_add_vertices(own->instance, 2), 0);
    assert_int_equal(fourcolor_instance_add_edge(own->instance, 0, 300), 0);
    assert_int_equal(fourcolor_instance_add_edge(own->instance, 300, 301), 0);
    assert_int_equal(count(own), FOURCOLOR_OK);
    assert_true(fabs(fourcolor_result_ln_estimate(own->result) - bare - log(9)) < 0.02);
}

static void the_girth_formula_is_an_estimate_beside_true_bounds(void **state)
{
    handles *own = *state;
    use(own, "petersen 5 2");
    assert_int_equal(fourcolor_options_set_method(own->options, FOURCOLOR_GIRTH), 0);
    assert_int_equal(count(own), FOURCOLOR_OK);
    assert_false(fourcolor_result_met(own->result));
    assert_int_equal(fourcolor_result_method(own->result), FOURCOLOR_GIRTH);
    assert_true(fabs(fourcolor_result_ln_estimate(own->result) - 10 * log(4) - 15 * log(0.75)) <
                1e-13);
    assert_encloses_count(own->result, 12960);
    assert_int_equal(fourcolor_instance_pin(own->instance, 0, 0), 0);
    assert_int_equal(count(own), FOURCOLOR_BAD_ARGUMENT);
}

/* K5 has no 4-colouring, whether the symmetry, a wide tolerance or a formula would answer. */
static void marginals_are_not_met_until_they_exist(void **state)
{
    handles *own = *state;
    assert_int_equal(fourcolor_instance_add_vertices(own->instance, 5), 0);
    for (size_t pair = 0; pair < 10; pair++) {
        const size_t u = pair % 5;
        assert_int_equal(fourcolor_instance_add_edge(own->instance, u, (u + 1 + pair / 5) % 5), 0);
    }
    assert_int_equal(fourcolor_options_set_method(own->options, FOURCOLOR_GIRTH), 0);
    assert_int_equal(fourcolor_marginal(own->instance, 0, own->options, own->result), FOURCOLOR_OK);
    assert_false(fourcolor_result_met(own->result) || fourcolor_result_vertex_met(own->result, 0));
    assert_int_equal(fourcolor_options_set_method(own->options, FOURCOLOR_AUTO), 0);
    assert_int_equal(fourcolor_options_set_tolerance(own->options, FOURCOLOR_EPS, 0.6), 0);
    assert_int_equal(fourcolor_marginals(own->instance, own->options, own->result),
                     FOURCOLOR_UNSATISFIABLE);
}

static void a_tolerance_below_rounding_is_never_forecast_to_be_met(void **state)
{
    handles *own = *state;
    use(own, "path 3");
    const double activity = 0.3;
    assert_int_equal(fourcolor_instance_set_activities(own->instance, &activity, 1), 0);
    assert_int_equal(fourcolor_options_set_tolerance(own->options, FOURCOLOR_EPS, 1e-30), 0);
    assert_int_equal(count(own), FOURCOLOR_OUT_OF_REACH);
    assert_true(isinf(fourcolor_result_forecast(own->result)));
    assert_int_equal(fourcolor_marginals(own->instance, own->options, own->result),
                     FOURCOLOR_OUT_OF_REACH);
    assert_true(isinf(fourcolor_result_forecast(own->result)));
}

static void limits_match_the_theorems(void **state)
{
    handles *own = *state;
    static const double PER_VERTEX[] = {1.618034, 1.545634, 1.493653, 1.453753};
    assert_int_equal(fourcolor_limit(own->instance, 3, own->result), FOURCOLOR_OK);
    assert_encloses_count(own->result, 4 * powl(0.75L, 1.5L));
    assert_int_equal(fourcolor_limit(own->instance, 4, own->result), FOURCOLOR_BAD_ARGUMENT);
    assert_non_null(strstr(fourcolor_result_message(own->result), "5 colours or more"));
    assert_int_equal(fourcolor_instance_set_model(own->instance, FOURCOLOR_INDEPENDENT_SETS, 0), 0);
    for (unsigned degree = 2; degree <= 5; degree++) {
        assert_int_equal(fourcolor_limit(own->instance, degree, own->result), FOURCOLOR_OK);
        assert_true(fabs(exp(fourcolor_result_ln_lower(own->result)) - PER_VERTEX[degree - 2]) <
                    5e-7);
        assert_true(fabs(exp(fourcolor_result_ln_upper(own->result)) - PER_VERTEX[degree - 2]) <
                    5e-7);
    }
    assert_int_equal(fourcolor_limit(own->instance, 6, own->result), FOURCOLOR_BAD_ARGUMENT);
    assert_non_null(strstr(fourcolor_result_message(own->result), "0.762939"));
    assert_true(fourcolor_threshold_activity(3) == 4 && fourcolor_threshold_activity(4) == 1.6875);
    assert_true(fabs(fourcolor_threshold_activity(100) - pow(99, 99) / pow(98, 100)) < 1e-15);
    assert_true(isinf(fourcolor_threshold_activity(2)));
}

/* At degree 2 the limit is the larger eigenvalue of the path's transfer matrix. */
static void the_limit_encloses_at_any_activity(void **state)
{
    handles *own = *state;
    assert_int_equal(fourcolor_instance_set_model(own->instance, FOURCOLOR_INDEPENDENT_SETS, 0), 0);
    for (unsigned step = 0; step <= 1200; step++) {
        const double activity = pow(10, 0.5 * step - 300);
        assert_int_equal(fourcolor_instance_set_activities(own->instance, &activity, 1), 0);
        set_environment(step % ENVIRONMENTS);
        const fourcolor_status status = fourcolor_limit(own->instance, 2, own->result);
        set_environment(0);
        assert_int_equal(status, FOURCOLOR_OK);
        assert_encloses_count(own->result, 0.5L + sqrtl(0.25L + activity));
    }
}

static void bad_options_are_refused_and_change_nothing(void **state)
{
    handles *own = *state;
    use(own, "regular 200 3 1");
    static const double BAD[] = {0, -1, NAN, INFINITY};
    for (size_t i = 0; i < sizeof BAD / sizeof *BAD; i++) {
        assert_int_equal(fourcolor_options_set_tolerance(own->options, FOURCOLOR_EPS, BAD[i]),
                         FOURCOLOR_BAD_ARGUMENT);
        assert_non_null(strstr(fourcolor_options_message(own->options), "positive number"));
        assert_int_equal(fourcolor_decay_depth(100, BAD[i]), -1);
    }
    assert_int_equal(fourcolor_options_set_threads(own->options, 0), FOURCOLOR_BAD_ARGUMENT);
    assert_int_equal(fourcolor_options_set_time_limit(own->options, NAN), FOURCOLOR_BAD_ARGUMENT);
    assert_int_equal(fourcolor_options_set_shard(own->options, 2, 2), FOURCOLOR_BAD_ARGUMENT);
    assert_int_equal(fourcolor_marginal(own->instance, 200, NULL, own->result),
                     FOURCOLOR_BAD_ARGUMENT);
    assert_int_equal(count(own), FOURCOLOR_OK);
    assert_true(fourcolor_result_ln_upper(own->result) - fourcolor_result_ln_lower(own->result) <
                0.02);
    assert_int_equal(fourcolor_options_set_depth(own->options, 2), 0);
    assert_int_equal(count(own), FOURCOLOR_BAD_ARGUMENT);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(priors_hold),
        cmocka_unit_test(met_needs_both_ends_within_the_tolerance),
        TEST(repeats_loops_and_the_empty_graph),
        TEST(trees_are_peeled_before_the_class_is_judged),
        TEST(the_girth_formula_is_an_estimate_beside_true_bounds),
        TEST(marginals_are_not_met_until_they_exist),
        TEST(a_tolerance_below_rounding_is_never_forecast_to_be_met),
        TEST(limits_match_the_theorems),
        TEST(the_limit_encloses_at_any_activity),
        TEST(bad_options_are_refused_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
