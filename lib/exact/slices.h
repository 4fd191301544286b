/*
 * A slice fixes the states of the sliced variables. Of the slices that differ only by renaming
 * states within their classes, one is visited, and its multiplicity stands for the rest.
 */
#ifndef FC_SLICES_H
#define FC_SLICES_H

#include "exact/network.h"

enum { FC_MAX_SLICED = 1024 };

typedef struct fc_slicing {
    uint32_t count;
    uint32_t *variables; /* by level */
    uint32_t *level_of;  /* by variable; FC_NONE if it is not sliced */
} fc_slicing;

static inline bool fc_is_sliced(const fc_slicing *slicing, uint32_t variable)
{
    return slicing->level_of[variable] != FC_NONE;
}

static inline void fc_slice_on(fc_slicing *slicing, uint32_t variable)
{
    slicing->level_of[variable] = slicing->count;
    slicing->variables[slicing->count++] = variable;
}

typedef struct fc_level {
    fc_states used; /* at the levels before this one */
    fc_states untried;
} fc_level;

typedef struct fc_slice {
    const fc_network *network;
    const fc_slicing *slicing;
    uint8_t *states;  /* by level */
    fc_level *levels; /* one more than there are; levels[0].used is 0 */
    size_t steps;
} fc_slice;

/* The states that a variable may take beside those of the first `depth` levels. */
fourcolor_status fourcolor__allowed_states(const fc_slice *slice, uint32_t depth, uint32_t variable,
                                           fc_states *states);

/* Visits each way to fix the levels `from` up to `to`, after those before them. */
fourcolor_status fourcolor__walk_slices(fc_slice *slice, uint32_t from, uint32_t to,
                                        fourcolor_status (*visit)(void *), void *context);

/* A slice's multiplicity is the product of this over its levels. */
static inline unsigned fc_level_multiplicity(const fc_slice *slice, uint32_t level)
{
    const fc_network *network = slice->network;
    const unsigned state = slice->states[level];
    const fc_states unused = ~slice->levels[level].used;
    return unused >> state & 1 ? fc_state_count(network->classes[network->class_of[state]] & unused)
                               : 1;
}

/*
 * Estimates, from a sample of at most `sample` at each level, the ways to fix the first 0, 1, ...,
 * slicing->count levels. The estimates are exact as long as the ways fit the sample.
 */
fourcolor_status fourcolor__estimate_slices(const fc_network *network, const fc_slicing *slicing,
                                            size_t sample, double *ways);

#endif
