/*
 * Upper bounds that hold in every subgraph of a region (docs/flow-tables.md). A slot stands for
 * the corner across it, so the two ways on from a corner lie side by side.
 */
#ifndef FC_FLOW_TABLES_H
#define FC_FLOW_TABLES_H

#include "flow/tables/pair.h"
#include "flow/tables/region.h"
#include "flow/tables/survey.h"

/* The rounding margins of the tables allow for the first; the second keeps polls close. */
enum { FC_MOST_TABLE_VERTICES = 10000, FC_MOST_SKETCH_VERTICES = 250000 };

typedef struct fc_table_effort {
    float settled;   /* sweeps for E and O end when the mean entry falls by less than this */
    unsigned passes; /* for K and F; with none they are G and S */
    float lightness; /* crossings below this, divided by the number of slots, are lumped */
    /* If positive, a survey with this threshold replaces all that. The region must have no exits.
     */
    float threshold;
    bool by_parity; /* the passes find K for each parity, at twice the cost */
} fc_table_effort;

typedef struct fc_tables {
    const fc_region *region;
    size_t stride;
    fc_pair *pairs;   /* at slot * stride + slot; symmetric */
    fc_sketch sketch; /* in place of the pairs, if those are NULL */
    float *step;      /* by corner; admissible */
    float *to_sink;   /* S, by slot */
    float *frozen;    /* F, by slot */
    bool has_sinks;   /* in the region or beyond its exits */
    double work;      /* that the last build took */
} fc_tables;

/* Forecasts for a region of this many vertices, built by one worker. */
size_t fourcolor__tables_bytes(uint32_t vertices, const fc_table_effort *effort);
double fourcolor__tables_work(uint32_t vertices, const fc_table_effort *effort);

/* Room for a region of up to `vertices`. After a failure it must still be released. */
fourcolor_status fourcolor__tables_reserve(fc_run *run, uint32_t vertices,
                                           const fc_table_effort *effort, fc_tables *tables);
void fourcolor__tables_release(fc_run *run, fc_tables *tables);

/*
 * `known_steps`, by the ground's corner, are admissible in a graph that holds the region's; with
 * NULL the steps are found and certified here.
 */
fourcolor_status fourcolor__tables_build(fc_run *run, unsigned workers, const fc_region *region,
                                         const fc_table_effort *effort, const float *known_steps,
                                         fc_tables *tables);

#endif
