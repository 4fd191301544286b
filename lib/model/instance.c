#include "model/instance.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

size_t fourcolor__vertex_name(const fourcolor_instance *instance, uint32_t vertex, char *buffer,
                              size_t size)
{
    const fc_names *names = &instance->names;
    if (vertex >= names->count) {
        return (size_t)snprintf(buffer, size, "%" PRIu32, vertex + names->first_number);
    }
    const fc_text name = fourcolor__names_at(names, vertex);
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
