/* One hash for tables and fingerprints. Equal hashes never stand in for equal keys in a table. */
#ifndef FC_HASH_H
#define FC_HASH_H

#include <stddef.h>
#include <stdint.h>

/* A bijection in `value` for each `hash`, and the other way round. Shard lines depend on it. */
static inline uint64_t fc_hash(uint64_t hash, uint64_t value)
{
    uint64_t mixed = (hash ^ value) + UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ (mixed >> 32)) * UINT64_C(0xd6e8feb86659fd93);
    mixed = (mixed ^ (mixed >> 32)) * UINT64_C(0xd6e8feb86659fd93);
    return mixed ^ (mixed >> 32);
}

static inline uint64_t fc_hash_bytes(uint64_t hash, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        hash = fc_hash(hash, (unsigned char)bytes[i]);
    }
    return hash;
}

#endif
