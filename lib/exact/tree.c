#include "exact/tree.h"

/* Balancing stops at this size, and leaves a chain of such links. */
enum { LEAVES_OF_LINK = 256 };

fourcolor_status fourcolor__new_tree(const fc_network *network, fc_tree *tree)
{
    fc_run *run = network->run;
    const size_t variables = network->variable_count;
    const size_t levels = variables < FC_MAX_SLICED ? variables : FC_MAX_SLICED;
    *tree = (fc_tree){.network = network};
    uint32_t *space = fourcolor__allocate(
        &run->memory, variables + levels + 2 * (size_t)network->factor_count, sizeof *space);
    if (!space) {
        return fc_memory_failure(&run->memory);
    }
    tree->slicing = (fc_slicing){0, space + variables, space};
    tree->joins = (uint32_t(*)[2])(space + variables + levels);
    return fc_fill_none(run, space, variables);
}

void fourcolor__free_tree(fc_tree *tree)
{
    if (tree->network) {
        fourcolor__release(&tree->network->run->memory, tree->slicing.level_of);
    }
    *tree = (fc_tree){0};
}

fourcolor_status fourcolor__list_downward(const fc_tree *tree, uint32_t *nodes)
{
    nodes[0] = fc_root(tree);
    for (size_t i = 0, count = 1; i < count; i++) {
        FC_TRY(fc_poll_at(tree->network->run, i));
        if (nodes[i] >= tree->network->factor_count) {
            nodes[count++] = fc_children(tree, nodes[i])[0];
            nodes[count++] = fc_children(tree, nodes[i])[1];
        }
    }
    return FOURCOLOR_OK;
}

/* `above` leads from each node toward the top of its part, where it is FC_NONE. */
static uint32_t top_of(uint32_t *above, uint32_t node)
{
    while (above[node] != FC_NONE) {
        const uint32_t next = above[node];
        above[node] = above[next] == FC_NONE ? next : above[next];
        node = above[node];
    }
    return node;
}

static uint32_t join_tops(fc_tree *tree, uint32_t *above, uint32_t top, uint32_t other)
{
    if (top == FC_NONE || top == other) {
        return other;
    }
    const uint32_t joined = fc_join(tree, top, other);
    above[top] = joined;
    above[other] = joined;
    return joined;
}

/* Bare factors come first and the newest table last, as that is most often the largest. */
static fourcolor_status join_around(fc_tree *tree, uint32_t *above, uint32_t variable)
{
    const fc_network *network = tree->network;
    uint32_t top = FC_NONE;
    uint32_t newest = 0;
    for (uint32_t i = network->first[variable]; i < network->first[variable + 1]; i++) {
        FC_TRY(fc_poll_at(network->run, i));
        const uint32_t part = top_of(above, network->incident[i]);
        if (part == network->incident[i]) {
            top = join_tops(tree, above, top, part);
        } else if (part > newest) {
            newest = part;
        }
    }
    for (uint32_t i = network->first[variable]; newest && i < network->first[variable + 1]; i++) {
        FC_TRY(fc_poll_at(network->run, i));
        const uint32_t part = top_of(above, network->incident[i]);
        top = part == newest ? top : join_tops(tree, above, top, part);
    }
    if (newest) {
        join_tops(tree, above, top, newest);
    }
    return FOURCOLOR_OK;
}

static fourcolor_status join_all(fc_tree *tree, uint32_t *above, const uint32_t *order)
{
    const fc_network *network = tree->network;
    FC_TRY(fc_fill_none(network->run, above, (size_t)fc_root(tree) + 1));
    for (uint32_t i = 0; i < network->variable_count - tree->slicing.count; i++) {
        FC_TRY(fc_poll_at(network->run, i));
        FC_TRY(join_around(tree, above, order[i]));
    }
    uint32_t top = FC_NONE;
    for (uint32_t node = network->factor_count + tree->join_count; node-- > 0;) {
        FC_TRY(fc_poll_at(network->run, node));
        top = above[node] == FC_NONE ? join_tops(tree, above, top, node) : top;
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__join_in_order(fc_tree *tree, const uint32_t *order)
{
    fc_memory *memory = &tree->network->run->memory;
    uint32_t *above = fourcolor__allocate(memory, (size_t)fc_root(tree) + 1, sizeof *above);
    if (!above) {
        return fc_memory_failure(memory);
    }
    const fourcolor_status status = join_all(tree, above, order);
    fourcolor__release(memory, above);
    return status;
}

/* An old node becomes a pile of new ones, each a link or twice as large as the one on top of it. */
typedef struct pile {
    uint32_t old_children[2], old_leaves, top; /* of the old node of this number */
    uint32_t leaves, under;                    /* of the new node */
} pile;

/*
 * The ends of a chain are narrower than its middle, so links are joined on from both: up to half
 * way as they come, and the others at last, from the top of the pile.
 */
static bool should_join(const fc_tree *tree, const pile *under, const pile *top)
{
    if (top->leaves <= LEAVES_OF_LINK) {
        return under->leaves < 2 * top->leaves;
    }
    return under->leaves <= LEAVES_OF_LINK ||
           (under->under == FC_NONE && under->leaves < tree->network->factor_count / 2);
}

static uint32_t settle(fc_tree *tree, pile *piles, uint32_t top, bool wholly)
{
    for (uint32_t under = piles[top].under;
         under != FC_NONE && (wholly || should_join(tree, &piles[under], &piles[top]));
         under = piles[top].under) {
        const uint32_t joined = fc_join(tree, under, top);
        piles[joined].leaves = piles[under].leaves + piles[top].leaves;
        piles[joined].under = piles[under].under;
        top = joined;
    }
    return top;
}

static fourcolor_status regroup(fc_tree *tree, pile *piles)
{
    const fc_network *network = tree->network;
    for (uint32_t node = 0; node <= fc_root(tree); node++) {
        FC_TRY(fc_poll_at(network->run, node));
        piles[node] = (pile){{0, 0}, 1, node, 1, FC_NONE};
        for (unsigned i = 0; i < 2 && node >= network->factor_count; i++) {
            piles[node].old_children[i] = fc_children(tree, node)[i];
        }
    }
    tree->join_count = 0;
    for (uint32_t node = network->factor_count; node <= fc_root(tree); node++) {
        FC_TRY(fc_poll_at(network->run, node));
        const pile *a = &piles[piles[node].old_children[0]];
        const pile *b = &piles[piles[node].old_children[1]];
        const bool a_is_larger = a->old_leaves > b->old_leaves;
        const uint32_t top = settle(tree, piles, (a_is_larger ? b : a)->top, true);
        piles[top].under = (a_is_larger ? a : b)->top;
        piles[node].old_leaves = a->old_leaves + b->old_leaves;
        piles[node].top = settle(tree, piles, top, node == fc_root(tree));
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__balance_tree(fc_tree *tree)
{
    fc_memory *memory = &tree->network->run->memory;
    pile *piles = fourcolor__allocate(memory, (size_t)fc_root(tree) + 1, sizeof *piles);
    if (!piles) {
        return fc_memory_failure(memory);
    }
    const fourcolor_status status = regroup(tree, piles);
    fourcolor__release(memory, piles);
    return status;
}
