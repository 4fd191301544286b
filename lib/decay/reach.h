/*
 * How far one vertex, the source, can reach: a bound on the slope at the child of each arc, which
 * holds whatever a walk has marked. See docs/decay-centered.md.
 */
#ifndef FC_DECAY_REACH_H
#define FC_DECAY_REACH_H

#include "decay/arcs.h"

/* Masses are integers, so that they add without rounding. This one is 1. */
enum { FC_UNIT_MASS = 1 << 24 };
/* An entry of the queue is twice an arc that leads away from the source, plus a sign. */
enum { FC_QUEUE_LENGTH = 1 << 15, FC_QUEUEABLE_ARCS = INT32_MAX };

/* A bound on the sum of the step factors to so many children, or 1 if none is below that. */
double fourcolor__decay_rate(const fc_rules *rules, uint32_t children);

/* Of one arc, by the sign of the slope: FC_LO for negative and FC_HI for positive. */
typedef struct fc_masses {
    uint32_t arrived[2];
    uint32_t held[2]; /* the part that has not been pushed on */
} fc_masses;

typedef struct fc_reach {
    const fc_rules *rules;
    const uint32_t *first;
    const fc_arc *arcs;
    uint32_t step;     /* the rate for one child, as a mass */
    double echo;       /* the sum of the positive powers of the rate for all children */
    fc_masses *masses; /* by the arc back from the child; all 0 between spreads */
    uint32_t *queue;   /* of FC_QUEUE_LENGTH entries */
    /* Set by a spread. */
    uint32_t source, queued, steps;
    double scale;  /* the slope that the least mass stands for */
    double beyond; /* the slope that the held masses can cause anywhere */
} fc_reach;

/* All but the two arrays. The rate for all children of a vertex must be below 1. */
fc_reach fourcolor__reach_on(const fc_problem *graph, const fc_arc *arcs);

/*
 * Spreads from `source`, for walks from `root` after the first `cuts` arcs are cut, and aims to
 * leave no more than `beyond`.
 */
void fourcolor__spread_masses(fc_reach *reach, uint32_t source, uint32_t root, uint32_t cuts,
                              double beyond);

/* Takes back the last spread. */
void fourcolor__clear_masses(fc_reach *reach);

/* Starts to fetch all that a step to the arc's child reads, so that the cache misses overlap. */
static inline void fc_prefetch_child(const fc_reach *reach, const fc_arc *arc)
{
    __builtin_prefetch(&reach->first[arc->child]);
    __builtin_prefetch(&reach->arcs[arc->back]);
    __builtin_prefetch(&reach->masses[arc->back]);
}

/* What an arc's own masses add to `beyond`, in the bounds on minus the slope and the slope. */
static inline fc_pair fc_own_reach(const fc_reach *reach, const fc_arc *arc)
{
    const uint32_t *arrived = reach->masses[arc->back].arrived;
    return (fc_pair){arrived[FC_LO], arrived[FC_HI]} * fc_both(reach->scale);
}

#endif
