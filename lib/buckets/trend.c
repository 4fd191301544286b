#include "buckets/trend.h"

/* At a higher price the cells would cost less than their schedule. */
static const double MOST_PRICE = 6e-7;
/* From here on scopes begin to be full, and widths may fall more slowly than a schedule shows. */
static const double FULL_CELLS = 4e4;

/*
 * The coupling dropped falls like this power of the cells. Each bucket takes cells until they cost
 * what they save, so one schedule shows the slope.
 */
static double steepness(const fc_estimate *known)
{
    return fc_clamp(known->policy.price * known->cells / (known->dropped + FC_LEAST_SITE_WIDTH),
                    (fc_interval){0.6, 2});
}

static double width_steepness(const fc_trend *trend)
{
    return fc_min(steepness(&trend->estimate), trend->most_steepness);
}

double fourcolor__trend_width(const fc_trend *trend, double cells)
{
    const fc_estimate *known = &trend->estimate;
    return trend->surprise * (known->dropped + FC_LEAST_SITE_WIDTH) *
           pow(known->cells / cells, width_steepness(trend));
}

double fourcolor__trend_price(const fc_trend *trend, double cells)
{
    const fc_estimate *known = &trend->estimate;
    return known->policy.price * pow(known->cells / cells, 1 + steepness(known));
}

double fourcolor__trend_least_cells(const fc_trend *trend)
{
    const fc_estimate *known = &trend->estimate;
    return known->cells * pow(known->policy.price / MOST_PRICE, 1 / (1 + steepness(known)));
}

double fourcolor__trend_cells(const fc_trend *trend, double width)
{
    const fc_estimate *known = &trend->estimate;
    return fc_max(known->cells * pow(fourcolor__trend_width(trend, known->cells) / width,
                                     1 / width_steepness(trend)),
                  fourcolor__trend_least_cells(trend));
}

void fourcolor__trend_learn(fc_trend *trend, double width)
{
    const double cells = trend->estimate.cells;
    if (cells > FULL_CELLS && cells > 1.5 * trend->tried_cells && trend->tried_width > 0) {
        trend->most_steepness =
            fc_max(log(trend->tried_width / width) / log(cells / trend->tried_cells), 0.05);
    }
    trend->tried_cells = cells;
    trend->tried_width = width;
    trend->surprise = width / (trend->estimate.dropped + FC_LEAST_SITE_WIDTH);
}
