#include "decay/order.h"

#include "decay/scratch.h"
#include "support/hash.h"

static const uint32_t NONE = UINT32_MAX;
/* Ties go in this many scattered sweeps: a single one would leave a lattice whole ahead of it. */
enum { SWEEPS = 16 };

/* Looking further than the degree pays only on graphs this small and sparse. */
enum { FARSIGHTED_VERTICES = 1 << 14, FARSIGHTED_DEGREE = 5 };

/* Each vertex waits on the stack of a score that it once had, and moves down when it is met. */
typedef struct ranking {
    const fc_problem *problem;
    bool is_farsighted;
    uint32_t best_score;
    uint32_t *degree; /* among the vertices left, and 0 once it is deleted */
    uint32_t *top;
    uint32_t *next; /* on its stack; once it is deleted, its new label */
    uint32_t *order;
} ranking;

static uint32_t ways_on(const ranking *ranks, uint32_t vertex)
{
    return ranks->degree[vertex] - (ranks->degree[vertex] > 0);
}

/* The degree, or else the paths of four edges with the vertex second. Neither ever grows. */
static uint32_t score(const ranking *ranks, uint32_t vertex)
{
    if (!ranks->is_farsighted) {
        return ranks->degree[vertex];
    }
    const fc_problem *problem = ranks->problem;
    uint32_t paths = 0;
    for (uint32_t edge = problem->first[vertex]; edge < problem->first[vertex + 1]; edge++) {
        const uint32_t via = problem->neighbors[edge];
        for (uint32_t i = 0; ranks->degree[via] > 0 && i < fc_degree(problem, via); i++) {
            const uint32_t next = fc_neighbors(problem, via)[i];
            paths += next != vertex ? ways_on(ranks, next) : 0;
        }
    }
    return ways_on(ranks, vertex) * paths;
}

static void push(ranking *ranks, uint32_t vertex, uint32_t own_score)
{
    uint32_t *top = &ranks->top[own_score];
    ranks->next[vertex] = *top;
    *top = vertex;
}

/* Always deletes a vertex of the greatest score left. */
static fourcolor_status rank(fc_run *run, const fc_problem *problem, ranking *ranks)
{
    FC_TRY(fourcolor__fill(run, ranks->top, 0xff, (ranks->best_score + 1) * sizeof(uint32_t)));
    size_t steps = 0;
    for (uint32_t sweep = 0; sweep < SWEEPS; sweep++) {
        for (uint32_t group = problem->vertex_count / SWEEPS + 1; group-- > 0;) {
            FC_TRY(fc_poll_at(run, steps++));
            const uint32_t v = group * SWEEPS + (uint32_t)(fc_hash(0, group) + sweep) % SWEEPS;
            if (v < problem->vertex_count) {
                ranks->degree[v] = fc_degree(problem, v);
                push(ranks, v, ranks->is_farsighted ? ranks->best_score : ranks->degree[v]);
            }
        }
    }
    uint32_t level = ranks->best_score;
    for (uint32_t deleted = 0; deleted < problem->vertex_count;) {
        FC_TRY(fc_poll_at(run, steps++));
        const uint32_t v = ranks->top[level];
        if (v == NONE) {
            level--;
            continue;
        }
        ranks->top[level] = ranks->next[v];
        const uint32_t own_score = score(ranks, v);
        if (own_score < level) {
            push(ranks, v, own_score);
            continue;
        }
        ranks->next[v] = deleted;
        ranks->degree[v] = 0;
        ranks->order[deleted++] = v;
        for (uint32_t edge = problem->first[v]; edge < problem->first[v + 1]; edge++) {
            FC_TRY(fc_poll_at(run, steps++));
            ranks->degree[problem->neighbors[edge]] = ways_on(ranks, problem->neighbors[edge]);
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status relabel(fc_run *run, const fc_problem *problem, const ranking *ranks,
                                fc_problem **relabelled)
{
    const uint32_t count = problem->vertex_count;
    size_t bytes = 0;
    fc_carve(&bytes, 1, sizeof(fc_problem));
    const size_t first_at = fc_carve(&bytes, count + 1, sizeof(uint32_t));
    const size_t neighbors_at = fc_carve(&bytes, problem->first[count], sizeof(uint32_t));
    const size_t lists_at = fc_carve(&bytes, problem->lists ? count : 0, sizeof(fc_states));
    fc_problem *copy = fourcolor__allocate(&run->memory, bytes, 1);
    *relabelled = copy;
    if (!copy) {
        return fc_memory_failure(&run->memory);
    }
    uint32_t *first = fc_part_at(copy, first_at);
    uint32_t *neighbors = fc_part_at(copy, neighbors_at);
    fc_states *lists = problem->lists ? fc_part_at(copy, lists_at) : NULL;
    *copy = *problem;
    copy->first = first;
    copy->neighbors = neighbors;
    copy->lists = lists;
    copy->origin = NULL;
    uint32_t filled = 0;
    for (uint32_t label = 0; label < count; label++) {
        const uint32_t v = ranks->order[label];
        first[label] = filled;
        for (uint32_t edge = problem->first[v]; edge < problem->first[v + 1]; edge++) {
            FC_TRY(fc_poll_at(run, filled));
            neighbors[filled++] = ranks->next[problem->neighbors[edge]];
        }
        if (lists) {
            lists[label] = problem->lists[v];
        }
    }
    first[count] = filled;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__thinning_order(fc_run *run, const fc_problem *problem,
                                           fc_problem **relabelled)
{
    const size_t count = problem->vertex_count;
    const uint32_t degree = problem->max_degree;
    const bool is_farsighted = count <= FARSIGHTED_VERTICES && degree <= FARSIGHTED_DEGREE;
    const uint32_t best_score =
        is_farsighted ? degree * (degree - 1) * (degree - 1) * (degree - 1) : degree;
    *relabelled = NULL;
    uint32_t *words = fourcolor__allocate(&run->memory, 3 * count + best_score + 1, sizeof *words);
    if (!words) {
        return fc_memory_failure(&run->memory);
    }
    ranking ranks = {.problem = problem,
                     .is_farsighted = is_farsighted,
                     .best_score = best_score,
                     .degree = words,
                     .next = words + count,
                     .order = words + 2 * count,
                     .top = words + 3 * count};
    fourcolor_status status = rank(run, problem, &ranks);
    if (status == FOURCOLOR_OK) {
        status = relabel(run, problem, &ranks, relabelled);
    }
    fourcolor__release(&run->memory, words);
    if (status != FOURCOLOR_OK) {
        fourcolor__release(&run->memory, *relabelled);
        *relabelled = NULL;
    }
    return status;
}
