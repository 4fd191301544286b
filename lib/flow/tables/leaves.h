/* Bounds on m, read from the tables (docs/flow-tables.md). */
#ifndef FC_FLOW_LEAVES_H
#define FC_FLOW_LEAVES_H

#include "flow/tables/tables.h"
#include "support/kernel.h"

enum { FC_MOST_SOURCES = 12 };

/* The corner across a slot, which must fit the subgraph, with a label other than 0. */
typedef struct fc_source {
    uint32_t slot, label;
} fc_source;

/* On distinct vertices. */
typedef struct fc_sources {
    uint32_t count;
    fc_source source[FC_MOST_SOURCES];
} fc_sources;

/* Pays for rounding a sum over pairings. */
#define FC_LEAF_MARGIN (1 + 0x1p-44)

/* E, O and K, all bounded by the sketch of G. */
fc_pair fourcolor__sketched_pair(const fc_sketch *sketch, uint32_t row, uint32_t column);

FC_KERNEL_BODY fc_pair fc_pair_of(const fc_tables *tables, uint32_t row, uint32_t column)
{
    return __builtin_expect(tables->pairs != NULL, 1)
               ? tables->pairs[row * tables->stride + column]
               : fourcolor__sketched_pair(&tables->sketch, row, column);
}

/* Two pairs, of which one may take K. */
FC_KERNEL_BODY double fc_two_pairs(fc_pair a, fc_pair b)
{
    return fc_min(fc_pair_kempe(a) * fc_pair_paths(b), fc_pair_paths(a) * fc_pair_kempe(b));
}

/* Two sources that run to sinks, of which one may take F. */
FC_KERNEL_BODY double fc_two_singles(const fc_tables *tables, uint32_t u, uint32_t v)
{
    return fc_min((double)tables->to_sink[u] * tables->frozen[v],
                  (double)tables->frozen[u] * tables->to_sink[v]);
}

double fourcolor__any_pairings(const fc_tables *tables, const uint32_t *odd, unsigned count);

/* The sum over pairings of two odd sources or more, given the entry for the last two. */
FC_KERNEL_BODY double fc_pairings_ending(const fc_tables *tables, const uint32_t *odd,
                                         unsigned count, fc_pair last)
{
    if (count == 2) {
        return fc_pair_kempe(last) +
               (tables->has_sinks ? fc_two_singles(tables, odd[0], odd[1]) : 0);
    }
    if (count == 4 && !tables->has_sinks) {
        return fc_two_pairs(fc_pair_of(tables, odd[0], odd[1]), last) +
               fc_two_pairs(fc_pair_of(tables, odd[0], odd[2]),
                            fc_pair_of(tables, odd[1], odd[3])) +
               fc_two_pairs(fc_pair_of(tables, odd[1], odd[2]), fc_pair_of(tables, odd[0], odd[3]));
    }
    return fourcolor__any_pairings(tables, odd, count);
}

/* The sum over pairings of these odd sources, before FC_LEAF_MARGIN. */
FC_KERNEL_BODY double fc_pairings(const fc_tables *tables, const uint32_t *odd, unsigned count)
{
    if (count <= 1) {
        return count == 0 ? 1 : tables->frozen[odd[0]];
    }
    return fc_pairings_ending(tables, odd, count,
                              fc_pair_of(tables, odd[count - 2], odd[count - 1]));
}

FC_KERNEL_BODY fc_interval fc_within(double pairings)
{
    const double bound = fc_min(pairings * FC_LEAF_MARGIN, 1);
    return (fc_interval){-bound, bound};
}

/* Two sources of one label: the parity of the path between them is the sign. */
FC_KERNEL_BODY fc_interval fc_twin_leaf_from(const fc_tables *tables, uint32_t u, uint32_t v,
                                             fc_pair pair)
{
    const double either = fc_pair_either(pair);
    const fc_interval joined = {-fc_min(either, fc_pair_odd(pair)),
                                fc_min(either, fc_pair_even(pair))};
    if (!tables->has_sinks) {
        return joined;
    }
    const double apart = fc_two_singles(tables, u, v);
    return (fc_interval){fc_within(apart - joined.lo).lo, fc_within(apart + joined.hi).hi};
}

FC_KERNEL_BODY fc_interval fc_twin_leaf(const fc_tables *tables, uint32_t u, uint32_t v)
{
    return fc_twin_leaf_from(tables, u, v, fc_pair_of(tables, u, v));
}

/* Lists the sources whose label is not `even_label`, and returns their number. */
FC_KERNEL_BODY unsigned fc_odd_sources(const fc_sources *sources, unsigned even_label,
                                       uint32_t *odd)
{
    unsigned count = 0;
    for (unsigned i = 0; i < sources->count; i++) {
        odd[count] = sources->source[i].slot;
        count += sources->source[i].label != even_label;
    }
    return count;
}

/* Encloses m in every subgraph that the sources fit. */
fc_interval fourcolor__leaf(const fc_tables *tables, const fc_sources *sources);

#endif
