#include "buckets/cells.h"

#include "support/kernel.h"

/* The cells along the last two bits. */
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

/* An operand's place, as the product goes through its blocks of four rows. */
typedef struct cursor {
    const double *at;
    unsigned row_bits;            /* those of the last two that it has */
    size_t offset[4];             /* of the block's rows */
    ptrdiff_t jump[FC_MOST_BITS]; /* to the next block, by the bits that start again from 0 */
} cursor;

static void start_cursor(fc_operand operand, unsigned bits, cursor *place)
{
    place->at = operand.cells;
    place->row_bits = operand.bits & 3;
    const size_t in_row = (size_t)(1 + (operand.bits & 1)) << (operand.bits >> 1 & 1);
    place->offset[0] = 0;
    place->offset[1] = operand.bits & 4 ? in_row : 0;
    place->offset[2] = operand.bits & 8 ? in_row + place->offset[1] : 0;
    place->offset[3] = place->offset[1] + place->offset[2];
    size_t stride = in_row + place->offset[3];
    ptrdiff_t back = 0;
    for (unsigned bit = FC_LEAST_PRODUCT_BITS; bit < bits; bit++) {
        const size_t step = operand.bits >> bit & 1 ? stride : 0;
        place->jump[bit - FC_LEAST_PRODUCT_BITS] = (ptrdiff_t)step - back;
        back += (ptrdiff_t)step;
        stride += step;
    }
    place->jump[bits - FC_LEAST_PRODUCT_BITS] = 0;
}

FC_KERNEL_BODY void multiply_block(const cursor *place, unsigned row_bits, row *rows)
{
    for (size_t i = 0; i < 4; i++) {
        const double *at = place->at + place->offset[i];
        rows[i] *= row_bits == 3
                       ? *(const row *)at
                       : (row){at[0], at[row_bits == 1], at[row_bits == 2], at[row_bits != 0]};
    }
}

FC_KERNEL_BODY void multiply(cursor *cursors, unsigned count, size_t first, size_t end,
                             row *product)
{
    for (size_t block = first; block < end; block++) {
        const unsigned restarts = (unsigned)__builtin_ctzll(block + 1);
        row rows[4] = {row_of(1), row_of(1), row_of(1), row_of(1)};
        for (cursor *place = cursors; place < cursors + count; place++) {
            if (place->row_bits == 0) {
                multiply_block(place, 0, rows);
            } else if (place->row_bits == 3) {
                multiply_block(place, 3, rows);
            } else if (place->row_bits == 1) {
                multiply_block(place, 1, rows);
            } else {
                multiply_block(place, 2, rows);
            }
            place->at += place->jump[restarts];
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
                                           unsigned bits, double *product)
{
    enum { POLLED_BLOCKS = 1 << 12 };
    bits = bits < FC_LEAST_PRODUCT_BITS ? FC_LEAST_PRODUCT_BITS : bits;
    cursor cursors[FC_MOST_OPERANDS];
    for (unsigned i = 0; i < count; i++) {
        start_cursor(operands[i], bits, &cursors[i]);
    }
    const size_t blocks = fc_cell_count(bits - FC_LEAST_PRODUCT_BITS);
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

FC_KERNEL_BODY row sum_of_colors(row *rows, size_t count, size_t y, bool divides)
{
    const size_t ones = (count - 1) / 3; /* colour 1 everywhere */
    row *const parts[4] = {rows + y, rows + count + (y ^ ones), rows + 2 * count + (y ^ 2 * ones),
                           rows + 3 * count + (y ^ 3 * ones)};
    const row sum = (*parts[0] + plus_color(*parts[1], 1)) +
                    (plus_color(*parts[2], 2) + plus_color(*parts[3], 3));
    if (divides) {
        const row inverse = 1 / sum;
        for (unsigned color = 0; color < 4; color++) {
            *parts[color] *= plus_color(inverse, color);
        }
    }
    return sum;
}

FC_KERNEL_BODY row sum_of_halves(row *rows, size_t count, size_t y, bool divides)
{
    const row sum = rows[y] + rows[count + y];
    if (divides) {
        const row inverse = 1 / sum;
        rows[y] *= inverse;
        rows[count + y] *= inverse;
    }
    return sum;
}

FC_KERNEL_BODY fc_interval sum_out(row *rows, size_t count, bool of_colors, bool divides, row *sums)
{
    row least = row_of(INFINITY);
    row largest = row_of(0);
    for (size_t y = 0; y < count; y++) {
        const row sum = of_colors ? sum_of_colors(rows, count, y, divides)
                                  : sum_of_halves(rows, count, y, divides);
        sums[y] = sum;
        least = extreme(least, sum, false);
        largest = extreme(largest, sum, true);
    }
    return (fc_interval){extreme_in(least, false), extreme_in(largest, true)};
}

FC_WIDE_KERNEL fc_interval sum_out_wide(row *rows, size_t count, bool of_colors, bool divides,
                                        row *sums)
{
    return sum_out(rows, count, of_colors, divides, sums);
}

/* One row has one sum of colours, or two of halves. */
static fc_interval sum_out_row(row *cells, bool of_colors, bool divides, double *sums)
{
    row sum = *cells + plus_color(*cells, 2);
    if (of_colors) {
        sum += plus_color(sum, 1);
    }
    if (divides) {
        *cells /= sum;
    }
    sums[!of_colors] = sum[1];
    sums[0] = sum[0];
    return (fc_interval){extreme_in(sum, false), extreme_in(sum, true)};
}

fc_interval fourcolor__cells_sum_out(const fc_run *run, double *cells, unsigned bits,
                                     bool of_colors, bool divides, double *sums)
{
    if (bits == 2) {
        return sum_out_row((row *)cells, of_colors, divides, sums);
    }
    const size_t count = fc_cell_count(bits - 3 - of_colors);
    return fc_wide_kernels(run) ? sum_out_wide((row *)cells, count, of_colors, divides, (row *)sums)
                                : sum_out((row *)cells, count, of_colors, divides, (row *)sums);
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

void fourcolor__cells_scale(const fc_run *run, double *cells, unsigned bits, double scale)
{
    if (fc_wide_kernels(run)) {
        scale_all_wide(cells, fc_cell_count(bits), scale);
    } else {
        scale_all(cells, fc_cell_count(bits), scale);
    }
}

/* The bits within a row are the slowest to fold, and so go when the table is smallest. */
FC_KERNEL_BODY void fold(double *cells, unsigned bits, uint32_t folded, bool takes_largest)
{
    row *rows = (row *)cells;
    size_t count = fc_cell_count(bits);
    for (unsigned bit = bits; bit-- > 0;) {
        if (!(folded >> bit & 1)) {
            continue;
        }
        const size_t stride = fc_cell_count(bit < 2 ? bit : bit - 2);
        count /= 2;
        for (size_t i = 0; bit >= 2 && i < count / 4; i++) {
            const row *from = rows + 2 * i - (i & (stride - 1));
            rows[i] = extreme(from[0], from[stride], takes_largest);
        }
        for (size_t i = 0; bit < 2 && i < count; i++) {
            const double *from = cells + 2 * i - (i & (stride - 1));
            cells[i] =
                takes_largest ? fc_max(from[0], from[stride]) : fc_min(from[0], from[stride]);
        }
    }
}

FC_WIDE_KERNEL void fold_wide(double *cells, unsigned bits, uint32_t folded, bool takes_largest)
{
    fold(cells, bits, folded, takes_largest);
}

void fourcolor__cells_fold(const fc_run *run, double *cells, unsigned bits, uint32_t folded,
                           bool takes_largest)
{
    if (fc_wide_kernels(run)) {
        fold_wide(cells, bits, folded, takes_largest);
    } else {
        fold(cells, bits, folded, takes_largest);
    }
}
