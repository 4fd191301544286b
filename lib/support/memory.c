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

/* `block` may be NULL. The C library moves a large one by its pages, without a copy. */
static inline void *grow(fc_memory *memory, void *block, size_t count, size_t size)
{
    const header old = block ? *header_of(block) : (header){NULL, 0};
    const size_t old_bytes = block ? old.capacity + PADDING : 0;
    const size_t old_offset = (uintptr_t)block - (uintptr_t)old.start;
    size_t capacity;
    if (__builtin_mul_overflow(count, size, &capacity) || capacity > SIZE_MAX / 2 ||
        !charge(memory, capacity + PADDING - old_bytes)) {
        return NULL;
    }
    const fc_allocator *allocator = &memory->allocator;
    const size_t bytes = capacity + PADDING;
    UNPOISON(old.start, old_bytes);
    char *start = allocator->function
                      ? allocator->function(allocator->context, old.start, old_bytes, bytes)
                      : realloc(old.start, bytes);
    if (!start) {
        memory->used -= bytes - old_bytes;
        memory->allocator_failed = true;
        return NULL;
    }
    char *aligned = start + PADDING - ((uintptr_t)start + PADDING) % ALIGNMENT;
    if (block && aligned != start + old_offset) {
        memmove(aligned, start + old_offset, old.capacity);
    }
    *header_of(aligned) = (header){start, capacity};
    /* The padding would hide small overruns from AddressSanitizer. */
    POISON(aligned + capacity, (size_t)(start + bytes - (aligned + capacity)));
    return aligned;
}

void *fourcolor__allocate(fc_memory *memory, size_t count, size_t size)
{
    return grow(memory, NULL, count, size);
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
    const size_t held = block ? header_of(block)->capacity : 0;
    size_t needed;
    if (block && !__builtin_mul_overflow(count, size, &needed) && needed <= held) {
        return block;
    }
    return grow(memory, block, count > 2 * (held / size) ? count : 2 * (held / size), size);
}
