#include "support/support.h"

#include "support/hash.h"

#include <stdlib.h>

size_t test_rounds(size_t quick)
{
    const char *effort = getenv("FOURCOLOR_TEST_EFFORT");
    return effort ? (size_t)((double)quick * strtod(effort, NULL)) + 1 : quick;
}

uint64_t random_bits(uint64_t *state)
{
    *state = fc_hash(*state, 1);
    return *state;
}

size_t random_below(uint64_t *state, size_t bound)
{
    return (size_t)(random_bits(state) % bound);
}

double random_unit(uint64_t *state)
{
    return (double)(random_bits(state) >> 11) * 0x1p-53;
}

FILE *open_shared(const char *relative)
{
    const char *shared = getenv("FOURCOLOR_SHARED");
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", shared ? shared : "../shared", relative);
    return fopen(path, "rb");
}
