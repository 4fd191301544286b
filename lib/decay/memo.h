/*
 * The memo of the recursion for colourings. A state is kept as its difference from the instance.
 * Its site, the place in the tree of calls with the colours left out, fixes the graph, the vertex
 * and the depth. Its lists differ by one colour for each call above it, and the key holds those
 * that the remaining depth can see, renamed in order of appearance. Whole keys are compared.
 */
#ifndef FC_DECAY_MEMO_H
#define FC_DECAY_MEMO_H

#include "decay/palette.h"

/* What the calls from one site read. It is the same whatever the colours. */
typedef struct fc_sight {
    /* Bit i: a list that the caller i + 1 levels up has cut. The top bit stands for all beyond. */
    uint64_t callers;
    fc_states special; /* colours that the instance itself tells from the others */
} fc_sight;

#define FC_FAR_CALLERS (UINT64_C(1) << 63)

typedef struct fc_site {
    uint64_t place; /* the parent's number and which child this is */
    uint64_t number;
    fc_sight sight;
} fc_site;

typedef struct fc_memo {
    unsigned colors;
    fc_states all_colors;
    size_t slots;
    fc_site *sites;
    char *states;
    uint64_t root, last_number; /* a number is never given twice, so nothing needs clearing */
} fc_memo;

/* For each slot. */
size_t fourcolor__memo_bytes(unsigned colors);

/* `slots` is a power of two, and `tables` has their bytes, zeroed. */
fc_memo fourcolor__memo_new(const fc_rules *rules, size_t slots, void *tables);

/* Forgets everything, and returns the number of the root's site. */
uint64_t fourcolor__memo_restart(fc_memo *memo);

/*
 * Fills in `site`, for this child of the site numbered `parent`, and returns whether its state is
 * known; `miss` then has the value. `cuts` points just past the colours that the callers have cut.
 */
bool fourcolor__memo_find(fc_memo *memo, uint64_t parent, unsigned child, const uint8_t *cuts,
                          fc_site *site, fc_chance *miss);

/* `site` is from the call above, with its sight set. */
void fourcolor__memo_keep(fc_memo *memo, const fc_site *site, const uint8_t *cuts,
                          const fc_chance *miss);

#endif
