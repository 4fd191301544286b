/* Random pins and lists. */
#include "support/graph_parts.h"

#include <stdlib.h>

static uint64_t first_states(unsigned count)
{
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static uint64_t draw_member(uint64_t *state, uint64_t set)
{
    if (set == 0) {
        give_up("pins need more colours than the degree");
    }
    for (uint32_t skip = draw_below(state, (size_t)__builtin_popcountll(set)); skip > 0; skip--) {
        set &= set - 1;
    }
    return set & -set;
}

uint64_t *generate_pins(const edge_list *graph, fourcolor_model model, unsigned colors,
                        unsigned percent, uint64_t seed)
{
    adjacency_list adjacency = adjacency_of(graph);
    uint64_t *pin = zeroed_array(graph->vertices, sizeof *pin);
    uint64_t states = first_states(model == FOURCOLOR_COLORINGS ? colors : 2);
    uint64_t exclusive = model == FOURCOLOR_COLORINGS ? states : 1U << FOURCOLOR_IN;
    for (uint32_t v = 0; v < graph->vertices; v++) {
        if (draw_below(&seed, 100) < percent) {
            uint64_t taken = 0;
            for (size_t i = adjacency.first[v]; i < adjacency.first[v + 1]; i++) {
                taken |= pin[adjacency.neighbors[i]] & exclusive;
            }
            pin[v] = draw_member(&seed, states & ~taken);
        }
    }
    adjacency_free(&adjacency);
    return pin;
}

uint64_t *generate_lists(const edge_list *graph, unsigned colors, uint64_t seed)
{
    adjacency_list adjacency = adjacency_of(graph);
    uint64_t *list = zeroed_array(graph->vertices, sizeof *list);
    for (uint32_t v = 0; v < graph->vertices; v++) {
        size_t length = adjacency.first[v + 1] - adjacency.first[v] + 1;
        for (size_t i = 0; i < length && length < colors; i++) {
            list[v] |= draw_member(&seed, first_states(colors) & ~list[v]);
        }
    }
    adjacency_free(&adjacency);
    return list;
}

void apply_restrictions(fourcolor_instance *instance, const uint64_t *allowed)
{
    for (size_t v = 0; v < fourcolor_instance_vertices(instance); v++) {
        unsigned states[FOURCOLOR_MAX_COLORS];
        size_t count = 0;
        for (uint64_t rest = allowed[v]; rest != 0; rest &= rest - 1) {
            states[count++] = (unsigned)__builtin_ctzll(rest);
        }
        if (count > 0 && fourcolor_instance_restrict(instance, v, states, count) != FOURCOLOR_OK) {
            give_up(fourcolor_instance_message(instance));
        }
    }
}

fourcolor_instance *generate_pinned(const char *recipe, unsigned percent, uint64_t seed)
{
    edge_list graph = generate_edges(recipe);
    fourcolor_instance *instance = edge_list_instance(&graph);
    uint64_t *pins = generate_pins(&graph, FOURCOLOR_COLORINGS, 4, percent, seed);
    apply_restrictions(instance, pins);
    free(pins);
    edge_list_free(&graph);
    return instance;
}
