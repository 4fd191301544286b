/*
 * What a method solves: one connected simple graph, of two vertices or more, with no pins or loops
 * left. Vertices keep the order that they had in the instance.
 */
#ifndef FC_PROBLEM_H
#define FC_PROBLEM_H

#include "model/rules.h"

typedef struct fc_problem {
    const fc_rules *rules;
    uint32_t vertex_count, edge_count, max_degree;
    const uint32_t *first;     /* v's neighbours stand at first[v] up to first[v + 1] */
    const uint32_t *neighbors; /* ascending for each vertex */
    const fc_states *lists;    /* colourings only, two colours or more each; NULL if all are full */
    const uint32_t *origin;    /* each vertex's number in the instance */
} fc_problem;

static inline uint32_t fc_degree(const fc_problem *problem, uint32_t vertex)
{
    return problem->first[vertex + 1] - problem->first[vertex];
}

static inline const uint32_t *fc_neighbors(const fc_problem *problem, uint32_t vertex)
{
    return problem->neighbors + problem->first[vertex];
}

/* Where `neighbor` stands among the vertex's neighbours, of which it must be one. */
static inline uint32_t fc_place_among(const fc_problem *problem, uint32_t vertex, uint32_t neighbor)
{
    uint32_t place = 0;
    while (fc_neighbors(problem, vertex)[place] != neighbor) {
        place++;
    }
    return place;
}

static inline fc_states fc_list(const fc_problem *problem, uint32_t vertex)
{
    return problem->lists ? problem->lists[vertex] : fc_all_states(problem->rules);
}

#endif
