/* Chooses between the plain and the centred recursion, by their forecasts. */
#include "decay/deepening.h"

/* For each vertex: about the least that a centred count costs, and the width its rounding needs. */
static const double CENTERED_WORK = 2e-6, FINEST_WIDTH = 1e-12;
/* Its pilot costs as much as this many vertices. */
enum { PILOT_VERTICES = 1000 };
/* The pilot of a job this long is enough to see that the centred recursion leads by this factor. */
static const double FIRST_LOOK_WORK = 0.05, CLEAR_LEAD = 4;

/* Leaves the cheaper of the two in `plain`. It is held once, so other rivals do not hurry it. */
static fourcolor_status contest(fc_deepening *plain, fc_deepening *centered, fc_goal goal)
{
    fc_plan centered_plan;
    fc_plan plain_plan;
    goal.rival_work = INFINITY;
    FC_TRY(fourcolor__plan_decay(centered, &goal, &centered_plan));
    const double rival_work = centered_plan.work;
    goal.rival_work = fc_min(rival_work, FIRST_LOOK_WORK);
    FC_TRY(fourcolor__plan_decay(plain, &goal, &plain_plan));
    if (plain_plan.work < CLEAR_LEAD * centered_plan.work) {
        goal.rival_work = rival_work;
        FC_TRY(fourcolor__plan_decay(plain, &goal, &plain_plan));
    }
    if (centered_plan.work < plain_plan.work) {
        const fc_deepening loser = *plain;
        *plain = *centered;
        *centered = loser;
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__choose_recursion(fc_deepening *state, const fc_goal *goal)
{
    const fc_task *task = state->engine.task;
    const double vertices = task->problem->vertex_count;
    const double least_work = CENTERED_WORK * (vertices + PILOT_VERTICES);
    if (goal->rival_work <= least_work || goal->width <= FINEST_WIDTH * vertices ||
        !fourcolor__can_center(task)) {
        return FOURCOLOR_OK;
    }
    const fc_goal glance = {.width = goal->width, .pass_work = INFINITY, .rival_work = least_work};
    fc_plan plan;
    FC_TRY(fourcolor__plan_decay(state, &glance, &plan));
    if (plan.work <= least_work) {
        return FOURCOLOR_OK;
    }
    fc_deepening other = *state;
    other.engine.recursion = &fourcolor__centered_recursion;
    other.pilot.spent = 0;
    fourcolor__pilot_spread(&other.pilot, task);
    FC_TRY(other.engine.recursion->open(task, state->relabelled, &other.engine.model));
    const fourcolor_status status = contest(state, &other, *goal);
    fourcolor__release(&task->run->memory, other.engine.model);
    return status;
}
