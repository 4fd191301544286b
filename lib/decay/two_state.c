#include "decay/two_state.h"

/* Past this many children, the least odds of an independent set are taken as 0. */
enum { MOST_COUNTED = 32 };

fc_pair fourcolor__leaf_odds(const fc_rules *rules, uint32_t children)
{
    const double activity = fc_activity(rules);
    if (fc_is_matching(rules)) {
        return (fc_pair){0, fc_up(activity * children)};
    }
    double least = children <= MOST_COUNTED ? activity : 0;
    for (uint32_t i = 0; i < children && least > 0; i++) {
        least = fc_max(fc_down(least / fc_up(1 + activity)), 0);
    }
    return (fc_pair){least, activity};
}

double fourcolor__typical_influence(const fc_rules *rules, double children)
{
    const double activity = fc_activity(rules);
    if (fc_is_matching(rules)) {
        const double out = 2 / (1 + sqrt(1 + 4 * activity * children));
        return activity * out * out;
    }
    /* Newton's method on ln odds + children * ln(1 + odds) = ln activity, which is convex. */
    const double ln_activity = log(activity);
    double ln_odds = ln_activity;
    for (double step = 1; step > 0.01;) {
        const double odds = exp(ln_odds);
        step = (ln_odds + children * log1p(odds) - ln_activity) / (1 + children / (1 + 1 / odds));
        ln_odds -= step;
    }
    return 1 / (1 + exp(-ln_odds));
}

const char *fourcolor__two_state_obstacle(const fc_problem *problem)
{
    if (fc_is_matching(problem->rules)) {
        return "correlations between matched vertices decay slowly at this activity and degree";
    }
    const double degree = problem->max_degree;
    const double ln_threshold =
        degree > 2 ? (degree - 1) * log(degree - 1) - degree * log(degree - 2) : INFINITY;
    return log(fc_activity(problem->rules)) >= ln_threshold
               ? "the activity is not below the uniqueness threshold for this degree, so "
                 "correlations need not decay and the interval stops narrowing"
               : "correlations decay too slowly for this tolerance, though the activity is below "
                 "the uniqueness threshold";
}
