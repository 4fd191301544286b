/* A count in stages, each with tables of the graph that is left when it starts. */
#ifndef FC_FLOW_STAGES_H
#define FC_FLOW_STAGES_H

#include "flow/tables/queries.h"

typedef struct fc_staged_count {
    const fc_ground *ground;
    const fc_share *share;
    fc_table_effort effort;
    double width, most_work;
    double openness; /* 1 in a random graph, where far edges matter most; towards 0 in a lattice */
    fc_interval *c;  /* by term of the share; narrowed in place */
    /* On return: the recursion's work, how the width followed it, and if more is in vain. */
    double recursion_work, work_power;
    bool is_spent;
} fc_staged_count;

size_t fourcolor__stages_bytes(const fc_ground *ground, const fc_table_effort *effort);

fourcolor_status fourcolor__count_in_stages(fc_run *run, fc_staged_count *count);

#endif
