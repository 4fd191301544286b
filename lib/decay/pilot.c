#include "decay/pilot.h"

#include "decay/pair.h"

static void begin(fc_pilot *pilot, uint32_t samples)
{
    *pilot = (fc_pilot){.sample_count = samples, .step = 1, .spent = pilot->spent};
}

/* The first terms of a count see the densest graph and matter most, so more of them are drawn. */
void fourcolor__pilot_spread(fc_pilot *pilot, const fc_task *task)
{
    const bool is_count = task->target_count == 0;
    const uint32_t queries = is_count ? task->problem->vertex_count : task->target_count;
    const uint32_t samples = queries < FC_PILOT_SAMPLES ? queries : FC_PILOT_SAMPLES;
    const double skewed = is_count ? queries - samples : 0;
    begin(pilot, samples);
    double from = 0;
    for (uint32_t i = 0; i < samples; i++) {
        const double share = (i + 1.0) / samples;
        const double to = (queries - skewed) * share + skewed * share * share;
        pilot->vertices[i] = (is_count ? 0 : task->first_target) + (uint32_t)(0.5 * (from + to));
        pilot->weights[i] = (to - from) / queries;
        from = to;
    }
}

void fourcolor__pilot_follow(fc_pilot *pilot, uint32_t vertex)
{
    begin(pilot, 1);
    pilot->vertices[0] = vertex;
    pilot->weights[0] = 1;
}

/* Steps lengthen where a level adds little work, as on paths and ladders. */
static void add_point(fc_pilot *pilot, int32_t depth, fc_outlook point, double work)
{
    double growth = 2;
    if (pilot->point_count > 0) {
        const fc_outlook last = pilot->points[pilot->point_count - 1];
        point = (fc_outlook){fc_min(point.width, last.width), fc_max(point.work, last.work)};
        pilot->is_settled = point.width < FC_ROUNDING_WIDTH && point.width >= 0.99 * last.width;
        growth = point.work / last.work;
        if (growth < 1.3 && pilot->step <= depth / 4) {
            pilot->step *= 2;
            growth *= growth;
        } else if (growth > 4 && pilot->step > 1) {
            pilot->step /= 2;
            growth = sqrt(growth);
        }
    }
    pilot->depths[pilot->point_count] = depth;
    pilot->points[pilot->point_count++] = point;
    pilot->next_work = pilot->point_count < FC_PILOT_POINTS ? work * growth : INFINITY;
}

fourcolor_status fourcolor__pilot_extend(fc_pilot *pilot, const fc_engine *engine, int32_t limit,
                                         double allowance)
{
    const double next =
        pilot->point_count > 0 ? (double)pilot->depths[pilot->point_count - 1] + pilot->step : 0;
    const int32_t depth = (int32_t)fc_min(next, limit);
    const uint32_t samples = pilot->sample_count;
    pilot->least_growth =
        pow(fc_max(fc_branching(engine->task->problem), 1), engine->recursion->least_growth);
    fc_block blocks[FC_PILOT_SAMPLES];
    for (uint32_t i = 0; i < samples; i++) {
        blocks[i] =
            (fc_block){.first = pilot->vertices[i], .count = 1, .depth = -1, .wanted = depth};
    }
    const fc_batch batch = {.blocks = blocks,
                            .block_count = samples,
                            .load = {depth, pilot->next_work / samples, pilot->next_work},
                            .allowance = allowance * fc_min(8.0 / samples, 1)};
    FC_TRY(fourcolor__run_batch(engine, &batch));
    /* Scratch space is cleared for each point. */
    pilot->spent += 2e-6 + 3e-10 * engine->task->problem->vertex_count;
    fc_outlook point = {0};
    bool is_cut_off = false;
    double work = 0;
    for (uint32_t i = 0; i < samples; i++) {
        const fc_tally *tally = &blocks[i].tally;
        point.width = engine->task->target_count > 0
                          ? fc_max(point.width, tally->width)
                          : point.width + pilot->weights[i] * tally->width;
        point.work += pilot->weights[i] * fc_max(tally->work - FC_QUERY_WORK, 1e-9);
        work += tally->work;
        is_cut_off = is_cut_off || blocks[i].is_cut_off;
    }
    pilot->spent += work;
    if (is_cut_off) {
        pilot->next_work = 2 * allowance;
    } else {
        point.width = fc_max(point.width, FC_TINY);
        add_point(pilot, depth, point, work);
    }
    return FOURCOLOR_OK;
}

/* Geometric between the points, and past them at the rate of the last two steps. */
static fc_outlook outlook_at(const fc_pilot *pilot, double depth)
{
    const uint32_t last = pilot->point_count - 1;
    uint32_t above = 0;
    while (above < last && pilot->depths[above] < depth) {
        above++;
    }
    const bool is_past = depth > pilot->depths[above];
    if (above == 0 || depth == pilot->depths[above] || (is_past && pilot->is_settled)) {
        return pilot->points[above];
    }
    const uint32_t below = is_past && above >= 3 ? above - 2 : above - 1;
    const fc_outlook low = pilot->points[below];
    const fc_outlook high = pilot->points[above];
    const double share =
        (depth - pilot->depths[below]) / (pilot->depths[above] - pilot->depths[below]);
    /* A walk that has run out of vertices is exact all at once. */
    const bool drops = !is_past && high.width < 1e-6 * low.width;
    const double width = fc_max(low.width * pow(high.width / low.width, share), FC_TINY);
    const double work = low.work * pow(high.work / low.work, share);
    const double least_work =
        is_past ? high.work * pow(pilot->least_growth, depth - pilot->depths[above]) : 0;
    return (fc_outlook){drops ? low.width : width, fc_min(fc_max(work, least_work), 1e250)};
}

fc_outlook fourcolor__pilot_outlook(const fc_pilot *pilot, double depth)
{
    const double whole = floor(depth);
    const double share = depth - whole;
    const fc_outlook low = outlook_at(pilot, whole);
    const fc_outlook high = share > 0 ? outlook_at(pilot, whole + 1) : low;
    return (fc_outlook){low.width + share * (high.width - low.width),
                        FC_QUERY_WORK + low.work + share * (high.work - low.work)};
}
