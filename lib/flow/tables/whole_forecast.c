#include "flow/tables/whole_forecast.h"

#include "flow/tables/stages.h"

/* The handicaps are those of a random graph of 1000 vertices. */
static const struct grade {
    fc_table_effort effort;
    double handicap;
} GRADES[] = {
    {{.threshold = 4.5e-3F}, 1e5},
    {{.threshold = 9.5e-4F}, 1500},
    {{.threshold = 4.2e-4F}, 100},
    {{.threshold = 1e-4F}, 20},
    {{.settled = 6e-4F, .passes = 1, .lightness = 0.25F}, 45},
    {{.settled = 4e-4F, .passes = 2, .lightness = 0.25F}, 14},
    {{.settled = 2e-4F, .passes = 2, .lightness = 0.1F}, 7.5},
    {{.settled = 5e-5F, .passes = 2, .lightness = 0.03F}, 2.2},
    {{.settled = 2e-5F, .passes = 2, .lightness = 0.01F}, 1.2},
    {{.settled = 1e-5F, .passes = 3, .lightness = 0.004F}, 0.9},
    {{.settled = 2e-4F, .passes = 2, .lightness = 0.1F, .by_parity = true}, 3},
    {{.settled = 5e-5F, .passes = 2, .lightness = 0.03F, .by_parity = true}, 1},
    {{.settled = 2e-5F, .passes = 3, .lightness = 0.015F, .by_parity = true}, 0.55},
    {{.settled = 1e-5F, .passes = 3, .lightness = 0.005F, .by_parity = true}, 0.5},
};

/* No forecast is trusted to be below this, which keeps poor tables from saving a trifle. */
static const double LEAST_WORK = 5e-5;
/* Below this width a sketch's recursion grows like a higher power, whatever the graph. */
static const double SKETCH_WIDTH = 2e-3;
/* Steps are priced as in a ball. Those of a long pass take this many times as long. */
static const double LONG_STEP = 1.4;
/* Once its paths fill a small graph, the recursion narrows only like this power of the work. */
static const double CROWDED_POWER = 0.28;

enum { SAMPLES = 16, SAMPLE_SIZE = 40, WIDE_SAMPLE_SIZE = 100, HALVINGS = 10 };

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

static void guess_hardness(fc_whole_model *model, fc_region *region)
{
    const fc_task *task = model->task;
    const fc_host *host = &model->ground->host;
    const double vertices = host->vertex_count;
    double cycles = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        fourcolor__region_around_vertex(region, host->vertex_count * i / SAMPLES, SAMPLE_SIZE);
        cycles += (region->host.edge_count + 1.0 - region->host.vertex_count) / SAMPLES;
    }
    const double branching = fc_max(2 * host->edge_count / vertices - 2, 0.3);
    const double load = vertices * (cycles + 40 * fc_min(host->sink_count / vertices, 0.1));
    const double long_cycles = task->target_count == 0 ? 3e-4 + 0.06 / vertices : 0.125 / vertices;
    model->openness = 900 / fc_max(load, 900);
    model->hardness =
        (3e-9 * pow(load, 1.5) * confinement(region) + long_cycles) * pow(branching, 4);
    if (task->target_count > 0) {
        model->hardness *= 4 * pow(task->target_count, FC_WIDTH_POWER) / pow(vertices, 1.5);
    }
    if (task->target_count == 1) {
        model->hardness +=
            1e-4 * pow(nearness_of_sinks(region, task->first_target), FC_WIDTH_POWER);
    }
}

fourcolor_status fourcolor__whole_model(const fc_task *task, const fc_ground *ground,
                                        fc_whole_model *model)
{
    *model = (fc_whole_model){.task = task, .ground = ground, .work_power = FC_WIDTH_POWER};
    fc_region region;
    const fourcolor_status status =
        fourcolor__region_reserve(task->run, ground, WIDE_SAMPLE_SIZE, &region);
    if (status == FOURCOLOR_OK) {
        guess_hardness(model, &region);
    }
    fourcolor__region_release(task->run, &region);
    return status;
}

void fourcolor__whole_measure(fc_whole_model *model, const fc_whole_forecast *pass, double width,
                              double recursion_work, double work_power)
{
    const double shards = model->task->shards;
    model->last_work = recursion_work;
    model->work_power = work_power > 0 ? work_power : model->work_power;
    model->hardness = shards * width *
                      pow(LONG_STEP * shards * recursion_work / pass->handicap, model->work_power);
}

/* Good tables gain by lowering the bounds between far corners, which a small graph has few of. */
static double handicap_of(const fc_whole_model *model, const struct grade *grade)
{
    const fc_host *host = &model->ground->host;
    if (host->sink_count > 0) {
        return grade->handicap;
    }
    const double size = fc_clamp(0.2 * log(host->vertex_count / 6.0), (fc_interval){0.3, 1.1});
    return 0.45 * pow(grade->handicap / 0.45, size * (0.5 + 0.5 * model->openness));
}

/* Paths to sinks leave a width that grows with the cube of their density, and falls slowly. */
static double work_among_sinks(const fc_whole_model *model, double width)
{
    const fc_host *host = &model->ground->host;
    const double targets = model->task->target_count;
    const double vertices = host->vertex_count;
    const double after_a_second =
        pow(host->sink_count / vertices, 3) *
        (targets > 0 ? 5 : 0.6 * vertices * pow(fc_min(vertices / 1000, 1), 0.7));
    return fc_max(targets, 1) * pow(after_a_second / width, 4);
}

/* With a handicap of 1. */
static double recursion_work(const fc_whole_model *model, const fc_table_effort *effort,
                             double width)
{
    const double exhaustive = fc_max(fc_exhaustive_work(model->task), 4 * model->last_work);
    double usual = pow(model->hardness / width, 1 / model->work_power);
    double least = LEAST_WORK;
    if (model->last_work == 0 && effort->threshold > 0) {
        least *= fc_clamp(pow(SKETCH_WIDTH / width, 3.5), (fc_interval){1, 1e3});
    }
    if (model->last_work == 0 && model->task->target_count == 0) {
        const double roomy = 3e-7 * pow(fc_max(model->ground->host.vertex_count, 60), 3);
        usual *=
            pow(fc_max(usual / roomy, 1), model->openness * (FC_WIDTH_POWER / CROWDED_POWER - 1));
    }
    usual += model->last_work == 0 ? work_among_sinks(model, width) : 0;
    return fc_min(usual, exhaustive) + least;
}

/* What `work` leaves, where `width` would need more. It is at most what the usual power gives. */
static double width_after(const fc_whole_model *model, const fc_table_effort *effort, double width,
                          double work)
{
    const double shortfall = recursion_work(model, effort, width) / work;
    fc_interval range = {width, width * pow(shortfall, model->work_power)};
    for (unsigned i = 0; i < HALVINGS; i++) {
        const double middle = sqrt(range.lo) * sqrt(range.hi);
        *(recursion_work(model, effort, middle) > work ? &range.lo : &range.hi) = middle;
    }
    return range.hi;
}

/* Sinks outweigh the paths between sources, and in a bipartite graph the parity is known. */
static bool applies(const fc_whole_model *model, const fc_table_effort *effort)
{
    const fc_ground *ground = model->ground;
    if (effort->threshold > 0) {
        return model->task->target_count > 0;
    }
    return ground->host.vertex_count <= FC_MOST_TABLE_VERTICES &&
           (!effort->by_parity || (ground->host.sink_count == 0 && !ground->is_bipartite));
}

fc_whole_forecast fourcolor__whole_forecast(const fc_whole_model *model, double width,
                                            double most_work)
{
    const double shards = model->task->shards;
    const size_t left = fourcolor__memory_left(&model->task->run->memory);
    fc_whole_forecast best = {&GRADES->effort, 1, INFINITY, INFINITY};
    for (const struct grade *grade = GRADES; grade < GRADES + sizeof GRADES / sizeof *GRADES;
         grade++) {
        const fc_table_effort *effort = &grade->effort;
        const double tables = fourcolor__tables_work(model->ground->host.vertex_count, effort);
        if (!applies(model, effort) || fourcolor__stages_bytes(model->ground, effort) > left ||
            (isfinite(best.work) && tables >= most_work)) {
            continue;
        }
        const double handicap = handicap_of(model, grade);
        const double needed = handicap * recursion_work(model, effort, width);
        const double work = fc_min(needed, shards * fc_max(most_work - tables, 0.1 * tables));
        const fc_whole_forecast next = {
            effort, handicap, shards * tables + work,
            work < needed ? width_after(model, effort, width, work / handicap) : width};
        if (next.width < best.width || (next.width == best.width && next.work < best.work)) {
            best = next;
        }
    }
    return best;
}
