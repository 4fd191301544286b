/* The input: each file's graphs in turn, with the lists and pins put on each. */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "job.h"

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

#endif
