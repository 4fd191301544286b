/* The telescoping terms of a network, each from the walks that close a cycle with its edge. */
#ifndef FC_FLOW_CYCLES_H
#define FC_FLOW_CYCLES_H

#include "flow/walks/network.h"

/* Nodes are dealt out to shards in turn, each with the edges to the nodes after it. */
typedef struct fc_deal {
    uint32_t shard, shards;
} fc_deal;

static inline uint32_t fc_dealt_node(fc_deal deal, uint32_t index)
{
    return 1 + deal.shard + index * deal.shards;
}

static inline uint32_t fc_dealt_count(fc_deal deal, uint32_t nodes)
{
    return nodes / deal.shards + (deal.shard < nodes % deal.shards);
}

/* Signed walk sums are summed only where each is known to lie in this range. */
#define FC_ANY_MEAN_SUM ((fc_interval){-0.75, 0.75})

/* A preview is a quick, wide sum of all terms, which stands in for those that a stop leaves undone.
 */
typedef enum fc_cycle_sum { FC_OF_TERMS, FC_OF_TERMS_WITH_PREVIEW, FC_OF_MEANS } fc_cycle_sum;

/*
 * Encloses the sum of ln(1 - x) over the shard's terms, after a stop too. Of means, x is the signed
 * walk sum. The network's lifts must be certified. Its reach is used up.
 */
fourcolor_status fourcolor__sum_cycles(fc_run *run, fc_network *network, fc_deal deal,
                                       fc_cycle_sum kind, double threshold, fc_interval *ln);

/* For all shards together. */
typedef struct fc_cycles_forecast {
    double work;
    double found, tail; /* the widths that the cycles found, and the rest, give a bound on ln Z */
} fc_cycles_forecast;

/* From a sample of the terms. The network's lifts may be a guess; only with sinks is a reach
 * needed. */
fourcolor_status fourcolor__forecast_cycles(fc_run *run, const fc_network *network, bool of_means,
                                            double threshold, fc_cycles_forecast *forecast);

#endif
