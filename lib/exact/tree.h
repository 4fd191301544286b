/* A contraction tree says in which pairs the factors are multiplied, and what is sliced. */
#ifndef FC_TREE_H
#define FC_TREE_H

#include "exact/slices.h"

/* No table has more variables than this. */
enum { FC_MAX_WIDTH = 31 };

/* The leaves are the factors, by their numbers, and the joins follow. The root is the last. */
typedef struct fc_tree {
    const fc_network *network;
    uint32_t (*joins)[2];
    uint32_t join_count;
    fc_slicing slicing;
} fc_tree;

/* Without joins or sliced variables. The tree is to be freed after a failure too. */
fourcolor_status fourcolor__new_tree(const fc_network *network, fc_tree *tree);
void fourcolor__free_tree(fc_tree *tree);

static inline uint32_t *fc_children(const fc_tree *tree, uint32_t node)
{
    return tree->joins[node - tree->network->factor_count];
}

static inline uint32_t fc_root(const fc_tree *tree)
{
    return 2 * tree->network->factor_count - 2;
}

static inline uint32_t fc_join(fc_tree *tree, uint32_t a, uint32_t b)
{
    tree->joins[tree->join_count][0] = a;
    tree->joins[tree->join_count][1] = b;
    return tree->network->factor_count + tree->join_count++;
}

/* Lists the nodes, each before its children. */
fourcolor_status fourcolor__list_downward(const fc_tree *tree, uint32_t *nodes);

/* Joins the factors of each variable in turn. `order` lists those that are not sliced. */
fourcolor_status fourcolor__join_in_order(fc_tree *tree, const uint32_t *order);

/*
 * Regroups long chains of joins into short chains of balanced trees, which is wider but multiplies
 * long numbers far less often. Children must precede their parents, as they do after joining in
 * order.
 */
fourcolor_status fourcolor__balance_tree(fc_tree *tree);

#endif
