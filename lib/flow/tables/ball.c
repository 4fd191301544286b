#include "flow/tables/ball.h"

#include "support/jobs.h"

static const double SMALLEST_BALL = 12;
static const double BALL_GROWTH = 1.5;
/* The recursion may take this many times the work of the tables. */
static const double RECURSION_SHARE = 1;

static fc_table_effort effort_for(uint32_t size)
{
    const float scale = 100 / (100 + (float)size);
    return (fc_table_effort){1e-4F * scale * scale, 2, 0.05F * scale, 0, false};
}

static double nominal_size(unsigned rung)
{
    return SMALLEST_BALL * pow(BALL_GROWTH, rung);
}

uint32_t fourcolor__ball_size(unsigned rung, uint32_t largest)
{
    return (uint32_t)fc_min(nominal_size(rung), largest);
}

size_t fourcolor__ball_bytes(const fc_ground *ground, uint32_t size)
{
    const fc_table_effort effort = effort_for(size);
    return fourcolor__region_bytes(ground, size) + fourcolor__tables_bytes(size, &effort) +
           fourcolor__recursion_bytes(size);
}

uint32_t fourcolor__largest_ball(const fc_ground *ground, size_t bytes)
{
    const uint32_t vertices = ground->host.vertex_count;
    uint32_t size = vertices < FC_MOST_TABLE_VERTICES ? vertices : FC_MOST_TABLE_VERTICES;
    while (fourcolor__ball_bytes(ground, size) > bytes) {
        if (size <= SMALLEST_BALL) {
            return 0;
        }
        size -= size / 8;
    }
    return size;
}

static double table_work(uint32_t size)
{
    const fc_table_effort effort = effort_for(size);
    return fourcolor__tables_work(size, &effort);
}

static double recursion_work(unsigned rung, uint32_t largest)
{
    const uint32_t size = fourcolor__ball_size(rung, largest);
    return RECURSION_SHARE * table_work(size) * pow(nominal_size(rung) / size, 2);
}

double fourcolor__ball_work(unsigned rung, uint32_t largest)
{
    return table_work(fourcolor__ball_size(rung, largest)) + recursion_work(rung, largest);
}

fourcolor_status fourcolor__pool_open(fc_run *run, const fc_ground *ground, uint32_t size,
                                      size_t most_workers, fc_region_pool *pool)
{
    const size_t bytes = fourcolor__ball_bytes(ground, size) + sizeof *pool->regions;
    const unsigned fitting = fourcolor__workers(run, bytes + bytes / 3);
    pool->workers = fitting < most_workers ? fitting : (unsigned)most_workers;
    pool->regions = fourcolor__allocate_zeroed(&run->memory, pool->workers, sizeof *pool->regions);
    if (!pool->regions) {
        return fc_memory_failure(&run->memory);
    }
    for (unsigned i = 0; i < pool->workers; i++) {
        FC_TRY(fourcolor__region_reserve(run, ground, size, &pool->regions[i]));
    }
    return FOURCOLOR_OK;
}

void fourcolor__pool_close(fc_run *run, fc_region_pool *pool)
{
    for (unsigned i = 0; pool->regions && i < pool->workers; i++) {
        fourcolor__region_release(run, &pool->regions[i]);
    }
    fourcolor__release(&run->memory, pool->regions);
    *pool = (fc_region_pool){0};
}

typedef struct ball {
    fc_tables tables;
    fc_recursion recursion;
} ball;

static fourcolor_status open_ball(fc_run *run, unsigned workers, const fc_region *region,
                                  ball *opened)
{
    const fc_table_effort effort = effort_for(region->host.vertex_count);
    *opened = (ball){.recursion = {.run = run}};
    FC_TRY(fourcolor__tables_reserve(run, region->host.vertex_count, &effort, &opened->tables));
    FC_TRY(fourcolor__tables_build(run, workers, region, &effort, NULL, &opened->tables));
    return fourcolor__recursion_open(run, workers, &opened->tables, &opened->recursion);
}

static void close_ball(ball *opened, const fc_region *region, double work, bool is_spent,
                       fc_ball_solve *solve)
{
    const bool can_grow = region->exit_count > 0 && region->host.vertex_count < solve->largest;
    solve->work = opened->tables.work + work;
    solve->is_final = (is_spent && !can_grow) || solve->rung + 1 == FC_RUNGS;
    fourcolor__tables_release(opened->recursion.run, &opened->tables);
    fourcolor__recursion_close(&opened->recursion);
}

fourcolor_status fourcolor__ball_term(fc_run *run, fc_region *region, uint32_t term, double width,
                                      fc_ball_solve *solve, fc_interval *c)
{
    fourcolor__region_around_term(region, term, fourcolor__ball_size(solve->rung, solve->largest));
    ball opened;
    fc_query queries[3];
    fc_refinement refinement = {
        .recursion = &opened.recursion, .queries = queries, .count = fc_queries_per_term(region)};
    fourcolor__term_queries(region, term, queries);
    fourcolor_status status = open_ball(run, 1, region, &opened);
    if (status == FOURCOLOR_OK) {
        status = fourcolor__refine(&refinement, width,
                                   recursion_work(solve->rung, solve->largest) + solve->extra_work);
        *c = fc_intersect(*c, fourcolor__term_value(region, queries));
    }
    close_ball(&opened, region, refinement.work, refinement.is_spent, solve);
    return status;
}

fourcolor_status fourcolor__ball_marginal(const fc_task *task, unsigned workers, fc_region *region,
                                          size_t target, const fc_goal *goal, fc_ball_solve *solve,
                                          fc_answer *answer)
{
    fourcolor__region_around_vertex(region, task->first_target + (uint32_t)target,
                                    fourcolor__ball_size(solve->rung, solve->largest));
    ball opened;
    fc_marginal_effort effort = {.width = goal->width,
                                 .most_work = recursion_work(solve->rung, solve->largest),
                                 .relative = goal->relative};
    fourcolor_status status = open_ball(task->run, workers, region, &opened);
    if (status == FOURCOLOR_OK) {
        status = fourcolor__narrow_marginal(&opened.recursion, 0, &effort, answer, target);
    }
    close_ball(&opened, region, effort.work, effort.is_spent, solve);
    return status;
}
