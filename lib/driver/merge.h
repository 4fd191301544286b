/* Combining the lines of a sharded count. */
#ifndef FC_MERGE_H
#define FC_MERGE_H

#include "driver/shard_line.h"

typedef struct fc_merge {
    fc_run run;
    fc_shard_line *lines; /* by shard; a missing one has no values */
    const fc_shard_line *first, *first_planned;
} fc_merge;

/* The merge must be zeroed. */
void fourcolor__merge_start(fc_merge *merge, fc_allocator allocator);
void fourcolor__merge_free(fc_merge *merge);

fourcolor_status fourcolor__merge_add(fc_merge *merge, const char *text, size_t length,
                                      fc_message *message);
fourcolor_status fourcolor__merge_finish(const fc_merge *merge, fourcolor_result *result);

#endif
