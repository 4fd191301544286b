/* Every allocation: through the caller's allocator, counted against a limit, from any thread. */
#ifndef FC_MEMORY_H
#define FC_MEMORY_H

#include "fourcolor.h"

#include <stdatomic.h>

/* A NULL function stands for the C library's allocator. */
typedef struct fc_allocator {
    fourcolor_allocator *function;
    void *context;
} fc_allocator;

typedef struct fc_memory {
    fc_allocator allocator;
    size_t limit;
    atomic_size_t used;
    atomic_bool allocator_failed;
} fc_memory;

void fourcolor__memory_init(fc_memory *memory, fc_allocator allocator, size_t limit);

/* The bytes still allowed. Each block costs up to FC_BLOCK_OVERHEAD more than its size. */
size_t fourcolor__memory_left(const fc_memory *memory);
enum { FC_BLOCK_OVERHEAD = 128 };

/* Why an allocation returned NULL: FOURCOLOR_NO_MEMORY or FOURCOLOR_MEMORY_LIMIT. */
static inline fourcolor_status fc_memory_failure(const fc_memory *memory)
{
    return memory->allocator_failed ? FOURCOLOR_NO_MEMORY : FOURCOLOR_MEMORY_LIMIT;
}

/* Blocks are aligned to 64 bytes. A count of 0 is allowed; NULL always means failure. */
void *fourcolor__allocate(fc_memory *memory, size_t count, size_t size);
void *fourcolor__allocate_zeroed(fc_memory *memory, size_t count, size_t size);

/* Accepts NULL. */
void fourcolor__release(fc_memory *memory, void *block);

/*
 * Returns a block with the contents of `block`, which may be NULL, and room for `count` items.
 * It grows by doubling. On failure it returns NULL, and `block` is still the caller's.
 */
void *fourcolor__reserve(fc_memory *memory, void *block, size_t count, size_t size);

#endif
