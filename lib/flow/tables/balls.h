/* The flow method with tables of a ball around each term or target (docs/flow-balls.md). */
#ifndef FC_FLOW_BALLS_H
#define FC_FLOW_BALLS_H

#include "model/method.h"

extern const fc_method fourcolor__flow_balls;

#endif
