#include "flow/tables/survey.h"

#include "flow/tables/frozen.h"
#include "flow/tables/paths.h"
#include "support/jobs.h"

enum { NEAR_VERTICES = 300, JOB_VERTICES = 16, SPREAD_SWEEPS = 100 };
static const float NEAR_FINENESS = 0.125F;
static const float VAST_SPREAD = 0x1p20F;
static const float SCOUTING_THRESHOLD = 0.015F;

typedef struct surveying {
    fc_run *run;
    fc_pushing pushing;
    bool is_bipartite;
    float threshold;
    uint32_t slots;
    float *column; /* H, by slot */
    fc_pusher *pushers;
    float *scratch; /* by worker: its arrivals, then its residuals */
    unsigned workers;
} surveying;

static size_t worker_bytes(uint32_t vertices)
{
    return sizeof(fc_pusher) + 3 * (sizeof(fc_arrivals) + sizeof(float)) * vertices;
}

size_t fourcolor__survey_bytes(uint32_t vertices)
{
    return worker_bytes(vertices) + 15 * sizeof(float) * vertices + 7 * (size_t)FC_BLOCK_OVERHEAD;
}

double fourcolor__survey_work(uint32_t vertices, float threshold)
{
    const double near = fc_min(vertices, NEAR_VERTICES) * pow(NEAR_FINENESS, -0.85);
    return 6e-6 * vertices + 5.6e-8 * (vertices + near) * pow(threshold, -0.85);
}

/* One sweep of phi <- 1 + T phi, which finds the largest rise. */
static fourcolor_status sweep_spread(const surveying *state, bool writes, float *rise)
{
    const uint32_t *across = state->pushing.host->across;
    const float *step = state->pushing.survey->step;
    float *phi = state->pushing.spread;
    *rise = 0;
    for (uint32_t slot = 0; slot < state->slots; slot++) {
        if (fc_is_corner(across[slot])) {
            const uint32_t next = fc_next_slot(slot);
            const uint32_t previous = fc_previous_slot(slot);
            const float value =
                (1 + step[next] * phi[next] + step[previous] * phi[previous]) * FC_UPWARD;
            *rise = value - phi[across[slot]] > *rise ? value - phi[across[slot]] : *rise;
            phi[across[slot]] = writes && value < 1e4F ? value : phi[across[slot]];
        }
        FC_TRY(fc_poll_at(state->run, slot));
    }
    return FOURCOLOR_OK;
}

/* Where walk sums diverge there is no phi, and one that makes every bound trivial stands in. */
static fourcolor_status find_spread(surveying *state)
{
    float rise = 1;
    float *phi = state->pushing.spread;
    FC_TRY(fourcolor__fill(state->run, phi, 0, state->slots * sizeof(float)));
    for (unsigned sweep = 0; rise > 0.02F && sweep < SPREAD_SWEEPS; sweep++) {
        FC_TRY(sweep_spread(state, true, &rise));
    }
    FC_TRY(sweep_spread(state, false, &rise));
    for (uint32_t slot = 0; slot < state->slots; slot++) {
        phi[slot] = rise < 0.9F ? phi[slot] / (0.999F - rise) : VAST_SPREAD;
        FC_TRY(fc_poll_at(state->run, slot));
    }
    return FOURCOLOR_OK;
}

static fourcolor_status push_job(void *context, size_t job, unsigned worker)
{
    const surveying *state = context;
    const uint32_t count = state->pushing.host->vertex_count;
    for (uint32_t v = (uint32_t)job * JOB_VERTICES; v < (job + 1) * JOB_VERTICES && v < count;
         v++) {
        const bool is_near = state->pushing.survey->sketch.cells && v < NEAR_VERTICES;
        fourcolor__push_around(&state->pushing, &state->pushers[worker], v,
                               is_near ? NEAR_FINENESS * state->threshold : state->threshold);
    }
    return FOURCOLOR_OK;
}

static fourcolor_status push_everywhere(surveying *state)
{
    const size_t jobs = (state->pushing.host->vertex_count + JOB_VERTICES - 1) / JOB_VERTICES;
    return state->is_bipartite && !state->pushing.survey->sketch.cells
               ? FOURCOLOR_OK
               : fourcolor__run_jobs(state->run, state->workers, jobs, push_job, state);
}

static double repulsion(const surveying *state, uint32_t corner, double between)
{
    const float *to_sink = state->pushing.survey->to_sink;
    return (state->is_bipartite ? 0 : between) +
           (double)to_sink[fc_next_slot(corner)] * to_sink[fc_previous_slot(corner)];
}

static fourcolor_status sum_paths_to_sinks(const surveying *state)
{
    const fc_survey *survey = state->pushing.survey;
    return fourcolor__sum_paths(state->run, state->pushing.host, survey->step, NULL, 1,
                                survey->to_sink);
}

/* From the short cycles that a coarse push finds, with an allowance for the others. */
static fourcolor_status guess_steps(surveying *state)
{
    const fc_host *host = state->pushing.host;
    const fc_survey *survey = state->pushing.survey;
    for (uint32_t slot = 0; slot < state->slots; slot++) {
        survey->step[slot] = fc_step(host, slot, 0.05);
        survey->to_sink[slot] = fc_is_sink(host->across[slot]) ? 1 : 0;
        FC_TRY(fc_poll_at(state->run, slot));
    }
    surveying scouting = *state;
    scouting.pushing.survey = &(fc_survey){.step = survey->step};
    scouting.threshold = SCOUTING_THRESHOLD;
    FC_TRY(push_everywhere(&scouting));
    FC_TRY(sum_paths_to_sinks(state));
    for (uint32_t corner = 0; corner < state->slots; corner++) {
        const double between =
            1.3 * state->pushing.pushed_between[corner] + 0.03 + 25 * state->threshold;
        survey->step[corner] =
            fc_step(host, corner, 1.15 * repulsion(state, corner, between) + 0.002);
        FC_TRY(fc_poll_at(state->run, corner));
    }
    return FOURCOLOR_OK;
}

/* Lowers the steps if they prove admissible, and otherwise raises them. */
static fourcolor_status certify_steps(surveying *state, unsigned attempt, bool *hold)
{
    const fc_host *host = state->pushing.host;
    float *step = state->pushing.survey->step;
    const float *between = state->pushing.between;
    FC_TRY(sum_paths_to_sinks(state));
    FC_TRY(find_spread(state));
    FC_TRY(push_everywhere(state));
    *hold = true;
    for (uint32_t corner = 0; corner < state->slots; corner++) {
        *hold &= step[corner] >= fc_step(host, corner, repulsion(state, corner, between[corner]));
        FC_TRY(fc_poll_at(state->run, corner));
    }
    for (uint32_t corner = 0; corner < state->slots; corner++) {
        const double found = repulsion(state, corner, between[corner]);
        step[corner] = fc_step(host, corner, *hold ? found : fc_ample_repulsion(found, attempt));
        FC_TRY(fc_poll_at(state->run, corner));
    }
    return FOURCOLOR_OK;
}

/* The certified steps are lower than those of the pushes, and so are their S and phi. */
static fourcolor_status finish_sketch(surveying *state)
{
    const fc_survey *survey = state->pushing.survey;
    const uint32_t *across = state->pushing.host->across;
    FC_TRY(sum_paths_to_sinks(state));
    FC_TRY(find_spread(state));
    for (uint32_t slot = 0; slot < state->slots; slot++) {
        survey->sketch.spread[slot] =
            fc_is_corner(across[slot]) ? fc_spread_to(&state->pushing, across[slot]) : 0;
        FC_TRY(fc_poll_at(state->run, slot));
    }
    return fourcolor__survey_frozen(state->run, &state->pushing, state->column);
}

static fourcolor_status run_survey(surveying *state)
{
    fc_memory *memory = &state->run->memory;
    const fc_survey *survey = state->pushing.survey;
    if (!state->column || !state->pushing.between || !state->pushing.pushed_between ||
        !state->pushing.overlap || !state->pushing.spread) {
        return fc_memory_failure(memory);
    }
    state->workers =
        fourcolor__workers(state->run, worker_bytes(state->slots / 3) + FC_BLOCK_OVERHEAD);
    state->pushers = fourcolor__allocate(memory, state->workers, sizeof(fc_pusher));
    const size_t floats = 4 * (size_t)state->slots;
    state->scratch = fourcolor__allocate(memory, state->workers, floats * sizeof(float));
    if (!state->pushers || !state->scratch) {
        return fc_memory_failure(memory);
    }
    for (unsigned i = 0; i < state->workers; i++) {
        float *scratch = state->scratch + i * floats;
        state->pushers[i].at = (fc_arrivals *)scratch;
        state->pushers[i].residual = scratch + 3 * (size_t)state->slots;
        FC_TRY(fourcolor__fill(state->run, scratch, 0, floats * sizeof(float)));
    }
    FC_TRY(fourcolor__fill(state->run, state->pushing.between, 0, state->slots * sizeof(float)));
    FC_TRY(fourcolor__fill(state->run, state->pushing.pushed_between, 0,
                           state->slots * sizeof(float)));
    FC_TRY(fourcolor__fill(state->run, state->pushing.spread, 0, state->slots * sizeof(float)));
    FC_TRY(guess_steps(state));
    bool hold = false;
    for (unsigned attempt = 0; !hold; attempt++) {
        FC_TRY(certify_steps(state, attempt, &hold));
    }
    return survey->sketch.cells ? finish_sketch(state) : FOURCOLOR_OK;
}

fourcolor_status fourcolor__survey(fc_run *run, const fc_host *host, bool is_bipartite,
                                   float threshold, const fc_survey *survey)
{
    surveying state = {.run = run,
                       .pushing = {.host = host, .survey = survey},
                       .is_bipartite = is_bipartite,
                       .threshold = threshold,
                       .slots = 3 * host->vertex_count};
    float **const columns[] = {&state.column, &state.pushing.between, &state.pushing.pushed_between,
                               &state.pushing.overlap, &state.pushing.spread};
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++) {
        *columns[i] = fourcolor__allocate(&run->memory, state.slots, sizeof(float));
    }
    const fourcolor_status status = run_survey(&state);
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++) {
        fourcolor__release(&run->memory, *columns[i]);
    }
    fourcolor__release(&run->memory, state.pushers);
    fourcolor__release(&run->memory, state.scratch);
    return status;
}
