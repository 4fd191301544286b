#include "decay/stretches.h"

/* The middle of the longest run of free blocks. */
static uint32_t fresh_start(const fc_stretches *stretches)
{
    uint32_t longest = 0;
    uint32_t middle = 0;
    uint32_t length = 0;
    for (uint32_t block = 0; block < stretches->count; block++) {
        length = atomic_load(&stretches->is_taken[block]) ? 0 : length + 1;
        if (length > longest) {
            longest = length;
            middle = block - (length - 1) / 2;
        }
    }
    return middle;
}

uint32_t fourcolor__take_block(fc_stretches *stretches, unsigned worker)
{
    uint32_t block = stretches->next[worker];
    while (block == stretches->count || atomic_exchange(&stretches->is_taken[block], true)) {
        block = fresh_start(stretches);
    }
    stretches->next[worker] = (uint16_t)(block + 1);
    return block;
}
