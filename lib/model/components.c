#include "model/components.h"

/* Set beside a component's number, where the vertex's degree stood. No degree is this large. */
#define LABELLED (UINT32_C(1) << 31)

typedef struct splitter {
    fc_run *run;
    const fc_graph *graph;
    uint32_t *label, *queue;
    fc_layout *layout;
    size_t vertices, ends, steps;
} splitter;

static fourcolor_status label_component(splitter *split, uint32_t root, fc_problem *problem)
{
    const fc_graph *graph = split->graph;
    const uint32_t label = LABELLED | split->layout->problem_count;
    uint32_t reached = 1;
    size_t ends = 0;
    split->queue[0] = root;
    split->label[root] = label;
    for (uint32_t next = 0; next < reached; next++) {
        const uint32_t v = split->queue[next];
        uint32_t degree = 0;
        for (uint32_t i = graph->first[v]; i < graph->end[v]; i++) {
            FC_TRY(fc_poll_at(split->run, split->steps++));
            const uint32_t u = graph->neighbors[i];
            degree += u != v && split->label[u] != FC_GONE;
            if (!(split->label[u] & LABELLED)) {
                split->label[u] = label;
                split->queue[reached++] = u;
            }
        }
        ends += degree;
        problem->max_degree = degree > problem->max_degree ? degree : problem->max_degree;
    }
    problem->vertex_count = reached;
    problem->edge_count = (uint32_t)(ends / 2);
    split->vertices += reached;
    split->ends += ends;
    return FOURCOLOR_OK;
}

static fourcolor_status label_components(splitter *split)
{
    fc_layout *layout = split->layout;
    for (uint32_t v = 0; v < split->graph->vertex_count; v++) {
        FC_TRY(fc_poll_at(split->run, v));
        if (split->label[v] & LABELLED) {
            continue;
        }
        fc_problem *problems = fourcolor__reserve(&split->run->memory, layout->problems,
                                                  layout->problem_count + 1, sizeof *problems);
        if (!problems) {
            return fc_memory_failure(&split->run->memory);
        }
        layout->problems = problems;
        problems[layout->problem_count] = (fc_problem){.rules = layout->rules};
        FC_TRY(label_component(split, v, &problems[layout->problem_count]));
        layout->problem_count++;
    }
    return FOURCOLOR_OK;
}

/* The writable twin of a pointer that a problem holds into the layout's numbers. */
static uint32_t *writable(const fc_layout *layout, const uint32_t *array)
{
    return layout->numbers + (array - layout->numbers);
}

/* Gives out the arrays, then numbers each vertex within its problem. `queue` keeps the numbers. */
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
        next = problem->neighbors + 2 * (size_t)problem->edge_count;
        problem->vertex_count = 0;
    }
    for (uint32_t v = 0; v < split->graph->vertex_count; v++) {
        FC_TRY(fc_poll_at(split->run, v));
        if (split->label[v] != FC_GONE) {
            fc_problem *problem = &layout->problems[split->label[v] & ~LABELLED];
            split->queue[v] = problem->vertex_count++;
            writable(layout, problem->origin)[split->queue[v]] = v;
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
        for (uint32_t i = graph->first[v]; i < graph->end[v]; i++) {
            FC_TRY(fc_poll_at(split->run, split->steps++));
            const uint32_t u = graph->neighbors[i];
            if (u != v && split->label[u] != FC_GONE) {
                neighbors[ends++] = split->queue[u];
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

/* NOLINTBEGIN(readability-non-const-parameter): both are written through the splitter. */
fourcolor_status fourcolor__split_components(fc_run *run, const fc_graph *graph, uint32_t *degree,
                                             uint32_t *queue, fc_layout *layout)
/* NOLINTEND(readability-non-const-parameter) */
{
    splitter split = {run, graph, degree, queue, layout, 0, 0, 0};
    FC_TRY(label_components(&split));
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
