/*
 * Graph generators for the tests and the benchmark. They need no test framework, give the same
 * graph for the same seed everywhere, and end the program on a bad recipe or when memory runs out.
 */
#ifndef TEST_GRAPHS_H
#define TEST_GRAPHS_H

#include "fourcolor.h"

typedef struct edge_list {
    uint32_t vertices;
    size_t count, capacity;
    uint32_t (*ends)[2];
} edge_list;

/*
 * A recipe is a family with its numbers, after any changes to it, which apply from right to left:
 * "shuffle 7 truncate regular 1000 3 1". The families are
 *
 *   regular N DEGREE SEED    random, simple, and from degree 3 almost always connected
 *   bipartite N DEGREE SEED  the same, with N / 2 vertices on each side
 *   planar N SEED            random, cubic and 3-connected
 *   tree N DEGREE SEED       random, of at most this degree
 *   honeycomb A B            tori of A x B cells, from 3 x 3, with 2, 4 and 1 vertices in a cell;
 *   square-octagon A B         the 3.12.12 lattice is "truncate honeycomb A B"
 *   square A B
 *   petersen K STEP          generalised, on 2 K vertices; "petersen 5 2" is Petersen's own
 *   prism K, moebius K       on 2 K vertices
 *   flower K                 on 4 K vertices, a snark if K is odd and at least 5
 *   fullerene K              the dodecahedron after K leapfrogs, on 20 * 3^K vertices
 *   path N, cycle N
 *
 * and the changes are
 *
 *   truncate                 a triangle for each vertex of a graph of degree at most 3
 *   subdivide K              K new vertices on each edge
 *   thin PERCENT SEED        drops each edge with this chance
 *   copies K                 K disjoint copies
 *   shuffle SEED             relabels the vertices and reorders the edges
 */
edge_list generate_edges(const char *recipe);
void edge_list_free(edge_list *graph);

/* Both count 4-colourings, until the model is set. */
fourcolor_instance *edge_list_instance(const edge_list *graph);
fourcolor_instance *generate_instance(const char *recipe);

/*
 * Restrictions are bit sets of states, one for each vertex and 0 for none, released by free().
 *
 * The pins, on about `percent` of the vertices, all come from one colouring or independent set, so
 * the count stays positive. That needs more colours than the degree. The lists have one colour
 * more than their vertex has neighbours.
 */
uint64_t *generate_pins(const edge_list *graph, fourcolor_model model, unsigned colors,
                        unsigned percent, uint64_t seed);
uint64_t *generate_lists(const edge_list *graph, unsigned colors, uint64_t seed);
void apply_restrictions(fourcolor_instance *instance, const uint64_t *allowed);

/* 4-colourings of the recipe's graph, with such pins. */
fourcolor_instance *generate_pinned(const char *recipe, unsigned percent, uint64_t seed);

/* The neighbours of v are neighbors[first[v]] up to, but without, neighbors[first[v + 1]]. */
typedef struct adjacency_list {
    size_t *first;
    uint32_t *neighbors;
} adjacency_list;

adjacency_list adjacency_of(const edge_list *graph);
void adjacency_free(adjacency_list *adjacency);

#endif
