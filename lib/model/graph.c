#include "model/graph.h"

/* Leaves each vertex's `first` at the end of its list. */
static fourcolor_status size_lists(fc_run *run, const fourcolor_instance *instance, uint32_t *first)
{
    for (size_t e = 0; e < instance->edge_count; e++) {
        FC_TRY(fc_poll_at(run, e));
        first[instance->edges[e].u]++;
        first[instance->edges[e].v]++;
    }
    for (uint32_t v = 0, ends = 0; v <= instance->vertex_count; v++) {
        FC_TRY(fc_poll_at(run, v));
        first[v] = ends += first[v];
    }
    return FOURCOLOR_OK;
}

/* Backwards, so that `first` ends up at the lists' starts, and edges in order stay in order. */
static fourcolor_status fill_lists(fc_run *run, const fourcolor_instance *instance, fc_graph *graph)
{
    for (size_t e = instance->edge_count; e-- > 0;) {
        FC_TRY(fc_poll_at(run, e));
        const fc_edge coming = instance->edges[e > FC_LOOK_AHEAD ? e - FC_LOOK_AHEAD : 0];
        __builtin_prefetch(&graph->first[coming.u]);
        __builtin_prefetch(&graph->first[coming.v]);
        const fc_edge edge = instance->edges[e];
        graph->neighbors[--graph->first[edge.u]] = edge.v;
        graph->neighbors[--graph->first[edge.v]] = edge.u;
    }
    return FOURCOLOR_OK;
}

/* Shell's sort, which for the usual few neighbours is a single round of insertions. */
static fourcolor_status sort_list(fc_run *run, uint32_t *list, uint32_t length, size_t *steps)
{
    for (uint32_t gap = length; gap > 1;) {
        gap = gap / 9 * 4 + 1;
        for (uint32_t i = gap; i < length; i++) {
            FC_TRY(fc_poll_at(run, (*steps)++));
            const uint32_t moved = list[i];
            uint32_t at = i;
            for (; at >= gap && list[at - gap] > moved; at -= gap) {
                list[at] = list[at - gap];
            }
            list[at] = moved;
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status sort_and_drop_repeats(fc_run *run, fc_graph *graph)
{
    uint32_t *neighbors = graph->neighbors;
    uint32_t kept = 0;
    uint32_t loops = 0;
    size_t steps = 0;
    for (uint32_t v = 0, i = 0; v < graph->vertex_count; v++) {
        FC_TRY(fc_poll_at(run, v));
        const uint32_t end = graph->first[v + 1];
        FC_TRY(sort_list(run, neighbors + i, end - i, &steps));
        graph->first[v] = kept;
        for (uint32_t last = UINT32_MAX; i < end; i++) {
            FC_TRY(fc_poll_at(run, i));
            if (neighbors[i] != last) {
                last = neighbors[kept++] = neighbors[i];
                loops += last == v;
            }
        }
    }
    graph->first[graph->vertex_count] = kept;
    graph->loop_count = loops;
    graph->edge_count = (kept + loops) / 2;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__graph_build(fc_run *run, const fourcolor_instance *instance,
                                        fc_graph *graph)
{
    const size_t numbers = instance->vertex_count + 1 + 2 * instance->edge_count;
    *graph = (fc_graph){.vertex_count = instance->vertex_count,
                        .first = fourcolor__allocate(&run->memory, numbers, sizeof(uint32_t))};
    if (!graph->first) {
        return fc_memory_failure(&run->memory);
    }
    graph->neighbors = graph->first + instance->vertex_count + 1;
    /* The lists too, or between two polls each scattered write could wait for a new page. */
    FC_TRY(fourcolor__fill(run, graph->first, 0, numbers * sizeof(uint32_t)));
    FC_TRY(size_lists(run, instance, graph->first));
    FC_TRY(fill_lists(run, instance, graph));
    return sort_and_drop_repeats(run, graph);
}

void fourcolor__graph_free(fc_run *run, fc_graph *graph)
{
    fourcolor__release(&run->memory, graph->first);
    graph->first = NULL;
}
