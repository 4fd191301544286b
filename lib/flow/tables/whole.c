#include "flow/tables/whole.h"

#include "flow/tables/stages.h"
#include "support/jobs.h"

/* Table efforts, and by how much each multiplies the recursion's work for a given width. */
static const struct grade {
    fc_table_effort effort;
    double handicap;
} GRADES[] = {
    {{0, 0, 0, 4.5e-3F}, 1e5},   {{0, 0, 0, 9.5e-4F}, 1500},  {{0, 0, 0, 4.2e-4F}, 100},
    {{0, 0, 0, 1e-4F}, 20},      {{6e-4F, 1, 0.3F, 0}, 150},  {{2e-4F, 2, 0.1F, 0}, 12},
    {{5e-5F, 2, 0.03F, 0}, 2.5}, {{2e-5F, 2, 0.01F, 0}, 1.2}, {{1e-5F, 3, 0.004F, 0}, 0.9},
};

/* No forecast is trusted to be below this, which keeps poor tables from saving a trifle. */
static const double LEAST_WORK = 5e-5;
/* Below this width a sketch's recursion grows like a higher power, whatever the graph. */
static const double SKETCH_WIDTH = 2e-3;
/* Steps are priced as in a ball. Those of a long pass take this many times as long. */
static const double LONG_STEP = 1.4;

enum { SAMPLES = 16, SAMPLE_SIZE = 40, WIDE_SAMPLE_SIZE = 100 };

typedef struct whole {
    const fc_task *task;
    fc_ground ground;
    fc_share share;
    fc_interval *c;    /* by term of the share */
    double hardness;   /* the width that the recursion leaves after a second */
    double work_power; /* by which that width falls */
    double last_work;
    bool is_spent;
    /* The pass last planned. */
    const struct grade *grade;
    fc_goal goal;
} whole;

static bool is_count(const whole *state)
{
    return state->task->target_count == 0;
}

/* Sums 3^-distance over the sinks around a vertex. A sink of its own spares it most queries. */
static double nearness_of_sinks(fc_region *region, uint32_t vertex)
{
    fourcolor__region_around_vertex(region, vertex, SAMPLE_SIZE);
    const uint32_t *across = region->host.across;
    double weight[SAMPLE_SIZE];
    double nearness = 0;
    for (uint32_t v = 0; v < region->host.vertex_count; v++) {
        weight[v] = (v == 0 ? 1 : weight[fc_vertex_of(across[3 * v])]) / 3;
        for (uint32_t slot = 3 * v; slot < 3 * v + 3; slot++) {
            if (v == 0 && fc_is_sink(across[slot])) {
                return 0;
            }
            nearness += fc_is_sink(across[slot]) ? weight[v] : 0;
        }
    }
    return nearness;
}

/* A narrow tube keeps paths close together, and is this much harder than an open lattice. */
static double confinement(fc_region *region)
{
    const uint32_t vertices = region->ground->host.vertex_count;
    if (vertices < 2 * WIDE_SAMPLE_SIZE) {
        return 1;
    }
    double exits = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        fourcolor__region_around_vertex(region, vertices * i / SAMPLES, WIDE_SAMPLE_SIZE);
        exits += (double)region->exit_count / SAMPLES;
    }
    return fc_clamp(pow(23 / (exits + 0.1), 6), (fc_interval){1, 4});
}

/* A first guess, from the number of short cycles and of sinks. Passes then measure it. */
static void guess_hardness_in(whole *state, fc_region *region)
{
    const fc_host *host = &state->ground.host;
    const double vertices = host->vertex_count;
    double cycles = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        fourcolor__region_around_vertex(region, host->vertex_count * i / SAMPLES, SAMPLE_SIZE);
        cycles += (region->host.edge_count + 1.0 - region->host.vertex_count) / SAMPLES;
    }
    const double branching = fc_max(2 * host->edge_count / vertices - 2, 0.3);
    const double load = vertices * (cycles + 40 * fc_min(host->sink_count / vertices, 0.1));
    state->hardness =
        (3e-9 * pow(load, 1.5) * confinement(region) + 0.125 / vertices) * pow(branching, 4);
    if (!is_count(state)) {
        state->hardness *= 4 * pow(state->task->target_count, FC_WIDTH_POWER) / pow(vertices, 1.5);
    }
    if (state->task->target_count == 1) {
        state->hardness +=
            1e-4 * pow(nearness_of_sinks(region, state->task->first_target), FC_WIDTH_POWER);
    }
}

static fourcolor_status guess_hardness(whole *state)
{
    fc_region region;
    const fourcolor_status status =
        fourcolor__region_reserve(state->task->run, &state->ground, WIDE_SAMPLE_SIZE, &region);
    if (status == FOURCOLOR_OK) {
        guess_hardness_in(state, &region);
    }
    fourcolor__region_release(state->task->run, &region);
    return status;
}

static void close_whole(void *context)
{
    whole *state = context;
    fc_run *run = state->task->run;
    fourcolor__ground_release(run, &state->ground);
    fourcolor__release(&run->memory, state->c);
    fourcolor__release(&run->memory, state);
}

static fourcolor_status prepare(whole *state)
{
    const fc_task *task = state->task;
    FC_TRY(fourcolor__ground_build(task, &state->ground));
    state->share = fourcolor__share_of(&state->ground.terms, task->shard, task->shards);
    state->c = fourcolor__allocate(&task->run->memory, state->share.count, sizeof *state->c);
    if (!state->c) {
        return fc_memory_failure(&task->run->memory);
    }
    for (uint32_t i = 0; i < state->share.count; i++) {
        state->c[i] = FC_ANY_TERM;
    }
    return guess_hardness(state);
}

static fourcolor_status open_whole(const fc_task *task, void **opened)
{
    whole *state = fourcolor__allocate_zeroed(&task->run->memory, 1, sizeof *state);
    if (!state) {
        return fc_memory_failure(&task->run->memory);
    }
    state->task = task;
    state->work_power = FC_WIDTH_POWER;
    const fourcolor_status status = prepare(state);
    if (status != FOURCOLOR_OK) {
        close_whole(state);
        return status;
    }
    *opened = state;
    return FOURCOLOR_OK;
}

static const char *refuse_whole(const fc_task *task)
{
    const char *refusal = fourcolor__flow_refusal(task);
    const uint32_t most = task->target_count > 0 ? FC_MOST_SKETCH_VERTICES : FC_MOST_TABLE_VERTICES;
    return refusal || task->problem->vertex_count <= most
               ? refusal
               : "the graph is too large for tables of all of it";
}

typedef struct forecast {
    const struct grade *grade;
    double table_work, recursion_work, width;
} forecast;

/* What one grade gives for all shards together, with `most_work` for this shard. */
static forecast forecast_for(const whole *state, const struct grade *grade, double width,
                             double most_work)
{
    const double shards = state->task->shards;
    const double tables =
        shards * fourcolor__tables_work(state->ground.host.vertex_count, &grade->effort);
    const double exhaustive = fc_max(fc_exhaustive_work(state->task), 4 * state->last_work);
    const double usual = pow(state->hardness / width, 1 / state->work_power);
    const bool is_untried_sketch = grade->effort.threshold > 0 && state->last_work == 0;
    const double least =
        LEAST_WORK *
        (is_untried_sketch ? fc_clamp(pow(SKETCH_WIDTH / width, 3.5), (fc_interval){1, 1e3}) : 1);
    const double needed = grade->handicap * (fc_min(usual, exhaustive) + least);
    const double work = fc_min(needed, fc_max(shards * most_work - tables, 0.1 * tables));
    return (forecast){grade, tables, work, width * pow(needed / work, state->work_power)};
}

static bool applies(const whole *state, const struct grade *grade)
{
    return grade->effort.threshold > 0 ? !is_count(state)
                                       : state->ground.host.vertex_count <= FC_MOST_TABLE_VERTICES;
}

/* The grade that fits the memory and ends narrowest, or soonest among those that reach the width.
 */
static forecast best_forecast(const whole *state, double width, double most_work)
{
    const size_t left = fourcolor__memory_left(&state->task->run->memory);
    forecast best = {NULL, INFINITY, INFINITY, INFINITY};
    for (const struct grade *grade = GRADES; grade < GRADES + sizeof GRADES / sizeof *GRADES;
         grade++) {
        const forecast next = forecast_for(state, grade, width, most_work);
        const bool is_sooner =
            next.table_work + next.recursion_work < best.table_work + best.recursion_work;
        const bool is_affordable = !best.grade || next.table_work < most_work * state->task->shards;
        if (applies(state, grade) &&
            fourcolor__stages_bytes(&state->ground, &grade->effort) <= left && is_affordable &&
            (next.width < best.width || (next.width == best.width && is_sooner))) {
            best = next;
        }
    }
    return best;
}

static fourcolor_status plan_whole(void *context, const fc_goal *goal, const fc_answer *so_far,
                                   fc_plan *plan)
{
    (void)so_far;
    whole *state = context;
    *plan = (fc_plan){.work = INFINITY, .split = FC_TERMS_SPLIT};
    if (state->is_spent) {
        plan->obstacle = "rounding keeps the flow method's interval from narrowing further";
        return FOURCOLOR_OK;
    }
    state->goal = *goal;
    if (is_count(state) ? state->ground.terms.count == 0 : state->ground.host.sink_count == 0) {
        plan->work = plan->pass_work = 1e-7;
        state->grade = NULL;
        return FOURCOLOR_OK;
    }
    const double width = goal->relative ? goal->width / 6 : goal->width;
    const forecast full = best_forecast(state, width, INFINITY);
    const forecast next = best_forecast(state, width, goal->pass_work);
    plan->bytes = (double)fourcolor__stages_bytes(&state->ground,
                                                  &(full.grade ? full.grade : GRADES)->effort);
    if (full.grade) {
        plan->work = full.table_work + full.recursion_work;
        plan->pass_work = (next.table_work + next.recursion_work) / state->task->shards;
        plan->pass_width = next.width / state->task->shards;
        state->grade = next.grade;
        state->goal.pass_work = fc_pass_allowance(state->task, goal, plan->pass_work);
    }
    return FOURCOLOR_OK;
}

static void measure_hardness(whole *state, double width, double recursion_work, double work_power)
{
    const double shards = state->task->shards;
    state->last_work = recursion_work;
    state->work_power = work_power > 0 ? work_power : state->work_power;
    state->hardness =
        shards * width *
        pow(LONG_STEP * shards * recursion_work / state->grade->handicap, state->work_power);
}

static fourcolor_status count_pass(whole *state, fc_answer *answer)
{
    fourcolor_status status = FOURCOLOR_OK;
    fc_staged_count count = {.ground = &state->ground,
                             .share = &state->share,
                             .width = 0.999 * state->goal.width / state->task->shards,
                             .most_work = state->goal.pass_work,
                             .c = state->c,
                             .is_spent = true};
    if (state->grade) {
        count.effort = state->grade->effort;
        status = fourcolor__count_in_stages(state->task->run, &count);
    }
    fc_product product = FC_EMPTY_PRODUCT;
    for (uint32_t i = 0; i < state->share.count; i++) {
        fourcolor__product_times(&product, fc_term_factor(state->c[i]));
    }
    fourcolor__narrow_to_share(answer, &state->share, &product);
    state->is_spent = count.is_spent;
    if (state->grade) {
        measure_hardness(state, fc_width(answer->ln), count.recursion_work, count.work_power);
    }
    return status;
}

typedef struct marginal_pass {
    const whole *state;
    fc_answer *answer;
    fc_region region;
    fc_tables tables;
    fc_recursion recursion;
    fc_marginal_effort *efforts; /* by target */
} marginal_pass;

/* A lone target has all the workers to itself. */
static fourcolor_status marginal_job(void *context, size_t target, unsigned worker)
{
    const marginal_pass *pass = context;
    const fc_task *task = pass->state->task;
    fc_recursion recursion = pass->recursion;
    if (task->target_count > 1) {
        recursion.workers = 1;
        recursion.deleted += worker * recursion.deleted_stride;
    }
    const uint32_t vertex = pass->region.place[task->first_target + target] - 1;
    return fourcolor__narrow_marginal(&recursion, vertex, &pass->efforts[target], pass->answer,
                                      target);
}

static fourcolor_status narrow_marginals(whole *state, marginal_pass *pass)
{
    const fc_task *task = state->task;
    fc_run *run = task->run;
    const uint32_t vertices = state->ground.host.vertex_count;
    pass->efforts = fourcolor__allocate(&run->memory, task->target_count, sizeof *pass->efforts);
    if (!pass->efforts) {
        return fc_memory_failure(&run->memory);
    }
    FC_TRY(fourcolor__region_reserve(run, &state->ground, vertices, &pass->region));
    FC_TRY(fourcolor__tables_reserve(run, vertices, &state->grade->effort, &pass->tables));
    fourcolor__region_around_vertex(&pass->region, task->first_target, vertices);
    FC_TRY(fourcolor__tables_build(run, run->threads, &pass->region, &state->grade->effort, NULL,
                                   &pass->tables));
    FC_TRY(fourcolor__recursion_open(run, run->threads, &pass->tables, &pass->recursion));
    const fc_goal *goal = &state->goal;
    const double most_work = fourcolor__work_per_target(pass->answer, task->target_count, goal);
    for (uint32_t i = 0; i < task->target_count; i++) {
        pass->efforts[i] = (fc_marginal_effort){
            .width = goal->width, .most_work = most_work, .relative = goal->relative};
    }
    FC_TRY(
        fourcolor__run_jobs(run, pass->recursion.workers, task->target_count, marginal_job, pass));
    double widest = 0;
    double work_power = 0;
    double work = 0;
    for (uint32_t i = 0; i < task->target_count; i++) {
        const double width = fourcolor__marginal_width(pass->answer, i, false);
        work_power = width > widest ? pass->efforts[i].work_power : work_power;
        widest = fc_max(widest, width);
        work += pass->efforts[i].work;
        state->is_spent |= pass->efforts[i].is_spent;
    }
    measure_hardness(state, widest, work, work_power);
    return FOURCOLOR_OK;
}

static fourcolor_status pass_whole(void *context, fc_answer *answer)
{
    whole *state = context;
    fc_run *run = state->task->run;
    if (is_count(state)) {
        return count_pass(state, answer);
    }
    if (state->ground.host.sink_count == 0) {
        fourcolor__narrow_to_quarters(answer, state->task->target_count);
        return FOURCOLOR_OK;
    }
    marginal_pass pass = {.state = state, .answer = answer, .recursion = {.run = run}};
    const fourcolor_status status = narrow_marginals(state, &pass);
    fourcolor__recursion_close(&pass.recursion);
    fourcolor__tables_release(run, &pass.tables);
    fourcolor__region_release(run, &pass.region);
    fourcolor__release(&run->memory, pass.efforts);
    return status;
}

const fc_method fourcolor__flow_whole = {FOURCOLOR_FLOW, false,      refuse_whole, open_whole,
                                         plan_whole,     pass_whole, close_whole};
