/* The tree of calls for colourings: that of Gamarnik and Katz, and the paper's variant of it. */
#ifndef FC_DECAY_CALLS_H
#define FC_DECAY_CALLS_H

#include "decay/memo.h"
#include "decay/meter.h"

typedef struct fc_call_rules {
    fc_run *run;
    const fc_problem *graph;
    fc_palette palette;
    bool follows_paper;
    bool is_symmetric;   /* no list or activity tells one colour from another */
    fc_states special;   /* the colours that their activities tell apart */
    const uint8_t *pins; /* if not NULL, the vertices below the floor have these colours */
    /* Set by fourcolor__calls_fit. */
    int32_t warm_levels;
    size_t memo_slots;
    size_t status_at, memo_at, frames_at, chances_at, links_at, cuts_at;
} fc_call_rules;

/* Begins a worker's scratch space. */
typedef struct fc_caller {
    const fc_call_rules *rules;
    fc_meter meter;
    fc_memo memo;
    bool has_memo;
    uint32_t floor;
    uint32_t *status; /* by vertex: deleted, or one past the last link that cuts its list, or 0 */
    struct fc_frame *frames;
    fc_chance *chances; /* two rows for each frame */
    struct fc_link *links;
    uint8_t *cuts; /* the colour that each frame is cutting */
    fc_chance result[FOURCOLOR_MAX_COLORS];
} fc_caller;

size_t fourcolor__calls_fit(fc_call_rules *rules, const fc_load *load);
fourcolor_status fourcolor__calls_start(const fc_call_rules *rules, fc_caller *caller);

/* Sets the query's work, and `root`, which points into the scratch space. */
fourcolor_status fourcolor__call(fc_caller *caller, fc_query *query, fc_junction *root);

#endif
