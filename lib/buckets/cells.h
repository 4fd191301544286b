/*
 * Kernels on tables of 2^bits cells, which are aligned to 32 bytes. A set of bits is a mask on a
 * cell's index.
 */
#ifndef FC_BUCKETS_CELLS_H
#define FC_BUCKETS_CELLS_H

#include "support/interval.h"
#include "support/run.h"

enum { FC_LEAST_PRODUCT_BITS = 4, FC_MOST_BITS = 22, FC_MOST_OPERANDS = 8 };

static inline size_t fc_cell_count(unsigned bits)
{
    return (size_t)1 << bits;
}

/* A table on some of a product's bits. */
typedef struct fc_operand {
    const double *cells;
    uint32_t bits;
} fc_operand;

/* The product has room for FC_LEAST_PRODUCT_BITS. It may itself be an operand, on all its bits. */
fourcolor_status fourcolor__cells_multiply(fc_run *run, const fc_operand *operands, unsigned count,
                                           unsigned bits, double *product);

/*
 * Of colours, which take two bits each, sums(y) = the sum over c of cells(c, y + c), where c is
 * added to each colour. Otherwise sums(y) = cells(0, y) + cells(1, y). With `divides`, each cell is
 * then divided by its sum. Returns the least and the largest sum.
 */
fc_interval fourcolor__cells_sum_out(const fc_run *run, double *cells, unsigned bits,
                                     bool of_colors, bool divides, double *sums);

void fourcolor__cells_scale(const fc_run *run, double *cells, unsigned bits, double scale);

/* In place: takes the larger or the smaller cell along each bit of the set, and so removes it. */
void fourcolor__cells_fold(const fc_run *run, double *cells, unsigned bits, uint32_t folded,
                           bool takes_largest);

#endif
