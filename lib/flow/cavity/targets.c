#include "flow/cavity/targets.h"

#include "flow/cavity/marginal.h"

enum { FIRST_EXITS = 4, TABLES = 3, ROOT_BATCH = 64 };

/* Of the width wanted. It halves with each exit allowed. */
static const double NEGLIGIBLE_SHARE = 0.5;
/* For each exit and each entry of a patch's table. Its detours cost about twice as much again. */
static const double ENTRY_WORK = 6e-8;

/* Larger patches are tried while the last left less than this share unmet, or while they are cheap.
 */
static const double PAYING_SHARE = 0.95;
static const double TRIAL_WORK = 0.5;
static const double HOPELESS_SHARE = 0.85;

typedef struct sweep {
    const fc_lassos *lassos;
    const fc_task *task;
    const fc_goal *goal;
    fc_answer *answer;
    unsigned exits; /* 0 for the roots alone */
    fc_meetings meetings;
    fc_entry *space;
    size_t space_each, batch;
    atomic_uint unmet;
} sweep;

static bool is_met(const sweep *work, size_t target)
{
    bool met = true;
    for (size_t i = target * FC_COLORS; i < (target + 1) * FC_COLORS; i++) {
        const fc_interval known = work->answer->probability[i];
        met = met && fc_width(known) <= work->goal->width * (work->goal->relative ? known.lo : 1);
    }
    return met;
}

static fourcolor_status narrow_target(const sweep *work, size_t target, unsigned worker)
{
    const fc_marginal_work means = {work->lassos, &work->meetings.of_worker[worker], work->exits,
                                    work->space + worker * work->space_each,
                                    ldexp(NEGLIGIBLE_SHARE, -(int)work->exits) * work->goal->width};
    fc_root_marginal marginal;
    FC_TRY(fourcolor__root_marginal(
        &means, work->lassos->field.node_of[work->task->first_target + target], &marginal));
    for (unsigned c = 0; c < FC_COLORS; c++) {
        const size_t i = target * FC_COLORS + c;
        const bool is_better =
            fc_width(marginal.probability[c]) < fc_width(work->answer->probability[i]);
        fc_narrow_probability(work->answer, i, marginal.probability[c],
                              is_better ? marginal.estimate[c] : work->answer->estimate[i]);
    }
    return FOURCOLOR_OK;
}

static fourcolor_status narrow_batch(void *context, size_t job, unsigned worker)
{
    sweep *work = context;
    unsigned unmet = 0;
    for (size_t t = job * work->batch; t < (job + 1) * work->batch && t < work->task->target_count;
         t++) {
        if (!is_met(work, t)) {
            FC_TRY(narrow_target(work, t, worker));
            unmet += !is_met(work, t);
        }
    }
    work->unmet += unmet;
    return FOURCOLOR_OK;
}

static fourcolor_status sweep_targets(sweep *work, double threshold)
{
    fc_run *run = work->task->run;
    work->unmet = 0;
    work->batch = work->exits > 0 ? 1 + work->task->target_count / 1024 : ROOT_BATCH;
    work->space_each = TABLES * fc_table_size(work->exits > 0 ? work->exits : 3);
    /* One worker's space is set aside, so that more threads never run out where one would not. */
    void *aside = fourcolor__allocate(&run->memory, work->space_each, sizeof(fc_entry));
    fourcolor_status status = aside ? fourcolor__meetings_open(run, &work->lassos->field.network,
                                                               false, threshold, &work->meetings)
                                    : fc_memory_failure(&run->memory);
    fourcolor__release(&run->memory, aside);
    if (status == FOURCOLOR_OK) {
        const unsigned fitting = fourcolor__workers(run, work->space_each * sizeof(fc_entry));
        const unsigned workers =
            fitting < work->meetings.workers ? fitting : work->meetings.workers;
        work->space =
            fourcolor__allocate(&run->memory, workers * work->space_each, sizeof(fc_entry));
        status = work->space
                     ? fourcolor__run_jobs(
                           run, workers, (work->task->target_count + work->batch - 1) / work->batch,
                           narrow_batch, work)
                     : fc_memory_failure(&run->memory);
        fourcolor__release(&run->memory, work->space);
    }
    fourcolor__meetings_close(run, &work->meetings);
    return status;
}

fourcolor_status fourcolor__narrow_targets(const fc_lassos *lassos, const fc_task *task,
                                           const fc_goal *goal, double threshold, fc_answer *answer)
{
    sweep work = {.lassos = lassos, .task = task, .goal = goal, .answer = answer};
    FC_TRY(sweep_targets(&work, threshold));
    /* If the long cycles alone are too much, patches do not help. */
    if (work.unmet > HOPELESS_SHARE * task->target_count + 1) {
        return FOURCOLOR_OK;
    }
    bool pays = true;
    for (work.exits = FIRST_EXITS; work.exits <= FC_MOST_EXITS && work.unmet > 0; work.exits++) {
        const double before = work.unmet;
        const double cost = before * ENTRY_WORK * work.exits * (double)fc_table_size(work.exits);
        const size_t bytes = TABLES * fc_table_size(work.exits) * sizeof(fc_entry);
        if (cost > fc_min(goal->pass_work, pays ? INFINITY : TRIAL_WORK) ||
            bytes > fourcolor__memory_left(&task->run->memory) / 2) {
            break;
        }
        FC_TRY(sweep_targets(&work, threshold));
        pays = work.unmet < PAYING_SHARE * before;
    }
    return FOURCOLOR_OK;
}
