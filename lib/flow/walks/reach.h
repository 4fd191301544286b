/* Sums over all walks from each slot, by sweeps in linear time (docs/flow-walks.md). */
#ifndef FC_FLOW_REACH_H
#define FC_FLOW_REACH_H

#include "flow/walks/network.h"

/* Covers the rounding of a few operations on positive doubles, and of the conversion. */
static inline float fc_float_above(double x)
{
    return (float)(x * (1 + 4.0 * FC_FLOAT_ROUNDOFF) + 0x1p-60);
}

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

/* Weight that walks lose at the nodes that they enter, in a network without sinks. */
typedef struct fc_leaks {
    float (*at_forks)[3]; /* by node and port of entry; lost only while both ways on remain */
    double anywhere;
    float (*sums)[3]; /* by node and port: bounds all that the walks which leave there lose */
} fc_leaks;

/* Sets the sums, to within about `settled` times the reach, which must be solved. */
fourcolor_status fourcolor__leaks_solve(fc_run *run, fc_network *network, const fc_leaks *leaks,
                                        double settled);

fourcolor_status fourcolor__leaks_tighten(fc_run *run, fc_network *network, const fc_leaks *leaks,
                                          uint32_t time, unsigned sweeps);

/* What the walks that enter a node at this slot lose, there and later. It is not rounded up. */
static inline double fc_leaked(const fc_network *network, const fc_leaks *leaks, uint32_t entry,
                               uint32_t time)
{
    const uint32_t node = fc_node_of(entry);
    const unsigned one = fc_next_port(fc_port_of(entry));
    const unsigned other = fc_previous_port(fc_port_of(entry));
    const uint32_t *across = network->nodes[node].across;
    const double has_one = fc_edge_remains(fc_slot(node, one), across[one], time);
    const double has_other = fc_edge_remains(fc_slot(node, other), across[other], time);
    return leaks->anywhere + has_one * has_other * leaks->at_forks[node][fc_port_of(entry)] +
           has_one * fc_step_bound(network, node, other, time) * leaks->sums[node][one] +
           has_other * fc_step_bound(network, node, one, time) * leaks->sums[node][other];
}

#endif
