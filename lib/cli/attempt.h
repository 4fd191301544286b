/* One go at a graph: alone with all threads and memory, or on one thread beside other graphs. */
#ifndef CLI_ATTEMPT_H
#define CLI_ATTEMPT_H

#include "job.h"

typedef struct attempt {
    const request *asked;
    job *running;
    bool is_alone;
    /* Hears of progress, and says whether to go on. */
    bool (*report)(void *context, const job *running, const fourcolor_result *so_far);
    /* Whether other graphs are waiting in numbers enough to keep every thread busy. */
    bool (*has_backlog)(void *context);
    void *context;

    size_t bytes_left;
    bool has_given_up;
} attempt;

/* False if the graph proved too costly to run beside others, and must be tried again alone. */
bool make_attempt(attempt *go, fourcolor_options *options);

/* Once, before any thread starts. */
void limit_idle_memory(const request *asked);

#endif
