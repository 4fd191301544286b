/* The decay method as the driver sees it: the telescoping product, in blocks of terms. */
#include "decay/decay.h"
#include "decay/deepening.h"
#include "decay/order.h"

enum { FIRST_RUNG = 32, DEEPEST = 1 << 30 };

/* A fixed depth orders the terms otherwise. A centred split differs from both in its low bits. */
static const uint64_t THINNING_SPLIT = UINT64_C(0x6465636179743030);
static const uint64_t FIXED_DEPTH_SPLIT = UINT64_C(0x6465636179663030);

/* For each vertex and edge, before the first pass. */
static const double SETUP_WORK = 2e-8;
/* A fixed depth is not followed further once an interval is this narrow. */
static const double TIGHT_WIDTH = 1e-13;

static const char *refusal(const fc_task *task)
{
    const fc_rules *rules = task->problem->rules;
    const double degree = rules->model == FOURCOLOR_MATCHINGS ? task->problem->max_degree : 1;
    for (unsigned state = 0; state < rules->states; state++) {
        if (rules->activity[state] < 0x1p-1000 || rules->activity[state] > 0x1p1000 ||
            rules->activity[state] > 0x1p1018 / degree) {
            return "the decay method needs activities between 1e-300 and 1e300";
        }
    }
    return NULL;
}

static fourcolor_status open_task(const fc_task *task, void **opened)
{
    fc_deepening *state = fourcolor__allocate_zeroed(&task->run->memory, 1, sizeof *state);
    if (!state) {
        return fc_memory_failure(&task->run->memory);
    }
    const fc_problem *problem = task->problem;
    state->engine.task = task;
    state->engine.recursion = problem->rules->model == FOURCOLOR_COLORINGS
                                  ? &fourcolor__coloring_recursion
                                  : &fourcolor__plain_recursion;
    state->depth_limit = task->depth >= 0 ? task->depth : DEEPEST;
    if (task->depth < 0 && task->paper_eps > 0 && fc_is_paper_case(problem)) {
        state->depth_limit = fourcolor__paper_depth(problem->vertex_count, task->paper_eps);
    }
    state->effort = -1;
    fourcolor__pilot_spread(&state->pilot, task);
    *opened = state;
    return FOURCOLOR_OK;
}

static void close_task(void *opened)
{
    fc_deepening *state = opened;
    fc_memory *memory = &state->engine.task->run->memory;
    fourcolor__release(memory, state->engine.model);
    fourcolor__release(memory, state->relabelled);
    fourcolor__release(memory, state->blocks);
    fourcolor__release(memory, state);
}

/* Shards take the terms in turn, since the early ones cost most. */
static fourcolor_status lay_out_blocks(fc_deepening *state)
{
    const fc_task *task = state->engine.task;
    const bool is_count = task->target_count == 0;
    const uint32_t stride = is_count ? task->shards : 1;
    const uint32_t first = is_count ? task->shard : task->first_target;
    const uint64_t queries =
        is_count ? (task->problem->vertex_count + stride - 1 - first) / stride : task->target_count;
    const uint32_t count = queries < FC_MOST_BLOCKS ? (uint32_t)queries : FC_MOST_BLOCKS;
    state->blocks = fourcolor__allocate(&task->run->memory, count, sizeof *state->blocks);
    if (!state->blocks) {
        return fc_memory_failure(&task->run->memory);
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t from = (uint32_t)(queries * i / count);
        const uint32_t to = (uint32_t)(queries * (i + 1) / count);
        state->blocks[i] = (fc_block){
            .first = first + from * stride, .stride = stride, .count = to - from, .depth = -1};
    }
    state->block_count = count;
    return FOURCOLOR_OK;
}

/* A fixed depth keeps the order of the instance, on which its estimate depends. */
static fourcolor_status set_up(fc_deepening *state)
{
    const fc_task *task = state->engine.task;
    if (task->target_count == 0 && task->depth < 0) {
        FC_TRY(fourcolor__thinning_order(task->run, task->problem, &state->relabelled));
    }
    FC_TRY(lay_out_blocks(state));
    return state->engine.recursion->open(
        task, state->relabelled ? state->relabelled : task->problem, &state->engine.model);
}

static uint64_t split_of(const fc_engine *engine)
{
    if (engine->task->depth >= 0) {
        return FIXED_DEPTH_SPLIT;
    }
    const fc_recursion *recursion = engine->recursion;
    return recursion->hash ? recursion->hash(engine->model) << 2 | 2 : THINNING_SPLIT;
}

static fourcolor_status plan_pass(void *opened, const fc_goal *goal, const fc_answer *so_far,
                                  fc_plan *plan)
{
    (void)so_far;
    fc_deepening *state = opened;
    const fc_task *task = state->engine.task;
    *plan = (fc_plan){.work = INFINITY};
    if (!state->engine.model) {
        const double size = (double)task->problem->vertex_count + task->problem->edge_count;
        if (goal->rival_work < 10 * SETUP_WORK * (size + 1000)) {
            return FOURCOLOR_OK;
        }
        FC_TRY(set_up(state));
        FC_TRY(fourcolor__choose_recursion(state, goal));
    }
    state->engine.is_relative = goal->relative;
    FC_TRY(fourcolor__plan_decay(state, goal, plan));
    plan->split = split_of(&state->engine);
    return FOURCOLOR_OK;
}

/* Steps of the golden ratio spread the deeper blocks evenly, whatever their share. */
static int32_t depth_of_block(uint32_t block, double effort)
{
    const double place = (uint32_t)(block * UINT32_C(0x9e3779b9)) * 0x1p-32;
    return (int32_t)effort + (place < effort - floor(effort));
}

static fourcolor_status run_effort(fc_deepening *state, fc_batch *batch)
{
    for (uint32_t i = 0; i < state->block_count; i++) {
        state->blocks[i].wanted = depth_of_block(i, state->next_effort);
    }
    batch->goal = state->goal;
    return fourcolor__run_batch(&state->engine, batch);
}

/*
 * A great depth is approached by doubling, and a block drops out when its intervals are as tight as
 * rounding allows: a long path would otherwise take quadratic time to learn nothing more.
 */
static fourcolor_status run_fixed_depth(fc_deepening *state, fc_batch *batch)
{
    const int32_t depth = state->engine.task->depth;
    float last_width[FC_MOST_BLOCKS];
    bool is_open = true;
    batch->goal = -1;
    for (int64_t rung = FIRST_RUNG; is_open; rung *= 2) {
        batch->load.depth = 2 * rung > depth ? depth : (int32_t)rung;
        is_open = false;
        for (uint32_t i = 0; i < state->block_count; i++) {
            fc_block *block = &state->blocks[i];
            const double width = block->depth < 0 ? INFINITY : block->tally.widest;
            const bool is_stuck =
                rung > FIRST_RUNG && width < FC_ROUNDING_WIDTH && 2 * width > last_width[i];
            last_width[i] = (float)width;
            if (block->depth < depth && width > TIGHT_WIDTH && !is_stuck) {
                block->wanted = batch->load.depth;
                is_open = true;
            }
        }
        FC_TRY(is_open ? fourcolor__run_batch(&state->engine, batch) : FOURCOLOR_OK);
    }
    return FOURCOLOR_OK;
}

static fourcolor_status run_pass(void *opened, fc_answer *answer)
{
    fc_deepening *state = opened;
    const fc_task *task = state->engine.task;
    fc_batch batch = {state->blocks, state->block_count, state->load, INFINITY, answer, 0};
    const fourcolor_status status =
        task->depth >= 0 ? run_fixed_depth(state, &batch) : run_effort(state, &batch);
    fc_tally sum = {0};
    bool is_whole = true;
    for (uint32_t i = 0; i < state->block_count; i++) {
        fourcolor__add_tally(&sum, &state->blocks[i].tally);
        is_whole = is_whole && state->blocks[i].depth >= 0;
    }
    if (is_whole && task->target_count == 0) {
        fc_narrow_ln(answer, sum.ln, sum.ln_estimate);
    }
    if (status == FOURCOLOR_OK) {
        state->effort = state->next_effort;
        state->last_needed = state->next_needed;
        state->tally = sum;
        state->spent += state->load.total_work;
        state->is_checked = false;
    }
    return status;
}

const fc_method fourcolor__decay_method = {
    .name = FOURCOLOR_DECAY,
    .refusal = refusal,
    .open = open_task,
    .plan = plan_pass,
    .pass = run_pass,
    .close = close_task,
};
