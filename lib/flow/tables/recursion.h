/* The recursion on m, cut off by the leaves (docs/flow.md). */
#ifndef FC_FLOW_RECURSION_H
#define FC_FLOW_RECURSION_H

#include "flow/tables/leaves.h"

/* One value of m, in the graph of one term, or in the region less one vertex. */
typedef struct fc_query {
    uint32_t slot[3];
    uint8_t label[3];
    uint8_t count;
    uint32_t term;    /* 0 for a marginal */
    uint32_t without; /* a vertex of the region, or FC_EMPTY */
    double weight;    /* of its width in the answer's */
    fc_interval value;
    double stuck; /* about how much of the width is from leaves at exits, which no tau removes */
    size_t steps; /* that the last tau took */
} fc_query;

/* What a way has for a vertex where there is none, counted from the region's number of vertices. */
enum { FC_WAY_SINK = 0, FC_WAY_EXIT = 4, FC_WAY_NOTHING = 5, FC_WAY_SPECIALS = 6 };

/* The corner across one slot. */
typedef struct fc_way {
    uint32_t vertex;
    uint32_t gone_from;
    uint32_t on[2];  /* its open slots */
    fc_pair between; /* their entry, which in the table has a page to itself */
} fc_way;

typedef struct fc_recursion {
    fc_run *run;
    const fc_tables *tables;
    unsigned workers;
    fc_way *ways;
    bool *deleted; /* by worker and vertex */
    size_t deleted_stride;
} fc_recursion;

/* What one worker needs for a region of this many vertices. */
size_t fourcolor__recursion_bytes(uint32_t vertices);

/* After a failure it must still be closed. */
fourcolor_status fourcolor__recursion_open(fc_run *run, unsigned workers, const fc_tables *tables,
                                           fc_recursion *recursion);
void fourcolor__recursion_close(fc_recursion *recursion);

/* A branch is what lies below a node a few steps down. Threads can share a query by these. */
typedef struct fc_branch {
    fc_interval value;
    double stuck;
    size_t steps;
} fc_branch;

enum { FC_MOST_BRANCHES = 128, FC_HANDS = 32 };

/* Fills one hand of the query's branches: every FC_HANDS-th of them, from number `hand` on. */
void fourcolor__recurse_in_hand(const fc_recursion *recursion, unsigned worker,
                                const fc_query *query, double tau, unsigned hand,
                                fc_branch *branches);

/*
 * Narrows the query's value, with leaves where weight times width is below tau. `branches` is NULL,
 * or has all hands filled; the outcome is the same. A stop only makes leaves of all that remains.
 */
void fourcolor__recurse(const fc_recursion *recursion, unsigned worker, fc_query *query, double tau,
                        fc_branch *branches);

#endif
