/* One graph on its way from the input to the output. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "answer.h"

typedef struct job {
    fourcolor_instance *instance; /* these two are kept from one small graph to the next */
    fourcolor_result *result;
    const char *file;
    answer found;
    bool is_ready;           /* there is a graph to solve */
    fourcolor_status status; /* of reading, and then of solving */
    char notes[1536];        /* warnings and refusals from reading, one to a line */
    size_t size;             /* roughly its vertices and edges */
    double seconds_lost;     /* in an attempt that was given up */
} job;

void solve_job(const request *asked, const fourcolor_options *options, job *ready);

/* Prints the answer and the messages. `answers` counts the answers so far. */
exit_status deliver_job(const request *asked, job *done, size_t *answers);

void free_job(job *done);

#endif
