#include "model/instance.h"

#include <string.h>

enum { MOST_DIGITS = 10 };

/* By hand, since printf would take longer over a million names than reading them did. */
static fc_text number_text(uint32_t number, char room[MOST_DIGITS])
{
    size_t start = MOST_DIGITS;
    do {
        room[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    return (fc_text){room + start, MOST_DIGITS - start};
}

size_t fourcolor__vertex_name(const fourcolor_instance *instance, uint32_t vertex, char *buffer,
                              size_t size)
{
    const fc_names *names = &instance->names;
    char room[MOST_DIGITS];
    const fc_text name = vertex < names->count ? fourcolor__names_at(names, vertex)
                                               : number_text(vertex + names->first_number, room);
    if (size > 0) {
        const size_t kept = name.length < size ? name.length : size - 1;
        memcpy(buffer, name.bytes, kept);
        buffer[kept] = '\0';
    }
    return name.length;
}

bool fourcolor__find_vertex(const fourcolor_instance *instance, fc_text name, uint32_t *vertex)
{
    const fc_names *names = &instance->names;
    if (fourcolor__names_find(names, fc_key_of(name), vertex)) {
        return true;
    }
    uint32_t number;
    if (!fourcolor__name_is_number(name, &number) || number < names->first_number + names->count ||
        number - names->first_number >= instance->vertex_count) {
        return false;
    }
    *vertex = number - names->first_number;
    return true;
}

bool fourcolor__add_restriction(fourcolor_instance *instance, fc_restriction restriction)
{
    fc_restriction *restrictions =
        fourcolor__reserve(&instance->memory, instance->restrictions,
                           instance->restriction_count + 1, sizeof *restrictions);
    if (!restrictions) {
        return false;
    }
    instance->restrictions = restrictions;
    restrictions[instance->restriction_count++] = restriction;
    return true;
}

void fourcolor__clear_graph(fourcolor_instance *instance)
{
    fourcolor__names_release(&instance->names, &instance->memory);
    fourcolor__release(&instance->memory, instance->edges);
    fourcolor__release(&instance->memory, instance->restrictions);
    instance->edges = NULL;
    instance->restrictions = NULL;
    instance->vertex_count = 0;
    instance->edge_count = 0;
    instance->restriction_count = 0;
}
