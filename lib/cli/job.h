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

/* The input: each file's graphs in turn, with the lists and pins put on each. */
typedef struct source {
    const request *asked;
    fourcolor_reader *reader, *lists_reader;
    char *lists;
    size_t lists_size;
    size_t files_opened;
    FILE *file;
    size_t graphs, graphs_in_file;
    bool failed;
} source;

/* Complains itself. The source is to be closed in any case. */
exit_status open_source(source *input, const request *asked);
void close_source(source *input);

/* Fills the job with the next graph, or with why there is none. False after the last. */
bool next_job(source *input, job *next);

/* Standard input for "-". On failure NULL, with errno set; a directory is a failure. */
FILE *open_file(const char *path);
void close_file(FILE *file);
const char *file_name(const char *path);

void solve_job(const request *asked, const fourcolor_options *options, job *ready);

/* Prints the answer and the messages. `answers` counts the answers so far. */
exit_status deliver_job(const request *asked, job *done, size_t *answers);

void free_job(job *done);

#endif
