/*
 * Every engine against brute force, and on larger graphs against the exact method: with lists and
 * pins, relabelled, at many efforts, and in every floating-point environment.
 */
#include "core/environment.h"
#include "core/scenario.h"
#include "support/graphs.h"

#include "api/options.h"
#include "driver/methods.h"

#include <stdlib.h>
#include <string.h>

typedef struct trial {
    uint64_t seed;
    fourcolor_options *options;
    fourcolor_result *result;
    size_t instances;
} trial;

static int set_up(void **state)
{
    const char *seed = getenv("FOURCOLOR_TEST_SEED");
    trial *run = calloc(1, sizeof *run);
    *run = (trial){seed ? strtoull(seed, NULL, 10) : 1, fourcolor_options_new(),
                   fourcolor_result_new(NULL), 0};
    *state = run;
    return 0;
}

static int tear_down(void **state)
{
    trial *run = *state;
    print_message("%zu instances checked\n", run->instances);
    fourcolor_options_free(run->options);
    fourcolor_result_free(run->result);
    free(run);
    return 0;
}

/* A NULL engine stands for the automatic choice. */
static void choose_effort(trial *run, const fc_method *engine, double finest)
{
    fc_settings *settings = &run->options->settings;
    settings->only_method = engine;
    settings->method = engine ? engine->name : FOURCOLOR_AUTO;
    settings->tolerance = (fc_tolerance){FOURCOLOR_EPS, pow(finest, random_unit(&run->seed))};
    settings->switches = random_below(&run->seed, 4) == 0 ? FC_NO_VECTOR_KERNELS : 0;
    const bool has_depth = settings->method == FOURCOLOR_DECAY && random_below(&run->seed, 2);
    settings->depth = has_depth ? (int32_t)random_below(&run->seed, 5) : -1;
}

static fourcolor_status solve(trial *run, const fourcolor_instance *instance, int target)
{
    const scenario plan = {.target = target};
    const request asked = {&plan, (fourcolor_instance *)instance, run->options, NULL};
    set_environment((unsigned)random_below(&run->seed, ENVIRONMENTS));
    const fourcolor_status status = request_solve(&asked, run->result);
    set_environment(0);
    if (status == FOURCOLOR_OK && run->options->settings.depth < 0) {
        assert_true(fourcolor_result_met(run->result));
    }
    return status;
}

static void assert_answered(fourcolor_status status)
{
    assert_true(status == FOURCOLOR_OK || status == FOURCOLOR_OUT_OF_REACH);
}

static void check_small(trial *run, const small_case *small)
{
    const truth known = brute_force(small);
    fourcolor_instance *instance = small_instance(small);
    const fc_method *const *engine = fourcolor__methods;
    do {
        choose_effort(run, *engine, 1e-5);
        assert_answered(solve(run, instance, COUNT));
        assert_encloses_count(run->result, known.total);
        if (fourcolor_result_met(run->result) && !fourcolor_result_exact(run->result)) {
            assert_true(fabsl(fourcolor_result_ln_estimate(run->result) - logl(known.total)) <=
                        log1pl(run->options->settings.tolerance.eps));
        }
        /* Each marginal is many recursions, so above a few vertices one vertex must do. */
        const unsigned vertex = (unsigned)random_below(&run->seed, small->vertices);
        const int target = small->vertices > 4 ? (int)vertex : ALL_MARGINALS;
        choose_effort(run, *engine, small->vertices > 6 ? 1e-2 : 1e-4);
        const fourcolor_status status = solve(run, instance, target);
        if (known.total == 0) {
            assert_int_equal(status, FOURCOLOR_UNSATISFIABLE);
            continue;
        }
        assert_answered(status);
        for (unsigned v = 0; v < small->vertices; v++) {
            if (target == ALL_MARGINALS || v == vertex) {
                assert_encloses_marginal(run->result, small, &known, v);
            }
        }
    } while (*engine++);
    fourcolor_instance_free(instance);
    run->instances++;
}

static void check_with_lists(const small_case *graph, void *context)
{
    trial *run = context;
    check_small(run, graph);
    for (size_t round = 0; round < test_rounds(3); round++) {
        small_case listed = *graph;
        small_add_random_lists(&listed, &run->seed, round % 2);
        check_small(run, &listed);
    }
}

static void every_small_subcubic_graph(void **state)
{
    for (unsigned vertices = 1; vertices <= 7; vertices++) {
        for_each_subcubic_graph(vertices, check_with_lists, *state);
    }
}

/* Short cycles and shortest lists are where the bounds come closest to the truth. */
static void tightest_cases(void **state)
{
    trial *run = *state;
    for (size_t round = 0; round < test_rounds(1500); round++) {
        const unsigned vertices = 2 + (unsigned)random_below(&run->seed, round % 19 ? 6 : 8);
        small_case small = small_empty(FOURCOLOR_COLORINGS, round % 8 ? 4 : 5, vertices);
        small_add_random_edges(&small, &run->seed, vertices * (2 + (unsigned)round % 3), 3);
        const unsigned rotation = round % 2 ? 1 : small.states;
        for (unsigned v = 0; v < vertices && round % 5; v++) {
            const unsigned list = (2U << small_degree(&small, v)) - 1;
            const size_t turn = random_below(&run->seed, rotation);
            small.allowed[v] &= list << turn | list >> (small.states - turn);
        }
        check_small(run, &small);
    }
}

static double random_activity(uint64_t *seed)
{
    static const double EXTREMES[] = {DBL_TRUE_MIN, 1e-300, 1e300, DBL_MAX};
    const size_t kind = random_below(seed, 40);
    return kind < 1    ? EXTREMES[random_below(seed, 4)]
           : kind < 10 ? (double)kind
                       : pow(kind < 25 ? 1e6 : 3, 2 * random_unit(seed) - 1);
}

static void any_model_degree_and_activity(void **state)
{
    trial *run = *state;
    for (size_t round = 0; round < test_rounds(1000); round++) {
        const fourcolor_model model = (fourcolor_model)(round % 3);
        const unsigned colors = 1 + (unsigned)random_below(&run->seed, 6);
        const unsigned vertices =
            1 + (unsigned)random_below(&run->seed, model == FOURCOLOR_COLORINGS ? 7 : 12);
        small_case small = small_empty(model, colors, vertices);
        small_add_random_edges(&small, &run->seed, 3 * vertices,
                               2 + (unsigned)random_below(&run->seed, 4));
        if (random_below(&run->seed, 20) == 0) {
            small_join(&small, 0, 0);
        }
        if (round % 2) {
            small_add_random_lists(&small, &run->seed, true);
        }
        for (unsigned s = 0; s < small.states && round % 4; s++) {
            small.activity[s] =
                s > 0 && round % 5 == 0 ? small.activity[0] : random_activity(&run->seed);
        }
        check_small(run, &small);
    }
}

static fourcolor_instance *random_larger_instance(trial *run, size_t round)
{
    static const char *const FAMILIES[] = {
        "regular 44 3 %u",          "thin 10 %u regular 60 3 1",          "planar 50 %u",
        "truncate regular 14 3 %u", "thin 5 %u square-octagon 3 4",       "bipartite 40 3 %u",
        "thin 3 %u prism 20",       "thin 4 %u truncate truncate prism 3"};
    char recipe[96];
    const unsigned seed = (unsigned)random_below(&run->seed, 1000000);
    const char *family = FAMILIES[round % 8];
    const int head = (int)strcspn(family, "%");
    (void)snprintf(recipe, sizeof recipe, "shuffle %u %.*s%u%s", seed, head, family, seed,
                   family + head + 2);
    edge_list graph = generate_edges(recipe);
    fourcolor_instance *instance = edge_list_instance(&graph);
    const size_t kind = random_below(&run->seed, 6);
    if (kind < 3) {
        uint64_t *allowed = kind == 0 ? generate_lists(&graph, 4, seed)
                                      : generate_pins(&graph, FOURCOLOR_COLORINGS, 4, 3, seed);
        apply_restrictions(instance, allowed);
        free(allowed);
    } else if (kind == 3) {
        assert_int_equal(fourcolor_instance_set_model(instance, (fourcolor_model)(seed % 3), 5), 0);
    }
    edge_list_free(&graph);
    return instance;
}

static void larger_graphs_agree_with_the_exact_method(void **state)
{
    trial *run = *state;
    fourcolor_result *exact = fourcolor_result_new(NULL);
    for (size_t round = 0; round < test_rounds(16); round++) {
        fourcolor_instance *instance = random_larger_instance(run, round);
        const int target = round % 3 ? COUNT : (int)random_below(&run->seed, 40);
        const scenario plan = {.target = target};
        const request asked = {&plan, instance, fourcolor_options_new(), NULL};
        assert_int_equal(fourcolor_options_set_method(asked.options, FOURCOLOR_EXACT), 0);
        assert_int_equal(request_solve(&asked, exact), FOURCOLOR_OK);
        for (const fc_method *const *engine = fourcolor__methods; *engine; engine++) {
            const bool is_decay = (*engine)->name == FOURCOLOR_DECAY;
            choose_effort(run, *engine, 0.02);
            run->options->settings.depth = is_decay ? (int32_t)(round % 5) : -1;
            /* Shortest lists keep some engines from any tolerance; a stop must be true as well. */
            run->options->settings.time_limit = 0.05;
            const fourcolor_status status = solve(run, instance, target);
            run->options->settings.time_limit = INFINITY;
            assert_answered(status == FOURCOLOR_TIME_LIMIT ? FOURCOLOR_OK : status);
            assert_consistent(run->result, exact);
        }
        fourcolor_options_free(asked.options);
        fourcolor_instance_free(instance);
        run->instances++;
    }
    fourcolor_result_free(exact);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_subcubic_graph),
        cmocka_unit_test(tightest_cases),
        cmocka_unit_test(any_model_degree_and_activity),
        cmocka_unit_test(larger_graphs_agree_with_the_exact_method),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
