/*
 * Hands out numbered blocks so that each worker stays on a stretch of its own. Its memo then lasts
 * as it would on one thread; taking turns, every worker would have to rebuild all of it.
 */
#ifndef FC_DECAY_STRETCHES_H
#define FC_DECAY_STRETCHES_H

#include "fourcolor.h"

#include <stdatomic.h>

enum { FC_MOST_BLOCKS = 2048 };

/* All zero at first, but for the count. */
typedef struct fc_stretches {
    uint32_t count;
    uint16_t next[FOURCOLOR_MAX_THREADS];
    atomic_bool is_taken[FC_MOST_BLOCKS];
} fc_stretches;

/* A block that no other call returns. Workers may call at once, `count` times in all. */
uint32_t fourcolor__take_block(fc_stretches *stretches, unsigned worker);

#endif
