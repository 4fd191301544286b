/* What a run hands back: the contents of a result handle. */
#ifndef FC_OUTCOME_H
#define FC_OUTCOME_H

#include "driver/settings.h"
#include "model/method.h"

typedef struct fc_marginals {
    uint32_t first_vertex, vertex_count;
    unsigned states;
    fc_interval *probability; /* at (vertex - first_vertex) * states + state */
    double *estimate;
    bool *met;  /* by vertex */
    bool exist; /* the count is known not to be 0 */
} fc_marginals;

struct fourcolor_result {
    fc_memory memory;
    bool met;
    fourcolor_method method;
    size_t vertices, edges;
    fc_interval ln;
    double ln_estimate;
    char *exact, *shard;
    fc_marginals marginals;
    double seconds, forecast;
    char text[96];
    fc_message message;
};

/* Frees what the result holds, and leaves it knowing nothing. */
void fourcolor__result_clear(fourcolor_result *result);

/* How a count's interval is to be judged. */
typedef struct fc_verdict {
    fc_tolerance tolerance;
    bool is_formula; /* the estimate is a formula's own */
    bool is_tight;   /* the exact method gave it all */
} fc_verdict;

/* Stores a count's interval and estimate, with `met` and the text. */
void fourcolor__result_set_interval(fourcolor_result *result, fc_verdict verdict, fc_interval ln,
                                    double ln_estimate);

/* Stores Z itself, which meets every tolerance. A formula's estimate stays. */
fourcolor_status fourcolor__result_set_integer(fourcolor_result *result, const fc_natural *integer,
                                               bool is_formula);

/* Gives a status a message, if it has none that names a closer cause. */
fourcolor_status fourcolor__result_explain(fourcolor_result *result, fourcolor_status status);

#endif
