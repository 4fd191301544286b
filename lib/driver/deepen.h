/* Solving one connected problem: choose a method, run a pass, and go on until it is narrow enough.
 */
#ifndef FC_DEEPEN_H
#define FC_DEEPEN_H

#include "driver/settings.h"
#include "model/method.h"

/* One problem and what is known of it. */
typedef struct fc_part {
    const fc_problem *problem;
    uint32_t first_target, target_count; /* as in fc_task */
    fc_answer answer;
    fourcolor_method method; /* of the last pass */
    bool is_wanted;          /* the run needs more than its prior */
    bool is_tight;           /* the exact method has finished it */
    bool is_shared;          /* the answer is this shard's share only */
    bool is_summed;          /* shares add up, and do not multiply */
    uint64_t split;          /* 0 until a shared part has its method */
} fc_part;

static inline bool fc_may_be_zero(const fc_part *part)
{
    return isinf(part->answer.ln.lo) && !part->is_tight;
}

/* Why a part could not be made narrow enough. */
typedef struct fc_shortfall {
    double work;           /* the least forecast, perhaps infinite */
    double bytes;          /* the least memory that a method lacked, or INFINITY */
    const char *obstacle;  /* a method's own word, or NULL */
    uint32_t tight_vertex; /* as from fourcolor__find_tight_vertex */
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

/* The width of a count's ln, or of its widest probability. */
double fourcolor__part_width(const fc_part *part, const fc_settings *settings);

/* Any status leaves the answer true. FOURCOLOR_OUT_OF_REACH is explained in `shortfall`. */
fourcolor_status fourcolor__deepen(fc_run *run, const fc_demand *demand, fc_part *part,
                                   fc_shortfall *shortfall);

#endif
