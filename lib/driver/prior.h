/* What is known of a count before any method runs, in linear time. See docs/regular.md. */
#ifndef FC_PRIOR_H
#define FC_PRIOR_H

#include "model/instance.h"
#include "model/method.h"

/* From the sizes alone, for a run that stops before it has read the graph. */
fc_interval fourcolor__instance_bounds(const fourcolor_instance *instance);

/* Sets the answer's ln to true bounds, and its estimate to the large-girth formula. */
fourcolor_status fourcolor__prior(fc_run *run, const fc_problem *problem, fc_answer *answer);

#endif
