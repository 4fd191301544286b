#include "flow/buckets/cells.h"

#include "support/kernel.h"

/* The cells along the last axis. */
typedef double row __attribute__((vector_size(4 * sizeof(double)), may_alias));
typedef int64_t row_mask __attribute__((vector_size(4 * sizeof(double))));

FC_KERNEL_BODY row row_of(double x)
{
    return (row){x, x, x, x};
}

FC_KERNEL_BODY row extreme(row a, row b, bool takes_largest)
{
    const row_mask takes_a = (row_mask)(takes_largest ? a > b : a < b);
    return (row)(((row_mask)a & takes_a) | ((row_mask)b & ~takes_a));
}

FC_KERNEL_BODY double extreme_in(row x, bool takes_largest)
{
    return takes_largest ? fc_max(fc_max(x[0], x[1]), fc_max(x[2], x[3]))
                         : fc_min(fc_min(x[0], x[1]), fc_min(x[2], x[3]));
}

FC_KERNEL_BODY row plus_color(row x, unsigned color)
{
    return (row){x[color], x[1 ^ color], x[2 ^ color], x[3 ^ color]};
}

/* An operand's place, as the product goes through its blocks of the last two axes. */
typedef struct cursor {
    const double *at;
    size_t stride; /* between the block's rows */
    bool has_last_axis;
    ptrdiff_t jump[FC_MOST_AXES]; /* to the next block, by the axes that start again from 0 */
} cursor;

static void start_cursor(fc_operand operand, unsigned axes, cursor *place)
{
    place->at = operand.cells;
    place->has_last_axis = operand.axes & 1;
    size_t stride = place->has_last_axis ? 4 : 1;
    place->stride = operand.axes & 2 ? stride : 0;
    stride += 3 * place->stride;
    ptrdiff_t back = 0;
    for (unsigned axis = 2; axis < axes; axis++) {
        const size_t step = operand.axes >> axis & 1 ? stride : 0;
        place->jump[axis - 2] = (ptrdiff_t)step - back;
        back += 3 * (ptrdiff_t)step;
        stride += 3 * step;
    }
    place->jump[axes - 2] = 0;
}

FC_KERNEL_BODY void multiply(cursor *cursors, unsigned count, size_t first, size_t end,
                             row *product)
{
    for (size_t block = first; block < end; block++) {
        const unsigned restarts = (unsigned)__builtin_ctzll(block + 1) / 2;
        row rows[4] = {row_of(1), row_of(1), row_of(1), row_of(1)};
        for (cursor *place = cursors; place < cursors + count; place++) {
            const double *at = place->at;
            place->at += place->jump[restarts];
            if (place->has_last_axis) {
                for (size_t i = 0; i < 4; i++) {
                    rows[i] *= *(const row *)(at + i * place->stride);
                }
            } else {
                for (size_t i = 0; i < 4; i++) {
                    rows[i] *= row_of(at[i * place->stride]);
                }
            }
        }
        for (size_t i = 0; i < 4; i++) {
            product[4 * block + i] = rows[i];
        }
    }
}

FC_WIDE_KERNEL void multiply_wide(cursor *cursors, unsigned count, size_t first, size_t end,
                                  row *product)
{
    multiply(cursors, count, first, end, product);
}

fourcolor_status fourcolor__cells_multiply(fc_run *run, const fc_operand *operands, unsigned count,
                                           unsigned axes, double *product)
{
    enum { POLLED_BLOCKS = 1 << 12 };
    axes = axes < 2 ? 2 : axes;
    cursor cursors[FC_MOST_OPERANDS];
    for (unsigned i = 0; i < count; i++) {
        start_cursor(operands[i], axes, &cursors[i]);
    }
    const size_t blocks = fc_cell_count(axes - 2);
    const size_t length = blocks < POLLED_BLOCKS ? blocks : POLLED_BLOCKS;
    for (size_t first = 0; first < blocks; first += length) {
        if (fc_wide_kernels(run)) {
            multiply_wide(cursors, count, first, first + length, (row *)product);
        } else {
            multiply(cursors, count, first, first + length, (row *)product);
        }
        FC_TRY(length < POLLED_BLOCKS ? FOURCOLOR_OK : fourcolor__poll(run));
    }
    return FOURCOLOR_OK;
}

FC_KERNEL_BODY fc_interval sum_out(row *rows, size_t count, bool divides, row *sums)
{
    const size_t ones = (count - 1) / 3; /* colour 1 on every axis */
    row least = row_of(INFINITY);
    row largest = row_of(0);
    for (size_t y = 0; y < count; y++) {
        row *const parts[4] = {rows + y, rows + count + (y ^ ones),
                               rows + 2 * count + (y ^ 2 * ones),
                               rows + 3 * count + (y ^ 3 * ones)};
        const row sum = (*parts[0] + plus_color(*parts[1], 1)) +
                        (plus_color(*parts[2], 2) + plus_color(*parts[3], 3));
        if (divides) {
            const row inverse = 1 / sum;
            for (unsigned color = 0; color < 4; color++) {
                *parts[color] *= plus_color(inverse, color);
            }
        }
        sums[y] = sum;
        least = extreme(least, sum, false);
        largest = extreme(largest, sum, true);
    }
    return (fc_interval){extreme_in(least, false), extreme_in(largest, true)};
}

FC_WIDE_KERNEL fc_interval sum_out_wide(row *rows, size_t count, bool divides, row *sums)
{
    return sum_out(rows, count, divides, sums);
}

fc_interval fourcolor__cells_sum_out(const fc_run *run, double *cells, unsigned axes, bool divides,
                                     double *sums)
{
    if (axes == 1) {
        *sums = (cells[0] + cells[1]) + (cells[2] + cells[3]);
        *(row *)cells /= divides ? *sums : 1;
        return fc_point(*sums);
    }
    const size_t count = fc_cell_count(axes - 2);
    return fc_wide_kernels(run) ? sum_out_wide((row *)cells, count, divides, (row *)sums)
                                : sum_out((row *)cells, count, divides, (row *)sums);
}

FC_KERNEL_BODY void scale_all(double *cells, size_t count, double scale)
{
    for (size_t i = 0; i < count; i++) {
        cells[i] *= scale;
    }
}

FC_WIDE_KERNEL void scale_all_wide(double *cells, size_t count, double scale)
{
    scale_all(cells, count, scale);
}

void fourcolor__cells_scale(const fc_run *run, double *cells, unsigned axes, double scale)
{
    if (fc_wide_kernels(run)) {
        scale_all_wide(cells, fc_cell_count(axes), scale);
    } else {
        scale_all(cells, fc_cell_count(axes), scale);
    }
}

/* The last axis is the slowest to fold, and so goes when the table is smallest. */
FC_KERNEL_BODY void fold(double *cells, unsigned axes, unsigned folded, bool takes_largest)
{
    row *rows = (row *)cells;
    size_t count = fc_cell_count(axes - 1);
    for (unsigned axis = axes - 1; axis > 0; axis--) {
        if (folded >> axis & 1) {
            const size_t stride = fc_cell_count(axis - 1);
            count /= 4;
            for (size_t i = 0; i < count; i++) {
                const row *from = rows + 4 * i - 3 * (i & (stride - 1));
                rows[i] = extreme(extreme(from[0], from[stride], takes_largest),
                                  extreme(from[2 * stride], from[3 * stride], takes_largest),
                                  takes_largest);
            }
        }
    }
    for (size_t i = 0; (folded & 1) && i < count; i++) {
        cells[i] = extreme_in(rows[i], takes_largest);
    }
}

FC_WIDE_KERNEL void fold_wide(double *cells, unsigned axes, unsigned folded, bool takes_largest)
{
    fold(cells, axes, folded, takes_largest);
}

void fourcolor__cells_fold(const fc_run *run, double *cells, unsigned axes, unsigned folded,
                           bool takes_largest)
{
    if (fc_wide_kernels(run)) {
        fold_wide(cells, axes, folded, takes_largest);
    } else {
        fold(cells, axes, folded, takes_largest);
    }
}
