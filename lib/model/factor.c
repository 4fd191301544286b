#include "model/factor.h"

fourcolor_status fourcolor__factor_times(fc_run *run, const fc_rules *rules, fc_factor *factor,
                                         fc_power power)
{
    if (power.exponent == 0) {
        return FOURCOLOR_OK;
    }
    if (rules->unit_activities) {
        /* Only the size counts, so no more than FOURCOLOR_MAX_COLORS powers arise. */
        power.states = fc_all_states(rules) >> (rules->states - fc_state_count(power.states));
    }
    for (size_t i = 0; i < factor->count && i < FOURCOLOR_MAX_COLORS; i++) {
        if (factor->powers[i].states == power.states) {
            factor->powers[i].exponent += power.exponent;
            return FOURCOLOR_OK;
        }
    }
    fc_power *powers =
        fourcolor__reserve(&run->memory, factor->powers, factor->count + 1, sizeof *powers);
    if (!powers) {
        return fc_memory_failure(&run->memory);
    }
    powers[factor->count++] = power;
    factor->powers = powers;
    return FOURCOLOR_OK;
}

fc_interval fourcolor__ln_weight(const fc_rules *rules, fc_states states)
{
    if (rules->unit_activities) {
        return fourcolor__ln(fc_point(fc_state_count(states)));
    }
    fc_interval total = fc_point(0);
    bool ordinary = true;
    for (fc_states left = states; left && ordinary; left &= left - 1) {
        const double activity = rules->activity[fc_first_state(left)];
        ordinary = activity > 0x1p-900 && activity < 0x1p900;
        total = left == states ? fc_point(activity) : fc_add(total, fc_point(activity));
    }
    if (ordinary) {
        return fourcolor__ln(total);
    }
    /* The plain sum could overflow, or drown in the allowance for underflow. */
    fc_interval ln = fc_point(-INFINITY);
    for (fc_states left = states; left; left &= left - 1) {
        const double activity = rules->activity[fc_first_state(left)];
        ln = fourcolor__ln_of_sum(ln, fourcolor__ln(fc_point(activity)));
    }
    return ln;
}
