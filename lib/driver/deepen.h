/* Solving one part: choose a method, run a pass, and go on until it is narrow enough. */
#ifndef FC_DEEPEN_H
#define FC_DEEPEN_H

#include "driver/part.h"

/* Why a part could not be made narrow enough. */
typedef struct fc_shortfall {
    double work;          /* the least forecast, perhaps infinite */
    double bytes;         /* the least memory that a method lacked, or INFINITY */
    const char *obstacle; /* a method's own word, or NULL */
    uint32_t short_list;  /* the first vertex with one, or else the vertex count */
} fc_shortfall;

typedef struct fc_demand {
    const fc_settings *settings;
    double width;
    double trivial_work; /* the exact method is taken unasked if it costs no more */
    double most_work;    /* a part forecast to cost more is out of reach */
    double spare_work;   /* what may still be spent on an interval for such a part */
    double deadline;     /* for this part, if the run has a time limit */
    /* Called before each pass with the work still forecast, and NULL if nobody watches. */
    void (*before_pass)(void *context, double work);
    void *context;
} fc_demand;

/* Any status leaves the answer true. FOURCOLOR_OUT_OF_REACH is explained in `shortfall`. */
fourcolor_status fourcolor__deepen(fc_run *run, const fc_demand *demand, fc_part *part,
                                   fc_shortfall *shortfall);

#endif
