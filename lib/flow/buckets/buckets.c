#include "flow/buckets/buckets.h"

#include "flow/buckets/eliminate.h"
#include "flow/refusal.h"

/* Seconds for each vertex, and for each cell of a product, on both sides together. */
static const double SCHEDULE_WORK = 8e-7;
static const double VERTEX_WORK = 4e-7;
static const double CELL_WORK = 1.55e-9;

/* At a higher price the cells would cost less than their schedule. */
static const double MOST_PRICE = 6e-7;
static const double SAMPLE_PRICE = 1e-7;
/* For each vertex. Narrower than this is lost to rounding, and more cells to the largest scope. */
static const double LEAST_WIDTH = 1e-13;
static const double MOST_CELLS = 6e5;
/* A pass aims at this share of the width wanted. */
static const double AIM = 0.85;
/* It ranges from 0.3 where cuts are small to 2 on a honeycomb. */
static const double FIRST_SURPRISE = 1.5;
/* A forecast is trusted up to this many times the last pass's cells. Beyond, a trial comes first.
 */
static const double TRUSTED_GROWTH = 24;
static const double TRIAL_SHARE = 0.1;
static const double UNTRIED_CELLS = 200;
/* A pass may overrun its forecast by this much, as a second pass would cost as much anyway. */
static const double CHEAP_CELLS = 2000;

/* The work does not divide, so each of N shards does it all, and its share is Z^(1/N). */
static const uint64_t SPLIT = UINT64_C(0x666c6f77726f6f74);

enum { MOST_SCHEDULES = 4 };

typedef struct buckets {
    const fc_task *task;
    fc_estimate estimate; /* of the last schedule, which is a sample's before the first pass */
    double surprise;      /* the width of ln Z for each unit of coupling dropped */
    double tried_cells;
    bool is_sampled, is_scheduled, is_unsuited, has_compared_orders;
    /* Of the pass last planned, for each vertex. */
    double width, most_cells, spare_bytes;
    bool is_final;
} buckets;

static const char *refuse_buckets(const fc_task *task)
{
    const char *refusal = fourcolor__four_color_refusal(task);
    return refusal || task->target_count == 0 ? refusal : "buckets give no marginals";
}

static fourcolor_status open_buckets(const fc_task *task, void **state)
{
    buckets *self = fourcolor__allocate(&task->run->memory, 1, sizeof *self);
    if (!self) {
        return fc_memory_failure(&task->run->memory);
    }
    *self = (buckets){.task = task, .surprise = FIRST_SURPRISE, .tried_cells = UNTRIED_CELLS};
    *state = self;
    return FOURCOLOR_OK;
}

static void close_buckets(void *state)
{
    const buckets *self = state;
    fourcolor__release(&self->task->run->memory, state);
}

/*
 * The coupling dropped falls like this power of the cells. Each bucket takes cells until they cost
 * what they save, so one schedule shows the slope.
 */
static double steepness(const fc_estimate *known)
{
    return fc_clamp(known->policy.price * known->cells / (known->dropped + LEAST_WIDTH),
                    (fc_interval){0.6, 2});
}

static double width_at(const buckets *self, double cells)
{
    const fc_estimate *known = &self->estimate;
    return self->surprise * (known->dropped + LEAST_WIDTH) *
           pow(known->cells / cells, steepness(known));
}

static double price_at(const fc_estimate *known, double cells)
{
    return known->policy.price * pow(known->cells / cells, 1 + steepness(known));
}

static double least_cells(const fc_estimate *known)
{
    return known->cells * pow(known->policy.price / MOST_PRICE, 1 / (1 + steepness(known)));
}

static double cells_for(const buckets *self, double width)
{
    const fc_estimate *known = &self->estimate;
    return fc_max(known->cells * pow(width_at(self, known->cells) / width, 1 / steepness(known)),
                  least_cells(known));
}

/* Both sides hold their factors, with as many spare ones. */
static double bytes_for_each_cell(const buckets *self)
{
    return 4 * sizeof(double) * self->estimate.waiting / self->estimate.cells;
}

static double bytes_at(const buckets *self, double cells)
{
    return self->task->problem->vertex_count *
           (FC_SCHEDULING_BYTES + bytes_for_each_cell(self) * cells);
}

static double possible_cells(const buckets *self)
{
    return fc_min(self->spare_bytes / bytes_for_each_cell(self), MOST_CELLS);
}

static double work_at(const buckets *self, double cells)
{
    return self->task->problem->vertex_count * (SCHEDULE_WORK + VERTEX_WORK + CELL_WORK * cells);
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
        self->estimate = schedule.estimate;
        self->estimate.policy.sweeps = false;
        self->estimate.waiting *= (double)ball.count / problem->vertex_count;
    }
    fourcolor__release(&run->memory, ball.vertices);
    fourcolor__release(&run->memory, schedule.buckets);
    return status;
}

/* For the next pass, which is a trial if that is far cheaper and the forecast is not trusted. */
static double cells_allowed(const buckets *self, double needed)
{
    const double trusted = TRUSTED_GROWTH * self->tried_cells;
    const double trial =
        fc_max(fc_min(TRIAL_SHARE * needed, trusted), least_cells(&self->estimate));
    return needed <= fc_max(trusted, 4 * trial) ? 3 * needed + CHEAP_CELLS : trial;
}

static fourcolor_status plan_buckets(void *state, const fc_goal *goal, const fc_answer *so_far,
                                     fc_plan *plan)
{
    (void)so_far;
    buckets *self = state;
    const double vertices = self->task->problem->vertex_count;
    const double shards = self->task->shards;
    *plan = (fc_plan){.work = INFINITY, .split = SPLIT};
    if (!self->is_sampled) {
        const double sample_work = SCHEDULE_WORK * fc_min(vertices, FC_TELLING_BALL);
        if (goal->rival_work < shards * work_at(self, 0) + 8 * sample_work) {
            return FOURCOLOR_OK;
        }
        FC_TRY(sample(self));
    }
    self->width = goal->width / vertices;
    if (self->is_unsuited) {
        return FOURCOLOR_OK;
    }
    self->spare_bytes =
        (double)fourcolor__memory_left(&self->task->run->memory) / vertices - FC_SCHEDULING_BYTES;
    const double possible = possible_cells(self);
    const double needed = cells_for(self, AIM * self->width);
    if (needed <= MOST_CELLS && self->width > LEAST_WIDTH) {
        plan->bytes = bytes_at(self, needed);
        plan->work = needed <= possible ? shards * work_at(self, needed) : INFINITY;
    }
    const double affordable = (goal->pass_work - work_at(self, 0)) / (CELL_WORK * vertices);
    self->most_cells = fc_min(cells_allowed(self, needed), fc_min(affordable, possible));
    self->is_final = needed <= self->most_cells;
    if (self->most_cells >= least_cells(&self->estimate)) {
        const double cells = fc_min(needed, self->most_cells);
        plan->pass_work = work_at(self, cells);
        plan->pass_width = vertices * width_at(self, cells) / shards;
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
    if (self->has_compared_orders || CELL_WORK * schedule->estimate.cells < 4 * SCHEDULE_WORK) {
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
    return fc_max(fc_min(cells_for(self, AIM * self->width), self->most_cells),
                  least_cells(&self->estimate));
}

/* A ball may hide that the graph is far harder. The rivals then get another chance first. */
static bool is_belied(const buckets *self)
{
    return self->is_final && !self->is_scheduled &&
           cells_for(self, self->width) > 4 * self->most_cells;
}

/* Corrects the price while the schedule would miss the width, or cost clearly too much. */
static fourcolor_status find_schedule(buckets *self, const fc_layers *layers, fc_schedule *schedule)
{
    fc_run *run = self->task->run;
    for (unsigned tries = 0; tries < MOST_SCHEDULES; tries++) {
        const fc_policy policy = {price_at(&self->estimate, cells_to_aim_at(self)),
                                  self->estimate.policy.sweeps};
        fourcolor__release(&run->memory, schedule->buckets);
        FC_TRY(fourcolor__schedule_buckets(run, layers, policy, schedule));
        FC_TRY(compare_orders(self, layers, schedule));
        self->estimate = schedule->estimate;
        self->most_cells = fc_min(self->most_cells, possible_cells(self));
        const double cells = self->estimate.cells;
        const bool should_grow =
            width_at(self, cells) > self->width && cells_for(self, self->width) <= self->most_cells;
        const bool should_shrink =
            cells > possible_cells(self) ||
            CELL_WORK * (0.85 * cells - cells_to_aim_at(self)) > SCHEDULE_WORK;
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
    self->tried_cells = self->estimate.cells;
    self->surprise =
        fc_width(ln) / self->task->problem->vertex_count / (self->estimate.dropped + LEAST_WIDTH);
    const fc_interval share = {isinf(ln.lo) ? ln.lo : fc_down(ln.lo / self->task->shards),
                               isinf(ln.hi) ? ln.hi : fc_up(ln.hi / self->task->shards)};
    fc_narrow_ln(answer, share,
                 fc_width(share) < fc_width(answer->ln) ? fc_middle(share) : answer->ln_estimate);
    return status;
}

static fourcolor_status pass_buckets(void *state, fc_answer *answer)
{
    buckets *self = state;
    fc_run *run = self->task->run;
    const fc_problem *problem = self->task->problem;
    fc_layers layers;
    fc_schedule schedule = {0};
    fourcolor_status status = fourcolor__layers_build(run, problem, problem->vertex_count, &layers);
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
    .refusal = refuse_buckets,
    .open = open_buckets,
    .plan = plan_buckets,
    .pass = pass_buckets,
    .close = close_buckets,
};
