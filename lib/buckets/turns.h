/* Gives the buckets turns in which few factors wait at a time (docs/buckets.md). */
#ifndef FC_BUCKETS_TURNS_H
#define FC_BUCKETS_TURNS_H

#include "buckets/schedule.h"

/*
 * Makes the schedule's buckets from a draft, which has one for each vertex but the reference. Its
 * scopes hold vertices in any order, and form no cycle.
 */
fourcolor_status fourcolor__give_turns(fc_run *run, const fc_bucket *draft, fc_schedule *schedule);

#endif
