/* Follows the paths from the three ways on of one vertex, as far as they are heavy. */
#ifndef FC_FLOW_PUSH_H
#define FC_FLOW_PUSH_H

#include "flow/tables/survey.h"

/* Pays for up to six roundings. */
#define FC_UPWARD (1 + 0x1p-20F)

/* Pushes from one corner never number more than this. */
enum { FC_MOST_PUSHES = 1 << 14 };

typedef struct fc_arrivals {
    float pushed[3]; /* by the way on that the paths start from */
} fc_arrivals;

/* One worker's scratch space. `at` and `residual` are by slot, and 0 between vertices. */
typedef struct fc_pusher {
    fc_arrivals *at;
    float *residual;
    uint32_t queue[3][FC_MOST_PUSHES + 2], touched[2 * FC_MOST_PUSHES + 2];
} fc_pusher;

typedef struct fc_pushing {
    const fc_host *host;
    const fc_survey *survey;
    float *spread; /* phi, by slot: the walks into it weigh at most this in all */
    /* By corner: G between its ways on, the pushed part of that, and 3 Q_F's pushed part. */
    float *between, *pushed_between, *overlap;
} fc_pushing;

static inline float fc_spread_to(const fc_pushing *pushing, uint32_t corner)
{
    return pushing->spread[fc_next_slot(corner)] + pushing->spread[fc_previous_slot(corner)];
}

/* Fills all that belongs to this vertex's corners and slots. */
void fourcolor__push_around(const fc_pushing *pushing, fc_pusher *pusher, uint32_t vertex,
                            float threshold);

#endif
