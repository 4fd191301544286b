/*
 * The centred recursion for counts of independent sets and matchings. Its terms cut edges and leave
 * their messages behind, so that errors enter only in pairs. See docs/decay-centered.md.
 */
#include "decay/centered_walk.h"

#include "decay/scratch.h"

/* What an edge's factor costs beside its walks. */
static const double EDGE_WORK = 1e-7;
/* A chance deviates from its message by about this at a leaf, and less with each level. */
static const double LEAF_DEVIATION = 0.1;
static const double LEAST_DEVIATION = 0x1p-60;
/* Multiples of the deviation: the stake of the source's walk, and what a spread aims to leave. */
static const double SOURCE_STAKE = 0.5, BEYOND_AIM = 0.3;
/* What a spread leaves counts this many times in the stake of the root's walk. */
static const double BEYOND_STAKE = 3;
static const fc_interval ACTIVITIES = {0x1p-16, 16};
static const double GREATEST_RATE = 0.99;

typedef struct centered_model {
    const fc_problem *graph;
    fc_centered_walk walk; /* what each worker begins with */
    /* For each level: how the threshold falls, and the deviation that is expected with it. */
    double ln_threshold, ln_deviation;
    double first_levels; /* those of depth 0 */
    uint64_t hash;
    size_t marks_at, masses_at, queue_at, bytes;
    fc_arc arcs[];
} centered_model;

typedef struct worker {
    const centered_model *model;
    fc_centered_walk walk;
} worker;

static bool fits_memory(const fc_task *task)
{
    const double arcs = 2.0 * task->problem->edge_count;
    const double bytes = arcs * (sizeof(fc_arc) + sizeof(fc_masses)) + task->problem->vertex_count +
                         FC_QUEUE_LENGTH * sizeof(uint32_t);
    return arcs <= FC_QUEUEABLE_ARCS &&
           2 * bytes <= (double)fourcolor__memory_left(&task->run->memory);
}

bool fourcolor__can_center(const fc_task *task)
{
    const fc_rules *rules = task->problem->rules;
    const uint32_t degree = task->problem->max_degree;
    if (rules->model == FOURCOLOR_COLORINGS || task->target_count > 0 || task->depth >= 0) {
        return false;
    }
    return degree >= 2 && degree <= FC_MOST_ARCS && fc_activity(rules) >= ACTIVITIES.lo &&
           fc_activity(rules) <= ACTIVITIES.hi &&
           fourcolor__decay_rate(rules, degree - 1) <= GREATEST_RATE && fits_memory(task);
}

static void set_up(centered_model *model, fc_run *run)
{
    const fc_problem *graph = model->graph;
    const fc_rules *rules = graph->rules;
    model->walk = fourcolor__centered_walk_on(run, graph, model->arcs);
    const double branching = fc_max(fc_branching(graph), 1);
    const double influence = fourcolor__typical_influence(rules, branching);
    model->first_levels = fc_min(fc_levels_for(graph, 10), 3);
    model->ln_deviation = log(branching * influence);
    model->ln_threshold = log(influence) + model->ln_deviation;

    fc_carve(&model->bytes, 1, sizeof(worker));
    model->marks_at = fc_carve(&model->bytes, graph->vertex_count, 1);
    model->masses_at = fc_carve(&model->bytes, 2 * (size_t)graph->edge_count, sizeof(fc_masses));
    model->queue_at = fc_carve(&model->bytes, FC_QUEUE_LENGTH, sizeof(uint32_t));
}

static fourcolor_status open_model(const fc_task *task, const fc_problem *graph, void **opened)
{
    fc_run *run = task->run;
    centered_model *model = fourcolor__allocate(
        &run->memory, sizeof *model + 2 * (size_t)graph->edge_count * sizeof(fc_arc), 1);
    if (!model) {
        return fc_memory_failure(&run->memory);
    }
    *model = (centered_model){.graph = graph};
    set_up(model, run);
    const fourcolor_status status = fourcolor__fill_arcs(run, graph, model->arcs, &model->hash);
    if (status != FOURCOLOR_OK) {
        fourcolor__release(&run->memory, model);
        return status;
    }
    *opened = model;
    return FOURCOLOR_OK;
}

static size_t fit(void *model, const fc_load *load)
{
    (void)load;
    return ((centered_model *)model)->bytes;
}

static fourcolor_status start(const void *opened, void *scratch)
{
    const centered_model *model = opened;
    FC_TRY(fourcolor__fill(model->walk.meter.run, scratch, 0, model->queue_at));
    worker *self = scratch;
    *self = (worker){model, model->walk};
    self->walk.marks = fc_part_at(scratch, model->marks_at);
    self->walk.reach.masses = fc_part_at(scratch, model->masses_at);
    self->walk.reach.queue = fc_part_at(scratch, model->queue_at);
    return FOURCOLOR_OK;
}

/* An edge's factor is base + curvature * ((x - at_source) (y - at_root) + covariance). */
typedef struct saddle {
    fc_interval base, curvature, at_source, at_root;
} saddle;

static saddle saddle_of(const fc_centered_walk *walk, const fc_arc *arc)
{
    const fc_interval one = fc_point(1);
    const fc_interval activity = fc_point(walk->activity);
    const double inward = arc->message;
    const double outward = walk->reach.arcs[arc->back].message;
    /* Messages have 22 bits, so their sums and products are exact. */
    if (walk->is_matching) {
        const fc_interval joint = fc_add(one, fc_mul(activity, fc_point(inward * outward)));
        return (saddle){fc_div(one, joint), fc_mul(activity, joint),
                        fc_div(fc_point(outward), joint), fc_div(fc_point(inward), joint)};
    }
    const double joint = inward + outward - inward * outward;
    return (saddle){fc_ratio(1, joint), fc_ratio(-joint, inward * outward),
                    fc_ratio(outward, joint), fc_ratio(inward, joint)};
}

/* Z before over Z after the edge of this arc, from `source`, is cut. */
static fc_interval edge_factor(fc_centered_walk *walk, uint32_t source, uint32_t index,
                               double deviation)
{
    const fc_arc *arc = &walk->reach.arcs[index];
    const saddle shape = saddle_of(walk, arc);
    walk->cuts = index + 1;
    const fc_interval offset =
        fc_sub(fc_interval_of(fourcolor__walk_for_chance(walk, source, SOURCE_STAKE * deviation)),
               shape.at_source);
    fourcolor__spread_masses(&walk->reach, source, arc->child, walk->cuts, BEYOND_AIM * deviation);
    walk->meter.steps += walk->reach.steps;
    const double stake = fc_max(-offset.lo, offset.hi) + BEYOND_STAKE * walk->reach.beyond;
    const fc_reading root = fourcolor__walk_for_slope(walk, arc->child, stake);
    fourcolor__clear_masses(&walk->reach);

    const fc_interval out = fc_interval_of(root.out);
    const fc_interval slope = {-root.slope[FC_LO], root.slope[FC_HI]};
    const fc_interval covariance =
        walk->is_matching ? fc_div(slope, fc_point(-walk->activity)) : fc_mul(slope, out);
    const fc_interval product = fc_mul(offset, fc_sub(out, shape.at_root));
    const fc_interval factor =
        fc_add(shape.base, fc_mul(shape.curvature, fc_add(product, covariance)));
    const double most = fc_up(1 + walk->activity);
    return fc_intersect(factor, (fc_interval){fc_down(1 / fc_up(most * most)), most});
}

static fourcolor_status evaluate(void *scratch, fc_query *query)
{
    worker *self = scratch;
    const centered_model *model = self->model;
    fc_centered_walk *walk = &self->walk;
    const uint32_t vertex = query->vertex;
    const double levels = (double)query->depth + model->first_levels;
    const double deviation =
        fc_max(LEAF_DEVIATION * exp(levels * model->ln_deviation), LEAST_DEVIATION);
    walk->threshold = LEAF_DEVIATION * exp(levels * model->ln_threshold);
    walk->status = FOURCOLOR_OK;
    fc_meter_reset(&walk->meter, query->allowance);
    fc_interval term = fc_point(1);
    unsigned edges = 0;
    const uint32_t end = model->graph->first[vertex + 1];
    for (uint32_t arc = model->graph->first[vertex]; arc < end; arc++) {
        if (model->arcs[arc].child > vertex) {
            term = fc_mul(term, edge_factor(walk, vertex, arc, deviation));
            edges++;
            FC_TRY(walk->status);
        }
    }
    /* The vertex is now alone, with the messages of all its edges. */
    walk->cuts = end;
    term = fc_div(term, fc_interval_of(fourcolor__walk_for_chance(walk, vertex, 0)));
    query->ln = fourcolor__ln(term);
    query->ln_estimate = fc_middle(query->ln);
    query->work = fc_meter_work(&walk->meter) + edges * EDGE_WORK;
    return walk->status;
}

static uint64_t hash(const void *model)
{
    return ((const centered_model *)model)->hash;
}

const fc_recursion fourcolor__centered_recursion = {
    .open = open_model,
    .fit = fit,
    .start = start,
    .evaluate = evaluate,
    .hash = hash,
    /* The first depths cost much the same, which says nothing of the later ones. */
    .least_growth = 0.9,
    .least_pilot_work = 7e-4,
    .obstacle = fourcolor__two_state_obstacle,
};
