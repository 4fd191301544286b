/*
 * The graph that the flow method works on (docs/flow.md). Each vertex has three slots. Corner
 * 3v + i is vertex v with slot i closed, and the same number names that slot.
 */
#ifndef FC_FLOW_HOST_H
#define FC_FLOW_HOST_H

#include "model/method.h"

/* What may lie across a slot besides a corner. A sink of colour c is FC_SINK + c. */
#define FC_SINK UINT32_C(0xfffffff8)
#define FC_EXIT UINT32_C(0xfffffffe) /* in balls only: an edge that leaves the ball */
#define FC_EMPTY UINT32_C(0xffffffff)

typedef struct fc_host {
    uint32_t vertex_count;
    uint32_t edge_count; /* between vertices: those of sinks and exits do not count */
    uint32_t sink_count;
    uint32_t *across; /* by slot: the neighbour's corner that is closed towards this vertex */
} fc_host;

static inline bool fc_is_corner(uint32_t across)
{
    return across < FC_SINK;
}

static inline bool fc_is_sink(uint32_t across)
{
    return across - FC_SINK < 4;
}

static inline uint32_t fc_vertex_of(uint32_t corner)
{
    return corner / 3;
}

/* The two slots that a corner leaves open. A branch here would often be guessed wrong. */
static inline uint32_t fc_next_slot(uint32_t corner)
{
    return corner + 1 - (3 & -(uint32_t)(corner % 3 == 2));
}

static inline uint32_t fc_previous_slot(uint32_t corner)
{
    return corner - 1 + (3 & -(uint32_t)(corner % 3 == 0));
}

/* Sinks and exits count. */
static inline unsigned fc_host_degree(const fc_host *host, uint32_t vertex)
{
    const uint32_t *across = host->across + 3 * (size_t)vertex;
    return (unsigned)(across[0] != FC_EMPTY) + (across[1] != FC_EMPTY) + (across[2] != FC_EMPTY);
}

/* Vertices keep their numbers. Each has its neighbours in order, then its sinks, then nothing. */
fourcolor_status fourcolor__host_build(fc_run *run, const fc_problem *problem, fc_host *host);

/* Accepts a host whose build failed. */
void fourcolor__host_release(fc_run *run, fc_host *host);

#endif
