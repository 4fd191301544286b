/* Exact reductions (docs/flow-gadgets.md): parts behind at most three edges become single nodes. */
#ifndef FC_FLOW_REDUCE_H
#define FC_FLOW_REDUCE_H

#include "flow/walks/network.h"

/* Nodes that are merged away stay in place, without edges. Nodes with a sink are never merged. */
fourcolor_status fourcolor__reduce(fc_run *run, fc_network *network);

#endif
