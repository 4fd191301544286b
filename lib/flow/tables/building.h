/* What the stages of one build of the tables share. */
#ifndef FC_FLOW_BUILDING_H
#define FC_FLOW_BUILDING_H

#include "flow/tables/lanes.h"
#include "flow/tables/paths.h"
#include "flow/tables/tables.h"

/* A block is the slots of FC_LANES vertices: vector i holds slot i of each. */
enum { FC_BLOCK_SLOTS = 3 * FC_LANES };

/* The weights b, less the lumped part, of one slot (z, l) for the three corners of a vertex. */
typedef struct fc_crossing {
    uint32_t slot;
    float weight[3];
} fc_crossing;

/* By vertex: its crossings, their number, and the bound on all that were left out. */
typedef struct fc_crossing_lists {
    float lightness;
    uint32_t room;
    fc_crossing *crossings;
    uint32_t *count;
    float *lumped;
} fc_crossing_lists;

/* S, by the parity of the path and the colour of its sink. */
typedef struct fc_sink_sums {
    float sum[2][4];
} fc_sink_sums;

typedef struct fc_building {
    fc_run *run;
    const fc_region *region;
    const fc_table_effort *effort;
    fc_tables *tables;
    uint32_t vertices, slots, blocks;
    /*
     * By corner: the row of a sweep that takes its value. That is the slot across; for an entry,
     * `slots` plus the number of its exit; and otherwise the last row, which nothing reads.
     */
    uint32_t *outlet;
    uint32_t rows;
    uint32_t *exits;
    fc_sink_sums *by_sink;      /* by slot */
    float *to_exit;             /* h, by slot */
    float *reach;               /* by slot: the largest G to an entry */
    float *odd_between;         /* by corner: the O between its two ways on */
    fc_crossing_lists lists[2]; /* short ones for the early passes, and long ones for the last */
    /* By worker. */
    char *scratch;
    size_t scratch_bytes;
    atomic_size_t sweeps, products; /* of one vector and one vertex or crossing, for the work */
} fc_building;

/* The corner that a lane of a block's vector stands for, or FC_EMPTY. */
static inline uint32_t fc_lane_corner(const fc_building *building, size_t block, int vector,
                                      int lane)
{
    const size_t slot = block * FC_BLOCK_SLOTS + (size_t)(3 * lane + vector);
    const uint32_t across = slot < building->slots ? building->region->host.across[slot] : FC_EMPTY;
    return fc_is_corner(across) ? across : FC_EMPTY;
}

/* Rounds up to 5 bits of exponent and `digits` more, within [2^-31, 1]. */
FC_KERNEL_BODY fc_bit_lanes fc_pack_field(fc_lanes value, int digits)
{
    value = fc_lanes_max(fc_lanes_min(value, fc_all_lanes(1)), fc_all_lanes(0x1p-31F));
    return ((fc_bit_lanes)value - FC_PAIR_BIAS + ((1 << (23 - digits)) - 1)) >> (23 - digits);
}

/* steps.c: takes the steps from `known_steps`, or guesses them, and fills to_sink for them. */
fourcolor_status fourcolor__start_steps(const fc_building *building, const float *known_steps);

/*
 * steps.c: whether odd_between and to_sink prove the steps admissible. If they do, or if `hold` is
 * already true, it lowers the steps as far as it can; otherwise it raises them for another attempt.
 */
fourcolor_status fourcolor__certify_steps(const fc_building *building, unsigned attempt,
                                          bool *hold);

/* steps.c: fills to_exit. */
fourcolor_status fourcolor__sum_paths_to_exits(const fc_building *building);

/* apart.c: fills by_sink, after to_sink. */
fourcolor_status fourcolor__sum_paths_by_sink(const fc_building *building);

/* apart.c: the part of -C between a fork's ways on that comes from their being frozen apart. */
double fourcolor__repulsion_apart(const fc_building *building, uint32_t corner);

/* path_sums.c: a job that fills a block's E and O, reach, odd_between and crossings. */
fourcolor_status fourcolor__path_sums_job(void *context, size_t block, unsigned worker);

/* crossings.c: lists a block's crossings from the odd arrivals, at 2 * slot + 1 of each vector. */
void fourcolor__list_crossings(const fc_building *building, const fc_crossing_lists *lists,
                               size_t block, fc_lanes *const arrivals[3]);

/* kempe.c: a job that fills a block's K. The block after the last fills F. */
fourcolor_status fourcolor__kempe_job(void *context, size_t block, unsigned worker);

#endif
