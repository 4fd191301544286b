#include "flow/tables/batch.h"

#include "support/jobs.h"

/* Fewer queries than this to a worker, each with more steps than that, are dealt out in hands. */
enum { FEW_QUERIES = 32, MANY_STEPS = 500 };

typedef struct running {
    const fc_recursion *recursion;
    const fc_query_batch *batch;
    fc_branch (*branches)[FC_MOST_BRANCHES]; /* by query, or NULL */
} running;

static fc_query *query_at(const fc_query_batch *batch, size_t index)
{
    return batch->first + index * batch->stride;
}

static size_t last_steps(const fc_query_batch *batch)
{
    size_t steps = 0;
    for (size_t i = 0; i < batch->count; i++) {
        steps += query_at(batch, i)->steps;
    }
    return steps;
}

static fourcolor_status hand_job(void *context, size_t job, unsigned worker)
{
    const running *state = context;
    const size_t index = job / FC_HANDS;
    fourcolor__recurse_in_hand(state->recursion, worker, query_at(state->batch, index),
                               state->batch->tau, job % FC_HANDS, state->branches[index]);
    return FOURCOLOR_OK;
}

/* A stop leaves hands unfinished, and then this never runs: each job starts with a poll. */
static fourcolor_status query_job(void *context, size_t job, unsigned worker)
{
    const running *state = context;
    fourcolor__recurse(state->recursion, worker, query_at(state->batch, job), state->batch->tau,
                       state->branches ? state->branches[job] : NULL);
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__run_queries(const fc_recursion *recursion, unsigned workers,
                                        const fc_query_batch *batch, size_t *steps)
{
    fc_run *run = recursion->run;
    running state = {recursion, batch, NULL};
    fourcolor_status status = FOURCOLOR_OK;
    if (workers > 1 && batch->count < (size_t)FEW_QUERIES * workers &&
        last_steps(batch) > MANY_STEPS * batch->count &&
        batch->count * sizeof *state.branches + FC_BLOCK_OVERHEAD <=
            fourcolor__memory_left(&run->memory)) {
        state.branches = fourcolor__allocate(&run->memory, batch->count, sizeof *state.branches);
        status = state.branches
                     ? fourcolor__run_jobs(run, workers, batch->count * FC_HANDS, hand_job, &state)
                     : fc_memory_failure(&run->memory);
    }
    if (status == FOURCOLOR_OK) {
        status = fourcolor__run_jobs(run, workers, batch->count, query_job, &state);
    }
    fourcolor__release(&run->memory, state.branches);
    *steps = last_steps(batch);
    return status;
}
