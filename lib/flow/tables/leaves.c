#include "flow/tables/leaves.h"

/* Larger sets are rare, and their bound would cost more than the recursion that it saves. */
enum { MOST_ODD = 6 };

/* By pair of odd sources; the diagonal has S and F. */
typedef struct factors {
    double paths[MOST_ODD][MOST_ODD], kempe[MOST_ODD][MOST_ODD];
    bool has_sinks;
} factors;

/* With path sums alone, and with at most one factor K or F in each product. */
typedef struct pairing_sums {
    double paths, kempe;
} pairing_sums;

fc_pair fourcolor__sketched_pair(const fc_sketch *sketch, uint32_t row, uint32_t column)
{
    /* Reading a row misses the cache, so the coarser is read only if it may gain. */
    const uint32_t fine = sketch->theta[row] <= sketch->theta[column] ? row : column;
    const uint32_t coarse = row ^ column ^ fine;
    const float there = fc_sketched_paths(sketch, fine, coarse);
    const float back = fc_unsketched_paths(sketch, coarse, fine) < 0.9F * there
                           ? fc_sketched_paths(sketch, coarse, fine)
                           : 1;
    const float paths = (float)fc_min(fc_min(there, back), 1);
    uint32_t bits;
    memcpy(&bits, &paths, sizeof bits);
    const uint32_t above = ((bits - FC_PAIR_BIAS) >> 17) + 1;
    return (above + 1) >> 1 << FC_EVEN.shift | above << FC_ODD.shift | above;
}

static pairing_sums sum_pairings(const factors *known, unsigned set)
{
    if (set == 0) {
        return (pairing_sums){1, 1};
    }
    const int first = __builtin_ctz(set);
    const unsigned others = set & (set - 1);
    pairing_sums sums = {0, 0};
    for (unsigned partners = known->has_sinks ? set : others; partners; partners &= partners - 1) {
        const int partner = __builtin_ctz(partners);
        const pairing_sums rest = sum_pairings(known, others & ~(1U << partner));
        const double paths = known->paths[first][partner];
        sums.paths += paths * rest.paths;
        sums.kempe += fc_min(known->kempe[first][partner] * rest.paths, paths * rest.kempe);
    }
    return sums;
}

double fourcolor__any_pairings(const fc_tables *tables, const uint32_t *odd, unsigned count)
{
    if (count > MOST_ODD) {
        return 1;
    }
    factors known;
    known.has_sinks = tables->has_sinks;
    for (unsigned i = 0; i < count; i++) {
        known.paths[i][i] = tables->to_sink[odd[i]];
        known.kempe[i][i] = tables->frozen[odd[i]];
        for (unsigned j = i + 1; j < count; j++) {
            const fc_pair pair = fc_pair_of(tables, odd[i], odd[j]);
            /* A sketch's K is G itself, which E + O would count twice. */
            known.paths[i][j] = tables->pairs ? fc_pair_paths(pair) : fc_pair_kempe(pair);
            known.kempe[i][j] = fc_pair_kempe(pair);
        }
    }
    return sum_pairings(&known, (1U << count) - 1).kempe;
}

fc_interval fourcolor__leaf(const fc_tables *tables, const fc_sources *sources)
{
    if (sources->count == 0) {
        return fc_point(1);
    }
    if (sources->count == 2 && sources->source[0].label == sources->source[1].label) {
        return fc_twin_leaf(tables, sources->source[0].slot, sources->source[1].slot);
    }
    double least = 1;
    for (unsigned even_label = 1; even_label <= 3; even_label++) {
        uint32_t odd[FC_MOST_SOURCES];
        const unsigned count = fc_odd_sources(sources, even_label, odd);
        least = fc_min(least, fc_pairings(tables, odd, count));
    }
    return fc_within(least);
}
