/*
 * A graph of degree at most 3 whose nodes are gadgets (docs/flow-gadgets.md). Slot 4 z + i is port
 * i of node z. Nodes count from 1, so that the slots of node 0 can stand for what is no node.
 */
#ifndef FC_FLOW_NETWORK_H
#define FC_FLOW_NETWORK_H

#include "flow/walks/gadget.h"
#include "model/method.h"

/* Edges go in the order of their lower slots. At time t, those with a slot up to t are gone. */
enum { FC_TO_NOTHING = 0, FC_TO_SINK = 1, FC_BEFORE_ALL = 3 };

enum { FC_PLAIN_KIND = 0 };

/* Half a cache line: a walk's step reads nothing else that is far away. */
typedef struct fc_node {
    uint32_t across[3];
    uint32_t kind;
    float reach[3]; /* bounds the sum of all walks that leave by this port and take a step */
    float lift;     /* bounds one over the denominator at this node */
} fc_node;

typedef struct fc_network {
    unsigned colors;
    uint32_t count;
    uint32_t mainland; /* the nodes after these are islands, whose own terms are in the base */
    fc_node *nodes;
    uint32_t kind_count;
    fc_gadget *gadgets; /* by kind */
    fc_steps *steps;    /* by kind */
    bool has_sinks;
    float (*to_sinks)[3]; /* by node and port: bounds the sum of walks that end at a sink */
    double discount;      /* (colors - 1) / colors, rounded up */
    double past_edge[2];  /* scales a step, by whether the edge that it passes is gone */
    double mean_error;    /* the largest of any kind */
    double most_reach;
    fc_interval ln_base; /* ln Z, but for the terms of the mainland's edges */
} fc_network;

static inline uint32_t fc_slot(uint32_t node, unsigned port)
{
    return 4 * node + port;
}

static inline uint32_t fc_node_of(uint32_t slot)
{
    return slot / 4;
}

static inline unsigned fc_port_of(uint32_t slot)
{
    return slot % 4;
}

static inline unsigned fc_next_port(unsigned port)
{
    static const unsigned char NEXT[4] = {1, 2, 0};
    return NEXT[port];
}

static inline unsigned fc_previous_port(unsigned port)
{
    static const unsigned char PREVIOUS[4] = {2, 0, 1};
    return PREVIOUS[port];
}

static inline bool fc_has_edge(const fc_node *node)
{
    return (node->across[0] | node->across[1] | node->across[2]) > FC_BEFORE_ALL;
}

static inline bool fc_has_sink(const fc_node *node)
{
    const uint32_t *across = node->across;
    return across[0] == FC_TO_SINK || across[1] == FC_TO_SINK || across[2] == FC_TO_SINK;
}

static inline uint32_t fc_across(const fc_network *network, uint32_t slot)
{
    return network->nodes[fc_node_of(slot)].across[fc_port_of(slot)];
}

/* When the edge goes. A port without an edge gives a time before all. */
static inline uint32_t fc_time_of(uint32_t slot, uint32_t across)
{
    return slot < across ? slot : across;
}

static inline bool fc_edge_remains(uint32_t slot, uint32_t across, uint32_t time)
{
    return fc_time_of(slot, across) > time;
}

/* The bound on a step through a node that avoids `port`: smaller once that port's edge is gone. */
static inline double fc_step_bound(const fc_network *network, uint32_t node, unsigned port,
                                   uint32_t time)
{
    const fc_node *here = &network->nodes[node];
    /* Without an edge the difference wraps round, so one comparison serves. */
    const bool is_gone = fc_time_of(fc_slot(node, port), here->across[port]) - (FC_BEFORE_ALL + 1) <
                         time - FC_BEFORE_ALL;
    return network->steps[here->kind].bound[port] * here->lift * network->past_edge[is_gone];
}

/* Whether the node is on a cycle of at most this many edges. */
bool fourcolor__is_on_cycle(const fc_network *network, uint32_t node, unsigned length);

/* Reduces the problem, unless the run forbids it, and numbers what is left breadth-first. */
fourcolor_status fourcolor__network_build(fc_run *run, const fc_problem *problem,
                                          fc_network *network);

/* Accepts a network whose build failed. */
void fourcolor__network_release(fc_run *run, fc_network *network);

#endif
