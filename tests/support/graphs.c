/* Edge lists, and the recipes that fill them. */
#include "support/graph_parts.h"

#include <stdlib.h>
#include <string.h>

_Noreturn void give_up(const char *cause)
{
    (void)fprintf(stderr, "cannot generate the graph: %s\n", cause);
    exit(2);
}

void *zeroed_array(size_t count, size_t size)
{
    void *array = calloc(count + 1, size);
    if (!array) {
        give_up("out of memory");
    }
    return array;
}

void edge_list_add(edge_list *graph, uint32_t u, uint32_t v)
{
    if (graph->count == graph->capacity) {
        graph->capacity = 2 * graph->capacity + 16;
        graph->ends = realloc(graph->ends, graph->capacity * sizeof *graph->ends);
        if (!graph->ends) {
            give_up("out of memory");
        }
    }
    graph->ends[graph->count][0] = u;
    graph->ends[graph->count++][1] = v;
}

void edge_list_free(edge_list *graph)
{
    free(graph->ends);
    *graph = (edge_list){0};
}

void add_dart_edges(edge_list *graph, const uint32_t *twin, uint32_t vertices, uint32_t degree)
{
    graph->vertices = vertices;
    for (uint32_t dart = 0; dart < vertices * degree; dart++) {
        if (dart < twin[dart]) {
            edge_list_add(graph, dart / degree, twin[dart] / degree);
        }
    }
}

uint32_t *random_permutation(size_t count, uint64_t *state)
{
    uint32_t *image = zeroed_array(count, sizeof *image);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = draw_below(state, i + 1);
        image[i] = image[other];
        image[other] = i;
    }
    return image;
}

static const recipe_step *find_step(const recipe_step *steps, const char *word, size_t length)
{
    for (; steps->name; steps++) {
        if (strlen(steps->name) == length && memcmp(steps->name, word, length) == 0) {
            return steps;
        }
    }
    return NULL;
}

edge_list generate_edges(const char *recipe)
{
    recipe += strspn(recipe, " ");
    size_t length = strcspn(recipe, " ");
    const recipe_step *change = find_step(graph_changes, recipe, length);
    const recipe_step *step = change ? change : find_step(fixed_families, recipe, length);
    step = step ? step : find_step(random_families, recipe, length);
    if (!step) {
        give_up("the recipe names no family");
    }

    uint32_t numbers[3] = {0};
    const char *rest = recipe + length;
    for (unsigned i = 0; i < step->number_count; i++) {
        char *end = NULL;
        numbers[i] = (uint32_t)strtoul(rest, &end, 10);
        if (end == rest) {
            give_up("the recipe lacks a number");
        }
        rest = end;
    }
    if (!change && rest[strspn(rest, " ")] != '\0') {
        give_up("the recipe goes on after its family");
    }

    edge_list graph = change ? generate_edges(rest) : (edge_list){0};
    step->apply(&graph, numbers);
    return graph;
}

fourcolor_instance *edge_list_instance(const edge_list *graph)
{
    fourcolor_instance *instance = fourcolor_instance_new(NULL);
    if (!instance) {
        give_up("out of memory");
    }
    fourcolor_status status = fourcolor_instance_add_vertices(instance, graph->vertices);
    for (size_t i = 0; i < graph->count && status == FOURCOLOR_OK; i++) {
        status = fourcolor_instance_add_edge(instance, graph->ends[i][0], graph->ends[i][1]);
    }
    if (status != FOURCOLOR_OK) {
        give_up(fourcolor_instance_message(instance));
    }
    return instance;
}

fourcolor_instance *generate_instance(const char *recipe)
{
    edge_list graph = generate_edges(recipe);
    fourcolor_instance *instance = edge_list_instance(&graph);
    edge_list_free(&graph);
    return instance;
}

adjacency_list adjacency_of(const edge_list *graph)
{
    size_t *first = zeroed_array(graph->vertices + 1, sizeof *first);
    uint32_t *neighbors = zeroed_array(2 * graph->count, sizeof *neighbors);
    for (size_t i = 0; i < graph->count; i++) {
        first[graph->ends[i][0]]++;
        first[graph->ends[i][1]]++;
    }
    for (uint32_t v = 0; v < graph->vertices; v++) {
        first[v + 1] += first[v];
    }
    for (size_t i = graph->count; i-- > 0;) {
        neighbors[--first[graph->ends[i][0]]] = graph->ends[i][1];
        neighbors[--first[graph->ends[i][1]]] = graph->ends[i][0];
    }
    return (adjacency_list){first, neighbors};
}

void adjacency_free(adjacency_list *adjacency)
{
    free(adjacency->first);
    free(adjacency->neighbors);
}
