/* Terms and marginals, as queries and back (docs/flow.md). */
#ifndef FC_FLOW_QUERIES_H
#define FC_FLOW_QUERIES_H

#include "flow/tables/refine.h"

/* One for each label, unless no sink in the region tells the labels apart. */
static inline size_t fc_queries_per_term(const fc_region *region)
{
    return region->host.sink_count > 0 ? 3 : 1;
}

/* The region must hold the term's edge. */
void fourcolor__term_queries(const fc_region *region, uint32_t term, fc_query *queries);

/* Encloses C, and sets the weights so that the queries' width bounds that of ln(1 - C). */
fc_interval fourcolor__term_value(const fc_region *region, fc_query *queries);

/* The width of ln(1 - C), or a little more. */
static inline double fc_term_width(fc_interval c)
{
    return fc_width(c) / (1 - c.hi);
}

/* The widest of a target's four intervals, as the goal measures it. */
double fourcolor__marginal_width(const fc_answer *answer, size_t target, bool relative);

/* The part of the pass's work for each target that is not yet narrow enough. */
double fourcolor__work_per_target(const fc_answer *answer, size_t targets, const fc_goal *goal);

typedef struct fc_marginal_effort {
    double width, most_work;
    bool relative;
    double work, work_power; /* on return, as in fc_refinement */
    bool is_spent;           /* on return: these tables can give little more */
} fc_marginal_effort;

/* Narrows one target of the answer, which is this vertex of the region and has no exit. */
fourcolor_status fourcolor__narrow_marginal(const fc_recursion *recursion, uint32_t vertex,
                                            fc_marginal_effort *effort, fc_answer *answer,
                                            size_t target);

/* Without sinks the colours are alike. */
void fourcolor__narrow_to_quarters(fc_answer *answer, size_t targets);

#endif
