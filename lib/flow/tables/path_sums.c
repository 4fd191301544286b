/* E and O. Each lane follows the paths from one corner, and sums their arrivals at every slot. */
#include "flow/tables/building.h"

enum { MOST_SWEEPS = 120 };

typedef struct spreading {
    const fc_building *building;
    fc_lanes *arrival;  /* at 2 * row + parity */
    uint8_t *starts_at; /* by vertex: the lanes that start there */
    uint32_t start[FC_LANES];
} spreading;

/* In a bipartite graph the side of a vertex fixes the parity of a lane's arrivals there. */
FC_KERNEL_BODY void start_from_above(const spreading *state)
{
    const fc_building *building = state->building;
    const fc_region *region = building->region;
    fc_lanes possible[2] = {fc_all_lanes(1), fc_all_lanes(1)};
    for (int lane = 0; region->ground->is_bipartite && lane < FC_LANES; lane++) {
        const uint32_t start = state->start[lane];
        possible[start == FC_EMPTY || !region->side[fc_vertex_of(start)]][lane] = 0;
    }
    for (uint32_t slot = 0; slot < building->slots; slot++) {
        const uint32_t across = region->host.across[slot];
        const bool is_way_in = fc_is_corner(across) || across == FC_EXIT;
        const unsigned side = region->side[fc_vertex_of(slot)];
        state->arrival[2 * slot] = is_way_in ? possible[side] : fc_all_lanes(0);
        state->arrival[2 * slot + 1] = is_way_in ? possible[side ^ 1] : fc_all_lanes(0);
    }
}

/* Paths leave their first vertex by its open slots, and never pass through it again. */
FC_KERNEL_BODY void leave_start(const spreading *state, uint32_t vertex)
{
    const fc_building *building = state->building;
    for (unsigned lanes = state->starts_at[vertex]; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        const uint32_t start = state->start[lane];
        for (uint32_t slot = 3 * vertex; slot < 3 * vertex + 3; slot++) {
            fc_lanes *out = state->arrival + 2 * (size_t)building->outlet[slot];
            out[0][lane] = 0;
            out[1][lane] = slot == start ? 0 : building->tables->step[start];
        }
    }
}

/* What comes in by an exit is at most M, the most that goes out by any. */
FC_KERNEL_BODY void reenter(const spreading *state)
{
    const fc_building *building = state->building;
    const fc_region *region = building->region;
    fc_lanes most[2] = {{0}, {0}};
    for (uint32_t i = 0; i < region->exit_count; i++) {
        const fc_lanes *out = state->arrival + 2 * (size_t)(building->slots + i);
        const unsigned side = region->side[fc_vertex_of(building->exits[i])];
        most[side] = fc_lanes_max(most[side], out[1]);
        most[side ^ 1] = fc_lanes_max(most[side ^ 1], out[0]);
    }
    if (!region->ground->is_bipartite) {
        most[0] = most[1] = fc_lanes_max(most[0], most[1]);
    }
    for (uint32_t i = 0; i < region->exit_count; i++) {
        const uint32_t exit = building->exits[i];
        const unsigned side = region->side[fc_vertex_of(exit)];
        state->arrival[2 * exit] = most[side];
        state->arrival[2 * exit + 1] = most[side ^ 1];
    }
}

/* Returns the sum of a third of the entries, by lane, which tells when to stop. */
FC_KERNEL_BODY fc_lanes sweep(const spreading *state, bool backward)
{
    const fc_building *building = state->building;
    const uint32_t count = building->vertices;
    const uint32_t *outlets = building->outlet;
    const float *steps = building->tables->step;
    const uint8_t *starts_at = state->starts_at;
    fc_lanes *arrival = state->arrival;
    fc_lanes total = {0};
    for (uint32_t i = 0; i < count; i++) {
        const size_t vertex = backward ? count - 1 - i : i;
        const fc_lanes *in = arrival + 6 * vertex;
        const float *step = steps + 3 * vertex;
        fc_lanes *out0 = arrival + 2 * (size_t)outlets[3 * vertex];
        fc_lanes *out1 = arrival + 2 * (size_t)outlets[3 * vertex + 1];
        fc_lanes *out2 = arrival + 2 * (size_t)outlets[3 * vertex + 2];
        const fc_lanes even0 = step[0] * in[1] + FC_TABLE_FLOOR;
        const fc_lanes odd0 = step[0] * in[0] + FC_TABLE_FLOOR;
        const fc_lanes even1 = step[1] * in[3] + FC_TABLE_FLOOR;
        const fc_lanes odd1 = step[1] * in[2] + FC_TABLE_FLOOR;
        const fc_lanes even2 = step[2] * in[5];
        const fc_lanes odd2 = step[2] * in[4];
        out0[0] = even1 + even2;
        out0[1] = odd1 + odd2;
        out1[0] = even0 + even2;
        out1[1] = odd0 + odd2;
        out2[0] = even0 + even1;
        out2[1] = odd0 + odd1;
        total += even0 + odd0;
        if (starts_at[vertex]) {
            leave_start(state, (uint32_t)vertex);
        }
    }
    reenter(state);
    return total;
}

FC_KERNEL_BODY unsigned settle(const spreading *state)
{
    const fc_building *building = state->building;
    const float enough = building->effort->settled * (float)building->vertices * FC_LANES;
    float before = INFINITY;
    unsigned sweeps = 0;
    start_from_above(state);
    while (sweeps < MOST_SWEEPS) {
        const fc_lanes totals = sweep(state, sweeps++ % 2);
        float total = 0;
        for (int lane = 0; lane < FC_LANES; lane++) {
            total += state->start[lane] == FC_EMPTY ? 0 : totals[lane];
        }
        if (sweeps % 2 == 0) {
            if (before - total < enough) {
                break;
            }
            before = total;
        }
    }
    /* The empty path reaches the first vertex's other two corners. */
    for (int lane = 0; lane < FC_LANES; lane++) {
        const uint32_t start = state->start[lane];
        for (uint32_t i = 0; start != FC_EMPTY && i < 6; i++) {
            const uint32_t index = 6 * fc_vertex_of(start) + i;
            state->arrival[index][lane] = index == 2 * start ? 1 : 0;
        }
    }
    return sweeps;
}

/* The sum of the paths of one parity that end at a corner, by either of its open slots. */
FC_KERNEL_BODY fc_lanes ending_at(const fc_lanes *arrival, uint32_t corner, unsigned parity)
{
    const fc_lanes sum =
        arrival[2 * fc_next_slot(corner) + parity] + arrival[2 * fc_previous_slot(corner) + parity];
    return sum * (1 + 0x1p-20F);
}

FC_KERNEL_BODY void record(const spreading *state, size_t first_slot)
{
    const fc_building *building = state->building;
    const fc_tables *tables = building->tables;
    const uint32_t *across = building->region->host.across;
    const size_t stride = tables->stride;
    const uint32_t slots = building->slots;
    fc_pair *pairs = tables->pairs + first_slot * stride;
    for (uint32_t slot = 0; slot < slots; slot++) {
        fc_bit_lanes packed = {0};
        if (fc_is_corner(across[slot])) {
            const fc_lanes even = ending_at(state->arrival, across[slot], 0);
            const fc_lanes odd = ending_at(state->arrival, across[slot], 1);
            packed = fc_pack_field(even, 5) << 22 | fc_pack_field(odd, 6) << 11 |
                     fc_pack_field(even + odd, 6);
        }
        for (int lane = 0; lane < FC_LANES; lane++) {
            pairs[3 * (size_t)lane * stride + slot] = packed[lane];
        }
    }
    fc_lanes reach = {0};
    for (uint32_t i = 0; i < building->region->exit_count; i++) {
        const uint32_t entry = building->exits[i];
        reach = fc_lanes_max(reach, ending_at(state->arrival, entry, 0) +
                                        ending_at(state->arrival, entry, 1));
    }
    for (int lane = 0; lane < FC_LANES; lane++) {
        building->reach[first_slot + 3 * (size_t)lane] = reach[lane];
    }
}

FC_KERNEL_BODY unsigned spread(const spreading *state, size_t first_slot)
{
    const unsigned sweeps = settle(state);
    record(state, first_slot);
    return sweeps;
}

static unsigned spread_plain(const spreading *state, size_t first_slot)
{
    return spread(state, first_slot);
}

FC_WIDE_KERNEL unsigned spread_wide(const spreading *state, size_t first_slot)
{
    return spread(state, first_slot);
}

static void read_odd_between(const fc_building *building, size_t block)
{
    const fc_tables *tables = building->tables;
    const uint32_t first = (uint32_t)block * FC_BLOCK_SLOTS;
    for (uint32_t corner = first; corner < first + FC_BLOCK_SLOTS && corner < building->slots;
         corner++) {
        const size_t next = fc_next_slot(corner);
        const size_t previous = fc_previous_slot(corner);
        building->odd_between[corner] =
            fminf(fc_pair_odd(tables->pairs[next * tables->stride + previous]),
                  fc_pair_odd(tables->pairs[previous * tables->stride + next]));
    }
}

fourcolor_status fourcolor__path_sums_job(void *context, size_t block, unsigned worker)
{
    fc_building *building = context;
    fc_lanes *scratch = (void *)(building->scratch + worker * building->scratch_bytes);
    const size_t size = 2 * (size_t)building->rows;
    fc_lanes *const arrivals[3] = {scratch, scratch + size, scratch + 2 * size};
    for (int vector = 0; vector < 3; vector++) {
        spreading state = {building, arrivals[vector], (uint8_t *)(scratch + 3 * size), {0}};
        memset(state.starts_at, 0, building->vertices);
        for (int lane = 0; lane < FC_LANES; lane++) {
            state.start[lane] = fc_lane_corner(building, block, vector, lane);
            if (state.start[lane] != FC_EMPTY) {
                state.starts_at[fc_vertex_of(state.start[lane])] |= (uint8_t)(1 << lane);
            }
        }
        const size_t first_slot = block * FC_BLOCK_SLOTS + (size_t)vector;
        const unsigned sweeps = fc_wide_kernels(building->run) ? spread_wide(&state, first_slot)
                                                               : spread_plain(&state, first_slot);
        building->sweeps += 2 * (size_t)sweeps * building->vertices;
        FC_TRY(fourcolor__poll(building->run));
    }
    read_odd_between(building, block);
    for (unsigned i = 0; i < 2 && i < building->effort->passes; i++) {
        fourcolor__list_crossings(building, &building->lists[1 - i], block, arrivals);
    }
    return FOURCOLOR_OK;
}
