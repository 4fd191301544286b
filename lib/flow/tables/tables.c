#include "flow/tables/tables.h"

#include "flow/tables/building.h"

/* An odd number of cache lines, so that the rows of a block do not compete for cache sets. */
static size_t stride_for(uint32_t vertices)
{
    return ((3 * (size_t)vertices + 15) / 16 | 1) * 16;
}

size_t fourcolor__tables_bytes(uint32_t vertices, const fc_table_effort *effort)
{
    const size_t slots = fc_block_count(vertices) * FC_BLOCK_SLOTS;
    if (effort->threshold > 0) {
        return slots * (FC_SKETCH_CELLS + 5 * sizeof(float)) + fourcolor__survey_bytes(vertices) +
               6 * (size_t)FC_BLOCK_OVERHEAD;
    }
    return slots * (stride_for(vertices) * sizeof(fc_pair) + 3 * sizeof(float)) +
           fourcolor__building_bytes(vertices, effort) + 4 * (size_t)FC_BLOCK_OVERHEAD;
}

double fourcolor__tables_work(uint32_t vertices, const fc_table_effort *effort)
{
    return effort->threshold > 0 ? fourcolor__survey_work(vertices, effort->threshold)
                                 : fourcolor__building_work(vertices, effort);
}

fourcolor_status fourcolor__tables_reserve(fc_run *run, uint32_t vertices,
                                           const fc_table_effort *effort, fc_tables *tables)
{
    fc_memory *memory = &run->memory;
    const size_t slots = fc_block_count(vertices) * FC_BLOCK_SLOTS;
    *tables = (fc_tables){0};
    if (effort->threshold > 0) {
        tables->sketch.cells = fourcolor__allocate(memory, slots, FC_SKETCH_CELLS);
        tables->sketch.theta = fourcolor__allocate(memory, slots, sizeof(float));
        tables->sketch.spread = fourcolor__allocate(memory, slots, sizeof(float));
    } else {
        tables->pairs = fourcolor__allocate(memory, slots * stride_for(vertices), sizeof(fc_pair));
    }
    tables->step = fourcolor__allocate(memory, slots, sizeof(float));
    tables->to_sink = fourcolor__allocate(memory, slots, sizeof(float));
    tables->frozen = fourcolor__allocate(memory, slots, sizeof(float));
    const fc_sketch *sketch = &tables->sketch;
    return (tables->pairs || (sketch->cells && sketch->theta && sketch->spread)) && tables->step &&
                   tables->to_sink && tables->frozen
               ? FOURCOLOR_OK
               : fc_memory_failure(memory);
}

void fourcolor__tables_release(fc_run *run, fc_tables *tables)
{
    fourcolor__release(&run->memory, tables->pairs);
    fourcolor__release(&run->memory, tables->sketch.cells);
    fourcolor__release(&run->memory, tables->sketch.theta);
    fourcolor__release(&run->memory, tables->sketch.spread);
    fourcolor__release(&run->memory, tables->step);
    fourcolor__release(&run->memory, tables->to_sink);
    fourcolor__release(&run->memory, tables->frozen);
    *tables = (fc_tables){0};
}

fourcolor_status fourcolor__tables_build(fc_run *run, unsigned workers, const fc_region *region,
                                         const fc_table_effort *effort, const float *known_steps,
                                         fc_tables *tables)
{
    tables->region = region;
    tables->stride = stride_for(region->host.vertex_count);
    tables->has_sinks = region->host.sink_count > 0;
    if (effort->threshold > 0) {
        tables->sketch.across = region->host.across;
        const fc_survey survey = {tables->step, tables->to_sink, tables->frozen, tables->sketch};
        return fourcolor__survey(run, &region->host, region->ground->is_bipartite,
                                 effort->threshold, &survey);
    }
    return fourcolor__build_pairs(run, workers, effort, known_steps, tables);
}
