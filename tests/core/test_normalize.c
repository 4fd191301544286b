/* The normal form, against a matrix, on graphs with hubs, repeats, loops and many components. */
#include "support/support.h"

#include "model/normalize.h"

#include <string.h>

enum { MOST = 120 };

typedef struct matrix {
    uint32_t vertices;
    bool joined[MOST][MOST];
} matrix;

/* Matchings, so that a loop is dropped and does nothing else. */
static fourcolor_instance *random_multigraph(uint64_t *seed, matrix *graph)
{
    fourcolor_instance *instance = fourcolor_instance_new(NULL);
    *graph = (matrix){.vertices = 1 + (uint32_t)random_below(seed, MOST)};
    assert_int_equal(fourcolor_instance_set_model(instance, FOURCOLOR_MATCHINGS, 0), 0);
    assert_int_equal(fourcolor_instance_add_vertices(instance, graph->vertices), 0);
    const size_t hub = random_below(seed, 2 * (size_t)graph->vertices);
    for (size_t left = random_below(seed, 2 * (size_t)graph->vertices); left > 0; left--) {
        const size_t u =
            hub < graph->vertices && left % 2 ? hub : random_below(seed, graph->vertices);
        const size_t v = random_below(seed, graph->vertices);
        graph->joined[u][v] = graph->joined[v][u] = true;
        assert_int_equal(fourcolor_instance_add_edge(instance, u, v), 0);
    }
    return instance;
}

/* Returns its size, with `inside` set for its vertices. */
static uint32_t component_of(const matrix *graph, uint32_t root, bool *inside)
{
    uint32_t queue[MOST] = {root};
    uint32_t size = 1;
    memset(inside, false, MOST);
    inside[root] = true;
    for (uint32_t next = 0; next < size; next++) {
        for (uint32_t u = 0; u < graph->vertices; u++) {
            if (graph->joined[queue[next]][u] && !inside[u]) {
                inside[u] = true;
                queue[size++] = u;
            }
        }
    }
    return size;
}

static void assert_is_component(const matrix *graph, const fc_problem *problem)
{
    bool inside[MOST];
    assert_int_equal(problem->vertex_count, component_of(graph, problem->origin[0], inside));
    uint32_t max_degree = 0;
    for (uint32_t v = 0; v < problem->vertex_count; v++) {
        const uint32_t origin = problem->origin[v];
        assert_true(inside[origin] && (v == 0 || problem->origin[v - 1] < origin));
        uint32_t degree = 0;
        for (uint32_t u = 0; u < graph->vertices; u++) {
            if (u != origin && graph->joined[origin][u]) {
                assert_int_equal(problem->origin[fc_neighbors(problem, v)[degree++]], u);
            }
        }
        assert_int_equal(fc_degree(problem, v), degree);
        max_degree = degree > max_degree ? degree : max_degree;
    }
    assert_int_equal(problem->max_degree, max_degree);
    assert_int_equal(2 * problem->edge_count, problem->first[problem->vertex_count]);
}

static void problems_are_the_components_in_order(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(1000); round++) {
        matrix graph;
        fourcolor_instance *instance = random_multigraph(&seed, &graph);
        fc_run run = {.threads = 1};
        fourcolor__memory_init(&run.memory, (fc_allocator){0}, SIZE_MAX);
        fourcolor__run_start(&run, INFINITY);
        fc_layout layout;
        assert_int_equal(fourcolor__normalize(&run, instance, true, &layout), 0);
        uint32_t vertices = layout.factor.count > 0 ? layout.factor.powers[0].exponent : 0;
        for (uint32_t p = 0; p < layout.problem_count; p++) {
            assert_is_component(&graph, &layout.problems[p]);
            assert_true(p == 0 || layout.problems[p - 1].origin[0] < layout.problems[p].origin[0]);
            vertices += layout.problems[p].vertex_count;
        }
        assert_int_equal(vertices, graph.vertices);
        uint32_t edges = 0;
        for (uint32_t v = 0; v < graph.vertices; v++) {
            for (uint32_t u = 0; u <= v; u++) {
                edges += graph.joined[u][v];
            }
        }
        assert_int_equal(layout.edge_count, edges);
        fourcolor__layout_free(&run, &layout);
        assert_int_equal(run.memory.used, 0);
        fourcolor_instance_free(instance);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(problems_are_the_components_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
