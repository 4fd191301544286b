/* How far the terms are from their signed walk sums, in all (docs/flow-thetas.md). */
#ifndef FC_FLOW_THETAS_H
#define FC_FLOW_THETAS_H

#include "flow/walks/cycles.h"

typedef struct fc_theta_effort {
    unsigned levels;
    bool is_tilted;
} fc_theta_effort;

/*
 * Encloses what the shard's nodes add to the sum of ln(1 - term) - ln(1 - signed walk sum). The
 * network has no sinks, and `closed` comes from certifying its lifts. If the bound does not
 * apply, the enclosure is infinite; otherwise each signed walk sum is within FC_ANY_MEAN_SUM.
 */
fourcolor_status fourcolor__bound_thetas(fc_run *run, const fc_network *network,
                                         const float *closed, fc_deal deal, fc_theta_effort effort,
                                         fc_interval *error);

/* The width if all nodes were like a typical one. The lifts may be a guess; the reach is read. */
fourcolor_status fourcolor__forecast_thetas(fc_run *run, const fc_network *network,
                                            fc_theta_effort effort, double *width);

double fourcolor__theta_work(const fc_network *network, fc_theta_effort effort);
size_t fourcolor__theta_bytes(const fc_network *network);

#endif
