/* What the stages of one build of the tables share. */
#ifndef FC_FLOW_BUILDING_H
#define FC_FLOW_BUILDING_H

#include "flow/tables/lanes.h"
#include "flow/tables/paths.h"
#include "flow/tables/tables.h"

/* A block is the slots of FC_LANES vertices: vector i holds slot i of each. */
enum { FC_BLOCK_SLOTS = 3 * FC_LANES };
enum { FC_SWEEPS_OF_PASS = 4, FC_RISING_SWEEPS = 6 };

static inline size_t fc_block_count(uint32_t vertices)
{
    return ((size_t)vertices + FC_LANES - 1) / FC_LANES;
}

/* The weights b, less the lumped part, of one slot (z, l) for the three corners of a vertex. */
typedef struct fc_crossing {
    uint32_t slot;
    float weight[3];
} fc_crossing;

typedef struct fc_crossing_list {
    const fc_crossing *crossings;
    uint32_t count;
    float lumped; /* the bound on all that were left out */
} fc_crossing_list;

/* The lists lie end to end in the pool, so that its unused part is never touched. */
typedef struct fc_crossing_lists {
    float lightness;
    uint32_t room; /* of one list */
    fc_crossing_list *by_vertex;
    fc_crossing *pool;
    atomic_size_t used;
} fc_crossing_lists;

/* S, by the parity of the path and the colour of its sink. */
typedef struct fc_sink_sums {
    float sum[2][4];
} fc_sink_sums;

/* A corner's value goes to the row of the slot across it, or for an entry to that of its exit. */
typedef struct fc_update {
    uint32_t corner, open[2], row;
} fc_update;

/* What sweeps without a source leave of a row that started at 1. */
typedef struct fc_tail {
    float rest;     /* t' */
    float per_fall; /* 1 / (t - t') */
} fc_tail;

typedef struct fc_building {
    fc_run *run;
    const fc_region *region;
    const fc_table_effort *effort;
    fc_tables *tables;
    uint32_t vertices, slots, blocks;
    uint32_t rows; /* of a sweep: one for each slot, and then one for each exit */
    uint32_t *exits;
    fc_update *updates, *updates_end; /* of one sweep */
    fc_tail *tails;                   /* by slot */
    bool has_tails;                   /* all of them fall, and there are no exits */
    fc_sink_sums *by_sink;            /* by slot */
    float *to_exit;                   /* h, by slot */
    float *reach;                     /* by slot: the largest G to an entry */
    float *odd_between;               /* by corner: the O between its two ways on */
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

/* Rounds up, within [2^-31, 1]. */
FC_KERNEL_BODY fc_bit_lanes fc_pack_field(fc_lanes value, fc_field field)
{
    const int dropped = FC_FLOAT_DIGITS - field.digits;
    value = fc_lanes_max(fc_lanes_min(value, fc_all_lanes(1)), fc_all_lanes(0x1p-31F));
    return ((fc_bit_lanes)value - FC_PAIR_BIAS + ((1U << dropped) - 1)) >> dropped << field.shift;
}

FC_KERNEL_BODY fc_lanes fc_unpack_field(fc_bit_lanes pairs, fc_field field)
{
    const fc_bit_lanes code = (pairs & fc_field_bits(field)) >> field.shift;
    return (fc_lanes)((code << (FC_FLOAT_DIGITS - field.digits)) + FC_PAIR_BIAS);
}

/* building.c: what a build by one worker needs beside the tables, and its work. */
size_t fourcolor__building_bytes(uint32_t vertices, const fc_table_effort *effort);
double fourcolor__building_work(uint32_t vertices, const fc_table_effort *effort);

/* building.c: fills tables that have pairs, once their region and stride are set. */
fourcolor_status fourcolor__build_pairs(fc_run *run, unsigned workers,
                                        const fc_table_effort *effort, const float *known_steps,
                                        fc_tables *tables);

/* steps.c: takes the steps from `known_steps`, or guesses them, and fills to_sink for them. */
fourcolor_status fourcolor__start_steps(const fc_building *building, const float *known_steps);

/*
 * steps.c: whether the path sums prove the steps admissible. If they do, or if `hold` is
 * already true, it lowers the steps as far as it can; otherwise it raises them for another attempt.
 */
fourcolor_status fourcolor__certify_steps(const fc_building *building, unsigned attempt,
                                          bool *hold);

/* steps.c: lowers the steps as far as the finished tables allow, for the tables of a subgraph. */
void fourcolor__lower_steps(const fc_building *building);

/* steps.c: fills to_exit. */
fourcolor_status fourcolor__sum_paths_to_exits(const fc_building *building);

/* apart.c: fills by_sink, after to_sink. */
fourcolor_status fourcolor__sum_paths_by_sink(const fc_building *building);

/* apart.c: the part of -C between a fork's ways on that comes from their being frozen apart. */
double fourcolor__repulsion_apart(const fc_building *building, uint32_t corner);

/* path_sums.c: fills the tails for the present steps, before the jobs. */
void fourcolor__find_tails(fc_building *building);

/* path_sums.c: a job that fills a block's E and O, reach and crossings. */
fourcolor_status fourcolor__path_sums_job(void *context, size_t block, unsigned worker);

/*
 * crossings.c: lists a block's crossings from the odd arrivals, at 2 * slot + 1 of each vector.
 * `drafts` has room for FC_LANES lists.
 */
void fourcolor__list_crossings(const fc_building *building, fc_crossing_lists *lists, size_t block,
                               fc_lanes *const arrivals[3], fc_crossing *drafts);

/* kempe.c: a job that fills a block's K. The block after the last fills F. */
fourcolor_status fourcolor__kempe_job(void *context, size_t block, unsigned worker);

#endif
