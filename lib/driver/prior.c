#include "driver/prior.h"

#include "driver/regular.h"
#include "model/factor.h"

static fc_interval times(double count, fc_interval ln)
{
    return fc_mul(fc_point(count), ln);
}

/* Each vertex, or for matchings each edge, taken as free of the others. */
static double free_upper(const fc_rules *rules, double vertices, double edges)
{
    const double choices = rules->model == FOURCOLOR_MATCHINGS ? edges : vertices;
    return times(choices, fourcolor__ln_weight(rules, fc_all_states(rules))).hi;
}

fc_interval fourcolor__instance_bounds(const fourcolor_instance *instance)
{
    return (fc_interval){-INFINITY, free_upper(&instance->rules, instance->vertex_count,
                                               (double)instance->edge_count)};
}

/* All subsets of one greedy independent set or matching count. */
static void two_state_prior(const fc_problem *problem, fc_answer *answer)
{
    const fc_rules *rules = problem->rules;
    const double vertices = problem->vertex_count;
    const double edges = problem->edge_count;
    const uint32_t greedy = rules->model == FOURCOLOR_MATCHINGS
                                ? (problem->edge_count - 1) / (2 * problem->max_degree - 1) + 1
                                : (problem->vertex_count - 1) / (problem->max_degree + 1) + 1;
    const fc_interval subsets = times(greedy, fourcolor__ln_weight(rules, fc_all_states(rules)));
    answer->ln = (fc_interval){fc_max(subsets.lo, 0), free_upper(rules, vertices, edges)};
    answer->ln_estimate =
        vertices * fourcolor__tree_guess(rules, 2 * edges / vertices).ln_per_vertex;
}

static uint32_t earlier_neighbors(const fc_problem *problem, uint32_t v)
{
    const uint32_t *neighbors = fc_neighbors(problem, v);
    uint32_t count = 0;
    for (uint32_t i = 0; i < fc_degree(problem, v) && i < FOURCOLOR_MAX_COLORS; i++) {
        count += neighbors[i] < v;
    }
    return count;
}

/* Each colour's activity lies between the least and the greatest. */
static fc_interval ln_activity_range(const fc_rules *rules)
{
    fc_interval range = {INFINITY, -INFINITY};
    for (unsigned color = 0; color < (rules->unit_activities ? 1 : rules->states); color++) {
        const fc_interval ln = fourcolor__ln(fc_point(rules->activity[color]));
        range = (fc_interval){fc_min(range.lo, ln.lo), fc_max(range.hi, ln.hi)};
    }
    return range;
}

/* The chance that two ends of an edge, coloured at random, differ. */
static double chance_to_differ(const fc_rules *rules, double *ln_weight)
{
    *ln_weight = fc_middle(fourcolor__ln_weight(rules, fc_all_states(rules)));
    if (rules->unit_activities) {
        return 1 - 1.0 / rules->states;
    }
    double chance = 1;
    for (unsigned color = 0; color < rules->states; color++) {
        chance -= exp(2 * (log(rules->activity[color]) - *ln_weight));
    }
    return fc_max(chance, FC_ROUNDOFF);
}

/*
 * Colouring in order, a vertex has at least its list less its earlier neighbours to choose from,
 * and at most its list. With full lists, a spanning tree takes one colour from all but its root.
 */
static fourcolor_status coloring_prior(fc_run *run, const fc_problem *problem, fc_answer *answer)
{
    const fc_rules *rules = problem->rules;
    fc_product choices = FC_EMPTY_PRODUCT;
    bool may_jam = false;
    double missing_colors = 0;
    for (uint32_t v = 0; v < problem->vertex_count; v++) {
        FC_TRY(fc_poll_at(run, v));
        const double length = problem->lists ? fc_state_count(problem->lists[v]) : rules->states;
        const double fewest = length - earlier_neighbors(problem, v);
        const double most = length - (!problem->lists && v > 0);
        may_jam = may_jam || fewest < 1;
        missing_colors += rules->states - length;
        fourcolor__product_times(&choices, (fc_interval){fc_max(fewest, 1), most});
    }
    answer->ln = fc_add(fourcolor__product_ln(&choices),
                        times(problem->vertex_count, ln_activity_range(rules)));
    answer->ln.lo = may_jam ? -INFINITY : answer->ln.lo;
    double ln_weight;
    const double ln_differ = log(chance_to_differ(rules, &ln_weight));
    answer->ln_estimate =
        problem->vertex_count * ln_weight + (problem->edge_count + missing_colors) * ln_differ;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__prior(fc_run *run, const fc_problem *problem, fc_answer *answer)
{
    if (problem->rules->model == FOURCOLOR_COLORINGS) {
        return coloring_prior(run, problem, answer);
    }
    two_state_prior(problem, answer);
    return FOURCOLOR_OK;
}
