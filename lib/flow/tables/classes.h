/*
 * A count by balls. Terms with equal balls form a class, which is solved once. Each round moves
 * the classes that gain most for their work up the ladder of sizes, where they may split.
 */
#ifndef FC_FLOW_CLASSES_H
#define FC_FLOW_CLASSES_H

#include "flow/tables/ball.h"

typedef struct fc_class {
    fc_interval c;
    uint32_t first, count; /* its terms, in `members` */
    uint8_t next_rung;     /* one above the last that it was solved on */
    bool is_final;
} fc_class;

typedef struct fc_classes {
    fc_run *run;
    const fc_ground *ground;
    uint32_t term_count;
    uint32_t *members;
    fc_class *classes;
    size_t count;
    double work;   /* spent so far */
    bool is_spent; /* every class is final */
} fc_classes;

/* One class for all of the share's terms. After a failure it must still be closed. */
fourcolor_status fourcolor__classes_open(fc_run *run, const fc_ground *ground,
                                         const fc_share *share, fc_classes *classes);
void fourcolor__classes_close(fc_classes *classes);

/* The largest ball that the memory left allows, or 0. */
uint32_t fourcolor__classes_largest_ball(const fc_classes *classes);

/* Runs rounds until the width is met or `most_work` more is spent. The classes stay true. */
fourcolor_status fourcolor__classes_narrow(fc_classes *classes, double width, double most_work);

/* The product of 1 - C over all terms. */
fc_product fourcolor__classes_product(const fc_classes *classes);

#endif
