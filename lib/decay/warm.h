/*
 * A depth-first recursion on a large graph waits for one cache miss after another. A breadth-first
 * sweep over the levels that it is about to visit lets those misses overlap.
 */
#ifndef FC_DECAY_WARM_H
#define FC_DECAY_WARM_H

#include "model/problem.h"

/* A graph up to this size stays in the nearer caches. */
enum { FC_CACHED_VERTICES = 1 << 15 };

/* The levels that one sweep should cover, or -1 if the caches hold what a recursion needs. */
int32_t fourcolor__warm_levels(const fc_problem *graph);

/* Fetches the graph within `levels` of `vertex`, and each vertex's `size` bytes of `states`. */
void fourcolor__warm(const fc_problem *graph, uint32_t floor, uint32_t vertex, uint32_t parent,
                     int32_t levels, const void *states, size_t size);

/* How many times slower than on a small graph a step is expected to be. */
double fourcolor__cache_factor(double vertices);

#endif
