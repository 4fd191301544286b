/* Reductions, lifts and both orders against exact counts. */
#include "specimen.h"

#include "flow/walks/lifts.h"
#include "flow/walks/orders.h"

enum { MOST_VERTICES = 64 };

static const double SLACK = 1e-12;
static const fc_deal WHOLE = {0, 1};

/* More colours bring the bounds closer to the truth. */
static void open_random(specimen *one, unsigned sink_percent, unsigned switches, uint64_t *seed)
{
    static const unsigned COLORS[] = {4, 4, 4, 5, 6, 8};
    char recipe[128];
    random_recipe(recipe, sizeof recipe, seed);
    const unsigned colors = COLORS[random_below(seed, sink_percent > 0 ? 4 : 6)];
    specimen_open(one, recipe, colors, sink_percent, switches, seed);
}

static fc_walk_bound bound_of(specimen *one, fc_deal deal, fc_walk_effort effort)
{
    fc_walk_bound bound;
    assert_int_equal(fourcolor__bound_by_walks(&one->run, &one->network, deal, &effort, &bound),
                     FOURCOLOR_OK);
    return bound;
}

static double random_threshold(uint64_t *seed)
{
    return ldexp(1, -(int)random_below(seed, 14));
}

/*
 * The count of an unreduced network at a time, without one node or just one slot of it. Bounds hold
 * whatever the colours of the sinks, so each takes that of its port.
 */
static double ln_at(const fc_network *network, uint32_t time, uint32_t slot, bool without_node)
{
    fourcolor_instance *instance = fourcolor_instance_new(NULL);
    assert_int_equal(fourcolor_instance_set_model(instance, FOURCOLOR_COLORINGS, network->colors),
                     0);
    assert_int_equal(fourcolor_instance_add_vertices(instance, network->count), 0);
    const uint64_t full = (UINT64_C(1) << network->colors) - 1;
    uint64_t lists[MOST_VERTICES] = {0};
    assert_true(network->count <= MOST_VERTICES);
    const uint32_t ignored = without_node ? 3 : 0;
    for (uint32_t own = 4; own < fc_slot(network->count + 1, 0); own++) {
        const unsigned port = fc_port_of(own);
        const uint32_t across = port < 3 ? network->nodes[fc_node_of(own)].across[port] : 0;
        if ((own | ignored) == (slot | ignored) ||
            (slot && (across | ignored) == (slot | ignored))) {
            continue;
        }
        const size_t vertex = fc_node_of(own) - 1;
        if (across == FC_TO_SINK) {
            lists[vertex] = (lists[vertex] ? lists[vertex] : full) & ~(UINT64_C(4) >> port);
        } else if (fc_edge_remains(own, across, time)) {
            assert_int_equal(fourcolor_instance_add_edge(instance, vertex, fc_node_of(across) - 1),
                             0);
        }
    }
    apply_restrictions(instance, lists);
    return exact_ln(instance);
}

static void reductions_alone_count_what_they_take_apart(void **state)
{
    (void)state;
    static const char *const RECIPES[] = {"cycle 3",
                                          "cycle 8",
                                          "tree 30 3 1",
                                          "prism 3",
                                          "subdivide 2 prism 3",
                                          "truncate truncate prism 3",
                                          "moebius 3",
                                          "prism 4",
                                          "petersen 5 2",
                                          "moebius 4",
                                          "truncate subdivide 1 truncate regular 4 3 1"};
    uint64_t seed = 1;
    for (size_t i = 0; i < 2 * sizeof RECIPES / sizeof *RECIPES; i++) {
        specimen one;
        specimen_open(&one, RECIPES[i / 2], 4 + i % 2, 0, 0, &seed);
        assert_int_equal(one.network.count, 0);
        assert_true(fc_width(one.network.ln_base) < 1e-11);
        assert_within(exact_ln(specimen_instance(&one)), one.network.ln_base, SLACK);
        specimen_close(&one);
    }
}

static void lifts_bound_every_denominator(void **state)
{
    (void)state;
    uint64_t seed = 2;
    size_t checked = 0;
    for (size_t round = 0; round < test_rounds(150); round++) {
        specimen one;
        open_random(&one, round % 2 * 60, FC_NO_REDUCTIONS, &seed);
        const fc_network *network = &one.network;
        bool converges;
        assert_int_equal(fourcolor__lifts_certify(&one.run, &one.network,
                                                  random_threshold(&seed) / 8, NULL, &converges),
                         0);
        for (unsigned tries = 0; converges && tries < 6; tries++) {
            const uint32_t node = 1 + (uint32_t)random_below(&seed, network->count);
            const uint32_t *across = network->nodes[node].across;
            const unsigned port = tries % 3;
            if (across[fc_next_port(port)] && across[fc_previous_port(port)]) {
                const double ratio = exp(ln_at(network, FC_BEFORE_ALL, fc_slot(node, port), false) -
                                         ln_at(network, FC_BEFORE_ALL, fc_slot(node, port), true));
                const double denominator = ratio / (network->discount * network->discount);
                assert_true(denominator * network->nodes[node].lift >= 1 - SLACK);
                checked++;
            }
        }
        specimen_close(&one);
    }
    assert_true(checked >= test_rounds(300));
}

/* With a shard for each node, each share is the product of at most three terms. */
static void the_first_order_holds_term_by_term(void **state)
{
    (void)state;
    uint64_t seed = 3;
    size_t checked = 0;
    for (size_t round = 0; round < test_rounds(150); round++) {
        specimen one;
        open_random(&one, round % 2 * 60, FC_NO_REDUCTIONS, &seed);
        const fc_network *network = &one.network;
        const uint32_t node = 2 + (uint32_t)random_below(&seed, network->count - 1);
        const fc_walk_bound bound =
            bound_of(&one, (fc_deal){node - 1, network->count},
                     (fc_walk_effort){0.01, random_threshold(&seed), {0, false}, round % 3 == 0});
        double share = ln_at(network, fc_slot(node, 0) - 1, 0, false) -
                       ln_at(network, fc_slot(node, 3), 0, false);
        for (unsigned port = 0; port < 3; port++) {
            share -=
                (network->nodes[node].across[port] > fc_slot(node, 3)) * log(network->discount);
        }
        assert_within(share, bound.ln, SLACK);
        checked += !isinf(bound.ln.hi);
        specimen_close(&one);
    }
    assert_true(checked >= test_rounds(100));
}

static fc_walk_effort random_effort(bool is_second_order, uint64_t *seed)
{
    const bool is_fine = random_below(seed, 2);
    const unsigned levels = is_fine ? 40 : 1 + (unsigned)random_below(seed, 12);
    const double threshold = is_fine ? 1e-9 : random_threshold(seed);
    return (fc_walk_effort){
        0.002, threshold, {is_second_order * levels, random_below(seed, 4) > 0}, false};
}

static void check_whole_counts(uint64_t seed, unsigned sink_percent, bool is_second_order)
{
    size_t checked = 0;
    for (size_t round = 0; round < test_rounds(300); round++) {
        specimen one;
        open_random(&one, sink_percent, round % 3 ? 0 : FC_NO_REDUCTIONS, &seed);
        const fc_walk_bound bound = bound_of(&one, WHOLE, random_effort(is_second_order, &seed));
        assert_within(exact_ln(specimen_instance(&one)), bound.ln, SLACK);
        checked += fc_width(bound.ln) < 1;
        specimen_close(&one);
    }
    assert_true(checked >= test_rounds(100));
}

static void the_first_order_holds(void **state)
{
    (void)state;
    check_whole_counts(4, 0, false);
}

static void the_first_order_holds_with_sinks(void **state)
{
    (void)state;
    check_whole_counts(5, 20, false);
}

static bool count_down(void *polls)
{
    return --*(size_t *)polls > 0;
}

static void a_stop_keeps_the_preview_and_the_stages_done(void **state)
{
    (void)state;
    const fc_walk_effort effort = {0.005, 1e-5, {0, false}, true};
    uint64_t seed = 8;
    double width = INFINITY;
    unsigned narrowings = 0;
    fourcolor_status status = FOURCOLOR_CANCELLED;
    for (size_t stop = 1; status != FOURCOLOR_OK; stop += 40) {
        specimen one;
        specimen_open(&one, "regular 40 3 1", 5, 0, FC_NO_REDUCTIONS | FC_NO_REPORT_PAUSE, &seed);
        size_t polls = stop;
        one.run.report = count_down;
        one.run.report_context = &polls;
        fc_walk_bound bound;
        status = fourcolor__bound_by_walks(&one.run, &one.network, WHOLE, &effort, &bound);
        assert_within(exact_ln(specimen_instance(&one)), bound.ln, SLACK);
        narrowings += fc_width(bound.ln) < width;
        width = fc_width(bound.ln);
        specimen_close(&one);
    }
    assert_true(narrowings >= 3);
}

static void the_second_order_holds(void **state)
{
    (void)state;
    check_whole_counts(6, 0, true);
}

/* With many colours a step is hardly above its mean, so every part of the bound is needed. */
static void the_second_order_is_nearly_attained(void **state)
{
    (void)state;
    static const char *const RECIPES[] = {
        "regular 4 3 1", "moebius 3", "prism 4", "petersen 5 2", "subdivide 1 regular 4 3 1",
        "cycle 3"};
    uint64_t seed = 7;
    for (size_t i = 0; i < sizeof RECIPES / sizeof *RECIPES; i++) {
        specimen one;
        specimen_open(&one, RECIPES[i], 16, 0, FC_NO_REDUCTIONS, &seed);
        const fc_walk_bound bound =
            bound_of(&one, WHOLE, (fc_walk_effort){1e-6, 1e-16, {30, true}, false});
        const double ln = exact_ln(specimen_instance(&one));
        assert_within(ln, bound.ln, SLACK);
        assert_true(fc_width(bound.ln) < 0.01);
        specimen_close(&one);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reductions_alone_count_what_they_take_apart),
        cmocka_unit_test(lifts_bound_every_denominator),
        cmocka_unit_test(the_first_order_holds_term_by_term),
        cmocka_unit_test(the_first_order_holds),
        cmocka_unit_test(the_first_order_holds_with_sinks),
        cmocka_unit_test(a_stop_keeps_the_preview_and_the_stages_done),
        cmocka_unit_test(the_second_order_holds),
        cmocka_unit_test(the_second_order_is_nearly_attained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
