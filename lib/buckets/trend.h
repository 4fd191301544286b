/* How the width of ln Z follows the cells, both for each site. Nothing here enters a certificate.
 */
#ifndef FC_BUCKETS_TREND_H
#define FC_BUCKETS_TREND_H

#include "buckets/schedule.h"

/* Narrower than this is lost to rounding. */
#define FC_LEAST_SITE_WIDTH 1e-13

typedef struct fc_trend {
    fc_estimate estimate; /* of the last schedule, which is a sample's before the first pass */
    double surprise;      /* the width for each unit of coupling dropped */
    double tried_cells, tried_width; /* of the last pass */
    double most_steepness;           /* that the last two passes allow */
} fc_trend;

double fourcolor__trend_width(const fc_trend *trend, double cells);
double fourcolor__trend_price(const fc_trend *trend, double cells);

/* The fewest cells that are worth a schedule, and those for a width, which are never fewer. */
double fourcolor__trend_least_cells(const fc_trend *trend);
double fourcolor__trend_cells(const fc_trend *trend, double width);

/* The last schedule has given this width. */
void fourcolor__trend_learn(fc_trend *trend, double width);

#endif
