#include "exact/exact.h"

#include "exact/search.h"
#include "exact/sum.h"

/* No tree is planned and run in less than this for each edge. */
static const double LEAST_WORK_OF_EDGE = 3e-7;
/* In a large graph the first orders alone take a quarter of this, whatever they find. */
static const double LEAST_RIVAL_OF_EDGE = 1.2e-5, SMALL_EDGES = 10000;
/* An integer that takes longer than this, and far longer than an interval, may be left out. */
static const double PATIENCE = 10;
static const double FAR_LONGER = 10;
/* So may one that could have this many bits, without a look at its cost. */
static const double VAST_BITS = 1e6;
/* A table of reals spans this many bits at most. */
static const double BITS_OF_REALS = 400;

typedef struct exact {
    const fc_task *task;
    fc_network network;
    /* For the integer, and for an interval. A search without a network has not been started. */
    fc_search whole, real;
    const fc_search *chosen;
    bool is_settled; /* shards have been promised this program */
} exact;

static const char *refusal(const fc_task *task)
{
    (void)task;
    return NULL;
}

static fourcolor_status open_exact(const fc_task *task, void **state)
{
    exact *e = fourcolor__allocate_zeroed(&task->run->memory, 1, sizeof *e);
    if (!e) {
        return fc_memory_failure(&task->run->memory);
    }
    e->task = task;
    *state = e;
    return FOURCOLOR_OK;
}

/* Only a guess: a slice that overflows plain reals is done again with scaled ones. */
static fc_arithmetic likely_reals(const fc_rules *rules)
{
    int64_t least = INT64_MAX;
    int64_t most = INT64_MIN;
    for (unsigned state = 0; state < rules->states; state++) {
        const int64_t exponent = fc_scale(rules->activity[state], 0).exponent;
        least = exponent < least ? exponent : least;
        most = exponent > most ? exponent : most;
    }
    return (double)(most - least) * FC_MAX_WIDTH / 2 > BITS_OF_REALS ? FC_SCALED : FC_REALS;
}

static fourcolor_status search_with(exact *e, fc_search *search, fc_arithmetic arithmetic,
                                    double rival_work)
{
    const fc_task *task = e->task;
    if (!search->network) {
        /* The program itself, and the one that it replaces, take memory too. */
        const double bytes = (double)fourcolor__memory_left(&task->run->memory) -
                             (160.0 * e->network.factor_count + 8 * FC_BLOCK_OVERHEAD);
        const fc_purpose purpose = {arithmetic, task->first_target, task->target_count,
                                    task->shards, bytes};
        fourcolor__start_search(search, &e->network, &purpose);
    }
    return fourcolor__search(search, rival_work);
}

static fourcolor_status choose(exact *e, const fc_goal *goal)
{
    const fc_rules *rules = e->task->problem->rules;
    const double rival_work = goal->rival_work;
    const bool interval_will_do = goal->width > 1e-13 * e->network.factor_count * e->task->shards;
    const double bits =
        e->network.variable_count * (e->network.log_states + e->network.log_activity);
    if (!rules->whole_activities || e->task->target_count > 0 ||
        (interval_will_do && bits > VAST_BITS)) {
        e->chosen = &e->real;
        return search_with(e, &e->real, likely_reals(rules), rival_work);
    }
    e->chosen = &e->whole;
    FC_TRY(search_with(e, &e->whole, FC_INTEGERS, rival_work));
    const double work = fc_best_work(&e->whole);
    const bool is_long = e->whole.best.exponent > DBL_MAX_EXP;
    if (interval_will_do && is_long && work > fc_min(rival_work, PATIENCE)) {
        FC_TRY(search_with(e, &e->real, likely_reals(rules), rival_work));
        e->chosen = FAR_LONGER * fc_best_work(&e->real) < work ? &e->real : &e->whole;
    }
    return FOURCOLOR_OK;
}

static fourcolor_status plan_exact(void *state, const fc_goal *goal, const fc_answer *so_far,
                                   fc_plan *plan)
{
    (void)so_far;
    exact *e = state;
    const fc_task *task = e->task;
    *plan = (fc_plan){.work = INFINITY, .pass_width = INFINITY};
    if (!e->network.run) {
        const double edges = task->problem->edge_count;
        if (goal->rival_work < LEAST_WORK_OF_EDGE * edges ||
            goal->rival_work < LEAST_RIVAL_OF_EDGE * (edges - SMALL_EDGES)) {
            return FOURCOLOR_OK;
        }
        FC_TRY(fourcolor__build_network(task->run, task->problem, &e->network));
    }
    if (!e->is_settled) {
        FC_TRY(choose(e, goal));
    }
    const fc_program *program = &e->chosen->best;
    const double work = fc_best_work(e->chosen);
    if (isinf(work)) {
        plan->bytes = isinf(e->chosen->bytes) ? 0 : e->chosen->bytes;
        plan->obstacle = plan->bytes > 0 ? NULL : "the graph is too wide for an exact count";
        return FOURCOLOR_OK;
    }
    e->is_settled |= task->shards > 1 && work <= goal->rival_work;
    *plan = (fc_plan){work, work / task->shards, 0, e->chosen->bytes, fourcolor__split_of(program),
                      NULL};
    return FOURCOLOR_OK;
}

static fourcolor_status pass_exact(void *state, fc_answer *answer)
{
    const exact *e = state;
    return fourcolor__run_program(&e->chosen->best, e->task->shard, answer);
}

static void close_exact(void *state)
{
    exact *e = state;
    fourcolor__free_program(&e->whole.best);
    fourcolor__free_program(&e->real.best);
    if (e->network.run) {
        fourcolor__free_network(&e->network);
    }
    fourcolor__release(&e->task->run->memory, e);
}

const fc_method fourcolor__exact_method = {
    FOURCOLOR_EXACT, true, refusal, open_exact, plan_exact, pass_exact, close_exact,
};
