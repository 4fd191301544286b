/* The estimate of Lu, Yang, Zhang and Zhu, against reference values and a plain transcription. */
#include "solve.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COLORS = 4 };

/* Up to 62 vertices. */
static small_case from_graph6(const char *text)
{
    small_case small = small_empty(FOURCOLOR_COLORINGS, COLORS, (unsigned)text[0] - 63);
    unsigned bit = 0;
    for (unsigned v = 1; v < small.vertices; v++) {
        for (unsigned u = 0; u < v; u++, bit++) {
            if ((text[1 + bit / 6] - 63) >> (5 - bit % 6) & 1) {
                small_join(&small, u, v);
            }
        }
    }
    return small;
}

static fourcolor_result *marginals_at(const small_case *small, int32_t depth)
{
    fourcolor_instance *instance = small_instance(small);
    fourcolor_result *result = marginals_with(instance, at_depth(depth, 0));
    fourcolor_instance_free(instance);
    return result;
}

static double ln_count_at(const small_case *small, int32_t depth)
{
    fourcolor_instance *instance = small_instance(small);
    const double ln = take_count(count_with(instance, at_depth(depth, 0))).estimate;
    fourcolor_instance_free(instance);
    return ln;
}

static void check_reference_row(char *line)
{
    char *rest = NULL;
    small_case small = from_graph6(strtok_r(line, "\t", &rest));
    memset(small.allowed, 0, sizeof small.allowed);
    unsigned v = 0;
    for (const char *digit = strtok_r(NULL, "\t", &rest); *digit; digit++) {
        if (*digit == ',') {
            v++;
        } else {
            small.allowed[v] |= 1U << (*digit - '1');
        }
    }
    const size_t vertex = strtoul(rest, &rest, 10);
    const unsigned color = (unsigned)strtoul(rest, &rest, 10) - 1;
    const int32_t depth = (int32_t)strtol(rest, &rest, 10);
    fourcolor_result *result = marginals_at(&small, depth);
    assert_near(probability_of(result, vertex, color).estimate, strtod(rest, NULL), 1e-14);
    fourcolor_result_free(result);
}

static void reference_marginals(void **state)
{
    (void)state;
    FILE *file = open_shared("reference/paper-marginals.tsv");
    if (!file) {
        skip();
        return;
    }
    char line[256];
    unsigned rows = 0;
    while (fgets(line, sizeof line, file)) {
        if (rows++ > 0) {
            check_reference_row(line);
        }
    }
    assert_int_equal(fclose(file), 0);
    assert_true(rows > 30);
}

static void known_counts(void **state)
{
    (void)state;
    static const struct {
        const char *graph6;
        double by_depth[5];
    } KNOWN[] = {
        {"C~", {24, 24, 24, 24, 24}},
        {"EFz_", {1728, 1156.0 / 3, 420, 420, 420}},
        {"IheA@GUAo",
         {15552, 97152.0 / 7, 13817.838509316771, 13310.626657214068, 12962.091194272236}},
    };
    for (size_t i = 0; i < sizeof KNOWN / sizeof *KNOWN; i++) {
        const small_case small = from_graph6(KNOWN[i].graph6);
        for (int32_t depth = 0; depth < 5; depth++) {
            assert_near(ln_count_at(&small, depth), log(KNOWN[i].by_depth[depth]), 1e-13);
        }
    }
}

static small_case without(small_case small, unsigned vertex)
{
    for (unsigned v = 0; v < small.vertices; v++) {
        small.adjacent[v] &= ~(1U << vertex);
    }
    small.adjacent[vertex] = 0;
    return small;
}

static double plain_estimate(const small_case *small, unsigned v, unsigned color, int32_t depth);

/* The chance that no neighbour of v has the colour, by index order, with calls at `depth`. */
static double all_miss(const small_case *small, unsigned v, unsigned color, int32_t depth)
{
    small_case rest = without(*small, v);
    double product = small->allowed[v] >> color & 1;
    for (uint32_t left = small->adjacent[v]; left && product > 0; left &= left - 1) {
        const unsigned neighbor = (unsigned)__builtin_ctz(left);
        product *= 1 - plain_estimate(&rest, neighbor, color, depth);
        rest.allowed[neighbor] &= ~(1U << color);
    }
    return product;
}

static double share(const double *weights, unsigned color)
{
    return weights[color] / (weights[0] + weights[1] + weights[2] + weights[3]);
}

static void double_step(const small_case *small, unsigned v, int32_t depth, double *weights)
{
    const unsigned low = (unsigned)__builtin_ctz(small->adjacent[v]);
    const unsigned high = 31 - (unsigned)__builtin_clz(small->adjacent[v]);
    const unsigned a = small_degree(small, high) > small_degree(small, low) ? high : low;
    const small_case rest = without(*small, v);
    double inner[COLORS];
    for (unsigned color = 0; color < COLORS; color++) {
        inner[color] = all_miss(&rest, a, color, depth - 1);
    }
    for (unsigned color = 0; color < COLORS; color++) {
        small_case cut = rest;
        cut.allowed[a] &= ~(1U << color);
        weights[color] = (small->allowed[v] >> color & 1) * (1 - share(inner, color)) *
                         (1 - plain_estimate(&cut, low + high - a, color, depth - 1));
    }
}

static double plain_estimate(const small_case *small, unsigned v, unsigned color, int32_t depth)
{
    const unsigned degree = small_degree(small, v);
    double weights[COLORS];
    if (depth <= 0 || !(small->allowed[v] >> color & 1)) {
        return (small->allowed[v] >> color & 1) / (double)__builtin_popcount(small->allowed[v]);
    }
    if (degree == 2) {
        double_step(small, v, depth, weights);
    }
    for (unsigned other = 0; degree != 2 && other < COLORS; other++) {
        weights[other] = all_miss(small, v, other, degree == 3 ? depth : depth - 1);
    }
    return share(weights, color);
}

static double plain_ln_count(small_case small, int32_t depth)
{
    double ln = 0;
    for (unsigned v = 0; v < small.vertices; v++) {
        const unsigned color = (unsigned)__builtin_ctz(small.allowed[v]);
        ln -= log(plain_estimate(&small, v, color, depth));
        for (uint32_t left = small.adjacent[v]; left; left &= left - 1) {
            small.allowed[__builtin_ctz(left)] &= ~(1U << color);
        }
        small = without(small, v);
    }
    return ln;
}

static void matches_plain_transcription(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(100); round++) {
        small_case small =
            small_empty(FOURCOLOR_COLORINGS, COLORS, 4 + (unsigned)random_below(&seed, 20));
        small_add_random_edges(&small, &seed, 4 * small.vertices, 3);
        small_add_random_lists(&small, &seed, false);
        bool has_pin = false;
        for (unsigned v = 0; v < small.vertices; v++) {
            has_pin = has_pin || __builtin_popcount(small.allowed[v]) == 1;
        }
        const int32_t depth = (int32_t)(round % 4);
        assert_true(has_pin ||
                    fabs(ln_count_at(&small, depth) - plain_ln_count(small, depth)) < 1e-12);
        fourcolor_result *result = marginals_at(&small, depth);
        const unsigned v = (unsigned)random_below(&seed, small.vertices);
        for (unsigned color = 0; color < COLORS; color++) {
            assert_near(probability_of(result, v, color).estimate,
                        plain_estimate(&small, v, color, depth), 1e-14);
        }
        fourcolor_result_free(result);
    }
}

static void check_range(const small_case *small, unsigned v, int32_t depth, bounded chance,
                        long double exact)
{
    const double slack = 1e-13;
    const unsigned degree = small_degree(small, v);
    assert_true(chance.estimate >= 1.0 / 25);
    assert_true(chance.lower - slack <= chance.estimate && chance.estimate <= chance.upper + slack);
    if (degree == 3 || (unsigned)__builtin_popcount(small->allowed[v]) < degree + 2) {
        return;
    }
    assert_true(chance.lower >= (degree == 2 ? 1.0 / 13 : 1.0 / 6) - slack);
    assert_true(chance.upper <= 0.5 + slack);
    if (depth >= 2 && chance.estimate > (degree == 2 ? 13.0 / 27 : 6.0 / 13) + slack) {
        assert_near(chance.estimate, 0.5, slack);
        assert_near(exact, 0.5, slack);
    }
}

static void check_properties(const small_case *small, const truth *known, int32_t depth)
{
    fourcolor_result *result = marginals_at(small, depth);
    for (unsigned v = 0; v < small->vertices; v++) {
        double sum = 0;
        for (unsigned color = 0; color < COLORS; color++) {
            const bounded chance = probability_of(result, v, color);
            sum += chance.estimate;
            if (small->allowed[v] >> color & 1) {
                check_range(small, v, depth, chance, known->probability[v][color]);
            }
            if (depth + 1 == (int32_t)small->vertices) {
                assert_near(chance.estimate, known->probability[v][color], 1e-14);
            }
        }
        assert_near(sum, 1, 1e-14);
    }
    fourcolor_result_free(result);
}

static void check_graph(const small_case *graph, void *seed)
{
    for (size_t round = 0; round < test_rounds(4); round++) {
        small_case small = *graph;
        small_add_random_lists(&small, seed, false);
        const truth known = brute_force(&small);
        for (int32_t depth = 0; depth < (int32_t)small.vertices; depth++) {
            check_properties(&small, &known, depth);
        }
        assert_near(ln_count_at(&small, (int32_t)small.vertices - 1), logl(known.total), 1e-13);
    }
}

static void sums_ranges_and_exactness(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (unsigned vertices = 2; vertices <= 7; vertices++) {
        for_each_subcubic_graph(vertices, check_graph, &seed);
    }
}

static void depth_of_the_proof(void **state)
{
    (void)state;
    assert_int_equal(fourcolor_decay_depth(100, 0.1), 99);
    assert_int_equal(fourcolor_decay_depth(0, 0.1), 0);
    assert_int_equal(fourcolor_decay_depth(100, 0), -1);
    /* The depth depends on vertices / eps alone. */
    assert_int_equal(fourcolor_decay_depth(100000, 1), 39170);
    assert_true(fourcolor_decay_depth(100000000, 1e-300) < 2000000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reference_marginals),         cmocka_unit_test(known_counts),
        cmocka_unit_test(matches_plain_transcription), cmocka_unit_test(sums_ranges_and_exactness),
        cmocka_unit_test(depth_of_the_proof),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
