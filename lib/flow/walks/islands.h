/*
 * The nodes on short cycles, if reductions take them apart once they are cut from the rest. They
 * then go last, and their own terms are known exactly (docs/flow-gadgets.md).
 */
#ifndef FC_FLOW_ISLANDS_H
#define FC_FLOW_ISLANDS_H

#include "flow/walks/network.h"

/*
 * Numbers the island nodes from 1 in `number`, which is 0 for all others, and adds their terms to
 * the network's base. There may be none.
 */
fourcolor_status fourcolor__find_islands(fc_run *run, fc_network *network, uint32_t *number,
                                         uint32_t *count);

/* The islands alone, with their lifts. It borrows all from the network but `nodes`. */
fourcolor_status fourcolor__cut_out_islands(fc_run *run, const fc_network *network,
                                            fc_network *islands);

#endif
