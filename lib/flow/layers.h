/* A graph of degree at most 3, or the ball around its first vertex, numbered breadth-first. */
#ifndef FC_FLOW_LAYERS_H
#define FC_FLOW_LAYERS_H

#include "model/method.h"

typedef struct fc_layered_vertex {
    uint32_t neighbors[3];
    uint32_t depth;
    uint8_t degree;
    uint8_t missing; /* a bit for each of the first four colours that its list lacks */
} fc_layered_vertex;

typedef struct fc_layers {
    fc_layered_vertex *vertices; /* to be released, after a failure too */
    uint32_t count;
    uint32_t exits; /* edges that leave the ball, and are left out */
    bool has_lists;
} fc_layers;

/* Takes `count` vertices of the problem, or all if it has fewer. */
fourcolor_status fourcolor__layers_build(fc_run *run, const fc_problem *problem, uint32_t count,
                                         fc_layers *layers);

/* A ball this large tells a graph with short cycles everywhere from one that is locally a tree. */
enum { FC_TELLING_BALL = 1000 };

static inline bool fc_is_nearly_tree(const fc_layers *ball)
{
    return ball->exits > ball->count / 2;
}

#endif
