/*
 * The weights b(c; z, l): two odd arms from the ways on of c meet at z, and leave its slot l free.
 * Most are tiny, so each vertex lists only what exceeds a bound of its own, and lumps the rest.
 */
#include "flow/tables/building.h"

typedef struct listing {
    const fc_building *building;
    const fc_crossing_lists *lists;
    fc_lanes *const *arrivals;
    fc_crossing *drafts;
    uint32_t first_vertex;
    fc_lanes is_fork[3], lumped; /* by lane: 1 or 0 for each corner, and the bound */
    uint32_t count[FC_LANES];
} listing;

FC_KERNEL_BODY void append(listing *state, uint32_t slot, const fc_lanes excess[3])
{
    const fc_bit_lanes is_heavy = (fc_bit_lanes)(excess[0] + excess[1] + excess[2] > 0);
    uint64_t words[FC_LANES / 2];
    memcpy(words, &is_heavy, sizeof words);
    if (!(words[0] | words[1] | words[2] | words[3])) {
        return;
    }
    const uint32_t room = state->lists->room;
    for (int lane = 0; lane < FC_LANES; lane++) {
        const uint32_t vertex = state->first_vertex + (uint32_t)lane;
        /* Written in any case, as that is quicker than asking; the last place is spare. */
        state->drafts[(size_t)lane * room + state->count[lane]] =
            (fc_crossing){slot, {excess[0][lane], excess[1][lane], excess[2][lane]}};
        state->count[lane] +=
            (is_heavy[lane] & (state->count[lane] < room - 1) & (fc_vertex_of(slot) != vertex));
    }
}

FC_KERNEL_BODY void list(listing *state)
{
    const fc_building *building = state->building;
    for (uint32_t slot = 0; slot < building->slots; slot++) {
        if (building->region->host.across[slot] == FC_EMPTY) {
            continue;
        }
        const size_t i = 2 * (size_t)fc_next_slot(slot) + 1;
        const size_t j = 2 * (size_t)fc_previous_slot(slot) + 1;
        fc_lanes excess[3];
        for (int corner = 0; corner < 3; corner++) {
            const fc_lanes *first = state->arrivals[(corner + 1) % 3];
            const fc_lanes *second = state->arrivals[(corner + 2) % 3];
            const fc_lanes weight = first[i] * second[j] + first[j] * second[i];
            excess[corner] =
                fc_lanes_max(weight * state->is_fork[corner] - state->lumped, fc_all_lanes(0));
        }
        append(state, slot, excess);
    }
}

static void list_plain(listing *state)
{
    list(state);
}

FC_WIDE_KERNEL void list_wide(listing *state)
{
    list(state);
}

void fourcolor__list_crossings(const fc_building *building, fc_crossing_lists *lists, size_t block,
                               fc_lanes *const arrivals[3], fc_crossing *drafts)
{
    const fc_host *host = &building->region->host;
    listing state = {building, lists, arrivals, drafts, (uint32_t)block * FC_LANES,
                     {{0}},    {0},   {0}};
    for (int lane = 0; lane < FC_LANES; lane++) {
        state.lumped[lane] = lists->lightness / (float)building->slots + FC_TABLE_FLOOR;
        for (uint32_t i = 0; i < 3; i++) {
            const uint32_t corner = 3 * (state.first_vertex + (uint32_t)lane) + i;
            const bool is_used = corner < building->slots && host->across[corner] != FC_EMPTY;
            state.is_fork[i][lane] = is_used && fc_is_inner_fork(host, corner) ? 1 : 0;
        }
    }
    for (bool overflows = true; overflows;) {
        memset(state.count, 0, sizeof state.count);
        (fc_wide_kernels(building->run) ? list_wide : list_plain)(&state);
        overflows = false;
        for (int lane = 0; lane < FC_LANES; lane++) {
            if (state.count[lane] == lists->room - 1) {
                state.lumped[lane] *= 2;
                overflows = true;
            }
        }
    }
    for (int lane = 0; lane < FC_LANES; lane++) {
        const uint32_t count = state.count[lane];
        fc_crossing *list = lists->pool + atomic_fetch_add(&lists->used, count);
        memcpy(list, drafts + (size_t)lane * lists->room, count * sizeof *list);
        lists->by_vertex[state.first_vertex + (uint32_t)lane] =
            (fc_crossing_list){list, count, state.lumped[lane]};
    }
}
