#include "decay/reach.h"

enum { BISECTIONS = 24, LEAST_PUSHED = 16 };
/* Outweighs the roundings in the constants here, and in a sum of their multiples. */
static const double SLACK = 1 + 0x1p-30;

/* The page's test, at the worst chance `z` that `d` children can have. */
static bool is_rate(const fc_rules *rules, uint32_t d, double rate)
{
    double left = SLACK * fc_activity(rules);
    if (fc_is_matching(rules)) {
        return left * d * (1 - rate) * (1 - rate) <= rate;
    }
    const double z = fc_min(2 * (d - rate) / (d + 1), 1);
    for (uint32_t i = 0; i < d; i++) {
        left *= z;
    }
    return left * fc_max(z, d - 2 * rate) <= rate;
}

double fourcolor__decay_rate(const fc_rules *rules, uint32_t children)
{
    double low = 0;
    double high = 1;
    for (unsigned i = 0; i < BISECTIONS; i++) {
        const double middle = 0.5 * (low + high);
        *(is_rate(rules, children, middle) ? &high : &low) = middle;
    }
    return high;
}

fc_reach fourcolor__reach_on(const fc_problem *graph, const fc_arc *arcs)
{
    const double rate = fourcolor__decay_rate(graph->rules, graph->max_degree - 1);
    return (fc_reach){.rules = graph->rules,
                      .first = graph->first,
                      .arcs = arcs,
                      .step = (uint32_t)(fourcolor__decay_rate(graph->rules, 1) * FC_UNIT_MASS),
                      .echo = rate / (1 - rate)};
}

/* The page's scale, for the least mass. */
static double source_scale(const fc_reach *reach, uint32_t source, uint32_t cuts)
{
    const bool is_matching = fc_is_matching(reach->rules);
    const double activity = fc_activity(reach->rules);
    double odds = is_matching ? 0 : activity;
    for (uint32_t arc = reach->first[source]; arc < reach->first[source + 1]; arc++) {
        if (fc_is_cut(reach->arcs, arc, cuts)) {
            const double message = reach->arcs[arc].message;
            odds = is_matching ? odds + activity * message : odds * message;
        }
    }
    const double numerator = is_matching ? activity : odds * (1 + activity / (1 + activity));
    return SLACK * numerator / (1 + 2 * odds) / FC_UNIT_MASS;
}

typedef struct spread {
    fc_reach *reach;
    uint32_t root, cuts;
    uint32_t worth_pushing; /* a mass must be greater */
    uint32_t most_held;     /* of those that are not in the queue */
    uint64_t total;
} spread;

static uint32_t greater(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

/* Without a branch, which would be mispredicted. */
static uint32_t only_if(bool condition, uint32_t mass)
{
    return mass & -(uint32_t)condition;
}

/* Gives `mass` to each arc that enters `vertex`, but for the one back along `except`. */
static inline void give(spread *self, uint32_t vertex, uint32_t except, unsigned sign,
                        uint32_t mass)
{
    fc_reach *reach = self->reach;
    uint32_t queued = reach->queued;
    for (uint32_t arc = reach->first[vertex], end = reach->first[vertex + 1]; arc < end; arc++) {
        const uint32_t parent = reach->arcs[arc].child;
        fc_prefetch_child(reach, &reach->arcs[arc]);
        const uint32_t given =
            only_if((arc != except) & !fc_is_cut(reach->arcs, arc, self->cuts), mass);
        fc_masses *own = &reach->masses[arc];
        own->arrived[sign] += given;
        /* No path goes on through the root or the source. */
        const uint32_t before = own->held[sign];
        const uint32_t after =
            before + only_if((parent != self->root) & (parent != reach->source), given);
        own->held[sign] = after;
        reach->queue[queued] = 2 * arc + sign;
        queued += (before <= self->worth_pushing) & (after > self->worth_pushing);
        const uint32_t left = only_if(after <= self->worth_pushing, after);
        self->most_held = greater(left, self->most_held);
    }
    reach->queued = queued;
    reach->steps += 1 + reach->first[vertex + 1] - reach->first[vertex];
    self->total += mass;
}

static uint32_t *held_at(const fc_reach *reach, uint32_t place)
{
    const uint32_t entry = reach->queue[place];
    return &reach->masses[entry / 2].held[entry % 2];
}

static uint32_t most_queued(const fc_reach *reach, uint32_t next)
{
    uint32_t most = 0;
    for (; next < reach->queued; next++) {
        most = greater(most, *held_at(reach, next));
    }
    return most;
}

/* No arc has more than the total, which a push at most doubles. */
static bool has_room(const spread *self)
{
    return self->reach->queued + FC_MOST_ARCS < FC_QUEUE_LENGTH && self->total < INT32_MAX;
}

static void push(spread *self, uint32_t place)
{
    const fc_reach *reach = self->reach;
    const uint32_t entry = reach->queue[place];
    const fc_arc *arc = &reach->arcs[entry / 2];
    uint32_t *held = held_at(reach, place);
    const uint32_t passed = (uint32_t)((uint64_t)*held * reach->step / FC_UNIT_MASS) + 1;
    *held = 0;
    give(self, arc->child, arc->back, 1 - entry % 2, passed);
}

void fourcolor__spread_masses(fc_reach *reach, uint32_t source, uint32_t root, uint32_t cuts,
                              double beyond)
{
    reach->scale = source_scale(reach, source, cuts);
    const double wanted =
        fc_clamp(beyond / (reach->echo * reach->scale), (fc_interval){LEAST_PUSHED, FC_UNIT_MASS});
    spread self = {.reach = reach, .root = root, .cuts = cuts, .worth_pushing = (uint32_t)wanted};
    reach->source = source;
    reach->queued = 0;
    reach->steps = 0;
    give(&self, source, UINT32_MAX, FC_HI, FC_UNIT_MASS);
    uint32_t next = 0;
    uint32_t most = most_queued(reach, next);
    /* Where paths merge faster than their masses fall, more rounds would only do harm. */
    uint32_t earlier[2] = {UINT32_MAX, UINT32_MAX};
    for (unsigned round = 0; most > 0 && most < earlier[round % 2] && has_room(&self); round++) {
        earlier[round % 2] = most;
        for (const uint32_t end = reach->queued; next < end && has_room(&self); next++) {
            push(&self, next);
        }
        most = most_queued(reach, next);
    }
    reach->beyond = greater(most, self.most_held) * reach->echo * reach->scale;
}

static void clear_around(fc_reach *reach, uint32_t vertex)
{
    for (uint32_t arc = reach->first[vertex]; arc < reach->first[vertex + 1]; arc++) {
        reach->masses[arc] = (fc_masses){0};
    }
}

void fourcolor__clear_masses(fc_reach *reach)
{
    clear_around(reach, reach->source);
    for (uint32_t i = 0; i < reach->queued; i++) {
        clear_around(reach, reach->arcs[reach->queue[i] / 2].child);
    }
}
