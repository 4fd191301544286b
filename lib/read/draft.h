/* The graph being read. It replaces the instance's own only once it is known to be sound. */
#ifndef FC_DRAFT_H
#define FC_DRAFT_H

#include "model/instance.h"
#include "read/fields.h"

typedef struct fc_draft {
    fc_input *input;
    fc_memory *memory; /* the instance's */
    uint32_t vertex_count;
    fc_edge *edges;
    size_t edge_count, edge_room;
    fc_names names;
} fc_draft;

/* These refuse what is past the size limits. An announced count of edges reserves nothing. */
fourcolor_status fourcolor__draft_vertices(fc_draft *draft, uint64_t count);
fourcolor_status fourcolor__check_edge_count(fc_draft *draft, uint64_t count);
fourcolor_status fourcolor__draft_edge(fc_draft *draft, uint32_t u, uint32_t v);

/* The vertex of this name, which is added if it is new. */
fourcolor_status fourcolor__draft_name(fc_draft *draft, fc_name_key key, uint32_t *vertex);

/* The vertex that a field gives by its number from 1. */
fourcolor_status fourcolor__draft_number(fc_draft *draft, fc_text field, uint32_t *vertex);

/* Brings repeats together, whichever way round they are written. */
fourcolor_status fourcolor__sort_edges(fc_draft *draft);

static inline bool fc_same_edge(fc_edge a, fc_edge b)
{
    return (a.u == b.u && a.v == b.v) || (a.u == b.v && a.v == b.u);
}

/* An edge that is written from one end only, if there is one, with the names of its ends. */
typedef struct fc_one_way {
    bool found;
    fc_quoted from, to;
} fc_one_way;

/* Leaves each edge once. `one_way` may be NULL. */
fourcolor_status fourcolor__merge_repeats(fc_draft *draft, fc_one_way *one_way);

/*
 * For vertices known by name: adds isolated ones up to `stated`, and if the names are just the
 * numbers from 0 or from 1, puts the vertices in that order and drops the table.
 */
void fourcolor__settle_names(fc_draft *draft, uint32_t stated);

/* Hands the graph to the instance, or releases it. */
void fourcolor__draft_commit(fc_draft *draft, fourcolor_instance *instance);
void fourcolor__draft_discard(fc_draft *draft);

#endif
