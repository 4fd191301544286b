/* The names that a file gave its vertices. All zero is a valid table: vertices go by number. */
#ifndef FC_NAMES_H
#define FC_NAMES_H

#include "support/memory.h"

#include <string.h>

/* Bytes that belong to someone else, and need not end in a 0. */
typedef struct fc_text {
    const char *bytes;
    size_t length;
} fc_text;

static inline bool fc_same_text(fc_text a, fc_text b)
{
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

typedef struct fc_names {
    uint32_t count;        /* the vertices below this have a name of their own */
    uint32_t first_number; /* the others are called by their index plus this */
    char *bytes;
    size_t *ends; /* by vertex, where its name ends in `bytes` */
    struct fc_name_slot *slots;
    size_t slot_count;
} fc_names;

/* A name, and the tag that it is filed under. */
typedef struct fc_name_key {
    fc_text text;
    uint32_t tag;
} fc_name_key;

uint32_t fourcolor__name_tag(fc_text name);

static inline fc_name_key fc_key_of(fc_text name)
{
    return (fc_name_key){name, fourcolor__name_tag(name)};
}

/* Whether the text is the one usual spelling of a number below 10^9: "1" is, "01" is not. */
bool fourcolor__name_is_number(fc_text name, uint32_t *number);

/* `vertex` must be below names->count. */
fc_text fourcolor__names_at(const fc_names *names, uint32_t vertex);

bool fourcolor__names_find(const fc_names *names, fc_name_key key, uint32_t *vertex);

/* In a large table each search waits for memory three times. This lets a batch wait together. */
enum { FC_NAME_BATCH = 64 };
void fourcolor__names_prefetch(const fc_names *names, const fc_name_key *batch, size_t count);

/* Gives the next vertex a name that is not in the table yet. False if memory ran out. */
bool fourcolor__names_add(fc_names *names, fc_memory *memory, fc_name_key key);

/* Leaves the table all zero. */
void fourcolor__names_release(fc_names *names, fc_memory *memory);

#endif
