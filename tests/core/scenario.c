#include "core/scenario.h"
#include "support/graphs.h"

#include "api/options.h"
#include "driver/methods.h"

#include <stdlib.h>

#define COLORS(q) FOURCOLOR_COLORINGS, q
#define HARD_CORE FOURCOLOR_INDEPENDENT_SETS, 0
#define MATCHINGS FOURCOLOR_MATCHINGS, 0

static const scenario SCENARIOS[] = {
    {"petersen 5 2", COLORS(4), 1, 0, COUNT, FOURCOLOR_AUTO, FOURCOLOR_EPS, 0.01},
    {"thin 30 1 regular 60 3 1", COLORS(4), 1, 10, COUNT, FOURCOLOR_AUTO, FOURCOLOR_EXACTLY, 0},
    {"copies 9 petersen 5 2", COLORS(3), 1, 0, COUNT, FOURCOLOR_AUTO, FOURCOLOR_EXACTLY, 0},
    {"copies 9 prism 3", COLORS(4), 1, 20, ALL_MARGINALS, FOURCOLOR_AUTO, FOURCOLOR_EPS, 0.01},
    {"prism 60", COLORS(4), 1, 0, COUNT, FOURCOLOR_EXACT, FOURCOLOR_EXACTLY, 0},
    {"regular 60 3 1", COLORS(4), 1, 0, COUNT, FOURCOLOR_EXACT, FOURCOLOR_EXACTLY, 0},
    {"regular 30 3 1", COLORS(4), 1, 10, ALL_MARGINALS, FOURCOLOR_EXACT, FOURCOLOR_EXACTLY, 0},
    {"regular 40 4 1", HARD_CORE, 0.7, 10, COUNT, FOURCOLOR_EXACT, FOURCOLOR_EXACTLY, 0},
    {"regular 30 3 1", MATCHINGS, 3, 0, ALL_MARGINALS, FOURCOLOR_EXACT, FOURCOLOR_EXACTLY, 0},
    {"regular 50 3 2", COLORS(4), 1, 0, COUNT, FOURCOLOR_FLOW, FOURCOLOR_EPS, 0.1},
    {"honeycomb 5 5", COLORS(4), 1, 6, COUNT, FOURCOLOR_FLOW, FOURCOLOR_LN_EPS, 0.01},
    {"truncate regular 20 3 1", COLORS(4), 1, 0, COUNT, FOURCOLOR_FLOW, FOURCOLOR_EPS, 0.1},
    {"regular 8 3 3", COLORS(4), 1, 25, ALL_MARGINALS, FOURCOLOR_FLOW, FOURCOLOR_EPS, 0.05},
    {"regular 50 3 3", COLORS(4), 1, 6, 1, FOURCOLOR_FLOW, FOURCOLOR_RELATIVE_EPS, 0.3},
    {"regular 30 3 1", COLORS(5), 1, 10, COUNT, FOURCOLOR_FLOW, FOURCOLOR_EPS, 0.1},
    {"regular 20 3 4", COLORS(4), 1, 5, COUNT, FOURCOLOR_DECAY, FOURCOLOR_EPS, 0.3},
    {"regular 50 3 4", COLORS(6), 1.5, 6, 2, FOURCOLOR_DECAY, FOURCOLOR_EPS, 0.01},
    {"regular 60 3 5", HARD_CORE, 1, 5, COUNT, FOURCOLOR_DECAY, FOURCOLOR_EPS, 0.01},
    {"regular 40 4 5", HARD_CORE, 0.5, 5, ALL_MARGINALS, FOURCOLOR_DECAY, FOURCOLOR_EPS, 0.01},
    {"copies 9 regular 12 3 6", MATCHINGS, 2, 0, COUNT, FOURCOLOR_DECAY, FOURCOLOR_LN_EPS, 0.01},
};

fourcolor_status request_solve(const request *asked, fourcolor_result *result)
{
    const int target = asked->plan->target;
    if (target == COUNT) {
        return fourcolor_count(asked->instance, asked->options, result);
    }
    return target == ALL_MARGINALS
               ? fourcolor_marginals(asked->instance, asked->options, result)
               : fourcolor_marginal(asked->instance, (size_t)target, asked->options, result);
}

static fourcolor_instance *build(const scenario *plan)
{
    edge_list graph = generate_edges(plan->recipe);
    fourcolor_instance *instance = edge_list_instance(&graph);
    assert_int_equal(fourcolor_instance_set_model(instance, plan->model, plan->colors), 0);
    assert_int_equal(fourcolor_instance_set_activities(instance, &plan->activity, 1), 0);
    if (plan->pin_percent > 0) {
        uint64_t *pins = generate_pins(&graph, plan->model, plan->colors, plan->pin_percent, 1);
        apply_restrictions(instance, pins);
        free(pins);
    }
    edge_list_free(&graph);
    return instance;
}

static void visit_engine(request *asked, const fc_method *engine, void (*visit)(request *))
{
    const scenario *plan = asked->plan;
    fourcolor_result *trial = fourcolor_result_new(NULL);
    asked->options = fourcolor_options_new();
    assert_int_equal(fourcolor_options_set_method(asked->options, plan->method), 0);
    assert_int_equal(fourcolor_options_set_tolerance(asked->options, plan->tolerance, plan->eps),
                     0);
    asked->options->settings.only_method = engine;
    /* An engine that does not apply hands over to the exact method. */
    if (!engine || (request_solve(asked, trial) == FOURCOLOR_OK &&
                    fourcolor_result_method(trial) == plan->method)) {
        visit(asked);
    }
    fourcolor_options_free(asked->options);
    fourcolor_result_free(trial);
}

void for_each_request(void (*visit)(request *))
{
    for (size_t i = 0; i < sizeof SCENARIOS / sizeof *SCENARIOS; i++) {
        const scenario *plan = &SCENARIOS[i];
        request asked = {plan, build(plan), fourcolor_options_new(), fourcolor_result_new(NULL)};
        assert_int_equal(fourcolor_options_set_method(asked.options, FOURCOLOR_EXACT), 0);
        assert_int_equal(request_solve(&asked, asked.exact), FOURCOLOR_OK);
        fourcolor_options_free(asked.options);
        if (plan->method == FOURCOLOR_AUTO) {
            visit_engine(&asked, NULL, visit);
        }
        for (const fc_method *const *engine = fourcolor__methods; *engine; engine++) {
            if ((*engine)->name == plan->method) {
                visit_engine(&asked, *engine, visit);
            }
        }
        fourcolor_instance_free(asked.instance);
        fourcolor_result_free(asked.exact);
    }
}

typedef struct reading {
    double estimate, lower, upper;
} reading;

static void compare(const fourcolor_result *result, const fourcolor_result *other,
                    void (*check)(reading, reading))
{
    check((reading){fourcolor_result_ln_estimate(result), fourcolor_result_ln_lower(result),
                    fourcolor_result_ln_upper(result)},
          (reading){fourcolor_result_ln_estimate(other), fourcolor_result_ln_lower(other),
                    fourcolor_result_ln_upper(other)});
    if (fourcolor_result_exact(result) && fourcolor_result_exact(other)) {
        assert_string_equal(fourcolor_result_exact(result), fourcolor_result_exact(other));
    }
    for (size_t v = 0; v < fourcolor_result_vertices(result); v++) {
        reading a;
        reading b;
        for (unsigned color = 0;
             fourcolor_result_probability(result, v, color, &a.estimate, &a.lower, &a.upper);
             color++) {
            assert_true(
                fourcolor_result_probability(other, v, color, &b.estimate, &b.lower, &b.upper));
            check(a, b);
        }
    }
}

static void check_overlap(reading a, reading b)
{
    if (!(a.lower <= b.upper && b.lower <= a.upper && a.lower <= a.upper)) {
        fail_msg("[%.17g, %.17g] misses [%.17g, %.17g]", a.lower, a.upper, b.lower, b.upper);
    }
}

static void check_same_bits(reading a, reading b)
{
    assert_memory_equal(&a, &b, sizeof a);
}

void assert_consistent(const fourcolor_result *result, const fourcolor_result *exact)
{
    compare(result, exact, check_overlap);
}

void assert_identical(const fourcolor_result *result, const fourcolor_result *other)
{
    compare(result, other, check_same_bits);
    assert_int_equal(fourcolor_result_method(result), fourcolor_result_method(other));
}
