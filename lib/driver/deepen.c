#include "driver/deepen.h"

#include "driver/methods.h"

/* A job forecast to take longer gets cheap passes first, so that a stop finds a good interval.
 * They also put a forecast to the test. */
static const double LONG_WORK = 1;
static const double WARM_UP_SHARE = 1.0 / 40;
/* For each vertex: a pass with less than this overruns it, and hardly improves on the prior. */
static const double LEAST_WARM_UP = 3e-6;
/* A capped pass may cost this much, or this many times all the passes before it. */
static const double FIRST_CAPPED_WORK = 0.25;
static const double CAPPED_GROWTH = 8;
/* Under a time limit a forecast that is a little over may well be wrong. */
static const double TIMED_LEEWAY = 4;
/* What approximate methods aim at while an exact count is wanted. */
static const double STOPGAP_WIDTH = 2e-3;
/* Plans are first asked for up to this much work, then for more and more, and at last for any. */
static const double FIRST_HORIZON = 0.01, HORIZON_OF_VERTEX = 2e-6;
static const double HORIZON_GROWTH = 6, LAST_HORIZON = 1000;
/* A pass of marginals may always cost this many times its forecast. */
static const double USUAL_OVERRUN = 4;
/* A pass falls far short if it ends this many times wider than planned. */
static const double FAR_SHORT = 3;
/* A method is dropped after this many passes in a row that hardly narrow the answer. */
enum { MOST_STALLS = 4 };

typedef struct candidate {
    const fc_method *method;
    void *state;
    bool is_open, is_dropped;
    unsigned stalls;
    double least_work; /* what was left of its forecast, if its last pass fell far short */
    fc_plan plan;
} candidate;

typedef struct deepening {
    const fc_demand *demand;
    fc_part *part;
    fc_shortfall *shortfall;
    fc_task task;
    candidate candidates[FC_MOST_METHODS];
    unsigned count;
    double width, spent;
    bool is_finished;
} deepening;

static bool is_allowed(const fc_settings *settings, const fc_method *method)
{
    return settings->only_method
               ? settings->only_method == method
               : settings->method == FOURCOLOR_AUTO || settings->method == method->name;
}

/* A list no longer than its degree leaves only the exact method. */
static fourcolor_status find_short_list(fc_run *run, const fc_problem *problem, uint32_t *vertex)
{
    *vertex = problem->vertex_count;
    if (problem->rules->model != FOURCOLOR_COLORINGS ||
        (!problem->lists && problem->max_degree < problem->rules->states)) {
        return FOURCOLOR_OK;
    }
    for (uint32_t v = 0; v < *vertex; v++) {
        FC_TRY(fc_poll_at(run, v));
        if (fc_state_count(fc_list(problem, v)) <= fc_degree(problem, v)) {
            *vertex = v;
        }
    }
    return FOURCOLOR_OK;
}

/* The exact method stands last, and stands in for a forced method that does not apply. */
static fourcolor_status list_candidates(deepening *work)
{
    const fc_settings *settings = work->demand->settings;
    const fc_problem *problem = work->task.problem;
    FC_TRY(find_short_list(work->task.run, problem, &work->shortfall->short_list));
    const bool has_long_lists = work->shortfall->short_list == problem->vertex_count;
    const char *refusal = NULL;
    for (const fc_method *const *method = fourcolor__methods; has_long_lists && *method; method++) {
        if (!(*method)->is_exact && is_allowed(settings, *method)) {
            refusal = (*method)->refusal(&work->task);
            if (!refusal) {
                work->candidates[work->count++] = (candidate){.method = *method};
            }
        }
    }
    const bool none_applies = work->count == 0;
    work->shortfall->obstacle = none_applies ? refusal : NULL;
    for (const fc_method *const *method = fourcolor__methods; *method; method++) {
        if ((*method)->is_exact && (none_applies || is_allowed(settings, *method)) &&
            !(*method)->refusal(&work->task)) {
            work->candidates[work->count++] = (candidate){.method = *method};
        }
    }
    return FOURCOLOR_OK;
}

static void drop(candidate *one)
{
    if (one->is_open) {
        one->method->close(one->state);
    }
    one->is_open = false;
    one->is_dropped = true;
}

/* The memory limit rules out one method, not the run. */
static fourcolor_status survive_memory_limit(deepening *work, candidate *one,
                                             fourcolor_status status)
{
    if (status != FOURCOLOR_MEMORY_LIMIT) {
        return status;
    }
    drop(one);
    work->shortfall->bytes = 0;
    return FOURCOLOR_OK;
}

/* Shares of different splits do not combine, least of all a factor with a summand. */
static bool fits_split(const fc_part *part, const candidate *one)
{
    if (!part->is_shared || part->split == 0) {
        return !part->is_shared || one->plan.split != 0;
    }
    return one->plan.split == part->split && one->method->is_exact == part->is_summed;
}

/* Leaves a plan with no pass if the candidate has none that may be used. */
static fourcolor_status ask(deepening *work, candidate *one, double pass_work, double rival_work)
{
    const fc_plan nothing = {.work = INFINITY};
    const bool is_stopgap = work->demand->width == 0 && !one->method->is_exact;
    const fc_goal goal = {is_stopgap ? STOPGAP_WIDTH : work->demand->width,
                          work->demand->settings->tolerance.kind == FOURCOLOR_RELATIVE_EPS &&
                              work->part->target_count > 0,
                          pass_work, rival_work};
    one->plan = nothing;
    if (one->is_dropped || (is_stopgap && (isinf(pass_work) || work->width <= goal.width))) {
        return FOURCOLOR_OK;
    }
    fourcolor_status status = FOURCOLOR_OK;
    if (!one->is_open) {
        status = one->method->open(&work->task, &one->state);
        one->is_open = status == FOURCOLOR_OK;
    }
    if (status == FOURCOLOR_OK) {
        status = one->method->plan(one->state, &goal, &work->part->answer, &one->plan);
    }
    if (status != FOURCOLOR_OK || !fits_split(work->part, one)) {
        one->plan = nothing;
    }
    one->plan.work = fc_max(one->plan.work, one->least_work);
    return survive_memory_limit(work, one, status);
}

/* From here on the answer is a share of Z, split as this candidate splits it. */
static void commit_to_split(fc_part *part, const candidate *one)
{
    if (part->is_shared && part->split == 0) {
        part->split = one->plan.split;
        part->is_summed = one->method->is_exact;
    }
}

static fourcolor_status run_pass(deepening *work, candidate *one, double forecast)
{
    fc_part *part = work->part;
    const fc_demand *demand = work->demand;
    commit_to_split(part, one);
    if (demand->before_pass) {
        demand->before_pass(demand->context, forecast);
    }
    const fourcolor_status status = one->method->pass(one->state, &part->answer);
    const double before = work->width;
    work->width = fourcolor__part_width(part, demand->settings);
    work->spent += one->plan.pass_work;
    if (status == FOURCOLOR_OK || work->width < before) {
        part->method = one->method->name;
    }
    if (status == FOURCOLOR_OK) {
        part->is_tight = one->method->is_exact;
        work->is_finished = part->is_tight || work->task.depth >= 0;
        /* Bad news must not make a method look cheaper. */
        const bool fell_short = work->width > FAR_SHORT * one->plan.pass_width;
        one->least_work = fell_short && isfinite(one->plan.work)
                              ? one->plan.work - work->task.shards * one->plan.pass_work
                              : 0;
        one->stalls = work->width < 0.98 * before ? 0 : one->stalls + 1;
        if (one->stalls >= MOST_STALLS) {
            drop(one);
        }
    }
    return survive_memory_limit(work, one, status);
}

/* The candidate that reaches the width soonest, or NULL. Plans above `most_work` may be missed. */
static fourcolor_status ask_all(deepening *work, double most_work, candidate **cheapest)
{
    fc_shortfall *shortfall = work->shortfall;
    shortfall->work = INFINITY;
    *cheapest = NULL;
    for (candidate *one = work->candidates; one < work->candidates + work->count; one++) {
        FC_TRY(ask(work, one, INFINITY, fc_min(shortfall->work, most_work)));
        const fc_plan *plan = &one->plan;
        if (plan->pass_work > 0 && plan->work < shortfall->work) {
            shortfall->work = plan->work;
            *cheapest = one;
        }
        if (isinf(plan->work) &&
            plan->bytes > (double)fourcolor__memory_left(&work->task.run->memory)) {
            shortfall->bytes = fc_min(shortfall->bytes, plan->bytes);
        }
        if (plan->obstacle && (!one->method->is_exact || !shortfall->obstacle)) {
            shortfall->obstacle = plan->obstacle;
        }
    }
    /* What holds back a costlier approximation does not explain this forecast. */
    if (*cheapest && !(*cheapest)->method->is_exact) {
        shortfall->obstacle = (*cheapest)->plan.obstacle;
    }
    return FOURCOLOR_OK;
}

/*
 * As ask_all, but in rounds with a growing horizon. An engine that is dear to plan then waits until
 * all others have had their say, wherever it stands in the list.
 */
static fourcolor_status find_cheapest(deepening *work, double most_work, candidate **cheapest)
{
    double horizon = FIRST_HORIZON + HORIZON_OF_VERTEX * work->task.problem->vertex_count;
    horizon = work->count > 1 ? fc_max(horizon, work->spent) : most_work;
    for (;;) {
        horizon = horizon < LAST_HORIZON ? fc_min(horizon, most_work) : most_work;
        FC_TRY(ask_all(work, horizon, cheapest));
        most_work = fc_min(most_work, work->shortfall->work);
        if (most_work <= horizon) {
            return FOURCOLOR_OK;
        }
        horizon *= HORIZON_GROWTH;
    }
}

/* Runs the pass that narrows most within `allowance`, growing by steps, if there is one. */
static fourcolor_status try_capped_pass(deepening *work, double allowance, bool *ran)
{
    double cap = fc_max(FIRST_CAPPED_WORK, CAPPED_GROWTH * work->spent);
    candidate *best = NULL;
    for (bool last = allowance <= 0; !best && !last;) {
        last = 2 * cap >= allowance;
        cap = last ? allowance : cap;
        double width = 0.9 * work->width;
        for (candidate *one = work->candidates; one < work->candidates + work->count; one++) {
            if (one->method->is_exact) {
                continue;
            }
            FC_TRY(ask(work, one, cap, CAPPED_GROWTH * cap * work->task.shards));
            const fc_plan *plan = &one->plan;
            if (plan->pass_work > 0 && plan->pass_work <= 2 * cap && plan->pass_width < width) {
                width = plan->pass_width;
                best = one;
            }
        }
        cap *= CAPPED_GROWTH;
    }
    *ran = best != NULL;
    return best ? run_pass(work, best, work->shortfall->work / work->task.shards) : FOURCOLOR_OK;
}

static double affordable_work(const deepening *work)
{
    const double deadline = work->demand->deadline;
    return isfinite(deadline) ? (deadline - fourcolor__seconds_now()) * work->task.run->threads
                              : work->demand->most_work;
}

static bool deserves_warm_up(const deepening *work, double needed)
{
    const double allowance = WARM_UP_SHARE * needed;
    return needed > LONG_WORK && work->spent < allowance / 4 &&
           allowance * work->task.shards > LEAST_WARM_UP * work->task.problem->vertex_count;
}

/* Forecasts of marginals can be far too low. A pass should end while the runner-up is of use. */
static fourcolor_status limit_overrun(deepening *work, candidate *cheapest)
{
    double runner_up = INFINITY;
    for (const candidate *one = work->candidates; one < work->candidates + work->count; one++) {
        runner_up = one == cheapest ? runner_up : fc_min(runner_up, one->plan.work);
    }
    if (work->task.target_count == 0 || cheapest->method->is_exact || isinf(runner_up)) {
        return FOURCOLOR_OK;
    }
    const double most = fc_max(USUAL_OVERRUN * cheapest->plan.work, runner_up / 2);
    FC_TRY(ask(work, cheapest, most, most));
    return cheapest->plan.pass_work > 0 ? FOURCOLOR_OK : ask(work, cheapest, INFINITY, INFINITY);
}

/* One more pass, or the reason why there is none. */
static fourcolor_status advance(deepening *work)
{
    const fc_demand *demand = work->demand;
    const bool is_timed = isfinite(demand->deadline);
    /* Time is not spent on forecasts that it could not pay for. Shards must all plan alike. */
    const bool is_hurried = is_timed && work->task.shards == 1 && work->task.depth < 0;
    candidate *cheapest;
    FC_TRY(find_cheapest(work, is_hurried ? TIMED_LEEWAY * affordable_work(work) : INFINITY,
                         &cheapest));
    const double needed = work->shortfall->work / work->task.shards;
    const double affordable = affordable_work(work);
    if (cheapest && (is_timed || needed <= affordable)) {
        commit_to_split(work->part, cheapest);
    }
    double allowance = 0;
    if (needed > affordable) {
        allowance = is_timed ? 0.6 * affordable : demand->spare_work - work->spent;
    } else if (deserves_warm_up(work, needed)) {
        allowance = WARM_UP_SHARE * needed;
    }
    const bool tries_capped = allowance > 0 && work->task.depth < 0;
    if (tries_capped) {
        bool ran = false;
        FC_TRY(try_capped_pass(work, allowance, &ran));
        if (ran) {
            return FOURCOLOR_OK;
        }
    }
    /* Capped plans have replaced the full ones, or hurried ones have left no forecast to report. */
    if (tries_capped || (is_hurried && !cheapest)) {
        FC_TRY(find_cheapest(work, INFINITY, &cheapest));
    }
    if (!cheapest || needed > (is_timed ? TIMED_LEEWAY : 1) * affordable) {
        return FOURCOLOR_OUT_OF_REACH;
    }
    FC_TRY(limit_overrun(work, cheapest));
    return cheapest->plan.pass_work > 0 ? run_pass(work, cheapest, needed) : FOURCOLOR_OK;
}

/* A fixed depth asks for its estimate, and marginals need a count known not to be 0. */
static bool is_done(const deepening *work)
{
    const double width = work->demand->width / work->task.shards;
    return work->is_finished || (work->task.depth < 0 && width > 0 && work->width <= width &&
                                 !fc_may_be_zero(work->part));
}

static fourcolor_status take_exact_if_trivial(deepening *work)
{
    const double trivial_work = work->demand->trivial_work;
    candidate *last = &work->candidates[work->count > 0 ? work->count - 1 : 0];
    if (work->count == 0 || !last->method->is_exact || work->part->split != 0) {
        return FOURCOLOR_OK;
    }
    FC_TRY(ask(work, last, INFINITY, trivial_work));
    const bool is_trivial = last->plan.pass_work > 0 && last->plan.work <= trivial_work;
    return is_trivial ? run_pass(work, last, last->plan.work) : FOURCOLOR_OK;
}

static fourcolor_status deepen(deepening *work)
{
    FC_TRY(list_candidates(work));
    FC_TRY(take_exact_if_trivial(work));
    while (!is_done(work)) {
        FC_TRY(fourcolor__poll(work->task.run));
        FC_TRY(advance(work));
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__deepen(fc_run *run, const fc_demand *demand, fc_part *part,
                                   fc_shortfall *shortfall)
{
    const fc_settings *settings = demand->settings;
    const bool follows_paper = settings->method == FOURCOLOR_DECAY && part->target_count == 0 &&
                               settings->tolerance.kind != FOURCOLOR_LN_EPS;
    deepening work = {
        .demand = demand,
        .part = part,
        .shortfall = shortfall,
        .task = {run, part->problem, part->first_target, part->target_count, settings->depth,
                 part->is_shared ? settings->shard : 0, part->is_shared ? settings->shards : 1,
                 follows_paper ? settings->tolerance.eps : 0},
        .width = fourcolor__part_width(part, settings),
    };
    *shortfall = (fc_shortfall){INFINITY, INFINITY, NULL, part->problem->vertex_count};
    const fourcolor_status status = deepen(&work);
    for (unsigned i = 0; i < work.count; i++) {
        drop(&work.candidates[i]);
    }
    return status;
}
