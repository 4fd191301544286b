/* Each walk sum and the second order's formula, entry by entry, against plain loops. */
#include "specimen.h"

#include "flow/walks/columns.h"
#include "flow/walks/lifts.h"
#include "flow/walks/meet.h"
#include "flow/walks/reach.h"
#include "flow/walks/thetas.h"

#include <stdio.h>
#include <string.h>

enum { MOST_NODES = 200, MOST_SLOTS = 4 * (MOST_NODES + 1), LEVELS = 400 };

typedef enum weighing { BOUNDS, TILTS, MEANS, DISCOUNTED } weighing;

/* Which walks count. They never enter a node up to `floor`, and end on entering `stop`. */
typedef struct walking {
    const fc_network *network;
    weighing weighing;
    uint32_t time, stop, floor;
} walking;

typedef struct walked {
    double entering[MOST_SLOTS];
    double leaving, at_sinks; /* after one step or more */
} walked;

static bool remains(const walking *how, uint32_t slot)
{
    const uint32_t across = how->network->nodes[slot / 4].across[slot % 4];
    return slot > how->time && across > how->time && across / 4 > how->floor;
}

static double plain_step(const walking *how, uint32_t node, unsigned avoided)
{
    const fc_network *network = how->network;
    const fc_node *here = &network->nodes[node];
    const fc_steps *steps = &network->steps[here->kind];
    const uint32_t across = here->across[avoided];
    const bool is_gone = across > 3 && (across <= how->time || 4 * node + avoided <= how->time);
    const double discount = 1 - 1.0 / network->colors;
    const double scale = is_gone || how->weighing == DISCOUNTED ? discount : 1;
    const double *of = how->weighing == TILTS ? steps->tilt : steps->bound;
    return how->weighing == MEANS ? steps->mean[avoided] : of[avoided] * here->lift * scale;
}

static void step_on(const walking *how, uint32_t entry, double weight, double *next, walked *sums)
{
    sums->entering[entry] += weight;
    for (unsigned port = 0; entry / 4 != how->stop && port < 3; port++) {
        if (port != entry % 4) {
            const uint32_t slot = entry / 4 * 4 + port;
            next[slot] += weight * plain_step(how, entry / 4, 3 - port - entry % 4);
        }
    }
}

static void walk(const walking *how, const fc_ends *start, walked *sums)
{
    memset(sums, 0, sizeof *sums);
    double front[MOST_SLOTS] = {0};
    memcpy(front + 4 * start->node, start->weight, sizeof start->weight);
    bool goes_on = true;
    for (unsigned level = 0; goes_on && level < LEVELS; level++) {
        double next[MOST_SLOTS] = {0};
        goes_on = false;
        for (uint32_t slot = 4; slot < 4 * (how->network->count + 1); slot++) {
            if (fabs(front[slot]) > 1e-14) {
                const uint32_t across = how->network->nodes[slot / 4].across[slot % 4];
                sums->at_sinks += across == FC_TO_SINK ? front[slot] : 0;
                if (remains(how, slot)) {
                    sums->leaving += level > 0 ? front[slot] : 0;
                    step_on(how, across, front[slot], next, sums);
                    goes_on = true;
                }
            }
        }
        memcpy(front, next, sizeof front);
    }
}

static void walk_from(const walking *how, uint32_t node, unsigned port, walked *sums)
{
    walk(how, &(fc_ends){node, {port == 0, port == 1, port == 2}}, sums);
}

/* Thinned, so that walk sums converge at this size, and with gadgets and islands. */
static bool open_certified(specimen *one, size_t round, unsigned sink_percent, float *closed,
                           uint64_t *seed)
{
    char recipe[128];
    (void)snprintf(recipe, sizeof recipe, "thin %d %zu regular %zu 3 %zu", sink_percent ? 15 : 3,
                   round, 100 + 20 * (round % 5), round);
    specimen_open(one, recipe, 4 + round % 2, sink_percent, 0, seed);
    bool converges;
    assert_int_equal(fourcolor__lifts_certify(&one->run, &one->network, 0.001, closed, &converges),
                     FOURCOLOR_OK);
    if (!converges) {
        specimen_close(one);
    }
    return converges;
}

static void check_reach(const fc_network *network, uint32_t time, double factor)
{
    const walking how = {network, BOUNDS, time, 0, 0};
    for (uint32_t slot = time + 1; slot < 4 * (network->count + 1); slot += 5) {
        if (slot % 4 < 3 && remains(&how, slot)) {
            walked sums;
            walk_from(&how, slot / 4, slot % 4, &sums);
            assert_within(network->nodes[slot / 4].reach[slot % 4],
                          (fc_interval){sums.leaving, factor * sums.leaving + 1e-3}, 0);
            assert_within(fc_to_sinks(network, slot / 4, slot % 4, time),
                          (fc_interval){sums.at_sinks, factor * sums.at_sinks + 2e-3}, 0);
        }
    }
}

static void reach_is_above_the_walk_sums_and_settles_on_them(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(4); round++) {
        specimen one;
        if (open_certified(&one, round, round / 2 % 2 * 10, NULL, &seed)) {
            bool converges;
            assert_int_equal(fourcolor__reach_solve(&one.run, &one.network, &converges), 0);
            assert_true(converges);
            check_reach(&one.network, FC_BEFORE_ALL, 1.15);
            assert_int_equal(fourcolor__reach_tighten(&one.run, &one.network, 41, 100), 0);
            check_reach(&one.network, 41, 1.02);
            specimen_close(&one);
        }
    }
}

static fc_ends random_ends(const fc_network *network, uint64_t *seed)
{
    const uint32_t node = 1 + (uint32_t)random_below(seed, network->count);
    return (fc_ends){node, {random_unit(seed), random_unit(seed), random_unit(seed)}};
}

static void check_meeting(specimen *one, bool of_means, double threshold, uint64_t *seed)
{
    fc_meetings meetings;
    assert_int_equal(
        fourcolor__meetings_open(&one->run, &one->network, of_means, threshold, &meetings), 0);
    for (uint32_t time = FC_BEFORE_ALL; time < 12; time++) {
        const fc_ends far = random_ends(&one->network, seed);
        const fc_ends near = time % 3 ? random_ends(&one->network, seed) : far;
        fourcolor__spread(meetings.of_worker, &far, time);
        const fc_met met = fourcolor__gather(meetings.of_worker, &near);
        walked sums;
        walk(&(walking){&one->network, of_means ? MEANS : BOUNDS, time, 0, 0}, &near, &sums);
        double sum = 0;
        for (unsigned port = 0; port < 3; port++) {
            sum += sums.entering[4 * far.node + port] * far.weight[port];
        }
        assert_within(sum, (fc_interval){met.found - of_means * met.tail, met.found + met.tail},
                      1e-10);
        assert_true(threshold < 1e-2 || met.tail <= 3 * threshold * one->network.most_reach);
    }
    fourcolor__meetings_close(&one->run, &meetings);
}

static void searches_from_both_ends_enclose_the_walk_sum(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (size_t round = 0; round < test_rounds(4); round++) {
        specimen one;
        if (open_certified(&one, round, 0, NULL, &seed)) {
            for (int power = 3; power < 24; power += 3) {
                check_meeting(&one, false, ldexp(1, -power), &seed);
                check_meeting(&one, true, ldexp(1, -power), &seed);
            }
            specimen_close(&one);
        }
    }
}

/* The sums from one node under one weighing. */
typedef struct figures {
    double thetas, closed[3][3];
} figures;

static figures figures_at(const fc_network *network, uint32_t node, weighing by, uint32_t floor)
{
    figures result = {0};
    walked arms[3];
    for (unsigned i = 0; node > floor && i < 3; i++) {
        walk_from(&(walking){network, by, FC_BEFORE_ALL, node, floor}, node, i, &arms[i]);
        memcpy(result.closed[i], arms[i].entering + 4 * node, sizeof result.closed[i]);
    }
    for (uint32_t y = 1; node > floor && y <= network->count; y++) {
        const double branch = fc_middle(network->gadgets[network->nodes[y].kind].branch);
        for (unsigned i = 0; y != node && i < 9; i++) {
            if (i / 3 != i % 3) {
                result.thetas += (by == TILTS ? branch : fabs(branch)) * network->nodes[y].lift *
                                 arms[0].entering[4 * y + i / 3] * arms[1].entering[4 * y + i % 3] *
                                 arms[2].entering[4 * y + 3 - i / 3 - i % 3];
            }
        }
    }
    return result;
}

static void assert_holds(fc_tilted bound, double size, double tilt)
{
    assert_true(bound.size + bound.tilt >= size + tilt && bound.size - bound.tilt >= size - tilt);
}

static fc_column_sums column_sums_at(specimen *one, uint32_t node, unsigned levels, bool is_tilted)
{
    fc_column_plan plan = {&one->network, NULL, levels, is_tilted, false};
    assert_int_equal(fourcolor__column_plan_open(&one->run, &plan), FOURCOLOR_OK);
    void *scratch =
        fourcolor__allocate(&one->run.memory, 1, fourcolor__column_scratch_bytes(&one->network));
    fc_column_sums sums;
    assert_int_equal(fourcolor__column_sums(&one->run, &plan, scratch, &node, 1, &sums), 0);
    fourcolor__release(&one->run.memory, scratch);
    fourcolor__release(&one->run.memory, plan.nodes);
    return sums;
}

static void check_columns(specimen *one, uint32_t node)
{
    const figures sizes = figures_at(&one->network, node, BOUNDS, 0);
    const figures tilts = figures_at(&one->network, node, TILTS, 0);
    const figures discounted = figures_at(&one->network, node, DISCOUNTED, 0);
    for (unsigned levels = 1; levels < 30; levels += 4) {
        const fc_column_sums alone = column_sums_at(one, node, levels, false);
        const fc_column_sums sums = column_sums_at(one, node, levels, true);
        assert_holds(alone.thetas, sizes.thetas, 0);
        assert_holds(sums.thetas, sizes.thetas, tilts.thetas);
        for (unsigned i = 0; i < 9; i++) {
            assert_holds(sums.closed[i / 3][i % 3], sizes.closed[i / 3][i % 3],
                         tilts.closed[i / 3][i % 3]);
            assert_true(alone.mean_closed[i / 3][i % 3] >= discounted.closed[i / 3][i % 3]);
        }
        /* After one level all is tail, and the tilt's tail is as long as the size's. */
        assert_true(levels > 1 || sums.thetas.size >= 2 * alone.thetas.size - 1e-9);
    }
}

static double fork_errors(const fc_network *network, uint32_t node, weighing by)
{
    const figures all = figures_at(network, node, by, 0);
    const figures inside = figures_at(network, node, by, network->mainland);
    const fc_gadget *gadget = &network->gadgets[network->nodes[node].kind];
    const double q = network->colors;
    const double branch = fc_middle(gadget->branch);
    double sum = (q - 2) / (q - 1) / (q - 1) * (by == TILTS ? branch : fabs(branch)) *
                 (all.thetas - inside.thetas);
    for (unsigned pair = 0; pair < 9; pair++) {
        const unsigned i = pair / 3;
        const unsigned j = pair % 3;
        if (i != j) {
            const double pass = -fc_middle(gadget->pass[i]);
            const double step = plain_step(&(walking){network, by, 3, 0, 0}, node, 3 - i - j);
            sum += pow(q - 1, 3) / q / q * (by == TILTS ? pass : fabs(pass)) * step *
                   (all.closed[i][j] - inside.closed[i][j]) * all.closed[j][3 - i - j];
        }
    }
    return sum / 2;
}

static double largest_step(const fc_network *network, uint32_t node)
{
    const double *bound = network->steps[network->nodes[node].kind].bound;
    return fmax(bound[0], fmax(bound[1], bound[2]));
}

static double return_errors(const fc_network *network, uint32_t node)
{
    const figures all = figures_at(network, node, DISCOUNTED, 0);
    const figures inside = figures_at(network, node, DISCOUNTED, network->mainland);
    const double step = largest_step(network, node) * (1 - 1.0 / network->colors);
    double sum = 0;
    for (unsigned pair = 0; pair < 9; pair++) {
        const unsigned i = pair / 3;
        const unsigned j = pair % 3;
        if (i != j) {
            const unsigned k = 3 - i - j;
            const double loop = step * (all.closed[j][j] + 2 * all.closed[j][k] + all.closed[k][k]);
            sum += (all.closed[i][j] - inside.closed[i][j]) * loop / (1 - loop);
        }
    }
    return sum * step * (network->colors - 1) / 2;
}

static double slope_at(const fc_network *network, const float *closed, uint32_t node)
{
    const double q = network->colors;
    return 1 / fmax(1e-9, 1 - (q - 1) * (q - 1) / q * largest_step(network, node) *
                                  network->nodes[node].lift * closed[node]);
}

static void check_node(specimen *one, const float *closed, uint32_t node, double any_slope)
{
    const fc_network *network = &one->network;
    const figures all = figures_at(network, node, BOUNDS, 0);
    assert_true(closed[node] >= all.closed[0][1] + all.closed[0][2] + all.closed[1][2]);
    const double own_slope = slope_at(network, closed, node);
    const double slope = fmax(any_slope * (1 - 1.0 / network->colors), fmin(own_slope, any_slope));
    const double size = slope * fork_errors(network, node, BOUNDS);
    const double tilt = slope * fork_errors(network, node, TILTS);
    const double returns = any_slope * return_errors(network, node);
    for (unsigned i = 0; i < 6; i++) {
        const fc_theta_effort effort = {i < 2 ? 90 : 2 * i, i % 2};
        const fc_interval plain = {-(effort.is_tilted ? (size + tilt) / 2 : size) - returns,
                                   (effort.is_tilted ? (size - tilt) / 2 : size) + returns};
        fc_interval error;
        assert_int_equal(fourcolor__bound_thetas(&one->run, network, closed,
                                                 (fc_deal){node - 1, network->count}, effort,
                                                 &error),
                         FOURCOLOR_OK);
        assert_within(plain.lo, error, 1e-14);
        assert_within(plain.hi, error, 1e-14);
        /* On an island, the rounding of all that is taken away stays behind. */
        const double spare = node > network->mainland ? 1e-4 : 1e-7;
        assert_true(i >= 2 || fc_width(error) <= 1.2 * fc_width(plain) + spare);
    }
}

static void the_second_order_follows_its_formula(void **state)
{
    (void)state;
    uint64_t seed = 3;
    size_t islands = 0;
    for (size_t round = 0; round < 5 + test_rounds(1); round++) {
        specimen one;
        float closed[MOST_NODES + 1];
        if (open_certified(&one, round, 0, closed, &seed)) {
            double any_slope = 1;
            for (uint32_t node = 1; node <= one.network.mainland; node++) {
                any_slope = fmax(any_slope, slope_at(&one.network, closed, node));
            }
            for (uint32_t node = 1; any_slope < 4 && node <= one.network.count; node += 4) {
                check_columns(&one, node);
                check_node(&one, closed, node, any_slope);
                islands += node > one.network.mainland;
            }
            specimen_close(&one);
        }
    }
    assert_true(islands > 0);
}

static double kernel(unsigned colors, unsigned a, unsigned b)
{
    return a == b ? colors - 1.0 : -1;
}

/* The mean of the gadget's density times sigma at port 0, with edges to colours x and y. */
static double passed_on(unsigned q, const fc_gadget *gadget, double to_y, unsigned x, unsigned y)
{
    double sum = 0;
    for (unsigned i = 0; i < 2 * q * q; i++) {
        const unsigned a[3] = {i % 2, i / 2 % q, i / 2 / q};
        double density = 1;
        for (unsigned port = 0; port < 3; port++) {
            density += gadget->pass[port].lo * kernel(q, a[(port + 1) % 3], a[(port + 2) % 3]);
        }
        for (unsigned d = 0; d < q; d++) {
            density += gadget->branch.lo * kernel(q, a[0], d) * kernel(q, a[1], d) *
                       kernel(q, a[2], d) / q;
        }
        sum += density * (a[0] == 0 ? 1 : -1) * (1 - kernel(q, a[1], x) / (q - 1)) *
               (1 + to_y * kernel(q, a[2], y));
    }
    return sum / (q * q * q);
}

static void steps_hold_all_that_a_gadget_can_pass_on(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (size_t round = 0; round < test_rounds(200); round++) {
        const unsigned q = 4 + round % 4;
        const bool is_plain = round < 4;
        fc_gadget gadget = FC_PLAIN_GADGET;
        if (!is_plain) {
            gadget.pass[2] = fc_point(2 * random_unit(&seed) - 1);
            gadget.branch = fc_point(2 * random_unit(&seed) - 1);
        }
        const fc_steps steps = fourcolor__gadget_steps(q, &gadget, is_plain);
        const double scale = is_plain ? 0.5 : 0.5 * (q - 1) / q;
        const fc_interval range = {scale * (steps.tilt[2] - steps.bound[2]),
                                   scale * (steps.tilt[2] + steps.bound[2])};
        fc_interval open = {0, 0};
        for (unsigned y = 0; y < q; y++) {
            const double edge = -1.0 / (q - 1);
            const double joined =
                (passed_on(q, &gadget, edge, 0, y) - passed_on(q, &gadget, edge, 1, y)) / 2;
            assert_within(joined, range, 1e-12);
            const double alone =
                (passed_on(q, &gadget, 1, 0, y) - passed_on(q, &gadget, 1, 1, y)) / 2;
            open = (fc_interval){open.lo + fmin(alone, 0) / q, open.hi + fmax(alone, 0) / q};
        }
        assert_within(open.lo, range, 1e-12);
        assert_within(open.hi, range, 1e-12);
        assert_within(open.lo + open.hi, fc_point(steps.mean[2]), 1e-12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_hold_all_that_a_gadget_can_pass_on),
        cmocka_unit_test(reach_is_above_the_walk_sums_and_settles_on_them),
        cmocka_unit_test(searches_from_both_ends_enclose_the_walk_sum),
        cmocka_unit_test(the_second_order_follows_its_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
