/*
 * A region is the part of a host that one set of tables covers: a ball around a term or a vertex,
 * or all that is left of the graph, which is a ball without exits (docs/flow-balls.md).
 */
#ifndef FC_FLOW_REGION_H
#define FC_FLOW_REGION_H

#include "flow/tables/terms.h"

/* What regions are cut from. */
typedef struct fc_ground {
    fc_host host;
    fc_terms terms; /* all zero when the task is marginals */
    bool is_bipartite;
    /* By slot, the S of the corner across it. While this is NULL, 1 stands for it. */
    float *to_sink;
} fc_ground;

/* Builds all but to_sink. After a failure there is nothing to release. */
fourcolor_status fourcolor__ground_build(const fc_task *task, fc_ground *ground);
/* Fills to_sink, if there are sinks. */
fourcolor_status fourcolor__ground_survey(fc_run *run, fc_ground *ground);

void fourcolor__ground_release(fc_run *run, fc_ground *ground);

typedef struct fc_region {
    const fc_ground *ground;
    fc_host host;
    uint32_t capacity, exit_count;
    uint32_t *origin; /* by slot: the ground's slot */
    uint8_t *side;    /* by vertex: the parity of its distance from the centre */
    /* By slot, for exits: the S across is at most 2^-beyond, or 0 for FC_NOTHING_BEYOND. */
    uint8_t *beyond;
    uint32_t *place; /* by the ground's vertex: 1 + its number here, or 0 */
} fc_region;

enum { FC_NOTHING_BEYOND = 255 };

static inline float fc_sinks_beyond(const fc_region *region, uint32_t exit)
{
    const int halvings = region->beyond[exit];
    return halvings == FC_NOTHING_BEYOND ? 0 : ldexpf(1, -halvings);
}

size_t fourcolor__region_bytes(const fc_ground *ground, uint32_t capacity);

/* Room for `capacity` vertices, two or more. After a failure it must still be released. */
fourcolor_status fourcolor__region_reserve(fc_run *run, const fc_ground *ground, uint32_t capacity,
                                           fc_region *region);
void fourcolor__region_release(fc_run *run, fc_region *region);

/*
 * The `size` vertices nearest to the term's edge in the term's graph, with that edge in slot 0.
 * Slots go by the time of their removal, so that like neighbourhoods get equal regions.
 */
void fourcolor__region_around_term(fc_region *region, uint32_t term, uint32_t size);

/* The `size` vertices nearest to this one, which becomes vertex 0. */
void fourcolor__region_around_vertex(fc_region *region, uint32_t vertex, uint32_t size);

/* All edges that are left before this term. The capacity must suffice. */
void fourcolor__region_left_at(fc_region *region, uint32_t term);

/* The region's name for a slot of the ground, whose vertex it must hold. */
uint32_t fourcolor__region_slot(const fc_region *region, uint32_t ground_slot);

#endif
