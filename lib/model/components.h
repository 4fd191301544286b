/* The last step of normalising: what remains of the graph becomes the layout's problems. */
#ifndef FC_COMPONENTS_H
#define FC_COMPONENTS_H

#include "model/graph.h"
#include "model/normalize.h"

/* The mark of a vertex that has gone into the factor. */
#define FC_GONE UINT32_MAX

/*
 * `degree` holds each remaining vertex's degree among them, at least 1, or FC_GONE. It and
 * `scratch`, which has room for every vertex, are used up.
 */
fourcolor_status fourcolor__split_components(fc_run *run, const fc_graph *graph, uint32_t *degree,
                                             uint32_t *scratch, fc_layout *layout);

#endif
