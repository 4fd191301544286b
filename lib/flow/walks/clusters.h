/* Small parts behind at most three edges, as gadgets by enumeration (docs/flow-gadgets.md). */
#ifndef FC_FLOW_CLUSTERS_H
#define FC_FLOW_CLUSTERS_H

#include "flow/walks/network.h"

enum { FC_MOST_CLUSTER_NODES = 11 };

/* Plain nodes without sinks. Each but the first is joined to an earlier one. */
typedef struct fc_cluster {
    uint32_t nodes[FC_MOST_CLUSTER_NODES];
    uint32_t outer[3]; /* the slots by which edges leave it */
    unsigned count, outer_count;
} fc_cluster;

/* Looks for a cluster that holds the node and two cycles or more, and that some edge leaves. */
bool fourcolor__find_cluster(const fc_network *network, uint32_t node, fc_cluster *cluster);

/* The cluster's gadget, whose ports are the outer slots. Returns the factor that it brings to Z. */
fc_interval fourcolor__cluster_gadget(const fc_network *network, const fc_cluster *cluster,
                                      fc_gadget *gadget);

#endif
