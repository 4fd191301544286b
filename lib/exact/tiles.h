/*
 * A step as products of matrices. The left operand gives the rows of the result and the right one
 * its columns. Both are packed as doubles, so that a tile of the result is made from two streams.
 * Integers are cut into digits so short that a run of their products sums exactly.
 */
#ifndef FC_TILES_H
#define FC_TILES_H

#include "exact/step.h"

enum { FC_TILE_ROWS = 8, FC_TILE_COLUMNS = 4, FC_MOST_ROWS = 512 };

/* A run sums to less than 2^FC_RUN_BITS, and a word holds a carry and FC_MOST_RUNS such sums. */
enum { FC_RUN_BITS = 52, FC_MOST_RUNS = 2048 };

/* A real counts as one digit. */
typedef struct fc_cut {
    size_t digits;
    unsigned bits; /* of a digit */
} fc_cut;

typedef struct fc_matrices {
    const fc_step *step;
    size_t rows, columns, terms; /* of a block */
    fc_cut cut[2];               /* where both have several digits, those are equally long */
    unsigned place_bits;
    size_t run; /* the most products in a run */
    /* Offsets, in entries. The last row is repeated to fill the last tile. */
    uint32_t row_at[FC_MOST_ROWS];
    uint32_t *column_at, *term_at[2];
    size_t column_stride; /* in the result, where rows are adjacent */
} fc_matrices;

/* Packs up to FC_TILE_COLUMNS columns from `first` on: by digit from the top, term and column. */
fourcolor_status fourcolor__pack_columns(const fc_matrices *m, size_t offset, size_t first,
                                         fc_word *packed);

typedef struct fc_block {
    size_t rows, next_rows; /* its offset in the left operand, and that of the block after it */
    size_t result;
    const fc_word *columns; /* packed */
    fc_word *panel;         /* for the packed rows */
} fc_block;

fourcolor_status fourcolor__multiply_block(const fc_matrices *m, const fc_block *block);

#endif
