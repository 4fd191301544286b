/* An instance's edges as sorted neighbour lists without repeats. A loop lists its vertex once. */
#ifndef FC_GRAPH_H
#define FC_GRAPH_H

#include "model/instance.h"
#include "support/run.h"

typedef struct fc_graph {
    uint32_t vertex_count, edge_count, loop_count; /* loops are among the edges */
    uint32_t *first; /* v's neighbours stand at first[v] up to first[v + 1] */
    uint32_t *neighbors;
} fc_graph;

/* A loop over the edges of a large graph fetches what it will need this many steps later. */
enum { FC_LOOK_AHEAD = 24 };

/* Free the graph whatever the status. */
fourcolor_status fourcolor__graph_build(fc_run *run, const fourcolor_instance *instance,
                                        fc_graph *graph);
void fourcolor__graph_free(fc_run *run, fc_graph *graph);

#endif
