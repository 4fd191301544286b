/* A few nodes that are summed out exactly: a root, and the short cycles near it. */
#ifndef FC_FLOW_PATCH_H
#define FC_FLOW_PATCH_H

#include "flow/walks/network.h"

enum { FC_MOST_EXITS = 9, FC_MOST_PATCH_NODES = 12, FC_NO_ENTRY = 3 };

typedef struct fc_patch {
    unsigned node_count, exit_count;
    uint32_t nodes[FC_MOST_PATCH_NODES]; /* the root is first */
    uint32_t exits[FC_MOST_EXITS];       /* their slots that lead out, each to a different node */
} fc_patch;

/*
 * The edge at the port `entry` is taken as gone, and then no stem leads to a cycle. With no cycle
 * that fits, the patch is the root alone.
 */
fc_patch fourcolor__patch_at(const fc_network *network, uint32_t root, unsigned entry,
                             unsigned most_exits);

/* The node's place in the patch, or the count of its nodes. */
static inline unsigned fc_place_in(const fc_patch *patch, uint32_t node)
{
    unsigned place = 0;
    while (place < patch->node_count && patch->nodes[place] != node) {
        place++;
    }
    return place;
}

#endif
