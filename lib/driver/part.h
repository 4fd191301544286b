/* One connected problem, and what is known of it. */
#ifndef FC_PART_H
#define FC_PART_H

#include "driver/settings.h"
#include "model/method.h"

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

/* The width of a count's ln, or of its widest probability. */
double fourcolor__part_width(const fc_part *part, const fc_settings *settings);

#endif
