/* Chooses the effort of the next pass, from the pilot's trend and the last pass's results. */
#include "decay/deepening.h"

/* The pilot's allowance: at first, at a fixed depth, and as a share of the work that it serves. */
static const double FIRST_PILOT_WORK = 0.01, FIXED_PILOT_WORK = 0.25;
static const double PILOT_SHARE = 0.02, CAPPED_PILOT_SHARE = 0.1, FOLLOWING_SHARE = 0.5;
/* The first points say little, so a forecast below this is no reason to stop. */
static const double LEAST_SERVED = 0.005;
/* A sample misjudges the width by tens of percent, so a cheap whole pass goes before a dear one. */
static const double SCOUT_SHARE = 1.0 / 24, WORTH_SCOUTING = 1e-3;
/* A forecast that rose with the last pass is likely to rise again, so the next scout goes further.
 */
static const double RISING = 1.3, WARY_SCOUT_SHARE = 1.0 / 7;
/* A count that lands short costs a few more blocks, but a marginal has to be done again. */
static const double COUNT_AIM = 0.98, MARGINAL_AIM = 0.85;
static const double SLOW_WORK = 60;
enum { BLOCKS_TO_MIX = 64, MISJUDGED = 4 };

/* The pilot, scaled to this shard's queries and to what the last pass found. */
typedef struct forecast {
    const fc_deepening *state;
    fc_outlook scale;
    double aim;
} forecast;

static bool is_count(const fc_deepening *state)
{
    return state->engine.task->target_count == 0;
}

/* How the last pass came out, for one query, as a multiple of what the pilot says of it. */
static fc_outlook correction(const fc_deepening *state)
{
    const fc_tally *tally = &state->tally;
    if (state->effort < 0 || tally->queries == 0) {
        return (fc_outlook){1, 1};
    }
    const fc_outlook expected = fourcolor__pilot_outlook(&state->pilot, state->effort);
    /* The sum of the terms has rounding errors of its own. */
    const double rounded = isinf(fc_width(tally->ln)) ? 0 : fc_width(tally->ln);
    const double width =
        is_count(state) ? fc_max(tally->width, rounded) / tally->queries : tally->widest;
    return (fc_outlook){width / expected.width, tally->work / tally->queries / expected.work};
}

static forecast forecast_for(const fc_deepening *state)
{
    const fc_task *task = state->engine.task;
    const fc_outlook scale = correction(state);
    if (is_count(state)) {
        const double terms = (double)task->problem->vertex_count / task->shards;
        const double own = state->effort < 0 ? terms : state->tally.queries;
        return (forecast){state, {own * scale.width, own * scale.work}, COUNT_AIM * state->goal};
    }
    const double unmet = state->effort < 0 ? task->target_count : fc_max(state->tally.unmet, 1);
    return (forecast){state, {scale.width, unmet * scale.work}, MARGINAL_AIM * state->goal};
}

static double width_at(const forecast *view, double effort)
{
    return view->scale.width * fourcolor__pilot_outlook(&view->state->pilot, effort).width;
}

/* Blocks that are deep enough already cost nothing. */
static double work_at(const forecast *view, double effort)
{
    const fc_deepening *state = view->state;
    const bool tops_up = state->effort >= 0 && effort <= floor(state->effort) + 1;
    const double depth = tops_up ? floor(state->effort) + 1 : effort;
    return view->scale.work * fourcolor__pilot_outlook(&state->pilot, depth).work *
           (tops_up ? effort - state->effort : 1);
}

/* Efforts are multiples of this. */
static double grain(const fc_deepening *state)
{
    return is_count(state) && state->engine.task->problem->vertex_count >=
                                  (double)BLOCKS_TO_MIX * state->engine.task->shards
               ? 1.0 / BLOCKS_TO_MIX
               : 1;
}

static double least_effort(const fc_deepening *state)
{
    return state->effort < 0 ? 0 : state->effort + grain(state);
}

/* The least effort that reaches the width or passes the work; past the limit if none does. */
static double effort_until(const forecast *view, double width, double work)
{
    const double step = grain(view->state);
    const double limit = view->state->depth_limit;
    double low = least_effort(view->state) - step;
    double high = limit + step;
    while (high - low > step) {
        const double reach = fc_min(0.5 * (high - low), low + 16);
        const double middle = low + step * fc_max(floor(reach / step), 1);
        if (width_at(view, middle) <= width || work_at(view, middle) > work) {
            high = middle;
        } else {
            low = middle;
        }
    }
    return high;
}

static double work_needed(const forecast *view, double *effort)
{
    const fc_deepening *state = view->state;
    const int32_t fixed = state->engine.task->depth;
    *effort = fixed >= 0 ? fixed : effort_until(view, view->aim, INFINITY);
    return *effort <= state->depth_limit ? work_at(view, *effort) : INFINITY;
}

static double pilot_allowance(const fc_deepening *state, const fc_goal *goal, double needed)
{
    const double first = state->engine.task->depth >= 0 ? FIXED_PILOT_WORK : FIRST_PILOT_WORK;
    const double offered = isinf(goal->pass_work) ? 0 : goal->pass_work;
    const double most = fc_max(first, CAPPED_PILOT_SHARE * fc_min(offered, 30 * FIXED_PILOT_WORK));
    const double served =
        fc_min(fc_max(needed * state->engine.task->shards, LEAST_SERVED), goal->rival_work);
    /* One query, followed because the sample failed, has to reach the depth of the last pass. */
    const double earned = state->pilot.sample_count == 1 && state->tally.queries > 1
                              ? FOLLOWING_SHARE * state->spent
                              : PILOT_SHARE * fc_min(state->spent, needed);
    const double least = state->engine.recursion->least_pilot_work;
    return fc_max(fc_min(most, PILOT_SHARE * served), least) + earned;
}

/* Two points give a trend, and more are bought while they are cheap beside the work forecast. */
static fourcolor_status extend_pilot(fc_deepening *state, const fc_goal *goal)
{
    fc_pilot *pilot = &state->pilot;
    for (;;) {
        double allowance = INFINITY;
        if (pilot->point_count > 0) {
            const int32_t reached = pilot->depths[pilot->point_count - 1];
            const forecast view = forecast_for(state);
            double effort;
            const double needed = work_needed(&view, &effort);
            if (pilot->point_count > 1) {
                allowance = pilot_allowance(state, goal, needed) - pilot->spent;
            }
            if (pilot->is_settled || reached >= fc_min(effort, state->depth_limit) ||
                pilot->next_work > allowance) {
                return FOURCOLOR_OK;
            }
        }
        FC_TRY(fourcolor__pilot_extend(pilot, &state->engine, state->depth_limit, 4 * allowance));
    }
}

/* A sample that missed the hard part of the graph gives way to the widest query of the pass. */
static fourcolor_status check_pilot(fc_deepening *state, const fc_goal *goal)
{
    FC_TRY(extend_pilot(state, goal));
    const bool is_misjudged = !state->is_checked && correction(state).width > MISJUDGED;
    state->is_checked = true;
    if (is_misjudged) {
        fourcolor__pilot_follow(&state->pilot, state->tally.widest_vertex);
        return extend_pilot(state, goal);
    }
    return FOURCOLOR_OK;
}

static double choose_effort(const forecast *view, const fc_goal *goal, double effort, double needed)
{
    const fc_deepening *state = view->state;
    if (state->engine.task->depth >= 0) {
        return effort;
    }
    if (needed > goal->pass_work || isinf(needed)) {
        const double narrowest = fc_max(view->aim, 1.5 * width_at(view, state->depth_limit));
        const double cap = fc_min(goal->pass_work, SLOW_WORK * 1e6);
        effort = effort_until(view, narrowest, cap);
        return effort > state->depth_limit || work_at(view, effort) > cap ? effort - grain(state)
                                                                          : effort;
    }
    const bool is_rising = state->effort >= 0 && needed > RISING * state->last_needed;
    const double allowed = (is_rising ? WARY_SCOUT_SHARE : SCOUT_SHARE) * needed;
    if (grain(state) < 1 && needed > WORTH_SCOUTING && state->spent < allowed / 2) {
        const double scout = floor(effort_until(view, 0, allowed) + 0.5);
        const bool is_cheap = scout < effort && work_at(view, scout) < 2 * allowed;
        return is_cheap && scout >= fc_max(least_effort(state), 2) ? scout : effort;
    }
    return effort;
}

static const char *obstacle(const fc_deepening *state)
{
    return state->pilot.is_settled
               ? "rounding errors keep the interval of the decay method from narrowing further"
               : state->engine.recursion->obstacle(state->engine.task->problem);
}

fourcolor_status fourcolor__plan_decay(fc_deepening *state, const fc_goal *goal, fc_plan *plan)
{
    const fc_task *task = state->engine.task;
    state->goal = goal->relative ? log1p(goal->width) : goal->width / task->shards;
    FC_TRY(check_pilot(state, goal));
    const forecast view = forecast_for(state);
    double effort;
    const double needed = work_needed(&view, &effort);
    *plan = (fc_plan){.work = needed < 1e200 ? needed * task->shards : INFINITY};
    plan->obstacle = plan->work > SLOW_WORK && task->depth < 0 ? obstacle(state) : NULL;
    effort = choose_effort(&view, goal, effort, needed);
    if (effort >= least_effort(state)) {
        const double width = width_at(&view, effort);
        plan->pass_work = fc_max(work_at(&view, effort), FC_QUERY_WORK);
        plan->pass_width = goal->relative ? expm1(width) : width;
        state->next_effort = effort;
        state->next_needed = needed;
        state->load =
            (fc_load){(int32_t)ceil(effort),
                      fourcolor__pilot_outlook(&state->pilot, ceil(effort)).work, plan->pass_work};
    }
    return FOURCOLOR_OK;
}
