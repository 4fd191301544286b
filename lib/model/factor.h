/* The part of Z that vertices contribute on their own: pinned, isolated or peeled off. */
#ifndef FC_FACTOR_H
#define FC_FACTOR_H

#include "model/rules.h"
#include "support/interval.h"
#include "support/run.h"

/* The total activity of these states, to a power. */
typedef struct fc_power {
    fc_states states;
    uint32_t exponent;
} fc_power;

typedef struct fc_factor {
    fc_power *powers;
    size_t count;
} fc_factor;

fourcolor_status fourcolor__factor_times(fc_run *run, const fc_rules *rules, fc_factor *factor,
                                         fc_power power);

/* The logarithm of the total activity of these states, which must not be none. */
fc_interval fourcolor__ln_weight(const fc_rules *rules, fc_states states);

#endif
