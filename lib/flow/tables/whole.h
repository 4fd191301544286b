/* The flow method with tables of the whole graph (docs/flow-tables.md). */
#ifndef FC_FLOW_WHOLE_H
#define FC_FLOW_WHOLE_H

#include "model/method.h"

extern const fc_method fourcolor__flow_whole;

#endif
