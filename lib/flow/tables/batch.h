/* Queries that run with one tau, shared among threads. */
#ifndef FC_FLOW_BATCH_H
#define FC_FLOW_BATCH_H

#include "flow/tables/recursion.h"

typedef struct fc_query_batch {
    fc_query *first;
    size_t count, stride;
    double tau;
} fc_query_batch;

/* Narrows each query, and counts the steps. */
fourcolor_status fourcolor__run_queries(const fc_recursion *recursion, unsigned workers,
                                        const fc_query_batch *batch, size_t *steps);

#endif
