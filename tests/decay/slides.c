/* The statements of Bandyopadhyay and Gamarnik, and known counts, on certified intervals. */
#include "solve.h"

#include "support/reference.h"

#include <math.h>

static small_case random_hard_core(uint64_t *seed, unsigned vertices)
{
    small_case small = small_empty(FOURCOLOR_INDEPENDENT_SETS, 2, vertices);
    small.activity[0] = pow(10, 2 * random_unit(seed) - 1);
    return small;
}

/* Both are exact, up to rounding. */
static double weight_of(const small_case *small)
{
    fourcolor_instance *instance = small_instance(small);
    const bounded ln = take_count(count_with(instance, at_depth(SMALL_VERTICES, 0)));
    fourcolor_instance_free(instance);
    assert_true(ln.lower == ln.upper || ln.upper - ln.lower < 1e-11);
    return exp(ln.upper);
}

static double chance_out(const small_case *small, unsigned vertex)
{
    fourcolor_instance *instance = small_instance(small);
    fourcolor_result *result = marginals_with(instance, at_depth(SMALL_VERTICES, 0));
    const bounded out = probability_of(result, vertex, FOURCOLOR_OUT);
    fourcolor_result_free(result);
    fourcolor_instance_free(instance);
    assert_true(out.upper - out.lower < 1e-12);
    return out.upper;
}

static small_case pinned(small_case small, unsigned vertex, unsigned state)
{
    small.allowed[vertex] &= 1U << state;
    return small;
}

static void cavity_equation(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(20); round++) {
        small_case small = random_hard_core(&seed, 12);
        small_add_random_edges(&small, &seed, 30, 4);
        const long double total = brute_force(&small).total;
        double product = 1;
        for (; small.vertices > 0; small.vertices--) {
            const unsigned last = small.vertices - 1;
            product *= chance_out(&small, last);
            for (unsigned v = 0; v < last; v++) {
                small.adjacent[v] &= ~(1U << last);
            }
        }
        assert_near(product * total, 1, 1e-10);
    }
}

static void tree_recursion(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (size_t round = 0; round < test_rounds(20); round++) {
        small_case tree = random_hard_core(&seed, 24);
        for (unsigned v = 1; v < tree.vertices; v++) {
            small_join(&tree, (unsigned)random_below(&seed, v), v);
        }
        const small_case subtrees = pinned(tree, 0, FOURCOLOR_OUT);
        double odds = tree.activity[0];
        for (uint32_t left = tree.adjacent[0]; left; left &= left - 1) {
            odds *= chance_out(&subtrees, (unsigned)__builtin_ctz(left));
        }
        assert_near(chance_out(&tree, 0), 1 / (1 + odds), 1e-11);
    }
}

/* On a prism, with two vertices at opposite sides. */
static void rewiring_identity(void **state)
{
    (void)state;
    enum { RUNGS = 8, FAR = RUNGS / 2, DEGREE = 3 };
    static const unsigned PAIRS[DEGREE][2] = {
        {1, FAR + 1}, {RUNGS - 1, FAR - 1}, {RUNGS, RUNGS + FAR}};
    uint64_t seed = 3;
    for (size_t round = 0; round < test_rounds(3); round++) {
        small_case prism = random_hard_core(&seed, 2 * RUNGS);
        for (unsigned v = 0; v < RUNGS; v++) {
            small_join(&prism, v, (v + 1) % RUNGS);
            small_join(&prism, RUNGS + v, RUNGS + (v + 1) % RUNGS);
            small_join(&prism, v, RUNGS + v);
        }
        const small_case one_out = pinned(prism, 0, FOURCOLOR_OUT);
        const small_case cavity = pinned(one_out, FAR, FOURCOLOR_OUT);
        small_case rewired = cavity;
        double no_pair_in = 0;
        for (unsigned chosen = 0; chosen < 1U << DEGREE; chosen++) {
            small_case held = cavity;
            for (unsigned j = 0; j < DEGREE; j++) {
                if (chosen >> j & 1) {
                    held =
                        pinned(pinned(held, PAIRS[j][0], FOURCOLOR_IN), PAIRS[j][1], FOURCOLOR_IN);
                    small_join(&rewired, PAIRS[j][0], PAIRS[j][1]);
                }
            }
            no_pair_in +=
                (__builtin_parity(chosen) ? -1 : 1) * weight_of(&held) / weight_of(&cavity);
        }
        assert_near(weight_of(&rewired) / weight_of(&prism),
                    chance_out(&prism, 0) * chance_out(&one_out, FAR) * no_pair_in, 1e-10);
    }
}

/* How far the count for each vertex can be from `limit`, by its certified interval. */
static double distance_from(double limit, const char *recipe, unsigned colors, double ln_eps)
{
    fourcolor_instance *instance =
        model_on(recipe, colors ? FOURCOLOR_COLORINGS : FOURCOLOR_INDEPENDENT_SETS, colors, 1);
    const double vertices = (double)fourcolor_instance_vertices(instance);
    const bounded ln = take_count(count_with(instance, to_tolerance(FOURCOLOR_LN_EPS, ln_eps)));
    fourcolor_instance_free(instance);
    return fmax(limit - exp(ln.lower / vertices), exp(ln.upper / vertices) - limit);
}

static void counts_approach_the_limits(void **state)
{
    (void)state;
    assert_true(distance_from(1.618034, "cycle 1000", 0, 1e-8) < 1e-6);
    const double small = distance_from(1.545634, "regular 20 3 1", 0, 1e-6);
    const double middle = distance_from(1.545634, "regular 200 3 1", 0, 1e-5);
    const double large = distance_from(1.545634, "regular 2000 3 1", 0, 2e-5);
    assert_true(small > middle && middle > large && large < 3e-4);
    assert_true(distance_from(1.493653, "regular 500 4 1", 0, 0.01) < 0.01);
    assert_true(distance_from(1.453753, "regular 500 5 1", 0, 0.07) < 0.05);
    assert_true(distance_from(5 * pow(0.8, 1.5), "regular 2000 3 1", 5, 2e-4) < 2e-3);
    assert_true(distance_from(32 * pow(31.0 / 32, 2.5), "regular 500 5 1", 32, 1e-4) < 0.02);
}

/* Close enough to tell it from 1.545634, the limit for large girth. */
static void honeycomb_has_baxters_constant(void **state)
{
    (void)state;
    assert_true(distance_from(1.5464407087875614, "honeycomb 24 24", 0, 2e-5) < 2e-5);
}

static void reference_values(void **state)
{
    (void)state;
    static const struct {
        const char *quantity;
        fourcolor_model model;
        unsigned colors;
        int32_t depth;
    } KINDS[] = {
        {"4-colorings", FOURCOLOR_COLORINGS, 4, 4},
        {"5-colorings", FOURCOLOR_COLORINGS, 5, 6},
        {"independent-sets", FOURCOLOR_INDEPENDENT_SETS, 2, 11},
        {"matchings", FOURCOLOR_MATCHINGS, 2, 11},
    };
    for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++) {
        reference_table table = open_reference();
        if (!table.file) {
            skip();
            return;
        }
        unsigned rows = 0;
        for (reference_row row; next_reference(&table, KINDS[i].quantity, &row); rows++) {
            assert_int_equal(
                fourcolor_instance_set_model(row.instance, KINDS[i].model, KINDS[i].colors),
                FOURCOLOR_OK);
            const bounded ln = take_count(count_with(row.instance, at_depth(KINDS[i].depth, 0)));
            assert_true(ln.lower <= row.ln + 1e-12 && row.ln - 1e-12 <= ln.upper);
        }
        assert_true(rows >= 5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cavity_equation),
        cmocka_unit_test(tree_recursion),
        cmocka_unit_test(rewiring_identity),
        cmocka_unit_test(counts_approach_the_limits),
        cmocka_unit_test(honeycomb_has_baxters_constant),
        cmocka_unit_test(reference_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
