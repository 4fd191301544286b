/* Patches, their tables, and the marginals that they give with and without detours. */
#include "specimen.h"

#include "flow/cavity/marginal.h"

#include <stdlib.h>

enum { PLAIN_EXITS = 4, PLAIN_SIZE = 1 << 2 * PLAIN_EXITS };

static uint32_t start_of(const specimen *one, const fc_patch *patch, unsigned exit)
{
    return fc_across(one->network, patch->exits[exit]);
}

/* Every edge that leaves the patch is its entry or an exit, and no two exits share a far node. */
static void check_exits(const specimen *one, const fc_patch *patch, unsigned entry)
{
    const uint32_t closed = fc_slot(patch->nodes[0], entry);
    unsigned leaving = 0;
    for (unsigned i = 0; i < 3 * patch->node_count; i++) {
        const uint32_t slot = fc_slot(patch->nodes[i / 3], i % 3);
        const uint32_t far = fc_node_of(fc_across(one->network, slot));
        assert_int_equal(fc_place_in(patch, patch->nodes[i / 3]), i / 3);
        if (far != 0 && slot != closed && fc_place_in(patch, far) == patch->node_count) {
            unsigned listed = 0;
            unsigned alike = 0;
            for (unsigned exit = 0; exit < patch->exit_count; exit++) {
                listed += patch->exits[exit] == slot;
                alike += fc_node_of(start_of(one, patch, exit)) == far;
            }
            assert_true(listed == 1 && alike == 1);
            leaving++;
        }
    }
    assert_int_equal(leaving, patch->exit_count);
}

static void exits_are_complete_and_distinct(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(100); round++) {
        specimen one;
        specimen_open(&one, SMALL_VERTICES, &seed);
        for (uint32_t node = 1; node <= one.network->count; node++) {
            const unsigned entry = (unsigned)random_below(&seed, 4);
            const unsigned most = 3 + (unsigned)random_below(&seed, FC_MOST_EXITS - 2);
            const fc_patch patch = fourcolor__patch_at(one.network, node, entry, most);
            assert_true(patch.nodes[0] == node && patch.exit_count <= most);
            check_exits(&one, &patch, entry);
        }
        specimen_close(&one);
    }
}

typedef struct plain_table {
    const specimen *one;
    const fc_patch *patch;
    double of[FC_COLORS][PLAIN_SIZE];
} plain_table;

static unsigned color_in(size_t index, unsigned exit)
{
    return index >> 2 * exit & 3;
}

static size_t recolored(size_t index, unsigned exit, size_t color)
{
    return (index & ~((size_t)3 << 2 * exit)) | color << 2 * exit;
}

static void add_coloring(const unsigned *color, double weight, void *context)
{
    plain_table *table = context;
    for (size_t i = 0; i < PLAIN_SIZE; i++) {
        double product = weight;
        for (unsigned exit = 0; exit < table->patch->exit_count; exit++) {
            const uint32_t slot = table->patch->exits[exit];
            product *= table->one->factor[slot][color[fc_node_of(slot)]][color_in(i, exit)];
        }
        table->of[color[table->patch->nodes[0]]][i] += product;
    }
}

static const double *belief_across(const plain_table *table, unsigned exit)
{
    return table->one->belief[fc_node_of(start_of(table->one, table->patch, exit))];
}

/* Sets `rest` to the values less their mean over one exit. */
static void centre(const plain_table *table, const double *values, unsigned exit, double *rest)
{
    for (size_t i = 0; i < PLAIN_SIZE; i++) {
        rest[i] = values[i];
        for (unsigned c = 0; c < FC_COLORS; c++) {
            rest[i] -= belief_across(table, exit)[c] * values[recolored(i, exit, c)];
        }
    }
}

static double norm_at(const plain_table *table, const double *values, unsigned exit)
{
    double most = 0;
    for (size_t i = 0; i < PLAIN_SIZE; i++) {
        double square = 0;
        for (unsigned c = 0; c < FC_COLORS; c++) {
            square += belief_across(table, exit)[c] * pow(values[recolored(i, exit, c)], 2);
        }
        most = fc_max(most, square);
    }
    return sqrt(most);
}

static void assert_just_above(double bound, double value)
{
    assert_true(value < bound && bound < value + 1e-6);
}

/* Leaves the mean in all the values. */
static void check_walkers(const plain_table *table, double *values, const fc_walkers *walkers,
                          unsigned color)
{
    for (unsigned exit = table->patch->exit_count; exit-- > 0;) {
        double walker[PLAIN_SIZE];
        centre(table, values, exit, walker);
        assert_just_above(walkers->norm[exit].of[color], norm_at(table, walker, exit));
        for (unsigned earlier = 0; earlier < exit; earlier++) {
            double taken[PLAIN_SIZE];
            centre(table, walker, earlier, taken);
            assert_just_above(walkers->swing[exit][earlier].of[color], norm_at(table, taken, exit));
        }
        for (size_t i = 0; i < PLAIN_SIZE; i++) {
            values[i] -= walker[i];
        }
    }
    assert_just_above(walkers->mean.of[color], fabs(values[0]));
}

static void check_table(const specimen *one, const fc_patch *patch, bool is_detour)
{
    plain_table table = {one, .patch = patch};
    const subnetwork all = left_at(one, FC_BEFORE_ALL);
    (void)each_coloring(one, &all, patch->nodes, patch->node_count, add_coloring, &table);
    fc_entry space[3 * PLAIN_SIZE];
    fc_summed_patch summed;
    assert_int_equal(fourcolor__sum_patch(&one->lassos.field, patch, is_detour, space, &summed), 0);
    double total[PLAIN_SIZE];
    double least = INFINITY;
    for (size_t i = 0; i < PLAIN_SIZE; i++) {
        total[i] = table.of[0][i] + table.of[1][i] + table.of[2][i] + table.of[3][i];
        least = fc_min(least, total[i]);
    }
    double mean = 0;
    for (unsigned c = 0; c < FC_COLORS; c++) {
        const double guess = is_detour ? one->belief[patch->nodes[0]][c] : summed.guess.of[c];
        double excess[PLAIN_SIZE];
        for (size_t i = 0; i < PLAIN_SIZE; i++) {
            excess[i] = table.of[c][i] - guess * total[i];
        }
        check_walkers(&table, excess, &summed.excess, c);
        check_walkers(&table, table.of[c], &summed.weights, c);
        mean += table.of[c][0];
    }
    assert_just_above(least, summed.least_total);
    assert_just_above(mean, summed.mean_total);
}

static void tables_match_brute_force(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (size_t round = 0; round < test_rounds(150); round++) {
        specimen one;
        specimen_open(&one, 20, &seed);
        const uint32_t root = 1 + (uint32_t)random_below(&seed, one.network->count);
        const fc_patch patch = fourcolor__patch_at(one.network, root, FC_NO_ENTRY, PLAIN_EXITS);
        if (patch.node_count <= 7) {
            check_table(&one, &patch, round % 2);
        }
        specimen_close(&one);
    }
}

/*
 * The bounds of the manual, at the best choice of detours. Links, lassos and tables are taken from
 * the engine, as they have tests of their own.
 */
typedef struct walker {
    const specimen *one;
    const fc_marginal_work *work;
    bool is_touched[SMALL_VERTICES + 1];
    double swing[MOST_SLOTS]; /* as a share of the norm, by the slot that a variable has lost */
} walker;

static double hit_between(const fc_marginal_work *work, uint32_t start, uint32_t end)
{
    fourcolor__link_from(work->lassos, work->meeting, start, FC_BEFORE_ALL);
    return fourcolor__launch(work->lassos, start, FC_BEFORE_ALL) *
           fourcolor__link_to(work->lassos, work->meeting, end).found * fc_hit(work->lassos, end);
}

static double hits_from(const walker *here, uint32_t start)
{
    double sum = 0;
    for (uint32_t slot = 0; slot < MOST_SLOTS; slot++) {
        sum += here->swing[slot] > 0 ? here->swing[slot] * hit_between(here->work, start, slot) : 0;
    }
    return sum;
}

/* With the exits in the engine's order, by falling lassos. */
static fc_patch patch_for(const walker *here, uint32_t root, unsigned entry)
{
    const specimen *one = here->one;
    const fc_patch found = fourcolor__patch_at(one->network, root, entry, here->work->most_exits);
    fc_patch patch = found;
    for (unsigned exit = 0; exit < found.exit_count; exit++) {
        const double lasso = fc_lasso(&one->lassos, start_of(one, &found, exit), FC_BEFORE_ALL);
        unsigned rank = 0;
        for (unsigned other = 0; other < found.exit_count; other++) {
            const double rival =
                fc_lasso(&one->lassos, start_of(one, &found, other), FC_BEFORE_ALL);
            rank += other < exit ? rival >= lasso : rival > lasso;
        }
        patch.exits[rank] = found.exits[exit];
    }
    return patch;
}

static fc_summed_patch summed_of(const walker *here, const fc_patch *patch, bool is_detour)
{
    fc_summed_patch summed;
    assert_int_equal(fourcolor__sum_patch(&here->one->lassos.field, patch, is_detour,
                                          here->work->space, &summed),
                     0);
    return summed;
}

static double over_colors(const fc_entry *sizes, const double *belief)
{
    double square = 0;
    for (unsigned c = 0; c < FC_COLORS; c++) {
        square += belief[c] > 0 ? pow(sizes->of[c], 2) / belief[c] : 0;
    }
    return sqrt(square);
}

static double detour_at(const walker *here, uint32_t entry)
{
    const specimen *one = here->one;
    const fc_patch patch = patch_for(here, fc_node_of(entry), fc_port_of(entry));
    for (unsigned i = 0; i < 3 * patch.node_count; i++) {
        const uint32_t slot = fc_slot(patch.nodes[i / 3], i % 3);
        if (patch.node_count == 1 ||
            (slot != entry && here->is_touched[fc_node_of(fc_across(one->network, slot))])) {
            return INFINITY;
        }
    }
    const fc_summed_patch summed = summed_of(here, &patch, true);
    const double *belief = one->belief[fc_node_of(entry)];
    double excess = over_colors(&summed.excess.mean, belief);
    double total = summed.mean_total;
    for (unsigned exit = 0; exit < patch.exit_count; exit++) {
        const uint32_t start = start_of(one, &patch, exit);
        const double lasso = fc_lasso(&one->lassos, start, FC_BEFORE_ALL);
        excess += over_colors(&summed.excess.norm[exit], belief) * (lasso + hits_from(here, start));
        total -= fc_total(&summed.weights.norm[exit]) * lasso;
        for (unsigned earlier = 0; earlier < exit; earlier++) {
            const double hit = hit_between(here->work, start, start_of(one, &patch, earlier));
            excess += over_colors(&summed.excess.swing[exit][earlier], belief) * hit;
            total -= fc_total(&summed.weights.swing[exit][earlier]) * hit;
        }
    }
    return excess / fc_max(total, summed.least_total);
}

/* For a unit walker, but for the hits that its plain steps have on the variables it came with. */
static double least_lassos(const walker *here, uint32_t entry, unsigned steps_left)
{
    const fc_lassos *lassos = &here->one->lassos;
    const uint32_t node = fc_node_of(entry);
    const unsigned port = fc_port_of(entry);
    const double plain = fc_lasso(lassos, entry, FC_BEFORE_ALL);
    if (here->is_touched[node] || steps_left == 0) {
        return plain;
    }
    const fc_coupling *coupling = &lassos->couplings[node];
    const uint32_t *across = here->one->network->nodes[node].across;
    double sum = lassos->leaks.anywhere + lassos->leaks.at_forks[node][port];
    for (unsigned out = 0; out < 3; out++) {
        const unsigned third = 3 - port - out;
        if (out != port && across[out] != FC_TO_NOTHING) {
            walker next = *here;
            next.is_touched[node] = true;
            if (across[third] != FC_TO_NOTHING) {
                next.is_touched[fc_node_of(across[third])] = true;
                next.swing[across[third]] = (double)coupling->swing[third] / coupling->shed[third];
            }
            sum += fc_step_bound(here->one->network, node, third, FC_BEFORE_ALL) *
                   lassos->couplings[fc_node_of(across[out])].root[fc_port_of(across[out])] *
                   least_lassos(&next, across[out], steps_left - 1);
        }
    }
    return fc_min(plain, fc_min(sum / coupling->root[port], detour_at(here, entry)));
}

/* For the sum of the tables of these colours. */
static double least_error(walker here, const fc_patch *patch, const fc_walkers *walkers,
                          unsigned first, unsigned end)
{
    double error = 0;
    for (unsigned exit = 0; exit < patch->exit_count; exit++) {
        double norm = 0;
        for (unsigned c = first; c < end; c++) {
            norm += walkers->norm[exit].of[c];
        }
        for (unsigned earlier = 0; earlier < exit; earlier++) {
            const uint32_t variable = start_of(here.one, patch, earlier);
            here.is_touched[fc_node_of(variable)] = true;
            here.swing[variable] = 0;
            for (unsigned c = first; c < end; c++) {
                here.swing[variable] += walkers->swing[exit][earlier].of[c] / norm;
            }
        }
        const uint32_t start = start_of(here.one, patch, exit);
        error += norm * (hits_from(&here, start) +
                         least_lassos(&here, start, here.work->most_exits > 0 ? 12 : 0));
    }
    return error;
}

static void check_width(const specimen *one, const fc_marginal_work *work, uint32_t root,
                        unsigned color, const fc_root_marginal *marginal)
{
    walker here = {one, .work = work};
    const fc_patch patch = patch_for(&here, root, FC_NO_ENTRY);
    for (unsigned place = 0; place < patch.node_count; place++) {
        here.is_touched[patch.nodes[place]] = true;
    }
    const fc_summed_patch summed = summed_of(&here, &patch, false);
    const double total =
        summed.mean_total - least_error(here, &patch, &summed.weights, 0, FC_COLORS);
    const double excess =
        summed.excess.mean.of[color] + least_error(here, &patch, &summed.excess, color, color + 1);
    const double most = (1 - 1e-5) * excess / fc_max(total, summed.least_total);
    assert_inside(fc_max(summed.guess.of[color] - most, 0), marginal->probability[color]);
    assert_inside(fc_min(summed.guess.of[color] + most, 1), marginal->probability[color]);
}

typedef struct trial {
    size_t rounds;
    unsigned most_vertices, most_exits, roots;
    bool checks_widths;
} trial;

static void check_roots(specimen *one, const trial *plan, double threshold, uint64_t *seed)
{
    const truth known =
        one->small.vertices <= 8 ? brute_force(&one->small) : exact_marginals(&one->small);
    fc_meetings meetings;
    assert_int_equal(fourcolor__meetings_open(&one->run, one->network, false, threshold, &meetings),
                     0);
    fc_meetings deep;
    assert_int_equal(fourcolor__meetings_open(&one->run, one->network, false, 3e-5, &deep), 0);
    fc_entry *space = malloc(3 * fc_table_size(plan->most_exits) * sizeof *space);
    assert_non_null(space);
    for (unsigned i = 0; i < plan->roots; i++) {
        const unsigned vertex = (unsigned)random_below(seed, one->small.vertices);
        const uint32_t root = one->lassos.field.node_of[vertex];
        const unsigned exits = plan->most_exits - i % (plan->most_exits - 2);
        fc_marginal_work work = {&one->lassos, meetings.of_worker, exits > 3 ? exits : 0, space,
                                 random_below(seed, 3) ? 0 : 1e-3};
        fc_root_marginal marginal;
        assert_int_equal(fourcolor__root_marginal(&work, root, &marginal), 0);
        for (unsigned c = 0; c < FC_COLORS; c++) {
            assert_inside((double)known.probability[vertex][c], marginal.probability[c]);
        }
        if (plan->checks_widths) {
            work.meeting = deep.of_worker;
            check_width(one, &work, root, (unsigned)random_below(seed, FC_COLORS), &marginal);
        }
    }
    free(space);
    fourcolor__meetings_close(&one->run, &deep);
    fourcolor__meetings_close(&one->run, &meetings);
}

static void run_trial(trial plan, uint64_t seed)
{
    size_t checked = 0;
    for (size_t round = 0; round < test_rounds(plan.rounds); round++) {
        specimen one;
        specimen_open(&one, plan.most_vertices, &seed);
        const double threshold = round % 4 == 0 ? 0.1 : round % 2 ? 1e-3 : 3e-5;
        if (specimen_certify(&one, threshold)) {
            check_roots(&one, &plan, threshold, &seed);
            checked++;
        }
        specimen_close(&one);
    }
    assert_true(2 * checked > test_rounds(plan.rounds));
}

static void patches_of_every_size_hold_the_marginals(void **state)
{
    (void)state;
    run_trial((trial){20, SMALL_VERTICES, FC_MOST_EXITS, 7, false}, 3);
}

static void widths_are_those_of_the_proof(void **state)
{
    (void)state;
    run_trial((trial){200, 26, 4, 4, true}, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exits_are_complete_and_distinct),
        cmocka_unit_test(tables_match_brute_force),
        cmocka_unit_test(patches_of_every_size_hold_the_marginals),
        cmocka_unit_test(widths_are_those_of_the_proof),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
