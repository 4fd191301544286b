/*
 * The telescoping product (docs/flow.md): Z = base * product over terms t of (1 - C_t). Term t
 * removes one edge, and C_t is taken between its ends in the graph then left. Edges go in
 * breadth-first order. Those of dangling trees without sinks have C = 0, and are no terms.
 */
#ifndef FC_FLOW_TERMS_H
#define FC_FLOW_TERMS_H

#include "flow/tables/host.h"

typedef struct fc_terms {
    uint32_t count;
    uint32_t *corner; /* by term: one end of its edge. The other end lies across. */
    /* By slot: the first term whose graph lacks the edge; 0 if empty, UINT32_MAX for a sink. */
    uint32_t *gone_from;
    uint32_t *place;     /* by vertex: its turn in the breadth-first order, from 1 */
    fc_interval ln_base; /* of (3/4)^edges times the product of the lists' sizes */
} fc_terms;

/* Whether the slot is filled in the graph of this term, which lacks the term's own edge. */
static inline bool fc_slot_remains(const fc_terms *terms, uint32_t slot, uint32_t term)
{
    return terms->gone_from[slot] > term;
}

/* The host has no exits. */
fourcolor_status fourcolor__terms_build(fc_run *run, const fc_host *host, fc_terms *terms);

/* Accepts terms whose build failed. */
void fourcolor__terms_release(fc_run *run, fc_terms *terms);

/*
 * A shard's share of Z is the product over `count` terms, and shard 0 also has the base. Terms are
 * dealt out in turn, since the early ones are much the hardest.
 */
typedef struct fc_share {
    uint32_t first, stride, count;
    fc_interval ln_base;
} fc_share;

static inline uint32_t fc_share_term(const fc_share *share, uint32_t index)
{
    return share->first + index * share->stride;
}

fc_share fourcolor__share_of(const fc_terms *terms, uint32_t shard, uint32_t shards);

/* The fc_plan.split of both engines, whose shares are the same. */
#define FC_TERMS_SPLIT UINT64_C(0x666c6f7774657231)

/* What holds for every C, and so stands in for a term that a stop left undone. */
#define FC_ANY_TERM ((fc_interval){-0x1.5555555555556p-2, 0x1.5555555555556p-2})

/* Encloses 1 - C, for fourcolor__product_times. */
static inline fc_interval fc_term_factor(fc_interval c)
{
    return fc_sub(fc_point(1), fc_intersect(c, FC_ANY_TERM));
}

/* Narrows the answer to the share's base times `product`, which has every factor of the share. */
void fourcolor__narrow_to_share(fc_answer *answer, const fc_share *share,
                                const fc_product *product);

#endif
