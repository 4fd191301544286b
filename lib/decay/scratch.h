/* Sizes and lays out the parts of one block of memory, such as a worker's scratch space. */
#ifndef FC_DECAY_SCRATCH_H
#define FC_DECAY_SCRATCH_H

#include "support/run.h"

/* The slots, a power of two, for a cache that should hold `wanted` entries if memory allows. */
static inline size_t fc_cache_slots(const fc_run *run, double wanted, size_t entry_bytes)
{
    const size_t most = fourcolor__memory_left(&run->memory) / 8 / entry_bytes;
    size_t slots = 1;
    while ((double)slots < wanted && 2 * slots <= most) {
        slots *= 2;
    }
    return slots;
}

/* Returns the offset of the next part, and adds that part to `bytes`. */
static inline size_t fc_carve(size_t *bytes, size_t count, size_t size)
{
    const size_t offset = *bytes;
    *bytes += (count * size + 63) / 64 * 64;
    return offset;
}

static inline void *fc_part_at(void *block, size_t offset)
{
    return (char *)block + offset;
}

#endif
