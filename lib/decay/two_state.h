/* What the recursions for independent sets and matchings share. See docs/decay-two-state.md. */
#ifndef FC_DECAY_TWO_STATE_H
#define FC_DECAY_TWO_STATE_H

#include "decay/pair.h"
#include "model/problem.h"

static inline bool fc_is_matching(const fc_rules *rules)
{
    return rules->model == FOURCOLOR_MATCHINGS;
}

static inline double fc_activity(const fc_rules *rules)
{
    return rules->activity[FOURCOLOR_IN];
}

/* True bounds on the chance of being out, from odds that took so many roundings. */
static inline fc_pair fc_chance_out(fc_pair odds, uint32_t roundings)
{
    return fc_widening(roundings + 3) / (fc_both(1) + fc_swapped(odds));
}

/* True bounds on the odds at any vertex with at most so many children. */
fc_pair fourcolor__leaf_odds(const fc_rules *rules, uint32_t children);

/* How much a child moves its parent, in the logarithm, where every vertex has this many. */
double fourcolor__typical_influence(const fc_rules *rules, double children);

const char *fourcolor__two_state_obstacle(const fc_problem *problem);

#endif
