/* Improves a tree and its slicing by simulated annealing. */
#ifndef FC_ANNEAL_H
#define FC_ANNEAL_H

#include "exact/cost.h"
#include "exact/tree.h"

/* Each node has a bit set of the variables, which is too slow for larger networks. */
static inline bool fc_can_anneal(const fc_network *network)
{
    return (double)network->variable_count * network->factor_count <= 0x1p25 &&
           network->factor_count <= 0x1p15;
}

typedef enum fc_outset {
    FC_REHEAT,     /* keeps the tree's outline and its slicing */
    FC_MELT,       /* forgets both */
    FC_FROM_THIRDS /* as that, but holds the last two joins for a while */
} fc_outset;

typedef struct fc_annealing {
    const fc_purpose *purpose;
    double table_words; /* larger tables are penalised */
    size_t sweeps;
    fc_outset outset;
    uint64_t seed;
} fc_annealing;

/* In both calls `tree` is new and gets the result, which depends on the arguments alone. */
fourcolor_status fourcolor__anneal(const fc_tree *start, const fc_annealing *annealing,
                                   fc_tree *tree);

/* Finds three parts that share few variables, and joins each as `start` does. */
fourcolor_status fourcolor__cut_in_thirds(const fc_tree *start, const fc_annealing *annealing,
                                          fc_tree *tree);

static inline uint32_t fc_draw(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(*state >> 32);
}

static inline uint32_t fc_draw_below(uint64_t *state, uint32_t bound)
{
    return (uint32_t)((uint64_t)fc_draw(state) * bound >> 32);
}

static inline double fc_draw_fraction(uint64_t *state)
{
    return 0x1p-32 * fc_draw(state);
}

#endif
