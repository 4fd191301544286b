/* Which tables of the whole graph to build, and what they and the recursion will then cost. */
#ifndef FC_FLOW_WHOLE_FORECAST_H
#define FC_FLOW_WHOLE_FORECAST_H

#include "flow/tables/tables.h"

typedef struct fc_whole_model {
    const fc_task *task;
    const fc_ground *ground;
    double hardness;   /* the width that the recursion leaves after a second */
    double work_power; /* by which that width falls */
    double openness;   /* as in fc_staged_count */
    double last_work;  /* of the recursion in the last pass; 0 before the first */
} fc_whole_model;

/* For all shards together. */
typedef struct fc_whole_forecast {
    const fc_table_effort *effort;
    double handicap; /* by which these tables multiply the recursion's work */
    double work;     /* INFINITY if no tables fit the memory */
    double width;
} fc_whole_forecast;

/* A first guess, from the number of short cycles and of sinks. */
fourcolor_status fourcolor__whole_model(const fc_task *task, const fc_ground *ground,
                                        fc_whole_model *model);

/* Replaces the guess by what a shard's pass did. A `work_power` of 0 is unknown. */
void fourcolor__whole_measure(fc_whole_model *model, const fc_whole_forecast *pass, double width,
                              double recursion_work, double work_power);

/* The tables that end narrowest for a shard's `most_work`, or soonest if several reach the width.
 */
fc_whole_forecast fourcolor__whole_forecast(const fc_whole_model *model, double width,
                                            double most_work);

#endif
