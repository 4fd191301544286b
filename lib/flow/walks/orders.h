/*
 * The two bounds on a network's share of ln Z. The first order bounds each term by its cycles, in
 * linear time. The second sums the cycles with their signs, and bounds what is left.
 */
#ifndef FC_FLOW_ORDERS_H
#define FC_FLOW_ORDERS_H

#include "flow/walks/thetas.h"

typedef struct fc_walk_effort {
    double lift_threshold, cycle_threshold;
    fc_theta_effort thetas; /* no levels for the first order */
    bool has_preview;       /* for the first order */
} fc_walk_effort;

typedef struct fc_walk_bound {
    fc_interval ln; /* infinite if the walk sums diverge */
    double estimate;
} fc_walk_bound;

/* The second order needs a network without sinks. The bound holds after a stop too. */
fourcolor_status fourcolor__bound_by_walks(fc_run *run, fc_network *network, fc_deal deal,
                                           const fc_walk_effort *effort, fc_walk_bound *bound);

#endif
