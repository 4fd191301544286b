/*
 * The walk of a centred term. Cut edges send their messages, and a branch is followed while it
 * matters to the term. See docs/decay-centered.md.
 */
#ifndef FC_DECAY_CENTERED_WALK_H
#define FC_DECAY_CENTERED_WALK_H

#include "decay/meter.h"
#include "decay/reach.h"
#include "decay/recursion.h"

typedef struct fc_centered_walk {
    fc_reach reach;
    bool is_matching;
    double activity;
    fc_pair leaf_out[FC_MOST_ARCS]; /* by the number of children */
    uint8_t *marks;                 /* all 0 between walks */
    fc_meter meter;
    /* Of the current term. */
    uint32_t cuts;
    double threshold; /* a child that matters less is a leaf */
    fourcolor_status status;
} fc_centered_walk;

/* All but the marks, and the two arrays of the reach. */
fc_centered_walk fourcolor__centered_walk_on(fc_run *run, const fc_problem *graph,
                                             const fc_arc *arcs);

/* True bounds at one vertex. */
typedef struct fc_reading {
    fc_pair out;
    fc_pair slope; /* the negative of its lower bound, and its upper bound */
} fc_reading;

/*
 * The `stake` says how much the chance at the root matters. After a stop, which they leave in
 * `status`, both end soon. The second needs a spread, to which its slope refers.
 */
fc_pair fourcolor__walk_for_chance(fc_centered_walk *walk, uint32_t root, double stake);
fc_reading fourcolor__walk_for_slope(fc_centered_walk *walk, uint32_t root, double stake);

#endif
