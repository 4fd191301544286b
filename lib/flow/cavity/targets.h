/* The marginals of a task: each root alone, and then growing patches where that is too wide. */
#ifndef FC_FLOW_TARGETS_H
#define FC_FLOW_TARGETS_H

#include "flow/cavity/lassos.h"

/* The lassos must be certified. */
fourcolor_status fourcolor__narrow_targets(const fc_lassos *lassos, const fc_task *task,
                                           const fc_goal *goal, double threshold,
                                           fc_answer *answer);

#endif
