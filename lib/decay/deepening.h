/* The state of one task, shared by its plans (choice.c, plan.c) and its passes (method.c). */
#ifndef FC_DECAY_DEEPENING_H
#define FC_DECAY_DEEPENING_H

#include "decay/pilot.h"

typedef struct fc_deepening {
    fc_engine engine;
    fc_problem *relabelled; /* or NULL */
    fc_block *blocks;       /* this shard's queries */
    uint32_t block_count;
    int32_t depth_limit;
    fc_pilot pilot;
    /* An effort is a depth, plus the share of the blocks that go one deeper. */
    double effort;   /* of the last whole pass, or -1 */
    fc_tally tally;  /* over the blocks, after it */
    double spent;    /* on passes */
    bool is_checked; /* the pilot has been held against that pass */
    /* The pass planned. */
    double next_effort, goal;
    fc_load load;
    double last_needed, next_needed; /* the work forecast before the last pass, and the next */
} fc_deepening;

/*
 * May replace the open engine. It is asked once, before any pass, since the recursions split Z
 * into different terms.
 */
fourcolor_status fourcolor__choose_recursion(fc_deepening *state, const fc_goal *goal);

/* The engine must be open. */
fourcolor_status fourcolor__plan_decay(fc_deepening *state, const fc_goal *goal, fc_plan *plan);

#endif
