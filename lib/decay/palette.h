/*
 * One step of the recursion for colourings, on intervals: from the chances that the children miss
 * each colour to those of their parent. See docs/decay-colorings.md.
 */
#ifndef FC_DECAY_PALETTE_H
#define FC_DECAY_PALETTE_H

#include "decay/pair.h"
#include "decay/recursion.h"

/* True bounds, beside the recursion's own estimate. */
typedef struct fc_chance {
    fc_pair bounds;
    double guess;
} fc_chance;

#define FC_CERTAIN ((fc_chance){{1, 1}, 1})

static inline void fc_chance_times(fc_chance *product, const fc_chance *factor)
{
    product->bounds *= factor->bounds;
    product->guess *= factor->guess;
}

/* The tables have a row for each degree or count, and an entry in it for each colour. */
typedef struct fc_palette {
    unsigned colors;
    int exponent;                             /* the activities are divided by 2 to this power */
    double least_activity;                    /* as given */
    fc_chance activity[FOURCOLOR_MAX_COLORS]; /* at most 1 */
    double *least_miss;                       /* by the number of other colours sure to be free */
    fc_chance *leaf_rest;                     /* by degree */
    fc_chance *full_leaf;                     /* by degree: the misses at a leaf with all colours */
    fc_chance *unknown_child;                 /* one row */
} fc_palette;

/* A vertex whose children are known. Both arrays go by colour. */
typedef struct fc_junction {
    fc_states list;
    unsigned degree;
    const fc_chance *first; /* the first child's misses, for all colours; unused at degree 0 */
    const fc_chance *rest;  /* the activity times the other children's misses, for the list */
} fc_junction;

size_t fourcolor__palette_bytes(const fc_problem *problem);

/* Each list exceeds its degree by `slack` or more. `tables` has the bytes above, and must last. */
void fourcolor__palette_init(fc_palette *palette, const fc_problem *problem, unsigned slack,
                             void *tables);

/* A vertex whose children are not looked at. Its estimate is that of an isolated vertex. */
static inline fc_junction fc_leaf(const fc_palette *palette, fc_states list, unsigned degree)
{
    return (fc_junction){list, degree, palette->unknown_child,
                         palette->leaf_rest + degree * palette->colors};
}

/* The chance that the vertex misses each colour. */
void fourcolor__misses(const fc_palette *palette, const fc_junction *junction, fc_chance *miss);

/* Sets the query's probabilities if it has any, and the term Z(G) / Z(G - vertex) otherwise. */
void fourcolor__answer_root(const fc_palette *palette, const fc_junction *junction,
                            fc_query *query);

#endif
