/*
 * The edges of a graph with the messages of belief propagation on them. Any messages give true
 * bounds; good ones give narrow bounds. See docs/decay-centered.md.
 */
#ifndef FC_DECAY_ARCS_H
#define FC_DECAY_ARCS_H

#include "decay/two_state.h"
#include "support/run.h"

/* At one vertex. */
enum { FC_MOST_ARCS = 8 };

/* One edge, seen from a parent. Arcs are numbered as the graph's neighbours are. */
typedef struct fc_arc {
    uint32_t child;
    uint32_t back; /* the same edge, seen from the child */
    /* A guess at the chance that the child is out without the edge: from 1 / (1 + activity) for
     * independent sets, or else from 0, up to 1. */
    float message;
    uint32_t grandchildren; /* at most */
} fc_arc;

/* Edges are cut in the order of their first arcs: this says if one is among the first `cuts`. */
static inline bool fc_is_cut(const fc_arc *arcs, uint32_t arc, uint32_t cuts)
{
    return (arc < arcs[arc].back ? arc : arcs[arc].back) < cuts;
}

/* Fills one arc for each neighbour of each vertex, and sets a hash of all the messages. */
fourcolor_status fourcolor__fill_arcs(fc_run *run, const fc_problem *graph, fc_arc *arcs,
                                      uint64_t *hash);

#endif
