/* The survey's F, from what its pushes found and what they left (docs/flow-survey.md). */
#ifndef FC_FLOW_FROZEN_H
#define FC_FLOW_FROZEN_H

#include "flow/tables/push.h"

/* `column` is scratch space for H, by slot. The pushing's `between` is used up. */
fourcolor_status fourcolor__survey_frozen(fc_run *run, const fc_pushing *pushing, float *column);

#endif
