/* An instance as the caller built it. Solving reads it through model/normalize.h alone. */
#ifndef FC_INSTANCE_H
#define FC_INSTANCE_H

#include "model/names.h"
#include "model/rules.h"
#include "support/memory.h"
#include "support/message.h"

typedef struct fc_edge {
    uint32_t u, v;
} fc_edge;

/* A list or a pin. All those on one vertex hold together. */
typedef struct fc_restriction {
    uint32_t vertex;
    fc_states allowed;
} fc_restriction;

struct fourcolor_instance {
    fc_memory memory;
    fc_rules rules;
    uint32_t vertex_count;
    fc_edge *edges; /* with repeats and loops */
    size_t edge_count;
    fc_restriction *restrictions;
    size_t restriction_count;
    fc_names names;
    fc_message message;
};

/* Writes a vertex's name as fourcolor_instance_vertex_name does. */
size_t fourcolor__vertex_name(const fourcolor_instance *instance, uint32_t vertex, char *buffer,
                              size_t size);

bool fourcolor__find_vertex(const fourcolor_instance *instance, fc_text name, uint32_t *vertex);

/* Appends a restriction that is known to be valid. False if memory ran out. */
bool fourcolor__add_restriction(fourcolor_instance *instance, fc_restriction restriction);

/* Drops vertices, names, edges, lists and pins, and keeps the rules. */
void fourcolor__clear_graph(fourcolor_instance *instance);

#endif
