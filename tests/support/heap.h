/* An allocator that keeps accounts, and fails on request. */
#ifndef TEST_HEAP_H
#define TEST_HEAP_H

#include "fourcolor.h"

#include <stdatomic.h>

typedef struct heap {
    atomic_size_t calls, held, peak;
    size_t failing_call; /* counts from 1; 0 for none */
    bool keeps_failing;
} heap;

/* Its context is a heap. */
fourcolor_allocator heap_allocate;

#endif
