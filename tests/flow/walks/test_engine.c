/* The engine through the public interface: goals, threads, shards, rounding and failures. */
#include "specimen.h"

#include "api/options.h"
#include "flow/walks/walks.h"
#include "support/heap.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

typedef struct request {
    const char *recipe;
    unsigned colors, pin_percent;
    fourcolor_tolerance kind;
    double eps;
} request;

/* Both orders, with gadgets, islands and sinks. */
static const request REQUESTS[] = {
    {"regular 600 3 1", 4, 0, FOURCOLOR_EPS, 0.15},
    {"regular 20000 3 2", 4, 0, FOURCOLOR_LN_EPS, 2e-3},
    {"regular 2000 3 3", 4, 1, FOURCOLOR_LN_EPS, 1e-2},
    {"regular 300 3 4", 5, 0, FOURCOLOR_EPS, 0.01},
    {"truncate truncate regular 200 3 5", 4, 0, FOURCOLOR_EPS, 1e-4},
    {"subdivide 1 truncate regular 200 3 6", 7, 2, FOURCOLOR_LN_EPS, 1e-3},
};

enum { REQUEST_COUNT = sizeof REQUESTS / sizeof *REQUESTS };

static fourcolor_instance *instance_for(const request *asked)
{
    edge_list graph = generate_edges(asked->recipe);
    fourcolor_instance *instance = edge_list_instance(&graph);
    assert_int_equal(fourcolor_instance_set_model(instance, FOURCOLOR_COLORINGS, asked->colors), 0);
    uint64_t *pins =
        generate_pins(&graph, FOURCOLOR_COLORINGS, asked->colors, asked->pin_percent, 1);
    apply_restrictions(instance, pins);
    free(pins);
    edge_list_free(&graph);
    return instance;
}

static fourcolor_options *options_for(const request *asked)
{
    fourcolor_options *options = fourcolor_options_new();
    assert_int_equal(fourcolor_options_set_tolerance(options, asked->kind, asked->eps), 0);
    options->settings.only_method = &fourcolor__flow_walks;
    return options;
}

static fc_interval ln_of(const fourcolor_result *result)
{
    return (fc_interval){fourcolor_result_ln_lower(result), fourcolor_result_ln_upper(result)};
}

static fc_interval count_met(const request *asked, unsigned threads, unsigned switches)
{
    fourcolor_instance *instance = instance_for(asked);
    fourcolor_options *options = options_for(asked);
    options->settings.threads = threads;
    options->settings.switches = switches;
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_int_equal(fourcolor_count(instance, options, result), FOURCOLOR_OK);
    assert_int_equal(fourcolor_result_method(result), FOURCOLOR_FLOW);
    const fc_interval ln = ln_of(result);
    fourcolor_result_free(result);
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
    return ln;
}

static void threads_and_kernels_change_no_bit(void **state)
{
    (void)state;
    for (size_t i = 0; i < REQUEST_COUNT; i++) {
        const fc_interval one = count_met(&REQUESTS[i], 1, 0);
        const fc_interval other = count_met(&REQUESTS[i], 3, FC_NO_VECTOR_KERNELS);
        assert_true(one.lo == other.lo && one.hi == other.hi);
    }
}

static void reductions_agree_with_none(void **state)
{
    (void)state;
    const request fine = {"truncate regular 100 3 1", 6, 0, FOURCOLOR_EPS, 1e-5};
    const request coarse = {fine.recipe, 6, 0, FOURCOLOR_LN_EPS, 1e-2};
    assert_within(fc_middle(count_met(&fine, 1, 0)), count_met(&coarse, 1, FC_NO_REDUCTIONS), 0);
}

/* With a sink left, no walk sum could be this narrow. */
static void a_pinned_vertex_or_edge_is_a_symmetry(void **state)
{
    (void)state;
    for (unsigned colors = 4; colors <= 5; colors++) {
        const request asked = {"truncate regular 400 3 1", colors, 0, FOURCOLOR_EPS, 1e-3};
        const fc_interval whole = count_met(&asked, 1, 0);
        edge_list graph = generate_edges(asked.recipe);
        fourcolor_instance *instance = instance_for(&asked);
        fourcolor_options *options = options_for(&asked);
        fourcolor_result *result = fourcolor_result_new(NULL);
        double ln = fc_middle(whole);
        for (unsigned end = 0; end < 2; end++) {
            assert_int_equal(fourcolor_instance_pin(instance, graph.ends[0][end], 3 - end), 0);
            assert_int_equal(fourcolor_count(instance, options, result), FOURCOLOR_OK);
            ln -= log(colors - end);
            assert_within(ln, ln_of(result), fc_width(whole) / 2);
        }
        fourcolor_result_free(result);
        fourcolor_options_free(options);
        fourcolor_instance_free(instance);
        edge_list_free(&graph);
    }
}

static void any_rounding_mode_encloses_the_count(void **state)
{
    (void)state;
    static const int MODES[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    const request asked = {"truncate truncate truncate regular 20 3 1", 4, 0, FOURCOLOR_EPS, 1e-9};
    const double ln = exact_ln(instance_for(&asked));
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(fesetround(MODES[i]), 0);
        const fc_interval found = count_met(&asked, 1, 0);
        assert_int_equal(fesetround(FE_TONEAREST), 0);
        assert_within(ln, found, 1e-12);
    }
}

static void shards_merge_into_the_count(void **state)
{
    (void)state;
    enum { SHARDS = 3 };
    for (size_t i = 3; i < 5; i++) {
        fourcolor_instance *instance = instance_for(&REQUESTS[i]);
        fourcolor_options *options = options_for(&REQUESTS[i]);
        fourcolor_result *result = fourcolor_result_new(NULL);
        fourcolor_merger *merger = fourcolor_merger_new(NULL);
        for (unsigned shard = 0; shard < SHARDS; shard++) {
            assert_int_equal(fourcolor_options_set_shard(options, shard, SHARDS), 0);
            assert_int_equal(fourcolor_count(instance, options, result), FOURCOLOR_OK);
            const char *line = fourcolor_result_shard(result);
            assert_int_equal(fourcolor_merger_add(merger, line, strlen(line)), 0);
        }
        assert_int_equal(fourcolor_merger_finish(merger, result), FOURCOLOR_OK);
        request finer = REQUESTS[i];
        finer.eps /= 2;
        assert_within(fc_middle(count_met(&finer, 1, 0)), ln_of(result), 0);
        fourcolor_merger_free(merger);
        fourcolor_result_free(result);
        fourcolor_options_free(options);
        fourcolor_instance_free(instance);
    }
}

/* The sample misses this graph's short cycles, and the first order fails the shards that own them.
 */
static void every_shard_meets_its_share(void **state)
{
    (void)state;
    enum { SHARDS = 16 };
    const request asked = {"regular 600 3 8", 8, 0, FOURCOLOR_EPS, 1e-4};
    fourcolor_instance *instance = instance_for(&asked);
    fourcolor_options *options = options_for(&asked);
    fourcolor_result *result = fourcolor_result_new(NULL);
    for (unsigned shard = 0; shard < SHARDS; shard++) {
        assert_int_equal(fourcolor_options_set_shard(options, shard, SHARDS), 0);
        assert_int_equal(fourcolor_count(instance, options, result), FOURCOLOR_OK);
    }
    fourcolor_result_free(result);
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
}

static void divergent_walks_leave_a_true_interval(void **state)
{
    (void)state;
    const request asked = {"petersen 10 3", 4, 0, FOURCOLOR_EPS, 1e-3};
    fourcolor_instance *instance = instance_for(&asked);
    fourcolor_options *options = options_for(&asked);
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_int_equal(fourcolor_count(instance, options, result), FOURCOLOR_OUT_OF_REACH);
    assert_within(exact_ln(instance), ln_of(result), 0);
    fourcolor_result_free(result);
    fourcolor_options_free(options);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    const request asked = {"thin 2 1 regular 60 3 1", 8, 0, FOURCOLOR_EPS, 1e-3};
    fourcolor_instance *instance = instance_for(&asked);
    fourcolor_options *options = options_for(&asked);
    fourcolor_result *result = fourcolor_result_new(NULL);
    fourcolor_status status = FOURCOLOR_NO_MEMORY;
    for (size_t call = 1; status == FOURCOLOR_NO_MEMORY; call++) {
        heap supply = {.failing_call = call, .keeps_failing = true};
        fourcolor_options_set_allocator(options, heap_allocate, &supply);
        status = fourcolor_count(instance, options, result);
        assert_int_equal(supply.held, 0);
    }
    assert_int_equal(status, FOURCOLOR_OK);
    fourcolor_result_free(result);
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_kernels_change_no_bit),
        cmocka_unit_test(reductions_agree_with_none),
        cmocka_unit_test(a_pinned_vertex_or_edge_is_a_symmetry),
        cmocka_unit_test(any_rounding_mode_encloses_the_count),
        cmocka_unit_test(shards_merge_into_the_count),
        cmocka_unit_test(every_shard_meets_its_share),
        cmocka_unit_test(divergent_walks_leave_a_true_interval),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
