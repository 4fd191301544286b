/*
 * Walk sums from a few nodes to all others, one node to a vector lane, and the sums over theta
 * graphs that they give (docs/flow-thetas.md).
 */
#ifndef FC_FLOW_COLUMNS_H
#define FC_FLOW_COLUMNS_H

#include "flow/walks/network.h"

enum { FC_COLUMN_LANES = 16, FC_COLUMN_HALF = FC_COLUMN_LANES / 2, FC_MOST_LEVELS = 96 };

/* A node as the sweeps read it. Cell 3 z + i belongs to port i of node z. */
typedef struct fc_column_node {
    uint32_t across[3]; /* cells */
    float step[2][3];   /* by half of the lanes and by the port avoided */
    float branch[2];    /* the weight of a theta that branches here, by half of the lanes */
} fc_column_node;

/*
 * Walks are followed for `levels` edges, and the rest is bounded. If `is_tilted`, the second half
 * of the lanes repeats the nodes of the first with tilted steps.
 */
typedef struct fc_column_plan {
    const fc_network *network;
    fc_column_node *nodes;
    unsigned levels;
    bool is_tilted;
    bool is_from_below; /* drops the rest, and rounds down */
} fc_column_plan;

/* Sums of ranges [-O, E], as E + O and E - O. Only a tilted plan gives the second. */
typedef struct fc_tilted {
    double size, tilt;
} fc_tilted;

typedef struct fc_column_sums {
    fc_tilted thetas;         /* over all other branch nodes, with their weight */
    fc_tilted closed[3][3];   /* the walks that leave by one port and first return by another */
    double mean_closed[3][3]; /* bounds the same with the sizes of the mean steps */
} fc_column_sums;

static inline unsigned fc_column_batch(bool is_tilted)
{
    return is_tilted ? FC_COLUMN_HALF : FC_COLUMN_LANES;
}

/* Sets the plan's `nodes`, which are the caller's to release, after a failure too. */
fourcolor_status fourcolor__column_plan_open(fc_run *run, fc_column_plan *plan);

size_t fourcolor__column_scratch_bytes(const fc_network *network);

/* The sums for up to one batch of nodes. The network has no sinks, and its reach holds. */
fourcolor_status fourcolor__column_sums(fc_run *run, const fc_column_plan *plan, void *scratch,
                                        const uint32_t *origins, unsigned count,
                                        fc_column_sums *sums);

double fourcolor__column_work(const fc_network *network, unsigned levels);

#endif
