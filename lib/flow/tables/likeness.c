#include "flow/tables/likeness.h"

#include "support/hash.h"
#include "support/jobs.h"

#include <string.h>

/* A key is a hash, a group, a length, and then what lies across each slot. */
enum { HASH, GROUP, LENGTH, HEADER };
enum { PENDING_WORDS = 1 << 18, KEPT_WORDS = 1 << 22, MOST_BUCKETS = 1 << 17, JOB_WORDS = 1 << 13 };

static size_t key_words(uint32_t size)
{
    return HEADER + 3 * (size_t)size;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t bucket_count(uint32_t terms)
{
    return smaller(2 * (size_t)terms + 1, MOST_BUCKETS);
}

/* Keys take about a quarter of the memory left at most. */
static fc_sorter empty_sorter(fc_run *run, uint32_t size, uint32_t terms)
{
    const size_t all = key_words(size) * terms;
    const size_t room = fourcolor__memory_left(&run->memory) / 4 / sizeof(uint32_t);
    const size_t pending = smaller(room / 8 + key_words(size), PENDING_WORDS);
    return (fc_sorter){.run = run,
                       .pending_words = smaller(all, pending),
                       .kept_words = smaller(all, smaller(room, KEPT_WORDS))};
}

size_t fourcolor__sorter_bytes(fc_run *run, uint32_t size, uint32_t terms)
{
    const fc_sorter sorter = empty_sorter(run, size, terms);
    return (sorter.pending_words + sorter.kept_words + bucket_count(terms)) * sizeof(uint32_t) +
           3 * (size_t)FC_BLOCK_OVERHEAD;
}

fourcolor_status fourcolor__sorter_open(fc_run *run, uint32_t size, uint32_t terms,
                                        fc_sorter *sorter)
{
    *sorter = empty_sorter(run, size, terms);
    sorter->pending = fourcolor__allocate(&run->memory, sorter->pending_words, sizeof(uint32_t));
    sorter->kept = fourcolor__allocate(&run->memory, sorter->kept_words, sizeof(uint32_t));
    sorter->buckets = fourcolor__allocate(&run->memory, bucket_count(terms), sizeof(uint32_t));
    return sorter->pending && sorter->kept && sorter->buckets ? FOURCOLOR_OK
                                                              : fc_memory_failure(&run->memory);
}

void fourcolor__sorter_close(fc_sorter *sorter)
{
    fourcolor__release(&sorter->run->memory, sorter->pending);
    fourcolor__release(&sorter->run->memory, sorter->kept);
    fourcolor__release(&sorter->run->memory, sorter->buckets);
    *sorter = (fc_sorter){.run = sorter->run};
}

typedef struct sorting {
    const fc_sorter *sorter;
    fc_region *regions;
    uint32_t size;
    const uint32_t *terms; /* those now pending */
    size_t count, per_job;
    size_t buckets, kept_keys;
    uint32_t groups;
} sorting;

/* An exit's word also holds the bound on the sinks beyond it. */
static void write_key(const fc_region *region, uint32_t *key)
{
    const uint32_t slots = 3 * region->host.vertex_count;
    const uint32_t *across = region->host.across;
    const uint8_t *beyond = region->beyond;
    uint32_t sum = 0;
    for (uint32_t slot = 0; slot < slots; slot++) {
        const uint32_t word = across[slot] ^ (uint32_t)(FC_NOTHING_BEYOND - beyond[slot]) << 8;
        const uint32_t mixed = (word ^ slot << 16) * UINT32_C(0x9e3779b1);
        key[HEADER + slot] = word;
        sum += (mixed ^ mixed >> 15) * UINT32_C(0x85ebca6b);
    }
    key[HASH] = (uint32_t)fc_hash(0, sum);
    key[LENGTH] = slots;
}

static fourcolor_status key_job(void *context, size_t job, unsigned worker)
{
    const sorting *state = context;
    const size_t end = smaller((job + 1) * state->per_job, state->count);
    fc_region region = state->regions[worker]; /* a copy shares no cache line with another's */
    for (size_t i = job * state->per_job; i < end; i++) {
        fourcolor__region_around_term(&region, state->terms[i], state->size);
        write_key(&region, state->sorter->pending + i * key_words(state->size));
    }
    state->regions[worker] = region;
    return FOURCOLOR_OK;
}

static uint32_t group_of(sorting *state, uint32_t *key)
{
    const fc_sorter *sorter = state->sorter;
    const size_t words = key_words(state->size);
    const size_t bytes = (1 + (size_t)key[LENGTH]) * sizeof *key;
    size_t bucket = key[HASH] % state->buckets;
    for (; sorter->buckets[bucket]; bucket = (bucket + 1) % state->buckets) {
        const uint32_t *kept = sorter->kept + (sorter->buckets[bucket] - 1) * words;
        if (kept[HASH] == key[HASH] && memcmp(kept + LENGTH, key + LENGTH, bytes) == 0) {
            return kept[GROUP];
        }
    }
    key[GROUP] = state->groups++;
    if ((state->kept_keys + 1) * words <= sorter->kept_words &&
        2 * (state->kept_keys + 1) < state->buckets) {
        memcpy(sorter->kept + state->kept_keys * words, key, LENGTH * sizeof *key + bytes);
        sorter->buckets[bucket] = (uint32_t)++state->kept_keys;
    }
    return key[GROUP];
}

fourcolor_status fourcolor__sort_terms(const fc_sorter *sorter, fc_region *regions,
                                       unsigned workers, const uint32_t *terms, uint32_t count,
                                       uint32_t size, uint32_t *group, uint32_t *group_count)
{
    const size_t words = key_words(size);
    sorting state = {.sorter = sorter,
                     .regions = regions,
                     .size = size,
                     .per_job = JOB_WORDS / words + 1,
                     .buckets = bucket_count(count)};
    memset(sorter->buckets, 0, state.buckets * sizeof *sorter->buckets);
    for (size_t first = 0; first < count; first += state.count) {
        state.terms = terms + first;
        state.count = smaller(sorter->pending_words / words, count - first);
        const size_t jobs = (state.count + state.per_job - 1) / state.per_job;
        FC_TRY(fourcolor__run_jobs(sorter->run, workers, jobs, key_job, &state));
        for (size_t i = 0; i < state.count; i++) {
            group[first + i] = group_of(&state, sorter->pending + i * words);
        }
    }
    *group_count = state.groups;
    return FOURCOLOR_OK;
}
