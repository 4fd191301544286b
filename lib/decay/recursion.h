/* What the shared telescoping and deepening need from one model's recursion. */
#ifndef FC_DECAY_RECURSION_H
#define FC_DECAY_RECURSION_H

#include "model/method.h"

enum { FC_MOST_PARTS = 64, FC_LAST_PART = FC_MOST_PARTS };

/* One term of a count, or the marginals of one vertex. */
typedef struct fc_query {
    uint32_t vertex;
    uint32_t floor; /* the vertices below it are gone */
    int32_t depth;
    double allowance; /* of work, past which the answer is FOURCOLOR_OUT_OF_REACH */
    /* By state. NULL asks for the term instead. */
    fc_interval *probability;
    double *estimate;
    /*
     * A long query is split over threads. Each part writes its branches into `relay` and answers
     * nothing; the part FC_LAST_PART then reads them all. NULL if the query is not split.
     */
    void *relay;
    uint32_t part;

    fc_interval ln; /* the term */
    double ln_estimate;
    double work;
} fc_query;

/* What the next queries will be like, for sizing their scratch space. */
typedef struct fc_load {
    int32_t depth; /* the greatest */
    double query_work, total_work;
} fc_load;

typedef struct fc_recursion {
    /* `graph` is the task's problem or a relabelling of it. The model is one block to release. */
    fourcolor_status (*open)(const fc_task *task, const fc_problem *graph, void **model);
    /* Returns the bytes of scratch space for one worker, until the next call. */
    size_t (*fit)(void *model, const fc_load *load);
    fourcolor_status (*start)(const void *model, void *scratch);
    /* What it writes never depends on the queries that this scratch space served before. */
    fourcolor_status (*evaluate)(void *scratch, fc_query *query);
    /* NULL if queries are never split. */
    size_t (*relay_bytes)(const fc_problem *problem);
    /* Of what the terms depend on beside the graph. NULL if there is nothing. */
    uint64_t (*hash)(const void *model);
    /* The work is forecast to grow with the depth by at least this power of the branching. */
    double least_growth;
    /* What the pilot may spend, however little work it forecasts. */
    double least_pilot_work;
    /* Why the interval narrows slowly. */
    const char *(*obstacle)(const fc_problem *problem);
} fc_recursion;

extern const fc_recursion fourcolor__plain_recursion;
extern const fc_recursion fourcolor__coloring_recursion;

/* It serves only the tasks that pass the test. */
extern const fc_recursion fourcolor__centered_recursion;
bool fourcolor__can_center(const fc_task *task);

/* Four colours, degree at most 3 and no activities. */
static inline bool fc_is_paper_case(const fc_problem *problem)
{
    const fc_rules *rules = problem->rules;
    return rules->model == FOURCOLOR_COLORINGS && rules->states == 4 && rules->unit_activities &&
           problem->max_degree <= 3;
}

/* The children of a vertex in a regular graph of the mean degree. */
static inline double fc_branching(const fc_problem *graph)
{
    return 2.0 * graph->edge_count / graph->vertex_count - 1;
}

/* Below this a graph is mostly paths. */
#define FC_LEAST_BRANCHING 1.2

/* The levels, one at least, after which such a graph has about this many branches. */
static inline int32_t fc_levels_for(const fc_problem *graph, double branches)
{
    return (int32_t)fc_max(log(branches) / log(fc_max(fc_branching(graph), FC_LEAST_BRANCHING)), 1);
}

#endif
