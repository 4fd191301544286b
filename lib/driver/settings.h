/* What the caller asks of a run. */
#ifndef FC_SETTINGS_H
#define FC_SETTINGS_H

#include "support/memory.h"

typedef struct fc_tolerance {
    fourcolor_tolerance kind;
    double eps;
} fc_tolerance;

typedef struct fc_settings {
    fc_tolerance tolerance;
    fourcolor_method method;
    int32_t depth;
    unsigned threads;
    double time_limit;
    size_t memory_limit;
    uint32_t shard, shards; /* shards is 0 when the run is not sharded */
    fc_allocator allocator;
    fourcolor_progress *progress;
    void *progress_context;
    /* No public call sets these two: they are for tests and benchmarks. */
    unsigned switches;                   /* of fc_switch */
    const struct fc_method *only_method; /* one engine, where a public name has several */
} fc_settings;

#endif
