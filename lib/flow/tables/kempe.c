/* K, for the targets of one block, and F, whose target is the sinks. */
#include "flow/tables/building.h"

/* Q / 2 is a sixth of the sum below; the rest pays for rounding a sum of up to 2^15 products. */
static const float HALF_Q_SCALE = (1 + 0x1p-6F) / 6;

typedef struct row {
    fc_lanes vector[3];
} row;

/* K for either parity, or for one. It is kept in one field of the pairs. */
typedef struct part {
    row *kempe;  /* by row of the sweep */
    row *half_q; /* by corner: that of the updates which read this part */
    fc_field field;
} part;

typedef struct tightening {
    row outside; /* M */
    const fc_building *building;
    part parts[2];       /* the even one is first */
    uint32_t *target_at; /* by vertex: bit FC_LANES * vector + lane for each target there */
    size_t products;
    uint32_t target[FC_BLOCK_SLOTS];
    unsigned part_count;
    bool is_frozen; /* F, for which the exits and M are fixed */
} tightening;

/* For each corner of a vertex: its crossings times K, and the lumped and outside parts. */
FC_KERNEL_BODY void sum_failures(const tightening *state, const part *own,
                                 const fc_crossing_list *list, uint32_t vertex,
                                 const row *column_sum)
{
    const fc_building *building = state->building;
    fc_lanes sum[3][3] = {{{0}}};
    for (const fc_crossing *crossing = list->crossings; crossing < list->crossings + list->count;
         crossing++) {
        const row *kempe = &own->kempe[crossing->slot];
        for (int i = 0; i < 3; i++) {
            for (int k = 0; k < 3; k++) {
                sum[i][k] += crossing->weight[i] * kempe->vector[k];
            }
        }
    }
    const uint32_t *across = building->region->host.across + 3 * vertex;
    const float *to_exit = building->to_exit + 3 * vertex;
    for (uint32_t i = 0; i < 3; i++) {
        const float both_leave = 3 * to_exit[fc_next_slot(i)] * to_exit[fc_previous_slot(i)];
        const bool is_inner_fork =
            fc_is_corner(across[fc_next_slot(i)]) && fc_is_corner(across[fc_previous_slot(i)]);
        /* With 1 here the update is the plain one. */
        const float plain = is_inner_fork ? 0 : 1;
        for (int k = 0; k < 3; k++) {
            const fc_lanes rest =
                list->lumped * column_sum->vector[k] + both_leave * state->outside.vector[k];
            own->half_q[3 * vertex + i].vector[k] = (sum[i][k] + rest) * HALF_Q_SCALE + plain;
        }
    }
}

/*
 * Arms that meet at the target itself count in full, if they spare its closed slot, and they are
 * odd. The slots of a target's vertex are read by nothing else in that lane, so they can hold these
 * factors.
 */
FC_KERNEL_BODY void mark_targets(const tightening *state, const part *own)
{
    const bool has_odd = own == &state->parts[state->part_count - 1];
    for (int i = 0; i < FC_BLOCK_SLOTS; i++) {
        const uint32_t target = state->target[i];
        for (uint32_t j = 0; target != FC_EMPTY && j < 3; j++) {
            const uint32_t slot = 3 * fc_vertex_of(target) + j;
            own->kempe[slot].vector[i / FC_LANES][i % FC_LANES] = slot == target && has_odd ? 3 : 0;
        }
    }
}

FC_KERNEL_BODY fourcolor_status find_q(tightening *state, const part *own,
                                       const fc_crossing_lists *lists)
{
    const fc_building *building = state->building;
    mark_targets(state, own);
    row column_sum = {{{0}}};
    for (uint32_t slot = 0; slot < building->slots; slot++) {
        for (int k = 0; k < 3; k++) {
            column_sum.vector[k] += own->kempe[slot].vector[k];
        }
    }
    for (uint32_t vertex = 0; vertex < building->vertices; vertex++) {
        sum_failures(state, own, &lists->by_vertex[vertex], vertex, &column_sum);
        state->products += lists->by_vertex[vertex].count;
        FC_TRY(fc_poll_at(building->run, 16 * (size_t)vertex + 15));
    }
    return FOURCOLOR_OK;
}

/* The empty path is even. */
FC_KERNEL_BODY void stop_at_targets(const tightening *state, const fc_update *update)
{
    for (uint32_t targets = state->target_at[fc_vertex_of(update->corner)]; targets;
         targets &= targets - 1) {
        const int i = __builtin_ctz(targets);
        for (unsigned p = 0; p < state->part_count; p++) {
            state->parts[p].kempe[update->row].vector[i / FC_LANES][i % FC_LANES] =
                p == 0 && update->corner != state->target[i] ? 1 : 0;
        }
    }
}

FC_KERNEL_BODY void fill_exits(const tightening *state)
{
    const fc_building *building = state->building;
    for (const part *own = state->parts; own < state->parts + state->part_count; own++) {
        for (uint32_t i = 0; i < building->region->exit_count; i++) {
            own->kempe[building->exits[i]] = state->outside;
        }
    }
}

FC_KERNEL_BODY void reenter(tightening *state)
{
    const fc_building *building = state->building;
    for (int k = 0; k < 3; k++) {
        fc_lanes most = {0};
        for (const part *own = state->parts; own < state->parts + state->part_count; own++) {
            for (uint32_t entry = building->slots; entry < building->rows; entry++) {
                most = fc_lanes_max(most, own->kempe[entry].vector[k]);
            }
        }
        state->outside.vector[k] = fc_lanes_min(state->outside.vector[k], most);
    }
    fill_exits(state);
}

FC_KERNEL_BODY void sweep(tightening *state, unsigned part_count)
{
    const fc_building *building = state->building;
    const float *to_sink = building->tables->to_sink;
    const float per_sink = state->is_frozen ? 0.5F : 0.75F;
    for (const fc_update *next = building->updates; next < building->updates_end; next++) {
        const fc_update update = *next;
        const float step = building->tables->step[update.corner];
        const float first_share = 0.75F + per_sink * to_sink[update.open[1]];
        const float second_share = 0.75F + per_sink * to_sink[update.open[0]];
        for (unsigned p = 0; p < part_count; p++) {
            const part *from = &state->parts[p];
            row *out = &state->parts[part_count - 1 - p].kempe[update.row];
            for (int k = 0; k < 3; k++) {
                const fc_lanes first = from->kempe[update.open[0]].vector[k];
                const fc_lanes second = from->kempe[update.open[1]].vector[k];
                const fc_lanes failure = from->half_q[update.corner].vector[k];
                const fc_lanes both = fc_lanes_min(first, first_share * first + failure) +
                                      fc_lanes_min(second, second_share * second + failure);
                out->vector[k] = step * both + FC_TABLE_FLOOR;
            }
        }
        stop_at_targets(state, &update);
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
            for (const part *own = state->parts; own < state->parts + state->part_count; own++) {
                own->kempe[slot].vector[k] = fc_unpack_field(packed, own->field);
            }
        }
        for (int lane = 0; lane < FC_LANES; lane++) {
            state->outside.vector[k][lane] = building->reach[first_slot + 3 * (size_t)lane];
        }
    }
    fill_exits(state);
}

FC_KERNEL_BODY void store_block(const tightening *state, const part *own, size_t block)
{
    const fc_building *building = state->building;
    const size_t stride = building->tables->stride;
    const uint32_t slots = building->slots;
    const fc_pair others = ~fc_field_bits(own->field);
    for (int k = 0; k < 3; k++) {
        fc_pair *pairs = building->tables->pairs + (block * FC_BLOCK_SLOTS + (size_t)k) * stride;
        for (uint32_t slot = 0; slot < slots; slot++) {
            const fc_bit_lanes packed = fc_pack_field(own->kempe[slot].vector[k], own->field);
            for (int lane = 0; lane < FC_LANES; lane++) {
                fc_pair *pair = &pairs[3 * (size_t)lane * stride + slot];
                const fc_pair tighter = (*pair & others) | packed[lane];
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
        state->parts->kempe[slot] = (row){{to_sink, to_sink, to_sink}};
        outside = fmaxf(outside, fc_sinks_beyond(building->region, slot));
    }
    state->outside = (row){{fc_all_lanes(outside), fc_all_lanes(outside), fc_all_lanes(outside)}};
}

FC_KERNEL_BODY fourcolor_status tighten(tightening *state, size_t block)
{
    const fc_building *building = state->building;
    const part *const end = state->parts + state->part_count;
    if (state->is_frozen) {
        load_frozen(state);
    } else {
        load_block(state, block);
    }
    for (unsigned pass = 0; pass < building->effort->passes; pass++) {
        for (const part *own = state->parts; own < end; own++) {
            FC_TRY(find_q(state, own, &building->lists[pass + 1 == building->effort->passes]));
        }
        for (int i = 0; i < FC_SWEEPS_OF_PASS; i++) {
            if (state->part_count == 1) {
                sweep(state, 1);
            } else {
                sweep(state, 2);
            }
        }
    }
    for (const part *own = state->parts; own < end && !state->is_frozen; own++) {
        store_block(state, own, block);
    }
    for (uint32_t slot = 0; state->is_frozen && slot < building->slots; slot++) {
        building->tables->frozen[slot] =
            fminf(building->tables->to_sink[slot], state->parts->kempe[slot].vector[0][0]);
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
    const size_t size = building->rows;
    tightening state = {.building = building,
                        .parts = {{rows, rows + size, FC_EITHER}},
                        .part_count = 1,
                        .is_frozen = block == building->blocks};
    if (building->effort->by_parity && !state.is_frozen) {
        state.parts[0] = (part){rows, rows + size, FC_EVEN};
        state.parts[1] = (part){rows + 2 * size, rows + 3 * size, FC_ODD};
        state.part_count = 2;
    }
    state.target_at =
        memset(rows + 2 * size * state.part_count, 0, building->vertices * sizeof *state.target_at);
    for (int i = 0; i < FC_BLOCK_SLOTS; i++) {
        state.target[i] = fc_lane_corner(building, block, i / FC_LANES, i % FC_LANES);
        if (state.target[i] != FC_EMPTY) {
            state.target_at[fc_vertex_of(state.target[i])] |= UINT32_C(1) << i;
        }
    }
    FC_TRY((fc_wide_kernels(building->run) ? tighten_wide : tighten_plain)(&state, block));
    building->products += state.products;
    building->sweeps += (size_t)building->effort->passes * 3 * FC_SWEEPS_OF_PASS *
                        state.part_count * building->vertices;
    return FOURCOLOR_OK;
}
