/* A tree in a form that is quick to change, with the modelled work of each of its nodes. */
#ifndef FC_DRAFT_H
#define FC_DRAFT_H

#include "exact/anneal.h"

/*
 * A free variable is taken to have most_states * unit^shortfall states, with a shortfall up to 3.
 * One bit set holds the free variables, and two hold the bits of the shortfall.
 */
enum { FC_FREE, FC_SHORT_BY_ONE, FC_SHORT_BY_TWO, FC_PLANES };
enum { FC_POWERS = 128, FC_THRESHOLDS = 32 };

typedef struct fc_draft_node {
    uint32_t children[2];
    double bits, product_work;
    fc_table_cost table;
} fc_draft_node;

typedef struct fc_draft {
    const fc_network *network;
    fc_arithmetic arithmetic;
    fc_slicing *slicing;
    uint32_t leaves, node_count;
    size_t words; /* of a bit set */
    fc_draft_node *nodes, *spare_nodes;
    uint64_t *sets;   /* by node: its open variables, the sliced ones too */
    uint64_t *planes; /* interleaved word by word */
    double *ways;
    uint64_t random;
    double per_table_words; /* 1 over the size at which the penalty starts */
    double log_unit;
    double states_to[FC_POWERS], unit_to[FC_POWERS];
    double most_over_likely[FC_POWERS];
    /* A change is taken if it multiplies the work by less than a random one of these. */
    double thresholds[FC_THRESHOLDS];
} fc_draft;

size_t fourcolor__draft_bytes(const fc_network *network);

/* What a sweep costs. */
double fourcolor__sweep_work(const fc_network *network);

/* The draft is one block, to be released after a failure too. It is not measured yet. */
fourcolor_status fourcolor__new_draft(const fc_tree *start, fc_arithmetic arithmetic,
                                      fc_slicing *slicing, fc_draft **made);

/* Slices a free variable, or frees a sliced one. The costs are then stale. */
void fourcolor__toggle_slicing(fc_draft *draft, uint32_t variable);

/* Writes the draft's nodes, with fresh costs, to `nodes`, and returns the work of one slice. */
double fourcolor__measure_draft(const fc_draft *draft, fc_draft_node *nodes);

/* Tries a rotation at each join before `end`. */
void fourcolor__sweep_draft(fc_draft *draft, uint32_t end);

#endif
