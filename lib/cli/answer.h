/* Answers on standard output, in each style. */
#ifndef CLI_ANSWER_H
#define CLI_ANSWER_H

#include "request.h"

typedef struct answer {
    size_t graph;       /* its place in the input, from 1 */
    const char *format; /* NULL for a merged count */
    const fourcolor_instance *instance;
    const fourcolor_result *result;
    size_t first_vertex, vertex_count; /* of marginals */
    bool is_first;                     /* so a table's header is due */
} answer;

/* The caller holds the lock of standard output. */
void print_count(const request *asked, const answer *found);
void print_limit(const request *asked, const fourcolor_result *result);

/* False if memory ran out. */
bool print_marginals(const request *asked, const answer *found);

/* "4-colourings", or "10 vertices, 15 edges, format graph6, method exact". */
void print_model(const request *asked);
void print_graph(const answer *found);

/* The fields that a record of JSON or CSV starts with, and the comma after them. */
void print_record_start(const answer *found, bool json);

#endif
