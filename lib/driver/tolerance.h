/*
 * When an interval meets a tolerance. "Within a factor 1 +- eps" is held to its stricter reading:
 * the ratio of the estimate to any value in the interval is at most 1 + eps, either way up.
 */
#ifndef FC_TOLERANCE_H
#define FC_TOLERANCE_H

#include "driver/settings.h"
#include "support/interval.h"

/* The estimates that would meet the tolerance, proved. If there are none, lo exceeds hi. */
fc_interval fourcolor__meeting_ln(fc_tolerance tolerance, fc_interval ln);
fc_interval fourcolor__meeting_probability(fc_tolerance tolerance, fc_interval probability);

/*
 * Moves an estimate into the interval and, if there are any, among the `meeting` ones; a formula's
 * own estimate stays as it is. Returns whether it then meets the tolerance.
 */
bool fourcolor__settle_estimate(double *estimate, fc_interval truth, fc_interval meeting,
                                bool is_formula);

/* A width of ln Z that meets the tolerance, if ln Z is `ln`. */
double fourcolor__width_for_ln(fc_tolerance tolerance, double ln);

/* A width of each probability that meets it, or 0 if rounding leaves no room. */
double fourcolor__width_for_probability(fc_tolerance tolerance);

#endif
