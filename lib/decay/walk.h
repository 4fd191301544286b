/*
 * The walk over the tree of self-avoiding paths, for independent sets and matchings. It bounds the
 * odds that a vertex is in. See docs/decay-two-state.md.
 */
#ifndef FC_DECAY_WALK_H
#define FC_DECAY_WALK_H

#include "decay/meter.h"
#include "decay/tails.h"
#include "decay/two_state.h"

/* Small degrees are classes of their own, and the others go by their number of bits. */
enum { FC_OWN_CLASSES = 32, FC_DEGREE_CLASSES = FC_OWN_CLASSES + 27 };

static inline unsigned fc_degree_class(uint32_t degree)
{
    return degree < FC_OWN_CLASSES ? degree : FC_OWN_CLASSES + 26 - (unsigned)__builtin_clz(degree);
}

typedef struct fc_degree_rule {
    /* At a leaf of this degree or less: the odds of being in, and the chance of being out. */
    fc_pair odds, out;
    int32_t cost; /* the depth that a step to the children takes */
} fc_degree_rule;

typedef struct fc_walk_rules {
    fc_run *run;
    const fc_problem *graph;
    bool is_matching;
    double activity;
    fc_degree_rule by_class[FC_DEGREE_CLASSES];
    /* Set by fourcolor__walk_fit. */
    bool has_tails; /* at some depth */
    int32_t warm_levels, relay_level;
    fc_tail_shelf shelves[FC_TALLEST_TAIL + 1];
    size_t marks_at, frames_at, children_at;
} fc_walk_rules;

/* Begins a worker's scratch space. */
typedef struct fc_walker {
    const fc_walk_rules *rules;
    fc_meter meter;
    uint32_t floor;
    fc_pair *relay;
    uint32_t part, branches; /* those met so far at the relay's level */
} fc_walker;

/* A relay holds the first so many branches at one level, and the last part walks any others. */
enum { FC_RELAYED_BRANCHES = 4096 };

size_t fourcolor__walk_fit(fc_walk_rules *rules, const fc_load *load);
fourcolor_status fourcolor__walk_start(const fc_walk_rules *rules, fc_walker *walker);

/* Sets the query's work, and true bounds on the odds. */
fourcolor_status fourcolor__walk(fc_walker *walker, fc_query *query, fc_pair *odds);

#endif
