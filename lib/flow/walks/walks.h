/* The flow method in linear memory, for counts with 4 colours or more (docs/flow-walks.md). */
#ifndef FC_FLOW_WALKS_H
#define FC_FLOW_WALKS_H

#include "model/method.h"

extern const fc_method fourcolor__flow_walks;

#endif
