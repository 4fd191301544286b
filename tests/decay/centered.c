/* The bounds of the centred recursion, one by one, against sums over all configurations. */
#include "solve.h"

#include "core/environment.h"
#include "decay/centered_walk.h"

#include <stdlib.h>

enum { MOST_VERTICES = 12, MOST_ARCS = MOST_VERTICES * FC_MOST_ARCS };
/* Of the brute force. */
static const long double SLACK = 1e-17L;

/* A graph as the method sees it. Parts point to one another, so it must stay in place. */
typedef struct specimen {
    fc_run run;
    fc_rules rules;
    fc_problem graph;
    fc_task task;
    uint32_t first[MOST_VERTICES + 1], neighbors[MOST_ARCS];
    fc_arc arcs[MOST_ARCS];
    long double sums[1 << MOST_VERTICES]; /* Z, on each set of vertices */
} specimen;

static void draw_graph(specimen *drawn, uint64_t *seed)
{
    const fourcolor_model model =
        random_below(seed, 2) ? FOURCOLOR_INDEPENDENT_SETS : FOURCOLOR_MATCHINGS;
    small_case small = small_empty(model, 2, 3 + (unsigned)random_below(seed, MOST_VERTICES - 2));
    small_add_random_edges(&small, seed, 6 * small.vertices, 2 + (unsigned)random_below(seed, 4));
    const double activity = exp2(4 - (random_below(seed, 4) ? 7 : 20) * random_unit(seed));
    drawn->rules = (fc_rules){.model = model, .states = 2, .activity = {1, 1}};
    drawn->rules.activity[FOURCOLOR_IN] = activity;
    uint32_t count = 0;
    uint32_t max_degree = 0;
    drawn->first[0] = 0;
    for (uint32_t v = 0; v < small.vertices; v++) {
        for (uint32_t rest = small.adjacent[v]; rest; rest &= rest - 1) {
            drawn->neighbors[count++] = (uint32_t)__builtin_ctz(rest);
        }
        drawn->first[v + 1] = count;
        max_degree = small_degree(&small, v) > max_degree ? small_degree(&small, v) : max_degree;
    }
    drawn->graph = (fc_problem){.rules = &drawn->rules,
                                .vertex_count = small.vertices,
                                .edge_count = count / 2,
                                .max_degree = max_degree,
                                .first = drawn->first,
                                .neighbors = drawn->neighbors};
}

static void draw(specimen *drawn, uint64_t *seed)
{
    start_run(&drawn->run);
    drawn->task = (fc_task){.run = &drawn->run, .problem = &drawn->graph, .depth = -1, .shards = 1};
    do {
        draw_graph(drawn, seed);
    } while (drawn->graph.edge_count + 1 < drawn->graph.vertex_count ||
             !fourcolor__can_center(&drawn->task));
    uint64_t hash;
    assert_int_equal(fourcolor__fill_arcs(&drawn->run, &drawn->graph, drawn->arcs, &hash),
                     FOURCOLOR_OK);
}

static uint32_t bit(uint32_t vertex)
{
    return UINT32_C(1) << vertex;
}

static uint32_t all_vertices(const specimen *drawn)
{
    return bit(drawn->graph.vertex_count) - 1;
}

/* Splits each sum by the state of the set's first vertex. */
static void sum_up(specimen *drawn, uint32_t cuts)
{
    const long double activity = fc_activity(&drawn->rules);
    long double *sums = drawn->sums;
    sums[0] = 1;
    for (uint32_t set = 1; set <= all_vertices(drawn); set++) {
        const uint32_t v = (uint32_t)__builtin_ctz(set);
        const uint32_t rest = set & ~bit(v);
        long double matched = 0;
        long double weight = 1;
        uint32_t apart = rest;
        for (uint32_t i = drawn->first[v]; i < drawn->first[v + 1]; i++) {
            const fc_arc *arc = &drawn->arcs[i];
            if (i < cuts || arc->back < cuts) {
                matched += arc->message * sums[rest];
                weight *= arc->message;
            } else if (rest & bit(arc->child)) {
                matched += sums[rest & ~bit(arc->child)];
                apart &= ~bit(arc->child);
            }
        }
        sums[set] = sums[rest] +
                    activity * (fc_is_matching(&drawn->rules) ? matched : weight * sums[apart]);
    }
}

static long double true_slope(const specimen *drawn, uint32_t set, uint32_t vertex, uint32_t source)
{
    const long double *sums = drawn->sums;
    const long double out = sums[set & ~bit(vertex)] / sums[set];
    const long double source_out = sums[set & ~bit(source)] / sums[set];
    const long double both_out = sums[set & ~bit(vertex) & ~bit(source)] / sums[set];
    if (!(set & bit(source))) {
        return 0;
    }
    return fc_is_matching(&drawn->rules)
               ? fc_activity(&drawn->rules) * (out * source_out - (vertex != source) * both_out)
               : both_out / out - source_out;
}

static void assert_bounds_slope(fc_pair bounds, long double slope)
{
    assert_true(-slope <= bounds[FC_LO] + 16 * SLACK && slope <= bounds[FC_HI] + 16 * SLACK);
}

/* For every arc, and every set of marks that holds its parent and the root. */
static void check_reach(const specimen *drawn, const fc_reach *reach, uint32_t root, uint32_t cuts)
{
    for (uint32_t i = 0; i < 2 * drawn->graph.edge_count; i++) {
        const fc_arc *arc = &drawn->arcs[i];
        const uint32_t marked = bit(root) | bit(drawn->arcs[arc->back].child);
        const fc_pair bounds = fc_own_reach(reach, arc) + fc_both(reach->beyond);
        for (uint32_t set = 0; !fc_is_cut(drawn->arcs, i, cuts) && set <= all_vertices(drawn);
             set++) {
            if (set & bit(arc->child) && !(set & marked)) {
                assert_bounds_slope(bounds, true_slope(drawn, set, arc->child, reach->source));
            }
        }
    }
}

/* Lists the arcs that can follow one on a path to the source, and returns their number. */
static unsigned arcs_after(const fc_reach *reach, uint32_t arc, uint32_t root, uint32_t cuts,
                           uint32_t *after)
{
    const uint32_t child = reach->arcs[arc].child;
    if (fc_is_cut(reach->arcs, arc, cuts) || child == root || child == reach->source) {
        return 0;
    }
    unsigned count = 0;
    for (uint32_t next = reach->first[child]; next < reach->first[child + 1]; next++) {
        if (next != reach->arcs[arc].back && !fc_is_cut(reach->arcs, next, cuts)) {
            after[count++] = next;
        }
    }
    return count;
}

/* True slopes lie too far inside their bounds to show that a push has lost a little mass. */
static void check_pushes(const specimen *drawn, const fc_reach *reach, uint32_t root, uint32_t cuts)
{
    const double rate = fourcolor__decay_rate(&drawn->rules, 1);
    for (uint32_t arc = 0; arc < 2 * drawn->graph.edge_count; arc++) {
        uint32_t after[FC_MOST_ARCS];
        const unsigned count = arcs_after(reach, arc, root, cuts, after);
        for (unsigned sign = 0; sign < 2; sign++) {
            double pushed = 0;
            for (unsigned i = 0; i < count; i++) {
                const fc_masses *next = &reach->masses[drawn->arcs[after[i]].back];
                pushed += next->arrived[!sign] - next->held[!sign];
            }
            assert_true(rate * pushed <= reach->masses[drawn->arcs[arc].back].arrived[sign]);
        }
    }
}

/* Nor do they come near what the held masses cause with the greatest step factors allowed. */
static void check_held(const specimen *drawn, const fc_reach *reach, uint32_t root, uint32_t cuts)
{
    const double one = fourcolor__decay_rate(&drawn->rules, 1);
    const double all = fourcolor__decay_rate(&drawn->rules, drawn->graph.max_degree - 1);
    double caused[MOST_ARCS][2] = {{0}};
    for (unsigned sweep = 0; sweep < MOST_VERTICES; sweep++) {
        for (uint32_t arc = 0; arc < 2 * drawn->graph.edge_count; arc++) {
            uint32_t after[FC_MOST_ARCS];
            const unsigned count = arcs_after(reach, arc, root, cuts, after);
            for (unsigned sign = 0; count > 0 && sign < 2; sign++) {
                double sum = 0;
                for (unsigned i = 0; i < count; i++) {
                    sum += reach->masses[drawn->arcs[after[i]].back].held[!sign] +
                           caused[after[i]][!sign];
                }
                caused[arc][sign] = fmin(one, all / count) * sum;
                assert_true(caused[arc][sign] * reach->scale <= reach->beyond);
            }
        }
    }
}

static void a_spread_bounds_every_slope(void **state)
{
    specimen *drawn = *state;
    static fc_masses masses[MOST_ARCS];
    static const fc_masses NO_MASSES[MOST_ARCS];
    static uint32_t queue[FC_QUEUE_LENGTH];
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(600); round++) {
        draw(drawn, &seed);
        const uint32_t vertices = drawn->graph.vertex_count;
        const uint32_t cuts = (uint32_t)random_below(&seed, drawn->graph.edge_count);
        const uint32_t source = (uint32_t)random_below(&seed, vertices);
        const uint32_t root = (source + 1 + (uint32_t)random_below(&seed, vertices - 1)) % vertices;
        fc_reach reach = fourcolor__reach_on(&drawn->graph, drawn->arcs);
        reach.masses = masses;
        reach.queue = queue;
        fourcolor__spread_masses(&reach, source, root, cuts, exp2(3 - 16 * random_unit(&seed)));
        sum_up(drawn, cuts);
        check_reach(drawn, &reach, root, cuts);
        check_pushes(drawn, &reach, root, cuts);
        check_held(drawn, &reach, root, cuts);
        fourcolor__clear_masses(&reach);
        assert_memory_equal(masses, NO_MASSES, sizeof masses);
    }
}

/* The sum of the step factors, for chances of the children that are close to one another. */
static double steps_to_children(const fc_rules *rules, uint32_t children, uint64_t *seed)
{
    const double activity = fc_activity(rules);
    const double common = 1.1 * random_unit(seed);
    const double scatter = pow(random_unit(seed), 4);
    double odds = fc_is_matching(rules) ? 0 : activity;
    double sum = 0;
    for (uint32_t i = 0; i < children; i++) {
        const double out = fmin(common * (1 - scatter * random_unit(seed)), 1);
        odds = fc_is_matching(rules) ? odds + activity * out : odds * out;
        sum += (2 - out) * (fc_is_matching(rules) ? out : 1);
    }
    return sum * (fc_is_matching(rules) ? activity : odds) / (1 + 2 * odds);
}

static void rates_are_true_and_tight(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (size_t round = 0; round < test_rounds(200); round++) {
        fc_rules rules = {.model = round % 2 ? FOURCOLOR_MATCHINGS : FOURCOLOR_INDEPENDENT_SETS};
        rules.activity[FOURCOLOR_IN] = exp2(4 - 10 * random_unit(&seed));
        const uint32_t children = 1 + (uint32_t)random_below(&seed, FC_MOST_ARCS - 1);
        double greatest = 0;
        for (unsigned i = 0; i < 2000; i++) {
            greatest = fmax(greatest, steps_to_children(&rules, children, &seed));
        }
        const double rate = fourcolor__decay_rate(&rules, children);
        assert_true(fmin(greatest, 1) <= rate && rate <= 1.01 * greatest);
    }
}

/* Z of the vertices from `vertex` on, once all earlier ones are cut off. */
static long double ln_sum_from(specimen *drawn, uint32_t vertex)
{
    sum_up(drawn, drawn->first[vertex]);
    return logl(drawn->sums[all_vertices(drawn) & -bit(vertex)]);
}

static void check_terms(specimen *drawn)
{
    const fc_recursion *recursion = &fourcolor__centered_recursion;
    void *model;
    assert_int_equal(recursion->open(&drawn->task, &drawn->graph, &model), FOURCOLOR_OK);
    void *scratch = fourcolor__allocate(&drawn->run.memory, recursion->fit(model, NULL), 1);
    assert_int_equal(recursion->start(model, scratch), FOURCOLOR_OK);
    long double before = ln_sum_from(drawn, 0);
    for (uint32_t v = 0; v < drawn->graph.vertex_count; v++) {
        const long double after = ln_sum_from(drawn, v + 1);
        const long double slack = SLACK * (1 + before);
        fc_query query = {.vertex = v, .floor = v, .allowance = INFINITY};
        for (; query.depth < 100; query.depth += 1 + query.depth / 4) {
            assert_int_equal(recursion->evaluate(scratch, &query), FOURCOLOR_OK);
            assert_true(query.ln.lo <= before - after + slack);
            assert_true(before - after - slack <= query.ln.hi);
        }
        assert_true(fc_width(query.ln) < 1e-11);
        before = after;
    }
    fourcolor__release(&drawn->run.memory, scratch);
    fourcolor__release(&drawn->run.memory, model);
}

static void every_term_holds_its_truth(void **state)
{
    uint64_t seed = 3;
    for (size_t round = 0; round < test_rounds(300); round++) {
        set_environment(round % ENVIRONMENTS);
        draw(*state, &seed);
        check_terms(*state);
    }
}

static void check_walk(const specimen *drawn, fc_centered_walk *walk, uint32_t source,
                       uint32_t root)
{
    const uint32_t all = all_vertices(drawn);
    fourcolor__spread_masses(&walk->reach, source, root, walk->cuts, walk->threshold);
    const fc_reading found = fourcolor__walk_for_slope(walk, root, 1);
    fourcolor__clear_masses(&walk->reach);
    const long double out = drawn->sums[all & ~bit(root)] / drawn->sums[all];
    assert_true(found.out[FC_LO] <= out + SLACK && out - SLACK <= found.out[FC_HI]);
    assert_bounds_slope(found.slope, true_slope(drawn, all, root, source));
}

/* A term hides an error in a chance, as it multiplies that by another small number. */
static void a_walk_bounds_its_chance_and_slope(void **state)
{
    specimen *drawn = *state;
    static fc_masses masses[MOST_ARCS];
    static uint32_t queue[FC_QUEUE_LENGTH];
    uint8_t marks[MOST_VERTICES] = {0};
    uint64_t seed = 4;
    for (size_t round = 0; round < test_rounds(600); round++) {
        draw(drawn, &seed);
        fc_centered_walk walk =
            fourcolor__centered_walk_on(&drawn->run, &drawn->graph, drawn->arcs);
        walk.reach.masses = masses;
        walk.reach.queue = queue;
        walk.marks = marks;
        walk.cuts = (uint32_t)random_below(&seed, drawn->graph.edge_count);
        fc_meter_reset(&walk.meter, INFINITY);
        sum_up(drawn, walk.cuts);
        for (uint32_t root = 1; root < drawn->graph.vertex_count; root++) {
            walk.threshold = root % 3 == 0 ? 0 : exp2(-12 * random_unit(&seed));
            check_walk(drawn, &walk, (uint32_t)random_below(&seed, root), root);
        }
    }
}

/* Elsewhere the widening of the chances hides it. A lone source at a high activity has least. */
static void a_slope_allows_for_its_rounding(void **state)
{
    specimen *drawn = *state;
    start_run(&drawn->run);
    fc_rules rules = {.model = FOURCOLOR_INDEPENDENT_SETS};
    const fc_problem lone = {
        .rules = &rules, .vertex_count = 1, .max_degree = 2, .first = (const uint32_t[]){0, 0}};
    uint64_t seed = 5;
    for (size_t round = 0; round < test_rounds(400); round++) {
        const double activity = 16 - random_unit(&seed);
        const long double slope = activity / (1.0L + activity);
        rules.activity[FOURCOLOR_IN] = activity;
        fc_centered_walk walk = fourcolor__centered_walk_on(&drawn->run, &lone, drawn->arcs);
        uint8_t mark = 0;
        walk.marks = &mark;
        fc_meter_reset(&walk.meter, INFINITY);
        set_environment(round % ENVIRONMENTS);
        const fc_pair bounds = fourcolor__walk_for_slope(&walk, walk.reach.source, 1).slope;
        set_environment(0);
        assert_true(-slope <= bounds[FC_LO] && slope <= bounds[FC_HI]);
    }
}

static void tight_counts_hold_the_exact_one(void **state)
{
    (void)state;
    static const char *const RECIPES[] = {"regular 100 3 1", "thin 30 1 regular 110 4 2"};
    for (size_t i = 0; i < 2 * sizeof RECIPES / sizeof *RECIPES; i++) {
        fourcolor_instance *instance = model_on(
            RECIPES[i / 2], i % 2 ? FOURCOLOR_MATCHINGS : FOURCOLOR_INDEPENDENT_SETS, 2, 0.5);
        const bounded ln = take_count(count_with(instance, to_tolerance(FOURCOLOR_EPS, 1e-6)));
        fourcolor_options *options = to_tolerance(FOURCOLOR_EPS, 1e-9);
        assert_int_equal(fourcolor_options_set_method(options, FOURCOLOR_EXACT), FOURCOLOR_OK);
        const bounded exact = take_count(count_with(instance, options));
        assert_true(ln.lower <= exact.upper && exact.lower <= ln.upper);
        fourcolor_instance_free(instance);
    }
}

static int make_specimen(void **state)
{
    *state = malloc(sizeof(specimen));
    return !*state;
}

static int free_specimen(void **state)
{
    free(*state);
    return 0;
}

static int restore_rounding(void **state)
{
    (void)state;
    set_environment(0);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rates_are_true_and_tight),
        cmocka_unit_test(a_spread_bounds_every_slope),
        cmocka_unit_test(a_walk_bounds_its_chance_and_slope),
        cmocka_unit_test(a_slope_allows_for_its_rounding),
        cmocka_unit_test_teardown(every_term_holds_its_truth, restore_rounding),
        cmocka_unit_test(tight_counts_hold_the_exact_one),
    };
    return cmocka_run_group_tests(tests, make_specimen, free_specimen);
}
