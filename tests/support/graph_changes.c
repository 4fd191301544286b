/* The changes that make one graph from another. */
#include "support/graph_parts.h"

#include <stdlib.h>

static void truncate_vertices(edge_list *graph, const uint32_t *numbers)
{
    (void)numbers;
    uint32_t *corners_taken = zeroed_array(graph->vertices, sizeof *corners_taken);
    for (size_t i = 0; i < 2 * graph->count; i++) {
        uint32_t *end = &graph->ends[i / 2][i % 2];
        if (corners_taken[*end] == 3) {
            give_up("only degrees up to 3 can be truncated");
        }
        *end = 3 * *end + corners_taken[*end]++;
    }
    free(corners_taken);
    graph->vertices *= 3;
    for (uint32_t corner = 0; corner < graph->vertices; corner++) {
        edge_list_add(graph, corner, corner % 3 == 2 ? corner - 2 : corner + 1);
    }
}

static void subdivide(edge_list *graph, const uint32_t *numbers)
{
    size_t count = graph->count;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t added = 0; added < numbers[0]; added++) {
            edge_list_add(graph, graph->vertices, graph->ends[i][1]);
            graph->ends[i][1] = graph->vertices++;
        }
    }
}

static void thin(edge_list *graph, const uint32_t *numbers)
{
    uint64_t state = fc_hash(numbers[1], graph->count);
    edge_list whole = *graph;
    *graph = (edge_list){.vertices = whole.vertices};
    for (size_t i = 0; i < whole.count; i++) {
        if (draw_below(&state, 100) >= numbers[0]) {
            edge_list_add(graph, whole.ends[i][0], whole.ends[i][1]);
        }
    }
    edge_list_free(&whole);
}

static void copies(edge_list *graph, const uint32_t *numbers)
{
    edge_list one = *graph;
    *graph = (edge_list){.vertices = one.vertices * numbers[0]};
    for (uint32_t offset = 0; offset < graph->vertices; offset += one.vertices) {
        for (size_t i = 0; i < one.count; i++) {
            edge_list_add(graph, offset + one.ends[i][0], offset + one.ends[i][1]);
        }
    }
    edge_list_free(&one);
}

static void shuffle(edge_list *graph, const uint32_t *numbers)
{
    uint64_t state = fc_hash(numbers[0], graph->vertices);
    edge_list plain = *graph;
    uint32_t *label = random_permutation(plain.vertices, &state);
    uint32_t *order = random_permutation(plain.count, &state);
    *graph = (edge_list){.vertices = plain.vertices};
    for (size_t i = 0; i < plain.count; i++) {
        edge_list_add(graph, label[plain.ends[order[i]][0]], label[plain.ends[order[i]][1]]);
    }
    free(order);
    free(label);
    edge_list_free(&plain);
}

const recipe_step graph_changes[] = {
    {"truncate", 0, truncate_vertices},
    {"subdivide", 1, subdivide},
    {"thin", 2, thin},
    {"copies", 1, copies},
    {"shuffle", 1, shuffle},
    {NULL, 0, NULL},
};
