/* What the tests share: seeded randomness, graphs, and brute force that knows no library code. */
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include "fourcolor.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* `quick` times FOURCOLOR_TEST_EFFORT, the one knob for long runs. */
size_t test_rounds(size_t quick);

/* The state is the seed at first. */
uint64_t random_bits(uint64_t *state);
size_t random_below(uint64_t *state, size_t bound);
double random_unit(uint64_t *state);

enum { SMALL_VERTICES = 32, SMALL_STATES = 8 };

/* An instance small enough to enumerate, in plain data. */
typedef struct small_case {
    fourcolor_model model;
    unsigned states;
    double activity[SMALL_STATES]; /* by colour; the other models use the first */
    unsigned vertices;
    uint32_t adjacent[SMALL_VERTICES]; /* bit sets; a vertex's own bit is a loop */
    unsigned allowed[SMALL_VERTICES];  /* bit sets of states; one bit is a pin */
} small_case;

/* No edges, full lists, activities 1. `colors` is ignored by the other models. */
small_case small_empty(fourcolor_model model, unsigned colors, unsigned vertices);
void small_join(small_case *small, unsigned u, unsigned v);
unsigned small_degree(const small_case *small, unsigned vertex);

/* Tries `attempts` random edges, and keeps those that respect `max_degree`. */
void small_add_random_edges(small_case *small, uint64_t *seed, unsigned attempts,
                            unsigned max_degree);

/* Random lists longer than the degree and, if `pins`, some pins, which may contradict. */
void small_add_random_lists(small_case *small, uint64_t *seed, bool pins);

/* Visits each connected graph of maximum degree 3 on this many vertices, up to isomorphism. */
void for_each_subcubic_graph(unsigned vertices, void (*visit)(const small_case *, void *),
                             void *context);

fourcolor_instance *small_instance(const small_case *small);

typedef struct truth {
    long double total;
    long double probability[SMALL_VERTICES][SMALL_STATES]; /* 0 if the total is */
} truth;

truth brute_force(const small_case *small);

/* Fail the test unless the result's intervals, and its integer if it has one, hold the truth. */
void assert_encloses_count(const fourcolor_result *result, long double total);
void assert_encloses_marginal(const fourcolor_result *result, const small_case *small,
                              const truth *known, unsigned vertex);

/* ../shared beside the checkout, joined with `relative`; NULL if that file is not there. */
FILE *open_shared(const char *relative);

#endif
