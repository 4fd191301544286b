#include "model/names.h"

#include "support/hash.h"

#include <string.h>

/*
 * A number is its own tag, so that most files need neither hashing nor comparing. Any other name's
 * tag is a hash with HASHED set.
 */
typedef struct fc_name_slot {
    uint32_t tag;
    uint32_t vertex_plus_one;
} slot;

static const uint32_t HASHED = UINT32_C(1) << 31;
enum { NUMBER_DIGITS = 9, FIRST_SLOTS = 64, CACHED_SLOTS = 1 << 14, NEAR_PROBES = 7 };

bool fourcolor__name_is_number(fc_text name, uint32_t *number)
{
    if (name.length == 0 || name.length > NUMBER_DIGITS ||
        (name.length > 1 && name.bytes[0] == '0')) {
        return false;
    }
    uint32_t value = 0;
    for (size_t i = 0; i < name.length; i++) {
        const uint32_t digit = (uint32_t)(name.bytes[i] - '0');
        if (digit > 9) {
            return false;
        }
        value = 10 * value + digit;
    }
    *number = value;
    return true;
}

uint32_t fourcolor__name_tag(fc_text name)
{
    uint32_t number;
    if (fourcolor__name_is_number(name, &number)) {
        return number;
    }
    uint64_t hash = name.length;
    uint64_t word = 0;
    if (name.length < sizeof word) {
        for (size_t at = 0; at < name.length; at++) {
            word = word << 8 | (unsigned char)name.bytes[at];
        }
    } else {
        for (size_t at = 0; at + sizeof word < name.length; at += sizeof word) {
            memcpy(&word, name.bytes + at, sizeof word);
            hash = fc_hash(hash, word);
        }
        memcpy(&word, name.bytes + name.length - sizeof word, sizeof word);
    }
    return (uint32_t)fc_hash(hash, word) | HASHED;
}

/*
 * The first steps stay in the cache line. After them an odd stride visits every slot, and scatters
 * numbers that share their low bits.
 */
static size_t next_probe(size_t at, size_t probes, uint32_t tag, size_t slot_count)
{
    if (probes < NEAR_PROBES) {
        return at ^ probes ^ (probes + 1);
    }
    return (at + (size_t)(fc_hash(0, tag) | 1)) & (slot_count - 1);
}

fc_text fourcolor__names_at(const fc_names *names, uint32_t vertex)
{
    const size_t start = vertex > 0 ? names->ends[vertex - 1] : 0;
    return (fc_text){names->bytes + start, names->ends[vertex] - start};
}

bool fourcolor__names_find(const fc_names *names, fc_name_key key, uint32_t *vertex)
{
    if (names->count == 0) {
        return false;
    }
    const uint32_t tag = key.tag;
    for (size_t at = tag & (names->slot_count - 1), probes = 0;
         names->slots[at].vertex_plus_one != 0;
         at = next_probe(at, probes++, tag, names->slot_count)) {
        const slot found = names->slots[at];
        if (found.tag == tag &&
            (!(tag & HASHED) ||
             fc_same_text(fourcolor__names_at(names, found.vertex_plus_one - 1), key.text))) {
            *vertex = found.vertex_plus_one - 1;
            return true;
        }
    }
    return false;
}

void fourcolor__names_prefetch(const fc_names *names, const fc_name_key *batch, size_t count)
{
    const slot *near[FC_NAME_BATCH];
    uint32_t likely[FC_NAME_BATCH];
    size_t found = 0;
    count = names->slot_count < CACHED_SLOTS ? 0 : count;
    for (size_t i = 0; i < count; i++) {
        near[i] = &names->slots[batch[i].tag & (names->slot_count - 1) & ~(size_t)NEAR_PROBES];
        __builtin_prefetch(near[i]);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t vertex_plus_one = 0;
        for (size_t j = 0; j <= NEAR_PROBES && batch[i].tag & HASHED; j++) {
            vertex_plus_one |= near[i][j].tag == batch[i].tag ? near[i][j].vertex_plus_one : 0;
        }
        if (vertex_plus_one > 0 && vertex_plus_one <= names->count) {
            likely[found] = vertex_plus_one - 1;
            __builtin_prefetch(&names->ends[likely[found++]]);
        }
    }
    for (size_t i = 0; i < found; i++) {
        __builtin_prefetch(fourcolor__names_at(names, likely[i]).bytes);
    }
}

static void place(slot *slots, size_t slot_count, slot entry)
{
    size_t at = entry.tag & (slot_count - 1);
    for (size_t probes = 0; slots[at].vertex_plus_one != 0; probes++) {
        at = next_probe(at, probes, entry.tag, slot_count);
    }
    slots[at] = entry;
}

static bool grow_slots(fc_names *names, fc_memory *memory)
{
    const size_t slot_count = names->slot_count > 0 ? 2 * names->slot_count : FIRST_SLOTS;
    slot *slots = fourcolor__allocate_zeroed(memory, slot_count, sizeof *slots);
    if (!slots) {
        return false;
    }
    for (size_t at = 0; at < names->slot_count; at++) {
        if (names->slots[at].vertex_plus_one != 0) {
            place(slots, slot_count, names->slots[at]);
        }
    }
    fourcolor__release(memory, names->slots);
    names->slots = slots;
    names->slot_count = slot_count;
    return true;
}

bool fourcolor__names_add(fc_names *names, fc_memory *memory, fc_name_key key)
{
    const fc_text name = key.text;
    if (names->count >= names->slot_count / 2 && !grow_slots(names, memory)) {
        return false;
    }
    size_t *ends = fourcolor__reserve(memory, names->ends, (size_t)names->count + 1, sizeof *ends);
    if (!ends) {
        return false;
    }
    names->ends = ends;
    const size_t start = names->count > 0 ? ends[names->count - 1] : 0;
    char *bytes = fourcolor__reserve(memory, names->bytes, start + name.length, 1);
    if (!bytes) {
        return false;
    }
    names->bytes = bytes;
    memcpy(bytes + start, name.bytes, name.length);
    ends[names->count++] = start + name.length;
    place(names->slots, names->slot_count, (slot){key.tag, names->count});
    return true;
}

void fourcolor__names_release(fc_names *names, fc_memory *memory)
{
    fourcolor__release(memory, names->bytes);
    fourcolor__release(memory, names->ends);
    fourcolor__release(memory, names->slots);
    *names = (fc_names){0};
}
