/* Lowers tau until a set of queries is narrow enough, and lands close to that width. */
#ifndef FC_FLOW_REFINE_H
#define FC_FLOW_REFINE_H

#include "flow/tables/recursion.h"

/* Widths usually fall like this power of the work. In small graphs they are slower. */
#define FC_WIDTH_POWER 0.52

typedef struct fc_refinement {
    const fc_recursion *recursion;
    fc_query *queries;
    size_t count;
    double tau;                   /* the last one used; 0 before the first */
    double level_work;            /* of the last tau, for all these queries */
    double work;                  /* in all */
    double tau_power, work_power; /* by which the width has lately followed them */
    bool is_spent;                /* a lower tau would gain little, because of exits or rounding */
} fc_refinement;

/* In a small graph the recursion simply ends, after about this much work. */
static inline double fc_exhaustive_work(const fc_task *task)
{
    return 1e-7 * (1 + 20.0 * task->target_count) *
           pow(2.5, fc_min(task->problem->vertex_count, 200));
}

/*
 * The most that a pass may take. A forecast may be far too low, so even an uncapped pass ends in
 * time to correct it. Each target gets an even part, although a few may need nearly all the work.
 */
static inline double fc_pass_allowance(const fc_task *task, const fc_goal *goal, double forecast)
{
    return fc_min(goal->pass_work, (5 * forecast + 0.1) * sqrt(1.0 + task->target_count));
}

/* The weighted sum of the widths. */
double fourcolor__queries_width(const fc_query *queries, size_t count);

/* Ends at the width, or when spent, or when `work` nears `most_work`. Values are always true. */
fourcolor_status fourcolor__refine(fc_refinement *refinement, double width, double most_work);

#endif
