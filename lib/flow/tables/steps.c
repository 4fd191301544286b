/* The steps of a region's corners, and the sums of paths to its sinks and exits. */
#include "flow/tables/building.h"

enum { GUESS_DEPTH = 6, SINK_ROUNDS = 2 };

static fourcolor_status sum_paths(const fc_building *building, float *sum)
{
    return fourcolor__sum_paths(building->run, &building->region->host, building->tables->step,
                                NULL, 1, sum);
}

static fourcolor_status sum_paths_to_sinks(const fc_building *building)
{
    const fc_region *region = building->region;
    float *to_sink = building->tables->to_sink;
    for (uint32_t slot = 0; slot < building->slots; slot++) {
        to_sink[slot] = fc_is_sink(region->host.across[slot]) ? 1 : fc_sinks_beyond(region, slot);
    }
    if (!building->tables->has_sinks) {
        return FOURCOLOR_OK;
    }
    FC_TRY(sum_paths(building, to_sink));
    return fourcolor__sum_paths_by_sink(building);
}

fourcolor_status fourcolor__sum_paths_to_exits(const fc_building *building)
{
    for (uint32_t slot = 0; slot < building->slots; slot++) {
        building->to_exit[slot] = building->region->host.across[slot] == FC_EXIT ? 1 : 0;
    }
    return building->region->exit_count > 0 ? sum_paths(building, building->to_exit) : FOURCOLOR_OK;
}

/* A bound on -C between the ways on from a fork. */
static double repulsion(const fc_building *building, uint32_t corner)
{
    const fc_region *region = building->region;
    const uint32_t next = fc_next_slot(corner);
    const uint32_t previous = fc_previous_slot(corner);
    const uint32_t *across = region->host.across;
    double odd = building->odd_between[corner];
    if (region->ground->is_bipartite || fc_is_sink(across[next]) || fc_is_sink(across[previous])) {
        odd = 0;
    } else if (!fc_is_inner_fork(&region->host, corner)) {
        odd = 1;
    }
    return odd + (building->tables->has_sinks ? fourcolor__repulsion_apart(building, corner) : 0);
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

static fourcolor_status guess_steps(const fc_building *building)
{
    fc_tables *tables = building->tables;
    guess_odd_between(building);
    memset(tables->to_sink, 0, building->slots * sizeof *tables->to_sink);
    memset(building->by_sink, 0, building->slots * sizeof *building->by_sink);
    for (unsigned round = 0; round <= (tables->has_sinks ? SINK_ROUNDS : 0); round++) {
        for (uint32_t corner = 0; corner < building->slots; corner++) {
            tables->step[corner] =
                fc_step(&building->region->host, corner, 1.15 * repulsion(building, corner));
        }
        FC_TRY(sum_paths_to_sinks(building));
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__start_steps(const fc_building *building, const float *known_steps)
{
    const fc_region *region = building->region;
    if (!known_steps) {
        return guess_steps(building);
    }
    for (uint32_t corner = 0; corner < building->slots; corner++) {
        building->tables->step[corner] =
            fminf(known_steps[region->origin[corner]], fc_step(&region->host, corner, 1));
    }
    return sum_paths_to_sinks(building);
}

/* The ways on are joined by an odd path with at most O, and with at most K. */
static void read_odd_between(const fc_building *building)
{
    const fc_tables *tables = building->tables;
    for (uint32_t corner = 0; corner < building->slots; corner++) {
        const size_t next = fc_next_slot(corner);
        const size_t previous = fc_previous_slot(corner);
        const fc_pair pair = fc_tighter_pair(tables->pairs[next * tables->stride + previous],
                                             tables->pairs[previous * tables->stride + next]);
        building->odd_between[corner] = fminf(fc_pair_odd(pair), fc_pair_either(pair));
    }
}

void fourcolor__lower_steps(const fc_building *building)
{
    float *step = building->tables->step;
    read_odd_between(building);
    for (uint32_t corner = 0; corner < building->slots; corner++) {
        step[corner] = fminf(step[corner],
                             fc_step(&building->region->host, corner, repulsion(building, corner)));
    }
}

fourcolor_status fourcolor__certify_steps(const fc_building *building, unsigned attempt, bool *hold)
{
    const fc_host *host = &building->region->host;
    float *step = building->tables->step;
    bool suffice = true;
    read_odd_between(building);
    for (uint32_t corner = 0; corner < building->slots; corner++) {
        suffice &= step[corner] >= fc_step(host, corner, repulsion(building, corner));
    }
    *hold |= suffice;
    if (*hold) {
        fourcolor__lower_steps(building);
    }
    for (uint32_t corner = 0; corner < building->slots && !*hold; corner++) {
        step[corner] =
            fc_step(host, corner, fc_ample_repulsion(repulsion(building, corner), attempt));
    }
    return sum_paths_to_sinks(building);
}
