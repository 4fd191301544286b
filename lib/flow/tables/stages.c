#include "flow/tables/stages.h"

/* A trial for this share of the tables' work tells where the width lies and what it will cost. */
static const double TRIAL_SHARE = 0.3;
/* So does one that comes this close to the goal. */
static const double TRIAL_SLACK = 12;
static const double MOST_STAGES = 16;

typedef struct staging {
    fc_run *run;
    fc_staged_count *count;
    fc_region region;
    fc_tables tables;
    fc_recursion recursion;
    fc_query *queries;
    float *steps;  /* by the ground's corner, from the last stage */
    uint32_t next; /* the first of the share's terms that is still to do */
    double width_left, work_left;
    double stages_left;
} staging;

size_t fourcolor__stages_bytes(const fc_ground *ground, const fc_table_effort *effort)
{
    const uint32_t vertices = ground->host.vertex_count;
    return fourcolor__tables_bytes(vertices, effort) + fourcolor__region_bytes(ground, vertices) +
           fourcolor__recursion_bytes(vertices) + 3 * sizeof(float) * vertices +
           3 * sizeof(fc_query) * ground->terms.count + 2 * (size_t)FC_BLOCK_OVERHEAD;
}

static fourcolor_status build_tables(staging *state)
{
    const fc_staged_count *count = state->count;
    fourcolor__region_left_at(&state->region, fc_share_term(count->share, state->next));
    fourcolor__recursion_close(&state->recursion);
    FC_TRY(fourcolor__tables_build(state->run, state->run->threads, &state->region, &count->effort,
                                   state->next > 0 ? state->steps : NULL, &state->tables));
    for (uint32_t corner = 0; corner < 3 * state->region.host.vertex_count; corner++) {
        state->steps[state->region.origin[corner]] = state->tables.step[corner];
    }
    state->work_left -= state->tables.work;
    return fourcolor__recursion_open(state->run, state->run->threads, &state->tables,
                                     &state->recursion);
}

/* Keeps what was found even after a stop. */
static fourcolor_status refine_terms(staging *state, fc_refinement *refinement, double width,
                                     double most_work)
{
    const size_t each = fc_queries_per_term(&state->region);
    const double before = refinement->work;
    const fourcolor_status status = fourcolor__refine(refinement, width, before + most_work);
    for (size_t i = 0; i < refinement->count / each; i++) {
        fc_interval *c = &state->count->c[state->next + i];
        *c = fc_intersect(*c, fourcolor__term_value(&state->region, state->queries + i * each));
    }
    state->work_left -= refinement->work - before;
    state->count->recursion_work += refinement->work - before;
    return status;
}

/* Takes terms until they hold this part of the trial's width, and returns their queries' number. */
static size_t stage_length(const staging *state, const fc_refinement *trial, double width)
{
    const size_t each = fc_queries_per_term(&state->region);
    size_t length = 0;
    for (; length < trial->count && width > 0; length += each) {
        width -= fourcolor__queries_width(state->queries + length, each);
    }
    return length;
}

static fourcolor_status run_trial(staging *state, fc_refinement *trial)
{
    const double most_work = state->work_left / 50;
    FC_TRY(refine_terms(state, trial, TRIAL_SLACK * state->width_left, most_work));
    return refine_terms(state, trial, state->width_left,
                        fc_min(TRIAL_SHARE * state->tables.work - trial->work, most_work));
}

/* With s stages, stale tables add about 1/s of the work. Deep levels gain less than the trial's. */
static double stages_that_pay(const staging *state, const fc_refinement *trial, double width)
{
    const double growth = pow(width / state->width_left, 1 / fc_max(0.7 * trial->work_power, 0.3));
    const double needed = fc_max(fc_min(trial->level_work * growth, state->work_left), 0);
    return (0.4 + state->count->openness) * sqrt(needed / state->tables.work);
}

/* What later terms keep of their width once they have tables of their own. */
static double later_discount(const staging *state)
{
    const double vertices = state->region.host.vertex_count;
    return (0.95 - 0.3 * state->count->openness) * vertices / (vertices + 60);
}

static fourcolor_status run_stage(staging *state)
{
    const fc_share *share = state->count->share;
    FC_TRY(build_tables(state));
    const size_t each = fc_queries_per_term(&state->region);
    fc_refinement refinement = {.recursion = &state->recursion,
                                .queries = state->queries,
                                .count = each * (share->count - state->next)};
    for (uint32_t i = state->next; i < share->count; i++) {
        fourcolor__term_queries(&state->region, fc_share_term(share, i),
                                state->queries + each * (i - state->next));
    }
    FC_TRY(run_trial(state, &refinement));
    const double all = fourcolor__queries_width(state->queries, refinement.count);
    const double stages = fc_min(stages_that_pay(state, &refinement, all), state->stages_left);
    state->stages_left = stages - 1;
    double part = 1;
    if (stages > 1.5 && all > 0) {
        const size_t length = stage_length(state, &refinement, all / stages);
        const double own = fourcolor__queries_width(state->queries, length);
        part = own / (own + later_discount(state) * (all - own));
        refinement.level_work *= own / all;
        refinement.count = length;
    }
    FC_TRY(refine_terms(state, &refinement, part * state->width_left, part * state->work_left));
    const double reached = fourcolor__queries_width(state->queries, refinement.count);
    state->width_left -= fc_min(reached, part * state->width_left);
    if (state->next == 0) {
        state->count->work_power = refinement.work_power;
    }
    state->count->is_spent &= refinement.is_spent;
    state->next += (uint32_t)(refinement.count / each);
    return FOURCOLOR_OK;
}

static fourcolor_status run_stages(staging *state)
{
    fc_memory *memory = &state->run->memory;
    const fc_staged_count *count = state->count;
    const uint32_t vertices = count->ground->host.vertex_count;
    FC_TRY(fourcolor__region_reserve(state->run, count->ground, vertices, &state->region));
    FC_TRY(fourcolor__tables_reserve(state->run, vertices, &count->effort, &state->tables));
    state->queries = fourcolor__allocate(memory, count->share->count, 3 * sizeof(fc_query));
    state->steps = fourcolor__allocate(memory, vertices, 3 * sizeof(float));
    if (!state->queries || !state->steps) {
        return fc_memory_failure(memory);
    }
    while (state->next < count->share->count) {
        FC_TRY(run_stage(state));
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__count_in_stages(fc_run *run, fc_staged_count *count)
{
    staging state = {.run = run,
                     .count = count,
                     .recursion = {.run = run},
                     .width_left = count->width,
                     .work_left = count->most_work,
                     .stages_left = MOST_STAGES};
    count->recursion_work = 0;
    count->is_spent = true;
    const fourcolor_status status = run_stages(&state);
    fourcolor__recursion_close(&state.recursion);
    fourcolor__tables_release(run, &state.tables);
    fourcolor__region_release(run, &state.region);
    fourcolor__release(&run->memory, state.queries);
    fourcolor__release(&run->memory, state.steps);
    return status;
}
