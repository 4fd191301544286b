/* Sums over all walks from each slot, by sweeps in linear time (docs/flow-walks.md). */
#ifndef FC_FLOW_REACH_H
#define FC_FLOW_REACH_H

#include "flow/walks/network.h"

/*
 * Sets the reach of every slot of the whole network, and its walk sum to the sinks, for the lifts
 * that the nodes have. If the sums diverge or converge too slowly, it sets `*converges` to false.
 */
fourcolor_status fourcolor__reach_solve(fc_run *run, fc_network *network, bool *converges);

/* Lowers both for the network left at `time`. They then hold for that time and later ones only. */
fourcolor_status fourcolor__reach_tighten(fc_run *run, fc_network *network, uint32_t time,
                                          unsigned sweeps);

/* The walk sum to the sinks from a slot that may itself lead to one. */
static inline double fc_to_sinks(const fc_network *network, uint32_t node, unsigned port,
                                 uint32_t time)
{
    const uint32_t across = network->nodes[node].across[port];
    if (network->has_sinks && fc_edge_remains(fc_slot(node, port), across, time)) {
        return network->to_sinks[node][port];
    }
    return across == FC_TO_SINK;
}

#endif
