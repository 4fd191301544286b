/* On graphs large enough for annealing, slicing and tiles, every way to count must agree. */
#include "shared.h"

#include <string.h>

typedef struct example {
    const char *recipe;
    fourcolor_model model;
    unsigned colors;
    double activities[5];
    bool has_pin;
} example;

static const example EXAMPLES[] = {
    {"regular 76 3 1", FOURCOLOR_COLORINGS, 4, {1, 1, 1, 1}, false},
    {"regular 60 3 2", FOURCOLOR_COLORINGS, 4, {1000003, 5, 5, 5}, true},
    {"regular 56 3 3", FOURCOLOR_COLORINGS, 4, {0.3, 0.3, 1.9, 1.9}, false},
    {"regular 30 4 4", FOURCOLOR_COLORINGS, 5, {1, 1, 1, 1, 1}, true},
    {"regular 120 3 5", FOURCOLOR_INDEPENDENT_SETS, 0, {3}, false},
    {"regular 120 3 6", FOURCOLOR_INDEPENDENT_SETS, 0, {1.1}, true},
    {"regular 90 3 7", FOURCOLOR_INDEPENDENT_SETS, 0, {1e-70}, false},
    {"regular 30 5 8", FOURCOLOR_MATCHINGS, 0, {2}, false},
};
enum { EXAMPLE_COUNT = sizeof EXAMPLES / sizeof *EXAMPLES, SMALL_MEMORY = 400000 };

static fourcolor_instance *instance_of(const example *e)
{
    fourcolor_instance *instance = model_instance(e->recipe, e->model, e->colors);
    assert_ok(
        fourcolor_instance_set_activities(instance, e->activities, e->colors ? e->colors : 1));
    if (e->has_pin) {
        assert_ok(fourcolor_instance_pin(instance, 7, 1));
    }
    return instance;
}

/* Frees `other`. */
static void assert_agree(const fourcolor_result *one, fourcolor_result *other, bool bit_for_bit)
{
    const double lower = fourcolor_result_ln_lower(other);
    const double upper = fourcolor_result_ln_upper(other);
    if (fourcolor_result_exact(one)) {
        assert_non_null(fourcolor_result_exact(other));
        assert_string_equal(fourcolor_result_exact(one), fourcolor_result_exact(other));
    }
    assert_true(lower <= fourcolor_result_ln_upper(one) && fourcolor_result_ln_lower(one) <= upper);
    assert_true(upper - lower < 1e-8);
    assert_true(!bit_for_bit || (lower == fourcolor_result_ln_lower(one) &&
                                 upper == fourcolor_result_ln_upper(one)));
    fourcolor_result_free(other);
}

static fourcolor_result *counted_with(const fourcolor_instance *instance, unsigned switches,
                                      unsigned threads, size_t memory)
{
    fourcolor_options *options = exact_options(switches);
    assert_ok(fourcolor_options_set_threads(options, threads));
    assert_ok(fourcolor_options_set_memory_limit(options, memory));
    fourcolor_result *result = counted(instance, options);
    fourcolor_options_free(options);
    return result;
}

static void switches_threads_and_memory(void **state)
{
    (void)state;
    const size_t ample = (size_t)1 << 30;
    for (const example *e = EXAMPLES; e < EXAMPLES + EXAMPLE_COUNT; e++) {
        fourcolor_instance *instance = instance_of(e);
        fourcolor_result *plain = counted_with(instance, 0, 1, ample);
        assert_agree(plain, counted_with(instance, 0, 3, ample), true);
        assert_agree(plain, counted_with(instance, FC_NO_VECTOR_KERNELS, 1, ample), true);
        assert_agree(plain, counted_with(instance, FC_NO_SYMMETRY, 1, ample), false);
        assert_agree(plain, counted_with(instance, FC_NO_SLICING, 2, ample), false);
        fourcolor_result *squeezed = counted_with(instance, 0, 1, SMALL_MEMORY);
        assert_agree(squeezed, counted_with(instance, 0, 4, SMALL_MEMORY), true);
        assert_agree(plain, squeezed, false);
        fourcolor_result_free(plain);
        fourcolor_instance_free(instance);
    }
}

static fourcolor_result *merged(const fourcolor_instance *instance, uint32_t shards)
{
    fourcolor_options *options = exact_options(0);
    fourcolor_merger *merger = fourcolor_merger_new(NULL);
    for (uint32_t shard = 0; shard < shards; shard++) {
        assert_ok(fourcolor_options_set_shard(options, shard, shards));
        assert_ok(fourcolor_options_set_threads(options, 1 + shard % 2));
        fourcolor_result *share = counted(instance, options);
        const char *line = fourcolor_result_shard(share);
        assert_ok(fourcolor_merger_add(merger, line, strlen(line)));
        fourcolor_result_free(share);
    }
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_ok(fourcolor_merger_finish(merger, result));
    fourcolor_merger_free(merger);
    fourcolor_options_free(options);
    return result;
}

static void shards_add_up(void **state)
{
    (void)state;
    fourcolor_options *options = exact_options(0);
    for (const example *e = EXAMPLES; e < EXAMPLES + EXAMPLE_COUNT; e++) {
        fourcolor_instance *instance = instance_of(e);
        fourcolor_result *whole = counted(instance, options);
        assert_agree(whole, merged(instance, 2 + (uint32_t)(e - EXAMPLES)), false);
        fourcolor_result_free(whole);
        fourcolor_instance_free(instance);
    }
    /* More shards than slices. */
    fourcolor_instance *instance = generate_instance("petersen 5 2");
    fourcolor_result *result = merged(instance, 40);
    assert_string_equal(fourcolor_result_exact(result), "12960");
    fourcolor_result_free(result);
    fourcolor_instance_free(instance);
    fourcolor_options_free(options);
}

/* The count with the vertex in state 0: pinned, or for matchings without its edges. */
static double ln_in_first_state(const example *e, uint32_t vertex)
{
    fourcolor_instance *instance = instance_of(e);
    if (e->model == FOURCOLOR_MATCHINGS) {
        edge_list graph = generate_edges(e->recipe);
        for (size_t i = 0; i < graph.count; i++) {
            if (graph.ends[i][0] == vertex || graph.ends[i][1] == vertex) {
                graph.ends[i][0] = graph.ends[i][1] = vertex;
            }
        }
        fourcolor_instance_free(instance);
        instance = edge_list_instance(&graph);
        edge_list_free(&graph);
        assert_ok(fourcolor_instance_set_model(instance, e->model, 0));
        assert_ok(fourcolor_instance_set_activities(instance, e->activities, 1));
    } else {
        assert_ok(fourcolor_instance_pin(instance, vertex, 0));
    }
    fourcolor_result *result = counted_with(instance, 0, 1, SIZE_MAX);
    const double ln = fourcolor_result_ln_estimate(result);
    fourcolor_result_free(result);
    fourcolor_instance_free(instance);
    return ln;
}

static void check_marginals(const example *e, size_t memory)
{
    fourcolor_instance *instance = instance_of(e);
    fourcolor_options *options = exact_options(0);
    fourcolor_result *results[2] = {counted(instance, options), fourcolor_result_new(NULL)};
    const double ln = fourcolor_result_ln_estimate(results[0]);
    assert_ok(fourcolor_options_set_memory_limit(options, memory));
    for (unsigned i = 0; i < 2; i++) {
        assert_ok(fourcolor_options_set_threads(options, 1 + 2 * i));
        assert_ok(fourcolor_marginals(instance, options, results[i]));
    }
    for (uint32_t v = 0; v < fourcolor_instance_vertices(instance); v++) {
        double p[2] = {0, 1};
        for (unsigned i = 0; i < 2; i++) {
            assert_true(fourcolor_result_probability(results[i], v, 0, &p[i], NULL, NULL));
        }
        assert_true(p[0] == p[1]);
        assert_true(v % 24 != 3 || fabs(p[0] - exp(ln_in_first_state(e, v) - ln)) < 1e-11);
    }
    fourcolor_result_free(results[0]);
    fourcolor_result_free(results[1]);
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
}

static void marginals_are_ratios_of_counts(void **state)
{
    (void)state;
    for (const example *e = EXAMPLES; e < EXAMPLES + EXAMPLE_COUNT; e++) {
        check_marginals(e, SIZE_MAX);
        check_marginals(e, 2 * SMALL_MEMORY);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(switches_threads_and_memory),
        cmocka_unit_test(shards_add_up),
        cmocka_unit_test(marginals_are_ratios_of_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
