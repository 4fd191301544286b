/* The two engines with tables, through the public calls. */
#include "api/options.h"
#include "flow/tables/balls.h"
#include "flow/tables/whole.h"
#include "support/graphs.h"
#include "support/reference.h"
#include "support/support.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

static const fc_method *const ENGINES[] = {&fourcolor__flow_whole, &fourcolor__flow_balls};
enum { ENGINE_COUNT = sizeof ENGINES / sizeof(const fc_method *) };

static fourcolor_options *forcing(const fc_method *engine, double eps)
{
    fourcolor_options *options = fourcolor_options_new();
    assert_non_null(options);
    assert_int_equal(fourcolor_options_set_method(options, FOURCOLOR_FLOW), FOURCOLOR_OK);
    assert_int_equal(fourcolor_options_set_tolerance(options, FOURCOLOR_EPS, eps), FOURCOLOR_OK);
    options->settings.only_method = engine;
    options->settings.switches = FC_NO_REDUCTIONS;
    return options;
}

/* Requires the tolerance to be met, and frees the options. */
static fc_interval count_with(const fourcolor_instance *instance, fourcolor_options *options)
{
    fourcolor_result *result = fourcolor_result_new(NULL);
    if (fourcolor_count(instance, options, result) != FOURCOLOR_OK) {
        fail_msg("%zu vertices: %s", fourcolor_result_vertices(result),
                 fourcolor_result_message(result));
    }
    const fc_interval ln = {fourcolor_result_ln_lower(result), fourcolor_result_ln_upper(result)};
    fourcolor_result_free(result);
    fourcolor_options_free(options);
    return ln;
}

static fourcolor_options *exactly(void)
{
    fourcolor_options *options = fourcolor_options_new();
    assert_int_equal(fourcolor_options_set_method(options, FOURCOLOR_EXACT), FOURCOLOR_OK);
    return options;
}

static void assert_overlap(fc_interval a, fc_interval b)
{
    if (!(a.lo <= b.hi && b.lo <= a.hi)) {
        fail_msg("[%.17g, %.17g] misses [%.17g, %.17g]", a.lo, a.hi, b.lo, b.hi);
    }
}

static void check_small(const small_case *small, const fc_method *engine, double eps, int rounding)
{
    const truth known = brute_force(small);
    const double marginal_eps = fmax(eps, small->vertices <= 5 ? 0 : 2e-2);
    fourcolor_instance *instance = small_instance(small);
    fourcolor_options *options = forcing(engine, eps);
    fourcolor_result *count = fourcolor_result_new(NULL);
    fourcolor_result *marginals = fourcolor_result_new(NULL);
    assert_int_equal(fesetround(rounding), 0);
    const fourcolor_status counted = fourcolor_count(instance, options, count);
    assert_int_equal(fourcolor_options_set_tolerance(options, FOURCOLOR_EPS, marginal_eps), 0);
    const fourcolor_status found = fourcolor_marginals(instance, options, marginals);
    assert_int_equal(fesetround(FE_TONEAREST), 0);
    assert_int_equal(counted, FOURCOLOR_OK);
    assert_encloses_count(count, known.total);
    if ((found == FOURCOLOR_OK) != (known.total > 0)) {
        fail_msg("eps %g: %s", eps, fourcolor_result_message(marginals));
    }
    for (unsigned v = 0; known.total > 0 && v < small->vertices; v++) {
        assert_encloses_marginal(marginals, small, &known, v);
    }
    fourcolor_result_free(count);
    fourcolor_result_free(marginals);
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
}

static void check_at_some_effort(const small_case *small, uint64_t *seed)
{
    static const double EPS[] = {0.2, 3e-2, 3e-3, 1e-5, 1e-11};
    static const int ROUNDING[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < ENGINE_COUNT; i++) {
        check_small(small, ENGINES[i], EPS[random_below(seed, 5)], ROUNDING[random_below(seed, 4)]);
    }
}

static void check_with_and_without_lists(const small_case *small, void *seed)
{
    check_at_some_effort(small, seed);
    for (size_t round = 0; round < test_rounds(2); round++) {
        small_case listed = *small;
        small_add_random_lists(&listed, seed, round % 2);
        check_at_some_effort(&listed, seed);
    }
}

static void every_small_graph(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (unsigned vertices = 2; vertices <= 7; vertices++) {
        for_each_subcubic_graph(vertices, check_with_and_without_lists, &seed);
    }
}

static void random_small_graphs(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (size_t round = 0; round < test_rounds(24); round++) {
        const unsigned vertices = 8 + (unsigned)random_below(&seed, 3);
        small_case small = small_empty(FOURCOLOR_COLORINGS, 4, vertices);
        small_add_random_edges(&small, &seed, (2 + (unsigned)random_below(&seed, 8)) * vertices, 3);
        if (round % 3 > 0) {
            small_add_random_lists(&small, &seed, round % 3 == 2);
        }
        check_at_some_effort(&small, &seed);
    }
}

static void assert_marginals_overlap(const fourcolor_result *result, const fourcolor_result *known)
{
    for (size_t entry = 0; entry < 4 * fourcolor_result_vertices(result); entry++) {
        fc_interval p;
        fc_interval q;
        assert_true(fourcolor_result_probability(result, entry / 4, entry % 4, NULL, &p.lo, &p.hi));
        assert_true(fourcolor_result_probability(known, entry / 4, entry % 4, NULL, &q.lo, &q.hi));
        assert_overlap(p, q);
    }
}

/* Large enough for balls to have exits, with sinks beyond them, and for classes to be shared. */
static void agree_with_exact(const fourcolor_instance *instance, double eps)
{
    fourcolor_options *options = exactly();
    fourcolor_result *known = fourcolor_result_new(NULL);
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_int_equal(fourcolor_marginals(instance, options, known), FOURCOLOR_OK);
    const fc_interval ln = count_with(instance, options);
    for (size_t i = 0; i < ENGINE_COUNT; i++) {
        assert_overlap(count_with(instance, forcing(ENGINES[i], eps)), ln);
        options = forcing(ENGINES[i], eps);
        assert_int_equal(fourcolor_marginals(instance, options, result), FOURCOLOR_OK);
        fourcolor_options_free(options);
        assert_marginals_overlap(result, known);
    }
    fourcolor_result_free(known);
    fourcolor_result_free(result);
}

static void long_graphs(void **state)
{
    (void)state;
    static const struct {
        const char *recipe;
        unsigned pinned_percent;
    } CASES[] = {{"prism 90", 0},
                 {"prism 90", 2},
                 {"shuffle 1 honeycomb 4 20", 0},
                 {"shuffle 1 honeycomb 4 20", 2},
                 {"truncate moebius 25", 0},
                 {"petersen 61 2", 0},
                 {"thin 25 1 planar 150 2", 5},
                 {"subdivide 1 regular 30 3 1", 15},
                 {"tree 300 3 1", 10}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        fourcolor_instance *instance = generate_pinned(CASES[i].recipe, CASES[i].pinned_percent, 1);
        agree_with_exact(instance, 0.1);
        fourcolor_instance_free(instance);
    }
}

/* Room for every term's key would exceed the limit. */
static void balls_in_little_memory(void **state)
{
    (void)state;
    fourcolor_instance *instance = generate_instance("honeycomb 4 500");
    fourcolor_options *options = forcing(&fourcolor__flow_balls, 0.5);
    assert_int_equal(fourcolor_options_set_memory_limit(options, 5 << 20), FOURCOLOR_OK);
    assert_overlap(count_with(instance, options), count_with(instance, exactly()));
    fourcolor_instance_free(instance);
}

/* So loose a tolerance is met by the sums to the sinks alone, even beside the pin. */
static void marginals_far_from_a_pin(void **state)
{
    (void)state;
    static const char *const RECIPES[] = {"cycle 9", "subdivide 1 prism 5", "prism 12"};
    for (size_t i = 0; i < sizeof RECIPES / sizeof *RECIPES; i++) {
        fourcolor_instance *instance = generate_instance(RECIPES[i]);
        assert_int_equal(fourcolor_instance_pin(instance, 0, 2), FOURCOLOR_OK);
        agree_with_exact(instance, 0.3);
        fourcolor_instance_free(instance);
    }
}

/* Dense tables would take 15 MB here, so the whole graph gets a sketch. */
static void marginals_in_little_memory(void **state)
{
    (void)state;
    fourcolor_instance *instance = generate_pinned("shuffle 1 honeycomb 4 80", 1, 1);
    fourcolor_options *exact = exactly();
    fourcolor_options *options = forcing(&fourcolor__flow_whole, 0.1);
    fourcolor_result *known = fourcolor_result_new(NULL);
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_int_equal(fourcolor_options_set_memory_limit(options, 4 << 20), FOURCOLOR_OK);
    assert_int_equal(fourcolor_options_set_threads(options, 2), FOURCOLOR_OK);
    assert_int_equal(fourcolor_marginals(instance, exact, known), FOURCOLOR_OK);
    assert_int_equal(fourcolor_marginals(instance, options, result), FOURCOLOR_OK);
    assert_marginals_overlap(result, known);
    fourcolor_result_free(known);
    fourcolor_result_free(result);
    fourcolor_options_free(exact);
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
}

static void reference_values(void **state)
{
    (void)state;
    unsigned checked = 0;
    reference_table table = open_reference();
    for (reference_row row; next_reference(&table, "4-colorings", &row);) {
        fourcolor_options *options = forcing(&fourcolor__flow_whole, 0.03);
        assert_overlap(count_with(row.instance, options),
                       (fc_interval){row.ln - 1e-12, row.ln + 1e-12});
        checked++;
    }
    if (checked == 0) {
        skip();
    }
    assert_true(checked > 60);
}

static void threads_and_kernels_change_nothing(void **state)
{
    (void)state;
    for (size_t i = 0; i < 2 * (size_t)ENGINE_COUNT; i++) {
        fourcolor_instance *instance = generate_pinned("honeycomb 10 12", i % 2 ? 1 : 0, 1);
        const fc_interval alone = count_with(instance, forcing(ENGINES[i / 2], 0.1));
        fourcolor_options *options = forcing(ENGINES[i / 2], 0.1);
        assert_int_equal(fourcolor_options_set_threads(options, 3), FOURCOLOR_OK);
        options->settings.switches |= FC_NO_VECTOR_KERNELS;
        const fc_interval shared = count_with(instance, options);
        assert_true(alone.lo == shared.lo && alone.hi == shared.hi);
        fourcolor_instance_free(instance);
    }
}

/* A stage has few terms here, so threads share them by branches. */
static void branches_change_nothing(void **state)
{
    (void)state;
    for (unsigned percent = 0; percent <= 2; percent += 2) {
        fourcolor_instance *instance = generate_pinned("regular 60 3 1", percent, 1);
        const double eps = percent ? 1e-2 : 3e-3;
        const fc_interval alone = count_with(instance, forcing(&fourcolor__flow_whole, eps));
        fourcolor_options *options = forcing(&fourcolor__flow_whole, eps);
        assert_int_equal(fourcolor_options_set_threads(options, 3), FOURCOLOR_OK);
        const fc_interval shared = count_with(instance, options);
        assert_true(alone.lo == shared.lo && alone.hi == shared.hi);
        assert_overlap(shared, count_with(instance, exactly()));
        fourcolor_instance_free(instance);
    }
}

/* Shards of different engines merge, as both split Z alike. */
static void shards_merge(void **state)
{
    (void)state;
    enum { SHARDS = 3 };
    fourcolor_instance *instance = generate_pinned("honeycomb 3 20", 2, 1);
    fourcolor_result *result = fourcolor_result_new(NULL);
    fourcolor_merger *merger = fourcolor_merger_new(NULL);
    for (uint32_t shard = 0; shard < SHARDS; shard++) {
        fourcolor_options *options = forcing(ENGINES[shard % ENGINE_COUNT], 0.02);
        assert_int_equal(fourcolor_options_set_shard(options, shard, SHARDS), FOURCOLOR_OK);
        assert_int_equal(fourcolor_count(instance, options, result), FOURCOLOR_OK);
        const char *line = fourcolor_result_shard(result);
        assert_int_equal(fourcolor_merger_add(merger, line, strlen(line)), FOURCOLOR_OK);
        fourcolor_options_free(options);
    }
    assert_int_equal(fourcolor_merger_finish(merger, result), FOURCOLOR_OK);
    assert_true(fourcolor_result_met(result));
    const fc_interval ln = {fourcolor_result_ln_lower(result), fourcolor_result_ln_upper(result)};
    assert_overlap(ln, count_with(instance, exactly()));
    fourcolor_merger_free(merger);
    fourcolor_result_free(result);
    fourcolor_instance_free(instance);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_graph),
        cmocka_unit_test(random_small_graphs),
        cmocka_unit_test(long_graphs),
        cmocka_unit_test(reference_values),
        cmocka_unit_test(threads_and_kernels_change_nothing),
        cmocka_unit_test(branches_change_nothing),
        cmocka_unit_test(shards_merge),
        cmocka_unit_test(balls_in_little_memory),
        cmocka_unit_test(marginals_far_from_a_pin),
        cmocka_unit_test(marginals_in_little_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
