/* What the flow method takes. Each engine may ask for more. */
#ifndef FC_FLOW_REFUSAL_H
#define FC_FLOW_REFUSAL_H

#include "model/method.h"

/* NULL if some engine takes the task. */
const char *fourcolor__flow_refusal(const fc_task *task);

/* NULL if that is so, and the task has just 4 colours. */
const char *fourcolor__four_color_refusal(const fc_task *task);

#endif
