/*
 * A step as products of matrices. One operand gives the rows of the result and the other its
 * columns; both are packed, so that a tile of the result is made from two contiguous streams.
 */
#ifndef FC_TILES_H
#define FC_TILES_H

#include "exact/step.h"

enum { FC_TILE_ROWS = 8, FC_TILE_COLUMNS = 4, FC_MOST_ROWS = 512 };

typedef struct fc_product_of_matrices {
    fc_run *run;
    bool real;
    const fc_table *rows_from, *columns_from;
    const fc_table *result;
    size_t rows, columns, terms;      /* of a block */
    size_t row_digits, column_digits; /* reals count as two, since they are as large */
    /* Offsets, in entries. The last row is repeated to fill the last tile. */
    uint32_t row_in_operand[FC_MOST_ROWS], row_in_result[FC_MOST_ROWS];
    uint32_t *column_in_operand, *column_in_result, *term_in_rows, *term_in_columns;
} fc_product_of_matrices;

/*
 * Packs up to FC_TILE_COLUMNS columns from `first` on: by digit from the highest, then by term,
 * then by column. Each digit takes 4 bytes.
 */
void fourcolor__pack_columns(const fc_product_of_matrices *product, size_t offset, size_t first,
                             void *packed);

/* Packs a block of rows into `panel`, and multiplies it by all the packed columns. */
fourcolor_status fourcolor__multiply_block(const fc_product_of_matrices *product,
                                           size_t operand_offset, size_t result_offset,
                                           const void *columns, fc_word *panel);

#endif
