/* What the files behind graphs.h share. */
#ifndef TEST_GRAPH_PARTS_H
#define TEST_GRAPH_PARTS_H

#include "support/graphs.h"
#include "support/hash.h"

/* Builds a family into an empty `graph`, or changes the one that is there. */
typedef struct recipe_step {
    const char *name;
    unsigned number_count;
    void (*apply)(edge_list *graph, const uint32_t *numbers);
} recipe_step;

/* Each ends with a NULL name. */
extern const recipe_step fixed_families[], random_families[], graph_changes[];

_Noreturn void give_up(const char *cause);
void *zeroed_array(size_t count, size_t size);
void edge_list_add(edge_list *graph, uint32_t u, uint32_t v);

/*
 * Vertex v owns the darts from v * degree on, and an edge is a pair of twin darts. In a plane
 * cubic graph, the darts of a vertex are numbered anticlockwise.
 */
void add_dart_edges(edge_list *graph, const uint32_t *twin, uint32_t vertices, uint32_t degree);

static inline void pair_darts(uint32_t *twin, uint32_t a, uint32_t b)
{
    twin[a] = b;
    twin[b] = a;
}

static inline uint32_t next_on_face(const uint32_t *twin, uint32_t dart)
{
    return twin[dart] % 3 == 2 ? twin[dart] - 2 : twin[dart] + 1;
}

static inline uint32_t draw_below(uint64_t *state, size_t bound)
{
    *state = fc_hash(*state, 2);
    return (uint32_t)(((*state >> 32) * bound) >> 32);
}

uint32_t *random_permutation(size_t count, uint64_t *state);

#endif
