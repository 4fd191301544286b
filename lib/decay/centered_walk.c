#include "decay/centered_walk.h"

#include "decay/warm.h"
#include "support/kernel.h"

/* A step looks at one arc. */
static const double STEP_WORK = 1e-8;
/* A vertex takes about this many times the bytes that it takes in a plain walk. */
enum { BULK = 8 };

/* Bounds the stack. No path that long has any influence, at the activities allowed. */
enum { MOST_LEVELS = 128 };

/* Where a walk stands. The weight and the stake only steer. */
typedef struct place {
    uint32_t vertex, level;
    float weight; /* the influence of the vertex on the root, by the messages */
    float stake;  /* that of the root, plus the reach along the path */
} place;

typedef void visitor(fc_centered_walk *walk, place here, fc_reading *found);

fc_centered_walk fourcolor__centered_walk_on(fc_run *run, const fc_problem *graph,
                                             const fc_arc *arcs)
{
    const fc_rules *rules = graph->rules;
    fc_centered_walk walk = {
        .reach = fourcolor__reach_on(graph, arcs),
        .is_matching = fc_is_matching(rules),
        .activity = fc_activity(rules),
        .meter = {.run = run,
                  .step_work =
                      STEP_WORK * fourcolor__cache_factor((double)BULK * graph->vertex_count)}};
    for (uint32_t children = 0; children < graph->max_degree; children++) {
        walk.leaf_out[children] = fc_chance_out(fourcolor__leaf_odds(rules, children), 0);
    }
    return walk;
}

/* Upper bounds on two true values of either sign, after three roundings. */
FC_KERNEL_BODY fc_pair raised(fc_pair x)
{
    return x + (fc_magnitude(x) * fc_both(8 * FC_ROUNDOFF) + fc_both(FC_TINY));
}

/* The slope at a vertex, from its chance and the sum that the gain multiplies. */
FC_KERNEL_BODY fc_pair slope_of(const fc_centered_walk *walk, fc_pair out, fc_pair sum,
                                bool is_matching)
{
    const fc_pair gain = is_matching ? fc_both(walk->activity) * out * out : fc_both(1) - out;
    return raised(fc_greater(gain * sum, fc_swapped(gain) * sum));
}

FC_KERNEL_BODY fc_pair gather(fc_pair gathered, fc_pair out, bool is_matching)
{
    return is_matching ? gathered + out : gathered * out;
}

FC_KERNEL_BODY void visit(fc_centered_walk *walk, place here, fc_reading *found, bool is_matching,
                          bool has_slope, visitor *again)
{
    const fc_reach *reach = &walk->reach;
    const fc_arc *arcs = reach->arcs;
    uint8_t *marks = walk->marks;
    const uint32_t begin = reach->first[here.vertex];
    const uint32_t degree = reach->first[here.vertex + 1] - begin;
    const fourcolor_status status = fc_meter_add(&walk->meter, degree);
    if (status != FOURCOLOR_OK) {
        walk->status = status;
        walk->threshold = INFINITY;
    }
    fc_pair gathered = fc_both(is_matching ? 0 : walk->activity);
    fc_pair sum = has_slope && here.vertex == reach->source ? (fc_pair){-1, 1} : fc_both(0);
    uint32_t children = 0;
    marks[here.vertex] = 1;
    for (uint32_t i = 0; i < degree; i++) {
        const fc_arc *arc = &arcs[begin + i];
        const bool is_cut = fc_is_cut(arcs, begin + i, walk->cuts);
        fc_prefetch_child(reach, arc);
        const float sent[] = {is_matching ? 0.0F : 1.0F, arc->message};
        gathered = gather(gathered, fc_both(sent[is_cut]), is_matching);
        children |= (uint32_t)(!is_cut & !marks[arc->child]) << i;
    }
    for (uint32_t left = children; left != 0; left &= left - 1) {
        const uint32_t i = (uint32_t)__builtin_ctz(left);
        const fc_arc *arc = &arcs[begin + i];
        const fc_pair own = has_slope ? fc_own_reach(reach, arc) : fc_both(0);
        const double own_reach = own[FC_LO] + own[FC_HI];
        const float gain =
            is_matching ? (float)walk->activity * arc->message * arc->message : 1 - arc->message;
        const place next = {arc->child, here.level + 1, here.weight * gain,
                            here.stake + (float)own_reach};
        fc_reading child = {walk->leaf_out[arc->grandchildren], own + fc_both(reach->beyond)};
        if (next.weight * next.stake > walk->threshold && next.level < MOST_LEVELS) {
            again(walk, next, &child);
        }
        gathered = gather(gathered, child.out, is_matching);
        if (has_slope) {
            sum = raised(sum + fc_swapped(child.slope));
        }
        /* Independent sets keep a child marked while its later siblings are walked. */
        if (!is_matching) {
            marks[arc->child] = 1;
        }
    }
    for (uint32_t i = 0; !is_matching && i < degree; i++) {
        marks[arcs[begin + i].child] ^= children >> i & 1;
    }
    marks[here.vertex] = 0;
    found->out = fc_chance_out(is_matching ? gathered * fc_both(walk->activity) : gathered, degree);
    if (has_slope) {
        found->slope = slope_of(walk, found->out, sum, is_matching);
    }
}

static void set_chance(fc_centered_walk *walk, place here, fc_reading *found)
{
    visit(walk, here, found, false, false, set_chance);
}

static void set_slope(fc_centered_walk *walk, place here, fc_reading *found)
{
    visit(walk, here, found, false, true, set_slope);
}

static void matching_chance(fc_centered_walk *walk, place here, fc_reading *found)
{
    visit(walk, here, found, true, false, matching_chance);
}

static void matching_slope(fc_centered_walk *walk, place here, fc_reading *found)
{
    visit(walk, here, found, true, true, matching_slope);
}

fc_pair fourcolor__walk_for_chance(fc_centered_walk *walk, uint32_t root, double stake)
{
    fc_reading found;
    (walk->is_matching ? matching_chance : set_chance)(walk, (place){root, 0, 1, (float)stake},
                                                       &found);
    return found.out;
}

fc_reading fourcolor__walk_for_slope(fc_centered_walk *walk, uint32_t root, double stake)
{
    fc_reading found;
    (walk->is_matching ? matching_slope : set_slope)(walk, (place){root, 0, 1, (float)stake},
                                                     &found);
    return found;
}
