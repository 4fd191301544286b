/*
 * Steps, S, F and a sketch of G for a host without exits, in time and memory that grow only with
 * its size (docs/flow-survey.md).
 */
#ifndef FC_FLOW_SURVEY_H
#define FC_FLOW_SURVEY_H

#include "flow/tables/host.h"

#include <string.h>

/* A cell is a float with 4 bits of exponent and 4 more. Arrivals share cells by their slots. */
enum { FC_SKETCH_CELLS = 1024, FC_CELL_BIAS = 112 << 23, FC_CELL_OF_ONE = 15 << 4 };
#define FC_LEAST_CELL 0x1p-15F

/* By slot: a row of cells, its theta, and phi summed over the open slots of the corner across. */
typedef struct fc_sketch {
    uint8_t *cells;
    float *theta, *spread;
    const uint32_t *across; /* of the host */
} fc_sketch;

/* The caller provides the arrays. The last two members may be all zero, and are then not made. */
typedef struct fc_survey {
    float *step;    /* by corner; admissible */
    float *to_sink; /* S, by slot */
    float *frozen;  /* F, by slot */
    fc_sketch sketch;
} fc_survey;

static inline float fc_cell_value(uint8_t code)
{
    const uint32_t bits = ((uint32_t)code << 19) + FC_CELL_BIAS;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The most by which the cells may fall short of G. */
static inline float fc_unsketched_paths(const fc_sketch *sketch, uint32_t from, uint32_t to)
{
    return sketch->theta[from] * sketch->spread[to];
}

/* G between the corners across two slots. The first sum is exact, and the second may round down. */
static inline float fc_sketched_paths(const fc_sketch *sketch, uint32_t from, uint32_t to)
{
    const uint8_t *cells = sketch->cells + (size_t)from * FC_SKETCH_CELLS;
    const uint32_t corner = sketch->across[to];
    return fc_cell_value(cells[fc_next_slot(corner) % FC_SKETCH_CELLS]) +
           fc_cell_value(cells[fc_previous_slot(corner) % FC_SKETCH_CELLS]) +
           fc_unsketched_paths(sketch, from, to);
}

/* Beyond the arrays above, for one worker. */
size_t fourcolor__survey_bytes(uint32_t vertices);
double fourcolor__survey_work(uint32_t vertices, float threshold);

/* Paths are followed down to about `threshold`, and further from the first vertices of a sketch. */
fourcolor_status fourcolor__survey(fc_run *run, const fc_host *host, bool is_bipartite,
                                   float threshold, const fc_survey *survey);

#endif
