#include "flow/tables/host.h"

static uint32_t corner_towards(const fc_problem *problem, uint32_t vertex, uint32_t neighbor)
{
    const uint32_t *neighbors = fc_neighbors(problem, vertex);
    uint32_t slot = 0;
    while (neighbors[slot] != neighbor) {
        slot++;
    }
    return 3 * vertex + slot;
}

static void fill_slots(const fc_problem *problem, uint32_t vertex, fc_host *host)
{
    uint32_t *across = host->across + 3 * (size_t)vertex;
    uint32_t slot = 0;
    for (; slot < fc_degree(problem, vertex); slot++) {
        across[slot] = corner_towards(problem, fc_neighbors(problem, vertex)[slot], vertex);
    }
    fc_states lacking = fc_all_states(problem->rules) & ~fc_list(problem, vertex);
    for (; slot < 3; slot++) {
        across[slot] = lacking ? FC_SINK + fc_first_state(lacking) : FC_EMPTY;
        host->sink_count += lacking != 0;
        lacking &= lacking - 1;
    }
}

fourcolor_status fourcolor__host_build(fc_run *run, const fc_problem *problem, fc_host *host)
{
    *host = (fc_host){problem->vertex_count, problem->edge_count, 0, NULL};
    host->across = fourcolor__allocate(&run->memory, problem->vertex_count, 3 * sizeof(uint32_t));
    fourcolor_status status = host->across ? FOURCOLOR_OK : fc_memory_failure(&run->memory);
    for (uint32_t v = 0; status == FOURCOLOR_OK && v < problem->vertex_count; v++) {
        fill_slots(problem, v, host);
        status = fc_poll_at(run, v);
    }
    if (status != FOURCOLOR_OK) {
        fourcolor__host_release(run, host);
    }
    return status;
}

void fourcolor__host_release(fc_run *run, fc_host *host)
{
    fourcolor__release(&run->memory, host->across);
    host->across = NULL;
}
