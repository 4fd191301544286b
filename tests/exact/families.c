/* Counts that are known in closed form or from other programs. */
#include "shared.h"

#include "support/reference.h"

#include <fenv.h>
#include <string.h>

typedef struct term {
    int64_t factor, base;
} term;

/* The sum of factor * base^k is the count. Negative terms are added to the count instead. */
static void check_closed_form(const char *family, unsigned k, const term *terms, size_t count)
{
    char recipe[64];
    (void)snprintf(recipe, sizeof recipe, "shuffle %u %s %u", k, family, k);
    fourcolor_instance *instance = generate_instance(recipe);
    fourcolor_options *options = exact_options(FC_NO_REDUCTIONS);
    fourcolor_result *result = counted(instance, options);
    const char *digits = fourcolor_result_exact(result);
    assert_non_null(digits);
    fc_run run;
    start_run(&run);
    fc_natural numbers[4] = {{0}};
    fc_natural *sides = numbers + 2;
    assert_ok(fourcolor__natural_read(&run, &sides[1], digits, strlen(digits)));
    for (const term *t = terms; t < terms + count; t++) {
        fc_natural *side = &sides[(t->factor < 0) != (t->base < 0 && k % 2)];
        assert_ok(fourcolor__natural_set(&run, &numbers[0], (uint64_t)llabs(t->base)));
        assert_ok(fourcolor__natural_set(&run, &numbers[1], (uint64_t)llabs(t->factor)));
        assert_ok(fourcolor__natural_power(&run, &numbers[0], &numbers[0], k));
        assert_ok(fourcolor__natural_multiply(&run, &numbers[0], &numbers[0], &numbers[1]));
        assert_ok(fourcolor__natural_add(&run, side, side, &numbers[0]));
    }
    char *expected = text_of(&sides[0]);
    assert_reads(&sides[1], expected);
    free(expected);
    for (unsigned i = 0; i < 4; i++) {
        fourcolor__natural_free(&run, &numbers[i]);
    }
    fourcolor_result_free(result);
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
}

/* Each size past 2^53, 2^64 and the first words, and then on past the range of a double. */
static void cycles_prisms_and_ladders(void **state)
{
    (void)state;
    const term cycle[] = {{1, 3}, {3, -1}};
    const term prism[] = {{1, 7}, {3, -1}, {3, -3}, {5, 1}};
    const term moebius[] = {{1, 7}, {3, -1}, {-3, -3}, {-1, 1}};
    for (unsigned k = 3; k < 5000; k += k < 120 ? 1 : k / 2) {
        check_closed_form("cycle", k, cycle, 2);
        check_closed_form("prism", k, prism, 4);
        check_closed_form("moebius", k, moebius, 4);
    }
}

static void known_integers(void **state)
{
    (void)state;
    static const struct {
        const char *recipe;
        fourcolor_model model;
        unsigned colors;
        const char *count;
    } ROWS[] = {
        {"petersen 5 2", FOURCOLOR_COLORINGS, 5, "332880"},
        {"fullerene 1", FOURCOLOR_COLORINGS, 4, "7069863662920679029221840"},
        {"fullerene 1", FOURCOLOR_COLORINGS, 3, "4730288584320"},
        {"fullerene 1", FOURCOLOR_INDEPENDENT_SETS, 0, "217727997152"},
        {"fullerene 1", FOURCOLOR_MATCHINGS, 0, "1417036634543488"},
        {"honeycomb 6 6", FOURCOLOR_COLORINGS, 4, "831307014871314724010004461532"},
        {"shuffle 1 honeycomb 4 40", FOURCOLOR_COLORINGS, 4,
         "9921072281446692425850989311841004430131196479309166234163371191931393800702308605069743"
         "030394188728163533896961399262407634813882180"},
        {"honeycomb 8 8", FOURCOLOR_INDEPENDENT_SETS, 0, "1716567330057850701746311"},
        {"square 6 6", FOURCOLOR_COLORINGS, 5, "2788302915518903360"},
        {"square 6 6", FOURCOLOR_MATCHINGS, 0, "23079663560"},
        {"petersen 100 3", FOURCOLOR_INDEPENDENT_SETS, 0, "74659473552962962439062783465052118355"},
    };
    for (size_t i = 0; i < sizeof ROWS / sizeof *ROWS; i++) {
        assert_counts(model_instance(ROWS[i].recipe, ROWS[i].model, ROWS[i].colors), ROWS[i].count);
    }
}

/* The first `hubs` vertices are adjacent to all others. */
static fourcolor_instance *with_hubs(size_t hubs, size_t vertices, fourcolor_model model,
                                     unsigned colors)
{
    fourcolor_instance *instance = fourcolor_instance_new(NULL);
    assert_ok(fourcolor_instance_set_model(instance, model, colors));
    assert_ok(fourcolor_instance_add_vertices(instance, vertices));
    for (size_t u = 0; u < hubs; u++) {
        for (size_t v = u + 1; v < vertices; v++) {
            assert_ok(fourcolor_instance_add_edge(instance, u, v));
        }
    }
    return instance;
}

static void high_degrees(void **state)
{
    (void)state;
    assert_counts(with_hubs(20, 20, FOURCOLOR_COLORINGS, 32), "549331853867906767257600000");
    assert_counts(with_hubs(40, 40, FOURCOLOR_COLORINGS, 39), "0");
    assert_counts(with_hubs(2, 8, FOURCOLOR_COLORINGS, 64), "229018549874688");
    assert_counts(with_hubs(16, 16, FOURCOLOR_MATCHINGS, 0), "46206736");
    assert_counts(with_hubs(40, 40, FOURCOLOR_INDEPENDENT_SETS, 0), "41");
    assert_counts(with_hubs(1, 20000, FOURCOLOR_MATCHINGS, 0), "20000");
    assert_counts(with_hubs(1, 81, FOURCOLOR_INDEPENDENT_SETS, 0), "1208925819614629174706177");
}

static void check_reference(const char *quantity, fourcolor_model model, unsigned colors,
                            size_t most_vertices)
{
    reference_table table = open_reference();
    if (!table.file) {
        skip();
    }
    fourcolor_options *options = exact_options(0);
    for (reference_row row; next_reference(&table, quantity, &row);) {
        if (fourcolor_instance_vertices(row.instance) <= most_vertices) {
            assert_ok(fourcolor_instance_set_model(row.instance, model, colors));
            fourcolor_result *result = counted(row.instance, options);
            assert_true(fabs(fourcolor_result_ln_estimate(result) - row.ln) < 1e-14 * row.ln);
            fourcolor_result_free(result);
            assert_ok(fourcolor_instance_set_model(row.instance, FOURCOLOR_COLORINGS, 4));
        }
    }
    fourcolor_options_free(options);
}

static void quick_reference_values(void **state)
{
    (void)state;
    check_reference("3-colorings", FOURCOLOR_COLORINGS, 3, 80);
    check_reference("4-colorings", FOURCOLOR_COLORINGS, 4, 80);
    check_reference("5-colorings", FOURCOLOR_COLORINGS, 5, 80);
    check_reference("independent-sets", FOURCOLOR_INDEPENDENT_SETS, 0, 160);
    check_reference("matchings", FOURCOLOR_MATCHINGS, 0, 160);
}

/*
 * A long cycle has the independent sets' weight r^n, with r^2 = r + activity, to far better than
 * rounding. In a directed mode all errors have one sign, so they come near their bound.
 */
static void check_long_cycle(double activity, int rounding)
{
    enum { LENGTH = 20000 };
    const long double root = sqrtl(1 + 4 * (long double)activity);
    const long double ln = LENGTH * log1pl(2 * activity / (1 + root));
    const long double occupied = 2 * activity / (root * (1 + root));
    fourcolor_instance *instance = model_instance("cycle 20000", FOURCOLOR_INDEPENDENT_SETS, 0);
    fourcolor_options *options = exact_options(FC_NO_REDUCTIONS);
    assert_ok(fourcolor_instance_set_activities(instance, &activity, 1));
    assert_int_equal(fesetround(rounding), 0);
    fourcolor_result *result = counted(instance, options);
    const fc_interval found = {fourcolor_result_ln_lower(result),
                               fourcolor_result_ln_upper(result)};
    const fourcolor_status status = fourcolor_marginals(instance, options, result);
    assert_int_equal(fesetround(FE_TONEAREST), 0);
    assert_ok(status);
    assert_true(found.lo <= ln && ln <= found.hi && fc_width(found) < 1e-10);
    for (size_t v = 0; v < LENGTH; v++) {
        fc_interval p = {0, 1};
        assert_true(fourcolor_result_probability(result, v, FOURCOLOR_IN, NULL, &p.lo, &p.hi));
        assert_true(p.lo <= occupied && occupied <= p.hi && fc_width(p) < 1e-9 * p.lo);
    }
    fourcolor_result_free(result);
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
}

static void rounding_errors_pile_up(void **state)
{
    (void)state;
    check_long_cycle(0.01, FE_UPWARD);
    check_long_cycle(0.01, FE_DOWNWARD);
    check_long_cycle(0.7, FE_UPWARD);
    check_long_cycle(1e-200, FE_UPWARD);
}

/*
 * Each corner of a triangle has leaves that make two of its three colours 2^640 times lighter. Two
 * corners must take those, so Z comes from the least entries of two tables, far below any double.
 */
static void the_least_entries_decide(void **state)
{
    (void)state;
    enum { LEAVES = 32, VERTICES = 3 + 6 * LEAVES };
    const double light = 0x1p-20;
    const unsigned lists[3][3] = {{0, 3}, {1, 3}, {0, 1, 2}};
    fourcolor_instance *instance = with_hubs(0, VERTICES, FOURCOLOR_COLORINGS, 4);
    assert_ok(fourcolor_instance_set_activities(instance, (const double[]){1, 1, 1, light}, 4));
    for (size_t v = 0; v < VERTICES; v++) {
        assert_ok(fourcolor_instance_add_edge(instance, v, (v + 1) % 3));
        assert_ok(
            fourcolor_instance_restrict(instance, v, lists[v < 3 ? 2 : v % 2], v < 3 ? 3 : 2));
    }
    fourcolor_options *options = exact_options(FC_NO_REDUCTIONS | FC_NO_SLICING);
    fourcolor_result *result = counted(instance, options);
    const long double ln = logl(6) + 2 * LEAVES * logl(light) + 4 * LEAVES * log1pl(light);
    assert_true(fourcolor_result_ln_lower(result) <= ln && ln <= fourcolor_result_ln_upper(result));
    fourcolor_result_free(result);
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cycles_prisms_and_ladders),
        cmocka_unit_test(known_integers),
        cmocka_unit_test(high_degrees),
        cmocka_unit_test(quick_reference_values),
        cmocka_unit_test(rounding_errors_pile_up),
        cmocka_unit_test(the_least_entries_decide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
