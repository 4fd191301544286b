/* Sets up the recursion: the region as it walks it, and each worker's marks. */
#include "flow/tables/recursion.h"

#include "flow/tables/paths.h"
#include "support/jobs.h"

/* Workers get cache lines of their own. */
static size_t deleted_stride(uint32_t vertices)
{
    return ((size_t)vertices + FC_WAY_SPECIALS + 127) / 128 * 128;
}

size_t fourcolor__recursion_bytes(uint32_t vertices)
{
    return 3 * sizeof(fc_way) * vertices + deleted_stride(vertices) + 2 * (size_t)FC_BLOCK_OVERHEAD;
}

static fc_way way_across(const fc_tables *tables, uint32_t slot)
{
    const fc_region *region = tables->region;
    const uint32_t across = region->host.across[slot];
    const uint32_t *gone_from = region->ground->terms.gone_from;
    if (fc_is_corner(across)) {
        const uint32_t next = fc_next_slot(across);
        const uint32_t previous = fc_previous_slot(across);
        return (fc_way){fc_vertex_of(across),
                        gone_from ? gone_from[region->origin[slot]] : UINT32_MAX,
                        {next, previous},
                        fc_is_inner_fork(&region->host, across) ? fc_pair_of(tables, next, previous)
                                                                : 0};
    }
    const uint32_t special = fc_is_sink(across)  ? FC_WAY_SINK + across - FC_SINK
                             : across == FC_EXIT ? FC_WAY_EXIT
                                                 : FC_WAY_NOTHING;
    return (fc_way){
        region->host.vertex_count + special, special == FC_WAY_NOTHING ? 0 : UINT32_MAX, {0}, 0};
}

fourcolor_status fourcolor__recursion_open(fc_run *run, unsigned workers, const fc_tables *tables,
                                           fc_recursion *recursion)
{
    const uint32_t vertices = tables->region->host.vertex_count;
    const size_t stride = deleted_stride(vertices);
    *recursion = (fc_recursion){run, tables, workers, NULL, NULL, stride};
    recursion->ways = fourcolor__allocate(&run->memory, vertices, 3 * sizeof(fc_way));
    const unsigned fitting = fourcolor__workers(run, stride);
    recursion->workers = fitting < workers ? fitting : workers;
    recursion->deleted = fourcolor__allocate_zeroed(&run->memory, recursion->workers, stride);
    if (!recursion->ways || !recursion->deleted) {
        return fc_memory_failure(&run->memory);
    }
    for (uint32_t slot = 0; slot < 3 * vertices; slot++) {
        recursion->ways[slot] = way_across(tables, slot);
        FC_TRY(fc_poll_at(run, slot));
    }
    return FOURCOLOR_OK;
}

void fourcolor__recursion_close(fc_recursion *recursion)
{
    fourcolor__release(&recursion->run->memory, recursion->ways);
    fourcolor__release(&recursion->run->memory, recursion->deleted);
    recursion->ways = NULL;
    recursion->deleted = NULL;
}
