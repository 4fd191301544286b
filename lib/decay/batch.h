/* Runs blocks of queries over the threads: the terms of a count, or the marginals of vertices. */
#ifndef FC_DECAY_BATCH_H
#define FC_DECAY_BATCH_H

#include "decay/recursion.h"
#include "decay/stretches.h"

typedef struct fc_engine {
    const fc_task *task;
    const fc_recursion *recursion;
    void *model;
    /* A relative width is kept as ln(hi / lo), which stays moderate. */
    bool is_relative;
} fc_engine;

typedef struct fc_tally {
    fc_interval ln; /* the sum of the terms */
    double ln_estimate;
    double work;
    double width, widest; /* the sum over the queries, and the greatest */
    uint32_t widest_vertex;
    uint32_t queries;
    uint32_t unmet; /* marginals still wider than the goal */
} fc_tally;

/* The vertices first, first + stride, ... */
typedef struct fc_block {
    uint32_t first, stride, count;
    int32_t depth;   /* of the tally, or -1 */
    int32_t wanted;  /* a batch runs the block if this is deeper */
    bool is_cut_off; /* by the allowance; the tally then holds only the work */
    fc_tally tally;
} fc_block;

typedef struct fc_batch {
    fc_block *blocks;
    uint32_t block_count; /* FC_MOST_BLOCKS at most */
    fc_load load;
    double allowance; /* for each query */
    /* Takes the marginals if not NULL. Those that it holds within `goal` are passed over. */
    fc_answer *answer;
    double goal;
} fc_batch;

/* What a query costs beside its recursion. */
#define FC_QUERY_WORK 1.5e-7

/* After a stop each block is either done or as it was. */
fourcolor_status fourcolor__run_batch(const fc_engine *engine, const fc_batch *batch);

void fourcolor__add_tally(fc_tally *sum, const fc_tally *part);

#endif
