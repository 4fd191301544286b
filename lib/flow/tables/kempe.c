/* K, for the targets of one block, and F, whose target is the sinks. */
#include "flow/tables/building.h"

/* Q / 2 is a sixth of the sum below; the rest pays for rounding a sum of up to 2^15 products. */
static const float HALF_Q_SCALE = (1 + 0x1p-6F) / 6;
enum { SWEEPS_PER_PASS = 6 };

typedef struct row {
    fc_lanes vector[3];
} row;

typedef struct tightening {
    const fc_building *building;
    row *kempe;          /* by row of the sweep */
    row *half_q;         /* by corner */
    uint32_t *target_at; /* by vertex: bit FC_LANES * vector + lane for each target there */
    uint32_t target[FC_BLOCK_SLOTS];
    row outside; /* M */
    size_t products;
    bool is_frozen; /* F, for which the exits and M are fixed */
} tightening;

/* Each of the three corners of a vertex: its crossings times K, and the lumped and outside parts.
 */
FC_KERNEL_BODY void sum_failures(const tightening *state, const fc_crossing_lists *lists,
                                 uint32_t vertex, const row *column_sum)
{
    const fc_building *building = state->building;
    const fc_crossing *crossing = lists->crossings + (size_t)vertex * lists->room;
    const fc_crossing *end = crossing + lists->count[vertex];
    fc_lanes sum[3][3] = {{{0}}};
    for (; crossing < end; crossing++) {
        const row *kempe = &state->kempe[crossing->slot];
        for (int i = 0; i < 3; i++) {
            for (int k = 0; k < 3; k++) {
                sum[i][k] += crossing->weight[i] * kempe->vector[k];
            }
        }
    }
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t corner = 3 * vertex + i;
        const float both_leave = 3 * building->to_exit[fc_next_slot(corner)] *
                                 building->to_exit[fc_previous_slot(corner)];
        /* With 1 here the update is the plain one. */
        const float plain = fc_is_inner_fork(&building->region->host, corner) ? 0 : 1;
        for (int k = 0; k < 3; k++) {
            const fc_lanes rest = lists->lumped[vertex] * column_sum->vector[k] +
                                  both_leave * state->outside.vector[k];
            state->half_q[corner].vector[k] = (sum[i][k] + rest) * HALF_Q_SCALE + plain;
        }
    }
}

/*
 * Arms that meet at the target itself count in full, if they spare its closed slot. The slots of a
 * target's vertex are read by nothing else in that lane, so they can hold these factors.
 */
FC_KERNEL_BODY void mark_targets(const tightening *state)
{
    for (int i = 0; i < FC_BLOCK_SLOTS; i++) {
        const uint32_t target = state->target[i];
        for (uint32_t j = 0; target != FC_EMPTY && j < 3; j++) {
            const uint32_t slot = 3 * fc_vertex_of(target) + j;
            state->kempe[slot].vector[i / FC_LANES][i % FC_LANES] = slot == target ? 3 : 0;
        }
    }
}

FC_KERNEL_BODY fourcolor_status find_q(tightening *state, const fc_crossing_lists *lists)
{
    const fc_building *building = state->building;
    mark_targets(state);
    row column_sum = {{{0}}};
    for (uint32_t slot = 0; slot < building->slots; slot++) {
        for (int k = 0; k < 3; k++) {
            column_sum.vector[k] += state->kempe[slot].vector[k];
        }
    }
    for (uint32_t vertex = 0; vertex < building->vertices; vertex++) {
        sum_failures(state, lists, vertex, &column_sum);
        state->products += lists->count[vertex];
        FC_TRY(fc_poll_at(building->run, 16 * (size_t)vertex + 15));
    }
    return FOURCOLOR_OK;
}

FC_KERNEL_BODY void stop_at_targets(const tightening *state, uint32_t vertex)
{
    for (uint32_t targets = state->target_at[vertex]; targets; targets &= targets - 1) {
        const int i = __builtin_ctz(targets);
        for (uint32_t corner = 3 * vertex; corner < 3 * vertex + 3; corner++) {
            row *out = &state->kempe[state->building->outlet[corner]];
            out->vector[i / FC_LANES][i % FC_LANES] = corner == state->target[i] ? 0 : 1;
        }
    }
}

FC_KERNEL_BODY void fill_exits(const tightening *state)
{
    const fc_building *building = state->building;
    for (uint32_t i = 0; i < building->region->exit_count; i++) {
        state->kempe[building->exits[i]] = state->outside;
    }
}

FC_KERNEL_BODY void reenter(tightening *state)
{
    const fc_building *building = state->building;
    for (int k = 0; k < 3; k++) {
        fc_lanes most = {0};
        for (uint32_t i = 0; i < building->region->exit_count; i++) {
            most = fc_lanes_max(most, state->kempe[building->slots + i].vector[k]);
        }
        state->outside.vector[k] = fc_lanes_min(state->outside.vector[k], most);
    }
    fill_exits(state);
}

FC_KERNEL_BODY void sweep(tightening *state, bool backward)
{
    const fc_building *building = state->building;
    const uint32_t count = building->vertices;
    const float per_sink = state->is_frozen ? 0.5F : 0.75F;
    for (uint32_t n = 0; n < count; n++) {
        const size_t first = 3 * (size_t)(backward ? count - 1 - n : n);
        const row *in = state->kempe + first;
        const row *half_q = state->half_q + first;
        float step[3];
        float share[3]; /* of one way on, when the other is this slot */
        row *out[3];
        for (size_t i = 0; i < 3; i++) {
            step[i] = building->tables->step[first + i];
            share[i] = 0.75F + per_sink * building->tables->to_sink[first + i];
            out[i] = &state->kempe[building->outlet[first + i]];
        }
        for (int k = 0; k < 3; k++) {
            const fc_lanes way[3] = {in[0].vector[k], in[1].vector[k], in[2].vector[k]};
            for (int i = 0; i < 3; i++) {
                const int a = (i + 1) % 3;
                const int b = (i + 2) % 3;
                const fc_lanes failure = half_q[i].vector[k];
                const fc_lanes both = fc_lanes_min(way[a], share[b] * way[a] + failure) +
                                      fc_lanes_min(way[b], share[a] * way[b] + failure);
                out[i]->vector[k] = step[i] * both + FC_TABLE_FLOOR;
            }
        }
        if (state->target_at[first / 3]) {
            stop_at_targets(state, (uint32_t)first / 3);
        }
    }
    if (!state->is_frozen) {
        reenter(state);
    }
}

FC_KERNEL_BODY void load_block(tightening *state, size_t block)
{
    const fc_building *building = state->building;
    const size_t stride = building->tables->stride;
    for (int k = 0; k < 3; k++) {
        const size_t first_slot = block * FC_BLOCK_SLOTS + (size_t)k;
        const fc_pair *pairs = building->tables->pairs + first_slot * stride;
        for (uint32_t slot = 0; slot < building->slots; slot++) {
            fc_bit_lanes packed;
            for (int lane = 0; lane < FC_LANES; lane++) {
                packed[lane] = pairs[3 * (size_t)lane * stride + slot];
            }
            state->kempe[slot].vector[k] = (fc_lanes)(((packed & FC_K_BITS) << 17) + FC_PAIR_BIAS);
        }
        for (int lane = 0; lane < FC_LANES; lane++) {
            state->outside.vector[k][lane] = building->reach[first_slot + 3 * (size_t)lane];
        }
    }
    fill_exits(state);
}

FC_KERNEL_BODY void store_block(const tightening *state, size_t block)
{
    const fc_building *building = state->building;
    const size_t stride = building->tables->stride;
    const uint32_t slots = building->slots;
    for (int k = 0; k < 3; k++) {
        fc_pair *pairs = building->tables->pairs + (block * FC_BLOCK_SLOTS + (size_t)k) * stride;
        for (uint32_t slot = 0; slot < slots; slot++) {
            const fc_bit_lanes packed = fc_pack_field(state->kempe[slot].vector[k], 6);
            for (int lane = 0; lane < FC_LANES; lane++) {
                fc_pair *pair = &pairs[3 * (size_t)lane * stride + slot];
                const fc_pair tighter = (*pair & ~(fc_pair)FC_K_BITS) | packed[lane];
                *pair = tighter < *pair ? tighter : *pair;
            }
        }
    }
}

FC_KERNEL_BODY void load_frozen(tightening *state)
{
    const fc_building *building = state->building;
    float outside = 0;
    for (uint32_t slot = 0; slot < building->slots; slot++) {
        const fc_lanes to_sink = fc_all_lanes(building->tables->to_sink[slot]);
        state->kempe[slot] = (row){{to_sink, to_sink, to_sink}};
        outside = fmaxf(outside, fc_sinks_beyond(building->region, slot));
    }
    state->outside = (row){{fc_all_lanes(outside), fc_all_lanes(outside), fc_all_lanes(outside)}};
}

FC_KERNEL_BODY fourcolor_status tighten(tightening *state, size_t block)
{
    const fc_building *building = state->building;
    if (state->is_frozen) {
        load_frozen(state);
    } else {
        load_block(state, block);
    }
    for (unsigned pass = 0; pass < building->effort->passes; pass++) {
        FC_TRY(find_q(state, &building->lists[pass + 1 == building->effort->passes]));
        for (unsigned i = 0; i < SWEEPS_PER_PASS; i++) {
            sweep(state, i % 2);
        }
    }
    if (!state->is_frozen) {
        store_block(state, block);
    }
    for (uint32_t slot = 0; state->is_frozen && slot < building->slots; slot++) {
        building->tables->frozen[slot] =
            fminf(building->tables->to_sink[slot], state->kempe[slot].vector[0][0]);
    }
    return FOURCOLOR_OK;
}

static fourcolor_status tighten_plain(tightening *state, size_t block)
{
    return tighten(state, block);
}

FC_WIDE_KERNEL fourcolor_status tighten_wide(tightening *state, size_t block)
{
    return tighten(state, block);
}

fourcolor_status fourcolor__kempe_job(void *context, size_t block, unsigned worker)
{
    fc_building *building = context;
    row *rows = (void *)(building->scratch + worker * building->scratch_bytes);
    tightening state = {.building = building,
                        .kempe = rows,
                        .half_q = rows + building->rows,
                        .target_at = (void *)(rows + 2 * (size_t)building->rows),
                        .is_frozen = block == building->blocks};
    memset(state.target_at, 0, building->vertices * sizeof *state.target_at);
    for (int i = 0; i < FC_BLOCK_SLOTS; i++) {
        state.target[i] = fc_lane_corner(building, block, i / FC_LANES, i % FC_LANES);
        if (state.target[i] != FC_EMPTY) {
            state.target_at[fc_vertex_of(state.target[i])] |= UINT32_C(1) << i;
        }
    }
    FC_TRY((fc_wide_kernels(building->run) ? tighten_wide : tighten_plain)(&state, block));
    building->products += state.products;
    building->sweeps += (size_t)building->effort->passes * 6 * SWEEPS_PER_PASS * building->vertices;
    return FOURCOLOR_OK;
}
