/* Forecasts: a sample of the queries, run at growing depths, says how width and work will go on. */
#ifndef FC_DECAY_PILOT_H
#define FC_DECAY_PILOT_H

#include "decay/batch.h"

enum { FC_PILOT_SAMPLES = 32, FC_PILOT_POINTS = 64 };

/* A query this narrow that narrows no further has met the rounding errors. */
#define FC_ROUNDING_WIDTH 1e-9

/* For one query: the mean, or for the width of marginals the greatest. */
typedef struct fc_outlook {
    double width, work;
} fc_outlook;

typedef struct fc_pilot {
    uint32_t sample_count, point_count;
    uint32_t vertices[FC_PILOT_SAMPLES];
    double weights[FC_PILOT_SAMPLES];
    int32_t depths[FC_PILOT_POINTS];
    fc_outlook points[FC_PILOT_POINTS];
    int32_t step;
    bool is_settled;     /* rounding hides whatever lies deeper */
    double least_growth; /* of the work, for each level past the points */
    double next_work;    /* expected of the next point */
    double spent;
} fc_pilot;

/* Both begin afresh, but for what was spent. */
void fourcolor__pilot_spread(fc_pilot *pilot, const fc_task *task);
void fourcolor__pilot_follow(fc_pilot *pilot, uint32_t vertex);

/* Tries to add a point, no deeper than `limit`, for about `allowance` of work at most. */
fourcolor_status fourcolor__pilot_extend(fc_pilot *pilot, const fc_engine *engine, int32_t limit,
                                         double allowance);

/* There must be a point. A fraction stands for that share of the queries one level deeper. */
fc_outlook fourcolor__pilot_outlook(const fc_pilot *pilot, double depth);

#endif
