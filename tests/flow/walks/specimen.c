#include "specimen.h"

#include "support/jobs.h"

#include <stdio.h>
#include <stdlib.h>

static uint64_t random_list(unsigned colors, size_t spare_ports, unsigned percent, uint64_t *seed)
{
    uint64_t list = ~UINT64_C(0) >> (64 - colors);
    for (size_t i = 0; i < spare_ports; i++) {
        /* Sinks of one colour are the worst case. */
        const size_t color = random_below(seed, 2) ? i : random_below(seed, colors);
        list &= ~((uint64_t)(random_below(seed, 100) < percent) << color);
    }
    return list;
}

void specimen_open(specimen *one, const char *recipe, unsigned colors, unsigned sink_percent,
                   unsigned switches, uint64_t *seed)
{
    *one = (specimen){.run = {.threads = 1, .switches = switches},
                      .colors = colors,
                      .graph = generate_edges(recipe)};
    fourcolor__memory_init(&one->run.memory, (fc_allocator){0}, SIZE_MAX);
    fourcolor__run_start(&one->run, INFINITY);
    const uint32_t vertices = one->graph.vertices;
    adjacency_list adjacency = adjacency_of(&one->graph);
    uint32_t *first = calloc((size_t)vertices + 1, sizeof *first);
    one->lists = calloc(vertices, sizeof *one->lists);
    assert_true(first && one->lists);
    for (uint32_t v = 0; first && one->lists && v < vertices; v++) {
        first[v + 1] = (uint32_t)adjacency.first[v + 1];
        one->lists[v] = random_list(colors, 3 - (first[v + 1] - first[v]), sink_percent, seed);
    }
    const fc_rules rules = {.model = FOURCOLOR_COLORINGS, .states = colors};
    const fc_problem problem = {.rules = &rules,
                                .vertex_count = vertices,
                                .edge_count = (uint32_t)one->graph.count,
                                .first = first,
                                .neighbors = adjacency.neighbors,
                                .lists = one->lists};
    assert_int_equal(fourcolor__network_build(&one->run, &problem, &one->network), FOURCOLOR_OK);
    free(first);
    adjacency_free(&adjacency);
}

void specimen_close(specimen *one)
{
    fourcolor__network_release(&one->run, &one->network);
    fourcolor__dismiss_crew(&one->run);
    assert_int_equal(one->run.memory.used, 0);
    edge_list_free(&one->graph);
    free(one->lists);
}

void random_recipe(char *recipe, size_t size, uint64_t *seed)
{
    static const char *const CHANGES[] = {"", "", "", "truncate", "subdivide 1"};
    const size_t change = random_below(seed, 5);
    const size_t family = random_below(seed, 4);
    const size_t vertices = 6 + 2 * random_below(seed, change < 3 ? 12 : 5);
    const size_t percent = random_below(seed, 3) * 8;
    const size_t number = random_below(seed, 1000000);
    const int length = snprintf(recipe, size, "shuffle %zu thin %zu %zu %s ", number, percent,
                                number, CHANGES[change]);
    const char *name = family < 2 ? "regular" : family == 2 ? "bipartite" : "planar";
    (void)snprintf(recipe + length, size - (size_t)length, "%s %zu %s %zu", name, vertices,
                   family < 3 ? "3" : "", number);
}

fourcolor_instance *specimen_instance(const specimen *one)
{
    fourcolor_instance *instance = edge_list_instance(&one->graph);
    assert_int_equal(fourcolor_instance_set_model(instance, FOURCOLOR_COLORINGS, one->colors),
                     FOURCOLOR_OK);
    apply_restrictions(instance, one->lists);
    return instance;
}

double exact_ln(fourcolor_instance *instance)
{
    fourcolor_options *options = fourcolor_options_new();
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_int_equal(fourcolor_options_set_method(options, FOURCOLOR_EXACT), FOURCOLOR_OK);
    assert_int_equal(fourcolor_count(instance, options, result), FOURCOLOR_OK);
    const double ln = fourcolor_result_ln_estimate(result);
    fourcolor_result_free(result);
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
    return ln;
}

void assert_within(double value, fc_interval interval, double slack)
{
    if (!(interval.lo - slack <= value && value <= interval.hi + slack)) {
        fail_msg("%.15g is outside [%.15g, %.15g]", value, interval.lo, interval.hi);
    }
}
