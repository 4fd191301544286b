#include "buckets/schedule.h"

#include "buckets/couplings.h"
#include "buckets/turns.h"

#include <string.h>

/* A path's coupling is the product along it, times this at each site for the factors there. */
static const float COLOR_GAINS[] = {1.08F, 1.5F, 2.2F}; /* by the colours that its list lacks */
static const float TWO_STATE_GAIN = 1.1F;
/* A coupling that is worth fewer cells than a scope of this size has is dropped at once. */
enum { LEAST_KEPT_SCOPE = 5 };

/* Vertices wait on levels: four for each doubling of their cost, and a few for each layer. */
enum { COST_LEVELS = 128, LAYER_LEVELS = 2 };

/* Each level is a ring, whose head follows the vertices. */
typedef struct ring_link {
    uint32_t next, previous;
} ring_link;

typedef struct scheduler {
    fc_run *run;
    const fc_layers *layers;
    const fc_schedule *schedule;
    fc_policy policy;
    fc_couplings *couplings; /* by vertex */
    bool *is_gone;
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
        const unsigned later = size + work->schedule->has_reference;
        const unsigned bits = fc_table_bits(work->schedule, later);
        if (later <= FC_MOST_SCOPE && bits <= FC_MOST_BITS) {
            const double cost = dropped + work->policy.price * (double)fc_cell_count(bits);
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
    const float least =
        (float)(work->policy.price *
                (double)fc_cell_count(fc_table_bits(work->schedule, LEAST_KEPT_SCOPE)));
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

static void eliminate_cheapest(scheduler *work, fc_bucket *draft)
{
    const uint32_t vertex = cheapest_vertex(work);
    fc_bucket *bucket = &draft[vertex];
    fc_couplings *list = &work->couplings[vertex];
    dequeue(work, vertex);
    work->is_gone[vertex] = true;
    fc_forget_eliminated(list, work->is_gone);
    const scope_choice choice = choose_scope(work, list);
    work->dropped += choice.dropped;
    bucket->size = (uint8_t)choice.size;
    bucket->missing = work->layers->vertices[vertex].missing;
    bucket->edges = (1U << list->edges) - 1;
    memcpy(bucket->scope, list->vertex, sizeof bucket->scope);
    const float gain = fc_has_colors(work->schedule)
                           ? COLOR_GAINS[__builtin_popcount(bucket->missing)]
                           : TWO_STATE_GAIN;
    for (unsigned index = 0; index < list->count; index++) {
        fc_forget_eliminated(&work->couplings[list->vertex[index]], work->is_gone);
        if (index < choice.size) {
            pass_couplings_on(work, list, choice.size, gain, index);
        }
        dequeue(work, list->vertex[index]);
        enqueue(work, list->vertex[index]);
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
        const double cells = (double)fc_cell_count(fc_table_bits(schedule, bucket->size));
        all += cells;
        most = fc_max(most, waiting + cells);
        waiting -= arriving[turn];
        if (bucket->size > 0) {
            const double result = (double)fc_cell_count(fc_table_bits(schedule, bucket->size - 1U));
            arriving[bucket->scope[0]] += (float)result;
            waiting += result;
        }
        FC_TRY(fc_poll_at(work->run, turn));
    }
    const double count = work->layers->count;
    schedule->estimate =
        (fc_estimate){work->policy, work->dropped / count, all / count, most / count};
    return FOURCOLOR_OK;
}

/* With two states, about the chance that a site is occupied when one neighbour is known not to be.
 */
static float edge_strength(const scheduler *work)
{
    if (fc_has_colors(work->schedule)) {
        return 1.0F / 3;
    }
    const double others = fc_most_site_degree(work->layers->problem) - 1.0;
    return (float)(1 / (1 / work->schedule->activity + 1 + 0.7 * fc_max(others, 0)));
}

static fourcolor_status choose_scopes(scheduler *work, uint32_t ring_count, fc_bucket *draft)
{
    const uint32_t count = work->layers->count;
    for (uint32_t head = count; head < ring_count; head++) {
        work->rings[head] = (ring_link){head, head};
        FC_TRY(fc_poll_at(work->run, head));
    }
    const float strength = edge_strength(work);
    for (uint32_t vertex = count; vertex-- > 0;) {
        const fc_layered_vertex *own = &work->layers->vertices[vertex];
        fc_couplings *list = &work->couplings[vertex];
        *list = (fc_couplings){.count = own->degree, .edges = own->degree};
        for (unsigned i = 0; i < own->degree; i++) {
            list->vertex[i] = own->neighbors[i];
            list->strength[i] = strength;
        }
        work->is_gone[vertex] = false;
        enqueue(work, vertex);
        FC_TRY(fc_poll_at(work->run, vertex));
    }
    for (size_t gone = 0; gone < count; gone++) {
        eliminate_cheapest(work, draft);
        FC_TRY(fc_poll_at(work->run, 16 * gone + 15));
    }
    return FOURCOLOR_OK;
}

static fourcolor_status draw_up(scheduler *work, fc_bucket *draft)
{
    fc_memory *memory = &work->run->memory;
    const uint32_t count = work->layers->count;
    const uint32_t ring_count = count + layer_levels(work, count - 1) + COST_LEVELS;
    work->couplings = fourcolor__allocate(memory, count, sizeof *work->couplings);
    work->is_gone = fourcolor__allocate(memory, count, sizeof *work->is_gone);
    work->rings = fourcolor__allocate(memory, ring_count, sizeof *work->rings);
    const fourcolor_status status = work->couplings && work->is_gone && work->rings
                                        ? choose_scopes(work, ring_count, draft)
                                        : fc_memory_failure(memory);
    fourcolor__release(memory, work->couplings);
    fourcolor__release(memory, work->is_gone);
    fourcolor__release(memory, work->rings);
    return status;
}

fourcolor_status fourcolor__schedule_buckets(fc_run *run, const fc_layers *layers, fc_policy policy,
                                             fc_schedule *schedule)
{
    fc_memory *memory = &run->memory;
    const fc_rules *rules = layers->problem->rules;
    const bool has_lists = layers->problem->lists != NULL;
    *schedule = (fc_schedule){
        .count = layers->count + has_lists,
        .activity = rules->model == FOURCOLOR_COLORINGS ? 0 : rules->activity[FOURCOLOR_IN],
        .has_reference = has_lists};
    scheduler work = {.run = run,
                      .layers = layers,
                      .schedule = schedule,
                      .policy = policy,
                      .lowest = layers->count};
    fc_bucket *draft = fourcolor__allocate(memory, layers->count, sizeof *draft);
    float *arriving = fourcolor__allocate(memory, schedule->count, sizeof *arriving);
    fourcolor_status status = draft && arriving ? draw_up(&work, draft) : fc_memory_failure(memory);
    if (status == FOURCOLOR_OK) {
        status = fourcolor__give_turns(run, draft, schedule);
    }
    if (status == FOURCOLOR_OK) {
        status = estimate(&work, arriving, schedule);
    }
    fourcolor__release(memory, draft);
    fourcolor__release(memory, arriving);
    return status;
}
