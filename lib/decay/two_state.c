/* Independent sets and matchings: the leaves of the walk, and what its odds say. */
#include "decay/walk.h"

typedef struct two_state {
    fc_walk_rules walk; /* first, so that a walker finds the whole */
    bool is_fixed_depth;
} two_state;

static const fc_interval ONE = {1, 1};

static fc_interval chance_out(fc_interval odds)
{
    return fc_div(ONE, fc_add(ONE, odds));
}

/* How much a child moves its parent, in the logarithm, where every vertex has this many. */
static double influence(const fc_walk_rules *rules, double children)
{
    const double activity = rules->activity;
    if (rules->is_matching) {
        const double out = 2 / (1 + sqrt(1 + 4 * activity * children));
        return activity * out * out;
    }
    /* Newton's method on ln odds + children * ln(1 + odds) = ln activity, which is convex. */
    const double ln_activity = log(activity);
    double ln_odds = ln_activity;
    for (double step = 1; step > 0.01;) {
        const double odds = exp(ln_odds);
        step = (ln_odds + children * log1p(odds) - ln_activity) / (1 + children / (1 + 1 / odds));
        ln_odds -= step;
    }
    return 1 / (1 + exp(-ln_odds));
}

/* A step counts as many levels of a path as have its influence, so that hubs end a walk early. */
static int32_t step_cost(const fc_walk_rules *rules, double children)
{
    const double along_path = fc_min(influence(rules, 1), 0.5);
    return (int32_t)fc_max(round(log(influence(rules, children)) / log(along_path)), 1);
}

static void set_degree_rules(two_state *model)
{
    fc_walk_rules *rules = &model->walk;
    const uint32_t max_degree = rules->graph->max_degree;
    const fc_interval activity = fc_point(rules->activity);
    const double least_out = chance_out(activity).lo;
    double least_odds = rules->activity;
    for (unsigned index = 0; index <= fc_degree_class(max_degree); index++) {
        const bool is_own = index < FC_OWN_CLASSES;
        const double degree =
            is_own ? index
                   : fc_min(ldexp(2 * FC_OWN_CLASSES, (int)index - FC_OWN_CLASSES), max_degree);
        const fc_interval odds = rules->is_matching
                                     ? (fc_interval){0, fc_up(rules->activity * degree)}
                                     : (fc_interval){is_own ? least_odds : 0, rules->activity};
        const bool is_plain = model->is_fixed_depth || degree < 2;
        rules->by_class[index] = (fc_degree_rule){fc_pair_of(odds), fc_pair_of(chance_out(odds)),
                                                  is_plain ? 1 : step_cost(rules, degree)};
        least_odds = fc_max(fc_down(least_odds * least_out), 0);
    }
}

static fourcolor_status open_model(const fc_task *task, const fc_problem *graph, void **opened)
{
    two_state *model = fourcolor__allocate(&task->run->memory, 1, sizeof *model);
    if (!model) {
        return fc_memory_failure(&task->run->memory);
    }
    *model = (two_state){.walk = {.run = task->run,
                                  .graph = graph,
                                  .is_matching = graph->rules->model == FOURCOLOR_MATCHINGS,
                                  .activity = graph->rules->activity[FOURCOLOR_IN]},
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
    return fourcolor__ln(fc_add(ONE, odds));
}

static fourcolor_status evaluate(void *scratch, fc_query *query)
{
    fc_walker *walker = scratch;
    const two_state *model = (const two_state *)walker->rules;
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
    query->probability[FOURCOLOR_OUT] = chance_out(odds);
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

static const char *obstacle(const fc_problem *problem)
{
    if (problem->rules->model == FOURCOLOR_MATCHINGS) {
        return "correlations between matched vertices decay slowly at this activity and degree";
    }
    const double degree = problem->max_degree;
    const double ln_threshold =
        degree > 2 ? (degree - 1) * log(degree - 1) - degree * log(degree - 2) : INFINITY;
    return log(problem->rules->activity[FOURCOLOR_IN]) >= ln_threshold
               ? "the activity is not below the uniqueness threshold for this degree, so "
                 "correlations need not decay and the interval stops narrowing"
               : "correlations decay too slowly for this tolerance, though the activity is below "
                 "the uniqueness threshold";
}

const fc_recursion fourcolor__two_state_recursion = {open_model, fit,         start,
                                                     evaluate,   relay_bytes, obstacle};
