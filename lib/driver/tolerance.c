#include "driver/tolerance.h"

static const fc_interval NONE = {INFINITY, -INFINITY};

/* Looser tolerances gain nothing, and could overflow. */
static double usable(double eps)
{
    return fc_min(eps, 0x1p500);
}

static fc_interval within_distance(fc_interval x, double distance)
{
    return (fc_interval){fc_up(x.hi - distance), fc_down(x.lo + distance)};
}

static fc_interval within_factor(fc_interval x, double eps)
{
    const double factor = fc_down(1 + usable(eps));
    if (x.lo == x.hi) {
        return x;
    }
    if (x.lo > 0) {
        return (fc_interval){fc_up(x.hi / factor), fc_down(x.lo * factor)};
    }
    if (x.hi < 0) {
        return (fc_interval){fc_up(x.hi * factor), fc_down(x.lo / factor)};
    }
    return NONE;
}

static double ln_factor(double eps)
{
    return fourcolor__ln(fc_point(fc_down(1 + usable(eps)))).lo;
}

fc_interval fourcolor__meeting_ln(fc_tolerance tolerance, fc_interval ln)
{
    if (tolerance.kind == FOURCOLOR_EXACTLY || isinf(ln.lo) || isinf(ln.hi)) {
        return NONE;
    }
    return tolerance.kind == FOURCOLOR_LN_EPS ? within_factor(ln, tolerance.eps)
                                              : within_distance(ln, ln_factor(tolerance.eps));
}

fc_interval fourcolor__meeting_probability(fc_tolerance tolerance, fc_interval probability)
{
    if (probability.lo == probability.hi) {
        return probability;
    }
    if (tolerance.kind == FOURCOLOR_EXACTLY) {
        return NONE;
    }
    return tolerance.kind == FOURCOLOR_RELATIVE_EPS
               ? within_factor(probability, tolerance.eps)
               : within_distance(probability, usable(tolerance.eps));
}

bool fourcolor__settle_estimate(double *estimate, fc_interval truth, fc_interval meeting,
                                bool is_formula)
{
    if (!is_formula) {
        const fc_interval both = fc_intersect(truth, meeting);
        *estimate = fc_clamp(*estimate, both.lo <= both.hi ? both : truth);
    }
    return meeting.lo <= *estimate && *estimate <= meeting.hi;
}

double fourcolor__width_for_ln(fc_tolerance tolerance, double ln)
{
    if (tolerance.kind == FOURCOLOR_EXACTLY) {
        return 0;
    }
    const double twice_ln_factor = 2 * log1p(usable(tolerance.eps));
    return tolerance.kind == FOURCOLOR_LN_EPS ? -fabs(ln) * expm1(-twice_ln_factor)
                                              : twice_ln_factor;
}

double fourcolor__width_for_probability(fc_tolerance tolerance)
{
    return fc_max(1.998 * usable(tolerance.eps) - 16 * FC_ROUNDOFF, 0);
}
