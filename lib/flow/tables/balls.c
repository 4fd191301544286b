#include "flow/tables/balls.h"

#include "flow/refusal.h"
#include "flow/tables/ball_forecast.h"
#include "flow/tables/classes.h"
#include "model/layers.h"
#include "support/jobs.h"

/* Widths are expected to fall at least like this power of the work. */
static const double LEAST_WORK_POWER = 0.3;

typedef struct balls {
    const fc_task *task;
    fc_ground ground;
    fc_share share;
    fc_classes classes;
    fc_ball_model model;
    bool is_prepared, is_unsuited, is_spent;
    uint8_t *next_rung; /* by target */
    double work;        /* of the passes so far */
    fc_goal goal;       /* of the pass last planned */
} balls;

static void close_balls(void *context)
{
    balls *state = context;
    fc_run *run = state->task->run;
    fourcolor__classes_close(&state->classes);
    fourcolor__ground_release(run, &state->ground);
    fourcolor__release(&run->memory, state->next_rung);
    fourcolor__release(&run->memory, state);
}

static fourcolor_status open_balls(const fc_task *task, void **opened)
{
    balls *state = fourcolor__allocate_zeroed(&task->run->memory, 1, sizeof *state);
    if (!state) {
        return fc_memory_failure(&task->run->memory);
    }
    state->task = task;
    state->classes.run = task->run;
    *opened = state;
    return FOURCOLOR_OK;
}

/* How far from a quarter the paths to the sinks let a probability at this target be. */
static double most_bias(const balls *state, size_t target)
{
    const float *to_sink = state->ground.to_sink + 3 * (state->task->first_target + target);
    return fc_up(0.75 * fc_up(fc_up((double)to_sink[0] + to_sink[1]) + to_sink[2]));
}

/* The others need no ball. */
static fourcolor_status count_near_targets(balls *state, double width)
{
    double near = 1;
    for (size_t target = 0; target < state->task->target_count; target++) {
        near += 2 * most_bias(state, target) > width;
        FC_TRY(fc_poll_at(state->task->run, target));
    }
    for (unsigned rung = 0; rung < FC_SORTED_RUNGS; rung++) {
        state->model.solves[rung] = fc_min(near, state->model.solves[rung]);
    }
    return FOURCOLOR_OK;
}

/* Put off until the first plan that has a chance against its rivals. */
static fourcolor_status prepare(balls *state, double rival_work)
{
    const fc_task *task = state->task;
    if (rival_work < fourcolor__least_ball_work(task, state->ground.is_bipartite)) {
        return FOURCOLOR_OK;
    }
    FC_TRY(fourcolor__ground_survey(task->run, &state->ground));
    state->share = fourcolor__share_of(&state->ground.terms, task->shard, task->shards);
    FC_TRY(fourcolor__classes_open(task->run, &state->ground, &state->share, &state->classes));
    state->next_rung = fourcolor__allocate_zeroed(&task->run->memory, task->target_count, 1);
    if (!state->next_rung) {
        return fc_memory_failure(&task->run->memory);
    }
    FC_TRY(fourcolor__ball_model(task, &state->ground,
                                 fourcolor__classes_largest_ball(&state->classes), &state->model));
    state->is_prepared = true;
    return FOURCOLOR_OK;
}

static double width_so_far(const balls *state, const fc_answer *so_far)
{
    double width = state->task->target_count == 0 ? fc_width(so_far->ln) * state->task->shards : 0;
    for (size_t target = 0; target < state->task->target_count; target++) {
        width = fc_max(width, fourcolor__marginal_width(so_far, target, false));
    }
    return width;
}

/* Once there are passes to go by, they correct the model's scale and limit its slope. */
static double work_to_reach(const balls *state, double width, double now)
{
    const double done = state->task->shards * state->work;
    double work = fourcolor__ball_forecast(&state->model, width);
    /* Passes that have not paid for the lowest rung say nothing of the others. */
    if (done > 0 && isfinite(fourcolor__ball_reach(&state->model, done))) {
        const double growth = work / fourcolor__ball_forecast(&state->model, now);
        work = done * (fc_min(growth, pow(now / width, 1 / LEAST_WORK_POWER)) - 1);
    }
    return fc_max(fc_min(work, fc_exhaustive_work(state->task) + 1e-3), 0.3 * done);
}

/* Where a ball is nearly a tree it gains little, and other engines do far better. */
static fourcolor_status build_ground_if_suited(balls *state)
{
    const fc_task *task = state->task;
    fc_layers ball;
    const fourcolor_status status =
        fourcolor__layers_build(task->run, task->problem, FC_TELLING_BALL, &ball);
    state->is_unsuited = fc_is_nearly_tree(&ball);
    fourcolor__release(&task->run->memory, ball.vertices);
    FC_TRY(status);
    return state->is_unsuited ? FOURCOLOR_OK : fourcolor__ground_build(task, &state->ground);
}

static fourcolor_status plan_balls(void *context, const fc_goal *goal, const fc_answer *so_far,
                                   fc_plan *plan)
{
    balls *state = context;
    const double shards = state->task->shards;
    *plan = (fc_plan){.work = INFINITY, .split = FC_TERMS_SPLIT};
    if (state->is_spent) {
        plan->obstacle = "the flow method's balls can grow no further";
        return FOURCOLOR_OK;
    }
    const double width = goal->relative ? goal->width / 6 : goal->width;
    if (!state->is_prepared && !state->is_unsuited &&
        goal->rival_work >= fourcolor__least_ball_work(state->task, true)) {
        FC_TRY(state->ground.host.across ? FOURCOLOR_OK : build_ground_if_suited(state));
        FC_TRY(state->is_unsuited ? FOURCOLOR_OK : prepare(state, goal->rival_work));
        const bool has_biases = state->ground.to_sink && state->task->target_count > 0;
        FC_TRY(has_biases ? count_near_targets(state, width) : FOURCOLOR_OK);
    }
    if (!state->is_prepared) {
        return FOURCOLOR_OK;
    }
    const double done = shards * state->work;
    const double now = width_so_far(state, so_far);
    const double work = work_to_reach(state, width, now);
    plan->work = work;
    plan->pass_work = fc_min(work / shards, goal->pass_work);
    const double reach = done > 0
                             ? now * pow(done / (done + shards * plan->pass_work), LEAST_WORK_POWER)
                             : fourcolor__ball_reach(&state->model, shards * plan->pass_work);
    plan->pass_width = (work / shards <= goal->pass_work ? width : fc_max(reach, width)) / shards;
    plan->bytes = (double)fourcolor__ball_bytes(&state->ground, state->model.largest);
    state->goal = *goal;
    state->goal.pass_work = fc_pass_allowance(state->task, goal, plan->pass_work);
    return FOURCOLOR_OK;
}

static fourcolor_status count_pass(balls *state, fc_answer *answer)
{
    const fourcolor_status status = fourcolor__classes_narrow(
        &state->classes, 0.999 * state->goal.width / state->task->shards, state->goal.pass_work);
    const fc_product product = fourcolor__classes_product(&state->classes);
    fourcolor__narrow_to_share(answer, &state->share, &product);
    state->work = state->classes.work;
    state->is_spent = state->classes.is_spent;
    return status;
}

typedef struct marginal_pass {
    balls *state;
    fc_answer *answer;
    double most_work; /* for one target */
    uint32_t largest;
    fc_region *regions; /* by worker */
    atomic_uint_fast64_t nanoseconds;
    atomic_bool is_spent;
} marginal_pass;

/* Climbs the ladder until the target is met or has had its part of the pass. */
static fourcolor_status marginal_job(void *context, size_t target, unsigned worker)
{
    marginal_pass *pass = context;
    const balls *state = pass->state;
    const fc_task *task = state->task;
    const fc_goal *goal = &state->goal;
    const unsigned workers = task->target_count == 1 ? task->run->threads : 1;
    const double bias = most_bias(state, target);
    const fc_interval near_quarter = fc_outward(0.25 - bias, 0.25 + bias);
    for (size_t i = 4 * target; i < 4 * (target + 1); i++) {
        pass->answer->probability[i] = fc_intersect(pass->answer->probability[i], near_quarter);
    }
    double work = 0;
    for (fc_ball_solve solve = {.largest = pass->largest}; work < pass->most_work;) {
        const double width = fourcolor__marginal_width(pass->answer, target, goal->relative);
        if (width <= goal->width || solve.is_final || state->next_rung[target] >= FC_RUNGS) {
            pass->is_spent |= width > goal->width;
            break;
        }
        solve.rung = state->next_rung[target]++;
        FC_TRY(fourcolor__ball_marginal(task, workers, &pass->regions[worker], target, goal, &solve,
                                        pass->answer));
        work += solve.work;
    }
    pass->nanoseconds += (uint_fast64_t)(1e9 * work);
    return FOURCOLOR_OK;
}

static fourcolor_status marginals_pass(balls *state, fc_answer *answer)
{
    const fc_task *task = state->task;
    if (state->ground.host.sink_count == 0) {
        fourcolor__narrow_to_quarters(answer, task->target_count);
        return FOURCOLOR_OK;
    }
    marginal_pass pass = {.state = state,
                          .answer = answer,
                          .most_work =
                              fourcolor__work_per_target(answer, task->target_count, &state->goal)};
    /* No ball is larger than a target's part of the pass can pay for. */
    const uint32_t fitting = fourcolor__classes_largest_ball(&state->classes);
    unsigned rung = 0;
    for (uint32_t i = 0; i < task->target_count; i++) {
        rung = state->next_rung[i] > rung ? state->next_rung[i] : rung;
    }
    while (rung < FC_RUNGS && fourcolor__ball_work(rung, fitting) < 8 * pass.most_work) {
        rung++;
    }
    pass.largest = fourcolor__ball_size(rung + 1, fitting);
    fc_region_pool pool = {0};
    fourcolor_status status = fitting > 0
                                  ? fourcolor__pool_open(task->run, &state->ground, pass.largest,
                                                         task->target_count, &pool)
                                  : FOURCOLOR_MEMORY_LIMIT;
    pass.regions = pool.regions;
    if (status == FOURCOLOR_OK) {
        status =
            fourcolor__run_jobs(task->run, pool.workers, task->target_count, marginal_job, &pass);
    }
    fourcolor__pool_close(task->run, &pool);
    state->work += 1e-9 * (double)pass.nanoseconds;
    state->is_spent = pass.is_spent && pass.largest == fitting;
    return status;
}

static fourcolor_status pass_balls(void *context, fc_answer *answer)
{
    balls *state = context;
    return state->task->target_count == 0 ? count_pass(state, answer)
                                          : marginals_pass(state, answer);
}

const fc_method fourcolor__flow_balls = {
    .name = FOURCOLOR_FLOW,
    .refusal = fourcolor__four_color_refusal,
    .open = open_balls,
    .plan = plan_balls,
    .pass = pass_balls,
    .close = close_balls,
};
