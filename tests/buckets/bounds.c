/* Elimination under any schedule against brute force, and the engine through the interface. */
#include "api/options.h"
#include "buckets/buckets.h"
#include "buckets/eliminate.h"
#include "core/environment.h"
#include "support/graphs.h"
#include "support/heap.h"
#include "support/support.h"

#include <stdlib.h>

static fc_interval eliminated(fc_schedule schedule, unsigned switches)
{
    fc_run run = {.threads = 1, .switches = switches};
    fourcolor__memory_init(&run.memory, (fc_allocator){0}, SIZE_MAX);
    fourcolor__run_start(&run, INFINITY);
    fc_interval ln;
    assert_int_equal(fourcolor__eliminate(&run, &schedule, &ln), FOURCOLOR_OK);
    assert_int_equal(run.memory.used, 0);
    return ln;
}

/* Each later vertex joins a scope with this chance, and a neighbour always. */
static fc_interval with_random_scopes(const small_case *small, double chance, uint64_t *seed)
{
    fc_bucket buckets[SMALL_VERTICES] = {0};
    for (unsigned v = 0; v < small->vertices; v++) {
        for (unsigned later = v + 1; later < small->vertices; later++) {
            const unsigned is_edge = small->adjacent[v] >> later & 1;
            if (is_edge || random_unit(seed) < chance) {
                buckets[v].edges |= is_edge << buckets[v].size;
                buckets[v].scope[buckets[v].size++] = later;
            }
        }
    }
    fc_schedule schedule = {.buckets = buckets, .count = small->vertices};
    schedule.activity = small->model == FOURCOLOR_COLORINGS ? 0 : small->activity[0];
    for (unsigned v = 0; schedule.activity == 0 && v < small->vertices; v++) {
        buckets[v].missing = (uint8_t)(15 & ~small->allowed[v]);
        schedule.has_reference |= buckets[v].missing != 0;
    }
    for (unsigned v = 0; schedule.has_reference && v < small->vertices; v++) {
        buckets[v].scope[buckets[v].size++] = small->vertices;
    }
    schedule.count += schedule.has_reference;
    set_environment((unsigned)random_below(seed, ENVIRONMENTS));
    const fc_interval ln = eliminated(schedule, 0);
    const fc_interval portable = eliminated(schedule, FC_NO_VECTOR_KERNELS);
    set_environment(0);
    assert_true(ln.lo == portable.lo && ln.hi == portable.hi);
    return ln;
}

static small_case random_case(unsigned round, uint64_t *seed)
{
    if (round % 2 == 1) {
        small_case small = small_empty(FOURCOLOR_INDEPENDENT_SETS, 2, 2 + round / 2 % 12);
        small.activity[0] = round % 3 ? exp(6 * random_unit(seed) - 4) : 1;
        small_add_random_edges(&small, seed, 4 * small.vertices, 2 + round % 7);
        return small;
    }
    small_case small = small_empty(FOURCOLOR_COLORINGS, 4, 2 + round / 2 % 8);
    const bool has_lists = round % 3 == 0;
    small_add_random_edges(&small, seed, (has_lists ? 2 : 4) * small.vertices, 3);
    if (has_lists) {
        small_add_random_lists(&small, seed, false);
    }
    return small;
}

static void any_scopes_enclose_the_count(void **state)
{
    (void)state;
    uint64_t seed = 1;
    size_t loose[2] = {0};
    for (unsigned round = 0; round < test_rounds(800); round++) {
        const small_case small = random_case(round, &seed);
        const long double ln = logl(brute_force(&small).total);
        const fc_interval whole = with_random_scopes(&small, 1, &seed);
        assert_true(whole.lo <= ln && ln <= whole.hi && fc_width(whole) < 1e-12);
        for (unsigned tenths = 0; tenths < 10; tenths += 3) {
            const fc_interval split = with_random_scopes(&small, tenths / 10.0, &seed);
            assert_true(split.lo <= ln && ln <= split.hi && fc_width(split) < small.vertices);
            loose[round % 2] += fc_width(split) > 1e-3;
        }
    }
    assert_true(loose[0] >= test_rounds(300) && loose[1] >= test_rounds(300));
}

/* A path whose last two vertices are in every second scope, and get a factor from each. */
static void a_bucket_may_hold_many_factors(void **state)
{
    (void)state;
    enum { COUNT = 100 };
    fc_bucket buckets[COUNT] = {0};
    for (uint32_t v = 0; v + 1 < COUNT; v++) {
        buckets[v] = (fc_bucket){.scope = {v + 1, COUNT - 2, COUNT - 1},
                                 .size = v % 2 == 0 && v + 3 < COUNT ? 3 : 1,
                                 .edges = 1};
    }
    const fc_interval ln = eliminated((fc_schedule){.buckets = buckets, .count = COUNT}, 0);
    const long double exact = logl(4) + (COUNT - 1) * logl(3);
    assert_true(ln.lo <= exact && exact <= ln.hi && fc_width(ln) < 1e-11);
}

/* On a path these scopes split each factor again and again, at no loss but for the rounding. */
static void rounding_is_allowed_for(void **state)
{
    (void)state;
    enum { COUNT = 120, SIZE = 8 };
    fc_bucket buckets[COUNT] = {0};
    for (uint32_t v = 0; v + 1 < COUNT; v++) {
        for (uint32_t later = v + 1; later < COUNT && buckets[v].size < SIZE; later += 2) {
            buckets[v].scope[buckets[v].size++] = later;
        }
        buckets[v].edges = 1;
    }
    const long double exact = logl(4) + (COUNT - 1) * logl(3);
    for (unsigned environment = 0; environment < ENVIRONMENTS / 2; environment++) {
        set_environment(environment);
        const fc_interval ln = eliminated((fc_schedule){.buckets = buckets, .count = COUNT}, 0);
        set_environment(0);
        assert_true(ln.lo <= exact && exact <= ln.hi && fc_width(ln) < 1e-10);
    }
}

/* The cell's number among those of the bits that are not folded. */
static size_t without_bits(size_t cell, unsigned bits, unsigned folded)
{
    size_t rest = 0;
    for (unsigned bit = bits; bit-- > 0;) {
        rest = folded >> bit & 1 ? rest : 2 * rest + (cell >> bit & 1);
    }
    return rest;
}

/* Exchanging colours hides a missed cell from the counts, so these cells have no symmetry. */
static void folding_finds_the_extremes(void **state)
{
    (void)state;
    enum { BITS = 6, CELLS = 1 << BITS };
    uint64_t seed = 2;
    for (unsigned round = 0; round < 4 << BITS; round++) {
        const unsigned folded = round / 4;
        const bool takes_largest = round & 1;
        _Alignas(32) double cells[CELLS];
        double expected[CELLS] = {0};
        for (size_t i = 0; i < CELLS; i++) {
            cells[i] = 1 + random_unit(&seed);
            double *best = &expected[without_bits(i, BITS, folded)];
            *best = *best == 0 || (cells[i] > *best) == takes_largest ? cells[i] : *best;
        }
        fourcolor__cells_fold(&(fc_run){.switches = round & 2 ? FC_NO_VECTOR_KERNELS : 0}, cells,
                              BITS, folded, takes_largest);
        assert_memory_equal(cells, expected,
                            (without_bits(CELLS - 1, BITS, folded) + 1) * sizeof *cells);
    }
}

static fourcolor_status count(const char *recipe, unsigned pin_percent,
                              const fourcolor_options *options, fc_interval *ln)
{
    fourcolor_instance *instance = generate_pinned(recipe, pin_percent, 1);
    fourcolor_result *result = fourcolor_result_new(NULL);
    const fourcolor_status status = fourcolor_count(instance, options, result);
    *ln = (fc_interval){fourcolor_result_ln_lower(result), fourcolor_result_ln_upper(result)};
    fourcolor_result_free(result);
    fourcolor_instance_free(instance);
    return status;
}

static fourcolor_options *options_for(double ln_eps)
{
    fourcolor_options *options = fourcolor_options_new();
    assert_int_equal(fourcolor_options_set_tolerance(options, FOURCOLOR_LN_EPS, ln_eps), 0);
    options->settings.only_method = &fourcolor__flow_buckets;
    return options;
}

static void the_engine_meets_its_goal_around_the_exact_count(void **state)
{
    (void)state;
    static const struct {
        const char *recipe;
        double ln_eps;
    } REQUESTS[] = {
        {"shuffle 1 planar 500 1", 1e-3}, {"planar 400 2", 1e-7}, {"fullerene 1", 1e-3},
        {"thin 8 1 honeycomb 6 7", 1e-4}, {"moebius 300", 1e-10}, {"regular 50 3 1", 3e-3}};
    fourcolor_options *exact = fourcolor_options_new();
    assert_int_equal(fourcolor_options_set_method(exact, FOURCOLOR_EXACT), 0);
    for (size_t i = 0; i < 2 * sizeof REQUESTS / sizeof *REQUESTS; i++) {
        fourcolor_options *options = options_for(REQUESTS[i / 2].ln_eps);
        fc_interval known;
        fc_interval ln;
        assert_int_equal(count(REQUESTS[i / 2].recipe, i % 2 * 7, exact, &known), FOURCOLOR_OK);
        assert_int_equal(count(REQUESTS[i / 2].recipe, i % 2 * 7, options, &ln), FOURCOLOR_OK);
        assert_true(ln.lo <= known.hi && known.lo <= ln.hi);
        fourcolor_options_free(options);
    }
    fourcolor_options_free(exact);
}

static void two_states_meet_their_goal_around_the_exact_count(void **state)
{
    (void)state;
    static const char *const RECIPES[] = {"shuffle 1 square 5 7", "planar 300 1",  "cycle 3",
                                          "thin 20 1 square 6 6", "regular 8 5 1", "path 9"};
    fourcolor_options *exact = fourcolor_options_new();
    assert_int_equal(fourcolor_options_set_method(exact, FOURCOLOR_EXACT), 0);
    fourcolor_options *options = options_for(2e-3);
    options->settings.only_method = &fourcolor__decay_buckets;
    fourcolor_result *results[2] = {fourcolor_result_new(NULL), fourcolor_result_new(NULL)};
    for (size_t i = 0; i < 4 * sizeof RECIPES / sizeof *RECIPES; i++) {
        fourcolor_instance *instance = generate_instance(RECIPES[i / 4]);
        const fourcolor_model model = i & 1 ? FOURCOLOR_MATCHINGS : FOURCOLOR_INDEPENDENT_SETS;
        const double activity = i & 2 ? 0.3 : 1;
        assert_int_equal(fourcolor_instance_set_model(instance, model, 2), 0);
        assert_int_equal(fourcolor_instance_set_activities(instance, &activity, 1), 0);
        assert_int_equal(fourcolor_count(instance, exact, results[0]), FOURCOLOR_OK);
        assert_int_equal(fourcolor_count(instance, options, results[1]), FOURCOLOR_OK);
        assert_int_equal(fourcolor_result_method(results[1]), FOURCOLOR_DECAY);
        assert_true(fourcolor_result_ln_lower(results[1]) <= fourcolor_result_ln_upper(results[0]));
        assert_true(fourcolor_result_ln_lower(results[0]) <= fourcolor_result_ln_upper(results[1]));
        fourcolor_instance_free(instance);
    }
    fourcolor_result_free(results[0]);
    fourcolor_result_free(results[1]);
    fourcolor_options_free(options);
    fourcolor_options_free(exact);
}

static void threads_change_no_bit(void **state)
{
    (void)state;
    static const char *const RECIPES[] = {"planar 5000 3", "thin 5 1 honeycomb 30 30"};
    fourcolor_options *options = options_for(2e-4);
    for (size_t i = 0; i < 2; i++) {
        fc_interval ln[2];
        for (unsigned run = 0; run < 2; run++) {
            options->settings.threads = 1 + 2 * run;
            assert_int_equal(count(RECIPES[i], 0, options, &ln[run]), FOURCOLOR_OK);
        }
        assert_true(ln[0].lo == ln[1].lo && ln[0].hi == ln[1].hi);
    }
    fourcolor_options_free(options);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    fourcolor_options *options = options_for(1e-5);
    options->settings.threads = 1;
    fourcolor_status status = FOURCOLOR_NO_MEMORY;
    for (size_t call = 1; status == FOURCOLOR_NO_MEMORY; call++) {
        heap supply = {.failing_call = call, .keeps_failing = true};
        fourcolor_options_set_allocator(options, heap_allocate, &supply);
        fc_interval ln;
        status = count("planar 300 4", 0, options, &ln);
        assert_int_equal(supply.held, 0);
    }
    assert_int_equal(status, FOURCOLOR_OK);
    fourcolor_options_free(options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_scopes_enclose_the_count),
        cmocka_unit_test(a_bucket_may_hold_many_factors),
        cmocka_unit_test(rounding_is_allowed_for),
        cmocka_unit_test(folding_finds_the_extremes),
        cmocka_unit_test(the_engine_meets_its_goal_around_the_exact_count),
        cmocka_unit_test(two_states_meet_their_goal_around_the_exact_count),
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
