#include "model/components.h"

typedef struct splitter {
    fc_run *run;
    const fc_graph *graph;
    fc_layout *layout;
    /* By vertex: a link, then its problem, then its number in that. FC_GONE stays as it is. */
    uint32_t *label;
    uint32_t *degree;
    size_t vertices, ends, steps;
} splitter;

/* The neighbour at this place in the lists. */
static uint32_t neighbor_at(const splitter *split, uint32_t i)
{
    const fc_graph *graph = split->graph;
    if (i + FC_LOOK_AHEAD < graph->first[graph->vertex_count]) {
        __builtin_prefetch(&split->label[graph->neighbors[i + FC_LOOK_AHEAD]]);
    }
    return graph->neighbors[i];
}

/*
 * Rem's union of two sets. Every link leads to an earlier vertex of its set, so the first is the
 * root. A search from vertex to vertex would wait for memory at each step.
 */
static fourcolor_status unite(splitter *split, uint32_t u, uint32_t v)
{
    uint32_t *link = split->label;
    while (link[u] != link[v]) {
        FC_TRY(fc_poll_at(split->run, split->steps++));
        const uint32_t later = link[u] > link[v] ? u : v;
        u = later == u ? v : u;
        v = link[later];
        link[later] = link[u];
    }
    return FOURCOLOR_OK;
}

static fourcolor_status link_vertices(splitter *split)
{
    const fc_graph *graph = split->graph;
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        FC_TRY(fc_poll_at(split->run, v));
        if (split->label[v] == FC_GONE) {
            continue;
        }
        split->degree[v] = split->label[v];
        split->label[v] = v;
        for (uint32_t i = graph->first[v]; i < graph->first[v + 1]; i++) {
            FC_TRY(fc_poll_at(split->run, split->steps++));
            const uint32_t u = neighbor_at(split, i);
            if (u < v && split->label[u] != FC_GONE) {
                FC_TRY(unite(split, u, v));
            }
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status add_problem(splitter *split)
{
    fc_layout *layout = split->layout;
    fc_problem *problems = fourcolor__reserve(&split->run->memory, layout->problems,
                                              layout->problem_count + 1, sizeof *problems);
    if (!problems) {
        return fc_memory_failure(&split->run->memory);
    }
    layout->problems = problems;
    problems[layout->problem_count++] = (fc_problem){.rules = &layout->problem_rules};
    return FOURCOLOR_OK;
}

/* Gives each root a problem, and sizes it. Until the arrays are given out, edges count twice. */
static fourcolor_status find_problems(splitter *split)
{
    fc_layout *layout = split->layout;
    for (uint32_t v = 0; v < split->graph->vertex_count; v++) {
        FC_TRY(fc_poll_at(split->run, v));
        const uint32_t link = split->label[v];
        if (link == FC_GONE) {
            continue;
        }
        FC_TRY(link == v ? add_problem(split) : FOURCOLOR_OK);
        split->label[v] = link == v ? layout->problem_count - 1 : split->label[link];
        fc_problem *problem = &layout->problems[split->label[v]];
        const uint32_t degree = split->degree[v];
        problem->vertex_count++;
        problem->edge_count += degree;
        problem->max_degree = degree > problem->max_degree ? degree : problem->max_degree;
        split->vertices++;
        split->ends += degree;
    }
    return FOURCOLOR_OK;
}

/* The writable twin of a pointer that a problem holds into the layout's numbers. */
static uint32_t *writable(const fc_layout *layout, const uint32_t *array)
{
    return layout->numbers + (array - layout->numbers);
}

/* Gives out the arrays, then numbers each vertex within its problem. */
static fourcolor_status number_vertices(splitter *split)
{
    fc_layout *layout = split->layout;
    const uint32_t *next = layout->numbers;
    for (uint32_t p = 0; p < layout->problem_count; p++) {
        FC_TRY(fc_poll_at(split->run, p));
        fc_problem *problem = &layout->problems[p];
        problem->origin = next;
        problem->first = problem->origin + problem->vertex_count;
        problem->neighbors = problem->first + problem->vertex_count + 1;
        next = problem->neighbors + problem->edge_count;
        problem->edge_count /= 2;
        problem->vertex_count = 0;
    }
    for (uint32_t v = 0; v < split->graph->vertex_count; v++) {
        FC_TRY(fc_poll_at(split->run, v));
        if (split->label[v] != FC_GONE) {
            fc_problem *problem = &layout->problems[split->label[v]];
            split->label[v] = problem->vertex_count++;
            writable(layout, problem->origin)[split->label[v]] = v;
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status copy_problem(splitter *split, fc_problem *problem, fc_states *lists)
{
    const fc_graph *graph = split->graph;
    uint32_t *first = writable(split->layout, problem->first);
    uint32_t *neighbors = writable(split->layout, problem->neighbors);
    uint32_t ends = 0;
    for (uint32_t local = 0; local < problem->vertex_count; local++) {
        const uint32_t v = problem->origin[local];
        first[local] = ends;
        for (uint32_t i = graph->first[v]; i < graph->first[v + 1]; i++) {
            FC_TRY(fc_poll_at(split->run, split->steps++));
            const uint32_t u = neighbor_at(split, i);
            if (u != v && split->label[u] != FC_GONE) {
                neighbors[ends++] = split->label[u];
            }
        }
        if (lists) {
            lists[local] = split->layout->lists[v];
            problem->lists = lists[local] == fc_all_states(problem->rules) ? problem->lists : lists;
        }
    }
    first[problem->vertex_count] = ends;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__split_components(fc_run *run, const fc_graph *graph, uint32_t *degree,
                                             uint32_t *scratch, fc_layout *layout)
{
    splitter split = {.run = run, .graph = graph, .layout = layout};
    split.label = degree;
    split.degree = scratch;
    FC_TRY(link_vertices(&split));
    FC_TRY(find_problems(&split));
    const bool has_lists = layout->lists && layout->rules->model == FOURCOLOR_COLORINGS;
    const size_t numbers = 2 * split.vertices + layout->problem_count + split.ends;
    layout->numbers = fourcolor__allocate(&run->memory, numbers, sizeof(uint32_t));
    if (has_lists) {
        layout->problem_lists =
            fourcolor__allocate(&run->memory, split.vertices, sizeof(fc_states));
    }
    if (!layout->numbers || (has_lists && !layout->problem_lists)) {
        return fc_memory_failure(&run->memory);
    }
    FC_TRY(number_vertices(&split));
    size_t copied = 0;
    for (uint32_t p = 0; p < layout->problem_count; p++) {
        fc_problem *problem = &layout->problems[p];
        FC_TRY(copy_problem(&split, problem, has_lists ? layout->problem_lists + copied : NULL));
        copied += problem->vertex_count;
    }
    return FOURCOLOR_OK;
}
