/* Solving all of a session's parts: who gets how much of the width, the time and the threads. */
#ifndef FC_SCHEDULE_H
#define FC_SCHEDULE_H

#include "driver/session.h"

typedef struct fc_budget {
    /* With `is_total`, for the sum over all parts and shards; otherwise for each marginal. */
    double width;
    bool is_total;
} fc_budget;

/*
 * Deepens each wanted part, and stops early if one turns out to count 0. A width of 0 asks for the
 * exact method, and the girth formula keeps the priors. Among marginals, a part without targets is
 * counted until it is known not to be 0.
 */
fourcolor_status fourcolor__solve_parts(fc_session *session, fc_budget budget);

#endif
