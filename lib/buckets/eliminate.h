/* Bounds on Z by summing out one site after another (docs/buckets.md). */
#ifndef FC_BUCKETS_ELIMINATE_H
#define FC_BUCKETS_ELIMINATE_H

#include "buckets/schedule.h"

/*
 * Encloses ln Z for the schedule's edges, lists and activity, with one thread for each end. An end
 * is infinite if a stop came first, or if its cells came near underflow.
 */
fourcolor_status fourcolor__eliminate(fc_run *run, const fc_schedule *schedule, fc_interval *ln);

#endif
