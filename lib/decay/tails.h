/*
 * The memo of the walk. A tail is the last levels of a walk beyond one edge, done once as if
 * nothing else were marked. It stands in for them wherever none of its vertices is marked.
 */
#ifndef FC_DECAY_TAILS_H
#define FC_DECAY_TAILS_H

#include "decay/pair.h"
#include "decay/recursion.h"

/* Each height has a bit of its own in a vertex's marks, and the walk itself has bit 0. */
enum { FC_LOWEST_TAIL = 2, FC_TALLEST_TAIL = 7, FC_TAIL_STRIDE = 4 };

typedef struct fc_tail {
    fc_pair out;
    uint32_t edge;
    /* From `floor` up to but without `end_floor` it would be built just the same. */
    uint32_t floor, end_floor;
    uint16_t count, room; /* a count past the room means that it is too large to use */
    uint32_t vertices[];  /* repeated up to a multiple of FC_TAIL_STRIDE */
} fc_tail;

/* The tails of one height. An edge's slot is its number, cut to the mask. */
typedef struct fc_tail_shelf {
    size_t at, slot_bytes;
    uint32_t mask;
    uint16_t room;
} fc_tail_shelf;

/* The height of the tallest tails in a walk of this depth. Memory has no say in it. */
int32_t fourcolor__tail_height(const fc_run *run, const fc_problem *graph, int32_t depth);

/* How many times faster tails make a walk of this many steps. */
double fourcolor__tail_saving(const fc_problem *graph, double steps);

/* Lays out the shelves up to `height`, after `bytes`, for about this many look-ups. */
void fourcolor__shelve_tails(const fc_run *run, const fc_problem *graph, int32_t height,
                             double lookups, fc_tail_shelf *shelves, size_t *bytes);

/* All the marks on a tail's vertices. */
static inline unsigned fc_marks_on_tail(const fc_tail *tail, const uint8_t *marks)
{
    unsigned all = 0;
    for (const uint32_t *v = tail->vertices; v < tail->vertices + tail->count;
         v += FC_TAIL_STRIDE) {
        all |= marks[v[0]] | marks[v[1]] | marks[v[2]] | marks[v[3]];
    }
    return all;
}

#endif
