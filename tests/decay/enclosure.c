/* Every interval of every model holds the brute-force value. */
#include "solve.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

static double random_activity(uint64_t *seed, double decades)
{
    return random_below(seed, 4) == 0 ? 1 : pow(10, decades * (2 * random_unit(seed) - 1));
}

static small_case random_two_state(uint64_t *seed, double decades)
{
    const fourcolor_model model =
        random_below(seed, 2) ? FOURCOLOR_INDEPENDENT_SETS : FOURCOLOR_MATCHINGS;
    small_case small = small_empty(model, 2, 2 + (unsigned)random_below(seed, 10));
    small_add_random_edges(&small, seed, 3 * small.vertices, 2 + (unsigned)random_below(seed, 4));
    small_add_random_lists(&small, seed, random_below(seed, 3) == 0);
    small.activity[0] = random_activity(seed, decades);
    return small;
}

static small_case random_coloring(uint64_t *seed, double decades)
{
    const unsigned colors = 2 + (unsigned)random_below(seed, 6);
    small_case small = small_empty(FOURCOLOR_COLORINGS, colors,
                                   2 + (unsigned)random_below(seed, colors > 4 ? 5 : 7));
    small_add_random_edges(&small, seed, 3 * small.vertices,
                           colors - 1 - (unsigned)random_below(seed, colors > 3 ? 2 : 1));
    if (random_below(seed, 3) > 0) {
        small_add_random_lists(&small, seed, random_below(seed, 3) == 0);
    }
    const bool is_weighted = random_below(seed, 2);
    for (unsigned color = 0; is_weighted && color < colors; color++) {
        small.activity[color] = random_activity(seed, decades);
    }
    return small;
}

/* Both take the options. They return the width, of ln Z or of the widest marginal. */
static double check_count(const fourcolor_instance *instance, const truth *known,
                          fourcolor_options *options)
{
    const bounded ln = take_count(count_with(instance, options));
    /* Near a total of 1 the brute force knows the logarithm less well than the method does. */
    const long double slack = 64 * LDBL_EPSILON * (1 + fabsl(logl(known->total)));
    assert_true(ln.lower <= logl(known->total) + slack && logl(known->total) - slack <= ln.upper);
    return ln.upper - ln.lower;
}

static double check_marginals(const fourcolor_instance *instance, const small_case *small,
                              const truth *known, fourcolor_options *options)
{
    double widest = 0;
    fourcolor_result *result = marginals_with(instance, options);
    for (unsigned v = 0; v < small->vertices; v++) {
        assert_encloses_marginal(result, small, known, v);
        for (unsigned state = 0; state < small->states; state++) {
            const bounded chance = probability_of(result, v, state);
            widest = fmax(widest, chance.upper - chance.lower);
        }
    }
    fourcolor_result_free(result);
    return widest;
}

/* With moderate activities, also that the last depth is exact and that tolerances are met. */
static void check_case(const small_case *small, bool is_moderate)
{
    const truth known = brute_force(small);
    if (known.total == 0) {
        return;
    }
    fourcolor_instance *instance = small_instance(small);
    double width = 0;
    for (int32_t depth = 0; depth < (int32_t)small->vertices; depth++) {
        width = fmax(check_count(instance, &known, at_depth(depth, 0)),
                     check_marginals(instance, small, &known, at_depth(depth, 0)));
    }
    if (is_moderate) {
        assert_true(width < 1e-10);
        check_count(instance, &known, to_tolerance(FOURCOLOR_EPS, 0.3));
        check_count(instance, &known, to_tolerance(FOURCOLOR_EPS, 1e-3));
        check_marginals(instance, small, &known, to_tolerance(FOURCOLOR_EPS, 0.01));
        check_marginals(instance, small, &known, to_tolerance(FOURCOLOR_RELATIVE_EPS, 0.01));
    }
    fourcolor_instance_free(instance);
}

static void check_random_cases(small_case (*draw)(uint64_t *, double), uint64_t seed, size_t rounds)
{
    static const double DECADES[] = {0.5, 6, 0.5, 300};
    for (size_t round = 0; round < test_rounds(rounds); round++) {
        const double decades = DECADES[round % 4];
        const small_case small = draw(&seed, decades);
        check_case(&small, decades <= 6);
    }
}

static void two_state_models(void **state)
{
    (void)state;
    check_random_cases(random_two_state, 1, 600);
}

static void colorings(void **state)
{
    (void)state;
    check_random_cases(random_coloring, 2, 600);
}

/* Here ln Z is far below the brute force's rounding, so the truth comes from log1pl. */
static void tiny_activities(void **state)
{
    (void)state;
    for (int decades = 7; decades < 270; decades += decades / 4) {
        const double activity = pow(10, -decades);
        fourcolor_instance *triangle = model_on("cycle 3", FOURCOLOR_INDEPENDENT_SETS, 2, activity);
        const bounded ln = take_count(count_with(triangle, at_depth(2, 0)));
        const long double known = log1pl(3.0L * activity);
        assert_true(ln.lower <= known && known <= ln.upper);
        assert_true(ln.upper - ln.lower < 1e-6 * known);
        fourcolor_instance_free(triangle);
    }
}

static int restore_rounding(void **state)
{
    (void)state;
    return fesetenv(FE_DFL_ENV);
}

/* Vertex 0 hangs on a hub with legs of two edges, whose sum gathers one-sided errors. */
static void check_spider(void)
{
    enum { LEGS = 3000 };
    fourcolor_instance *spider = model_on("path 2", FOURCOLOR_MATCHINGS, 2, 2);
    assert_int_equal(fourcolor_instance_add_vertices(spider, (size_t)2 * LEGS), FOURCOLOR_OK);
    for (size_t knee = 2; knee < 2 + 2 * LEGS; knee += 2) {
        assert_int_equal(fourcolor_instance_add_edge(spider, 1, knee), FOURCOLOR_OK);
        assert_int_equal(fourcolor_instance_add_edge(spider, knee, knee + 1), FOURCOLOR_OK);
    }
    const bounded in = marginal_with(spider, 0, FOURCOLOR_IN, at_depth(3, 0));
    const long double known = 2 / (3 + 2.0L * LEGS / 3);
    assert_true(in.lower <= known && known <= in.upper && in.upper - in.lower < 1e-13);
    fourcolor_instance_free(spider);
}

/* The brute force errs to one side then too, but by far less than its slack. */
static void directed_rounding(void **state)
{
    (void)state;
    static const int MODES[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < sizeof MODES / sizeof *MODES; i++) {
        assert_int_equal(fesetround(MODES[i]), 0);
        check_spider();
        check_random_cases(random_two_state, 4 + i, 100);
        check_random_cases(random_coloring, 7 + i, 100);
    }
}

static void flush_to_zero(void **state)
{
    (void)state;
#ifdef __x86_64__
    enum { FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };
    _mm_setcsr(_mm_getcsr() | FLUSH_RESULTS | FLUSH_OPERANDS);
    check_random_cases(random_two_state, 10, 100);
    check_random_cases(random_coloring, 11, 100);
#else
    skip();
#endif
}

static void check_with_lists(const small_case *graph, void *seed)
{
    for (size_t round = 0; round < test_rounds(2); round++) {
        small_case small = *graph;
        small_add_random_lists(&small, seed, round % 2);
        check_case(&small, true);
    }
}

static void every_small_subcubic_graph(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (unsigned vertices = 2; vertices <= 7; vertices++) {
        for_each_subcubic_graph(vertices, check_with_lists, &seed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_state_models),
        cmocka_unit_test(colorings),
        cmocka_unit_test(tiny_activities),
        cmocka_unit_test_teardown(directed_rounding, restore_rounding),
        cmocka_unit_test_teardown(flush_to_zero, restore_rounding),
        cmocka_unit_test(every_small_subcubic_graph),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
