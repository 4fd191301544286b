#include "decay/warm.h"

#include "decay/recursion.h"

enum { SWEPT_VERTICES = 256 };

int32_t fourcolor__warm_levels(const fc_problem *graph)
{
    const bool is_cached =
        graph->vertex_count <= FC_CACHED_VERTICES || fc_branching(graph) < FC_LEAST_BRANCHING;
    return is_cached ? -1 : fc_levels_for(graph, SWEPT_VERTICES / 2.0);
}

void fourcolor__warm(const fc_problem *graph, uint32_t floor, uint32_t vertex, uint32_t parent,
                     int32_t levels, const void *states, size_t size)
{
    struct {
        uint32_t vertex, parent;
    } queue[SWEPT_VERTICES + 1];
    queue[0].vertex = vertex;
    queue[0].parent = parent;
    uint32_t begin = 0;
    uint32_t count = 1;
    for (; levels >= 0 && begin < count; levels--) {
        const uint32_t end = count;
        for (uint32_t i = begin; i < end; i++) {
            __builtin_prefetch(fc_neighbors(graph, queue[i].vertex));
        }
        for (; begin < end; begin++) {
            const uint32_t from = queue[begin].vertex;
            const uint32_t degree = fc_degree(graph, from);
            for (uint32_t i = 0; i < degree && i < SWEPT_VERTICES; i++) {
                const uint32_t next = fc_neighbors(graph, from)[i];
                __builtin_prefetch((const char *)states + next * size);
                __builtin_prefetch(&graph->first[levels > 0 ? next : from]);
                queue[count].vertex = next;
                queue[count].parent = from;
                count += (next >= floor) & (next != queue[begin].parent) & (count < SWEPT_VERTICES);
            }
        }
    }
}

double fourcolor__cache_factor(double vertices)
{
    return 1 + 0.25 * log2(fc_max(vertices / FC_CACHED_VERTICES, 1));
}
