#include "buckets/turns.h"

#define UNSEEN UINT32_MAX

/* A bucket's feeders are those that have it in their scopes. */
typedef struct search {
    fc_run *run;
    const fc_bucket *buckets;
    uint32_t count;
    size_t *first; /* by bucket: where its feeders start, and so where those before it end */
    uint32_t *feeders;
    uint32_t *path;
} search;

static fourcolor_status list_feeders(search *work)
{
    size_t *first = work->first;
    FC_TRY(fourcolor__fill(work->run, first, 0, (work->count + (size_t)1) * sizeof *first));
    for (uint32_t v = 0; v < work->count; v++) {
        for (unsigned i = 0; i < work->buckets[v].size; i++) {
            first[work->buckets[v].scope[i]]++;
        }
        FC_TRY(fc_poll_at(work->run, v));
    }
    for (uint32_t v = 0; v < work->count; v++) {
        first[v + 1] += first[v];
        FC_TRY(fc_poll_at(work->run, v));
    }
    work->feeders = fourcolor__allocate(&work->run->memory, first[work->count], sizeof(uint32_t));
    if (!work->feeders) {
        return fc_memory_failure(&work->run->memory);
    }
    for (uint32_t v = 0; v < work->count; v++) {
        for (unsigned i = 0; i < work->buckets[v].size; i++) {
            work->feeders[--first[work->buckets[v].scope[i]]] = v;
        }
        FC_TRY(fc_poll_at(work->run, v));
    }
    return FOURCOLOR_OK;
}

/* Depth first, each after its feeders. While a bucket is on the path, its `turn` counts the feeders
 * that have been tried. */
static fourcolor_status number_buckets(search *work, uint32_t *turn)
{
    FC_TRY(list_feeders(work));
    FC_TRY(fourcolor__fill(work->run, turn, 0xff, work->count * sizeof *turn));
    uint32_t turns = 0;
    size_t steps = 0;
    for (uint32_t root = 0; root < work->count; root++) {
        size_t depth = work->buckets[root].size == 0;
        work->path[0] = root;
        turn[root] = depth > 0 ? 0 : turn[root];
        while (depth > 0) {
            const uint32_t v = work->path[depth - 1];
            const size_t next = work->first[v] + turn[v]++;
            if (next == work->first[v + 1]) {
                turn[v] = turns++;
                depth--;
            } else if (turn[work->feeders[next]] == UNSEEN) {
                turn[work->feeders[next]] = 0;
                work->path[depth++] = work->feeders[next];
            }
            FC_TRY(fc_poll_at(work->run, steps++));
        }
        FC_TRY(fc_poll_at(work->run, steps++));
    }
    return FOURCOLOR_OK;
}

static fc_bucket named_by_turns(const fc_bucket *old, const uint32_t *turn)
{
    fc_bucket bucket = {.size = old->size, .missing = old->missing};
    for (unsigned i = 0; i < old->size; i++) {
        unsigned rank = 0;
        for (unsigned other = 0; other < old->size; other++) {
            rank += turn[old->scope[other]] < turn[old->scope[i]];
        }
        bucket.scope[rank] = turn[old->scope[i]];
        bucket.edges |= (old->edges >> i & 1U) << rank;
    }
    return bucket;
}

static fourcolor_status fill_schedule(search *work, uint32_t *turn, fc_schedule *schedule)
{
    FC_TRY(number_buckets(work, turn));
    for (uint32_t v = 0; v < work->count; v++) {
        fc_bucket *bucket = &schedule->buckets[turn[v]];
        *bucket = named_by_turns(&work->buckets[v], turn);
        if (schedule->has_reference) {
            bucket->scope[bucket->size++] = work->count;
        }
        FC_TRY(fc_poll_at(work->run, v));
    }
    if (schedule->has_reference) {
        schedule->buckets[work->count] = (fc_bucket){.size = 0};
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__give_turns(fc_run *run, const fc_bucket *draft, fc_schedule *schedule)
{
    fc_memory *memory = &run->memory;
    const uint32_t count = schedule->count - schedule->has_reference;
    search work = {.run = run,
                   .buckets = draft,
                   .count = count,
                   .first = fourcolor__allocate(memory, (size_t)count + 1, sizeof(size_t)),
                   .path = fourcolor__allocate(memory, count, sizeof(uint32_t))};
    uint32_t *turn = fourcolor__allocate(memory, count, sizeof *turn);
    schedule->buckets = fourcolor__allocate(memory, schedule->count, sizeof *schedule->buckets);
    const fourcolor_status status = work.first && work.path && turn && schedule->buckets
                                        ? fill_schedule(&work, turn, schedule)
                                        : fc_memory_failure(memory);
    fourcolor__release(memory, work.first);
    fourcolor__release(memory, work.feeders);
    fourcolor__release(memory, work.path);
    fourcolor__release(memory, turn);
    return status;
}
