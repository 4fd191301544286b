/* Names are bytes, so "Boston" and "boston." are two vertices, which a typist seldom means. */
#include "read/edge_list.h"

#include <string.h>

/* Shorter names, such as "a" and "A", differ on purpose, and nobody types a larger graph. */
enum { SHORTEST = 4, LONGEST = 128, MOST_CHECKED = 100000 };

typedef struct folded {
    char bytes[LONGEST];
    size_t length;
} folded;

/* In lower case, with no-break spaces and full-width letters in ASCII, and no stop at the end. */
static fc_text fold(fc_text name, folded *room)
{
    room->length = 0;
    for (size_t at = 0; at < name.length; at++) {
        const unsigned char *bytes = (const unsigned char *)name.bytes + at;
        int byte = bytes[0];
        if (byte == 0xC2 && at + 1 < name.length && bytes[1] == 0xA0) {
            byte = ' ';
            at++;
        } else if (byte == 0xEF && at + 2 < name.length && (bytes[1] & 0xFE) == 0xBC) {
            byte = ' ' + (bytes[1] & 1) * 64 + (bytes[2] & 63);
            at += 2;
        }
        room->bytes[room->length++] = (char)fc_lower(byte);
    }
    room->length -= room->bytes[room->length - 1] == '.';
    return fourcolor__trim((fc_text){room->bytes, room->length});
}

static bool is_worth_folding(fc_text name)
{
    return name.length >= SHORTEST && name.length <= LONGEST;
}

/* Some name other than the vertex's own that folds to `plain`. */
static fc_text twin_of(const fc_names *names, uint32_t vertex, fc_text plain)
{
    folded room;
    for (uint32_t other = 0; other < names->count; other++) {
        const fc_text name = fourcolor__names_at(names, other);
        if (other != vertex && is_worth_folding(name) && fc_same_text(fold(name, &room), plain)) {
            return name;
        }
    }
    return plain;
}

static fourcolor_status find_twins(const fc_draft *draft, fc_names *seen, size_t line)
{
    folded room;
    for (uint32_t vertex = 0; vertex < draft->names.count && vertex < MOST_CHECKED; vertex++) {
        const fc_text name = fourcolor__names_at(&draft->names, vertex);
        const fc_text plain = is_worth_folding(name) ? fold(name, &room) : name;
        if (fc_same_text(plain, name)) {
            continue;
        }
        const fc_name_key key = fc_key_of(plain);
        uint32_t found;
        if (fourcolor__names_find(seen, key, &found) ||
            fourcolor__names_find(&draft->names, key, &found)) {
            FC_WARN(draft->input, line, "%s and %s look alike, but are two vertices",
                    fourcolor__quote(twin_of(&draft->names, vertex, plain)).text,
                    fourcolor__quote(name).text);
            break;
        }
        if (!fourcolor__names_add(seen, draft->memory, key)) {
            return FOURCOLOR_NO_MEMORY;
        }
    }
    return FOURCOLOR_OK;
}

/* In UTF-8, 0xC3 leads the common accented letters, and 0xCC the accents that stand alone. */
static bool mixes_accents(const fc_names *names)
{
    const size_t size = names->ends[names->count - 1];
    return memchr(names->bytes, 0xC3, size) && memchr(names->bytes, 0xCC, size);
}

fourcolor_status fourcolor__warn_of_lookalikes(const fc_draft *draft, size_t line)
{
    if (mixes_accents(&draft->names)) {
        FC_WARN(draft->input, line,
                "accents are written in two ways, and names that differ only so are two vertices");
    }
    fc_names seen = {0};
    const fourcolor_status status = find_twins(draft, &seen, line);
    fourcolor__names_release(&seen, draft->memory);
    return status;
}
