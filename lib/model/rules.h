/* The model and its parameters, apart from any graph. */
#ifndef FC_RULES_H
#define FC_RULES_H

#include "fourcolor.h"

/* A set of colours, or of FOURCOLOR_OUT and FOURCOLOR_IN, as bits. */
typedef uint64_t fc_states;

typedef struct fc_rules {
    fourcolor_model model;
    unsigned states; /* the number of colours, or 2 */
    /* By state. The other models have 1 for out, and for in the activity of a vertex or edge. */
    double activity[FOURCOLOR_MAX_COLORS];
    bool unit_activities;  /* all are 1 */
    bool whole_activities; /* all are integers, so Z is one */
} fc_rules;

static inline fc_states fc_state_bit(unsigned state)
{
    return (fc_states)1 << state;
}

static inline fc_states fc_all_states(const fc_rules *rules)
{
    return rules->states < FOURCOLOR_MAX_COLORS ? fc_state_bit(rules->states) - 1 : ~(fc_states)0;
}

static inline unsigned fc_state_count(fc_states states)
{
    return (unsigned)__builtin_popcountll(states);
}

/* `states` must not be empty. */
static inline unsigned fc_first_state(fc_states states)
{
    return (unsigned)__builtin_ctzll(states);
}

#endif
