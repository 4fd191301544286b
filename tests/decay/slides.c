/* The statements of Bandyopadhyay and Gamarnik, and known counts, on certified intervals. */
#include "solve.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

/* NULL if the graph comes from a generator that the tests do not have. */
static fourcolor_instance *reference_graph(const char *name, unsigned long number)
{
    static const char *const FAMILIES[][2] = {{"generate.py gp ", "petersen"},
                                              {"generate.py hc ", "honeycomb"},
                                              {"generate.py sq ", "square"},
                                              {"generate.py sqoct ", "square-octagon"},
                                              {"generate.py leap ", "fullerene"}};
    char text[256];
    for (size_t i = 0; i < sizeof FAMILIES / sizeof *FAMILIES; i++) {
        const size_t length = strlen(FAMILIES[i][0]);
        if (strncmp(name, FAMILIES[i][0], length) == 0) {
            assert_true(snprintf(text, sizeof text, "%s %s", FAMILIES[i][1], name + length) > 0);
            return generate_instance(text);
        }
    }
    assert_true(snprintf(text, sizeof text, "reference/%s", name) > 0);
    FILE *file = open_shared(text);
    if (!file) {
        return NULL;
    }
    fourcolor_instance *instance = fourcolor_instance_new(NULL);
    fourcolor_reader *reader = fourcolor_reader_new(NULL);
    assert_int_equal(fourcolor_reader_open_file(reader, file, name), FOURCOLOR_OK);
    for (; number > 0; number--) {
        assert_int_equal(fourcolor_reader_next(reader, instance), FOURCOLOR_OK);
    }
    fourcolor_reader_free(reader);
    assert_int_equal(fclose(file), 0);
    return instance;
}

static bool check_reference_row(char *line)
{
    char *rest = NULL;
    const char *name = strtok_r(line, "\t", &rest);
    const unsigned long number = strtoul(strtok_r(NULL, "\t", &rest), NULL, 10);
    const char *quantity = strtok_r(NULL, "\t", &rest);
    const unsigned colors = (unsigned)strtoul(quantity, NULL, 10);
    fourcolor_instance *instance = colors == 3 ? NULL : reference_graph(name, number);
    if (!instance) {
        return false;
    }
    const fourcolor_model other =
        *quantity == 'm' ? FOURCOLOR_MATCHINGS : FOURCOLOR_INDEPENDENT_SETS;
    assert_int_equal(
        fourcolor_instance_set_model(instance, colors ? FOURCOLOR_COLORINGS : other, colors), 0);
    const long double known = logl(strtold(rest, NULL));
    const bounded ln = take_count(count_with(instance, at_depth(colors ? 4 : 11, 0)));
    assert_true(ln.lower <= known + 1e-12 && known - 1e-12 <= ln.upper);
    fourcolor_instance_free(instance);
    return true;
}

static void reference_values(void **state)
{
    (void)state;
    FILE *file = open_shared("reference/values.tsv");
    if (!file) {
        skip();
        return;
    }
    char line[1024];
    unsigned checked = 0;
    assert_non_null(fgets(line, sizeof line, file));
    while (fgets(line, sizeof line, file)) {
        checked += check_reference_row(line);
    }
    assert_int_equal(fclose(file), 0);
    assert_true(checked > 100);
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
