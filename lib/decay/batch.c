#include "decay/batch.h"

#include "support/jobs.h"

/* Less work is not worth waking a thread for. */
static const double SHARED_WORK = 3e-4;
/* A batch of few blocks splits each query that is this long. */
static const double SPLIT_WORK = 5e-3;
enum { FEW_BLOCKS = 8 };
/* Stands for an infinite width, as no finite one is greater. */
static const double WIDEST = 1e4;

typedef struct crew {
    const fc_engine *engine;
    const fc_batch *batch;
    char *scratch;
    size_t bytes;
    bool has_started[FOURCOLOR_MAX_THREADS];
    fc_stretches stretches;
    /* Where the workers share each query instead of taking whole ones. */
    unsigned workers;
    void *relay;
    const fc_query *whole;
    double part_work[FC_MOST_PARTS];
} crew;

static fourcolor_status evaluate_on(crew *team, unsigned worker, fc_query *query)
{
    const fc_engine *engine = team->engine;
    void *scratch = team->scratch + worker * team->bytes;
    if (!team->has_started[worker]) {
        FC_TRY(engine->recursion->start(engine->model, scratch));
        team->has_started[worker] = true;
    }
    return engine->recursion->evaluate(scratch, query);
}

static fourcolor_status run_part(void *context, size_t part, unsigned worker)
{
    crew *team = context;
    fc_query query = *team->whole;
    query.probability = NULL;
    query.part = (uint32_t)part;
    FC_TRY(evaluate_on(team, worker, &query));
    team->part_work[part] = query.work;
    return FOURCOLOR_OK;
}

static fourcolor_status evaluate(crew *team, unsigned worker, fc_query *query)
{
    if (!team->relay) {
        return evaluate_on(team, worker, query);
    }
    query->relay = team->relay;
    query->part = FC_LAST_PART;
    team->whole = query;
    FC_TRY(
        fourcolor__run_jobs(team->engine->task->run, team->workers, FC_MOST_PARTS, run_part, team));
    FC_TRY(evaluate_on(team, worker, query));
    for (unsigned part = 0; part < FC_MOST_PARTS; part++) {
        query->work += team->part_work[part];
    }
    return FOURCOLOR_OK;
}

static double width_of_marginals(const fc_engine *engine, const fc_interval *probability)
{
    double widest = 0;
    for (unsigned state = 0; state < engine->task->problem->rules->states; state++) {
        double width = fc_width(probability[state]);
        if (engine->is_relative && width > 0) {
            width = probability[state].lo > 0 ? log1p(width / probability[state].lo) : WIDEST;
        }
        widest = fc_max(widest, width);
    }
    return widest;
}

void fourcolor__add_tally(fc_tally *sum, const fc_tally *part)
{
    sum->ln = fc_add(sum->ln, part->ln);
    sum->ln_estimate += part->ln_estimate;
    sum->work += part->work;
    sum->width += part->width;
    if (part->widest >= sum->widest && part->queries > 0) {
        sum->widest = part->widest;
        sum->widest_vertex = part->widest_vertex;
    }
    sum->queries += part->queries;
    sum->unmet += part->unmet;
}

static fourcolor_status ask_marginals(crew *team, unsigned worker, fc_query query, fc_tally *tally)
{
    const fc_engine *engine = team->engine;
    const unsigned states = engine->task->problem->rules->states;
    const size_t index = (size_t)(query.vertex - engine->task->first_target) * states;
    fc_answer *answer = team->batch->answer;
    if (answer && width_of_marginals(engine, answer->probability + index) <= team->batch->goal) {
        tally->queries = 0;
        return FOURCOLOR_OK;
    }
    fc_interval probability[FOURCOLOR_MAX_COLORS];
    double estimate[FOURCOLOR_MAX_COLORS];
    query.probability = probability;
    query.estimate = estimate;
    FC_TRY(evaluate(team, worker, &query));
    for (unsigned state = 0; answer && state < states; state++) {
        fc_narrow_probability(answer, index + state, probability[state], estimate[state]);
    }
    tally->work = query.work;
    tally->width = width_of_marginals(engine, probability);
    tally->unmet = tally->width > team->batch->goal;
    return FOURCOLOR_OK;
}

static fourcolor_status ask_term(crew *team, unsigned worker, fc_query query, fc_tally *tally)
{
    query.floor = query.vertex;
    FC_TRY(evaluate(team, worker, &query));
    tally->ln = query.ln;
    tally->ln_estimate = query.ln_estimate;
    tally->work = query.work;
    tally->width = fc_width(query.ln);
    return FOURCOLOR_OK;
}

static fourcolor_status run_block(void *context, size_t index, unsigned worker)
{
    crew *team = context;
    const fc_engine *engine = team->engine;
    fc_block *block = &team->batch->blocks[index];
    if (block->wanted <= block->depth) {
        return FOURCOLOR_OK;
    }
    fc_tally sum = {0};
    for (uint32_t i = 0; i < block->count; i++) {
        FC_TRY(i % 16 == 15 ? fourcolor__poll(engine->task->run) : FOURCOLOR_OK);
        const fc_query query = {.vertex = block->first + i * block->stride,
                                .depth = block->wanted,
                                .allowance = team->batch->allowance};
        fc_tally one = {.queries = 1, .widest_vertex = query.vertex};
        const fourcolor_status status = engine->task->target_count > 0
                                            ? ask_marginals(team, worker, query, &one)
                                            : ask_term(team, worker, query, &one);
        if (status == FOURCOLOR_OUT_OF_REACH) {
            block->is_cut_off = true;
            block->tally = (fc_tally){.work = query.allowance};
            return FOURCOLOR_OK;
        }
        FC_TRY(status);
        one.work += FC_QUERY_WORK * one.queries;
        one.width = one.widest = fc_min(one.width, WIDEST);
        fourcolor__add_tally(&sum, &one);
    }
    block->tally = sum;
    block->depth = block->wanted;
    return FOURCOLOR_OK;
}

static fourcolor_status run_own_block(void *context, size_t job, unsigned worker)
{
    (void)job;
    crew *team = context;
    return run_block(team, fourcolor__take_block(&team->stretches, worker), worker);
}

static fourcolor_status run_blocks(crew *team)
{
    const fc_batch *batch = team->batch;
    if (!team->relay) {
        /* Fewer blocks go in order, the dearest first, so that the workers end together. */
        fc_job *job = batch->block_count == FC_MOST_BLOCKS ? run_own_block : run_block;
        team->stretches.count = batch->block_count;
        return fourcolor__run_jobs(team->engine->task->run, team->workers, batch->block_count, job,
                                   team);
    }
    for (uint32_t block = 0; block < batch->block_count; block++) {
        FC_TRY(run_block(team, block, 0));
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__run_batch(const fc_engine *engine, const fc_batch *batch)
{
    fc_run *run = engine->task->run;
    crew team = {.engine = engine, .batch = batch, .workers = 1};
    const bool splits = batch->block_count <= FEW_BLOCKS && batch->load.query_work > SPLIT_WORK &&
                        isinf(batch->allowance) && engine->recursion->relay_bytes;
    if (splits) {
        const size_t bytes = engine->recursion->relay_bytes(engine->task->problem);
        team.relay = fourcolor__allocate(&run->memory, bytes, 1);
        if (!team.relay) {
            return fc_memory_failure(&run->memory);
        }
    }
    team.bytes = engine->recursion->fit(engine->model, &batch->load);
    if (batch->load.total_work >= SHARED_WORK) {
        const double jobs = splits ? FC_MOST_PARTS : fc_max(batch->block_count, 1);
        team.workers = (unsigned)fc_min(fourcolor__workers(run, team.bytes), jobs);
    }
    team.scratch = fourcolor__allocate(&run->memory, team.workers, team.bytes);
    const fourcolor_status status =
        team.scratch ? run_blocks(&team) : fc_memory_failure(&run->memory);
    fourcolor__release(&run->memory, team.scratch);
    fourcolor__release(&run->memory, team.relay);
    return status;
}
