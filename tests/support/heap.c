#include "support/heap.h"

#include <stdlib.h>

void *heap_allocate(void *context, void *block, size_t old_size, size_t new_size)
{
    heap *own = context;
    if (new_size == 0) {
        own->held -= old_size;
        free(block);
        return NULL;
    }
    const size_t call = ++own->calls;
    if (own->failing_call &&
        (own->keeps_failing ? call >= own->failing_call : call == own->failing_call)) {
        return NULL;
    }
    const size_t held = atomic_fetch_add(&own->held, new_size - old_size) + new_size - old_size;
    if (held > own->peak) {
        own->peak = held;
    }
    return realloc(block, new_size);
}
