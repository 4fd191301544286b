/*
 * An instance made ready to solve, once for all methods: loops and pins applied, trees peeled, and
 * the rest split into connected problems. Z is the factor times the problems' counts.
 */
#ifndef FC_NORMALIZE_H
#define FC_NORMALIZE_H

#include "model/factor.h"
#include "model/instance.h"
#include "model/problem.h"

typedef struct fc_layout {
    const fc_rules *rules;
    fc_rules problem_rules;            /* the problems point here, so a layout must not be moved */
    uint32_t vertex_count, edge_count; /* of the instance, without repeated edges */
    bool unsatisfiable;                /* Z = 0; there are then no problems */
    fc_states *lists; /* by instance vertex, what the pins leave it; NULL if all are full */
    fc_factor factor;
    fc_problem *problems;
    uint32_t problem_count;
    uint32_t *numbers; /* these two hold the problems' arrays */
    fc_states *problem_lists;
} fc_layout;

/* Peeling keeps Z but hides marginals. Free the layout whatever the status. */
fourcolor_status fourcolor__normalize(fc_run *run, const fourcolor_instance *instance, bool peel,
                                      fc_layout *layout);
void fourcolor__layout_free(fc_run *run, fc_layout *layout);

static inline fc_states fc_layout_list(const fc_layout *layout, uint32_t vertex)
{
    return layout->lists ? layout->lists[vertex] : fc_all_states(layout->rules);
}

/* The states open to a vertex that is in no problem and was not peeled. */
static inline fc_states fc_lone_states(const fc_layout *layout, uint32_t vertex)
{
    return layout->rules->model == FOURCOLOR_MATCHINGS ? fc_state_bit(FOURCOLOR_OUT)
                                                       : fc_layout_list(layout, vertex);
}

#endif
