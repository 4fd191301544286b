#include "cases.h"

static unsigned room_at(const small_case *small, unsigned vertex)
{
    return (unsigned)__builtin_popcount(small->allowed[vertex]) - 1 - small_degree(small, vertex);
}

small_case random_host(uint64_t *seed, unsigned vertices, unsigned sinks)
{
    small_case small = small_empty(FOURCOLOR_COLORINGS, 4, vertices);
    const bool is_bipartite = random_below(seed, 4) == 0;
    for (unsigned v = 1; v < vertices; v++) {
        small_join(&small, v - 1, v);
    }
    for (unsigned attempt = 0; attempt < sinks + 6 * vertices; attempt++) {
        const unsigned u = (unsigned)random_below(seed, vertices);
        const unsigned v = (unsigned)random_below(seed, vertices);
        if (room_at(&small, u) > 0 && attempt < sinks) {
            small.allowed[u] &= ~(1U << random_below(seed, 4));
        } else if (u != v && room_at(&small, u) > 0 && room_at(&small, v) > 0 &&
                   (!is_bipartite || (u + v) % 2)) {
            small_join(&small, u, v);
        }
    }
    return small;
}

void open_case(table_case *opened, const small_case *small, uint32_t size,
               const fc_table_effort *effort)
{
    uint32_t first[CASE_VERTICES + 1] = {0};
    uint32_t neighbors[CASE_SLOTS];
    fc_states lists[CASE_VERTICES];
    for (unsigned v = 0; v < small->vertices; v++) {
        first[v + 1] = first[v];
        for (uint32_t rest = small->adjacent[v]; rest; rest &= rest - 1) {
            neighbors[first[v + 1]++] = (uint32_t)__builtin_ctz(rest);
        }
        lists[v] = small->allowed[v];
    }
    const fc_rules rules = {.model = FOURCOLOR_COLORINGS, .states = 4};
    const fc_problem problem = {.rules = &rules,
                                .vertex_count = small->vertices,
                                .edge_count = first[small->vertices] / 2,
                                .max_degree = 3,
                                .first = first,
                                .neighbors = neighbors,
                                .lists = lists};
    fc_run *run = &opened->run;
    *run = (fc_run){.threads = 1};
    fourcolor__memory_init(&run->memory, (fc_allocator){0}, SIZE_MAX);
    fourcolor__run_start(run, INFINITY);
    const fc_task task = {.run = run, .problem = &problem, .target_count = 1};
    assert_int_equal(fourcolor__ground_build(&task, &opened->ground), FOURCOLOR_OK);
    assert_int_equal(fourcolor__ground_survey(run, &opened->ground), FOURCOLOR_OK);
    assert_int_equal(fourcolor__region_reserve(run, &opened->ground, size, &opened->region), 0);
    fourcolor__region_around_vertex(&opened->region, 0, size);
    assert_int_equal(fourcolor__tables_reserve(run, size, effort, &opened->tables), FOURCOLOR_OK);
    assert_int_equal(
        fourcolor__tables_build(run, 1, &opened->region, effort, NULL, &opened->tables), 0);
}

void close_case(table_case *opened)
{
    fourcolor__tables_release(&opened->run, &opened->tables);
    fourcolor__region_release(&opened->run, &opened->region);
    fourcolor__ground_release(&opened->run, &opened->ground);
    assert_int_equal(opened->run.memory.used, 0);
}
