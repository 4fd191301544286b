/* A tree, laid out as the steps that each slice goes through, with their places in memory. */
#ifndef FC_PROGRAM_H
#define FC_PROGRAM_H

#include "exact/cost.h"
#include "exact/tree.h"

/* A leaf, or the product of node `left` and the node just before this one. */
typedef struct fc_node {
    size_t first_variable;
    size_t place;      /* in words from its end of the stack, for its table or its environment */
    size_t kept_place; /* for its table, when marginals keep them all */
    uint32_t left;     /* FC_NONE for a leaf */
    uint32_t factor;
    uint32_t words; /* enough for any entry of its table */
    uint8_t width;
    bool at_far_end; /* the other end than its children's, so that it can replace them */
    bool observed;   /* some marginal needs its environment */
} fc_node;

typedef struct fc_forecast {
    double slices;
    double work;          /* of all slices; INFINITY if a table has too many variables or entries */
    double divisible;     /* the share of that work which lies in steps that threads can share */
    double bytes;         /* with one worker */
    double largest_table; /* in entries */
} fc_forecast;

typedef struct fc_program {
    fc_tree tree;
    fc_purpose purpose;
    uint32_t node_count;
    fc_node *nodes;
    uint32_t *variables;   /* of each node, ascending, without the sliced ones */
    size_t variable_count; /* in all those lists */
    uint32_t *leaf_of;     /* by factor; FC_NONE where a slice's allowed states imply the factor */
    double *ways;          /* to fix the first so many levels */
    fc_forecast forecast;
    /* These hold for every slice. */
    int64_t exponent; /* no integer is above 2 to this power */
    size_t stack_words, kept_words, shared_words, panel_words;
} fc_program;

/* Takes the tree over, also on failure. The program is to be freed in either case. */
fourcolor_status fourcolor__compile(fc_tree *tree, const fc_purpose *purpose, fc_program *program);
void fourcolor__free_program(fc_program *program);

/* Sets the places, the sizes and the forecast, for fourcolor__compile. */
fourcolor_status fourcolor__lay_out(fc_program *program);

static inline const uint32_t *fc_variables_of(const fc_program *program, const fc_node *node)
{
    return program->variables + node->first_variable;
}

#endif
