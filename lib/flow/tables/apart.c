/*
 * Two components that are frozen apart push their vertices to different colours only if the paths'
 * parities and the sinks' colours allow it. So S is also summed by parity and colour.
 */
#include "flow/tables/building.h"

enum { MOST_SWEEPS = 60 };

static void start_from_totals(const fc_building *building)
{
    for (uint32_t slot = 0; slot < building->slots; slot++) {
        const uint32_t across = building->region->host.across[slot];
        const float total = fc_is_sink(across) ? 0 : building->tables->to_sink[slot];
        building->by_sink[slot] =
            (fc_sink_sums){{{total, total, total, total}, {total, total, total, total}}};
        if (fc_is_sink(across)) {
            building->by_sink[slot].sum[0][across - FC_SINK] = 1;
        }
    }
}

/* Returns by how much the corner's sums fell. */
static float update(const fc_building *building, uint32_t corner)
{
    const fc_sink_sums next = building->by_sink[fc_next_slot(corner)];
    const fc_sink_sums previous = building->by_sink[fc_previous_slot(corner)];
    fc_sink_sums *out = &building->by_sink[building->region->host.across[corner]];
    const float step = building->tables->step[corner];
    const float before = out->sum[0][0] + out->sum[1][1];
    for (unsigned parity = 0; parity < 2; parity++) {
        for (unsigned color = 0; color < 4; color++) {
            out->sum[!parity][color] =
                step * (next.sum[parity][color] + previous.sum[parity][color]) + FC_TABLE_FLOOR;
        }
    }
    return before - out->sum[0][0] - out->sum[1][1];
}

fourcolor_status fourcolor__sum_paths_by_sink(const fc_building *building)
{
    start_from_totals(building);
    bool falls = building->region->host.sink_count > 0;
    for (unsigned sweep = 0; falls && sweep < MOST_SWEEPS; sweep++) {
        falls = false;
        for (uint32_t i = 0; i < building->slots; i++) {
            const uint32_t corner = sweep % 2 ? i : building->slots - 1 - i;
            if (fc_is_corner(building->region->host.across[corner])) {
                falls |= update(building, corner) > 2e-3F;
            }
        }
        FC_TRY(fourcolor__poll(building->run));
    }
    return FOURCOLOR_OK;
}

double fourcolor__repulsion_apart(const fc_building *building, uint32_t corner)
{
    const uint32_t next = fc_next_slot(corner);
    const uint32_t previous = fc_previous_slot(corner);
    const fc_sink_sums *x = &building->by_sink[next];
    const fc_sink_sums *y = &building->by_sink[previous];
    double alike = 0;
    double unlike = 0;
    for (unsigned parity = 0; parity < 2; parity++) {
        for (unsigned color = 0; color < 4; color++) {
            const float *same_parity = y->sum[parity];
            const double weight = x->sum[parity][color];
            alike += weight * y->sum[!parity][color];
            unlike += weight * ((double)same_parity[color ^ 1] + same_parity[color ^ 2] +
                                same_parity[color ^ 3]);
        }
    }
    const float *to_sink = building->tables->to_sink;
    return fc_min(alike + unlike / 3, (double)to_sink[next] * to_sink[previous]);
}
