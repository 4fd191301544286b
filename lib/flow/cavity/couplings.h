/* What one node does to a walker: the local bounds of docs/flow-cavity.md, all rounded up. */
#ifndef FC_FLOW_COUPLINGS_H
#define FC_FLOW_COUPLINGS_H

#include "flow/cavity/field.h"

/* By port. One without an edge has a shed of 1, and 0 for the rest. */
typedef struct fc_coupling {
    float root[3]; /* of the edge's strength */
    float pull[3], shed[3], swing[3];
    float hit;
    float worst_lift;   /* holds with two edges left, whatever the rest of the network does */
    float largest_step; /* without the lift; the node's kind holds its steps as shares of this */
} fc_coupling;

/* Fills the couplings, by node, and gives the field's network its steps. */
fourcolor_status fourcolor__couple(fc_field *field, fc_coupling *couplings, double *residual);

#endif
