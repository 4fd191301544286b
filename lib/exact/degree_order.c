#include "exact/order.h"

/* Slicing one variable is not likely to free more than this many. */
enum { FREED_BY_SLICING = 4, TOO_WIDE = FC_MAX_WIDTH + 1 };

static const double WORK_OF_PAIR = 2e-8;

typedef struct member {
    uint32_t degree; /* FC_NONE once it is gone */
    uint32_t arcs;
    uint32_t before, after; /* in its bucket */
} member;

typedef struct arc {
    uint32_t to, next;
} arc;

/* The variables, adjacent when they share a factor or a table made so far. */
typedef struct graph {
    fc_run *run;
    member *members;
    uint32_t remaining;
    arc *arcs; /* 2i and 2i + 1 are the two directions of one pair */
    uint32_t arc_count, capacity;
    uint32_t *slots; /* a hash set of the pairs: `capacity` of them, a power of two */
    uint32_t buckets[TOO_WIDE + 1];
    size_t pairs_tried;
} graph;

static uint32_t *slot_of(const graph *g, uint32_t low, uint32_t high)
{
    const uint64_t hash = ((uint64_t)low << 32 | high) * UINT64_C(0x9e3779b97f4a7c15);
    for (uint32_t i = (uint32_t)((hash >> 32) * g->capacity >> 32);; i++) {
        uint32_t *slot = &g->slots[i & (g->capacity - 1)];
        if (*slot == FC_NONE || (g->arcs[*slot].to == high && g->arcs[*slot + 1].to == low)) {
            return slot;
        }
    }
}

static fourcolor_status grow(graph *g, size_t arcs)
{
    fc_memory *memory = &g->run->memory;
    if (arcs > UINT32_MAX / 2) {
        return FOURCOLOR_MEMORY_LIMIT;
    }
    const uint32_t capacity = UINT32_C(2) << (31 - __builtin_clz((uint32_t)arcs));
    arc *larger = fourcolor__allocate(memory, capacity, sizeof(arc) + sizeof *g->slots);
    if (!larger) {
        return fc_memory_failure(memory);
    }
    arc *old = g->arcs;
    g->arcs = larger;
    g->slots = (uint32_t *)(larger + capacity);
    g->capacity = capacity;
    fourcolor_status status = fc_fill_none(g->run, g->slots, capacity);
    for (uint32_t i = 0; i < g->arc_count && status == FOURCOLOR_OK; i += 2) {
        larger[i] = old[i];
        larger[i + 1] = old[i + 1];
        *slot_of(g, old[i + 1].to, old[i].to) = i;
        status = fc_poll_at(g->run, i / 2);
    }
    fourcolor__release(memory, old);
    return status;
}

static void add_arc(graph *g, uint32_t from, uint32_t to)
{
    g->arcs[g->arc_count] = (arc){to, g->members[from].arcs};
    g->members[from].arcs = g->arc_count++;
    g->members[from].degree++;
}

static fourcolor_status connect_all(graph *g, const uint32_t *variables, unsigned count)
{
    if (g->arc_count + (size_t)count * count > g->capacity) {
        FC_TRY(grow(g, g->capacity + (size_t)count * count));
    }
    for (unsigned i = 1; i < count; i++) {
        for (unsigned j = 0; j < i; j++) {
            FC_TRY(fc_poll_at(g->run, g->pairs_tried++));
            const uint32_t low = variables[i] < variables[j] ? variables[i] : variables[j];
            const uint32_t high = variables[i] ^ variables[j] ^ low;
            uint32_t *slot = slot_of(g, low, high);
            if (*slot == FC_NONE) {
                *slot = g->arc_count;
                add_arc(g, low, high);
                add_arc(g, high, low);
            }
        }
    }
    return FOURCOLOR_OK;
}

static uint32_t *bucket_of(graph *g, const member *m)
{
    return &g->buckets[m->degree < TOO_WIDE ? m->degree : TOO_WIDE];
}

static void enqueue(graph *g, uint32_t variable)
{
    member *m = &g->members[variable];
    uint32_t *bucket = bucket_of(g, m);
    m->before = FC_NONE;
    m->after = *bucket;
    if (*bucket != FC_NONE) {
        g->members[*bucket].before = variable;
    }
    *bucket = variable;
}

static void dequeue(graph *g, uint32_t variable)
{
    const member *m = &g->members[variable];
    *(m->before == FC_NONE ? bucket_of(g, m) : &g->members[m->before].after) = m->after;
    if (m->after != FC_NONE) {
        g->members[m->after].before = m->before;
    }
}

/* An eliminated variable leaves its neighbours adjacent; a sliced one does not. */
static fourcolor_status take_out(graph *g, uint32_t variable, bool eliminated)
{
    uint32_t neighbors[FC_MAX_WIDTH] = {0};
    unsigned count = 0;
    dequeue(g, variable);
    g->members[variable].degree = FC_NONE;
    FC_TRY(fc_poll_at(g->run, g->remaining--));
    for (uint32_t i = g->members[variable].arcs; i != FC_NONE; i = g->arcs[i].next) {
        FC_TRY(fc_poll_at(g->run, i));
        const uint32_t other = g->arcs[i].to;
        if (g->members[other].degree == FC_NONE) {
            continue;
        }
        dequeue(g, other);
        g->members[other].degree--;
        if (eliminated) {
            neighbors[count++] = other;
        } else {
            enqueue(g, other);
        }
    }
    FC_TRY(connect_all(g, neighbors, count));
    while (count > 0) {
        enqueue(g, neighbors[--count]);
    }
    return FOURCOLOR_OK;
}

static uint32_t of_greatest_degree(const graph *g)
{
    unsigned degree = TOO_WIDE;
    while (g->buckets[degree] == FC_NONE) {
        degree--;
    }
    uint32_t best = g->buckets[degree];
    for (uint32_t v = best; v != FC_NONE; v = g->members[v].after) {
        best = g->members[v].degree > g->members[best].degree ? v : best;
    }
    return best;
}

static fourcolor_status admit(graph *g, const fc_tree *tree, const uint32_t *part,
                              uint32_t part_size)
{
    const fc_network *network = tree->network;
    for (uint32_t v = 0; v < network->variable_count; v++) {
        FC_TRY(fc_poll_at(g->run, v));
        const bool present = part_size == 0 && !fc_is_sliced(&tree->slicing, v);
        g->members[v] = (member){present ? 0 : FC_NONE, FC_NONE, FC_NONE, FC_NONE};
    }
    for (uint32_t i = 0; i < part_size; i++) {
        FC_TRY(fc_poll_at(g->run, i));
        g->members[part[i]].degree = 0;
    }
    return grow(g, 4 * (size_t)(part_size ? part_size : network->factor_count));
}

static fourcolor_status link_members(graph *g, const fc_network *network)
{
    for (uint32_t f = 0; f < network->factor_count; f++) {
        FC_TRY(fc_poll_at(g->run, f));
        const fc_factor *factor = &network->factors[f];
        uint32_t present[FC_MAX_ARITY];
        unsigned count = 0;
        for (unsigned i = 0; i < factor->arity; i++) {
            present[count] = factor->variables[i];
            count += g->members[factor->variables[i]].degree != FC_NONE;
        }
        FC_TRY(connect_all(g, present, count));
    }
    FC_TRY(fc_fill_none(g->run, g->buckets, TOO_WIDE + 1));
    for (uint32_t v = 0; v < network->variable_count; v++) {
        FC_TRY(fc_poll_at(g->run, v));
        if (g->members[v].degree != FC_NONE) {
            enqueue(g, v);
            g->remaining++;
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status eliminate(graph *g, fc_slicing *slicing, fc_order *order)
{
    for (uint32_t count = 0; g->remaining > 0;) {
        unsigned degree = 0;
        while (g->buckets[degree] == FC_NONE) {
            degree++;
        }
        if (degree <= order->limit) {
            order->width = degree > order->width ? degree : order->width;
            order->variables[count++] = g->buckets[degree];
            FC_TRY(take_out(g, g->buckets[degree], true));
        } else if (g->remaining <= FREED_BY_SLICING * order->most_sliced &&
                   slicing->count < order->most_sliced) {
            const uint32_t variable = of_greatest_degree(g);
            fc_slice_on(slicing, variable);
            FC_TRY(take_out(g, variable, false));
        } else {
            return FOURCOLOR_OK;
        }
    }
    order->found = true;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__order_by_degree(fc_tree *tree, fc_order *order, uint32_t part_size)
{
    const fc_network *network = tree->network;
    fc_memory *memory = &network->run->memory;
    graph g = {.run = network->run};
    g.members = fourcolor__allocate(memory, network->variable_count, sizeof *g.members);
    fourcolor_status status =
        g.members ? admit(&g, tree, order->variables, part_size) : fc_memory_failure(memory);
    if (status == FOURCOLOR_OK) {
        status = link_members(&g, network);
    }
    if (status == FOURCOLOR_OK) {
        status = eliminate(&g, &tree->slicing, order);
    }
    order->work = WORK_OF_PAIR * (double)g.pairs_tried;
    fourcolor__release(memory, g.members);
    fourcolor__release(memory, g.arcs);
    return status;
}
