/* Steps, and sums over the paths from each corner (docs/flow-tables.md). */
#ifndef FC_FLOW_PATHS_H
#define FC_FLOW_PATHS_H

#include "flow/tables/host.h"

/* Added to every sum, so that nothing is subnormal and all underflow is paid for. */
#define FC_TABLE_FLOOR 0x1p-40F

/* Steps carry this margin, which pays for the roundings of one update of any table. */
#define FC_STEP_MARGIN (1 + 0x1p-19)

static inline bool fc_is_fork(const fc_host *host, uint32_t corner)
{
    return host->across[fc_next_slot(corner)] != FC_EMPTY &&
           host->across[fc_previous_slot(corner)] != FC_EMPTY;
}

/* Whether both ways on from a corner are corners, as the Kempe update needs. */
static inline bool fc_is_inner_fork(const fc_host *host, uint32_t corner)
{
    return fc_is_corner(host->across[fc_next_slot(corner)]) &&
           fc_is_corner(host->across[fc_previous_slot(corner)]);
}

/* The step of a corner. If it is a fork, its ways on must have C >= -repulsion. */
static inline float fc_step(const fc_host *host, uint32_t corner, double repulsion)
{
    const double at_fork = (4.0 / 9) / (1 - fc_min(repulsion, 1.0 / 3) / 3);
    return (float)(FC_STEP_MARGIN * (fc_is_fork(host, corner) ? at_fork : 1.0 / 3));
}

/* The repulsion to allow for after a failed attempt. The last allows for any. */
static inline double fc_ample_repulsion(double found, unsigned attempt)
{
    return attempt < 4 ? (1.2 + 0.2 * attempt) * found + 0.002 : 1;
}

/*
 * Sweeps sum(c) = own(c) + step(c) (sum(c1) + sum(c2)) down from `ceiling`. `sum` is by slot, and
 * keeps its values where no corner lies across. `own` is by corner, or NULL for 0.
 */
fourcolor_status fourcolor__sum_paths(fc_run *run, const fc_host *host, const float *step,
                                      const float *own, float ceiling, float *sum);

#endif
