#include "buckets/buckets.h"

#include "buckets/eliminate.h"
#include "buckets/trend.h"

typedef struct traits {
    /* Seconds: to schedule a site, to eliminate it on both sides, and for each cell of its product.
     */
    double schedule_work, site_work, cell_work;
    double first_surprise; /* the true one is lower where cuts are small, and higher on a lattice */
} traits;

static const traits OF_COLORS = {8e-7, 4e-7, 1.7e-9, 1.5};
static const traits OF_TWO_STATES = {1.2e-6, 5e-7, 3e-9, 0.9};

static const double SAMPLE_PRICE = 1e-7;
/* For each site. More would need larger scopes. */
static const double MOST_CELLS = 6e5;
/* A pass aims at this share of the width wanted. */
static const double AIM = 0.85;
/* A forecast is trusted up to this many times the last pass's cells. Beyond, a trial comes first.
 */
static const double TRUSTED_GROWTH = 24;
static const double TRIAL_SHARE = 0.1;
static const double UNTRIED_CELLS = 200;
/* A pass may overrun its forecast by this much, as a second pass would cost as much anyway. */
static const double CHEAP_CELLS = 2000;

/* The work does not divide, so each of N shards does it all, and its share is Z^(1/N). */
static const uint64_t SPLIT = UINT64_C(0x666c6f77726f6f74);

/* Up to this, a product of factors cannot overflow. */
static const double MOST_ACTIVITY = 0x1p20;

enum { MOST_SCHEDULES = 4 };

typedef struct buckets {
    const fc_task *task;
    traits traits;
    fc_trend trend;
    bool is_sampled, is_scheduled, is_unsuited, has_compared_orders;
    /* Of the pass last planned, for each site. */
    double width, most_cells, spare_bytes;
    bool is_final;
} buckets;

static const char *refuse_colors(const fc_task *task)
{
    const fc_rules *rules = task->problem->rules;
    return rules->model == FOURCOLOR_COLORINGS && rules->states == 4 && rules->unit_activities &&
                   task->problem->max_degree <= 3 && task->target_count == 0
               ? NULL
               : "buckets count 4-colourings without activities, at degrees of at most 3";
}

static const char *refuse_two_states(const fc_task *task)
{
    const fc_rules *rules = task->problem->rules;
    if (task->depth >= 0 || task->paper_eps > 0) {
        return "buckets have no depth";
    }
    const double activity = rules->activity[FOURCOLOR_IN];
    return rules->model != FOURCOLOR_COLORINGS && task->target_count == 0 &&
                   fc_most_site_degree(task->problem) <= FC_MOST_SITE_DEGREE &&
                   activity >= 1 / MOST_ACTIVITY && activity <= MOST_ACTIVITY
               ? NULL
               : "buckets count two states at small degrees and moderate activities";
}

static fourcolor_status open_buckets(const fc_task *task, void **state)
{
    buckets *self = fourcolor__allocate(&task->run->memory, 1, sizeof *self);
    if (!self) {
        return fc_memory_failure(&task->run->memory);
    }
    const traits own =
        task->problem->rules->model == FOURCOLOR_COLORINGS ? OF_COLORS : OF_TWO_STATES;
    *self = (buckets){.task = task,
                      .traits = own,
                      .trend = {.surprise = own.first_surprise,
                                .tried_cells = UNTRIED_CELLS,
                                .most_steepness = INFINITY}};
    *state = self;
    return FOURCOLOR_OK;
}

static void close_buckets(void *state)
{
    const buckets *self = state;
    fourcolor__release(&self->task->run->memory, state);
}

/* Both sides hold their factors, with as many spare ones. */
static double bytes_for_each_cell(const buckets *self)
{
    return 4 * sizeof(double) * self->trend.estimate.waiting / self->trend.estimate.cells;
}

static double bytes_at(const buckets *self, double cells)
{
    return fc_site_count(self->task->problem) *
           (FC_SCHEDULING_BYTES + bytes_for_each_cell(self) * cells);
}

static double possible_cells(const buckets *self)
{
    return fc_min(self->spare_bytes / bytes_for_each_cell(self), MOST_CELLS);
}

static double work_at(const buckets *self, double cells)
{
    return fc_site_count(self->task->problem) *
           (self->traits.schedule_work + self->traits.site_work + self->traits.cell_work * cells);
}

/* Any order but a sweep would start at the ball's free rim, and flatter the graph. */
static fourcolor_status sample(buckets *self)
{
    fc_run *run = self->task->run;
    const fc_problem *problem = self->task->problem;
    fc_layers ball;
    fc_schedule schedule = {0};
    fourcolor_status status = fourcolor__layers_build(run, problem, FC_TELLING_BALL, &ball);
    self->is_sampled = true;
    self->is_unsuited = status != FOURCOLOR_OK || fc_is_nearly_tree(&ball);
    if (!self->is_unsuited) {
        status = fourcolor__schedule_buckets(run, &ball, (fc_policy){SAMPLE_PRICE, ball.exits > 0},
                                             &schedule);
        self->trend.estimate = schedule.estimate;
        self->trend.estimate.policy.sweeps = false;
        self->trend.estimate.waiting *= (double)ball.count / fc_site_count(problem);
    }
    fourcolor__release(&run->memory, ball.vertices);
    fourcolor__release(&run->memory, schedule.buckets);
    return status;
}

/* For the next pass, which is a trial if that is far cheaper and the forecast is not trusted. */
static double cells_allowed(const buckets *self, double needed)
{
    const double trusted = TRUSTED_GROWTH * self->trend.tried_cells;
    const double trial =
        fc_max(fc_min(TRIAL_SHARE * needed, trusted), fourcolor__trend_least_cells(&self->trend));
    return needed <= fc_max(trusted, 4 * trial) ? 3 * needed + CHEAP_CELLS : trial;
}

static fourcolor_status plan_buckets(void *state, const fc_goal *goal, const fc_answer *so_far,
                                     fc_plan *plan)
{
    (void)so_far;
    buckets *self = state;
    const double sites = fc_site_count(self->task->problem);
    const double shards = self->task->shards;
    *plan = (fc_plan){.work = INFINITY, .split = SPLIT};
    if (!self->is_sampled) {
        const double sample_work = self->traits.schedule_work * fc_min(sites, FC_TELLING_BALL);
        if (goal->rival_work < shards * work_at(self, 0) + 8 * sample_work) {
            return FOURCOLOR_OK;
        }
        FC_TRY(sample(self));
    }
    self->width = goal->width / sites;
    if (self->is_unsuited) {
        return FOURCOLOR_OK;
    }
    self->spare_bytes =
        (double)fourcolor__memory_left(&self->task->run->memory) / sites - FC_SCHEDULING_BYTES;
    const double possible = possible_cells(self);
    const double needed = fourcolor__trend_cells(&self->trend, AIM * self->width);
    if (needed <= MOST_CELLS && self->width > FC_LEAST_SITE_WIDTH) {
        plan->bytes = bytes_at(self, needed);
        plan->work = needed <= possible ? shards * work_at(self, needed) : INFINITY;
    }
    const double affordable =
        (goal->pass_work - work_at(self, 0)) / (self->traits.cell_work * sites);
    self->most_cells = fc_min(cells_allowed(self, needed), fc_min(affordable, possible));
    self->is_final = needed <= self->most_cells;
    if (self->most_cells >= fourcolor__trend_least_cells(&self->trend)) {
        const double cells = fc_min(needed, self->most_cells);
        plan->pass_work = work_at(self, cells);
        plan->pass_width = sites * fourcolor__trend_width(&self->trend, cells) / shards;
    }
    return FOURCOLOR_OK;
}

static double cost_of(const fc_estimate *estimate)
{
    return estimate->dropped + estimate->policy.price * estimate->cells;
}

/* A sweep suits a flat graph, and does harm where cuts are small. Once it matters, both are tried.
 */
static fourcolor_status compare_orders(buckets *self, const fc_layers *layers,
                                       fc_schedule *schedule)
{
    fc_run *run = self->task->run;
    if (self->has_compared_orders ||
        self->traits.cell_work * schedule->estimate.cells < 4 * self->traits.schedule_work) {
        return FOURCOLOR_OK;
    }
    self->has_compared_orders = true;
    fc_schedule swept;
    const fourcolor_status status = fourcolor__schedule_buckets(
        run, layers, (fc_policy){schedule->estimate.policy.price, true}, &swept);
    const bool is_better =
        status == FOURCOLOR_OK && cost_of(&swept.estimate) < cost_of(&schedule->estimate);
    fourcolor__release(&run->memory, is_better ? schedule->buckets : swept.buckets);
    *schedule = is_better ? swept : *schedule;
    return status;
}

static double cells_to_aim_at(const buckets *self)
{
    return fc_max(fc_min(fourcolor__trend_cells(&self->trend, AIM * self->width), self->most_cells),
                  fourcolor__trend_least_cells(&self->trend));
}

/* A ball may hide that the graph is far harder. The rivals then get another chance first. */
static bool is_belied(const buckets *self)
{
    return self->is_final && !self->is_scheduled &&
           fourcolor__trend_cells(&self->trend, self->width) > 4 * self->most_cells;
}

/* Corrects the price while the schedule would miss the width, or cost clearly too much. */
static fourcolor_status find_schedule(buckets *self, const fc_layers *layers, fc_schedule *schedule)
{
    fc_run *run = self->task->run;
    for (unsigned tries = 0; tries < MOST_SCHEDULES; tries++) {
        const fc_policy policy = {fourcolor__trend_price(&self->trend, cells_to_aim_at(self)),
                                  self->trend.estimate.policy.sweeps};
        fourcolor__release(&run->memory, schedule->buckets);
        FC_TRY(fourcolor__schedule_buckets(run, layers, policy, schedule));
        FC_TRY(compare_orders(self, layers, schedule));
        self->trend.estimate = schedule->estimate;
        self->most_cells = fc_min(self->most_cells, possible_cells(self));
        const double cells = self->trend.estimate.cells;
        const bool should_grow =
            fourcolor__trend_width(&self->trend, cells) > self->width &&
            fourcolor__trend_cells(&self->trend, self->width) <= self->most_cells;
        const bool should_shrink = cells > possible_cells(self) ||
                                   self->traits.cell_work * (0.85 * cells - cells_to_aim_at(self)) >
                                       self->traits.schedule_work;
        if (is_belied(self) || (!should_grow && !should_shrink)) {
            break;
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status run_schedule(buckets *self, const fc_schedule *schedule, fc_answer *answer)
{
    fc_interval ln;
    const fourcolor_status status = fourcolor__eliminate(self->task->run, schedule, &ln);
    self->is_unsuited = isinf(fc_width(ln));
    fourcolor__trend_learn(&self->trend, fc_width(ln) / fc_site_count(self->task->problem));
    const fc_interval share = {isinf(ln.lo) ? ln.lo : fc_down(ln.lo / self->task->shards),
                               isinf(ln.hi) ? ln.hi : fc_up(ln.hi / self->task->shards)};
    fc_offer_ln(answer, share, fc_middle(share));
    return status;
}

static fourcolor_status pass_buckets(void *state, fc_answer *answer)
{
    buckets *self = state;
    fc_run *run = self->task->run;
    const fc_problem *problem = self->task->problem;
    fc_layers layers;
    fc_schedule schedule = {0};
    fourcolor_status status =
        fourcolor__layers_build(run, problem, fc_site_count(problem), &layers);
    if (status == FOURCOLOR_OK) {
        status = find_schedule(self, &layers, &schedule);
    }
    fourcolor__release(&run->memory, layers.vertices);
    if (status == FOURCOLOR_OK && !is_belied(self)) {
        status = run_schedule(self, &schedule, answer);
    }
    fourcolor__release(&run->memory, schedule.buckets);
    self->is_scheduled = true;
    return status;
}

const fc_method fourcolor__flow_buckets = {
    .name = FOURCOLOR_FLOW,
    .refusal = refuse_colors,
    .open = open_buckets,
    .plan = plan_buckets,
    .pass = pass_buckets,
    .close = close_buckets,
};

const fc_method fourcolor__decay_buckets = {
    .name = FOURCOLOR_DECAY,
    .refusal = refuse_two_states,
    .open = open_buckets,
    .plan = plan_buckets,
    .pass = pass_buckets,
    .close = close_buckets,
};
