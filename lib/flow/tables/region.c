#include "flow/tables/region.h"

#include "flow/tables/survey.h"

enum { MOST_HALVINGS = 20 };
static const float SURVEY_THRESHOLD = 2e-3F;

static fourcolor_status try_two_sides(fc_run *run, fc_ground *ground, uint32_t *queue,
                                      uint8_t *side)
{
    const fc_host *host = &ground->host;
    uint32_t tail = 1;
    FC_TRY(fourcolor__fill(run, side, 0, host->vertex_count));
    queue[0] = 0;
    side[0] = 1;
    for (uint32_t head = 0; head < tail; head++) {
        const uint32_t vertex = queue[head];
        for (uint32_t slot = 3 * vertex; slot < 3 * vertex + 3; slot++) {
            if (!fc_is_corner(host->across[slot])) {
                continue;
            }
            const uint32_t neighbor = fc_vertex_of(host->across[slot]);
            if (side[neighbor] == side[vertex]) {
                return FOURCOLOR_OK;
            }
            if (side[neighbor] == 0) {
                side[neighbor] = side[vertex] ^ 3;
                queue[tail++] = neighbor;
            }
        }
        FC_TRY(fc_poll_at(run, head));
    }
    ground->is_bipartite = tail == host->vertex_count;
    return FOURCOLOR_OK;
}

static fourcolor_status test_bipartite(fc_run *run, fc_ground *ground)
{
    const uint32_t count = ground->host.vertex_count;
    uint32_t *queue = fourcolor__allocate(&run->memory, count, sizeof *queue);
    uint8_t *side = fourcolor__allocate(&run->memory, count, sizeof *side);
    const fourcolor_status status =
        queue && side ? try_two_sides(run, ground, queue, side) : fc_memory_failure(&run->memory);
    fourcolor__release(&run->memory, queue);
    fourcolor__release(&run->memory, side);
    return status;
}

fourcolor_status fourcolor__ground_build(const fc_task *task, fc_ground *ground)
{
    *ground = (fc_ground){0};
    fourcolor_status status = fourcolor__host_build(task->run, task->problem, &ground->host);
    if (status == FOURCOLOR_OK) {
        status = test_bipartite(task->run, ground);
    }
    if (status == FOURCOLOR_OK && task->target_count == 0) {
        status = fourcolor__terms_build(task->run, &ground->host, &ground->terms);
    }
    if (status != FOURCOLOR_OK) {
        fourcolor__ground_release(task->run, ground);
    }
    return status;
}

fourcolor_status fourcolor__ground_survey(fc_run *run, fc_ground *ground)
{
    if (ground->host.sink_count == 0) {
        return FOURCOLOR_OK;
    }
    const uint32_t count = ground->host.vertex_count;
    const fc_survey survey = {.step = fourcolor__allocate(&run->memory, count, 3 * sizeof(float)),
                              .to_sink =
                                  fourcolor__allocate(&run->memory, count, 3 * sizeof(float))};
    const fourcolor_status status =
        survey.step && survey.to_sink
            ? fourcolor__survey(run, &ground->host, ground->is_bipartite, SURVEY_THRESHOLD, &survey)
            : fc_memory_failure(&run->memory);
    fourcolor__release(&run->memory, survey.step);
    if (status == FOURCOLOR_OK) {
        ground->to_sink = survey.to_sink;
    } else {
        fourcolor__release(&run->memory, survey.to_sink);
    }
    return status;
}

void fourcolor__ground_release(fc_run *run, fc_ground *ground)
{
    fourcolor__host_release(run, &ground->host);
    fourcolor__terms_release(run, &ground->terms);
    fourcolor__release(&run->memory, ground->to_sink);
    ground->to_sink = NULL;
}

size_t fourcolor__region_bytes(const fc_ground *ground, uint32_t capacity)
{
    return sizeof(uint32_t) * ground->host.vertex_count + (size_t)capacity * 28 +
           5 * (size_t)FC_BLOCK_OVERHEAD;
}

fourcolor_status fourcolor__region_reserve(fc_run *run, const fc_ground *ground, uint32_t capacity,
                                           fc_region *region)
{
    fc_memory *memory = &run->memory;
    *region = (fc_region){.ground = ground, .capacity = capacity};
    region->host.across = fourcolor__allocate(memory, capacity, 3 * sizeof(uint32_t));
    region->origin = fourcolor__allocate(memory, capacity, 3 * sizeof(uint32_t));
    region->side = fourcolor__allocate(memory, capacity, 1);
    region->beyond = fourcolor__allocate(memory, capacity, 3);
    region->place = fourcolor__allocate(memory, ground->host.vertex_count, sizeof(uint32_t));
    return region->host.across && region->origin && region->side && region->beyond && region->place
               ? fourcolor__fill(run, region->place, 0,
                                 ground->host.vertex_count * sizeof(uint32_t))
               : fc_memory_failure(memory);
}

void fourcolor__region_release(fc_run *run, fc_region *region)
{
    fourcolor__host_release(run, &region->host);
    fourcolor__release(&run->memory, region->origin);
    fourcolor__release(&run->memory, region->side);
    fourcolor__release(&run->memory, region->beyond);
    fourcolor__release(&run->memory, region->place);
    *region = (fc_region){0};
}

static void clear(fc_region *region)
{
    for (uint32_t v = 0; v < region->host.vertex_count; v++) {
        region->place[fc_vertex_of(region->origin[3 * v])] = 0;
    }
    region->host = (fc_host){.across = region->host.across};
    region->exit_count = 0;
}

static uint32_t turn_across(const fc_ground *ground, uint32_t slot)
{
    const uint32_t across = ground->host.across[slot];
    return fc_is_corner(across) ? ground->terms.place[fc_vertex_of(across)] : across;
}

/* The slot by which a vertex is reached comes first, and the others follow the order of removal. */
static uint32_t add_vertex(fc_region *region, uint32_t entered_by, uint8_t side)
{
    const fc_ground *ground = region->ground;
    const uint32_t vertex = region->host.vertex_count++;
    const uint32_t next = fc_next_slot(entered_by);
    const uint32_t previous = fc_previous_slot(entered_by);
    const bool swaps =
        ground->terms.place && turn_across(ground, previous) < turn_across(ground, next);
    region->origin[3 * vertex] = entered_by;
    region->origin[3 * vertex + 1] = swaps ? previous : next;
    region->origin[3 * vertex + 2] = swaps ? next : previous;
    region->side[vertex] = side;
    region->place[fc_vertex_of(entered_by)] = vertex + 1;
    return 3 * vertex;
}

uint32_t fourcolor__region_slot(const fc_region *region, uint32_t ground_slot)
{
    const uint32_t first = 3 * (region->place[fc_vertex_of(ground_slot)] - 1);
    return first + (region->origin[first + 1] == ground_slot) +
           2 * (uint32_t)(region->origin[first + 2] == ground_slot);
}

/* For a term a small S counts only squared, and telling small ones apart would cost reuse. */
static uint8_t halvings_beyond(const fc_ground *ground, uint32_t slot, uint32_t size)
{
    if (ground->host.sink_count == 0) {
        return FC_NOTHING_BEYOND;
    }
    const int most =
        ground->terms.count > 0 ? 2 * (31 - __builtin_clz(size)) / 3 + 1 : MOST_HALVINGS;
    int exponent = 0;
    if (ground->to_sink) {
        (void)frexpf(ground->to_sink[slot] + 0x1p-30F, &exponent);
    }
    return (uint8_t)(exponent > 0 ? 0 : exponent < -most ? most : -exponent);
}

/* Fills the slots of the vertices from `first` on, breadth first, with the term's edges. */
static void grow(fc_region *region, uint32_t first, uint32_t term, uint32_t size)
{
    const fc_ground *ground = region->ground;
    const uint32_t *gone_from = ground->terms.gone_from;
    const uint32_t own_end = term < ground->terms.count ? ground->terms.corner[term] : FC_EMPTY;
    fc_host *host = &region->host;
    for (uint32_t slot = 3 * first; slot < 3 * host->vertex_count; slot++) {
        const uint32_t origin = region->origin[slot];
        uint32_t across = ground->host.across[origin];
        region->beyond[slot] = FC_NOTHING_BEYOND;
        if (!fc_is_corner(across)) {
            host->sink_count += fc_is_sink(across);
        } else if (gone_from && gone_from[origin] <= term && origin != own_end &&
                   across != own_end) {
            across = FC_EMPTY;
        } else if (region->place[fc_vertex_of(across)]) {
            across = fourcolor__region_slot(region, across);
        } else if (host->vertex_count < size) {
            across = add_vertex(region, across, region->side[fc_vertex_of(slot)] ^ 1);
        } else {
            across = FC_EXIT;
            region->beyond[slot] = halvings_beyond(ground, origin, size);
            region->exit_count++;
        }
        host->across[slot] = across;
        host->edge_count += across < slot;
    }
}

void fourcolor__region_around_term(fc_region *region, uint32_t term, uint32_t size)
{
    clear(region);
    add_vertex(region, region->ground->terms.corner[term], 0);
    grow(region, 0, term, size);
}

void fourcolor__region_around_vertex(fc_region *region, uint32_t vertex, uint32_t size)
{
    clear(region);
    add_vertex(region, 3 * vertex, 0);
    grow(region, 0, 0, size);
}

void fourcolor__region_left_at(fc_region *region, uint32_t term)
{
    const fc_terms *terms = &region->ground->terms;
    clear(region);
    for (uint32_t later = term; later < terms->count; later++) {
        if (!region->place[fc_vertex_of(terms->corner[later])]) {
            const uint32_t first = region->host.vertex_count;
            add_vertex(region, terms->corner[later], 0);
            grow(region, first, term, region->capacity);
        }
    }
}
