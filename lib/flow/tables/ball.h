/* One term or one marginal, solved in a ball. Balls come in a ladder of sizes. */
#ifndef FC_FLOW_BALL_H
#define FC_FLOW_BALL_H

#include "flow/tables/queries.h"

/* Past the largest size that is allowed, a higher rung only buys more recursion. */
enum { FC_RUNGS = 32 };

uint32_t fourcolor__ball_size(unsigned rung, uint32_t largest);

/* The memory that one worker needs, and the most vertices for which `bytes` suffice, or 0. */
size_t fourcolor__ball_bytes(const fc_ground *ground, uint32_t size);
uint32_t fourcolor__largest_ball(const fc_ground *ground, size_t bytes);

/* A forecast of one solve. */
double fourcolor__ball_work(unsigned rung, uint32_t largest);

/* A region for each worker, for as many as the memory allows balls of this size. */
typedef struct fc_region_pool {
    fc_region *regions;
    unsigned workers;
} fc_region_pool;

/* After a failure it must still be closed. */
fourcolor_status fourcolor__pool_open(fc_run *run, const fc_ground *ground, uint32_t size,
                                      size_t most_workers, fc_region_pool *pool);
void fourcolor__pool_close(fc_run *run, fc_region_pool *pool);

typedef struct fc_ball_solve {
    unsigned rung;
    uint32_t largest;
    double extra_work; /* that the recursion may take beyond its usual share */
    /* On return: the work taken, and whether no higher rung can gain anything. */
    double work;
    bool is_final;
} fc_ball_solve;

/* Narrows C, and stops early at this width. `region` is scratch space with room for the ball. */
fourcolor_status fourcolor__ball_term(fc_run *run, fc_region *region, uint32_t term, double width,
                                      fc_ball_solve *solve, fc_interval *c);

/* Narrows one target of the answer. */
fourcolor_status fourcolor__ball_marginal(const fc_task *task, unsigned workers, fc_region *region,
                                          size_t target, const fc_goal *goal, fc_ball_solve *solve,
                                          fc_answer *answer);

#endif
