/* A patch summed out: a table over the nodes across its exits, split into walkers. */
#ifndef FC_FLOW_CAVITY_TABLE_H
#define FC_FLOW_CAVITY_TABLE_H

#include "flow/cavity/field.h"
#include "flow/cavity/patch.h"

/* By the root's colour. */
typedef struct fc_entry {
    double of[FC_COLORS];
} fc_entry;

static inline double fc_total(const fc_entry *entry)
{
    return (entry->of[0] + entry->of[1]) + (entry->of[2] + entry->of[3]);
}

static inline size_t fc_table_size(unsigned exits)
{
    return (size_t)1 << 2 * exits;
}

/* Each exit's walker depends on the earlier exits only. Rounding is allowed for. */
typedef struct fc_walkers {
    fc_entry mean; /* in size */
    fc_entry norm[FC_MOST_EXITS];
    fc_entry swing[FC_MOST_EXITS][FC_MOST_EXITS];
} fc_walkers;

typedef struct fc_summed_patch {
    fc_entry guess;                 /* of the root's marginal */
    fc_walkers weights;             /* of the table */
    fc_walkers excess;              /* of the table, less the guess times its total */
    double mean_total, least_total; /* both rounded down */
} fc_summed_patch;

/*
 * The guess is the patch's own marginal, or with `is_detour` the root's belief. `space` holds
 * three tables.
 */
fourcolor_status fourcolor__sum_patch(const fc_field *field, const fc_patch *patch, bool is_detour,
                                      fc_entry *space, fc_summed_patch *summed);

#endif
