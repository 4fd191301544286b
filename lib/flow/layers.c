#include "flow/layers.h"

typedef struct search {
    uint32_t *queue;
    uint32_t *place; /* by the problem's vertex: 1 + its number here, or 0 */
} search;

static fourcolor_status number_vertices(fc_run *run, const fc_problem *problem, search work,
                                        fc_layers *layers)
{
    FC_TRY(fourcolor__fill(run, work.place, 0, problem->vertex_count * sizeof *work.place));
    uint32_t queued = work.place[0] = 1;
    work.queue[0] = layers->vertices[0].depth = 0;
    for (uint32_t head = 0; head < queued; head++) {
        fc_layered_vertex *vertex = &layers->vertices[head];
        vertex->degree = 0;
        vertex->missing = (uint8_t)(~fc_list(problem, work.queue[head]) & 15);
        for (uint32_t i = 0; i < fc_degree(problem, work.queue[head]); i++) {
            const uint32_t neighbor = fc_neighbors(problem, work.queue[head])[i];
            if (work.place[neighbor] == 0 && queued < layers->count) {
                layers->vertices[queued].depth = vertex->depth + 1;
                work.queue[queued] = neighbor;
                work.place[neighbor] = ++queued;
            }
            if (work.place[neighbor] == 0) {
                layers->exits++;
            } else {
                vertex->neighbors[vertex->degree++] = work.place[neighbor] - 1;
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
    count = count < problem->vertex_count ? count : problem->vertex_count;
    *layers = (fc_layers){fourcolor__allocate(memory, count, sizeof *layers->vertices), count, 0,
                          problem->lists != NULL};
    const search work = {fourcolor__allocate(memory, count, sizeof(uint32_t)),
                         fourcolor__allocate(memory, problem->vertex_count, sizeof(uint32_t))};
    const fourcolor_status status = layers->vertices && work.queue && work.place
                                        ? number_vertices(run, problem, work, layers)
                                        : fc_memory_failure(memory);
    fourcolor__release(memory, work.queue);
    fourcolor__release(memory, work.place);
    return status;
}
