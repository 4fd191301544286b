#include "flow/refusal.h"

const char *fourcolor__flow_refusal(const fc_task *task)
{
    const fc_problem *problem = task->problem;
    const fc_rules *rules = problem->rules;
    if (rules->model != FOURCOLOR_COLORINGS || rules->states < 4 || !rules->unit_activities) {
        return "the flow method needs colourings with 4 colours or more and no activities";
    }
    if (problem->max_degree > 3) {
        return "the flow method needs degrees of at most 3";
    }
    if (rules->states > 4 && task->target_count > 0) {
        return "the flow method gives marginals for 4 colours only";
    }
    for (uint32_t v = 0; rules->states > 4 && problem->lists && v < problem->vertex_count; v++) {
        if (fc_degree(problem, v) + rules->states - fc_state_count(fc_list(problem, v)) > 3) {
            return "the flow method needs each degree plus the colours missing to be at most 3";
        }
    }
    return NULL;
}

const char *fourcolor__four_color_refusal(const fc_task *task)
{
    const char *refusal = fourcolor__flow_refusal(task);
    return refusal || task->problem->rules->states == 4 ? refusal : "this engine needs 4 colours";
}
