/*
 * Chooses the order of elimination and each bucket's scope, from estimates of the couplings
 * (docs/buckets.md). Any schedule whose scopes hold the edges gives true bounds.
 */
#ifndef FC_BUCKETS_SCHEDULE_H
#define FC_BUCKETS_SCHEDULE_H

#include "buckets/cells.h"
#include "model/layers.h"

enum { FC_MOST_SCOPE = 19 };

/* Sites are named by their turns. */
typedef struct fc_bucket {
    uint32_t scope[FC_MOST_SCOPE]; /* later sites, ascending */
    uint32_t edges;                /* a bit for each site of the scope that is a neighbour */
    uint8_t size;
    uint8_t missing; /* a bit for each colour that its list lacks, counted from the reference's */
} fc_bucket;

typedef struct fc_policy {
    double price; /* the coupling that is worth dropping to save one cell */
    bool sweeps;  /* whether the inner layers tend to go first */
} fc_policy;

/* What a schedule comes to, for each site. */
typedef struct fc_estimate {
    fc_policy policy;
    double dropped; /* coupling, which is about the width of ln Z */
    double cells;   /* of the buckets' products */
    double waiting; /* the most cells that are held at one time */
} fc_estimate;

typedef struct fc_schedule {
    fc_bucket *buckets; /* by turn; to be released, after a failure too */
    uint32_t count;
    double activity; /* of an occupied site, or 0 if the states are four colours */
    /* With lists, one more site has the last turn, and ends every other scope. */
    bool has_reference;
    fc_estimate estimate;
} fc_schedule;

static inline bool fc_has_colors(const fc_schedule *schedule)
{
    return schedule->activity == 0;
}

/* Of a table on one site and `later` more. A first colour takes none, as it is always 0. */
static inline unsigned fc_table_bits(const fc_schedule *schedule, unsigned later)
{
    return fc_has_colors(schedule) ? 2 * later : later + 1;
}

/* For each site: what drawing a schedule up needs at most, the layers included. */
enum { FC_SCHEDULING_BYTES = 350 };

fourcolor_status fourcolor__schedule_buckets(fc_run *run, const fc_layers *layers, fc_policy policy,
                                             fc_schedule *schedule);

#endif
