/* Each order has a ladder of efforts, whose rungs are forecast from samples as they are needed. */
#ifndef FC_FLOW_RUNGS_H
#define FC_FLOW_RUNGS_H

#include "flow/walks/orders.h"

enum { FC_MOST_RUNGS = 64 };

/* Work and widths are for all shards together. */
typedef struct fc_rung {
    fc_walk_effort effort;
    double work;
    double width;       /* that the pass is unlikely to exceed */
    double lucky_width; /* that it may reach */
    double floor;       /* that no higher rung is likely to pass */
} fc_rung;

typedef struct fc_ladder {
    fc_rung rungs[FC_MOST_RUNGS];
    unsigned count;
    bool is_complete;
} fc_ladder;

typedef struct fc_forecaster {
    fc_run *run;
    fc_network *network;
    uint32_t shards;
    bool has_lifts, has_reach; /* as guesses. A pass spoils both. */
    fc_ladder orders[2];
} fc_forecaster;

/* Adds a rung towards this width to the ladder of order 0 or 1, or finds the ladder complete. */
fourcolor_status fourcolor__add_rung(fc_forecaster *forecaster, unsigned order, double width);

/* The work of that rung at least, known without a sample. */
double fourcolor__next_rung_work(const fc_forecaster *forecaster, unsigned order);

#endif
