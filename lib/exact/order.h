/* Quick elimination orders, in time linear in the size of the network. */
#ifndef FC_ORDER_H
#define FC_ORDER_H

#include "exact/tree.h"

typedef struct fc_order {
    uint32_t *variables; /* room for all; those that are not sliced are listed */
    unsigned limit;      /* on the width: the most neighbours that a variable has at its turn */
    unsigned most_sliced;
    /* The outcome. */
    bool found;
    unsigned width;
    double work; /* spent in looking */
} fc_order;

/*
 * Takes a variable of least degree each time, and where that is past the limit slices one of
 * greatest degree. With `part_size` it orders only the first so many of order->variables, as if
 * there were no others, to tell cheaply that a huge network is too wide.
 */
fourcolor_status fourcolor__order_by_degree(fc_tree *tree, fc_order *order, uint32_t part_size);

/* Moves one front across the network, which suits strips of a lattice. It slices nothing. */
fourcolor_status fourcolor__order_by_sweep(const fc_tree *tree, fc_order *order);

/* Slices across a ring, such as a strip of a torus, and sweeps round it. None is sliced before. */
fourcolor_status fourcolor__order_round_ring(fc_tree *tree, fc_order *order);

/* Lists the `count` variables nearest to `start`, nearest first. */
fourcolor_status fourcolor__list_outward(const fc_network *network, uint32_t start, uint32_t count,
                                         uint32_t *variables);

#endif
