/* E, O and G. Each lane follows the paths from one corner, and sums their arrivals at every slot.
 */
#include "flow/tables/building.h"

enum { MOST_SWEEPS = 120 };

/* Keeps a tail falling in a row that no path reaches. */
static const float LEAST_TAIL = 0x1p-10F;
/* Pays for rounding theta, and again for the bound made with it. */
static const float TAIL_MARGIN = 1 + 0x1p-19F;

typedef struct spreading {
    const fc_building *building;
    fc_lanes *arrival; /* at 2 * row + parity */
    bool *is_at_start; /* by corner: some lane starts at its vertex */
    uint32_t start[FC_LANES];
    fc_lanes first_step;
} spreading;

void fourcolor__find_tails(fc_building *building)
{
    const float *step = building->tables->step;
    fc_tail *tails = building->tails;
    building->has_tails = building->region->exit_count == 0;
    for (uint32_t slot = 0; slot < building->slots; slot++) {
        tails[slot] = (fc_tail){fc_is_corner(building->region->host.across[slot]) ? 1 : 0, 0};
    }
    for (unsigned sweep = 1; sweep <= FC_RISING_SWEEPS && building->has_tails; sweep++) {
        const bool is_last = sweep == FC_RISING_SWEEPS;
        for (uint32_t slot = 0; is_last && slot < building->slots; slot++) {
            tails[slot].rest += tails[slot].rest > 0 ? LEAST_TAIL : 0;
        }
        for (const fc_update *update = building->updates; update < building->updates_end;
             update++) {
            const uint32_t *open = update->open;
            const float rest = step[open[0]] * tails[open[0]].rest +
                               step[open[1]] * tails[open[1]].rest + FC_TABLE_FLOOR;
            const float fall = tails[update->row].rest - rest;
            building->has_tails &= !is_last || fall > 0;
            tails[update->row] = (fc_tail){rest, fall > 0 ? 1 / fall : 0};
        }
    }
}

/* In a bipartite graph the side of a vertex fixes the parity of a lane's arrivals there. */
FC_KERNEL_BODY void start_from_above(const spreading *state, fc_lanes theta)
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
        for (unsigned parity = 0; parity < 2; parity++) {
            fc_lanes *arrival = &state->arrival[2 * slot + parity];
            const fc_lanes most = is_way_in ? possible[side ^ parity] : fc_all_lanes(0);
            *arrival = building->has_tails
                           ? fc_lanes_min(most, (*arrival + theta * building->tails[slot].rest) *
                                                    TAIL_MARGIN)
                           : most;
        }
    }
}

/* Paths leave their first vertex by its open slots, and never pass through it again. */
FC_KERNEL_BODY void leave_start(const spreading *state, uint32_t corner, fc_lanes out[2])
{
    fc_int_lanes start;
    memcpy(&start, state->start, sizeof start);
    const int32_t first = 3 * (int32_t)fc_vertex_of(corner);
    const fc_int_lanes is_elsewhere = (start < first) | (start > first + 2);
    const fc_int_lanes leaves = ~is_elsewhere & (start != (int32_t)corner);
    out[0] = (fc_lanes)((fc_int_lanes)out[0] & is_elsewhere);
    out[1] = (fc_lanes)(((fc_int_lanes)out[1] & is_elsewhere) |
                        ((fc_int_lanes)state->first_step & leaves));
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

/* Returns, by lane, the sum of the entries, or the largest ratio of a rise to its tail's fall. */
FC_KERNEL_BODY fc_lanes sweep(const spreading *state, bool finds_ratio)
{
    const fc_building *building = state->building;
    const fc_update *end = building->updates_end;
    const float *step = building->tables->step;
    const bool *is_at_start = state->is_at_start;
    fc_lanes *arrival = state->arrival;
    fc_lanes found = {0};
    for (const fc_update *update = building->updates; update < end; update++) {
        const size_t i = update->open[0];
        const size_t j = update->open[1];
        fc_lanes out[2] = {step[i] * arrival[2 * i + 1] + step[j] * arrival[2 * j + 1] +
                               FC_TABLE_FLOOR,
                           step[i] * arrival[2 * i] + step[j] * arrival[2 * j] + FC_TABLE_FLOOR};
        if (__builtin_expect(is_at_start[update->corner], 0)) {
            leave_start(state, update->corner, out);
        }
        fc_lanes *row = arrival + 2 * (size_t)update->row;
        if (finds_ratio) {
            const fc_lanes rise = fc_lanes_max(out[0] - row[0], out[1] - row[1]);
            found = fc_lanes_max(found, rise * building->tails[update->row].per_fall);
        } else {
            found += out[0] + out[1];
        }
        row[0] = out[0];
        row[1] = out[1];
    }
    reenter(state);
    return found;
}

/* Sweeps up from 0, and returns theta. This is far ahead of as many sweeps down from 1. */
FC_KERNEL_BODY fc_lanes rise(const spreading *state)
{
    memset(state->arrival, 0, 2 * sizeof(fc_lanes) * state->building->slots);
    for (unsigned i = 1; i < FC_RISING_SWEEPS; i++) {
        sweep(state, false);
    }
    return sweep(state, true) * TAIL_MARGIN;
}

FC_KERNEL_BODY unsigned settle(const spreading *state)
{
    const fc_building *building = state->building;
    const float enough = 2 * building->effort->settled * (float)building->slots * FC_LANES;
    float before = INFINITY;
    unsigned sweeps = building->has_tails ? FC_RISING_SWEEPS + 1 : 0;
    start_from_above(state, building->has_tails ? rise(state) : fc_all_lanes(0));
    while (sweeps++ < MOST_SWEEPS) {
        const fc_lanes totals = sweep(state, false);
        float total = 0;
        for (int lane = 0; lane < FC_LANES; lane++) {
            total += state->start[lane] == FC_EMPTY ? 0 : totals[lane];
        }
        if (before - total < enough) {
            break;
        }
        before = total;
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
            packed = fc_pack_field(even, FC_EVEN) | fc_pack_field(odd, FC_ODD) |
                     fc_pack_field(even + odd, FC_EITHER);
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

fourcolor_status fourcolor__path_sums_job(void *context, size_t block, unsigned worker)
{
    fc_building *building = context;
    fc_lanes *scratch = (void *)(building->scratch + worker * building->scratch_bytes);
    const size_t size = 2 * (size_t)building->rows;
    fc_lanes *const arrivals[3] = {scratch, scratch + size, scratch + 2 * size};
    for (int vector = 0; vector < 3; vector++) {
        spreading state = {building, arrivals[vector], (bool *)(scratch + 3 * size), {0}, {0}};
        memset(state.is_at_start, false, building->slots);
        for (int lane = 0; lane < FC_LANES; lane++) {
            const uint32_t start = fc_lane_corner(building, block, vector, lane);
            state.start[lane] = start;
            if (start != FC_EMPTY) {
                memset(state.is_at_start + 3 * fc_vertex_of(start), true, 3);
                state.first_step[lane] = building->tables->step[start];
            }
        }
        const size_t first_slot = block * FC_BLOCK_SLOTS + (size_t)vector;
        const unsigned sweeps = fc_wide_kernels(building->run) ? spread_wide(&state, first_slot)
                                                               : spread_plain(&state, first_slot);
        building->sweeps += (size_t)sweeps * building->vertices;
        FC_TRY(fourcolor__poll(building->run));
    }
    for (unsigned i = 0; i < 2 && i < building->effort->passes; i++) {
        fourcolor__list_crossings(building, &building->lists[1 - i], block, arrivals,
                                  (fc_crossing *)(scratch + 3 * size));
    }
    return FOURCOLOR_OK;
}
