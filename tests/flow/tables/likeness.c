/* Terms share a solve only if their balls are equal, the bounds across the exits included. */
#include "flow/tables/likeness.h"
#include "support/support.h"

#include <string.h>

enum { RUNGS = 200, VERTICES = 2 * RUNGS, SLOTS = 3 * VERTICES, BALL = 12 };

/* A prism with a few sinks, each where a rung is missing. */
static void build_ground(fc_run *run, fc_ground *ground)
{
    uint32_t first[VERTICES + 1] = {0};
    uint32_t neighbors[SLOTS];
    fc_states lists[VERTICES];
    for (uint32_t v = 0; v < VERTICES; v++) {
        const bool has_sink = v / 2 % 50 == 25;
        first[v + 1] = first[v];
        for (uint32_t u = 0; u < VERTICES; u++) {
            if ((u + 2) % VERTICES == v || (v + 2) % VERTICES == u || (u == (v ^ 1) && !has_sink)) {
                neighbors[first[v + 1]++] = u;
            }
        }
        lists[v] = has_sink ? 7 : 15;
    }
    const fc_rules rules = {.model = FOURCOLOR_COLORINGS, .states = 4};
    const fc_problem problem = {&rules, VERTICES, first[VERTICES] / 2, 3, first, neighbors,
                                lists,  NULL};
    assert_int_equal(fourcolor__ground_build(&(fc_task){.run = run, .problem = &problem}, ground),
                     FOURCOLOR_OK);
    assert_int_equal(fourcolor__ground_survey(run, ground), FOURCOLOR_OK);
}

static void groups_have_equal_balls(void **state)
{
    (void)state;
    fc_run run = {.threads = 1};
    fourcolor__memory_init(&run.memory, (fc_allocator){0}, SIZE_MAX);
    fourcolor__run_start(&run, INFINITY);
    fc_ground ground;
    build_ground(&run, &ground);
    const uint32_t count = ground.terms.count;
    fc_region one;
    fc_region other;
    fc_sorter sorter;
    assert_int_equal(fourcolor__region_reserve(&run, &ground, BALL, &one), FOURCOLOR_OK);
    assert_int_equal(fourcolor__region_reserve(&run, &ground, BALL, &other), FOURCOLOR_OK);
    assert_int_equal(fourcolor__sorter_open(&run, BALL, count, &sorter), FOURCOLOR_OK);
    uint32_t terms[SLOTS];
    uint32_t group[SLOTS];
    uint32_t groups = 0;
    for (uint32_t i = 0; i < count; i++) {
        terms[i] = i;
    }
    assert_int_equal(fourcolor__sort_terms(&sorter, &one, 1, terms, count, BALL, group, &groups),
                     FOURCOLOR_OK);
    assert_true(groups < count / 2);
    for (uint32_t i = 0; i < count; i++) {
        fourcolor__region_around_term(&one, i, BALL);
        const size_t slots = 3 * (size_t)one.host.vertex_count;
        for (uint32_t j = 0; j < i; j++) {
            fourcolor__region_around_term(&other, j, BALL);
            const bool are_equal =
                one.host.vertex_count == other.host.vertex_count &&
                memcmp(one.host.across, other.host.across, slots * sizeof(uint32_t)) == 0 &&
                memcmp(one.beyond, other.beyond, slots) == 0;
            assert_int_equal(group[i] == group[j], are_equal);
        }
    }
    fourcolor__sorter_close(&sorter);
    fourcolor__region_release(&run, &one);
    fourcolor__region_release(&run, &other);
    fourcolor__ground_release(&run, &ground);
    assert_int_equal(run.memory.used, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(groups_have_equal_balls)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
