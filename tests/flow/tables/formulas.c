/*
 * The tables against the formulas of docs/flow-tables.md, written out plainly in doubles and
 * iterated to their limits. Brute force is too coarse to notice an error in Q or across an exit.
 */
#include "cases.h"

#include "flow/tables/leaves.h"
#include "flow/tables/paths.h"

#include <stdlib.h>

enum { SWEEPS = 150, PASSES = 12, FROZEN = CASE_SLOTS };

/* Columns are by corner. Each table's first index is a corner too, or FROZEN. */
typedef struct plain {
    const fc_region *region;
    const float *step;
    uint32_t slots;
    bool by_parity;
    double arrival[CASE_SLOTS][2][CASE_SLOTS]; /* from a corner, by parity, at a slot */
    double to_sink[CASE_SLOTS], to_exit[CASE_SLOTS];
    double kempe[CASE_SLOTS + 1][2][CASE_SLOTS]; /* by parity, or the same twice */
} plain;

static uint32_t across(const plain *known, uint32_t slot)
{
    return known->region->host.across[slot];
}

static double value_across(const plain *known, const double *column, uint32_t slot, double at_sink,
                           double at_exit)
{
    const uint32_t there = across(known, slot);
    return fc_is_corner(there) ? column[there]
           : fc_is_sink(there) ? at_sink
           : there == FC_EXIT  ? at_exit
                               : 0;
}

static double sinks_across(const plain *known, uint32_t slot)
{
    return value_across(known, known->to_sink, slot, 1, fc_sinks_beyond(known->region, slot));
}

static double exits_across(const plain *known, uint32_t slot)
{
    return value_across(known, known->to_exit, slot, 0, 1);
}

static void find_columns(plain *known)
{
    for (unsigned sweep = 0; sweep < 10 * SWEEPS; sweep++) {
        for (uint32_t c = 0; c < known->slots; c++) {
            const uint32_t i = fc_next_slot(c);
            const uint32_t j = fc_previous_slot(c);
            known->to_sink[c] =
                fmin(1, known->step[c] * (sinks_across(known, i) + sinks_across(known, j)));
            known->to_exit[c] = known->step[c] * (exits_across(known, i) + exits_across(known, j));
        }
    }
}

/* The weight of the paths from `start` that leave by this slot, with this parity once across. */
static double leaving(const plain *known, uint32_t start, uint32_t slot, unsigned parity)
{
    if (fc_vertex_of(slot) == fc_vertex_of(start)) {
        return slot != start && parity ? known->step[start] : 0;
    }
    const double *before = known->arrival[start][!parity];
    return known->step[fc_next_slot(slot)] * before[fc_next_slot(slot)] +
           known->step[fc_previous_slot(slot)] * before[fc_previous_slot(slot)];
}

static void find_arrivals(plain *known, uint32_t start)
{
    const fc_region *region = known->region;
    for (unsigned sweep = 0; sweep < SWEEPS; sweep++) {
        double most = 0;
        for (uint32_t i = 0; i < 2 * known->slots; i++) {
            most = across(known, i / 2) == FC_EXIT ? fmax(most, leaving(known, start, i / 2, i % 2))
                                                   : most;
        }
        for (uint32_t i = 0; i < 2 * known->slots; i++) {
            const uint32_t there = across(known, i / 2);
            const unsigned sides = region->side[i / 6] ^ region->side[fc_vertex_of(start)];
            const bool reenters =
                there == FC_EXIT && (!region->ground->is_bipartite || sides == i % 2);
            const double value = fc_is_corner(there) ? leaving(known, start, there, i % 2)
                                 : reenters          ? most
                                                     : 0;
            known->arrival[start][i % 2][i / 2] = i / 6 == fc_vertex_of(start) ? 0 : value;
        }
    }
}

static double paths(const plain *known, uint32_t from, uint32_t to, unsigned parity)
{
    const double *arrival = known->arrival[from][parity];
    return arrival[fc_next_slot(to)] + arrival[fc_previous_slot(to)];
}

static double all_paths(const plain *known, uint32_t from, uint32_t to)
{
    if (fc_vertex_of(from) == fc_vertex_of(to)) {
        return from != to;
    }
    return paths(known, from, to, 0) + paths(known, from, to, 1);
}

static double kempe_across(const plain *known, uint32_t target, unsigned parity, uint32_t slot,
                           double outside)
{
    const double *column = known->kempe[target][parity];
    return target == FROZEN
               ? value_across(known, column, slot, 1, fc_sinks_beyond(known->region, slot))
               : value_across(known, column, slot, 0, outside);
}

static bool has_parities(const plain *known, uint32_t target)
{
    return known->by_parity && target != FROZEN;
}

static double failure(const plain *known, uint32_t c, uint32_t target, unsigned parity,
                      double outside)
{
    if (!fc_is_inner_fork(&known->region->host, c)) {
        return INFINITY;
    }
    const double *first = known->arrival[across(known, fc_next_slot(c))][1];
    const double *second = known->arrival[across(known, fc_previous_slot(c))][1];
    const bool may_meet_at_target = parity == 0 || !has_parities(known, target);
    double q =
        exits_across(known, fc_next_slot(c)) * exits_across(known, fc_previous_slot(c)) * outside;
    for (uint32_t l = 0; l < known->slots; l++) {
        const uint32_t i = fc_next_slot(l);
        const uint32_t j = fc_previous_slot(l);
        const double b =
            fc_vertex_of(l) == fc_vertex_of(c) ? 0 : first[i] * second[j] + first[j] * second[i];
        q += fc_vertex_of(l) == fc_vertex_of(target)
                 ? b * (l == target && may_meet_at_target)
                 : b * kempe_across(known, target, !parity, l, outside) / 3;
    }
    return q;
}

static double largest_outside(const plain *known, uint32_t target)
{
    double most = 0;
    for (uint32_t c = 0; c < known->slots; c++) {
        if (across(known, c) == FC_EXIT) {
            most = fmax(most, target == FROZEN
                                  ? fc_sinks_beyond(known->region, c)
                                  : fmax(known->kempe[target][0][c], known->kempe[target][1][c]));
        }
    }
    return most;
}

static double updated(const plain *known, uint32_t c, uint32_t target, unsigned parity, double q,
                      double outside)
{
    if (fc_vertex_of(c) == fc_vertex_of(target)) {
        return c != target && (parity == 0 || !has_parities(known, target));
    }
    const uint32_t way[2] = {fc_next_slot(c), fc_previous_slot(c)};
    double both = 0;
    for (unsigned i = 0; i < 2; i++) {
        const double k = kempe_across(known, target, !parity, way[i], outside);
        const double kept = (3 + (target == FROZEN ? 2 : 3) * sinks_across(known, way[!i])) / 4;
        both += fmin(k, kept * k + q / 2);
    }
    return known->step[c] * both;
}

static void find_kempe(plain *known, uint32_t target)
{
    double(*kempe)[CASE_SLOTS] = known->kempe[target];
    double q[2][CASE_SLOTS] = {{0}};
    double outside = INFINITY;
    for (uint32_t c = 0; c < known->slots; c++) {
        kempe[0][c] = kempe[1][c] =
            target == FROZEN ? known->to_sink[c] : all_paths(known, target, c);
    }
    for (unsigned sweep = 0; sweep < 10 * PASSES; sweep++) {
        outside = fmin(outside, largest_outside(known, target));
        for (uint32_t c = 0; sweep % 10 == 0 && c < known->slots; c++) {
            q[0][c] = failure(known, c, target, 0, outside);
            q[1][c] = has_parities(known, target) ? failure(known, c, target, 1, outside) : q[0][c];
        }
        for (uint32_t c = 0; c < known->slots; c++) {
            kempe[0][c] = updated(known, c, target, 0, q[0][c], outside);
            kempe[1][c] = has_parities(known, target)
                              ? updated(known, c, target, 1, q[1][c], outside)
                              : kempe[0][c];
        }
    }
}

static plain *plain_tables(const table_case *opened, bool by_parity)
{
    plain *known = calloc(1, sizeof *known);
    assert_non_null(known);
    known->region = &opened->region;
    known->by_parity = by_parity;
    known->step = opened->tables.step;
    known->slots = 3 * opened->region.host.vertex_count;
    find_columns(known);
    for (uint32_t c = 0; c < known->slots; c++) {
        find_arrivals(known, c);
    }
    for (uint32_t c = 0; c < known->slots; c++) {
        find_kempe(known, c);
    }
    find_kempe(known, FROZEN);
    return known;
}

/* The excess of the tables over the formulas, so that a loss of tightness shows too. */
typedef struct comparison {
    double excess, entries;
} comparison;

static void compare(comparison *sums, double entry, double formula, const char *what)
{
    formula = fmin(formula, 1);
    if (entry < formula * (1 - 1e-4)) {
        fail_msg("%s is %.9g, below the formula's %.9g", what, entry, formula);
    }
    sums->excess += log((entry + 1e-3) / (formula + 1e-3));
    sums->entries++;
}

/* A path may be deleted from either end. */
static double paths_between(const plain *known, uint32_t c, uint32_t t, unsigned parity)
{
    return fmin(paths(known, c, t, parity), paths(known, t, c, parity));
}

/* The bound on being joined by a path of this parity. */
static double joined(const plain *known, uint32_t c, uint32_t t, unsigned parity)
{
    return fmin(paths_between(known, c, t, parity),
                fmin(known->kempe[t][parity][c], known->kempe[c][parity][t]));
}

static void compare_pair(const plain *known, const fc_tables *tables, uint32_t row, uint32_t column,
                         comparison *sums)
{
    const uint32_t c = across(known, row);
    const uint32_t t = across(known, column);
    const fc_pair pair = fc_pair_of(tables, row, column);
    const double walks = paths_between(known, c, t, 0) + paths_between(known, c, t, 1);
    const double even = joined(known, c, t, 0);
    const double odd = joined(known, c, t, 1);
    const double either = fc_pair_either(pair);
    const double kempe =
        known->by_parity ? walks : fmin(known->kempe[t][0][c], known->kempe[c][0][t]);
    compare(sums, fmin(fc_pair_even(pair), either), even, "the even part");
    compare(sums, fmin(fc_pair_odd(pair), either), odd, "the odd part");
    compare(sums, fc_pair_kempe(pair), fmin(even + odd, kempe), "K");
    compare(sums, fmin(fc_pair_paths(pair), 1), walks, "G");
}

/* A build lowers the steps after it has used them, so it is repeated until they stay. */
static void settle_steps(table_case *opened, const fc_table_effort *effort)
{
    for (unsigned round = 0; round < 5 && effort->threshold == 0; round++) {
        float steps[CASE_SLOTS];
        for (uint32_t corner = 0; corner < 3 * opened->region.host.vertex_count; corner++) {
            steps[opened->region.origin[corner]] = opened->tables.step[corner];
        }
        assert_int_equal(fourcolor__tables_build(&opened->run, 1, &opened->region, effort, steps,
                                                 &opened->tables),
                         FOURCOLOR_OK);
    }
}

/* Each step pays for its ways on being joined by an odd path. */
static void compare_steps(const plain *known, const table_case *opened)
{
    const fc_host *host = &opened->region.host;
    for (uint32_t corner = 0; corner < known->slots; corner++) {
        if (fc_is_inner_fork(host, corner)) {
            const uint32_t c = across(known, fc_next_slot(corner));
            const uint32_t t = across(known, fc_previous_slot(corner));
            const double odd = joined(known, c, t, 1);
            assert_true(opened->tables.step[corner] >= fc_step(host, corner, odd * (1 - 1e-4)));
        }
    }
}

static double mean_excess(uint64_t seed, bool has_exits, const fc_table_effort *effort)
{
    comparison sums = {0, 0};
    for (size_t round = 0; round < test_rounds(4); round++) {
        /* Many sinks keep a survey's phi small, and its bounds close to the formulas. */
        const unsigned sinks = round % 2 == 0 ? 2 : effort->threshold > 0.1F ? 16 : 0;
        const small_case small = random_host(&seed, CASE_VERTICES, sinks);
        table_case opened;
        open_case(&opened, &small,
                  has_exits ? 20 + (uint32_t)random_below(&seed, 11) : CASE_VERTICES, effort);
        settle_steps(&opened, effort);
        plain *known = plain_tables(&opened, effort->by_parity);
        compare_steps(known, &opened);
        for (uint32_t row = 0; row < known->slots; row++) {
            const uint32_t c = across(known, row);
            if (!fc_is_corner(c)) {
                continue;
            }
            compare(&sums, opened.tables.to_sink[row], known->to_sink[c], "S");
            compare(&sums, opened.tables.frozen[row],
                    fmin(known->kempe[FROZEN][0][c], known->to_sink[c]), "F");
            for (uint32_t column = 0; column < row; column++) {
                const uint32_t t = across(known, column);
                if (fc_is_corner(t) && fc_vertex_of(t) != fc_vertex_of(c)) {
                    compare_pair(known, &opened.tables, row, column, &sums);
                }
            }
        }
        free(known);
        close_case(&opened);
    }
    return sums.excess / sums.entries;
}

static const fc_table_effort THOROUGH = {1e-9F, PASSES, 1e-4F, 0, false};
static const fc_table_effort BY_PARITY = {1e-9F, PASSES, 1e-4F, 0, true};

static void whole_graphs(void **state)
{
    (void)state;
    assert_true(mean_excess(1, false, &THOROUGH) < 0.025);
    assert_true(mean_excess(8, false, &BY_PARITY) < 0.025);
}

static void balls(void **state)
{
    (void)state;
    assert_true(mean_excess(2, true, &THOROUGH) < 0.025);
    assert_true(mean_excess(9, true, &BY_PARITY) < 0.025);
}

/* Cheap tables and surveys are looser, but never below the formulas. */
static void shortcuts(void **state)
{
    (void)state;
    assert_true(mean_excess(3, false, &(fc_table_effort){1e-9F, PASSES, 3, 0, false}) > 0);
    assert_true(mean_excess(10, false, &(fc_table_effort){1, PASSES, 1e-4F, 0, false}) > 0);
    assert_true(mean_excess(4, false, &(fc_table_effort){.threshold = 3e-4F}) > 0);
    assert_true(mean_excess(6, false, &(fc_table_effort){.threshold = 1}) > 0);
    assert_true(mean_excess(7, false, &(fc_table_effort){.threshold = 4}) > 0);
    assert_true(mean_excess(5, false, &(fc_table_effort){.threshold = 0.03F}) > 0);
}

/* Each product separately: its path sums, times the best ratio that one factor K or F gives. */
static double plain_pairings(const fc_tables *tables, const uint32_t *odd, unsigned left,
                             double product, double ratio)
{
    if (left == 0) {
        return product * ratio;
    }
    const int first = __builtin_ctz(left);
    double sum = 0;
    for (int other = first; left >> other; other++) {
        const fc_pair pair = fc_pair_of(tables, odd[first], odd[other]);
        const double walks = other == first ? tables->to_sink[odd[first]] : fc_pair_paths(pair);
        const double kempe = other == first ? tables->frozen[odd[first]] : fc_pair_kempe(pair);
        if (left >> other & 1 && walks > 0) {
            sum += plain_pairings(tables, odd, left & ~(1U << first | 1U << other), product * walks,
                                  fmin(ratio, kempe / walks));
        }
    }
    return sum;
}

static void one_factor_in_each_product(void **state)
{
    (void)state;
    uint64_t seed = 7;
    for (size_t round = 0; round < test_rounds(4); round++) {
        const small_case small = random_host(&seed, CASE_VERTICES, round % 2);
        table_case opened;
        open_case(&opened, &small, CASE_VERTICES, &THOROUGH);
        for (unsigned trial = 0; trial < 300; trial++) {
            const unsigned count = 1 + trial % 6;
            uint32_t odd[FC_MOST_SOURCES] = {0};
            for (unsigned i = 0; i < count; i++) {
                /* Past vertex 0, a region's first slots all hold corners. */
                odd[i] = 3 * (1 + (uint32_t)random_below(&seed, CASE_VERTICES - 1));
            }
            const double formula = plain_pairings(&opened.tables, odd, (1U << count) - 1, 1, 1);
            const double sum = fc_pairings(&opened.tables, odd, count);
            assert_true(sum * FC_LEAF_MARGIN >= formula && sum <= 3 * formula);
        }
        close_case(&opened);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_graphs),
        cmocka_unit_test(balls),
        cmocka_unit_test(shortcuts),
        cmocka_unit_test(one_factor_in_each_product),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
