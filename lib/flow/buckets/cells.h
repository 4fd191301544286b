/*
 * Kernels on tables with four cells to an axis, one for each colour. The first axis is the most
 * significant, and a set of axes has the last in its lowest bit. Tables are aligned to 32 bytes.
 */
#ifndef FC_FLOW_CELLS_H
#define FC_FLOW_CELLS_H

#include "support/interval.h"
#include "support/run.h"

enum { FC_MOST_AXES = 11, FC_MOST_OPERANDS = 8 };

static inline size_t fc_cell_count(unsigned axes)
{
    return (size_t)1 << 2 * axes;
}

/* A table on some of a product's axes. */
typedef struct fc_operand {
    const double *cells;
    unsigned axes;
} fc_operand;

/* The product has room for two axes at least. It may itself be an operand, on all its axes. */
fourcolor_status fourcolor__cells_multiply(fc_run *run, const fc_operand *operands, unsigned count,
                                           unsigned axes, double *product);

/*
 * sums(y) = the sum over c of cells(c, y + c), where c is added on each axis: the table's first
 * axis becomes the vertex with colour 0. With `divides`, each cell is then divided by its sum.
 * Returns the least and the largest sum.
 */
fc_interval fourcolor__cells_sum_out(const fc_run *run, double *cells, unsigned axes, bool divides,
                                     double *sums);

void fourcolor__cells_scale(const fc_run *run, double *cells, unsigned axes, double scale);

/* In place: takes the largest or the least cell along each axis of the set, and so removes it. */
void fourcolor__cells_fold(const fc_run *run, double *cells, unsigned axes, unsigned folded,
                           bool takes_largest);

#endif
