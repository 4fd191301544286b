#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

#ifdef FC_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#define POISON __asan_poison_memory_region
#define UNPOISON __asan_unpoison_memory_region
#else
#define POISON(start, size)
#define UNPOISON(start, size)
#endif

enum { ALIGNMENT = 64 };

/* Stands just before each block. */
typedef struct header {
    void *start;
    size_t capacity;
} header;

enum { PADDING = ALIGNMENT + sizeof(header) };
_Static_assert((size_t)PADDING <= (size_t)FC_BLOCK_OVERHEAD, "forecasts rely on the overhead");

static header *header_of(void *block)
{
    return (header *)block - 1;
}

void fourcolor__memory_init(fc_memory *memory, fc_allocator allocator, size_t limit)
{
    memory->allocator = allocator;
    memory->limit = limit;
    atomic_init(&memory->used, 0);
    atomic_init(&memory->allocator_failed, false);
}

size_t fourcolor__memory_left(const fc_memory *memory)
{
    return memory->limit - memory->used;
}

static bool charge(fc_memory *memory, size_t bytes)
{
    size_t used = memory->used;
    do {
        if (bytes > memory->limit - used) {
            return false;
        }
    } while (!atomic_compare_exchange_weak(&memory->used, &used, used + bytes));
    return true;
}

void *fourcolor__allocate(fc_memory *memory, size_t count, size_t size)
{
    size_t capacity;
    if (__builtin_mul_overflow(count, size, &capacity) || capacity > SIZE_MAX / 2 ||
        !charge(memory, capacity + PADDING)) {
        return NULL;
    }
    const fc_allocator *allocator = &memory->allocator;
    const size_t bytes = capacity + PADDING;
    char *start = allocator->function ? allocator->function(allocator->context, NULL, 0, bytes)
                                      : malloc(bytes);
    if (!start) {
        memory->used -= bytes;
        memory->allocator_failed = true;
        return NULL;
    }
    char *block = start + PADDING - ((uintptr_t)start + PADDING) % ALIGNMENT;
    *header_of(block) = (header){start, capacity};
    /* The padding would hide small overruns from AddressSanitizer. */
    POISON(block + capacity, (size_t)(start + bytes - (block + capacity)));
    return block;
}

void *fourcolor__allocate_zeroed(fc_memory *memory, size_t count, size_t size)
{
    void *block = fourcolor__allocate(memory, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void fourcolor__release(fc_memory *memory, void *block)
{
    if (!block) {
        return;
    }
    /* Copied first, as a handle's fc_memory lives inside the block that it frees last. */
    const fc_allocator allocator = memory->allocator;
    const header own = *header_of(block);
    memory->used -= own.capacity + PADDING;
    UNPOISON(own.start, own.capacity + PADDING);
    if (allocator.function) {
        (void)allocator.function(allocator.context, own.start, own.capacity + PADDING, 0);
    } else {
        free(own.start);
    }
}

void *fourcolor__reserve(fc_memory *memory, void *block, size_t count, size_t size)
{
    const size_t held = block ? header_of(block)->capacity / size : 0;
    if (block && count <= held) {
        return block;
    }
    void *larger = fourcolor__allocate(memory, count > 2 * held ? count : 2 * held, size);
    if (larger && block) {
        memcpy(larger, block, held * size);
        fourcolor__release(memory, block);
    }
    return larger;
}
