/* Groups terms whose balls are equal, slot for slot (docs/flow-balls.md). */
#ifndef FC_FLOW_LIKENESS_H
#define FC_FLOW_LIKENESS_H

#include "flow/tables/region.h"

/* Seconds for each vertex of each ball that is compared. */
#define FC_KEY_WORK 2e-8

typedef struct fc_sorter {
    fc_run *run;
    uint32_t *pending; /* the keys of a run of terms, made in parallel */
    uint32_t *kept;    /* one key for each group, while there is room */
    size_t pending_words, kept_words;
    uint32_t *buckets;
} fc_sorter;

/* For balls of up to `size` vertices and this many terms. */
size_t fourcolor__sorter_bytes(fc_run *run, uint32_t size, uint32_t terms);

/* After a failure it must still be closed. */
fourcolor_status fourcolor__sorter_open(fc_run *run, uint32_t size, uint32_t terms,
                                        fc_sorter *sorter);
void fourcolor__sorter_close(fc_sorter *sorter);

/*
 * Numbers the groups from 0, in order of their first terms. Terms in one group have equal balls of
 * this size; when keys outgrow their room, equal balls may get different groups. There is a region
 * for each worker.
 */
fourcolor_status fourcolor__sort_terms(const fc_sorter *sorter, fc_region *regions,
                                       unsigned workers, const uint32_t *terms, uint32_t count,
                                       uint32_t size, uint32_t *group, uint32_t *group_count);

#endif
