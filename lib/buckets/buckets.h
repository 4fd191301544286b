/* The engine for counts on large graphs with short cycles everywhere (docs/buckets.md). */
#ifndef FC_BUCKETS_H
#define FC_BUCKETS_H

#include "model/method.h"

/* It answers under the name of the method that covers the model: 4 colours, or two states. */
extern const fc_method fourcolor__flow_buckets, fourcolor__decay_buckets;

#endif
