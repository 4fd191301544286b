/* A generated graph with its network, and exact counts to hold the network's bounds against. */
#ifndef TEST_SPECIMEN_H
#define TEST_SPECIMEN_H

#include "flow/walks/network.h"
#include "support/graphs.h"
#include "support/support.h"

typedef struct specimen {
    fc_run run;
    fc_network network;
    unsigned colors;
    edge_list graph;
    uint64_t *lists;
} specimen;

/* Spare ports get a sink with a chance of `sink_percent`. */
void specimen_open(specimen *one, const char *recipe, unsigned colors, unsigned sink_percent,
                   unsigned switches, uint64_t *seed);
void specimen_close(specimen *one);

/* A small graph from one of many families. Short cycles, chains and gadgets abound. */
void random_recipe(char *recipe, size_t size, uint64_t *seed);

fourcolor_instance *specimen_instance(const specimen *one);

/* By the exact method, which shares no code with the flow method. Frees the instance. */
double exact_ln(fourcolor_instance *instance);

void assert_within(double value, fc_interval interval, double slack);

#endif
