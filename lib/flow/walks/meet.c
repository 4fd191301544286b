#include "flow/walks/meet.h"

#include "support/jobs.h"
#include "support/kernel.h"

#include <string.h>

/* A search that fills its space stops there, with a longer tail. The largest takes milliseconds. */
enum { LEAST_CAPACITY = 64, MOST_CAPACITY = 1 << 18, PLACES_PER_VISIT = 4 };

/* The tail falls with the spread's threshold in proportion, and with the gathering's far slower. */
static const double GATHER_RATIO = 5;

/* What the spread has brought to a slot, to leave its node by it. */
typedef struct fc_visit {
    uint32_t slot, place;
    double total;
    double left; /* the part of the total that has not gone on */
} fc_visit;

/* A walk that waits to enter a node. In a spread its weight is what its visit has left by then. */
typedef struct fc_walk {
    uint32_t entry, visit;
    double weight;
} fc_walk;

static uint32_t capacity_for(const fc_network *network, double threshold)
{
    uint32_t capacity = LEAST_CAPACITY;
    while (capacity < MOST_CAPACITY && capacity * threshold < 8 && capacity / 16 < network->count) {
        capacity *= 2;
    }
    return capacity;
}

void fourcolor__meeting_aim(fc_meeting *meeting, double threshold)
{
    meeting->threshold = threshold;
    meeting->capacity = capacity_for(meeting->network, threshold);
}

static bool open_one(fc_memory *memory, fc_meeting *meeting)
{
    const size_t capacity = meeting->capacity;
    meeting->places = fourcolor__allocate(memory, capacity * PLACES_PER_VISIT, sizeof(uint32_t));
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
        *meeting = (fc_meeting){.network = network, .of_means = of_means};
        fourcolor__meeting_aim(meeting, threshold);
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

FC_KERNEL_BODY double step_of(const fc_network *network, bool of_means, uint32_t node,
                              unsigned avoided, uint32_t time)
{
    return of_means ? network->steps[network->nodes[node].kind].mean[avoided]
                    : fc_step_bound(network, node, avoided, time);
}

/* Where the slot's visit is entered, or would be. Visits count from 1. */
FC_KERNEL_BODY uint32_t place_of(const fc_meeting *meeting, uint32_t slot)
{
    uint32_t at = (slot * UINT32_C(0x9e3779b1)) >> meeting->shift;
    while (__builtin_expect(meeting->places[at] != 0, false) &&
           meeting->visits[meeting->places[at]].slot != slot) {
        at = (at + 1) & (UINT32_MAX >> meeting->shift);
    }
    return at;
}

/* Which edges remain and which walks go on is unpredictable, so both are counted, not tested. */
FC_KERNEL_BODY void bring(fc_meeting *meeting, const fc_node *nodes, uint32_t node, unsigned port,
                          double weight)
{
    const uint32_t slot = fc_slot(node, port);
    const uint32_t across = nodes[node].across[port];
    const uint32_t place = place_of(meeting, slot);
    uint32_t index = meeting->places[place];
    uint32_t goes_on;
    if (__builtin_expect(index == 0, true)) {
        const uint32_t remains = fc_edge_remains(slot, across, meeting->time);
        index = meeting->visit_count + 1;
        meeting->visits[index] = (fc_visit){slot, place, weight, weight};
        meeting->places[place] = index & -remains;
        meeting->visit_count += remains;
        goes_on = remains & (fabs(weight) >= meeting->threshold);
    } else {
        fc_visit *visit = &meeting->visits[index];
        const bool is_waiting = fabs(visit->left) >= meeting->threshold;
        visit->total += weight;
        visit->left += weight;
        goes_on = !is_waiting && fabs(visit->left) >= meeting->threshold;
    }
    meeting->walks[meeting->spread_steps].entry = across;
    meeting->walks[meeting->spread_steps].visit = index;
    meeting->spread_steps += goes_on;
    __builtin_prefetch(&nodes[fc_node_of(across & -goes_on)]);
}

static void empty_places(const fc_meeting *meeting)
{
    uint32_t *places = meeting->places;
    const fc_visit *visits = meeting->visits;
    for (uint32_t i = meeting->visit_count; i > 0; i--) {
        places[visits[i].place] = 0;
    }
}

/* The table in use stays as small as it can, so that it stays in the cache. */
static void make_room(fc_meeting *meeting, uint32_t visits)
{
    meeting->room = LEAST_CAPACITY;
    while (meeting->room < meeting->capacity && meeting->room < visits) {
        meeting->room *= 2;
    }
    const uint32_t places = meeting->room * PLACES_PER_VISIT;
    meeting->shift = (uint32_t)__builtin_clz(places) + 1;
    if (meeting->ready < places) {
        memset(meeting->places + meeting->ready, 0, (places - meeting->ready) * sizeof(uint32_t));
        meeting->ready = places;
    }
}

static void grow(fc_meeting *meeting)
{
    empty_places(meeting);
    make_room(meeting, 4 * meeting->room);
    for (uint32_t i = 1; i <= meeting->visit_count; i++) {
        meeting->visits[i].place = place_of(meeting, meeting->visits[i].slot);
        meeting->places[meeting->visits[i].place] = i;
    }
}

/* Goes on from the walk `next` until none waits or the room is used, and returns the next walk. */
FC_KERNEL_BODY uint32_t spread(fc_meeting *meeting, uint32_t next, bool of_means)
{
    /* Copies that nothing aliases stay in registers. */
    fc_meeting work = *meeting;
    const fc_network network = *work.network;
    for (; next < work.spread_steps && work.spread_steps < work.capacity - 3 &&
           work.visit_count < work.room - 3;
         next++) {
        const fc_walk *walk = &work.walks[next];
        const uint32_t node = fc_node_of(walk->entry);
        const unsigned one = fc_next_port(fc_port_of(walk->entry));
        const unsigned other = fc_previous_port(fc_port_of(walk->entry));
        const double weight = work.visits[walk->visit].left;
        const double to_one = weight * step_of(&network, of_means, node, other, work.time);
        const double to_other = weight * step_of(&network, of_means, node, one, work.time);
        work.visits[walk->visit].left = 0;
        bring(&work, network.nodes, node, one, to_one);
        bring(&work, network.nodes, node, other, to_other);
    }
    meeting->visit_count = work.visit_count;
    meeting->spread_steps = work.spread_steps;
    return next;
}

void fourcolor__spread(fc_meeting *meeting, const fc_ends *far, uint32_t time)
{
    empty_places(meeting);
    make_room(meeting, 2 * meeting->visit_count);
    meeting->far = *far;
    meeting->time = time;
    meeting->visit_count = meeting->spread_steps = 0;
    for (unsigned port = 0; port < 3; port++) {
        bring(meeting, meeting->network->nodes, far->node, port, far->weight[port]);
    }
    for (uint32_t next = 0;; grow(meeting)) {
        next = meeting->of_means ? spread(meeting, next, true) : spread(meeting, next, false);
        if (next == meeting->spread_steps || meeting->room == meeting->capacity) {
            break;
        }
    }
    const fc_visit *visits = meeting->visits;
    double most_left = 0;
    for (uint32_t i = meeting->visit_count; i > 0; i--) {
        most_left = fc_max(fabs(visits[i].left), most_left);
    }
    meeting->most_left = most_left;
}

typedef struct gathering {
    uint32_t count;
    double found, passed;
    double cut, cut_reach; /* over the walks that were cut: their weight, and that times reach */
} gathering;

FC_KERNEL_BODY void leave(const fc_meeting *meeting, const fc_node *nodes, gathering *sums,
                          uint32_t node, unsigned port, double weight)
{
    const uint32_t across = nodes[node].across[port];
    const uint32_t remains = fc_edge_remains(fc_slot(node, port), across, meeting->time);
    const uint32_t goes_on =
        remains & (fabs(weight) >= meeting->threshold) & (sums->count < meeting->capacity - 1);
    meeting->walks[sums->count].entry = across;
    meeting->walks[sums->count].weight = weight;
    sums->count += goes_on;
    __builtin_prefetch(&nodes[fc_node_of(across & -goes_on)]);
    const double cut = weight * (int32_t)(remains - goes_on);
    const uint32_t visit = meeting->places[place_of(meeting, across)];
    if (__builtin_expect(visit != 0, false)) {
        sums->found += cut * meeting->visits[visit].total;
    }
    sums->cut += fabs(cut);
    sums->cut_reach += fabs(cut) * nodes[node].reach[port];
}

FC_KERNEL_BODY gathering gather(const fc_meeting *meeting, const fc_ends *near, bool of_means)
{
    fc_meeting work = *meeting;
    work.threshold *= GATHER_RATIO;
    const fc_network network = *work.network;
    gathering sums = {0};
    for (unsigned port = 0; port < 3; port++) {
        leave(&work, network.nodes, &sums, near->node, port, near->weight[port]);
    }
    for (uint32_t next = 0; next < sums.count; next++) {
        const uint32_t entry = work.walks[next].entry;
        const double weight = work.walks[next].weight;
        const uint32_t node = fc_node_of(entry);
        const unsigned one = fc_next_port(fc_port_of(entry));
        const unsigned other = fc_previous_port(fc_port_of(entry));
        if (node == work.far.node) {
            sums.found += weight * meeting->far.weight[fc_port_of(entry)];
        }
        sums.passed += fabs(weight);
        const double to_one = weight * step_of(&network, of_means, node, other, work.time);
        const double to_other = weight * step_of(&network, of_means, node, one, work.time);
        leave(&work, network.nodes, &sums, node, one, to_one);
        leave(&work, network.nodes, &sums, node, other, to_other);
    }
    return sums;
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
    const gathering sums =
        meeting->of_means ? gather(meeting, near, true) : gather(meeting, near, false);
    const double steps = (double)sums.count + meeting->spread_steps;
    const double lost = fc_max(weight_of(near) - sums.cut, sums.passed / 32 + FC_ROUNDOFF);
    return (fc_met){sums.found,
                    meeting->most_left * sums.cut_reach + rounding_allowance(meeting, near, steps),
                    steps, meeting->most_left * sums.cut * fc_max(sums.passed / lost - 1, 0.5)};
}

double fourcolor__meeting_work(const fc_network *network, double steps)
{
    return steps * (network->count > 200000 ? 20e-9 : 12e-9);
}
