#include "exact/tiles.h"

#include "support/kernel.h"

typedef uint64_t lanes __attribute__((vector_size(32), may_alias));
typedef uint32_t half_lanes __attribute__((vector_size(32)));
typedef double real_lanes __attribute__((vector_size(32)));
typedef uint32_t packed_digit __attribute__((may_alias));
typedef fc_product_of_matrices product;

enum { LANES = 4, TERMS_BETWEEN_POLLS = 1 << 18 };

#define UNROLLED _Pragma("GCC unroll 8")

/* Multiplies the low halves of the lanes. */
typedef void widening(lanes *result, const lanes *a, const lanes *b);

FC_KERNEL_BODY void widen_plainly(lanes *result, const lanes *a, const lanes *b)
{
    *result = (*a & UINT32_MAX) * (*b & UINT32_MAX);
}

#if defined(__x86_64__) && !defined(FC_PORTABLE_KERNELS)
/* Compilers make three multiplications of the plain form, where one instruction does it. */
FC_WIDE_KERNEL inline void widen_widely(lanes *result, const lanes *a, const lanes *b)
{
    typedef int signed_halves __attribute__((vector_size(32)));
    *result = (lanes)__builtin_ia32_pmuludq256((signed_halves)*a, (signed_halves)*b);
}
#else
#define widen_widely widen_plainly
#endif

/* Lanes 2j and 2j + 1 hold the eight rows of column j. */
typedef struct tile {
    lanes at[2 * FC_TILE_COLUMNS];
} tile;

/* One tile's streams, and its place in the result. */
typedef struct job {
    const product *p;
    const lanes *rows;
    const void *columns;
    fc_word *result;
    const uint32_t *row_at, *column_at;
    size_t unpolled;
} job;

void fourcolor__pack_columns(const product *p, size_t offset, size_t first, void *packed)
{
    const fc_table *table = p->columns_from;
    const size_t rest = p->columns - first;
    const size_t width = rest < FC_TILE_COLUMNS ? rest : FC_TILE_COLUMNS;
    const size_t terms = p->terms;
    const size_t words = table->words;
    const uint32_t *column_at = p->column_in_operand + first;
    const uint32_t *term_at = p->term_in_columns;
    fc_word *reals = packed;
    packed_digit *digits = packed;
    for (size_t digit = p->real ? 1 : p->column_digits; digit-- > 0;) {
        for (size_t k = 0; k < terms; k++) {
            const fc_word *term = table->at + (offset + term_at[k]) * words;
            for (size_t j = 0; j < width; j++) {
                if (p->real) {
                    *reals++ = term[column_at[j]];
                } else {
                    *digits++ = fc_digit(term + column_at[j] * words, digit);
                }
            }
        }
    }
}

/* By digit, then by term. A lane holds one digit of rows i and i + 4, or else one real. */
FC_KERNEL_BODY void pack_rows(const product *p, const fc_word *from, const uint32_t *row_at,
                              lanes *packed, bool real)
{
    const size_t words = real ? 1 : p->rows_from->words;
    const size_t terms = p->terms;
    const size_t digits = p->row_digits;
    const uint32_t *term_at = p->term_in_rows;
    size_t at[FC_TILE_ROWS];
    for (unsigned i = 0; i < FC_TILE_ROWS; i++) {
        at[i] = row_at[i] * words;
    }
    for (size_t digit = 0; digit < digits; digit += 2, packed += 2 * terms, from++) {
        for (size_t k = 0; k < terms; k++) {
            const fc_word *x = from + term_at[k] * words;
            const lanes low = {x[at[0]].integer, x[at[1]].integer, x[at[2]].integer,
                               x[at[3]].integer};
            const lanes high = {x[at[4]].integer, x[at[5]].integer, x[at[6]].integer,
                                x[at[7]].integer};
            if (real) {
                packed[2 * k] = low;
                packed[2 * k + 1] = high;
                continue;
            }
            packed[k] = (low & FC_DIGIT_MASK) | (high & FC_DIGIT_MASK) << 32;
            if (digit + 1 < digits) {
                packed[terms + k] = low >> FC_DIGIT_BITS | high >> FC_DIGIT_BITS << 32;
            }
        }
    }
}

FC_KERNEL_BODY void add_digit_products(tile *sum, const lanes *rows, const packed_digit *columns,
                                       size_t terms, size_t width, widening *widen)
{
    _Pragma("GCC unroll 2") for (size_t k = 0; k < terms; k++, columns += width)
    {
        const lanes both[2] = {rows[k], rows[k] >> 32};
        UNROLLED for (size_t i = 0; i < 2 * width; i++)
        {
            const lanes digit = (lanes)((half_lanes){0} + columns[i / 2]);
            lanes term;
            widen(&term, &both[i % 2], &digit);
            sum->at[i] += term;
        }
    }
}

FC_KERNEL_BODY void store(const job *j, const tile *t, size_t width, size_t words, size_t word)
{
    UNROLLED for (size_t column = 0; column < width; column++)
    {
        fc_word *to = j->result + j->column_at[column] * words + word;
        UNROLLED for (size_t row = 0; row < FC_TILE_ROWS; row++)
        {
            to[j->row_at[row] * words].integer = t->at[2 * column + row / LANES][row % LANES];
        }
    }
}

/* The streams of the products of digits that fall in one place, and their length. */
FC_KERNEL_BODY size_t find_streams(const job *j, size_t place, size_t width, const lanes **rows,
                                   const packed_digit **columns)
{
    const product *p = j->p;
    const size_t first = place < p->column_digits ? 0 : place - p->column_digits + 1;
    const size_t end = place < p->row_digits ? place + 1 : p->row_digits;
    if (first >= end) {
        return 0;
    }
    *rows = j->rows + first * p->terms;
    *columns = (const packed_digit *)j->columns +
               (p->column_digits - 1 + first - place) * p->terms * width;
    return (end - first) * p->terms;
}

/* A result of one word needs no carries, as no part of it is larger than the whole. */
FC_KERNEL_BODY void short_tile(const job *j, size_t width, widening *widen)
{
    tile sum = {0};
    for (size_t place = j->p->row_digits + j->p->column_digits > 2 ? 2 : 1; place-- > 0;) {
        const lanes *rows = NULL;
        const packed_digit *columns = NULL;
        const size_t terms = find_streams(j, place, width, &rows, &columns);
        add_digit_products(&sum, rows, columns, terms, width, widen);
        UNROLLED for (size_t i = 0; i < 2 * width; i++)
        {
            sum.at[i] <<= place * FC_DIGIT_BITS;
        }
    }
    store(j, &sum, width, 1, 0);
}

/* Leaves the digit of this place in `sum`, and in `carried` what goes to the next. */
FC_KERNEL_BODY size_t sum_place(const job *j, size_t place, tile *sum, tile *carried, size_t width,
                                widening *widen)
{
    const lanes *rows = NULL;
    const packed_digit *columns = NULL;
    const size_t terms = find_streams(j, place, width, &rows, &columns);
    UNROLLED for (size_t i = 0; i < 2 * width; i++)
    {
        sum->at[i] = carried->at[i] & FC_DIGIT_MASK;
        carried->at[i] >>= FC_DIGIT_BITS;
    }
    for (size_t done = 0; done < terms; done += FC_RUN_LENGTH) {
        add_digit_products(sum, rows + done, columns + done * width,
                           terms - done < FC_RUN_LENGTH ? terms - done : FC_RUN_LENGTH, width,
                           widen);
        UNROLLED for (size_t i = 0; i < 2 * width; i++)
        {
            carried->at[i] += sum->at[i] >> FC_DIGIT_BITS;
            sum->at[i] &= FC_DIGIT_MASK;
        }
    }
    return terms;
}

static inline fourcolor_status spend(job *j, size_t terms)
{
    j->unpolled += terms + FC_TILE_ROWS;
    if (j->unpolled < TERMS_BETWEEN_POLLS) {
        return FOURCOLOR_OK;
    }
    j->unpolled = 0;
    return fourcolor__poll(j->p->run);
}

FC_KERNEL_BODY fourcolor_status long_tile(job *j, size_t width, widening *widen)
{
    const size_t words = j->p->result->words;
    tile carried = {0};
    tile word = {0};
    for (size_t place = 0; place < 2 * words; place++) {
        tile sum = {0};
        const size_t terms = sum_place(j, place, &sum, &carried, width, widen);
        if (place % 2 == 0) {
            word = sum;
        } else {
            UNROLLED for (size_t i = 0; i < 2 * width; i++)
            {
                word.at[i] |= sum.at[i] << FC_DIGIT_BITS;
            }
            store(j, &word, width, words, place / 2);
        }
        FC_TRY(spend(j, terms));
    }
    return FOURCOLOR_OK;
}

/* Not fused, so that all kernels round alike. */
FC_KERNEL_BODY void real_tile(const job *j, size_t width)
{
    const fc_word *columns = j->columns;
    const size_t terms = j->p->terms;
    tile sum = {0};
    for (size_t k = 0; k < terms; k++, columns += width) {
        UNROLLED for (size_t i = 0; i < 2 * width; i++)
        {
            const real_lanes term = (real_lanes)j->rows[2 * k + i % 2] * columns[i / 2].real;
            sum.at[i] = (lanes)((real_lanes)sum.at[i] + term);
        }
    }
    store(j, &sum, width, 1, 0);
}

FC_KERNEL_BODY fourcolor_status fill_columns(job *j, const lanes *panel, size_t width,
                                             widening *widen)
{
    const product *p = j->p;
    j->rows = panel;
    for (size_t row = 0; row < p->rows; row += FC_TILE_ROWS, j->rows += p->terms * p->row_digits) {
        j->row_at = p->row_in_result + row;
        if (p->real) {
            real_tile(j, width);
        } else if (p->result->words == 1) {
            short_tile(j, width, widen);
        } else {
            FC_TRY(long_tile(j, width, widen));
        }
    }
    return spend(j, p->terms * p->rows / FC_TILE_ROWS);
}

FC_KERNEL_BODY fourcolor_status multiply(const product *p, const fc_word *operand, fc_word *result,
                                         const packed_digit *columns, lanes *panel, widening *widen)
{
    for (size_t row = 0; row < p->rows; row += FC_TILE_ROWS) {
        lanes *packed = panel + row / FC_TILE_ROWS * p->terms * p->row_digits;
        if (p->real) {
            pack_rows(p, operand, p->row_in_operand + row, packed, true);
        } else {
            pack_rows(p, operand, p->row_in_operand + row, packed, false);
        }
    }
    job j = {.p = p, .result = result};
    for (size_t column = 0; column < p->columns; column += FC_TILE_COLUMNS) {
        j.columns = columns + column * p->terms * p->column_digits;
        j.column_at = p->column_in_result + column;
        const size_t rest = p->columns - column;
        FC_TRY(rest == 1   ? fill_columns(&j, panel, 1, widen)
               : rest == 2 ? fill_columns(&j, panel, 2, widen)
               : rest == 3 ? fill_columns(&j, panel, 3, widen)
                           : fill_columns(&j, panel, FC_TILE_COLUMNS, widen));
    }
    return FOURCOLOR_OK;
}

static fourcolor_status multiply_plainly(const product *p, const fc_word *operand, fc_word *result,
                                         const packed_digit *columns, lanes *panel)
{
    return multiply(p, operand, result, columns, panel, widen_plainly);
}

FC_WIDE_KERNEL fourcolor_status multiply_widely(const product *p, const fc_word *operand,
                                                fc_word *result, const packed_digit *columns,
                                                lanes *panel)
{
    return multiply(p, operand, result, columns, panel, widen_widely);
}

fourcolor_status fourcolor__multiply_block(const product *p, size_t operand_offset,
                                           size_t result_offset, const void *columns,
                                           fc_word *panel)
{
    return (fc_wide_kernels(p->run) ? multiply_widely : multiply_plainly)(
        p, p->rows_from->at + operand_offset * p->rows_from->words,
        p->result->at + result_offset * p->result->words, columns, (lanes *)panel);
}
