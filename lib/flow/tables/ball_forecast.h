/* What balls will cost, judged from a few small ones. Nothing here enters a certificate. */
#ifndef FC_FLOW_BALL_FORECAST_H
#define FC_FLOW_BALL_FORECAST_H

#include "flow/tables/ball.h"

enum { FC_SORTED_RUNGS = 6 };

typedef struct fc_ball_model {
    uint32_t largest;
    double width;     /* of the whole answer, on the rung of the larger samples */
    double ratio;     /* by which each rung multiplies that width */
    double last_rung; /* the first whose ball is the whole graph, or infinity */
    /* By rung, the last standing for all above: the targets, or as many classes as would cost the
     * same. */
    double solves[FC_SORTED_RUNGS];
    double sorted; /* terms */
    double floor;  /* work that any pass takes */
} fc_ball_model;

/* Against a rival that needs less than this, balls are not worth sampling. */
double fourcolor__least_ball_work(const fc_task *task, bool is_bipartite);

fourcolor_status fourcolor__ball_model(const fc_task *task, const fc_ground *ground,
                                       uint32_t largest, fc_ball_model *model);

/* The work for a width, over all shards, and the width for that work. */
double fourcolor__ball_forecast(const fc_ball_model *model, double width);
double fourcolor__ball_reach(const fc_ball_model *model, double work);

#endif
