#include "model/normalize.h"

#include "model/components.h"

typedef struct normalizer {
    fc_run *run;
    fc_layout *layout;
    fc_graph graph;
    uint32_t *degree; /* among the vertices that remain, or FC_GONE */
    uint32_t *queue;
    size_t steps;
} normalizer;

/* The states that a vertex in `state` denies its neighbours, and so, with a loop, itself. */
static fc_states clashing(const fc_rules *rules, fc_states state)
{
    return rules->model == FOURCOLOR_COLORINGS          ? state
           : rules->model == FOURCOLOR_INDEPENDENT_SETS ? state & fc_state_bit(FOURCOLOR_IN)
                                                        : 0;
}

static fourcolor_status gather_lists(normalizer *work, const fourcolor_instance *instance)
{
    fc_layout *layout = work->layout;
    if (instance->restriction_count == 0 && work->graph.loop_count == 0 &&
        layout->rules->states > 1) {
        return FOURCOLOR_OK;
    }
    layout->lists =
        fourcolor__allocate(&work->run->memory, layout->vertex_count, sizeof(fc_states));
    if (!layout->lists) {
        return fc_memory_failure(&work->run->memory);
    }
    for (uint32_t v = 0; v < layout->vertex_count; v++) {
        FC_TRY(fc_poll_at(work->run, v));
        layout->lists[v] = fc_all_states(layout->rules);
    }
    for (size_t i = 0; i < instance->restriction_count; i++) {
        FC_TRY(fc_poll_at(work->run, i));
        layout->lists[instance->restrictions[i].vertex] &= instance->restrictions[i].allowed;
    }
    return FOURCOLOR_OK;
}

static fourcolor_status apply_loops(normalizer *work)
{
    const fc_graph *graph = &work->graph;
    fc_layout *layout = work->layout;
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        FC_TRY(fc_poll_at(work->run, v));
        work->degree[v] = graph->first[v + 1] - graph->first[v];
        for (uint32_t i = graph->first[v]; graph->loop_count > 0 && i < graph->first[v + 1]; i++) {
            FC_TRY(fc_poll_at(work->run, i));
            if (graph->neighbors[i] == v) {
                work->degree[v]--;
                layout->lists[v] &= ~clashing(layout->rules, layout->lists[v]);
            }
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status move_to_factor(normalizer *work, uint32_t v, fc_states states)
{
    work->degree[v] = FC_GONE;
    return fourcolor__factor_times(work->run, work->layout->rules, &work->layout->factor,
                                   (fc_power){states, 1});
}

/* Deletes a vertex with one state left, and queues the neighbours that this leaves with one. */
static fourcolor_status apply_pin(normalizer *work, uint32_t v, uint32_t *queued)
{
    fc_states *lists = work->layout->lists;
    const fc_states struck = clashing(work->layout->rules, lists[v]);
    FC_TRY(move_to_factor(work, v, lists[v]));
    for (uint32_t i = work->graph.first[v]; i < work->graph.first[v + 1]; i++) {
        FC_TRY(fc_poll_at(work->run, work->steps++));
        const uint32_t u = work->graph.neighbors[i];
        if (work->degree[u] != FC_GONE) {
            work->degree[u]--;
            if (lists[u] & struck && fc_state_count(lists[u]) == 2) {
                work->queue[(*queued)++] = u;
            }
            lists[u] &= ~struck;
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status apply_pins(normalizer *work)
{
    fc_layout *layout = work->layout;
    uint32_t queued = 0;
    for (uint32_t v = 0; layout->lists && v < layout->vertex_count; v++) {
        FC_TRY(fc_poll_at(work->run, v));
        if (fc_state_count(layout->lists[v]) <= 1) {
            work->queue[queued++] = v;
        }
    }
    for (uint32_t next = 0; next < queued; next++) {
        FC_TRY(fc_poll_at(work->run, next));
        if (layout->lists[work->queue[next]] == 0) {
            layout->unsatisfiable = true;
            break;
        }
        FC_TRY(apply_pin(work, work->queue[next], &queued));
    }
    return FOURCOLOR_OK;
}

/* A leaf whose list holds its neighbour's always loses exactly one colour to it. */
static fourcolor_status peel_from(normalizer *work, uint32_t leaf)
{
    while (work->degree[leaf] == 1) {
        const uint32_t *stem = work->graph.neighbors + work->graph.first[leaf];
        do {
            FC_TRY(fc_poll_at(work->run, work->steps++));
        } while (work->degree[*stem++] == FC_GONE);
        stem--;
        const fc_states list = fc_layout_list(work->layout, leaf);
        if (fc_layout_list(work->layout, *stem) & ~list) {
            break;
        }
        FC_TRY(move_to_factor(work, leaf, list & (list - 1)));
        leaf = *stem;
        work->degree[leaf]--;
    }
    return FOURCOLOR_OK;
}

static fourcolor_status peel_trees(normalizer *work)
{
    const fc_rules *rules = &work->layout->problem_rules;
    const bool can_peel = rules->model == FOURCOLOR_COLORINGS && rules->unit_activities;
    for (uint32_t v = 0; can_peel && v < work->layout->vertex_count; v++) {
        FC_TRY(fc_poll_at(work->run, v));
        FC_TRY(peel_from(work, v));
    }
    return FOURCOLOR_OK;
}

/* Those that follow one another with the same states go to the factor together. */
static fourcolor_status remove_isolated(normalizer *work)
{
    fc_layout *layout = work->layout;
    fc_power power = {0, 0};
    for (uint32_t v = 0; v < layout->vertex_count; v++) {
        FC_TRY(fc_poll_at(work->run, v));
        if (work->degree[v] != 0) {
            continue;
        }
        const fc_states states = fc_lone_states(layout, v);
        if (states != power.states) {
            FC_TRY(fourcolor__factor_times(work->run, layout->rules, &layout->factor, power));
            power = (fc_power){states, 0};
        }
        power.exponent++;
        work->degree[v] = FC_GONE;
    }
    return fourcolor__factor_times(work->run, layout->rules, &layout->factor, power);
}

/* An activity that all colours share weighs every colouring alike, so the problems do without. */
static fc_rules problem_rules_for(const fc_rules *rules)
{
    fc_rules plain = *rules;
    plain.unit_activities = plain.whole_activities = true;
    bool is_shared = rules->model == FOURCOLOR_COLORINGS;
    for (unsigned state = 0; state < rules->states; state++) {
        is_shared = is_shared && rules->activity[state] == rules->activity[0];
        plain.activity[state] = 1;
    }
    return is_shared ? plain : *rules;
}

static fourcolor_status move_shared_activity(fc_run *run, fc_layout *layout)
{
    if (layout->problem_rules.unit_activities == layout->rules->unit_activities) {
        return FOURCOLOR_OK;
    }
    fc_power power = {fc_state_bit(0), 0};
    for (uint32_t p = 0; p < layout->problem_count; p++) {
        FC_TRY(fc_poll_at(run, p));
        power.exponent += layout->problems[p].vertex_count;
    }
    return fourcolor__factor_times(run, layout->rules, &layout->factor, power);
}

static fourcolor_status reduce(normalizer *work, const fourcolor_instance *instance, bool peel)
{
    fc_layout *layout = work->layout;
    FC_TRY(fourcolor__graph_build(work->run, instance, &work->graph));
    layout->edge_count = work->graph.edge_count;
    work->degree =
        fourcolor__allocate(&work->run->memory, layout->vertex_count, 2 * sizeof(uint32_t));
    if (!work->degree) {
        return fc_memory_failure(&work->run->memory);
    }
    work->queue = work->degree + layout->vertex_count;
    FC_TRY(gather_lists(work, instance));
    FC_TRY(apply_loops(work));
    FC_TRY(apply_pins(work));
    if (layout->unsatisfiable) {
        return FOURCOLOR_OK;
    }
    FC_TRY(peel ? peel_trees(work) : FOURCOLOR_OK);
    FC_TRY(remove_isolated(work));
    FC_TRY(fourcolor__split_components(work->run, &work->graph, work->degree, work->queue, layout));
    return move_shared_activity(work->run, layout);
}

fourcolor_status fourcolor__normalize(fc_run *run, const fourcolor_instance *instance, bool peel,
                                      fc_layout *layout)
{
    *layout = (fc_layout){.rules = &instance->rules,
                          .problem_rules = problem_rules_for(&instance->rules),
                          .vertex_count = instance->vertex_count,
                          .edge_count = (uint32_t)instance->edge_count};
    normalizer work = {.run = run, .layout = layout};
    const fourcolor_status status = reduce(&work, instance, peel);
    fourcolor__release(&run->memory, work.degree);
    fourcolor__graph_free(run, &work.graph);
    return status;
}

void fourcolor__layout_free(fc_run *run, fc_layout *layout)
{
    fourcolor__release(&run->memory, layout->lists);
    fourcolor__release(&run->memory, layout->factor.powers);
    fourcolor__release(&run->memory, layout->problems);
    fourcolor__release(&run->memory, layout->numbers);
    fourcolor__release(&run->memory, layout->problem_lists);
}
