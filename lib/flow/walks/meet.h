/*
 * The sum over walks between two nodes, from a search around each (docs/flow-walks.md). Walks are
 * spread from one end and then gathered from the other, as long as they weigh enough.
 */
#ifndef FC_FLOW_MEET_H
#define FC_FLOW_MEET_H

#include "flow/walks/network.h"

/* The first steps of the walks from a node, by the port that they leave. */
typedef struct fc_ends {
    uint32_t node;
    double weight[3];
} fc_ends;

/* One thread's scratch space, with what the last spread left in it. */
typedef struct fc_meeting {
    _Alignas(64) const fc_network *network;
    bool of_means; /* whether walks take the signed mean steps, or their bounds */
    bool is_wide;
    double threshold;
    uint32_t capacity;
    uint32_t room, shift;  /* the visits that the part of `places` in use can hold, and its hash */
    uint32_t *places;      /* a hash table of indices into `visits` */
    uint32_t ready;        /* the places that have ever been in use; the rest are not yet zeroed */
    uint32_t usual_visits; /* the most of the last few spreads */
    struct fc_visit *visits;
    struct fc_walk *walks;
    fc_ends far;
    uint32_t time, visit_count, spread_steps;
    double most_left; /* the largest weight that the spread left on one slot */
} fc_meeting;

typedef struct fc_met {
    double found;
    double tail; /* bounds the distance from `found` to the whole sum, rounding included */
    /* For forecasts: the steps taken, and the tail as the search's own decay suggests it. */
    double steps, likely_tail;
} fc_met;

/* Scratch space for as many workers as the run has and its memory allows. */
typedef struct fc_meetings {
    fc_meeting *of_worker;
    unsigned workers;
} fc_meetings;

fourcolor_status fourcolor__meetings_open(fc_run *run, const fc_network *network, bool of_means,
                                          double threshold, fc_meetings *meetings);

/* Accepts meetings that failed to open. */
void fourcolor__meetings_close(fc_run *run, fc_meetings *meetings);

/* For the next spread. The threshold is no lower than the one that the meeting was opened with. */
void fourcolor__meeting_aim(fc_meeting *meeting, double threshold);

void fourcolor__spread(fc_meeting *meeting, const fc_ends *far, uint32_t time);

/* The walks from `near` to the end last spread from, weighed by their first steps at both ends. */
fc_met fourcolor__gather(fc_meeting *meeting, const fc_ends *near);

/* The work of this many steps, which wait longer for memory in a large network. */
double fourcolor__meeting_work(const fc_network *network, double steps);

#endif
