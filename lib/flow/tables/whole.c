#include "flow/tables/whole.h"

#include "flow/refusal.h"
#include "flow/tables/stages.h"
#include "flow/tables/whole_forecast.h"
#include "support/jobs.h"

typedef struct whole {
    const fc_task *task;
    fc_ground ground;
    fc_share share;
    fc_interval *c; /* by term of the share */
    fc_whole_model model;
    bool is_spent;
    /* The pass last planned. */
    fc_whole_forecast next;
    fc_goal goal;
} whole;

static bool is_count(const whole *state)
{
    return state->task->target_count == 0;
}

/* A forest has no terms, and without sinks all colours are alike. */
static bool is_trivial(const whole *state)
{
    return is_count(state) ? state->ground.terms.count == 0 : state->ground.host.sink_count == 0;
}

static void close_whole(void *context)
{
    whole *state = context;
    fc_run *run = state->task->run;
    fourcolor__ground_release(run, &state->ground);
    fourcolor__release(&run->memory, state->c);
    fourcolor__release(&run->memory, state);
}

static fourcolor_status prepare(whole *state)
{
    const fc_task *task = state->task;
    FC_TRY(fourcolor__ground_build(task, &state->ground));
    state->share = fourcolor__share_of(&state->ground.terms, task->shard, task->shards);
    state->c = fourcolor__allocate(&task->run->memory, state->share.count, sizeof *state->c);
    if (!state->c) {
        return fc_memory_failure(&task->run->memory);
    }
    for (uint32_t i = 0; i < state->share.count; i++) {
        state->c[i] = FC_ANY_TERM;
    }
    return fourcolor__whole_model(task, &state->ground, &state->model);
}

static fourcolor_status open_whole(const fc_task *task, void **opened)
{
    whole *state = fourcolor__allocate_zeroed(&task->run->memory, 1, sizeof *state);
    if (!state) {
        return fc_memory_failure(&task->run->memory);
    }
    state->task = task;
    const fourcolor_status status = prepare(state);
    if (status != FOURCOLOR_OK) {
        close_whole(state);
        return status;
    }
    *opened = state;
    return FOURCOLOR_OK;
}

static const char *refuse_whole(const fc_task *task)
{
    const char *refusal = fourcolor__four_color_refusal(task);
    const uint32_t most = task->target_count > 0 ? FC_MOST_SKETCH_VERTICES : FC_MOST_TABLE_VERTICES;
    return refusal || task->problem->vertex_count <= most
               ? refusal
               : "the graph is too large for tables of all of it";
}

static fourcolor_status plan_whole(void *context, const fc_goal *goal, const fc_answer *so_far,
                                   fc_plan *plan)
{
    (void)so_far;
    whole *state = context;
    *plan = (fc_plan){.work = INFINITY, .split = FC_TERMS_SPLIT};
    if (state->is_spent) {
        plan->obstacle = "rounding keeps the flow method's interval from narrowing further";
        return FOURCOLOR_OK;
    }
    state->goal = *goal;
    if (is_trivial(state)) {
        plan->work = plan->pass_work = 1e-7;
        return FOURCOLOR_OK;
    }
    const double width = goal->relative ? goal->width / 6 : goal->width;
    const fc_whole_forecast full = fourcolor__whole_forecast(&state->model, width, INFINITY);
    plan->work = full.work;
    plan->bytes = (double)fourcolor__stages_bytes(&state->ground, full.effort);
    if (isfinite(full.work)) {
        state->next = fourcolor__whole_forecast(&state->model, width, goal->pass_work);
        plan->pass_work = state->next.work / state->task->shards;
        plan->pass_width = state->next.width / state->task->shards;
        state->goal.pass_work = fc_pass_allowance(state->task, goal, plan->pass_work);
    }
    return FOURCOLOR_OK;
}

static fourcolor_status count_pass(whole *state, fc_answer *answer)
{
    fourcolor_status status = FOURCOLOR_OK;
    fc_staged_count count = {.ground = &state->ground,
                             .share = &state->share,
                             .width = 0.999 * state->goal.width / state->task->shards,
                             .most_work = state->goal.pass_work,
                             .openness = state->model.openness,
                             .c = state->c,
                             .is_spent = true};
    if (!is_trivial(state)) {
        count.effort = *state->next.effort;
        status = fourcolor__count_in_stages(state->task->run, &count);
    }
    fc_product product = FC_EMPTY_PRODUCT;
    for (uint32_t i = 0; i < state->share.count; i++) {
        fourcolor__product_times(&product, fc_term_factor(state->c[i]));
    }
    fourcolor__narrow_to_share(answer, &state->share, &product);
    state->is_spent = count.is_spent;
    if (!is_trivial(state)) {
        fourcolor__whole_measure(&state->model, &state->next, fc_width(answer->ln),
                                 count.recursion_work, count.work_power);
    }
    return status;
}

typedef struct marginal_pass {
    const whole *state;
    fc_answer *answer;
    fc_region region;
    fc_tables tables;
    fc_recursion recursion;
    fc_marginal_effort *efforts; /* by target */
} marginal_pass;

/* A lone target has all the workers to itself. */
static fourcolor_status marginal_job(void *context, size_t target, unsigned worker)
{
    const marginal_pass *pass = context;
    const fc_task *task = pass->state->task;
    fc_recursion recursion = pass->recursion;
    if (task->target_count > 1) {
        recursion.workers = 1;
        recursion.deleted += worker * recursion.deleted_stride;
    }
    const uint32_t vertex = pass->region.place[task->first_target + target] - 1;
    return fourcolor__narrow_marginal(&recursion, vertex, &pass->efforts[target], pass->answer,
                                      target);
}

static fourcolor_status narrow_marginals(whole *state, marginal_pass *pass)
{
    const fc_task *task = state->task;
    fc_run *run = task->run;
    const uint32_t vertices = state->ground.host.vertex_count;
    pass->efforts = fourcolor__allocate(&run->memory, task->target_count, sizeof *pass->efforts);
    if (!pass->efforts) {
        return fc_memory_failure(&run->memory);
    }
    FC_TRY(fourcolor__region_reserve(run, &state->ground, vertices, &pass->region));
    FC_TRY(fourcolor__tables_reserve(run, vertices, state->next.effort, &pass->tables));
    fourcolor__region_around_vertex(&pass->region, task->first_target, vertices);
    FC_TRY(fourcolor__tables_build(run, run->threads, &pass->region, state->next.effort, NULL,
                                   &pass->tables));
    FC_TRY(fourcolor__recursion_open(run, run->threads, &pass->tables, &pass->recursion));
    const fc_goal *goal = &state->goal;
    const double most_work = fourcolor__work_per_target(pass->answer, task->target_count, goal);
    for (uint32_t i = 0; i < task->target_count; i++) {
        pass->efforts[i] = (fc_marginal_effort){
            .width = goal->width, .most_work = most_work, .relative = goal->relative};
    }
    FC_TRY(
        fourcolor__run_jobs(run, pass->recursion.workers, task->target_count, marginal_job, pass));
    double widest = 0;
    double work_power = 0;
    double work = 0;
    for (uint32_t i = 0; i < task->target_count; i++) {
        const double width = fourcolor__marginal_width(pass->answer, i, false);
        work_power = width > widest ? pass->efforts[i].work_power : work_power;
        widest = fc_max(widest, width);
        work += pass->efforts[i].work;
        state->is_spent |= pass->efforts[i].is_spent;
    }
    fourcolor__whole_measure(&state->model, &state->next, widest, work, work_power);
    return FOURCOLOR_OK;
}

static fourcolor_status pass_whole(void *context, fc_answer *answer)
{
    whole *state = context;
    fc_run *run = state->task->run;
    if (is_count(state)) {
        return count_pass(state, answer);
    }
    if (is_trivial(state)) {
        fourcolor__narrow_to_quarters(answer, state->task->target_count);
        return FOURCOLOR_OK;
    }
    marginal_pass pass = {.state = state, .answer = answer, .recursion = {.run = run}};
    const fourcolor_status status = narrow_marginals(state, &pass);
    fourcolor__recursion_close(&pass.recursion);
    fourcolor__tables_release(run, &pass.tables);
    fourcolor__region_release(run, &pass.region);
    fourcolor__release(&run->memory, pass.efforts);
    return status;
}

const fc_method fourcolor__flow_whole = {FOURCOLOR_FLOW, false,      refuse_whole, open_whole,
                                         plan_whole,     pass_whole, close_whole};
