#include "driver/schedule.h"

#include "driver/shortfall.h"
#include "driver/value.h"
#include "support/jobs.h"

static const double TRIVIAL_WORK = 3e-3;
static const double DAY = 86400;
/* Spent on an interval when the request itself is out of reach. */
static const double SPARE_WORK = 2.5;

/*
 * A crowd of small parts is solved one part to a thread, if each is this cheap. A dearer one is
 * planned twice, which costs little beside its pass. A crowd does not share out a time limit.
 */
enum { CROWD = 8, CROWD_MEMORY = 64 << 20 };
static const double CROWD_WORK = 4;
static const double TIMED_CROWD_WORK = 0.5;

typedef struct schedule {
    fc_session *session;
    fc_budget budget;
    double width_left, vertices_left; /* over the parts still to come */
    double all_vertices;
    uint32_t parts_left;
    double trivial_work;
    size_t crowd_memory;
    bool *is_solved;
    atomic_bool found_zero;
    fourcolor_status shortfall; /* the first part that could not be met */
} schedule;

static double shards_of(const fc_session *session)
{
    return session->settings->shards > 0 ? session->settings->shards : 1;
}

static double weight_of(const schedule *plan, const fc_part *part)
{
    return part->problem->vertex_count / (part->is_shared ? shards_of(plan->session) : 1);
}

/* A shared part's width is for all shards, and must not depend on which shard this is. */
static double width_for(const schedule *plan, const fc_part *part)
{
    const double vertices = part->problem->vertex_count;
    if (!plan->budget.is_total) {
        return part->target_count > 0 ? plan->budget.width : 0x1p100;
    }
    const double fair = plan->budget.width * vertices / plan->all_vertices;
    return plan->session->settings->shards > 0
               ? fair
               : fc_max(fair, plan->width_left * vertices / plan->vertices_left);
}

static void tick_off(schedule *plan, const fc_part *part)
{
    plan->vertices_left -= weight_of(plan, part);
    plan->parts_left--;
    plan->width_left -= plan->budget.is_total ? fc_width(part->answer.ln) : 0;
}

static bool counts_zero(const fc_part *part)
{
    return !part->is_shared && fc_is_zero(part->answer.ln);
}

static bool poll_parent(void *parent)
{
    return fourcolor__poll(parent) == FOURCOLOR_OK;
}

/* In a run of its own, whose plans see neither the other threads nor their memory. */
static fourcolor_status solve_in_crowd(void *context, size_t index, unsigned worker)
{
    (void)worker;
    schedule *plan = context;
    fc_run *parent = &plan->session->run;
    fc_part *part = &plan->session->parts[index];
    if (!part->is_wanted || part->is_tight || part->is_shared || plan->found_zero ||
        CROWD * weight_of(plan, part) > plan->vertices_left) {
        return FOURCOLOR_OK;
    }
    /* A poll that has someone to tell reads the clock, which a tiny part would notice. */
    const bool may_stop = parent->report || isfinite(parent->deadline);
    fc_run run = {.threads = 1,
                  .switches = parent->switches,
                  .report = may_stop ? poll_parent : NULL,
                  .report_context = parent};
    fourcolor__memory_init(&run.memory, parent->memory.allocator, plan->crowd_memory);
    fourcolor__run_start(&run, INFINITY);
    const fc_demand demand = {.settings = plan->session->settings,
                              .width = width_for(plan, part),
                              .trivial_work = plan->trivial_work,
                              .most_work =
                                  isfinite(parent->deadline) ? TIMED_CROWD_WORK : CROWD_WORK,
                              .deadline = INFINITY};
    fc_shortfall shortfall;
    fourcolor_status status = fourcolor__deepen(&run, &demand, part, &shortfall);
    fc_natural integer = part->answer.integer;
    part->answer.integer = (fc_natural){0};
    if (status == FOURCOLOR_OK && part->answer.has_integer) {
        status = fourcolor__natural_add(parent, &part->answer.integer, &integer, &(fc_natural){0});
    }
    fourcolor__natural_free(&run, &integer);
    part->answer.has_integer = part->answer.has_integer && status == FOURCOLOR_OK;
    part->is_tight = part->is_tight && status == FOURCOLOR_OK;
    plan->is_solved[index] = status == FOURCOLOR_OK;
    if (counts_zero(part)) {
        plan->found_zero = true;
    }
    return status == FOURCOLOR_NO_MEMORY ? status : fourcolor__poll(parent);
}

static fourcolor_status solve_crowd(schedule *plan)
{
    fc_run *run = &plan->session->run;
    /* Half of the memory is set aside for the crowd, however many threads there are. */
    const size_t reserved = fourcolor__memory_left(&run->memory) / 2;
    plan->crowd_memory = reserved < CROWD_MEMORY ? reserved : CROWD_MEMORY;
    run->memory.used += reserved;
    const fourcolor_status status =
        fourcolor__run_jobs(run, fourcolor__workers(run, plan->crowd_memory),
                            plan->session->part_count, solve_in_crowd, plan);
    run->memory.used -= reserved;
    for (uint32_t p = 0; p < plan->session->part_count; p++) {
        if (plan->is_solved[p]) {
            tick_off(plan, &plan->session->parts[p]);
        }
    }
    return status;
}

static void before_pass(void *context, double work)
{
    const schedule *plan = context;
    fc_session *session = plan->session;
    const double now = fourcolor__seconds_now();
    session->forecast_end = now + work * plan->parts_left / session->run.threads;
    if (session->settings->progress && session->publish && work > TRIVIAL_WORK &&
        now >= session->next_publication) {
        session->publish(session);
        /* Publishing visits every part, so it gets a tenth of the time at most. */
        session->next_publication = now + 10 * (fourcolor__seconds_now() - now);
    }
}

/* The parts still to come are no smaller, so each is taken to cost as much as this one. */
static fourcolor_status solve_alone(schedule *plan, fc_part *part)
{
    fc_session *session = plan->session;
    const double share = weight_of(plan, part) / plan->vertices_left;
    const double now = isfinite(session->run.deadline) ? fourcolor__seconds_now() : 0;
    const double spare = SPARE_WORK * part->problem->vertex_count / plan->all_vertices;
    const fc_demand demand = {
        .settings = session->settings,
        .width = width_for(plan, part),
        .trivial_work = plan->trivial_work,
        .most_work = plan->shortfall == FOURCOLOR_OK ? DAY / plan->parts_left : spare,
        .spare_work = spare,
        .deadline = now + (session->run.deadline - now) * fc_min(2 * share, 1),
        .before_pass = before_pass,
        .context = plan,
    };
    fc_shortfall shortfall;
    const fourcolor_status status = fourcolor__deepen(&session->run, &demand, part, &shortfall);
    if (status == FOURCOLOR_OUT_OF_REACH && plan->shortfall == FOURCOLOR_OK) {
        shortfall.work *= plan->parts_left;
        plan->shortfall = fourcolor__explain_shortfall(session, part, &shortfall);
    }
    plan->found_zero = counts_zero(part);
    tick_off(plan, part);
    return status == FOURCOLOR_OUT_OF_REACH ? FOURCOLOR_OK : status;
}

/* Small parts go first, since the width that they leave unused is worth most to large ones. */
static fourcolor_status solve_by_size(schedule *plan)
{
    const fc_session *session = plan->session;
    for (unsigned bits = 2; plan->parts_left > 0 && !plan->found_zero; bits++) {
        for (uint32_t p = 0; p < session->part_count && !plan->found_zero; p++) {
            FC_TRY(fc_poll_at(&plan->session->run, p));
            fc_part *part = &session->parts[p];
            if (part->problem->vertex_count >> (bits - 1) == 1 && part->is_wanted &&
                !part->is_tight && !(plan->is_solved && plan->is_solved[p])) {
                FC_TRY(solve_alone(plan, part));
            }
        }
    }
    return plan->found_zero ? FOURCOLOR_OK : plan->shortfall;
}

fourcolor_status fourcolor__solve_parts(fc_session *session, fc_budget budget)
{
    if (session->settings->method == FOURCOLOR_GIRTH) {
        return FOURCOLOR_OK;
    }
    schedule plan = {.session = session, .budget = budget, .width_left = budget.width};
    for (uint32_t p = 0; p < session->part_count; p++) {
        const fc_part *part = &session->parts[p];
        if (part->is_wanted && !part->is_tight) {
            plan.vertices_left += weight_of(&plan, part);
            plan.parts_left++;
        }
        plan.all_vertices += part->is_tight ? 0 : part->problem->vertex_count;
    }
    plan.trivial_work = fc_max(TRIVIAL_WORK / fc_max(session->part_count, 1), TRIVIAL_WORK / 50);
    fourcolor_status status = FOURCOLOR_OK;
    if (plan.parts_left >= CROWD) {
        plan.is_solved =
            fourcolor__allocate_zeroed(&session->run.memory, session->part_count, sizeof(bool));
        status = plan.is_solved ? solve_crowd(&plan) : fc_memory_failure(&session->run.memory);
    }
    if (status == FOURCOLOR_OK) {
        status = solve_by_size(&plan);
    }
    fourcolor__release(&session->run.memory, plan.is_solved);
    return status;
}
