#include "driver/regular.h"

#include "support/decimal.h"

double fourcolor__threshold_activity(unsigned degree)
{
    const double d = degree;
    if (degree <= 2) {
        return INFINITY;
    }
    /* Up to degree 14 both powers are exact, so thresholds such as 27/16 are too. */
    return degree <= 14 ? pow(d - 1, d - 1) / pow(d - 2, d)
                        : exp((d - 1) * log1p(1 / (d - 2))) / (d - 2);
}

/* ln x, where x + activity * x^degree = 1. That sum is convex in ln x: Newton falls to the root. */
static double ln_cavity_root(double ln_activity, double degree)
{
    double ln_x = fc_min(0, -ln_activity / degree);
    for (int round = 0; round < 1000; round++) {
        const double occupied = exp(ln_activity + degree * ln_x);
        const double next = ln_x - (expm1(ln_x) + occupied) / (exp(ln_x) + degree * occupied);
        if (!(next < ln_x)) {
            break;
        }
        ln_x = next;
    }
    return ln_x;
}

fc_tree_guess fourcolor__tree_guess(const fc_rules *rules, double degree)
{
    const double activity = rules->activity[FOURCOLOR_IN];
    if (rules->model == FOURCOLOR_MATCHINGS) {
        const double tame = fc_min(activity, 0x1p900);
        const double x = 2 / (1 + sqrt(1 + 4 * fc_max(degree - 1, 0) * tame));
        const double odds = degree * tame * x;
        return (fc_tree_guess){log1p(odds) - degree / 2 * log1p(tame * x * x), odds / (1 + odds)};
    }
    const double ln_x = ln_cavity_root(log(activity), degree);
    const double odds = -expm1(ln_x);
    return (fc_tree_guess){-degree / 2 * ln_x - (degree - 2) / 2 * log1p(odds), odds / (1 + odds)};
}

static fc_interval cavity_sum(fc_interval ln_activity, unsigned degree, double ln_x)
{
    const fc_interval ln_occupied = fc_add(ln_activity, fc_mul(fc_point(degree), fc_point(ln_x)));
    return fc_add(fourcolor__exp(fc_point(ln_x)), fourcolor__exp(ln_occupied));
}

/* The sum rises with x, so a bracket on whose ends it straddles 1 holds the root. */
static fc_interval enclose_ln_root(double activity, unsigned degree)
{
    const fc_interval ln_activity = fourcolor__ln(fc_point(activity));
    const double guess = ln_cavity_root(fc_middle(ln_activity), degree);
    double reach = FC_ROUNDOFF / degree;
    while (!(cavity_sum(ln_activity, degree, guess - reach).hi < 1 &&
             cavity_sum(ln_activity, degree, guess + reach).lo > 1)) {
        reach *= 2;
    }
    return (fc_interval){guess - reach, guess + reach};
}

static fc_interval hard_core_limit(double activity, unsigned degree)
{
    const fc_interval ln_x = enclose_ln_root(activity, degree);
    const fc_interval ln_rest = fourcolor__ln(fc_sub(fc_point(2), fourcolor__exp(ln_x)));
    return fc_sub(fc_mul(fc_point(-0.5 * degree), ln_x),
                  fc_mul(fc_point(0.5 * degree - 1), ln_rest));
}

fourcolor_status fourcolor__regular_limit(const fc_rules *rules, unsigned degree,
                                          fc_interval *ln_per_vertex, fc_message *message)
{
    if (rules->model == FOURCOLOR_MATCHINGS || degree < 2) {
        return fourcolor__say(message, FOURCOLOR_BAD_ARGUMENT,
                              "the limit is known for colourings and independent sets, at degree 2 "
                              "or more");
    }
    if (rules->model == FOURCOLOR_INDEPENDENT_SETS) {
        const double activity = rules->activity[FOURCOLOR_IN];
        if (!(activity < fourcolor__threshold_activity(degree))) {
            return fourcolor__say(message, FOURCOLOR_BAD_ARGUMENT,
                                  "at degree %u the limit is known for activities below the "
                                  "uniqueness threshold, %s",
                                  degree,
                                  fourcolor__figure(fourcolor__threshold_activity(degree), 6).text);
        }
        *ln_per_vertex = hard_core_limit(activity, degree);
        return FOURCOLOR_OK;
    }
    if (rules->states <= degree || !rules->unit_activities) {
        return fourcolor__say(message, FOURCOLOR_BAD_ARGUMENT,
                              "at degree %u the limit is known for %llu colours or more, each of "
                              "activity 1",
                              degree, degree + 1ULL);
    }
    const double q = rules->states;
    *ln_per_vertex = fc_add(fourcolor__ln(fc_point(q)),
                            fc_mul(fc_point(0.5 * degree), fourcolor__ln(fc_ratio(q - 1, q))));
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__check_girth_range(const fc_problem *problem, fc_message *message)
{
    const fc_rules *rules = problem->rules;
    const bool is_regular =
        (uint64_t)problem->max_degree * problem->vertex_count == 2 * (uint64_t)problem->edge_count;
    if (rules->model == FOURCOLOR_COLORINGS ? rules->unit_activities && !problem->lists
                                            : rules->model != FOURCOLOR_MATCHINGS && is_regular) {
        return FOURCOLOR_OK;
    }
    return fourcolor__say(message, FOURCOLOR_BAD_ARGUMENT,
                          "the girth formula covers colourings without lists, pins or activities, "
                          "and independent sets of regular graphs");
}
