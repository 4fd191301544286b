#include "model/graph.h"

static fourcolor_status place_ranges(fc_run *run, const fourcolor_instance *instance,
                                     fc_graph *graph)
{
    FC_TRY(fourcolor__fill(run, graph->end, 0, graph->vertex_count * sizeof *graph->end));
    for (size_t e = 0; e < instance->edge_count; e++) {
        FC_TRY(fc_poll_at(run, e));
        graph->end[instance->edges[e].u]++;
        graph->end[instance->edges[e].v]++;
    }
    uint32_t next = 0;
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        FC_TRY(fc_poll_at(run, v));
        graph->first[v] = next;
        next += graph->end[v];
        graph->end[v] = graph->first[v];
    }
    graph->first[graph->vertex_count] = next;
    return FOURCOLOR_OK;
}

static fourcolor_status list_unsorted(fc_run *run, const fourcolor_instance *instance,
                                      fc_graph *graph, uint32_t *unsorted)
{
    for (size_t e = 0; e < instance->edge_count; e++) {
        FC_TRY(fc_poll_at(run, e));
        const fc_edge edge = instance->edges[e];
        unsorted[graph->end[edge.u]++] = edge.v;
        unsorted[graph->end[edge.v]++] = edge.u;
    }
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        FC_TRY(fc_poll_at(run, v));
        graph->end[v] = graph->first[v];
    }
    return FOURCOLOR_OK;
}

/* Each vertex in turn joins its neighbours' lists, which sorts them and puts repeats together. */
static fourcolor_status transpose(fc_run *run, fc_graph *graph, const uint32_t *unsorted)
{
    for (uint32_t v = 0; v < graph->vertex_count; v++) {
        FC_TRY(fc_poll_at(run, v));
        for (uint32_t i = graph->first[v]; i < graph->first[v + 1]; i++) {
            FC_TRY(fc_poll_at(run, i));
            const uint32_t u = unsorted[i];
            if (graph->end[u] == graph->first[u] || graph->neighbors[graph->end[u] - 1] != v) {
                graph->neighbors[graph->end[u]++] = v;
                graph->edge_count += u <= v;
                graph->loop_count += u == v;
            }
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status fill_lists(fc_run *run, const fourcolor_instance *instance, fc_graph *graph,
                                   uint32_t *unsorted)
{
    FC_TRY(place_ranges(run, instance, graph));
    FC_TRY(list_unsorted(run, instance, graph, unsorted));
    return transpose(run, graph, unsorted);
}

fourcolor_status fourcolor__graph_build(fc_run *run, const fourcolor_instance *instance,
                                        fc_graph *graph)
{
    const size_t vertices = instance->vertex_count;
    const size_t ends = 2 * instance->edge_count;
    *graph = (fc_graph){.vertex_count = instance->vertex_count};
    graph->first = fourcolor__allocate(&run->memory, 2 * vertices + 1 + ends, sizeof(uint32_t));
    uint32_t *unsorted = fourcolor__allocate(&run->memory, ends, sizeof *unsorted);
    fourcolor_status status = fc_memory_failure(&run->memory);
    if (graph->first && unsorted) {
        graph->end = graph->first + vertices + 1;
        graph->neighbors = graph->end + vertices;
        status = fill_lists(run, instance, graph, unsorted);
    }
    fourcolor__release(&run->memory, unsorted);
    return status;
}

void fourcolor__graph_free(fc_run *run, fc_graph *graph)
{
    fourcolor__release(&run->memory, graph->first);
    graph->first = NULL;
}
