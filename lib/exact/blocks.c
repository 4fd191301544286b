/* Cuts a step into blocks of rows, each of which is multiplied by one packed matrix of columns. */
#include "exact/tiles.h"

#include "support/jobs.h"

enum {
    FEW_ROWS = 24,
    MANY_ROWS = 256,
    CACHED_DIGITS = 1 << 16,
    LONGEST_STREAM = 1 << 21, /* of digits, so that packing one needs no poll */
    WORK_OF_JOB = 1 << 20
};

typedef struct blocked {
    const fc_workshop *shop;
    fc_product_of_matrices product;
    /* In these the left role is that of the rows, and the right that of the columns. */
    fc_axes rows, columns;
    fc_axes batch;  /* kept, and in both operands */
    fc_axes blocks; /* the batch and the other rows; the right strides count packed matrices */
    size_t strips, strips_of_job, blocks_of_job;
} blocked;

static size_t panel_words(const fc_product_of_matrices *p, size_t rows)
{
    return (rows + FC_TILE_ROWS - 1) / FC_TILE_ROWS * FC_TILE_ROWS * p->terms * p->row_digits / 2;
}

static bool takes_more_rows(const blocked *b, size_t size)
{
    const fc_product_of_matrices *p = &b->product;
    const size_t rows = b->rows.size * size;
    const bool is_cached = rows <= MANY_ROWS && rows * p->terms * p->row_digits <= CACHED_DIGITS;
    return (is_cached || (b->rows.size < FEW_ROWS && rows <= FC_MOST_ROWS)) &&
           panel_words(p, rows) <= b->shop->panel_words;
}

static void sort_axes(blocked *b, const fc_axes *kept, unsigned row_role)
{
    fc_clear_axes(&b->rows);
    fc_clear_axes(&b->columns);
    fc_clear_axes(&b->batch);
    fc_clear_axes(&b->blocks);
    for (unsigned i = 0; i < kept->count; i++) {
        const uint32_t *stride = kept->axis[i].stride;
        fc_axis axis = {kept->axis[i].size,
                        {stride[row_role], stride[1 - row_role], stride[FC_RESULT]}};
        if (!axis.stride[FC_RIGHT]) {
            fc_add_axis(takes_more_rows(b, axis.size) ? &b->rows : &b->blocks, axis);
        } else if (!axis.stride[FC_LEFT]) {
            fc_add_axis(&b->columns, axis);
        } else {
            const size_t matrices = b->batch.size;
            fc_add_axis(&b->batch, axis);
            axis.stride[FC_RIGHT] = (uint32_t)matrices;
            fc_add_axis(&b->blocks, axis);
        }
    }
}

static void list_offsets(blocked *b, const fc_axes *summed, unsigned row_role)
{
    fc_product_of_matrices *p = &b->product;
    p->column_in_operand = (uint32_t *)b->shop->shared;
    p->column_in_result = p->column_in_operand + p->columns;
    p->term_in_rows = p->column_in_result + p->columns;
    p->term_in_columns = p->term_in_rows + p->terms;
    fc_list_offsets(&b->columns, FC_RIGHT, p->column_in_operand);
    fc_list_offsets(&b->columns, FC_RESULT, p->column_in_result);
    fc_list_offsets(summed, row_role, p->term_in_rows);
    fc_list_offsets(summed, 1 - row_role, p->term_in_columns);
    fc_list_offsets(&b->rows, FC_LEFT, p->row_in_operand);
    fc_list_offsets(&b->rows, FC_RESULT, p->row_in_result);
    for (size_t row = p->rows; row % FC_TILE_ROWS != 0; row++) {
        p->row_in_operand[row] = p->row_in_operand[row - 1];
        p->row_in_result[row] = p->row_in_result[row - 1];
    }
}

/* The packed matrices follow the offsets. */
static uint32_t *packed_at(const blocked *b, size_t matrix, size_t column)
{
    const fc_product_of_matrices *p = &b->product;
    return p->term_in_columns + p->terms +
           (matrix * p->columns + column) * p->terms * p->column_digits;
}

/* A strip is the columns of one tile. */
static fourcolor_status pack_strips(void *context, size_t job, unsigned worker)
{
    (void)worker;
    const blocked *b = context;
    size_t matrix = job * b->strips_of_job / b->strips;
    size_t strip = job * b->strips_of_job % b->strips;
    fc_cursor cursor;
    fc_seek(&cursor, &b->batch, 0, matrix);
    for (size_t i = 0; i < b->strips_of_job; i++) {
        fourcolor__pack_columns(&b->product, cursor.offset[FC_RIGHT], strip * FC_TILE_COLUMNS,
                                packed_at(b, matrix, strip * FC_TILE_COLUMNS));
        if (++strip == b->strips) {
            if (!fc_advance(&cursor)) {
                break;
            }
            strip = 0;
            matrix++;
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status multiply_blocks(void *context, size_t job, unsigned worker)
{
    const blocked *b = context;
    fc_cursor cursor;
    fc_seek(&cursor, &b->blocks, 0, job * b->blocks_of_job);
    size_t blocks = b->blocks_of_job;
    do {
        FC_TRY(fourcolor__multiply_block(&b->product, cursor.offset[FC_LEFT],
                                         cursor.offset[FC_RESULT],
                                         packed_at(b, cursor.offset[FC_RIGHT], 0),
                                         b->shop->panels + worker * b->shop->panel_words));
    } while (--blocks > 0 && fc_advance(&cursor));
    return FOURCOLOR_OK;
}

/* Packing pays where entries are used several times, or are longer than a word. */
static bool is_worth_packing(const blocked *b)
{
    const fc_product_of_matrices *p = &b->product;
    const bool is_long = p->result->words + p->rows_from->words + p->columns_from->words > 3;
    return is_long ? p->rows >= 3
                   : p->rows >= FC_TILE_ROWS &&
                         p->columns * p->terms >= 3 * (p->columns + p->terms) / 2;
}

static bool fits(const blocked *b)
{
    const fc_product_of_matrices *p = &b->product;
    const double digits =
        (double)(b->batch.size * p->columns) * (double)p->terms * (double)p->column_digits;
    return (double)(p->columns + p->terms) + digits / 2 <= (double)b->shop->shared_words &&
           p->columns <= LONGEST_STREAM && p->terms <= LONGEST_STREAM / p->row_digits &&
           p->terms <= LONGEST_STREAM / p->column_digits;
}

fourcolor_status fourcolor__multiply_in_blocks(const fc_step *step)
{
    const fc_workshop *shop = step->shop;
    const unsigned row_role =
        step->operand[FC_LEFT]->entries >= step->operand[FC_RIGHT]->entries ? FC_LEFT : FC_RIGHT;
    blocked b;
    fc_product_of_matrices *p = &b.product;
    b.shop = shop;
    p->run = shop->run;
    p->real = shop->arithmetic == FC_REALS;
    p->rows_from = step->operand[row_role];
    p->columns_from = step->operand[1 - row_role];
    p->result = step->result;
    p->terms = step->summed.size;
    p->row_digits = p->real ? 2 : fc_digits(p->rows_from);
    p->column_digits = p->real ? 2 : fc_digits(p->columns_from);
    sort_axes(&b, &step->kept, row_role);
    p->rows = b.rows.size;
    p->columns = b.columns.size;
    if (!is_worth_packing(&b) || !fits(&b)) {
        return FOURCOLOR_END;
    }
    list_offsets(&b, &step->summed, row_role);
    b.strips = (p->columns - 1) / FC_TILE_COLUMNS + 1;
    b.strips_of_job = WORK_OF_JOB / 32 / p->terms / p->column_digits + 1;
    FC_TRY(fourcolor__run_jobs(shop->run, shop->workers,
                               (b.batch.size * b.strips - 1) / b.strips_of_job + 1, pack_strips,
                               &b));
    const double block_work = (double)p->rows * (double)(p->columns * p->column_digits + 16) *
                              (double)(p->terms * p->row_digits + 16);
    b.blocks_of_job = (size_t)(4.0 * WORK_OF_JOB / block_work) + 1;
    return fourcolor__run_jobs(shop->run, shop->workers, (b.blocks.size - 1) / b.blocks_of_job + 1,
                               multiply_blocks, &b);
}
