#include "flow/walks/walks.h"

#include "flow/refusal.h"
#include "flow/walks/rungs.h"
#include "support/hash.h"

static const double BUILD_WORK = 5e-7; /* for each vertex */
static const double LEAST_BUILD_WORK = 1.5e-3;
/* Sampling costs about two of the lowest rungs, which is too much beside a quick rival. */
static const double QUICK_RIVAL = 0.04;
static const double RIVAL_RUNGS = 15;
static const double UNEVEN_SHARE = 0.1;
/* A shard spends up to this on the second order, for fear of a few squares that a sample missed. */
static const double CAUTIOUS_WORK = 2;
static const double UNSEEN_SQUARES = 4;
static const uint64_t SPLIT = UINT64_C(0x666c6f7777616c6b);

/* What the passes of one order have shown. */
typedef struct record {
    unsigned climbed; /* rungs below this have nothing more to give */
    double surprise;  /* the last width over its forecast */
} record;

typedef struct choice {
    const fc_rung *rung; /* NULL for none */
    unsigned order;
    double width;
    bool meets_goal;
} choice;

typedef struct walks {
    const fc_task *task;
    fc_network network;
    fc_forecaster forecaster;
    record records[2];
    choice next;
} walks;

static const char *refuse_walks(const fc_task *task)
{
    const char *refusal = fourcolor__flow_refusal(task);
    return refusal || task->target_count == 0 ? refusal : "walks give no marginals";
}

static fourcolor_status open_walks(const fc_task *task, void **state)
{
    walks *self = fourcolor__allocate_zeroed(&task->run->memory, 1, sizeof *self);
    if (!self) {
        return fc_memory_failure(&task->run->memory);
    }
    self->task = task;
    self->forecaster.run = task->run;
    self->forecaster.network = &self->network;
    self->forecaster.shards = task->shards;
    self->records[0].surprise = self->records[1].surprise = 1;
    *state = self;
    return FOURCOLOR_OK;
}

static void close_walks(void *state)
{
    walks *self = state;
    fc_run *run = self->task->run;
    fourcolor__network_release(run, &self->network);
    fourcolor__release(&run->memory, self);
}

/* Climbs until a rung meets the goal, costs too much, or shows that none will. */
static fourcolor_status climb(walks *self, unsigned order, const fc_goal *goal, double most_work,
                              choice *best)
{
    const fc_ladder *ladder = &self->forecaster.orders[order];
    const record *past = &self->records[order];
    *best = (choice){NULL, order, INFINITY, false};
    const fc_rung *lucky = NULL;
    for (unsigned i = past->climbed; !best->meets_goal; i++) {
        if (i == ladder->count && !ladder->is_complete &&
            fourcolor__next_rung_work(&self->forecaster, order) <= most_work) {
            FC_TRY(fourcolor__add_rung(&self->forecaster, order, goal->width / past->surprise));
        }
        if (i >= ladder->count || ladder->rungs[i].work > most_work) {
            break;
        }
        const fc_rung *rung = &ladder->rungs[i];
        const double width = past->surprise * rung->width;
        if (width < 0.9 * best->width || width <= goal->width) {
            *best = (choice){rung, order, width, width <= goal->width};
            lucky = past->climbed == 0 && rung->lucky_width <= goal->width ? rung : NULL;
        }
        if (isinf(goal->pass_work) && past->surprise * rung->floor > goal->width) {
            break;
        }
    }
    best->meets_goal = best->meets_goal || (lucky && ladder->is_complete);
    return FOURCOLOR_OK;
}

static bool is_better(const choice *one, const choice *other)
{
    if (one->meets_goal != other->meets_goal) {
        return one->meets_goal;
    }
    return one->meets_goal ? one->rung->work < other->rung->work : one->width < other->width;
}

/* The two orders split Z differently, so a shard stays with the one that it has used. */
static bool may_use(const walks *self, unsigned order)
{
    return self->task->shards == 1 || self->records[1 - order].climbed == 0;
}

/*
 * A few short cycles may make most of a floor, and they would fall to a few of the shards. This is
 * what the second order may cost and still be preferred to a first that seems to meet the goal.
 */
static double cautious_work(const walks *self, const fc_goal *goal)
{
    const uint32_t shards = self->task->shards;
    if (shards == 1) {
        return 0;
    }
    if (UNEVEN_SHARE * goal->width < self->next.rung->floor) {
        return INFINITY;
    }
    const double step = self->network.steps[FC_PLAIN_KIND].bound[0];
    const double square = 2 * (self->network.colors - 1) * pow(step, 4);
    return UNSEEN_SQUARES * square > goal->width / shards ? CAUTIOUS_WORK * shards : 0;
}

static bool may_use_second(const walks *self)
{
    return may_use(self, 1) && 1.1 * (double)fourcolor__theta_bytes(&self->network) <
                                   (double)fourcolor__memory_left(&self->task->run->memory);
}

/* Past the price of the second order, the first gains little and its samples miss short cycles. */
static fourcolor_status climb_first(walks *self, const fc_goal *goal, double most_work)
{
    const double price = self->forecaster.orders[1].count > 0
                             ? self->forecaster.orders[1].rungs->work
                             : fourcolor__next_rung_work(&self->forecaster, 1);
    if (may_use_second(self) && price < most_work) {
        FC_TRY(climb(self, 0, goal, price, &self->next));
        choice second = {0};
        FC_TRY(self->next.meets_goal ? FOURCOLOR_OK : climb(self, 1, goal, most_work, &second));
        most_work = second.meets_goal ? second.rung->work / 2 : most_work;
    }
    return climb(self, 0, goal, most_work, &self->next);
}

static fourcolor_status choose(walks *self, const fc_goal *goal, fc_plan *plan)
{
    double most_work = fc_min(goal->rival_work, goal->pass_work * self->task->shards);
    if (self->forecaster.orders[0].count == 0 &&
        goal->rival_work <
            fc_min(QUICK_RIVAL, RIVAL_RUNGS * fourcolor__next_rung_work(&self->forecaster, 0))) {
        return FOURCOLOR_OK;
    }
    if (may_use(self, 0)) {
        FC_TRY(climb_first(self, goal, most_work));
    }
    const double caution = self->next.meets_goal ? cautious_work(self, goal) : 0;
    if (self->next.meets_goal) {
        most_work = fc_clamp(caution, (fc_interval){self->next.rung->work, most_work});
    }
    if ((!self->next.meets_goal || isinf(caution)) && !self->network.has_sinks) {
        plan->bytes = (double)fourcolor__theta_bytes(&self->network);
    }
    if (may_use_second(self)) {
        choice second;
        FC_TRY(climb(self, 1, goal, most_work, &second));
        if (caution > 0 ? second.meets_goal : is_better(&second, &self->next)) {
            self->next = second;
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status plan_walks(void *state, const fc_goal *goal, const fc_answer *so_far,
                                   fc_plan *plan)
{
    (void)so_far;
    walks *self = state;
    const fc_task *task = self->task;
    *plan = (fc_plan){.work = INFINITY};
    self->next = (choice){NULL, 0, INFINITY, false};
    if (!self->network.steps) {
        if (LEAST_BUILD_WORK + BUILD_WORK * task->problem->vertex_count >
            fc_min(goal->rival_work / 4, goal->pass_work)) {
            return FOURCOLOR_OK;
        }
        FC_TRY(fourcolor__network_build(task->run, task->problem, &self->network));
    }
    FC_TRY(choose(self, goal, plan));
    if (self->next.rung) {
        const double work = self->next.rung->work + BUILD_WORK;
        plan->work = self->next.meets_goal ? work : INFINITY;
        plan->pass_work = work / task->shards;
        plan->pass_width = self->next.width / task->shards;
        plan->split = fc_hash(SPLIT + self->next.order,
                              (uint64_t)self->network.count << 32 | self->network.mainland) |
                      1;
    }
    return FOURCOLOR_OK;
}

static fourcolor_status pass_walks(void *state, fc_answer *answer)
{
    walks *self = state;
    const fc_task *task = self->task;
    const fc_rung *rung = self->next.rung;
    self->forecaster.has_lifts = self->forecaster.has_reach = false;
    fc_walk_bound bound;
    const fourcolor_status status = fourcolor__bound_by_walks(
        task->run, &self->network, (fc_deal){task->shard, task->shards}, &rung->effort, &bound);
    const double width = fc_width(bound.ln);
    const unsigned index = (unsigned)(rung - self->forecaster.orders[self->next.order].rungs);
    self->records[self->next.order] = (record){isinf(width) ? FC_MOST_RUNGS + 1 : index + 1,
                                               1.05 * width * task->shards / rung->width};
    if (!isinf(width)) {
        fc_offer_ln(answer, bound.ln, bound.estimate);
    }
    return status;
}

const fc_method fourcolor__flow_walks = {
    .name = FOURCOLOR_FLOW,
    .refusal = refuse_walks,
    .open = open_walks,
    .plan = plan_walks,
    .pass = pass_walks,
    .close = close_walks,
};
