#include "model/layers.h"

/* An edge by its two ends, or a vertex twice. */
typedef struct site {
    uint32_t ends[2];
} site;

typedef struct search {
    const fc_problem *problem;
    bool of_edges;
    site *queue;
    uint32_t *place; /* by vertex, or by an edge's slot at its lower end: 1 + its number, or 0 */
    uint32_t queued;
} search;

static uint32_t *place_of(const search *work, site at)
{
    if (!work->of_edges) {
        return &work->place[at.ends[0]];
    }
    const unsigned lower = at.ends[1] < at.ends[0];
    return &work->place[work->problem->first[at.ends[lower]] +
                        fc_place_among(work->problem, at.ends[lower], at.ends[!lower])];
}

static void meet(search *work, fc_layers *layers, fc_layered_vertex *from, site neighbor)
{
    uint32_t *place = place_of(work, neighbor);
    if (*place == 0 && work->queued < layers->count) {
        layers->vertices[work->queued].depth = from->depth + 1;
        work->queue[work->queued] = neighbor;
        *place = ++work->queued;
    }
    if (*place == 0) {
        layers->exits++;
    } else {
        from->neighbors[from->degree++] = *place - 1;
    }
}

static fourcolor_status number_sites(fc_run *run, search *work, fc_layers *layers)
{
    const fc_problem *problem = work->problem;
    work->queue[0] = (site){{0, work->of_edges ? fc_neighbors(problem, 0)[0] : 0}};
    work->queued = *place_of(work, work->queue[0]) = 1;
    layers->vertices[0].depth = 0;
    for (uint32_t head = 0; head < work->queued; head++) {
        fc_layered_vertex *vertex = &layers->vertices[head];
        const uint32_t *ends = work->queue[head].ends;
        vertex->degree = 0;
        vertex->missing = problem->lists ? (uint8_t)(~problem->lists[ends[0]] & 15) : 0;
        for (unsigned end = 0; end < 1U + work->of_edges; end++) {
            for (uint32_t i = 0; i < fc_degree(problem, ends[end]); i++) {
                const uint32_t next = fc_neighbors(problem, ends[end])[i];
                if (next != ends[!end]) {
                    meet(work, layers, vertex, (site){{next, work->of_edges ? ends[end] : next}});
                }
            }
        }
        FC_TRY(fc_poll_at(run, head));
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__layers_build(fc_run *run, const fc_problem *problem, uint32_t count,
                                         fc_layers *layers)
{
    fc_memory *memory = &run->memory;
    count = count < fc_site_count(problem) ? count : fc_site_count(problem);
    *layers = (fc_layers){fourcolor__allocate(memory, count, sizeof *layers->vertices), count, 0,
                          problem};
    const bool of_edges = problem->rules->model == FOURCOLOR_MATCHINGS;
    const size_t places = of_edges ? 2 * (size_t)problem->edge_count : problem->vertex_count;
    search work = {problem, of_edges, fourcolor__allocate(memory, count, sizeof(site)),
                   fourcolor__allocate(memory, places, sizeof(uint32_t)), 0};
    fourcolor_status status = layers->vertices && work.queue && work.place
                                  ? fourcolor__fill(run, work.place, 0, places * sizeof(uint32_t))
                                  : fc_memory_failure(memory);
    if (status == FOURCOLOR_OK) {
        status = number_sites(run, &work, layers);
    }
    fourcolor__release(memory, work.queue);
    fourcolor__release(memory, work.place);
    return status;
}
