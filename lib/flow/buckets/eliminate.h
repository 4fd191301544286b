/* Bounds on Z by summing out one vertex after another (docs/flow-buckets.md). */
#ifndef FC_FLOW_ELIMINATE_H
#define FC_FLOW_ELIMINATE_H

#include "flow/buckets/schedule.h"

/*
 * Encloses ln Z for the schedule's edges and lists, with one thread for each end. An end is
 * infinite if a stop came first, or if its cells came near underflow.
 */
fourcolor_status fourcolor__eliminate(fc_run *run, const fc_schedule *schedule, fc_interval *ln);

#endif
