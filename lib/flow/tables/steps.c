/* The steps of a region's corners, and the sums of paths to its sinks and exits. */
#include "flow/tables/building.h"

/* Steps carry this margin, which pays for the roundings of one update of any table. */
static const double MARGIN = 1 + 0x1p-19;
enum { GUESS_DEPTH = 6, SINK_ROUNDS = 3, MOST_SWEEPS = 200, LAST_ATTEMPT = 4 };

/* The step of a fork whose ways on have C >= -repulsion. */
static float fork_step(double repulsion)
{
    return (float)(MARGIN * (4.0 / 9) / (1 - fc_min(repulsion, 1.0 / 3) / 3));
}

static bool is_fork(const fc_host *host, uint32_t corner)
{
    return host->across[fc_next_slot(corner)] != FC_EMPTY &&
           host->across[fc_previous_slot(corner)] != FC_EMPTY;
}

/* Sweeps down from 1, with the slots that hold no corner fixed at what `sum` has for them. */
static void sum_paths(const fc_building *building, float *sum)
{
    const uint32_t *across = building->region->host.across;
    const float *step = building->tables->step;
    for (uint32_t slot = 0; slot < building->slots; slot++) {
        sum[slot] = fc_is_corner(across[slot]) ? 1 : sum[slot];
    }
    bool falls = true;
    for (unsigned sweep = 0; falls && sweep < MOST_SWEEPS; sweep++) {
        falls = false;
        for (uint32_t i = 0; i < building->slots; i++) {
            const uint32_t corner = sweep % 2 ? i : building->slots - 1 - i;
            if (fc_is_corner(across[corner])) {
                const float ways = sum[fc_next_slot(corner)] + sum[fc_previous_slot(corner)];
                const float value = step[corner] * ways + FC_TABLE_FLOOR;
                falls |= value < 0.998F * sum[across[corner]] - 0x1p-24F;
                sum[across[corner]] = value < 1 ? value : 1;
            }
        }
    }
}

static void sum_paths_to_sinks(const fc_building *building)
{
    const fc_region *region = building->region;
    float *to_sink = building->tables->to_sink;
    for (uint32_t slot = 0; slot < building->slots; slot++) {
        to_sink[slot] = fc_is_sink(region->host.across[slot]) ? 1 : fc_sinks_beyond(region, slot);
    }
    if (building->tables->has_sinks) {
        sum_paths(building, to_sink);
    }
}

void fourcolor__sum_paths_to_exits(const fc_building *building)
{
    for (uint32_t slot = 0; slot < building->slots; slot++) {
        building->to_exit[slot] = building->region->host.across[slot] == FC_EXIT ? 1 : 0;
    }
    if (building->region->exit_count > 0) {
        sum_paths(building, building->to_exit);
    }
}

/* A bound on -C between the ways on from a fork. */
static double repulsion(const fc_building *building, uint32_t corner)
{
    const fc_region *region = building->region;
    const uint32_t next = fc_next_slot(corner);
    const uint32_t previous = fc_previous_slot(corner);
    const uint32_t *across = region->host.across;
    const float *to_sink = building->tables->to_sink;
    double odd = building->odd_between[corner];
    if (region->ground->is_bipartite || fc_is_sink(across[next]) || fc_is_sink(across[previous])) {
        odd = 0;
    } else if (!fc_is_inner_fork(&region->host, corner)) {
        odd = 1;
    }
    return odd + (double)to_sink[next] * to_sink[previous];
}

typedef struct scouting {
    const uint32_t *across;
    uint32_t home;
    float odd[3], heaviest_exit; /* of the walks that came home, by the slot they came by */
} scouting;

static void scout(scouting *found, uint32_t slot, float weight, unsigned length)
{
    const uint32_t corner = found->across[slot];
    if (corner == FC_EXIT) {
        found->heaviest_exit = weight > found->heaviest_exit ? weight : found->heaviest_exit;
    } else if (fc_is_corner(corner) && fc_vertex_of(corner) == found->home) {
        found->odd[corner % 3] += length % 2 ? 0 : weight;
    } else if (fc_is_corner(corner) && length < GUESS_DEPTH) {
        scout(found, fc_next_slot(corner), 0.46F * weight, length + 1);
        scout(found, fc_previous_slot(corner), 0.46F * weight, length + 1);
    }
}

/* Short odd cycles are counted, and the others allowed for. */
static void guess_odd_between(const fc_building *building)
{
    for (uint32_t corner = 0; corner < building->slots; corner++) {
        scouting found = {building->region->host.across, fc_vertex_of(corner), {0}, 0};
        if (!building->region->ground->is_bipartite) {
            scout(&found, fc_next_slot(corner), 1 / 0.46F, 0);
        }
        building->odd_between[corner] = 1.2F * found.odd[fc_previous_slot(corner) % 3] +
                                        0.5F * found.heaviest_exit + 0.012F +
                                        4 / (float)building->vertices;
    }
}

static float step_off_forks(void)
{
    return (float)(MARGIN / 3);
}

void fourcolor__guess_steps(const fc_building *building)
{
    const fc_host *host = &building->region->host;
    fc_tables *tables = building->tables;
    guess_odd_between(building);
    memset(tables->to_sink, 0, building->slots * sizeof *tables->to_sink);
    for (unsigned round = 0; round <= (tables->has_sinks ? SINK_ROUNDS : 0); round++) {
        for (uint32_t corner = 0; corner < building->slots; corner++) {
            tables->step[corner] = is_fork(host, corner)
                                       ? fork_step(1.15 * repulsion(building, corner))
                                       : step_off_forks();
        }
        sum_paths_to_sinks(building);
    }
}

void fourcolor__inherit_steps(const fc_building *building, const float *known_steps)
{
    const fc_region *region = building->region;
    for (uint32_t corner = 0; corner < building->slots; corner++) {
        building->tables->step[corner] =
            is_fork(&region->host, corner) ? known_steps[region->origin[corner]] : step_off_forks();
    }
    sum_paths_to_sinks(building);
}

bool fourcolor__certify_steps(const fc_building *building, bool are_known, unsigned attempt)
{
    const fc_host *host = &building->region->host;
    float *step = building->tables->step;
    bool hold = true;
    for (uint32_t corner = 0; !are_known && corner < building->slots; corner++) {
        hold &= !is_fork(host, corner) || step[corner] >= fork_step(repulsion(building, corner));
    }
    for (uint32_t corner = 0; corner < building->slots; corner++) {
        if (is_fork(host, corner)) {
            const double least = repulsion(building, corner);
            const double ample = attempt < LAST_ATTEMPT ? (1.2 + 0.2 * attempt) * least + 0.002 : 1;
            step[corner] = hold ? fminf(step[corner], fork_step(least)) : fork_step(ample);
        }
    }
    sum_paths_to_sinks(building);
    return hold;
}
