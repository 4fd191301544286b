/* The engine through the public interface: enclosures, threads, shards, rounding and failures. */
#include "specimen.h"

#include "api/options.h"
#include "core/environment.h"
#include "flow/cavity/cavity.h"
#include "support/graphs.h"
#include "support/heap.h"

#include <stdlib.h>
#include <string.h>

static fourcolor_options *options_for(fourcolor_tolerance kind, double eps)
{
    fourcolor_options *options = fourcolor_options_new();
    assert_int_equal(fourcolor_options_set_tolerance(options, kind, eps), 0);
    options->settings.only_method = &fourcolor__flow_cavity;
    return options;
}

static fc_interval ln_of(const fourcolor_result *result)
{
    return (fc_interval){fourcolor_result_ln_lower(result), fourcolor_result_ln_upper(result)};
}

static fc_interval probability_of(const fourcolor_result *result, size_t index)
{
    fc_interval found;
    assert_true(fourcolor_result_probability(result, index / FC_COLORS, index % FC_COLORS, NULL,
                                             &found.lo, &found.hi));
    return found;
}

static fourcolor_status count_by_shards(const fourcolor_instance *instance,
                                        fourcolor_options *options, uint32_t shards,
                                        fourcolor_result *result)
{
    fourcolor_merger *merger = fourcolor_merger_new(NULL);
    for (uint32_t shard = 0; shard < shards; shard++) {
        assert_int_equal(fourcolor_options_set_shard(options, shard, shards), 0);
        (void)fourcolor_count(instance, options, result);
        const char *line = fourcolor_result_shard(result);
        assert_non_null(line);
        assert_int_equal(fourcolor_merger_add(merger, line, strlen(line)), 0);
    }
    assert_int_equal(fourcolor_options_set_shard(options, 0, 0), 0);
    const fourcolor_status status = fourcolor_merger_finish(merger, result);
    fourcolor_merger_free(merger);
    return status;
}

/* A case of the specimens, or a larger one with pins. The engine takes any of its parts. */
static fourcolor_instance *random_instance(uint64_t *seed)
{
    static const char *const FAMILIES[] = {"regular 36 3",          "planar 40",
                                           "truncate regular 14 3", "subdivide 1 regular 16 3",
                                           "bipartite 32 3",        "thin 15 1 planar 60"};
    const size_t family = random_below(seed, 9);
    fourcolor_instance *instance;
    if (family < 6) {
        char recipe[64];
        (void)snprintf(recipe, sizeof recipe, "%s %zu", FAMILIES[family],
                       random_below(seed, 1000000));
        instance = generate_pinned(recipe, (unsigned)random_below(seed, 25), random_bits(seed));
    } else {
        const small_case small = random_case(SMALL_VERTICES, seed);
        instance = small_instance(&small);
    }
    const double most = random_below(seed, 2) ? 1.01 : 1.5 + 6 * pow(random_unit(seed), 3);
    const double activities[] = {1, most, pow(most, random_unit(seed)), 1};
    assert_int_equal(fourcolor_instance_set_activities(instance, activities, FC_COLORS), 0);
    return instance;
}

/* Returns whether the tolerance was met. A miss must leave true bounds too. */
static bool was_met(fourcolor_status status)
{
    assert_true(status == FOURCOLOR_OK || status == FOURCOLOR_OUT_OF_REACH);
    return status == FOURCOLOR_OK;
}

static void intervals_hold_the_exact_values_in_any_rounding(void **state)
{
    (void)state;
    uint64_t seed = 1;
    fourcolor_options *exactly = fourcolor_options_new();
    assert_int_equal(fourcolor_options_set_method(exactly, FOURCOLOR_EXACT), 0);
    fourcolor_result *known = fourcolor_result_new(NULL);
    fourcolor_result *result = fourcolor_result_new(NULL);
    size_t counts_met = 0;
    size_t marginals_met = 0;
    for (size_t round = 0; round < test_rounds(32); round++) {
        fourcolor_instance *instance = random_instance(&seed);
        fourcolor_options *options = options_for(FOURCOLOR_LN_EPS, 0.02 + 0.2 * random_unit(&seed));
        assert_int_equal(fourcolor_count(instance, exactly, known), FOURCOLOR_OK);
        set_environment(round % ENVIRONMENTS);
        counts_met += was_met(fourcolor_count(instance, options, result));
        assert_inside(fourcolor_result_ln_estimate(known), ln_of(result));
        (void)was_met(
            count_by_shards(instance, options, 2 + (uint32_t)random_below(&seed, 2), result));
        assert_inside(fourcolor_result_ln_estimate(known), ln_of(result));
        assert_int_equal(fourcolor_options_set_tolerance(options, FOURCOLOR_EPS,
                                                         0.03 + 0.3 * random_unit(&seed)),
                         0);
        const size_t vertex = random_below(&seed, fourcolor_result_vertices(known));
        marginals_met += was_met(fourcolor_marginal(instance, vertex, options, result));
        set_environment(0);
        assert_int_equal(fourcolor_marginal(instance, vertex, exactly, known), FOURCOLOR_OK);
        for (size_t i = vertex * FC_COLORS; i < (vertex + 1) * FC_COLORS; i++) {
            assert_inside(fc_middle(probability_of(known, i)), probability_of(result, i));
        }
        fourcolor_options_free(options);
        fourcolor_instance_free(instance);
    }
    assert_true(counts_met >= test_rounds(32) / 4 && marginals_met >= test_rounds(32) / 4);
    fourcolor_result_free(result);
    fourcolor_result_free(known);
    fourcolor_options_free(exactly);
}

static void threads_and_kernels_change_no_bit(void **state)
{
    (void)state;
    enum { VERTICES = 1200 };
    fourcolor_instance *instance = generate_pinned("regular 1200 3 1", 5, 1);
    fourcolor_result *counts[2];
    fourcolor_result *marginals[2];
    for (unsigned i = 0; i < 2; i++) {
        fourcolor_options *options = options_for(FOURCOLOR_LN_EPS, 0.005);
        options->settings.threads = 1 + 2 * i;
        options->settings.switches = i * FC_NO_VECTOR_KERNELS;
        counts[i] = fourcolor_result_new(NULL);
        marginals[i] = fourcolor_result_new(NULL);
        assert_int_equal(fourcolor_count(instance, options, counts[i]), FOURCOLOR_OK);
        assert_int_equal(fourcolor_options_set_tolerance(options, FOURCOLOR_EPS, 0.015), 0);
        assert_int_equal(fourcolor_marginals(instance, options, marginals[i]), FOURCOLOR_OK);
        fourcolor_options_free(options);
    }
    assert_true(ln_of(counts[0]).lo == ln_of(counts[1]).lo &&
                ln_of(counts[0]).hi == ln_of(counts[1]).hi);
    for (size_t i = 0; i < VERTICES * FC_COLORS; i++) {
        const fc_interval one = probability_of(marginals[0], i);
        const fc_interval other = probability_of(marginals[1], i);
        assert_true(one.lo == other.lo && one.hi == other.hi);
    }
    for (unsigned i = 0; i < 2; i++) {
        fourcolor_result_free(counts[i]);
        fourcolor_result_free(marginals[i]);
    }
    fourcolor_instance_free(instance);
}

/* A triangle with two leaves, and a stem to two more triangles. */
static small_case lollipops(void)
{
    static const unsigned EDGES[][2] = {{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 4}, {2, 5},
                                        {5, 6}, {6, 7}, {7, 8}, {8, 6}, {7, 9}, {8, 9}};
    small_case small = small_empty(FOURCOLOR_COLORINGS, FC_COLORS, 10);
    for (size_t i = 0; i < sizeof EDGES / sizeof *EDGES; i++) {
        small_join(&small, EDGES[i][0], EDGES[i][1]);
    }
    small.allowed[3] = 3;
    small.allowed[4] = 6;
    return small;
}

/* The first that is not 0 makes its allocation fail, or its poll cancel. */
typedef struct mishap {
    size_t allocation, poll;
} mishap;

static bool count_down(void *context, const fourcolor_result *so_far)
{
    (void)so_far;
    return --*(size_t *)context > 0;
}

static fourcolor_status run_with(mishap bad, const small_case *small, const truth *known,
                                 bool is_count)
{
    fourcolor_instance *instance = small_instance(small);
    fourcolor_options *options =
        options_for(is_count ? FOURCOLOR_LN_EPS : FOURCOLOR_EPS, is_count ? 0.1 : 0.02);
    fourcolor_result *result = fourcolor_result_new(NULL);
    heap supply = {.failing_call = bad.allocation, .keeps_failing = true};
    fourcolor_options_set_allocator(options, heap_allocate, &supply);
    fourcolor_options_set_progress(options, bad.poll > 0 ? count_down : NULL, &bad.poll);
    options->settings.switches = FC_NO_REPORT_PAUSE;
    const fourcolor_status status = is_count ? fourcolor_count(instance, options, result)
                                             : fourcolor_marginal(instance, 0, options, result);
    assert_int_equal(supply.held, 0);
    if (is_count && status != FOURCOLOR_NO_MEMORY) {
        assert_encloses_count(result, known->total);
    } else if (!is_count && fourcolor_result_probability(result, 0, 0, NULL, NULL, NULL)) {
        assert_encloses_marginal(result, small, known, 0);
    }
    fourcolor_result_free(result);
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
    return status;
}

static void any_allocation_may_fail_and_any_poll_may_stop(void **state)
{
    (void)state;
    const small_case small = lollipops();
    const truth known = brute_force(&small);
    for (unsigned i = 0; i < 4; i++) {
        const fourcolor_status failure = i < 2 ? FOURCOLOR_NO_MEMORY : FOURCOLOR_CANCELLED;
        fourcolor_status status = failure;
        size_t at = 0;
        while (status == failure) {
            at++;
            status = run_with(i < 2 ? (mishap){at, 0} : (mishap){0, at}, &small, &known, i % 2);
        }
        (void)was_met(status);
        assert_true(at > 30);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_hold_the_exact_values_in_any_rounding),
        cmocka_unit_test(threads_and_kernels_change_no_bit),
        cmocka_unit_test(any_allocation_may_fail_and_any_poll_may_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
