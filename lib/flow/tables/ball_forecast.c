#include "flow/tables/ball_forecast.h"

#include "flow/tables/likeness.h"
#include "support/jobs.h"

enum { SOLVED_SAMPLES = 6, SORTED_SAMPLES = 256, LIST_SAMPLES = 64, LOW_RUNG = 2, HIGH_RUNG = 4 };
/* The lower rungs, and the classes that are rare, add this much to the last rung's work. */
static const double LADDER_OVERHEAD = 1.8;
/* A guess at the width once a ball is the whole graph, and at its fall on each further rung. */
static const double WHOLE_WIDTH = 0.1;
static const double WHOLE_RATIO = 0.7;
static const double VERTEX_WORK = 1e-7;
/* No count takes less, as ordering and sorting the terms is most of it. */
static const double COUNTED_VERTEX_WORK = 3e-6;
/* The smallest balls cost more to sort than their size says. */
static const double SORTED_TERM_WORK = 1.2e-6;
/* For each vertex. Only in a bipartite graph does the survey need no pushes. */
static const double SURVEY_WORK = 1e-5, PUSHING_WORK = 1e-4;
/* Among dense sinks the samples are slow, and so are the balls. */
static const double DENSE_WORK = 2;

/* Spread by the golden ratio, so that no period of a lattice is favoured. */
static uint32_t sample(uint32_t index, uint32_t count)
{
    return (uint32_t)((uint64_t)((index + 1) * UINT32_C(0x9e3779b9)) * count >> 32);
}

static bool has_dense_sinks(const fc_problem *problem)
{
    unsigned short_lists = 0;
    for (uint32_t i = 0; i < LIST_SAMPLES; i++) {
        short_lists += fc_state_count(fc_list(problem, sample(i, problem->vertex_count))) < 4;
    }
    return short_lists > LIST_SAMPLES / 12;
}

double fourcolor__least_ball_work(const fc_task *task, bool is_bipartite)
{
    const double vertices = task->problem->vertex_count;
    const double base = task->target_count > 0 ? 0.02 + VERTEX_WORK * vertices
                                               : 0.3 + COUNTED_VERTEX_WORK * vertices;
    if (!task->problem->lists) {
        return base;
    }
    /* Among many targets the survey itself settles most, so it is worth a larger share. */
    const double margin = task->target_count > vertices / 2 ? 2 : 10;
    if (has_dense_sinks(task->problem)) {
        return DENSE_WORK + margin * PUSHING_WORK * vertices;
    }
    return base +
           margin * (is_bipartite ? SURVEY_WORK * vertices : PUSHING_WORK * (vertices + 1000));
}

typedef struct sampling {
    const fc_task *task;
    fc_region_pool pool;
    uint32_t largest;
    double widths[SOLVED_SAMPLES][2]; /* on the low rung and the high one */
} sampling;

static fourcolor_status sample_job(void *context, size_t job, unsigned worker)
{
    sampling *work = context;
    const fc_task *task = work->task;
    fc_region *region = &work->pool.regions[worker];
    const uint32_t index = (uint32_t)job / 2;
    fc_ball_solve solve = {.rung = job % 2 ? HIGH_RUNG : LOW_RUNG, .largest = work->largest};
    if (task->target_count == 0) {
        const uint32_t terms = region->ground->terms.count;
        fc_interval c = FC_ANY_TERM;
        FC_TRY(fourcolor__ball_term(task->run, region, sample(index, terms), 0, &solve, &c));
        work->widths[index][job % 2] = fc_term_width(c) * terms / SOLVED_SAMPLES;
        return FOURCOLOR_OK;
    }
    fc_task lone = *task;
    lone.first_target += sample(index, task->target_count);
    fc_interval probability[4] = {{0, 1}, {0, 1}, {0, 1}, {0, 1}};
    double estimate[4];
    fc_answer answer = {.probability = probability, .estimate = estimate};
    const fc_goal goal = {0};
    FC_TRY(fourcolor__ball_marginal(&lone, 1, region, 0, &goal, &solve, &answer));
    work->widths[index][job % 2] = fourcolor__marginal_width(&answer, 0, false);
    return FOURCOLOR_OK;
}

/* A count's width is the sum over its terms, and that of marginals is the widest. */
static fourcolor_status sample_widths(sampling *work, fc_ball_model *model)
{
    const uint32_t targets = work->task->target_count;
    const size_t count = targets > 0 && targets < SOLVED_SAMPLES ? targets : SOLVED_SAMPLES;
    FC_TRY(fourcolor__run_jobs(work->task->run, work->pool.workers, 2 * count, sample_job, work));
    double all[2] = {0x1p-50, 0x1p-50};
    for (size_t job = 0; job < 2 * count; job++) {
        const double width = work->widths[job / 2][job % 2];
        all[job % 2] = targets == 0 ? all[job % 2] + width : fc_max(all[job % 2], width);
    }
    model->width = all[1];
    model->ratio =
        fc_clamp(pow(all[1] / all[0], 1.0 / (HIGH_RUNG - LOW_RUNG)), (fc_interval){0.25, 0.9});
    return FOURCOLOR_OK;
}

/*
 * Widths fall about as the work grows, so a class earns work by the root of its share of the terms.
 * The sampled terms that are like no other tell how many classes were not seen.
 */
static double equivalent_solves(const uint32_t *group, uint32_t count, uint32_t terms)
{
    uint32_t members[SORTED_SAMPLES] = {0};
    for (uint32_t i = 0; i < count; i++) {
        members[group[i]]++;
    }
    double lone = 0;
    double roots = 0;
    for (uint32_t i = 0; i < count; i++) {
        lone += members[i] == 1 ? 1.0 / count : 0;
        roots += members[i] > 1 ? sqrt((double)members[i] / count) : 0;
    }
    roots += lone * sqrt(fc_max(count, terms * lone));
    return roots * roots;
}

static fourcolor_status sample_classes(const fc_task *task, fc_region *region, fc_ball_model *model)
{
    const uint32_t terms = region->ground->terms.count;
    const uint32_t count = terms < SORTED_SAMPLES ? terms : SORTED_SAMPLES;
    uint32_t sampled[SORTED_SAMPLES];
    uint32_t group[SORTED_SAMPLES];
    for (uint32_t i = 0; i < count; i++) {
        sampled[i] = count == terms ? i : sample(i, terms);
    }
    fc_sorter sorter;
    fourcolor_status status = fourcolor__sorter_open(task->run, region->capacity, count, &sorter);
    for (unsigned rung = 0; status == FOURCOLOR_OK && rung < FC_SORTED_RUNGS; rung++) {
        uint32_t groups = 0;
        status = fourcolor__sort_terms(&sorter, region, 1, sampled, count,
                                       fourcolor__ball_size(rung, model->largest), group, &groups);
        if (status == FOURCOLOR_OK) {
            model->solves[rung] =
                fc_min(task->shards * equivalent_solves(group, count, terms), terms);
        }
    }
    fourcolor__sorter_close(&sorter);
    model->sorted = terms;
    return status;
}

fourcolor_status fourcolor__ball_model(const fc_task *task, const fc_ground *ground,
                                       uint32_t largest, fc_ball_model *model)
{
    const bool is_count = task->target_count == 0;
    *model = (fc_ball_model){.largest = largest,
                             .width = 0x1p-50,
                             .ratio = 0.5,
                             .last_rung = largest == ground->host.vertex_count ? 0 : INFINITY,
                             .floor = VERTEX_WORK * ground->host.vertex_count};
    while (isfinite(model->last_rung) &&
           fourcolor__ball_size((unsigned)model->last_rung, largest) < largest) {
        model->last_rung++;
    }
    if (is_count ? ground->terms.count == 0 : ground->host.sink_count == 0) {
        return FOURCOLOR_OK;
    }
    if (largest == 0) {
        return FOURCOLOR_MEMORY_LIMIT;
    }
    for (unsigned rung = 0; rung < FC_SORTED_RUNGS; rung++) {
        model->solves[rung] = is_count ? ground->terms.count : task->target_count;
    }
    if (ground->host.vertex_count <= fourcolor__ball_size(HIGH_RUNG, UINT32_MAX)) {
        model->width = WHOLE_WIDTH; /* samples would cost as much as the answer */
        return FOURCOLOR_OK;
    }
    sampling work = {.task = task, .largest = largest};
    const uint32_t size = fourcolor__ball_size(FC_SORTED_RUNGS - 1, largest);
    fourcolor_status status =
        fourcolor__pool_open(task->run, ground, size, SOLVED_SAMPLES, &work.pool);
    if (status == FOURCOLOR_OK) {
        status = sample_widths(&work, model);
    }
    if (status == FOURCOLOR_OK && is_count) {
        status = sample_classes(task, work.pool.regions, model);
    }
    fourcolor__pool_close(task->run, &work.pool);
    return status;
}

static double work_on(const fc_ball_model *model, unsigned rung)
{
    const double sorting = FC_KEY_WORK * model->sorted * fourcolor__ball_size(rung, model->largest);
    const double solves = model->solves[rung < FC_SORTED_RUNGS ? rung : FC_SORTED_RUNGS - 1];
    return model->floor + SORTED_TERM_WORK * model->sorted +
           LADDER_OVERHEAD * (sorting + solves * fourcolor__ball_work(rung, model->largest));
}

double fourcolor__ball_forecast(const fc_ball_model *model, double width)
{
    const double usual = HIGH_RUNG + log(width / model->width) / log(model->ratio);
    const double without_exits =
        model->last_rung + fc_max(log(width / WHOLE_WIDTH) / log(WHOLE_RATIO), 0);
    const double rung = fc_clamp(fc_min(usual, without_exits), (fc_interval){0, 100});
    const double below = work_on(model, (unsigned)rung);
    return below * pow(work_on(model, (unsigned)rung + 1) / below, rung - floor(rung));
}

double fourcolor__ball_reach(const fc_ball_model *model, double work)
{
    if (work < work_on(model, 0)) {
        return INFINITY;
    }
    unsigned rung = 0;
    while (rung < FC_RUNGS && work_on(model, rung + 1) <= work) {
        rung++;
    }
    return model->width * pow(model->ratio, (double)rung - HIGH_RUNG);
}
