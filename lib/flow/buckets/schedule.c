#include "flow/buckets/schedule.h"

#include "flow/buckets/couplings.h"

#include <string.h>

static const float EDGE_STRENGTH = 1.0F / 3;
/* A path's coupling is the product along it, times this at each vertex for the factors there. */
static const float PASSING_GAINS[] = {1.08F, 1.5F, 2.2F}; /* by the colours that its list lacks */
/* A coupling that is worth fewer cells than this is dropped at once. */
static const double LEAST_KEPT_CELLS = 1024;

/* Vertices wait on levels: four for each doubling of their cost, and a few for each layer. */
enum { COST_LEVELS = 128, LAYER_LEVELS = 2 };

/* Each level is a ring, whose head follows the vertices. */
typedef struct ring_link {
    uint32_t next, previous;
} ring_link;

typedef struct scheduler {
    fc_run *run;
    const fc_layers *layers;
    fc_policy policy;
    fc_couplings *couplings; /* by vertex */
    uint32_t *turn;          /* by vertex: from 1, or 0 while it waits */
    ring_link *rings;
    uint32_t lowest; /* no ring with an earlier head holds a vertex */
    double dropped;
} scheduler;

typedef struct scope_choice {
    unsigned size;
    double dropped, cost;
} scope_choice;

/* Keeps the strongest couplings, as many as are worth their cells. */
static scope_choice choose_scope(const scheduler *work, const fc_couplings *list)
{
    scope_choice best = {list->edges, 0, INFINITY};
    double dropped = 0;
    for (unsigned size = list->count;; size--) {
        const unsigned axes = size + work->layers->has_lists;
        if (axes <= FC_MOST_AXES) {
            const double cost = dropped + work->policy.price * (double)fc_cell_count(axes);
            best = cost < best.cost ? (scope_choice){size, dropped, cost} : best;
        }
        if (size <= list->edges || dropped >= best.cost) {
            return best;
        }
        dropped += list->strength[size - 1];
    }
}

/* A float's exponent and next two bits are about four times its logarithm. */
static uint32_t level_of(double cells)
{
    const float rounded = (float)fc_clamp(cells, (fc_interval){1, 0x1p31});
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return (bits >> 21) - 4 * 127;
}

static uint32_t layer_levels(const scheduler *work, uint32_t vertex)
{
    return work->policy.sweeps ? LAYER_LEVELS * work->layers->vertices[vertex].depth : 0;
}

/* The last in is the first out, which keeps the work in one neighbourhood. */
static void enqueue(scheduler *work, uint32_t vertex)
{
    const double price = work->policy.price;
    const uint32_t head = work->layers->count + layer_levels(work, vertex) +
                          level_of(choose_scope(work, &work->couplings[vertex]).cost / price);
    work->rings[vertex] = (ring_link){work->rings[head].next, head};
    work->rings[work->rings[head].next].previous = vertex;
    work->rings[head].next = vertex;
    work->lowest = head < work->lowest ? head : work->lowest;
}

static void dequeue(const scheduler *work, uint32_t vertex)
{
    const ring_link link = work->rings[vertex];
    work->rings[link.previous].next = link.next;
    work->rings[link.next].previous = link.previous;
}

static uint32_t cheapest_vertex(scheduler *work)
{
    while (work->rings[work->lowest].next == work->lowest) {
        work->lowest++;
    }
    return work->rings[work->lowest].next;
}

/* Couples one vertex of the scope to the others. Each pair comes twice, and loses half each time.
 */
static void pass_couplings_on(scheduler *work, const fc_couplings *list, unsigned size, float gain,
                              unsigned index)
{
    const float least = (float)(LEAST_KEPT_CELLS * work->policy.price);
    fc_couplings *target = &work->couplings[list->vertex[index]];
    float lost = 0;
    for (unsigned other = 0; other < size; other++) {
        const float strength = gain * list->strength[index] * list->strength[other];
        if (other != index && strength < least) {
            lost += strength;
        } else if (other != index) {
            fc_strengthen(target, list->vertex[other], strength);
        }
    }
    work->dropped += lost / 2;
}

/* Leaves the scope in the layers' numbers, with the edges first and `edges` as their number. */
static void take_turn(scheduler *work, uint32_t turn, fc_bucket *bucket)
{
    const uint32_t vertex = cheapest_vertex(work);
    fc_couplings *list = &work->couplings[vertex];
    dequeue(work, vertex);
    work->turn[vertex] = turn + 1;
    fc_forget_eliminated(list, work->turn);
    const scope_choice choice = choose_scope(work, list);
    work->dropped += choice.dropped;
    bucket->size = (uint8_t)choice.size;
    bucket->missing = work->layers->vertices[vertex].missing;
    bucket->edges = (uint16_t)list->edges;
    memcpy(bucket->scope, list->vertex, sizeof bucket->scope);
    for (unsigned index = 0; index < list->count; index++) {
        fc_forget_eliminated(&work->couplings[list->vertex[index]], work->turn);
        if (index < choice.size) {
            pass_couplings_on(work, list, choice.size,
                              PASSING_GAINS[__builtin_popcount(bucket->missing)], index);
        }
        dequeue(work, list->vertex[index]);
        enqueue(work, list->vertex[index]);
    }
}

static void name_by_turns(const scheduler *work, fc_bucket *bucket)
{
    const fc_bucket old = *bucket;
    bucket->edges = 0;
    for (unsigned i = 0; i < old.size; i++) {
        const uint32_t turn = work->turn[old.scope[i]];
        unsigned rank = 0;
        for (unsigned other = 0; other < old.size; other++) {
            rank += work->turn[old.scope[other]] < turn;
        }
        bucket->scope[rank] = turn - 1;
        bucket->edges |= (uint16_t)((unsigned)(i < old.edges) << rank);
    }
    if (work->layers->has_lists) {
        bucket->scope[bucket->size++] = work->layers->count;
    }
}

/* A bucket's result waits for the first vertex of its scope. */
static fourcolor_status estimate(const scheduler *work, float *arriving, fc_schedule *schedule)
{
    FC_TRY(fourcolor__fill(work->run, arriving, 0, schedule->count * sizeof *arriving));
    double all = 0;
    double waiting = 0;
    double most = 0;
    for (uint32_t turn = 0; turn < schedule->count; turn++) {
        const fc_bucket *bucket = &schedule->buckets[turn];
        const double cells = (double)fc_cell_count(bucket->size);
        all += cells;
        most = fc_max(most, waiting + cells);
        waiting -= arriving[turn];
        if (bucket->size > 0) {
            arriving[bucket->scope[0]] += (float)cells / 4;
            waiting += cells / 4;
        }
        FC_TRY(fc_poll_at(work->run, turn));
    }
    const double count = work->layers->count;
    schedule->estimate =
        (fc_estimate){work->policy, work->dropped / count, all / count, most / count};
    return FOURCOLOR_OK;
}

static fourcolor_status order_vertices(scheduler *work, uint32_t ring_count, fc_bucket *buckets)
{
    const uint32_t count = work->layers->count;
    for (uint32_t head = count; head < ring_count; head++) {
        work->rings[head] = (ring_link){head, head};
        FC_TRY(fc_poll_at(work->run, head));
    }
    for (uint32_t vertex = count; vertex-- > 0;) {
        const fc_layered_vertex *own = &work->layers->vertices[vertex];
        fc_couplings *list = &work->couplings[vertex];
        *list = (fc_couplings){.count = own->degree, .edges = own->degree};
        for (unsigned i = 0; i < own->degree; i++) {
            list->vertex[i] = own->neighbors[i];
            list->strength[i] = EDGE_STRENGTH;
        }
        work->turn[vertex] = 0;
        enqueue(work, vertex);
        FC_TRY(fc_poll_at(work->run, vertex));
    }
    for (uint32_t turn = 0; turn < count; turn++) {
        take_turn(work, turn, &buckets[turn]);
        FC_TRY(fc_poll_at(work->run, 16 * (size_t)turn + 15));
    }
    for (uint32_t turn = 0; turn < count; turn++) {
        name_by_turns(work, &buckets[turn]);
        FC_TRY(fc_poll_at(work->run, turn));
    }
    if (work->layers->has_lists) {
        buckets[count] = (fc_bucket){.size = 0};
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__schedule_buckets(fc_run *run, const fc_layers *layers, fc_policy policy,
                                             fc_schedule *schedule)
{
    fc_memory *memory = &run->memory;
    const uint32_t count = layers->count;
    const uint32_t turns = count + layers->has_lists;
    *schedule = (fc_schedule){.buckets = fourcolor__allocate(memory, turns, sizeof(fc_bucket)),
                              .count = turns,
                              .has_reference = layers->has_lists};
    scheduler work = {.run = run, .layers = layers, .policy = policy, .lowest = count};
    const uint32_t ring_count = count + layer_levels(&work, count - 1) + COST_LEVELS;
    work.couplings = fourcolor__allocate(memory, count, sizeof *work.couplings);
    work.turn = fourcolor__allocate(memory, count, sizeof *work.turn);
    work.rings = fourcolor__allocate(memory, ring_count, sizeof *work.rings);
    float *arriving = fourcolor__allocate(memory, turns, sizeof *arriving);
    fourcolor_status status =
        schedule->buckets && work.couplings && work.turn && work.rings && arriving
            ? order_vertices(&work, ring_count, schedule->buckets)
            : fc_memory_failure(memory);
    if (status == FOURCOLOR_OK) {
        status = estimate(&work, arriving, schedule);
    }
    fourcolor__release(memory, work.couplings);
    fourcolor__release(memory, work.turn);
    fourcolor__release(memory, work.rings);
    fourcolor__release(memory, arriving);
    return status;
}
