/* The engine for counts on large graphs with short cycles everywhere (docs/flow-buckets.md). */
#ifndef FC_FLOW_BUCKETS_H
#define FC_FLOW_BUCKETS_H

#include "model/method.h"

extern const fc_method fourcolor__flow_buckets;

#endif
