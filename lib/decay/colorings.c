/* Colourings: which variant of the recursion runs, and the two ways to telescope a count. */
#include "decay/calls.h"

#include "decay/scratch.h"

static fourcolor_status find_slack(fc_run *run, const fc_problem *graph, unsigned *slack)
{
    *slack = graph->rules->states - graph->max_degree;
    for (uint32_t v = 0; graph->lists && v < graph->vertex_count; v++) {
        FC_TRY(fc_poll_at(run, v));
        const unsigned own = fc_state_count(graph->lists[v]) - fc_degree(graph, v);
        *slack = own < *slack ? own : *slack;
    }
    return FOURCOLOR_OK;
}

/* It cannot get stuck, as each list is longer than its vertex's degree. */
static fourcolor_status color_greedily(fc_run *run, const fc_problem *graph, uint8_t *colors)
{
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        FC_TRY(fc_poll_at(run, v));
        fc_states list = fc_list(graph, v);
        for (uint32_t edge = graph->first[v]; edge < graph->first[v + 1]; edge++) {
            if (graph->neighbors[edge] < v) {
                list &= ~fc_state_bit(colors[graph->neighbors[edge]]);
            }
        }
        colors[v] = (uint8_t)fc_first_state(list);
    }
    return FOURCOLOR_OK;
}

static bool has_equal_activities(const fc_rules *rules)
{
    for (unsigned color = 1; color < rules->states; color++) {
        if (rules->activity[color] != rules->activity[0]) {
            return false;
        }
    }
    return true;
}

/*
 * The paper's own estimate of a count pins one vertex after another. Deleting them instead gives
 * narrower terms and keeps the colours alike, so every other count does that.
 */
static fourcolor_status open_model(const fc_task *task, const fc_problem *graph, void **opened)
{
    fc_run *run = task->run;
    unsigned slack;
    FC_TRY(find_slack(run, graph, &slack));
    const bool is_pinning = fc_is_paper_case(graph) && task->depth >= 0 && task->target_count == 0;
    size_t bytes = 0;
    fc_carve(&bytes, 1, sizeof(fc_call_rules));
    const size_t tables_at = fc_carve(&bytes, fourcolor__palette_bytes(graph), 1);
    const size_t pins_at = fc_carve(&bytes, is_pinning ? graph->vertex_count : 0, 1);
    fc_call_rules *rules = fourcolor__allocate(&run->memory, bytes, 1);
    if (!rules) {
        return fc_memory_failure(&run->memory);
    }
    uint8_t *pins = is_pinning ? fc_part_at(rules, pins_at) : NULL;
    const fourcolor_status status = pins ? color_greedily(run, graph, pins) : FOURCOLOR_OK;
    if (status != FOURCOLOR_OK) {
        fourcolor__release(&run->memory, rules);
        return status;
    }
    const bool are_alike = has_equal_activities(graph->rules) && !(run->switches & FC_NO_SYMMETRY);
    *rules = (fc_call_rules){.run = run,
                             .graph = graph,
                             .follows_paper = fc_is_paper_case(graph),
                             .is_symmetric = are_alike && !graph->lists && !pins,
                             .special = are_alike ? 0 : fc_all_states(graph->rules),
                             .pins = pins};
    fourcolor__palette_init(&rules->palette, graph, slack, fc_part_at(rules, tables_at));
    *opened = rules;
    return FOURCOLOR_OK;
}

static size_t fit(void *model, const fc_load *load)
{
    return fourcolor__calls_fit(model, load);
}

static fourcolor_status start(const void *model, void *scratch)
{
    return fourcolor__calls_start(model, scratch);
}

/* The term is one over the chance of the vertex's pin. */
static void answer_pinned(const fc_call_rules *rules, const fc_junction *root, fc_query *query)
{
    fc_interval probability[FOURCOLOR_MAX_COLORS];
    double estimate[FOURCOLOR_MAX_COLORS];
    fc_query marginal = {.probability = probability, .estimate = estimate};
    fourcolor__answer_root(&rules->palette, root, &marginal);
    const unsigned pin = rules->pins[query->vertex];
    const fc_interval ln = fourcolor__ln(probability[pin]);
    query->ln = (fc_interval){-ln.hi, -ln.lo};
    query->ln_estimate = -log(estimate[pin]);
}

static fourcolor_status evaluate(void *scratch, fc_query *query)
{
    fc_caller *caller = scratch;
    const fc_call_rules *rules = caller->rules;
    fc_junction root = fc_leaf(&rules->palette, fc_all_states(rules->graph->rules), 0);
    /* Where the colours are alike, every vertex has the marginals of an isolated one. */
    if (!(rules->is_symmetric && query->probability)) {
        FC_TRY(fourcolor__call(caller, query, &root));
    }
    if (rules->pins) {
        answer_pinned(rules, &root, query);
    } else {
        fourcolor__answer_root(&rules->palette, &root, query);
    }
    return FOURCOLOR_OK;
}

/* A part takes one child of the root, and leaves a row of misses. */
static size_t relay_bytes(const fc_problem *problem)
{
    return (size_t)problem->max_degree * problem->rules->states * sizeof(fc_chance);
}

static const char *obstacle(const fc_problem *problem)
{
    return has_equal_activities(problem->rules)
               ? "the bounds of the decay method narrow slowly with this few colours to spare"
               : "the bounds of the decay method narrow slowly with these colours and activities";
}

const fc_recursion fourcolor__coloring_recursion = {
    .open = open_model,
    .fit = fit,
    .start = start,
    .evaluate = evaluate,
    .relay_bytes = relay_bytes,
    .obstacle = obstacle,
};
