/* One build of the pairs: its memory and work, and the order of its stages. */
#include "flow/tables/building.h"

#include "support/jobs.h"

enum { MOST_CROSSINGS = 2400, TILE = 48 };
static const float EARLY_LIGHTNESS = 0.3F;

/* Seconds for one entry outside the sweeps, one vector's sweep over a vertex, and one crossing. */
static const double ENTRY_WORK = 6.5e-9;
static const double SWEEP_WORK = 6.5e-9;
static const double PRODUCT_WORK = 2.7e-9;

/* About how many crossings of a vertex exceed the bound that this lightness sets. */
static double expected_crossings(uint32_t vertices, float lightness)
{
    return fc_min(fc_min(8 / lightness + 20, MOST_CROSSINGS), 3.0 * vertices);
}

static uint32_t list_room(uint32_t vertices, const fc_table_effort *effort, float lightness)
{
    const double room = 2 * expected_crossings(vertices, lightness) + 200;
    return effort->passes > 0 ? (uint32_t)fc_min(room, 3.0 * vertices + 2) : 0;
}

/* Enough for either job. What follows the rows marks vertices, or holds the drafts of lists. */
static size_t scratch_bytes(uint32_t vertices, size_t rows, const fc_table_effort *effort)
{
    const size_t vectors = (effort->by_parity ? 12 : 6) * rows;
    const size_t room = list_room(vertices, effort, fminf(effort->lightness, EARLY_LIGHTNESS));
    const size_t rest = vertices * sizeof(uint32_t) + FC_LANES * room * sizeof(fc_crossing);
    return (vectors * sizeof(fc_lanes) + rest + 63) / 64 * 64;
}

size_t fourcolor__building_bytes(uint32_t vertices, const fc_table_effort *effort)
{
    const size_t slots = fc_block_count(vertices) * FC_BLOCK_SLOTS;
    const size_t room = list_room(vertices, effort, EARLY_LIGHTNESS) +
                        list_room(vertices, effort, effort->lightness);
    return slots * 24 * sizeof(float) + slots / 3 * room * sizeof(fc_crossing) +
           scratch_bytes(vertices, 2 * slots, effort) + 15 * (size_t)FC_BLOCK_OVERHEAD;
}

static double work_of(uint32_t vertices, double sweeps, double products)
{
    const double slots = 3.0 * vertices;
    return ENTRY_WORK * slots * (slots + 200) + SWEEP_WORK * sweeps + PRODUCT_WORK * products;
}

double fourcolor__building_work(uint32_t vertices, const fc_table_effort *effort)
{
    const double columns = (double)fc_block_count(vertices) * vertices;
    const double parts = effort->by_parity ? 2 : 1;
    const double sweeps =
        3 * (-1.8 * log((double)effort->settled) + parts * FC_SWEEPS_OF_PASS * effort->passes);
    double crossings = 0;
    for (unsigned pass = 0; pass < effort->passes; pass++) {
        crossings += expected_crossings(vertices, pass == 0 ? effort->lightness : EARLY_LIGHTNESS);
    }
    return work_of(vertices, columns * sweeps, columns * parts * crossings);
}

static void add_update(fc_building *building, uint32_t corner, uint32_t row)
{
    *building->updates_end++ =
        (fc_update){corner, {fc_next_slot(corner), fc_previous_slot(corner)}, row};
}

/* Up the vertices and down again, so that one sweep carries a path along until it turns twice. */
static void list_updates(fc_building *building)
{
    const uint32_t *across = building->region->host.across;
    building->updates_end = building->updates;
    for (uint32_t corner = 0; corner < building->slots; corner++) {
        if (fc_is_corner(across[corner]) && across[corner] > corner) {
            add_update(building, corner, across[corner]);
        }
    }
    for (uint32_t corner = building->slots, exits = 0; corner-- > 0;) {
        if (across[corner] < corner) {
            add_update(building, corner, across[corner]);
        } else if (across[corner] == FC_EXIT) {
            add_update(building, corner, building->slots + exits);
            building->exits[exits++] = corner;
            building->tables->has_sinks |= fc_sinks_beyond(building->region, corner) > 0;
        }
    }
}

static fourcolor_status start_building(fc_building *building, unsigned *workers)
{
    fc_memory *memory = &building->run->memory;
    const size_t slots = (size_t)building->blocks * FC_BLOCK_SLOTS;
    building->exits = fourcolor__allocate(memory, slots, sizeof(uint32_t));
    building->updates = fourcolor__allocate(memory, slots, sizeof(fc_update));
    building->tails = fourcolor__allocate(memory, slots, sizeof(fc_tail));
    building->to_exit = fourcolor__allocate(memory, slots, sizeof(float));
    building->by_sink = fourcolor__allocate(memory, slots, sizeof(fc_sink_sums));
    building->reach = fourcolor__allocate(memory, slots, sizeof(float));
    building->odd_between = fourcolor__allocate(memory, slots, sizeof(float));
    for (fc_crossing_lists *lists = building->lists; lists < building->lists + 2; lists++) {
        lists->lightness = lists == building->lists ? EARLY_LIGHTNESS : building->effort->lightness;
        lists->room = list_room(building->vertices, building->effort, lists->lightness);
        lists->by_vertex = fourcolor__allocate(memory, slots / 3, sizeof(fc_crossing_list));
        lists->pool = fourcolor__allocate(memory, slots / 3 * lists->room, sizeof(fc_crossing));
        if (!lists->by_vertex || !lists->pool) {
            return fc_memory_failure(memory);
        }
    }
    const unsigned fitting = fourcolor__workers(building->run, building->scratch_bytes);
    *workers = fitting < *workers ? fitting : *workers;
    *workers = building->blocks < *workers ? building->blocks : *workers;
    building->scratch = fourcolor__allocate(memory, *workers, building->scratch_bytes);
    if (!building->exits || !building->to_exit || !building->by_sink || !building->updates ||
        !building->tails || !building->reach || !building->odd_between || !building->scratch) {
        return fc_memory_failure(memory);
    }
    list_updates(building);
    return FOURCOLOR_OK;
}

static void end_building(const fc_building *building)
{
    const fc_crossing_lists *lists = building->lists;
    void *const blocks[] = {building->by_sink,  building->exits,       building->to_exit,
                            building->reach,    building->odd_between, building->updates,
                            building->scratch,  lists[0].by_vertex,    lists[0].pool,
                            lists[1].by_vertex, lists[1].pool,         building->tails};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        fourcolor__release(&building->run->memory, blocks[i]);
    }
}

/* Either direction bounds a pair, so both get the smaller. A job is a row of tiles. */
static fourcolor_status symmetrize_job(void *context, size_t job, unsigned worker)
{
    (void)worker;
    const fc_building *building = context;
    const size_t stride = building->tables->stride;
    const size_t slots = building->slots;
    const size_t first = job * TILE;
    const size_t end = first + TILE < slots ? first + TILE : slots;
    fc_pair *pairs = building->tables->pairs;
    for (size_t column = first; column < slots; column++) {
        fc_pair *mirror = pairs + column * stride;
        for (size_t slot = first; slot < end; slot++) {
            fc_pair *pair = pairs + slot * stride + column;
            *pair = mirror[slot] = fc_tighter_pair(*pair, mirror[slot]);
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status build(fc_building *building, unsigned workers, const float *known_steps)
{
    fc_run *run = building->run;
    fc_tables *tables = building->tables;
    FC_TRY(start_building(building, &workers));
    FC_TRY(fourcolor__start_steps(building, known_steps));
    bool hold = known_steps != NULL;
    unsigned attempt = 0;
    do {
        building->lists[0].used = building->lists[1].used = 0;
        fourcolor__find_tails(building);
        FC_TRY(fourcolor__run_jobs(run, workers, building->blocks, fourcolor__path_sums_job,
                                   building));
        FC_TRY(fourcolor__certify_steps(building, attempt++, &hold));
    } while (!hold);
    memcpy(tables->frozen, tables->to_sink, building->slots * sizeof(float));
    if (building->effort->passes > 0) {
        FC_TRY(fourcolor__sum_paths_to_exits(building));
        FC_TRY(fourcolor__run_jobs(run, workers, building->blocks + tables->has_sinks,
                                   fourcolor__kempe_job, building));
        fourcolor__lower_steps(building);
    }
    tables->work =
        work_of(building->vertices, (double)building->sweeps, (double)building->products);
    return fourcolor__run_jobs(run, workers, (building->slots + TILE - 1) / TILE, symmetrize_job,
                               building);
}

fourcolor_status fourcolor__build_pairs(fc_run *run, unsigned workers,
                                        const fc_table_effort *effort, const float *known_steps,
                                        fc_tables *tables)
{
    const fc_region *region = tables->region;
    const uint32_t vertices = region->host.vertex_count;
    const uint32_t rows = 3 * vertices + region->exit_count;
    fc_building building = {.run = run,
                            .region = region,
                            .effort = effort,
                            .tables = tables,
                            .vertices = vertices,
                            .slots = 3 * vertices,
                            .blocks = (uint32_t)fc_block_count(vertices),
                            .rows = rows,
                            .scratch_bytes = scratch_bytes(vertices, rows, effort)};
    const fourcolor_status status = build(&building, workers, known_steps);
    end_building(&building);
    return status;
}
