/*
 * Chooses the order of elimination and each bucket's scope, from estimates of the couplings
 * (docs/flow-buckets.md). Any schedule whose scopes hold the edges gives true bounds.
 */
#ifndef FC_FLOW_SCHEDULE_H
#define FC_FLOW_SCHEDULE_H

#include "flow/buckets/cells.h"
#include "flow/layers.h"

/* Vertices are named by their turns. */
typedef struct fc_bucket {
    uint32_t scope[FC_MOST_AXES]; /* later vertices, ascending */
    uint8_t size;
    uint8_t missing; /* a bit for each colour that its list lacks, counted from the reference's */
    uint16_t edges;  /* a bit for each vertex of the scope that is a neighbour */
} fc_bucket;

typedef struct fc_policy {
    double price; /* the coupling that is worth dropping to save one cell */
    bool sweeps;  /* whether the inner layers tend to go first */
} fc_policy;

/* What a schedule comes to, for each vertex. */
typedef struct fc_estimate {
    fc_policy policy;
    double dropped; /* coupling, which is about the width of ln Z */
    double cells;   /* of the buckets' products */
    double waiting; /* the most cells that are held at one time */
} fc_estimate;

typedef struct fc_schedule {
    fc_bucket *buckets; /* by turn; to be released, after a failure too */
    uint32_t count;
    /* With lists, one more vertex has the last turn, and ends every other scope. */
    bool has_reference;
    fc_estimate estimate;
} fc_schedule;

/* For each vertex: what drawing a schedule up needs at most, the layers included. */
enum { FC_SCHEDULING_BYTES = 300 };

fourcolor_status fourcolor__schedule_buckets(fc_run *run, const fc_layers *layers, fc_policy policy,
                                             fc_schedule *schedule);

#endif
