/* The random families. */
#include "support/graph_parts.h"

#include <stdlib.h>

static bool is_loop_or_repeat(const uint32_t *twin, uint32_t degree, uint32_t dart)
{
    uint32_t vertex = dart / degree;
    uint32_t neighbor = twin[dart] / degree;
    for (uint32_t other = vertex * degree; other < (vertex + 1) * degree; other++) {
        if (other != dart && twin[other] / degree == neighbor) {
            return true;
        }
    }
    return false;
}

/*
 * Swaps ends with random edges until `dart` is sound, and follows the fault if the swap moves it
 * to the other edge. With two sides, only darts in the same half swap their twins.
 */
static void repair(uint32_t *twin, uint32_t darts, uint32_t degree, uint32_t sides, uint32_t dart,
                   uint64_t *state)
{
    uint32_t side_size = darts / sides;
    while (is_loop_or_repeat(twin, degree, dart)) {
        dart = draw_below(state, 2) ? dart : twin[dart];
        uint32_t other = (dart < side_size ? 0 : side_size) + draw_below(state, side_size);
        uint32_t mine = twin[dart];
        uint32_t theirs = twin[other];
        if (other == dart || other == mine) {
            continue;
        }
        pair_darts(twin, dart, theirs);
        pair_darts(twin, other, mine);
        if (is_loop_or_repeat(twin, degree, dart)) {
            pair_darts(twin, dart, mine);
            pair_darts(twin, other, theirs);
        } else {
            dart = other;
        }
    }
}

/* A random pairing of darts has few faults at any size, so repairing them hardly biases it. */
static void random_pairing(edge_list *graph, const uint32_t *numbers, uint32_t sides)
{
    uint32_t vertices = numbers[0];
    uint32_t degree = numbers[1];
    uint32_t darts = vertices * degree;
    if (degree == 0 || darts % 2 != 0 || vertices % sides != 0 || degree >= vertices ||
        degree > vertices / sides) {
        give_up("no such regular graph exists");
    }
    uint64_t state = numbers[2];
    uint32_t half = darts / 2;
    uint32_t *order = random_permutation(darts / sides, &state);
    uint32_t *twin = zeroed_array(darts, sizeof *twin);
    for (uint32_t i = 0; i < half; i++) {
        pair_darts(twin, order[i], sides == 2 ? half + i : order[half + i]);
    }
    for (uint32_t dart = 0; dart < darts; dart++) {
        repair(twin, darts, degree, sides, dart, &state);
    }
    add_dart_edges(graph, twin, vertices, degree);
    free(twin);
    free(order);
}

static void regular(edge_list *graph, const uint32_t *numbers)
{
    random_pairing(graph, numbers, 1);
}

static void bipartite(edge_list *graph, const uint32_t *numbers)
{
    random_pairing(graph, numbers, 2);
}

/* Leaves the new vertex's middle dart free, pointing into the face of `dart`. */
static void put_vertex_on_dart(uint32_t *twin, uint32_t dart, uint32_t vertex)
{
    pair_darts(twin, 3 * vertex + 2, twin[dart]);
    pair_darts(twin, 3 * vertex, dart);
}

/* From a triple edge, cuts one random face after another by a chord between two of its edges. */
static void planar(edge_list *graph, const uint32_t *numbers)
{
    uint32_t vertices = numbers[0];
    if (vertices < 4 || vertices % 2 != 0) {
        give_up("no such cubic graph exists");
    }
    uint64_t state = numbers[1];
    uint32_t *twin = zeroed_array(3 * (size_t)vertices, sizeof *twin);
    for (uint32_t dart = 0; dart < 3; dart++) {
        pair_darts(twin, dart, 5 - dart);
    }
    for (uint32_t v = 2; v < vertices; v += 2) {
        uint32_t from = draw_below(&state, 3 * v);
        uint32_t to = next_on_face(twin, from);
        uint32_t choices = 1;
        for (uint32_t dart = to; dart != from; dart = next_on_face(twin, dart)) {
            to = draw_below(&state, choices++) == 0 ? dart : to;
        }
        put_vertex_on_dart(twin, from, v);
        put_vertex_on_dart(twin, to, v + 1);
        pair_darts(twin, 3 * v + 1, 3 * v + 4);
    }
    add_dart_edges(graph, twin, vertices, 3);
    free(twin);
}

static void tree(edge_list *graph, const uint32_t *numbers)
{
    if (numbers[1] < 2) {
        give_up("a tree needs a degree of 2 or more");
    }
    graph->vertices = numbers[0];
    uint64_t state = numbers[2];
    uint32_t *degree = zeroed_array(graph->vertices, sizeof *degree);
    for (uint32_t v = 1; v < graph->vertices; v++) {
        uint32_t parent = draw_below(&state, v);
        while (degree[parent] == numbers[1]) {
            parent = draw_below(&state, v);
        }
        degree[parent]++;
        degree[v]++;
        edge_list_add(graph, parent, v);
    }
    free(degree);
}

const recipe_step random_families[] = {
    {"regular", 3, regular}, {"bipartite", 3, bipartite}, {"planar", 2, planar}, {"tree", 3, tree},
    {NULL, 0, NULL},
};
