/* Links, lassos, lifts and terms: against every path, and against true expectations. */
#include "specimen.h"

#include "flow/cavity/bethe.h"
#include "support/graphs.h"

#include <string.h>

/* The first leaves most paths to the tails. */
static const double THRESHOLDS[] = {0.1, 4e-3, 3e-4, 1e-5};

/* The lemma's sums in one subnetwork, path by path. */
typedef struct paths {
    const specimen *one;
    subnetwork edges;
    bool is_passed[SMALL_VERTICES + 1];
    double leak[MOST_SLOTS]; /* by the slot of entry */
} paths;

static const fc_coupling *coupling_at(const specimen *one, uint32_t slot)
{
    return &one->lassos.couplings[fc_node_of(slot)];
}

static double strength_at(const specimen *one, uint32_t slot)
{
    const uint32_t across = fc_across(one->network, slot);
    return pow(fc_min(coupling_at(one, slot)->root[fc_port_of(slot)],
                      coupling_at(one, across)->root[fc_port_of(across)]),
               2);
}

/* One of the node's two other slots. */
static uint32_t beside(uint32_t slot, unsigned which)
{
    return fc_slot(fc_node_of(slot), (fc_port_of(slot) + 1 + which) % 3);
}

/* G from a slot of entry to the node `end`, or the lassos if that is 0. */
static double sum_paths(paths *sums, uint32_t entry, uint32_t end)
{
    const specimen *one = sums->one;
    const uint32_t node = fc_node_of(entry);
    if (node == end || sums->is_passed[node]) {
        return node == end;
    }
    sums->is_passed[node] = true;
    double sum = end == 0 ? sums->leak[entry] : 0;
    for (unsigned which = 0; which < 2; which++) {
        const uint32_t out = beside(entry, which);
        const uint32_t other = beside(entry, 1 - which);
        if (sums->edges.has[out]) {
            const double shed =
                sums->edges.has[other] ? coupling_at(one, other)->shed[fc_port_of(other)] : 1;
            sum += strength_at(one, out) * shed * one->lassos.lifts[node] *
                   sum_paths(sums, fc_across(one->network, out), end);
        }
    }
    sums->is_passed[node] = false;
    return sum;
}

/* G times the hit, between the neighbours across two slots of a node that is gone. */
static double round_trip(paths *sums, uint32_t out, uint32_t shed)
{
    const uint32_t end = fc_across(sums->one->network, shed);
    sums->is_passed[fc_node_of(out)] = true;
    const double sum = sum_paths(sums, fc_across(sums->one->network, out), fc_node_of(end));
    sums->is_passed[fc_node_of(out)] = false;
    return sum * coupling_at(sums->one, end)->hit;
}

static paths paths_at(const specimen *one, uint32_t time)
{
    paths sums = {one, .edges = left_at(one, time)};
    for (uint32_t entry = fc_slot(1, 0); entry < fc_slot(one->network->count, 3); entry++) {
        double leak = 2 * one->lassos.residual;
        for (unsigned which = 0; which < 2 && fc_port_of(entry) < 3; which++) {
            const uint32_t out = beside(entry, which);
            const uint32_t shed = beside(entry, 1 - which);
            if (sums.edges.has[out] && sums.edges.has[shed]) {
                leak += strength_at(one, out) * coupling_at(one, shed)->swing[fc_port_of(shed)] *
                        round_trip(&sums, out, shed);
            }
        }
        sums.leak[entry] = leak * one->lassos.lifts[fc_node_of(entry)];
    }
    return sums;
}

static double dip_by(paths *sums, uint32_t out, uint32_t shed)
{
    const specimen *one = sums->one;
    return strength_at(one, out) * coupling_at(one, shed)->pull[fc_port_of(shed)] *
           (sum_paths(sums, fc_across(one->network, out), 0) + round_trip(sums, out, shed));
}

static void check_lift(paths *sums, uint32_t slot)
{
    const specimen *one = sums->one;
    const uint32_t next = beside(slot, 0);
    const double lift = one->lassos.lifts[fc_node_of(slot)];
    const double least = 1 - 4 * one->lassos.residual;
    assert_bounds("least lift", lift, 1 / least);
    if (sums->edges.has[next] && sums->edges.has[beside(slot, 1)] &&
        lift < coupling_at(one, slot)->worst_lift) {
        assert_bounds("dip", least - 1 / lift,
                      fc_min(dip_by(sums, slot, next), dip_by(sums, next, slot)));
    }
}

static double launched_link(const specimen *one, fc_meeting *meeting, uint32_t start, uint32_t end,
                            uint32_t time)
{
    fourcolor__link_from(&one->lassos, meeting, end, time);
    const fc_met met = fourcolor__link_to(&one->lassos, meeting, start);
    return fourcolor__launch(&one->lassos, start, time) * (met.found + met.tail);
}

static uint32_t random_slot(const specimen *one, uint64_t *seed)
{
    const unsigned vertex = (unsigned)random_below(seed, one->small.vertices);
    return fc_slot(one->lassos.field.node_of[vertex],
                   (unsigned)random_below(seed, small_degree(&one->small, vertex)));
}

typedef void specimen_check(specimen *one, double threshold, uint64_t seed);

static void check_specimens(size_t rounds, unsigned most_vertices, uint64_t seed,
                            specimen_check *check)
{
    size_t checked = 0;
    for (size_t round = 0; round < test_rounds(rounds); round++) {
        specimen one;
        specimen_open(&one, most_vertices, &seed);
        if (specimen_certify(&one, THRESHOLDS[round % 4])) {
            check(&one, THRESHOLDS[round % 4], random_bits(&seed));
            checked++;
        }
        specimen_close(&one);
    }
    assert_true(2 * checked > test_rounds(rounds));
}

static void check_paths(specimen *one, double threshold, uint64_t seed)
{
    paths sums = paths_at(one, FC_BEFORE_ALL);
    for (uint32_t slot = 0; slot < MOST_SLOTS; slot++) {
        if (sums.edges.has[slot]) {
            assert_bounds("lassos", fc_lasso(&one->lassos, slot, FC_BEFORE_ALL),
                          sum_paths(&sums, slot, 0));
            check_lift(&sums, slot);
        }
    }
    fc_meetings meetings;
    assert_int_equal(fourcolor__meetings_open(&one->run, one->network, false, threshold, &meetings),
                     0);
    for (unsigned i = 0; i < 20; i++) {
        const uint32_t time = i % 2 ? FC_BEFORE_ALL : random_slot(one, &seed);
        const uint32_t start = random_slot(one, &seed);
        const uint32_t end = random_slot(one, &seed);
        sums.edges = left_at(one, time);
        remove_edge(one, &sums.edges, end);
        if (fc_node_of(start) != fc_node_of(end)) {
            assert_bounds("link", launched_link(one, meetings.of_worker, start, end, time),
                          sum_paths(&sums, start, fc_node_of(end)));
        }
    }
    fourcolor__meetings_close(&one->run, &meetings);
}

static void sums_cover_every_path(void **state)
{
    (void)state;
    check_specimens(400, 20, 1, check_paths);
}

/* Only a large graph gets guesses that are low enough to fail. */
static void failed_guesses_are_raised(void **state)
{
    (void)state;
    enum { VERTICES = 500 };
    edge_list graph = generate_edges("planar 500 1");
    adjacency_list adjacency = adjacency_of(&graph);
    uint32_t first[VERTICES + 1];
    for (uint32_t v = 0; v <= VERTICES; v++) {
        first[v] = 3 * v;
    }
    const fc_rules rules = {.states = FC_COLORS, .activity = {1, 1, 1, 1}};
    const fc_problem problem = {&rules, VERTICES, .first = first, .neighbors = adjacency.neighbors};
    specimen one;
    assert_true(specimen_build(&one, &problem));
    memset(one.lassos.links, 0, (VERTICES + 1) * sizeof *one.lassos.links);
    memset(one.lassos.leaks.sums, 0, (VERTICES + 1) * sizeof *one.lassos.leaks.sums);
    assert_true(specimen_certify(&one, 1e-4));
    fc_meetings meetings;
    assert_int_equal(fourcolor__meetings_open(&one.run, one.network, false, 1e-4, &meetings), 0);
    for (uint32_t node = 1; node <= VERTICES; node++) {
        const uint32_t *across = one.network->nodes[node].across;
        fourcolor__link_from(&one.lassos, meetings.of_worker, across[0], FC_BEFORE_ALL);
        assert_bounds("stored link", one.lassos.links[node][2],
                      fourcolor__link_to(&one.lassos, meetings.of_worker, across[1]).found);
    }
    fourcolor__meetings_close(&one.run, &meetings);
    specimen_close(&one);
    adjacency_free(&adjacency);
    edge_list_free(&graph);
}

/* The law of two nodes' colours in a subnetwork, times its Y. */
typedef struct pair_law {
    uint32_t first, second;
    double weight[FC_COLORS][FC_COLORS];
    double total;
} pair_law;

static void add_to_law(const unsigned *color, double weight, void *context)
{
    pair_law *law = context;
    law->weight[color[law->first]][color[law->second]] += weight;
}

static pair_law law_in(const specimen *one, const subnetwork *edges, uint32_t first,
                       uint32_t second)
{
    pair_law law = {first, .second = second};
    law.total =
        each_coloring(one, edges, one->lassos.field.node_of, one->network->count, add_to_law, &law);
    return law;
}

/* The largest expectation of a unit walker at the first node, if it may depend on the second. */
static double worst_walker(const specimen *one, const pair_law *law, bool has_variable)
{
    const double *belief = one->belief[law->first];
    double sum = 0;
    for (unsigned group = 0; group < (has_variable ? FC_COLORS : 1); group++) {
        double weight[FC_COLORS] = {0};
        for (unsigned i = 0; i < FC_COLORS * FC_COLORS; i++) {
            const bool is_in = !has_variable || i % FC_COLORS == group;
            weight[i / FC_COLORS] += is_in * law->weight[i / FC_COLORS][i % FC_COLORS];
        }
        const double total = weight[0] + weight[1] + weight[2] + weight[3];
        double square = 0;
        for (unsigned c = 0; c < FC_COLORS; c++) {
            square += belief[c] > 0 ? pow(weight[c] - total * belief[c], 2) / belief[c] : 0;
        }
        sum += sqrt(square);
    }
    return sum / law->total;
}

static void check_expectations(specimen *one, double threshold, uint64_t seed)
{
    fc_meetings meetings;
    assert_int_equal(fourcolor__meetings_open(&one->run, one->network, false, threshold, &meetings),
                     0);
    for (unsigned i = 0; i < 4; i++) {
        const uint32_t time = i < 3 ? FC_BEFORE_ALL : random_slot(one, &seed);
        const uint32_t start = random_slot(one, &seed);
        const uint32_t end = i % 2 ? random_slot(one, &seed) : fc_across(one->network, start);
        subnetwork edges = left_at(one, time);
        remove_edge(one, &edges, start);
        remove_edge(one, &edges, end);
        for (size_t more = random_below(&seed, 3); more > 0; more--) {
            remove_edge(one, &edges, random_slot(one, &seed));
        }
        const pair_law law = law_in(one, &edges, fc_node_of(start), fc_node_of(end));
        const double lasso = fc_lasso(&one->lassos, start, time);
        assert_bounds("walker", lasso, worst_walker(one, &law, false));
        if (law.first != law.second) {
            const double link = launched_link(one, meetings.of_worker, start, end, time);
            assert_bounds("walker with a variable", lasso + link * fc_hit(&one->lassos, end),
                          worst_walker(one, &law, true));
        }
        remove_edge(one, &edges, beside(start, 0));
        remove_edge(one, &edges, beside(start, 1));
        assert_bounds("lift", one->lassos.lifts[law.first],
                      law_in(one, &edges, 1, 1).total / law.total);
    }
    fourcolor__meetings_close(&one->run, &meetings);
}

static void walkers_and_lifts_hold_in_subnetworks(void **state)
{
    (void)state;
    check_specimens(300, 8, 2, check_expectations);
}

/* In this order the lassos serve all the shards, as none needs an earlier time. */
static fc_interval share_of(specimen *one, fc_deal deal, double threshold)
{
    fc_interval ln;
    double estimate;
    assert_int_equal(fourcolor__bound_bethe(&one->lassos, deal, threshold, &ln, &estimate), 0);
    return ln;
}

static double ln_bethe_at(const specimen *one, uint32_t node)
{
    double ln = one->ln_node_norm[node];
    for (uint32_t slot = fc_slot(node, 0); slot < fc_slot(node, 3); slot++) {
        ln += fc_across(one->network, slot) > slot ? one->ln_edge_norm[slot] : 0;
    }
    return ln;
}

static void check_true_shares(specimen *one, double threshold, uint64_t seed)
{
    (void)seed;
    const uint32_t count = one->network->count;
    subnetwork edges = left_at(one, FC_BEFORE_ALL);
    double before = law_in(one, &edges, 1, 1).total;
    double ln = 0;
    for (uint32_t node = 1; node <= count; node++) {
        edges = left_at(one, fc_slot(node, 3));
        const double after = law_in(one, &edges, 1, 1).total;
        const double share = ln_bethe_at(one, node) + log(before / after);
        assert_inside(share, share_of(one, (fc_deal){node - 1, count}, threshold));
        ln += share;
        before = after;
    }
    assert_inside((double)logl(brute_force(&one->small).total), fc_point(ln));
    /* A second pass starts from the sums that the first has used up. */
    if (specimen_certify(one, threshold / 2)) {
        assert_inside(ln, share_of(one, (fc_deal){0, 1}, threshold / 2));
    }
}

static void each_share_holds_its_true_terms(void **state)
{
    (void)state;
    check_specimens(200, 8, 3, check_true_shares);
}

static double walked_from(paths *sums, uint32_t slot)
{
    const specimen *one = sums->one;
    const uint32_t across = fc_across(one->network, slot);
    if (!sums->edges.has[beside(slot, 0)] && !sums->edges.has[beside(slot, 1)]) {
        return 0;
    }
    return coupling_at(one, slot)->pull[fc_port_of(slot)] *
           (sum_paths(sums, slot, 0) +
            sum_paths(sums, slot, fc_node_of(across)) * coupling_at(one, across)->hit);
}

static double least_term(const specimen *one, uint32_t slot)
{
    double least = exp(-one->ln_edge_norm[slot]) / (2 * FC_MOST_ACTIVITY_RATIO);
    for (unsigned port = 0; port < 3; port++) {
        const float *message = one->lassos.field.inboxes[fc_node_of(slot)].message[port];
        least *= fc_min(fc_min(message[0], message[1]), fc_min(message[2], message[3]));
    }
    return least;
}

static void check_share_widths(specimen *one, double threshold, uint64_t seed)
{
    (void)seed;
    const uint32_t count = one->network->count;
    for (uint32_t node = 1; node <= count; node++) {
        fc_interval least = fc_point(ln_bethe_at(one, node));
        for (uint32_t slot = fc_slot(node, 0); slot < fc_slot(node, 3); slot++) {
            const uint32_t across = fc_across(one->network, slot);
            if (across > slot) {
                paths sums = paths_at(one, slot);
                const double size = one->lassos.residual +
                                    fc_min(walked_from(&sums, slot), walked_from(&sums, across));
                least.lo += log(fc_max(1 - size, least_term(one, slot)));
                least.hi += log(1 + size);
            }
        }
        const fc_interval share = share_of(one, (fc_deal){node - 1, count}, threshold);
        assert_inside(least.lo, share);
        assert_inside(least.hi, share);
    }
}

static void each_share_covers_every_path(void **state)
{
    (void)state;
    check_specimens(600, 16, 4, check_share_widths);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_cover_every_path),
        cmocka_unit_test(failed_guesses_are_raised),
        cmocka_unit_test(walkers_and_lifts_hold_in_subnetworks),
        cmocka_unit_test(each_share_holds_its_true_terms),
        cmocka_unit_test(each_share_covers_every_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
