#include "flow/cavity/cavity.h"

#include "flow/cavity/bethe.h"
#include "flow/cavity/forecast.h"
#include "flow/cavity/targets.h"
#include "flow/refusal.h"

/* For each vertex. */
static const double BUILD_WORK = 5e-6;
static const double BYTES = 250;

/* Above these the lifts make the sums diverge, and below them a search outgrows its space. */
static const fc_interval THRESHOLDS = {1e-6, 4e-3};

/* The tails get this share of the width that the floor leaves. Marginals vary around their mean. */
static const double COUNT_SHARE = 0.8, MARGINAL_SHARE = 0.3;
static const double NEGLIGIBLE_TAIL = 0.08; /* beside the floor */
static const double TYPICAL_PROBABILITY = 0.18;

/* A pass that was planned from a guess goes ahead unless it proves this much worse. */
static const double TOLERATED = 2;

static const double TARGET_WORK = 2e-6;
/* In a random graph, this many vertices lie near short cycles and need a patch. */
static const double PATCHED_TARGETS = 200, PATCH_WORK = 5e-4;

typedef struct cavity {
    const fc_task *task;
    fc_lassos lassos;
    bool is_built, has_more;
    fc_cavity_forecast forecast;
    uint64_t split;
    double last_threshold; /* of the last pass, or infinite */
    /* The pass last planned. */
    fc_goal goal;
    fc_plan plan;
    double threshold;
} cavity;

static const char *refusal(const fc_task *task)
{
    const fc_problem *problem = task->problem;
    const fc_rules *rules = problem->rules;
    if (rules->model != FOURCOLOR_COLORINGS || rules->states != FC_COLORS ||
        problem->max_degree > 3) {
        return fourcolor__four_color_refusal(task);
    }
    fc_interval range = {INFINITY, 0};
    for (unsigned c = 0; c < FC_COLORS; c++) {
        range = (fc_interval){fc_min(range.lo, rules->activity[c]),
                              fc_max(range.hi, rules->activity[c])};
    }
    if (range.hi > FC_MOST_ACTIVITY_RATIO * range.lo || range.lo < 0x1p-100 || range.hi > 0x1p100) {
        return "the flow method needs moderate activities, within a factor 16 of each other";
    }
    return problem->lists || !rules->unit_activities
               ? NULL
               : "this engine needs pins, lists or activities";
}

static fourcolor_status open_cavity(const fc_task *task, void **state)
{
    cavity *self = fourcolor__allocate_zeroed(&task->run->memory, 1, sizeof *self);
    if (!self) {
        return fc_memory_failure(&task->run->memory);
    }
    self->task = task;
    self->last_threshold = INFINITY;
    self->has_more = true;
    self->split = task->shards == 1; /* a lone shard need agree with no other */
    self->forecast = fourcolor__guess_cavity(task);
    *state = self;
    return FOURCOLOR_OK;
}

static void close_cavity(void *state)
{
    cavity *self = state;
    fourcolor__lassos_release(&self->lassos);
    fourcolor__release(&self->task->run->memory, self);
}

static fourcolor_status build(cavity *self)
{
    self->is_built = true;
    self->has_more = false;
    bool converges;
    FC_TRY(
        fourcolor__lassos_build(self->task->run, self->task->problem, &self->lassos, &converges));
    if (!converges) {
        fourcolor__lassos_release(&self->lassos);
        return FOURCOLOR_OK;
    }
    FC_TRY(fourcolor__forecast_cavity(&self->lassos, self->task, &self->forecast));
    if (self->task->shards > 1) {
        FC_TRY(fourcolor__field_fingerprint(&self->lassos.field, &self->split));
    }
    self->has_more = true;
    return FOURCOLOR_OK;
}

static double targets_work(const fc_task *task)
{
    const double patched_share = fc_min(1, PATCHED_TARGETS / task->problem->vertex_count);
    return task->target_count * (TARGET_WORK + PATCH_WORK * patched_share);
}

static double wanted_threshold(const cavity *self, double width)
{
    const fc_cavity_forecast *forecast = &self->forecast;
    const double share = self->task->target_count > 0 ? MARGINAL_SHARE : COUNT_SHARE;
    const double least_tail = NEGLIGIBLE_TAIL * forecast->floor;
    double threshold = fourcolor__threshold_for(
        forecast->tail, fc_max(share * (width - forecast->floor), least_tail));
    if (self->task->target_count > 0) {
        /* Shorter tails spare patches, so the search may cost as much as those do. */
        const double thorough = fourcolor__threshold_for(forecast->work, targets_work(self->task));
        threshold =
            fc_clamp(thorough, (fc_interval){fourcolor__threshold_for(forecast->tail, least_tail),
                                             threshold});
    }
    return fc_clamp(fc_min(threshold, self->last_threshold / 2), THRESHOLDS);
}

static void choose(cavity *self)
{
    const fc_goal *goal = &self->goal;
    fc_plan *plan = &self->plan;
    const fc_task *task = self->task;
    const fc_cavity_forecast *forecast = &self->forecast;
    const double unit = goal->relative ? TYPICAL_PROBABILITY : 1;
    const double wanted = wanted_threshold(self, goal->width * unit);
    const double affordable =
        fourcolor__threshold_for(forecast->work, goal->pass_work * task->shards);
    self->threshold = fc_clamp(affordable, (fc_interval){wanted, THRESHOLDS.hi});
    const double fixed_work =
        targets_work(task) + (self->is_built ? 0 : BUILD_WORK * task->problem->vertex_count);
    *plan = (fc_plan){.work = INFINITY, .split = self->split};
    if (forecast->floor + fourcolor__value_at(forecast->tail, wanted) <= goal->width * unit) {
        plan->work = fourcolor__value_at(forecast->work, wanted) + fixed_work;
    }
    if (self->threshold < self->last_threshold) {
        plan->pass_work =
            fourcolor__value_at(forecast->work, self->threshold) / task->shards + fixed_work;
        plan->pass_width =
            (forecast->floor + fourcolor__value_at(forecast->tail, self->threshold)) /
            (task->shards * unit);
    }
}

static fourcolor_status plan_cavity(void *state, const fc_goal *goal, const fc_answer *so_far,
                                    fc_plan *plan)
{
    (void)so_far;
    cavity *self = state;
    const fc_task *task = self->task;
    *plan = (fc_plan){.work = INFINITY};
    const double vertices = task->problem->vertex_count;
    if (!self->is_built && BYTES * vertices > (double)fourcolor__memory_left(&task->run->memory)) {
        plan->bytes = BYTES * vertices;
        return FOURCOLOR_OK;
    }
    /* A shard needs the messages for its fingerprint. Otherwise they can wait for a pass. */
    if (!self->is_built && task->shards > 1 && BUILD_WORK * vertices < goal->rival_work / 4) {
        FC_TRY(build(self));
    }
    if (self->has_more) {
        self->goal = *goal;
        choose(self);
        *plan = self->plan;
    }
    return FOURCOLOR_OK;
}

static fourcolor_status count(cavity *self, fc_answer *answer)
{
    const fc_task *task = self->task;
    fc_interval ln;
    double estimate;
    FC_TRY(fourcolor__bound_bethe(&self->lassos, (fc_deal){task->shard, task->shards},
                                  self->threshold, &ln, &estimate));
    fc_offer_ln(answer, ln, estimate);
    return FOURCOLOR_OK;
}

static fourcolor_status narrow(cavity *self, fc_answer *answer, bool *converges)
{
    FC_TRY(fourcolor__lassos_certify(&self->lassos, self->threshold, converges));
    if (!*converges) {
        return FOURCOLOR_OK;
    }
    return self->task->target_count == 0
               ? count(self, answer)
               : fourcolor__narrow_targets(&self->lassos, self->task, &self->goal, self->threshold,
                                           answer);
}

static fourcolor_status pass_cavity(void *state, fc_answer *answer)
{
    cavity *self = state;
    if (!self->is_built) {
        FC_TRY(build(self));
        if (!self->has_more) {
            return FOURCOLOR_OK;
        }
        const fc_plan guessed = self->plan;
        choose(self);
        if (self->plan.pass_width > TOLERATED * guessed.pass_width ||
            self->plan.pass_work > TOLERATED * guessed.pass_work) {
            return FOURCOLOR_OK; /* the driver will now get a true forecast */
        }
    }
    self->last_threshold = self->threshold;
    bool converges = false;
    const fourcolor_status status = narrow(self, answer, &converges);
    const fc_cavity_forecast *forecast = &self->forecast;
    self->has_more = converges && self->threshold > THRESHOLDS.lo &&
                     fourcolor__value_at(forecast->tail, self->threshold) >
                         2 * NEGLIGIBLE_TAIL * forecast->floor;
    if (!self->has_more) {
        fourcolor__lassos_release(&self->lassos);
    }
    return status;
}

const fc_method fourcolor__flow_cavity = {
    .name = FOURCOLOR_FLOW,
    .refusal = refusal,
    .open = open_cavity,
    .plan = plan_cavity,
    .pass = pass_cavity,
    .close = close_cavity,
};
