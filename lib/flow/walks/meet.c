#include "flow/walks/meet.h"

#include "support/jobs.h"
#include "support/kernel.h"

#include <string.h>

/* A search that fills its space stops there, with a longer tail. The largest takes milliseconds. */
enum { LEAST_CAPACITY = 64, MOST_CAPACITY = 1 << 17, PLACES_PER_VISIT = 8 };

/* The tail falls with the spread's threshold in proportion, and with the gathering's far slower. */
static const double GATHER_RATIO = 5;

/* What the spread has brought to a node, by the port that it is to leave. */
typedef struct fc_visit {
    double total[3];
    double left[3]; /* the part of the total that has not gone on */
    uint32_t node, place;
} fc_visit;

/* A walk that waits to enter a node. */
typedef struct fc_walk {
    uint32_t entry;
    union {
        double weight; /* in a gathering */
        double *left;  /* in a spread, where more may join it while it waits */
    };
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
        *meeting =
            (fc_meeting){.network = network, .of_means = of_means, .is_wide = fc_wide_kernels(run)};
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

/* Where the node's visit is entered, or would be. Visits count from 1. */
FC_KERNEL_BODY uint32_t place_of(const fc_meeting *meeting, uint32_t node)
{
    uint32_t at = (node * UINT32_C(0x9e3779b1)) >> meeting->shift;
    while (__builtin_expect(meeting->places[at] != 0, false) &&
           meeting->visits[meeting->places[at]].node != node) {
        at = (at + 1) & (UINT32_MAX >> meeting->shift);
    }
    return at;
}

/* A spread's counts, kept apart so that they stay in registers. */
typedef struct spreading {
    fc_visit *last_visit;
    uint32_t visit_count;
    fc_walk *walks_end;
} spreading;

FC_KERNEL_BODY fc_visit *add_visit(const fc_meeting *meeting, spreading *counts, uint32_t node,
                                   uint32_t place)
{
    fc_visit *visit = ++counts->last_visit;
    meeting->places[place] = ++counts->visit_count;
    visit->node = node;
    visit->place = place;
    return visit;
}

/* The weight that takes a port, to the slot across it. It is 0 if no edge remains there. */
typedef struct departure {
    size_t port;
    uint32_t across;
    double weight;
} departure;

/* Which edges remain and which walks go on is unpredictable, so both are counted, not tested. */
FC_KERNEL_BODY departure depart(const fc_node *nodes, uint32_t node, unsigned port, uint32_t time,
                                double weight)
{
    static const double KEPT[2] = {0, 1};
    const uint32_t across = nodes[node].across[port];
    return (departure){port, across,
                       weight * KEPT[fc_edge_remains(fc_slot(node, port), across, time)]};
}

FC_KERNEL_BODY void bring(const fc_meeting *meeting, spreading *counts, const fc_node *nodes,
                          fc_visit *visit, bool is_first, departure way)
{
    double *left = &visit->left[way.port];
    const bool is_waiting = !is_first && fabs(*left) >= meeting->threshold;
    const double now_left = is_first ? way.weight : *left + way.weight;
    visit->total[way.port] = is_first ? way.weight : visit->total[way.port] + way.weight;
    *left = now_left;
    const uint32_t goes_on = !is_waiting & (fabs(now_left) >= meeting->threshold);
    counts->walks_end->entry = way.across;
    counts->walks_end->left = left;
    counts->walks_end += goes_on;
    __builtin_prefetch(&nodes[fc_node_of(way.across & -goes_on)]);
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
        meeting->visits[i].place = place_of(meeting, meeting->visits[i].node);
        meeting->places[meeting->visits[i].place] = i;
    }
}

FC_KERNEL_BODY void store_counts(fc_meeting *meeting, spreading counts)
{
    meeting->visit_count = counts.visit_count;
    meeting->spread_steps = (uint32_t)(counts.walks_end - meeting->walks);
}

/* Takes these walks one step on. Each needs room for one visit and two more walks. */
FC_KERNEL_BODY void spread(fc_meeting *meeting, uint32_t first, uint32_t count, uint32_t time,
                           bool of_means)
{
    /* Copies that nothing aliases stay in registers. */
    const fc_meeting work = *meeting;
    const fc_network network = *work.network;
    spreading counts = {work.visits + work.visit_count, work.visit_count,
                        work.walks + work.spread_steps};
    for (const fc_walk *walk = work.walks + first, *end = walk + count; walk < end; walk++) {
        const uint32_t node = fc_node_of(walk->entry);
        const unsigned port = fc_port_of(walk->entry);
        const unsigned one = fc_next_port(port);
        const unsigned other = fc_previous_port(port);
        const double weight = *walk->left;
        const departure by_one = depart(network.nodes, node, one, time,
                                        weight * step_of(&network, of_means, node, other, time));
        const departure by_other = depart(network.nodes, node, other, time,
                                          weight * step_of(&network, of_means, node, one, time));
        *walk->left = 0;
        const uint32_t place = place_of(&work, node);
        const uint32_t index = work.places[place];
        if (__builtin_expect(index == 0, true)) {
            fc_visit *visit = add_visit(&work, &counts, node, place);
            visit->total[port] = visit->left[port] = 0;
            bring(&work, &counts, network.nodes, visit, true, by_one);
            bring(&work, &counts, network.nodes, visit, true, by_other);
        } else {
            bring(&work, &counts, network.nodes, &work.visits[index], false, by_one);
            bring(&work, &counts, network.nodes, &work.visits[index], false, by_other);
        }
    }
    store_counts(meeting, counts);
}

static uint32_t least_of(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* Goes on until no walk waits or the space is used. */
FC_KERNEL_BODY void spread_all(fc_meeting *meeting)
{
    for (uint32_t next = 0, count = 1; count > 0; next += count) {
        const uint32_t waiting = meeting->spread_steps - next;
        if (meeting->visit_count + waiting >= meeting->room && meeting->room < meeting->capacity) {
            grow(meeting);
        }
        count = least_of(waiting, least_of(meeting->room - 1 - meeting->visit_count,
                                           (meeting->capacity - meeting->spread_steps) / 2));
        if (meeting->of_means) {
            spread(meeting, next, count, meeting->time, true);
        } else if (meeting->time == FC_BEFORE_ALL) {
            spread(meeting, next, count, FC_BEFORE_ALL, false); /* no edge is tested as gone */
        } else {
            spread(meeting, next, count, meeting->time, false);
        }
    }
}

FC_WIDE_KERNEL void spread_all_wide(fc_meeting *meeting)
{
    spread_all(meeting);
}

static double most_left_of(const fc_meeting *meeting)
{
    double most[3] = {0, 0, 0};
    for (uint32_t i = meeting->visit_count; i > 0; i--) {
        for (unsigned port = 0; port < 3; port++) {
            most[port] = fc_max(most[port], fabs(meeting->visits[i].left[port]));
        }
    }
    return fc_max(most[0], fc_max(most[1], most[2]));
}

void fourcolor__spread(fc_meeting *meeting, const fc_ends *far, uint32_t time)
{
    const fc_node *nodes = meeting->network->nodes;
    empty_places(meeting);
    const uint32_t fading = meeting->usual_visits - meeting->usual_visits / 16;
    meeting->usual_visits = meeting->visit_count > fading ? meeting->visit_count : fading;
    make_room(meeting, meeting->usual_visits + meeting->usual_visits / 2);
    meeting->far = *far;
    meeting->time = time;
    spreading counts = {meeting->visits, 0, meeting->walks};
    fc_visit *first = add_visit(meeting, &counts, far->node, place_of(meeting, far->node));
    for (unsigned port = 0; port < 3; port++) {
        bring(meeting, &counts, nodes, first, true,
              depart(nodes, far->node, port, time, far->weight[port]));
    }
    store_counts(meeting, counts);
    if (meeting->is_wide) {
        spread_all_wide(meeting);
    } else {
        spread_all(meeting);
    }
    meeting->most_left = most_left_of(meeting);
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
    const uint32_t visit = meeting->places[place_of(meeting, fc_node_of(across))];
    if (__builtin_expect(visit != 0, false)) {
        sums->found += cut * meeting->visits[visit].total[fc_port_of(across)];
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
