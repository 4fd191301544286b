/* Counts and marginals of small instances of every model, against brute force. */
#include "shared.h"

#include <fenv.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

static const unsigned SWITCHES[] = {0, FC_NO_SYMMETRY, FC_NO_SLICING, FC_NO_VECTOR_KERNELS};

static void check_marginals(const small_case *small, const truth *known,
                            const fourcolor_result *result, unsigned vertex)
{
    assert_encloses_marginal(result, small, known, vertex);
    for (unsigned state = 0; state < small->states; state++) {
        double lower = 0;
        double upper = 1;
        assert_true(fourcolor_result_probability(result, vertex, state, NULL, &lower, &upper));
        assert_true(upper - lower <= 1e-10 * upper + 1e-290);
    }
}

static void set_environment(int rounding, bool flushes)
{
    assert_int_equal(fesetenv(FE_DFL_ENV), 0);
    assert_int_equal(fesetround(rounding), 0);
#ifdef __x86_64__
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
    _mm_setcsr(_mm_getcsr() | (flushes ? FLUSH_TO_ZERO | DENORMALS_ARE_ZERO : 0));
#else
    (void)flushes;
#endif
}

static void check(const small_case *small, unsigned switches, int rounding, bool flushes)
{
    const truth known = brute_force(small);
    fourcolor_instance *instance = small_instance(small);
    fourcolor_options *options = exact_options(switches);
    fourcolor_result *results[3];
    for (unsigned i = 0; i < 3; i++) {
        results[i] = fourcolor_result_new(options);
    }
    const unsigned vertex = small->vertices / 2;
    set_environment(rounding, flushes);
    const fourcolor_status count = fourcolor_count(instance, options, results[0]);
    const fourcolor_status all = fourcolor_marginals(instance, options, results[1]);
    const fourcolor_status one = fourcolor_marginal(instance, vertex, options, results[2]);
    set_environment(FE_TONEAREST, false);
    assert_ok(count);
    assert_encloses_count(results[0], known.total);
    assert_int_equal(all, known.total > 0 ? FOURCOLOR_OK : FOURCOLOR_UNSATISFIABLE);
    assert_int_equal(one, all);
    if (known.total > 0) {
        const double upper = fourcolor_result_ln_upper(results[0]);
        assert_true(upper - fourcolor_result_ln_lower(results[0]) < 1e-10 + 1e-13 * fabs(upper));
        check_marginals(small, &known, results[2], vertex);
    }
    for (unsigned v = 0; v < small->vertices && known.total > 0; v++) {
        check_marginals(small, &known, results[1], v);
    }
    for (unsigned i = 0; i < 3; i++) {
        fourcolor_result_free(results[i]);
    }
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
}

static void check_subcubic(const small_case *graph, void *seed)
{
    small_case small = *graph;
    check(&small, FC_NO_REDUCTIONS, FE_TONEAREST, false);
    small_add_random_lists(&small, seed, true);
    check(&small, 0, FE_TONEAREST, false);
}

static void every_small_subcubic_graph(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (unsigned vertices = 2; vertices <= 7; vertices++) {
        for_each_subcubic_graph(vertices, check_subcubic, &seed);
    }
}

/* Any degree, and lists that may be too short to leave a colouring. */
static small_case draw_case(uint64_t *seed)
{
    const fourcolor_model model = (fourcolor_model)(random_below(seed, 4) % 3);
    const unsigned colors = 2 + (unsigned)random_below(seed, 5);
    const unsigned most = model == FOURCOLOR_COLORINGS ? 14 - colors : 11;
    small_case small = small_empty(model, colors, 2 + (unsigned)random_below(seed, most - 1));
    small_add_random_edges(&small, seed, (unsigned)random_below(seed, 4 * small.vertices),
                           SMALL_VERTICES);
    const size_t listed = model == FOURCOLOR_MATCHINGS ? 0 : random_below(seed, 4);
    for (size_t i = 0; i < listed * listed; i++) {
        small.allowed[random_below(seed, small.vertices)] =
            1 + (unsigned)random_below(seed, (1U << small.states) - 1);
    }
    return small;
}

static void check_random_cases(uint64_t seed, const double *activities, size_t count)
{
    const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (size_t round = 0; round < test_rounds(500); round++) {
        small_case small = draw_case(&seed);
        for (unsigned state = 0; state < small.states; state++) {
            small.activity[state] = activities[random_below(&seed, count)];
        }
        check(&small, SWITCHES[random_below(&seed, 4)] | (round % 2 ? FC_NO_REDUCTIONS : 0),
              modes[round / 2 % 4], round % 3 == 0);
    }
}

static void unit_activities(void **state)
{
    (void)state;
    check_random_cases(2, (const double[]){1}, 1);
}

static void whole_activities(void **state)
{
    (void)state;
    check_random_cases(3, (const double[]){1, 2, 3, 3, 0x1p28 - 1, 0x1p56, 1e30}, 7);
}

static void real_activities(void **state)
{
    (void)state;
    check_random_cases(4, (const double[]){0.1, 1, 1.7, 1.7, 1e-30}, 5);
}

static void extreme_activities(void **state)
{
    (void)state;
    check_random_cases(5, (const double[]){1e-300, 1e-100, 0.3, 1e70, 1e300, 5e-324}, 6);
}

/* Activities just below a power of two fill their bits, so sums of them reach each word's end. */
static void sums_at_the_ends_of_words(void **state)
{
    (void)state;
    for (int bits = 4; bits <= 120; bits++) {
        small_case small = small_empty(FOURCOLOR_COLORINGS, 8, 4);
        for (unsigned color = 0; color < small.states; color++) {
            small.activity[color] = floor(ldexp(1 - (color + 1) / 1024.0, bits));
        }
        for (unsigned v = 1; v < small.vertices; v++) {
            small_join(&small, v - 1, v);
        }
        check(&small, FC_NO_REDUCTIONS, FE_TONEAREST, false);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_subcubic_graph), cmocka_unit_test(unit_activities),
        cmocka_unit_test(whole_activities),           cmocka_unit_test(real_activities),
        cmocka_unit_test(extreme_activities),         cmocka_unit_test(sums_at_the_ends_of_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
