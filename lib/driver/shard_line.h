/* The line of JSON that one shard writes. docs/shards.md states the format, which is stored. */
#ifndef FC_SHARD_LINE_H
#define FC_SHARD_LINE_H

#include "driver/outcome.h"

typedef struct fc_shard_line {
    uint64_t shard, shards, vertices, edges;
    uint64_t job;  /* a fingerprint of the instance and the request */
    uint64_t plan; /* of how the work was split; 0 if the shard stopped before that was settled */
    uint64_t tolerance_kind;
    double eps;
    uint64_t is_formula, is_tight, method, status;
    fc_interval whole; /* bounds on the whole ln Z */
    /* Z is the product of every shard's first value, times each further value's sum. */
    fc_answer *values;
    uint64_t value_count;
} fc_shard_line;

/* The text is allocated from `memory`. */
fourcolor_status fourcolor__shard_line_write(fc_memory *memory, const fc_shard_line *line,
                                             char **text);

/* Free the line whatever the status. A refusal names its cause in `message`. */
fourcolor_status fourcolor__shard_line_read(fc_run *run, const char *text, size_t length,
                                            fc_shard_line *line, fc_message *message);
void fourcolor__shard_line_free(fc_run *run, fc_shard_line *line);

#endif
