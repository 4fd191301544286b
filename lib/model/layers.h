/*
 * A problem's sites, or a ball of them, numbered breadth-first. The sites are its vertices, or for
 * matchings its edges. Two sites are neighbours if they constrain one another.
 */
#ifndef FC_LAYERS_H
#define FC_LAYERS_H

#include "model/method.h"

enum { FC_MOST_SITE_DEGREE = 8 };

typedef struct fc_layered_vertex {
    uint32_t neighbors[FC_MOST_SITE_DEGREE];
    uint32_t depth;
    uint8_t degree;
    uint8_t missing; /* a bit for each of the first four colours that its list lacks */
} fc_layered_vertex;

typedef struct fc_layers {
    fc_layered_vertex *vertices; /* to be released, after a failure too */
    uint32_t count;
    uint32_t exits; /* edges that leave the ball, and are left out */
    const fc_problem *problem;
} fc_layers;

static inline uint32_t fc_site_count(const fc_problem *problem)
{
    return problem->rules->model == FOURCOLOR_MATCHINGS ? problem->edge_count
                                                        : problem->vertex_count;
}

static inline uint32_t fc_most_site_degree(const fc_problem *problem)
{
    return problem->rules->model == FOURCOLOR_MATCHINGS ? 2 * (problem->max_degree - 1)
                                                        : problem->max_degree;
}

/* Takes `count` sites, or all if there are fewer. None may have over FC_MOST_SITE_DEGREE. */
fourcolor_status fourcolor__layers_build(fc_run *run, const fc_problem *problem, uint32_t count,
                                         fc_layers *layers);

/* A ball this large tells a graph with short cycles everywhere from one that is locally a tree. */
enum { FC_TELLING_BALL = 1000 };

static inline bool fc_is_nearly_tree(const fc_layers *ball)
{
    return ball->exits > ball->count / 2 * (fc_most_site_degree(ball->problem) > 4 ? 2 : 1);
}

#endif
