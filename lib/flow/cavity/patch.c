#include "flow/cavity/patch.h"

enum { MOST_DEPTH = 5, MOST_MET = 3 << MOST_DEPTH };

typedef struct closing {
    unsigned one, other;
} closing;

/* A breadth-first tree, and the edges that close its cycles. */
typedef struct tree {
    const fc_network *network;
    uint32_t entry; /* the root's slot that is closed */
    unsigned count, closing_count;
    uint32_t nodes[MOST_MET];
    unsigned parent[MOST_MET], depth[MOST_MET];
    closing closings[MOST_MET];
} tree;

/* 0 if there is none. */
static uint32_t neighbor_at(const tree *met, uint32_t slot)
{
    const uint32_t across = fc_across(met->network, slot);
    return slot == met->entry || across == met->entry ? 0 : fc_node_of(across);
}

static void meet_node(tree *met, unsigned from, uint32_t node)
{
    unsigned place = 0;
    while (place < met->count && met->nodes[place] != node) {
        place++;
    }
    if (place == met->count && met->depth[from] < MOST_DEPTH) {
        met->nodes[met->count++] = node;
        met->parent[place] = from;
        met->depth[place] = met->depth[from] + 1;
    } else if (place > from && place < met->count) {
        met->closings[met->closing_count++] = (closing){from, place};
    }
}

static void search(tree *met)
{
    for (unsigned from = 0; from < met->count; from++) {
        for (unsigned port = 0; port < 3; port++) {
            const uint32_t node = neighbor_at(met, fc_slot(met->nodes[from], port));
            if (node != 0) {
                meet_node(met, from, node);
            }
        }
    }
}

static bool add_node(fc_patch *patch, uint32_t node)
{
    const unsigned place = fc_place_in(patch, node);
    if (place < FC_MOST_PATCH_NODES && place == patch->node_count) {
        patch->nodes[patch->node_count++] = node;
    }
    return place < FC_MOST_PATCH_NODES;
}

static bool add_stem(fc_patch *patch, const tree *met, unsigned place)
{
    return place == 0 ||
           (add_stem(patch, met, met->parent[place]) && add_node(patch, met->nodes[place]));
}

/* Where the cycle's two paths from the root part. */
static unsigned top_of(const tree *met, closing ends)
{
    while (ends.one != ends.other) {
        unsigned *later = ends.one > ends.other ? &ends.one : &ends.other;
        *later = met->parent[*later];
    }
    return ends.one;
}

/* False if there are too many. A node that two exits lead to joins the patch. */
static bool list_exits(const tree *met, fc_patch *patch, unsigned most_exits)
{
    patch->exit_count = 0;
    for (unsigned i = 0; i < 3 * patch->node_count; i++) {
        const uint32_t slot = fc_slot(patch->nodes[i / 3], i % 3);
        const uint32_t far = neighbor_at(met, slot);
        if (far == 0 || fc_place_in(patch, far) < patch->node_count) {
            continue;
        }
        for (unsigned exit = 0; exit < patch->exit_count; exit++) {
            if (neighbor_at(met, patch->exits[exit]) == far) {
                return add_node(patch, far) && list_exits(met, patch, most_exits);
            }
        }
        if (patch->exit_count == most_exits) {
            return false;
        }
        patch->exits[patch->exit_count++] = slot;
    }
    return true;
}

fc_patch fourcolor__patch_at(const fc_network *network, uint32_t root, unsigned entry,
                             unsigned most_exits)
{
    tree met = {network, fc_slot(root, entry), .count = 1, .nodes = {root}};
    fc_patch patch = {.node_count = 1, .nodes = {root}};
    (void)list_exits(&met, &patch, 3);
    if (most_exits > 0) {
        search(&met);
    }
    /* A cycle weighs less with each node that it and its stem have. */
    for (unsigned size = 2; size <= 2 * MOST_DEPTH; size++) {
        for (unsigned i = 0; i < met.closing_count; i++) {
            const closing ends = met.closings[i];
            const unsigned top = top_of(&met, ends);
            const bool may_join =
                entry == FC_NO_ENTRY || fc_place_in(&patch, met.nodes[top]) < patch.node_count;
            fc_patch larger = patch;
            if (may_join && met.depth[ends.one] + met.depth[ends.other] - met.depth[top] == size &&
                add_stem(&larger, &met, ends.one) && add_stem(&larger, &met, ends.other) &&
                list_exits(&met, &larger, most_exits)) {
                patch = larger;
            }
        }
    }
    return patch;
}
