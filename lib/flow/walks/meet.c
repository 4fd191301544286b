#include "flow/walks/meet.h"

#include "support/jobs.h"

/* A search that fills its space stops there, with a longer tail. The largest takes milliseconds. */
enum { LEAST_CAPACITY = 64, MOST_CAPACITY = 1 << 18, PLACES_PER_VISIT = 4 };

/* What the spread has brought to a slot, to leave its node by it. */
typedef struct fc_visit {
    uint32_t slot, across;
    double total;
    double left; /* the part of the total that has not gone on */
} fc_visit;

/* A walk that waits for its next step. In a spread, `where` is a visit; otherwise a slot. */
typedef struct fc_walk {
    uint32_t where;
    double weight;
} fc_walk;

static uint32_t capacity_for(const fc_network *network, double threshold)
{
    uint32_t capacity = LEAST_CAPACITY;
    while (capacity < MOST_CAPACITY && capacity * threshold < 4 && capacity / 16 < network->count) {
        capacity *= 2;
    }
    return capacity;
}

static bool open_one(fc_memory *memory, fc_meeting *meeting)
{
    const size_t capacity = meeting->capacity;
    meeting->shift = (uint32_t)__builtin_clz(meeting->capacity * PLACES_PER_VISIT) + 1;
    meeting->places =
        fourcolor__allocate_zeroed(memory, capacity * PLACES_PER_VISIT, sizeof(uint32_t));
    meeting->visits = fourcolor__allocate(memory, capacity, sizeof(fc_visit));
    meeting->walks = fourcolor__allocate(memory, capacity, sizeof(fc_walk));
    return meeting->places && meeting->visits && meeting->walks;
}

fourcolor_status fourcolor__meetings_open(fc_run *run, const fc_network *network, bool of_means,
                                          double threshold, fc_meetings *meetings)
{
    const uint32_t capacity = capacity_for(network, threshold);
    const size_t bytes =
        capacity * (PLACES_PER_VISIT * sizeof(uint32_t) + sizeof(fc_visit) + sizeof(fc_walk)) +
        sizeof(fc_meeting) + (size_t)3 * FC_BLOCK_OVERHEAD;
    const unsigned workers = fourcolor__workers(run, bytes);
    *meetings = (fc_meetings){fourcolor__allocate(&run->memory, workers, sizeof(fc_meeting)), 0};
    bool is_open = meetings->of_worker != NULL;
    while (is_open && meetings->workers < workers) {
        fc_meeting *meeting = &meetings->of_worker[meetings->workers++];
        *meeting = (fc_meeting){
            .network = network, .of_means = of_means, .threshold = threshold, .capacity = capacity};
        is_open = open_one(&run->memory, meeting);
    }
    return is_open ? FOURCOLOR_OK : fc_memory_failure(&run->memory);
}

void fourcolor__meetings_close(fc_run *run, fc_meetings *meetings)
{
    for (unsigned i = 0; i < meetings->workers; i++) {
        fourcolor__release(&run->memory, meetings->of_worker[i].places);
        fourcolor__release(&run->memory, meetings->of_worker[i].visits);
        fourcolor__release(&run->memory, meetings->of_worker[i].walks);
    }
    fourcolor__release(&run->memory, meetings->of_worker);
    *meetings = (fc_meetings){0};
}

static inline double step_of(const fc_meeting *meeting, uint32_t node, unsigned avoided)
{
    const fc_network *network = meeting->network;
    return meeting->of_means ? network->steps[network->nodes[node].kind].mean[avoided]
                             : fc_step_bound(network, node, avoided, meeting->time);
}

/* Where the slot's visit is entered, or would be. Visits count from 1. */
static inline uint32_t *place_of(const fc_meeting *meeting, uint32_t slot)
{
    const uint32_t mask = UINT32_MAX >> meeting->shift;
    uint32_t at = (slot * UINT32_C(0x9e3779b1)) >> meeting->shift;
    while (meeting->places[at] != 0 && meeting->visits[meeting->places[at]].slot != slot) {
        at = (at + 1) & mask;
    }
    return &meeting->places[at];
}

static inline void bring(fc_meeting *meeting, uint32_t node, unsigned port, double weight)
{
    const fc_node *nodes = meeting->network->nodes;
    const uint32_t slot = fc_slot(node, port);
    const uint32_t across = nodes[node].across[port];
    if (!fc_edge_remains(slot, across, meeting->time)) {
        return;
    }
    uint32_t *place = place_of(meeting, slot);
    if (*place == 0) {
        *place = ++meeting->visit_count;
        meeting->visits[*place] = (fc_visit){slot, across, weight, weight};
    } else {
        fc_visit *visit = &meeting->visits[*place];
        const bool is_waiting = fabs(visit->left) >= meeting->threshold;
        visit->total += weight;
        visit->left += weight;
        weight = is_waiting ? 0 : visit->left;
    }
    if (fabs(weight) >= meeting->threshold) {
        meeting->walks[meeting->spread_steps++].where = *place;
        __builtin_prefetch(&nodes[fc_node_of(across)]);
    }
}

void fourcolor__spread(fc_meeting *meeting, const fc_ends *far, uint32_t time)
{
    /* A copy that nothing aliases stays in registers. */
    fc_meeting work = *meeting;
    /* In reverse, so that each probe still finds the visits that it once passed. */
    for (; work.visit_count > 0; work.visit_count--) {
        *place_of(&work, work.visits[work.visit_count].slot) = 0;
    }
    work.far = *far;
    work.time = time;
    work.spread_steps = 0;
    for (unsigned port = 0; port < 3; port++) {
        bring(&work, far->node, port, far->weight[port]);
    }
    const uint32_t full = work.capacity - 3;
    for (uint32_t next = 0;
         next < work.spread_steps && work.spread_steps < full && work.visit_count < full; next++) {
        fc_visit *visit = &work.visits[work.walks[next].where];
        const uint32_t node = fc_node_of(visit->across);
        const unsigned one = fc_next_port(fc_port_of(visit->across));
        const unsigned other = fc_previous_port(fc_port_of(visit->across));
        const double weight = visit->left;
        visit->left = 0;
        bring(&work, node, one, weight * step_of(&work, node, other));
        bring(&work, node, other, weight * step_of(&work, node, one));
    }
    work.most_left = 0;
    for (uint32_t i = 1; i <= work.visit_count; i++) {
        work.most_left = fc_max(work.most_left, fabs(work.visits[i].left));
    }
    *meeting = work;
}

typedef struct gathering {
    uint32_t count;
    double found;
    double cut, cut_reach; /* over the walks that were cut: their weight, and that times reach */
} gathering;

static inline void leave(const fc_meeting *meeting, gathering *sums, uint32_t node, unsigned port,
                         double weight)
{
    const fc_node *nodes = meeting->network->nodes;
    const uint32_t across = nodes[node].across[port];
    if (!fc_edge_remains(fc_slot(node, port), across, meeting->time)) {
        return;
    }
    if (fabs(weight) >= meeting->threshold && sums->count < meeting->capacity) {
        meeting->walks[sums->count++] = (fc_walk){across, weight};
        __builtin_prefetch(&nodes[fc_node_of(across)]);
        return;
    }
    const uint32_t visit = *place_of(meeting, across);
    if (visit != 0) {
        sums->found += weight * meeting->visits[visit].total;
    }
    sums->cut += fabs(weight);
    sums->cut_reach += fabs(weight) * nodes[node].reach[port];
}

static double weight_of(const fc_ends *ends)
{
    return fabs(ends->weight[0]) + fabs(ends->weight[1]) + fabs(ends->weight[2]);
}

/* No weight exceeds the walk sum from its end, and no error counts more than that from the other.
 */
static double rounding_allowance(const fc_meeting *meeting, const fc_ends *near, double steps)
{
    const double reach = 1 + meeting->network->most_reach;
    return ((steps + 4) * 64 * FC_ROUNDOFF + 4 * meeting->network->mean_error) *
           (1 + weight_of(near) * reach) * (1 + weight_of(&meeting->far) * reach);
}

fc_met fourcolor__gather(fc_meeting *meeting, const fc_ends *near)
{
    const fc_meeting work = *meeting;
    gathering sums = {0};
    for (unsigned port = 0; port < 3; port++) {
        leave(&work, &sums, near->node, port, near->weight[port]);
    }
    double passed = 0;
    for (uint32_t next = 0; next < sums.count; next++) {
        const fc_walk walk = work.walks[next];
        const uint32_t node = fc_node_of(walk.where);
        const unsigned one = fc_next_port(fc_port_of(walk.where));
        const unsigned other = fc_previous_port(fc_port_of(walk.where));
        if (node == work.far.node) {
            sums.found += walk.weight * work.far.weight[fc_port_of(walk.where)];
        }
        passed += fabs(walk.weight);
        leave(&work, &sums, node, one, walk.weight * step_of(&work, node, other));
        leave(&work, &sums, node, other, walk.weight * step_of(&work, node, one));
    }
    const double steps = (double)sums.count + work.spread_steps;
    const double lost = fc_max(weight_of(near) - sums.cut, passed / 32 + FC_ROUNDOFF);
    return (fc_met){sums.found,
                    work.most_left * sums.cut_reach + rounding_allowance(&work, near, steps), steps,
                    work.most_left * sums.cut * fc_max(passed / lost - 1, 0.5)};
}

double fourcolor__meeting_work(const fc_network *network, double steps)
{
    return steps * (network->count > 200000 ? 20e-9 : 12e-9);
}
