/* One node's marginal: the walkers of its patch, and their detours (docs/flow-cavity.md). */
#ifndef FC_FLOW_MARGINAL_H
#define FC_FLOW_MARGINAL_H

#include "flow/cavity/lassos.h"
#include "flow/cavity/table.h"

/* What one thread works with. The lassos must be certified. */
typedef struct fc_marginal_work {
    const fc_lassos *lassos;
    fc_meeting *meeting;
    unsigned most_exits; /* 0 for the root alone, with no search and no detour */
    fc_entry *space;     /* for three tables */
    double negligible;   /* a unit walker's lassos below this are not worth a detour */
} fc_marginal_work;

typedef struct fc_root_marginal {
    fc_interval probability[FC_COLORS];
    double estimate[FC_COLORS];
} fc_root_marginal;

fourcolor_status fourcolor__root_marginal(const fc_marginal_work *work, uint32_t root,
                                          fc_root_marginal *marginal);

#endif
