/* The plain recursion for independent sets and matchings: what the odds of one walk say. */
#include "decay/walk.h"

typedef struct plain_model {
    fc_walk_rules walk; /* first, so that a walker finds the whole */
    bool is_fixed_depth;
} plain_model;

/* A step counts as many levels of a path as have its influence, so that hubs end a walk early. */
static int32_t step_cost(const fc_rules *rules, double children)
{
    const double along_path = fc_min(fourcolor__typical_influence(rules, 1), 0.5);
    return (int32_t)fc_max(
        round(log(fourcolor__typical_influence(rules, children)) / log(along_path)), 1);
}

static void set_degree_rules(plain_model *model)
{
    fc_walk_rules *rules = &model->walk;
    const uint32_t max_degree = rules->graph->max_degree;
    for (unsigned index = 0; index <= fc_degree_class(max_degree); index++) {
        const double degree =
            index < FC_OWN_CLASSES
                ? index
                : fc_min(ldexp(2 * FC_OWN_CLASSES, (int)index - FC_OWN_CLASSES), max_degree);
        const fc_pair odds = fourcolor__leaf_odds(rules->graph->rules, (uint32_t)degree);
        const bool is_one_level = model->is_fixed_depth || degree < 2;
        rules->by_class[index] =
            (fc_degree_rule){odds, fc_chance_out(odds, 0),
                             is_one_level ? 1 : step_cost(rules->graph->rules, degree)};
    }
}

static fourcolor_status open_model(const fc_task *task, const fc_problem *graph, void **opened)
{
    plain_model *model = fourcolor__allocate(&task->run->memory, 1, sizeof *model);
    if (!model) {
        return fc_memory_failure(&task->run->memory);
    }
    *model = (plain_model){.walk = {.run = task->run,
                                    .graph = graph,
                                    .is_matching = fc_is_matching(graph->rules),
                                    .activity = fc_activity(graph->rules)},
                           .is_fixed_depth = task->depth >= 0};
    set_degree_rules(model);
    *opened = model;
    return FOURCOLOR_OK;
}

static size_t fit(void *model, const fc_load *load)
{
    return fourcolor__walk_fit(model, load);
}

static fourcolor_status start(const void *model, void *scratch)
{
    return fourcolor__walk_start(model, scratch);
}

/* Small odds would be lost in the sum with 1, and x - x^2 <= ln(1 + x) <= x is tighter there. */
static fc_interval ln_of_one_plus(fc_interval odds)
{
    if (odds.hi < 0x1p-26) {
        return (fc_interval){fc_down(odds.lo * fc_down(1 - odds.lo)), odds.hi};
    }
    return fourcolor__ln(fc_add(fc_point(1), odds));
}

static fourcolor_status evaluate(void *scratch, fc_query *query)
{
    fc_walker *walker = scratch;
    const plain_model *model = (const plain_model *)walker->rules;
    fc_pair bounds;
    FC_TRY(fourcolor__walk(walker, query, &bounds));
    const fc_interval odds = fc_interval_of(bounds);
    /* Leaves taken as isolated give one end of the interval, and the ends alternate by level. */
    const unsigned isolated_end = (query->depth % 2 == 1) == model->walk.is_matching;
    const double guess = model->is_fixed_depth ? bounds[isolated_end] : fc_middle(odds);
    if (!query->probability) {
        query->ln = ln_of_one_plus(odds);
        query->ln_estimate = model->is_fixed_depth ? log1p(guess) : fc_middle(query->ln);
        return FOURCOLOR_OK;
    }
    query->probability[FOURCOLOR_OUT] = fc_interval_of(fc_chance_out(bounds, 0));
    query->probability[FOURCOLOR_IN] =
        fc_outward(odds.lo / fc_up(1 + odds.lo), odds.hi / fc_down(1 + odds.hi));
    query->estimate[FOURCOLOR_OUT] = 1 / (1 + guess);
    query->estimate[FOURCOLOR_IN] = guess / (1 + guess);
    return FOURCOLOR_OK;
}

static size_t relay_bytes(const fc_problem *problem)
{
    (void)problem;
    return FC_RELAYED_BRANCHES * sizeof(fc_pair);
}

const fc_recursion fourcolor__plain_recursion = {
    .open = open_model,
    .fit = fit,
    .start = start,
    .evaluate = evaluate,
    .relay_bytes = relay_bytes,
    .obstacle = fourcolor__two_state_obstacle,
};
