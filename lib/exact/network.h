/* A problem as a sum, over the states of its variables, of a product of small factors. */
#ifndef FC_NETWORK_H
#define FC_NETWORK_H

#include "model/problem.h"
#include "support/message.h"
#include "support/run.h"

enum { FC_MAX_ARITY = 3 };
#define FC_NONE UINT32_MAX

typedef enum fc_factor_kind {
    FC_DIFFER, /* 1 if the colours of two variables differ */
    FC_TRUTH,  /* bit x0 + 2 x1 + 4 x2 of `truth` */
    FC_WEIGHT  /* the activity of one variable's state */
} fc_factor_kind;

typedef struct fc_factor {
    uint32_t variables[FC_MAX_ARITY];
    uint8_t arity, kind, truth;
} fc_factor;

/* The variables are the vertices, except for matchings. There are two factors or more. */
typedef struct fc_network {
    fc_run *run;
    const fc_problem *problem;
    uint32_t variable_count, factor_count;
    fc_factor *factors;
    uint32_t *first, *incident; /* v's factors stand at incident[first[v]] up to first[v + 1] */
    unsigned most_states;       /* of one variable */
    /* States in one class have the same activity and are in the same lists. */
    unsigned class_count;
    fc_states classes[FOURCOLOR_MAX_COLORS];
    uint8_t class_of[FOURCOLOR_MAX_COLORS];
    /* For forecasts: log2 of the share of a variable's states that a fixed neighbour leaves. */
    double log_survival;
    double log_states;   /* log2 of most_states */
    double log_activity; /* log2 of the largest activity, or 0 if that is more */
} fc_network;

/* The network is to be freed after a failure too. */
fourcolor_status fourcolor__build_network(fc_run *run, const fc_problem *problem,
                                          fc_network *network);
void fourcolor__free_network(fc_network *network);

/* Fills in the variables and the first factors, one for each vertex, for matchings. */
fourcolor_status fourcolor__add_matching_factors(fc_network *network);

static inline fc_states fc_domain(const fc_network *network, uint32_t variable)
{
    return fc_list(network->problem, variable);
}

static inline uint32_t fc_occurrences(const fc_network *network, uint32_t variable)
{
    return network->first[variable + 1] - network->first[variable];
}

/* The factor whose variables tell the state of a vertex. */
static inline uint32_t fc_observer(const fc_network *network, uint32_t vertex)
{
    return network->problem->rules->model == FOURCOLOR_MATCHINGS
               ? vertex
               : network->incident[network->first[vertex]];
}

static inline fourcolor_status fc_fill_none(fc_run *run, uint32_t *numbers, size_t count)
{
    return fourcolor__fill(run, numbers, UINT8_MAX, count * sizeof *numbers);
}

#endif
