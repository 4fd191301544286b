/* A small problem with its lassos, and its field worked out again from the plain formulas. */
#ifndef TEST_CAVITY_SPECIMEN_H
#define TEST_CAVITY_SPECIMEN_H

#include "flow/cavity/lassos.h"
#include "support/support.h"

enum { MOST_SLOTS = 4 * (SMALL_VERTICES + 1) };

/* It points into itself, so it cannot be copied. */
typedef struct specimen {
    small_case small;
    fc_run run;
    fc_rules rules;
    fc_problem problem;
    uint32_t first[SMALL_VERTICES + 1], neighbors[3 * SMALL_VERTICES];
    fc_states lists[SMALL_VERTICES];
    fc_lassos lassos;
    const fc_network *network;
    double belief[SMALL_VERTICES + 1][FC_COLORS];    /* by node */
    double factor[MOST_SLOTS][FC_COLORS][FC_COLORS]; /* by slot, near colour and far colour */
    double ln_node_norm[SMALL_VERTICES + 1], ln_edge_norm[MOST_SLOTS];
} specimen;

/* Connected, with lists and activities. It may be a tree, have chains and short cycles, or be
 * dense. */
small_case random_case(unsigned most_vertices, uint64_t *seed);

/* Some specimens have their messages shaken, so that the residual matters. */
void specimen_open(specimen *one, unsigned most_vertices, uint64_t *seed);
void specimen_close(specimen *one);

/* Both are false if the sums diverge. The first sets only the run, the lassos and the network. */
bool specimen_build(specimen *one, const fc_problem *problem);
bool specimen_certify(specimen *one, double threshold);

/* A subnetwork, by the slots whose edges remain. */
typedef struct subnetwork {
    bool has[MOST_SLOTS];
} subnetwork;

subnetwork left_at(const specimen *one, uint32_t time);
void remove_edge(const specimen *one, subnetwork *edges, uint32_t slot);

/* Is shown a colouring, by node, and the product of its beliefs and factors. */
typedef void coloring_visit(const unsigned *color, double weight, void *context);

/* Colours these nodes in every way, with the edges among them. Returns Y. `visit` may be NULL. */
double each_coloring(const specimen *one, const subnetwork *edges, const uint32_t *nodes,
                     unsigned count, coloring_visit *visit, void *context);

/* By the exact method, which shares no code with the flow method. Its total is not set. */
truth exact_marginals(const small_case *small);

/* Allows for the rounding of the plain formulas. */
void assert_bounds(const char *name, double bound, double value);
void assert_inside(double value, fc_interval interval);

#endif
