/* Certified bounds on the recursion's denominators, in linear time (docs/flow-walks.md). */
#ifndef FC_FLOW_LIFTS_H
#define FC_FLOW_LIFTS_H

#include "flow/walks/network.h"

/* About what a certified correlation comes to, away from short cycles and sinks. */
#define FC_TYPICAL_CORRELATION 0.02

/* Gives every node the lift for this correlation between its neighbours, and a reach of 0. */
fourcolor_status fourcolor__lifts_guess(fc_run *run, fc_network *network, double correlation);

/* For forecasts: lifts that allow for short cycles and sinks, and the reach that they give. */
fourcolor_status fourcolor__lifts_estimate(fc_run *run, fc_network *network, bool *converges);

/*
 * Finds lifts that hold, with a reach and sums to the sinks that hold for them, unless the walk
 * sums diverge. A lower threshold gives lower lifts. `closed`, unless NULL, gets for each node a
 * bound on the walks that leave it and come back by another port, taken in one direction.
 */
fourcolor_status fourcolor__lifts_certify(fc_run *run, fc_network *network, double threshold,
                                          float *closed, bool *converges);

/* Lowers the steps until they bound the mean steps only. A reach for the whole network still holds.
 */
fourcolor_status fourcolor__lifts_for_means(fc_run *run, fc_network *network);

double fourcolor__lifts_work(const fc_network *network, double threshold);

#endif
