/* The families that need no seed. */
#include "support/graph_parts.h"

#include <stdlib.h>

static void path(edge_list *graph, const uint32_t *numbers)
{
    graph->vertices = numbers[0];
    for (uint32_t v = 1; v < graph->vertices; v++) {
        edge_list_add(graph, v - 1, v);
    }
}

static void cycle(edge_list *graph, const uint32_t *numbers)
{
    path(graph, numbers);
    edge_list_add(graph, graph->vertices - 1, 0);
}

static void petersen(edge_list *graph, const uint32_t *numbers)
{
    uint32_t rim = numbers[0];
    cycle(graph, numbers);
    graph->vertices = 2 * rim;
    for (uint32_t v = 0; v < rim; v++) {
        edge_list_add(graph, v, rim + v);
        edge_list_add(graph, rim + v, rim + (v + numbers[1]) % rim);
    }
}

static void prism(edge_list *graph, const uint32_t *numbers)
{
    petersen(graph, (uint32_t[]){numbers[0], 1});
}

static void moebius(edge_list *graph, const uint32_t *numbers)
{
    cycle(graph, (uint32_t[]){2 * numbers[0]});
    for (uint32_t v = 0; v < numbers[0]; v++) {
        edge_list_add(graph, v, v + numbers[0]);
    }
}

/* Each of K centres touches a cycle of length K once, and one of length 2 K at opposite points. */
static void flower(edge_list *graph, const uint32_t *numbers)
{
    uint32_t petals = numbers[0];
    cycle(graph, (uint32_t[]){2 * petals});
    graph->vertices = 4 * petals;
    for (uint32_t v = 0; v < petals; v++) {
        edge_list_add(graph, 2 * petals + v, 2 * petals + (v + 1) % petals);
        for (uint32_t arm = 0; arm < 3; arm++) {
            edge_list_add(graph, 3 * petals + v, arm * petals + v);
        }
    }
}

/* An edge from a site of each cell to a site of the cell that lies `down` and `right` of it. */
typedef struct bond {
    uint32_t from, to, down, right;
} bond;

static void torus(edge_list *graph, const uint32_t *numbers, uint32_t sites, const bond *bonds,
                  size_t bond_count)
{
    uint32_t rows = numbers[0];
    uint32_t columns = numbers[1];
    graph->vertices = rows * columns * sites;
    for (uint32_t cell = 0; cell < rows * columns; cell++) {
        for (const bond *b = bonds; b < bonds + bond_count; b++) {
            uint32_t row = (cell / columns + b->down) % rows;
            uint32_t column = (cell + b->right) % columns;
            edge_list_add(graph, cell * sites + b->from, (row * columns + column) * sites + b->to);
        }
    }
}

static void honeycomb(edge_list *graph, const uint32_t *numbers)
{
    static const bond bonds[] = {{0, 1, 0, 0}, {0, 1, 1, 0}, {0, 1, 0, 1}};
    torus(graph, numbers, 2, bonds, 3);
}

static void square_octagon(edge_list *graph, const uint32_t *numbers)
{
    static const bond bonds[] = {{0, 1, 0, 0}, {1, 2, 0, 0}, {2, 3, 0, 0},
                                 {3, 0, 0, 0}, {0, 2, 1, 0}, {1, 3, 0, 1}};
    torus(graph, numbers, 4, bonds, 6);
}

static void square(edge_list *graph, const uint32_t *numbers)
{
    static const bond bonds[] = {{0, 0, 1, 0}, {0, 0, 0, 1}};
    torus(graph, numbers, 1, bonds, 2);
}

/* Four concentric rings of five vertices, so that ring r starts at dart 15 r. */
static uint32_t *dodecahedron_darts(void)
{
    uint32_t *twin = zeroed_array(60, sizeof *twin);
    for (uint32_t here = 0; here < 15; here += 3) {
        uint32_t ahead = (here + 3) % 15;
        pair_darts(twin, here + 1, ahead + 2);
        pair_darts(twin, here, 15 + here + 1);
        pair_darts(twin, 15 + here, 30 + here + 2);
        pair_darts(twin, 15 + ahead + 2, 30 + here + 1);
        pair_darts(twin, 30 + here, 45 + here + 1);
        pair_darts(twin, 45 + here, 45 + ahead + 2);
    }
    return twin;
}

/* A leapfrog makes each dart a vertex, joined to its twin and to its neighbours on its face. */
static void fullerene(edge_list *graph, const uint32_t *numbers)
{
    uint32_t vertices = 20;
    uint32_t *twin = dodecahedron_darts();
    for (uint32_t round = 0; round < numbers[0]; round++) {
        vertices *= 3;
        uint32_t *leapt = zeroed_array(3 * (size_t)vertices, sizeof *leapt);
        for (uint32_t dart = 0; dart < vertices; dart++) {
            pair_darts(leapt, 3 * dart, 3 * twin[dart]);
            pair_darts(leapt, 3 * dart + 1, 3 * next_on_face(twin, dart) + 2);
        }
        free(twin);
        twin = leapt;
    }
    add_dart_edges(graph, twin, vertices, 3);
    free(twin);
}

const recipe_step fixed_families[] = {
    {"path", 1, path},
    {"cycle", 1, cycle},
    {"petersen", 2, petersen},
    {"prism", 1, prism},
    {"moebius", 1, moebius},
    {"flower", 1, flower},
    {"honeycomb", 2, honeycomb},
    {"square-octagon", 2, square_octagon},
    {"square", 2, square},
    {"fullerene", 1, fullerene},
    {NULL, 0, NULL},
};
