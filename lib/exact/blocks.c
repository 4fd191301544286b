/* Cuts a step into blocks of rows, each of which is multiplied by one packed matrix of columns. */
#include "exact/tiles.h"

#include "support/jobs.h"

enum {
    LONGEST_STREAM = 1 << 21, /* of digits, so that summing one needs no poll */
    WORK_OF_JOB = 1 << 22
};

typedef struct blocked {
    const fc_workshop *shop;
    fc_matrices m;
    fc_axes rows, columns;
    fc_axes batch;  /* kept, and in both operands */
    fc_axes blocks; /* the other rows and the batch; the right strides count packed matrices */
    size_t strips, strips_of_job, blocks_of_job;
} blocked;

static fc_cut cut_of(const fc_table *table, int64_t bits)
{
    return (fc_cut){(size_t)((table->exponent + bits - 1) / bits), (unsigned)bits};
}

/* Either the shorter operand stays whole and the longer gets the other bits, or they share. */
static double try_cut(fc_matrices *m, int64_t run_bits, bool shares, double least)
{
    const fc_table *const *operand = m->step->operand;
    const unsigned longer =
        operand[FC_LEFT]->exponent >= operand[FC_RIGHT]->exponent ? FC_LEFT : FC_RIGHT;
    const int64_t room = FC_RUN_BITS - run_bits;
    const int64_t short_bits = shares ? room / 2 : operand[1 - longer]->exponent;
    if (short_bits > room - 16) {
        return least;
    }
    const fc_cut long_cut = cut_of(operand[longer], shares ? short_bits : room - short_bits);
    const fc_cut short_cut = cut_of(operand[1 - longer], short_bits);
    const double run = (double)(INT64_C(1) << run_bits);
    const double stream = (double)m->terms * (double)short_cut.digits;
    const double work_of_run = m->step->column_axes > 0 ? 2 : 10; /* in terms */
    const double work = (double)long_cut.digits * (stream + work_of_run * ceil(stream / run) + 4);
    if (work >= least || stream > run * FC_MOST_RUNS) {
        return least;
    }
    m->cut[longer] = long_cut;
    m->cut[1 - longer] = short_cut;
    m->place_bits = long_cut.bits;
    m->run = (size_t)run;
    return work;
}

/* Longer runs need shorter digits. */
static bool choose_cut(fc_matrices *m)
{
    enum { SHORT_RUN = 4, LONG_RUN = 12 };
    m->cut[FC_LEFT] = m->cut[FC_RIGHT] = (fc_cut){1, 0};
    if (m->step->shop->arithmetic == FC_REALS) {
        return true;
    }
    const int64_t whole = fc_exponent_above(m->terms);
    const bool both_long = m->step->operand[0]->exponent > 20 && m->step->operand[1]->exponent > 20;
    double least = INFINITY;
    for (int64_t bits = whole < SHORT_RUN ? whole : SHORT_RUN;
         bits <= LONG_RUN && (both_long || bits <= whole); bits++) {
        least = try_cut(m, bits, false, least);
        least = both_long ? try_cut(m, bits, true, least) : least;
    }
    return isfinite(least);
}

static bool takes_more_rows(const blocked *b, size_t size)
{
    const size_t rows = b->rows.size * size;
    const size_t tiled_rows = (rows + FC_TILE_ROWS - 1) / FC_TILE_ROWS * FC_TILE_ROWS;
    const double digits =
        (double)tiled_rows * (double)b->m.terms * (double)b->m.cut[FC_LEFT].digits;
    return b->blocks.count == 0 && digits <= (double)b->shop->panel_words && rows <= FC_MOST_ROWS;
}

static void sort_axes(blocked *b, const fc_step *step)
{
    fc_clear_axes(&b->rows);
    fc_clear_axes(&b->columns);
    fc_clear_axes(&b->batch);
    fc_clear_axes(&b->blocks);
    for (unsigned i = 0; i < step->kept.count; i++) {
        fc_axis axis = step->kept.axis[i];
        if (i < step->row_axes) {
            fc_add_axis(takes_more_rows(b, axis.size) ? &b->rows : &b->blocks, axis);
        } else if (i < step->row_axes + step->column_axes) {
            fc_add_axis(&b->columns, axis);
        } else if (!axis.stride[FC_RIGHT]) {
            fc_add_axis(&b->blocks, axis);
        } else {
            const size_t matrices = b->batch.size;
            fc_add_axis(&b->batch, axis);
            axis.stride[FC_RIGHT] = (uint32_t)matrices;
            fc_add_axis(&b->blocks, axis);
        }
    }
    b->m.rows = b->rows.size;
    b->m.columns = b->columns.size;
    b->m.column_stride = b->columns.count > 0 ? b->columns.axis[0].stride[FC_RESULT] : 0;
    /* Blocks that share cache lines of the left operand then follow one another. */
    fc_sort_axes(&b->blocks, FC_LEFT, FC_LEFT);
}

static size_t packed_words(const fc_matrices *m, size_t columns)
{
    return columns * m->terms * m->cut[FC_RIGHT].digits;
}

/* The offsets follow the packed matrices. */
static void list_offsets(blocked *b)
{
    fc_matrices *m = &b->m;
    m->column_at = (uint32_t *)(b->shop->shared + packed_words(m, b->batch.size * m->columns));
    m->term_at[FC_LEFT] = m->column_at + m->columns;
    m->term_at[FC_RIGHT] = m->term_at[FC_LEFT] + m->terms;
    fc_list_offsets(&b->columns, FC_RIGHT, m->column_at);
    fc_list_offsets(&m->step->summed, FC_LEFT, m->term_at[FC_LEFT]);
    fc_list_offsets(&m->step->summed, FC_RIGHT, m->term_at[FC_RIGHT]);
    fc_list_offsets(&b->rows, FC_LEFT, m->row_at);
    for (size_t row = m->rows; row % FC_TILE_ROWS != 0; row++) {
        m->row_at[row] = m->row_at[row - 1];
    }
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
        const size_t first = strip * FC_TILE_COLUMNS;
        fc_word *packed = b->shop->shared + packed_words(&b->m, matrix * b->m.columns + first);
        FC_TRY(fourcolor__pack_columns(&b->m, cursor.offset[FC_RIGHT], first, packed));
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
    const fc_workshop *shop = b->shop;
    fc_cursor cursor;
    fc_seek(&cursor, &b->blocks, 0, job * b->blocks_of_job);
    bool has_more = true;
    for (size_t i = 0; i < b->blocks_of_job && has_more; i++) {
        fc_block block = {cursor.offset[FC_LEFT], 0, cursor.offset[FC_RESULT],
                          shop->shared +
                              packed_words(&b->m, cursor.offset[FC_RIGHT] * b->m.columns),
                          shop->panels + worker * shop->panel_words};
        has_more = fc_advance(&cursor);
        block.next_rows = cursor.offset[FC_LEFT];
        FC_TRY(fourcolor__multiply_block(&b->m, &block));
    }
    return FOURCOLOR_OK;
}

/* Packing pays where entries are used several times, or are longer than a word. */
static bool is_worth_packing(const fc_matrices *m)
{
    const fc_step *step = m->step;
    if (step->result->words + step->operand[0]->words + step->operand[1]->words > 3) {
        return m->rows >= 2;
    }
    return m->rows >= FC_TILE_ROWS && m->columns * m->terms >= m->columns / 2 + m->terms + 2;
}

static bool fits(const blocked *b)
{
    const fc_matrices *m = &b->m;
    const double terms = (double)m->terms;
    const double column = terms * (double)m->cut[FC_RIGHT].digits;
    const double words = (double)(b->batch.size * m->columns) * column + (double)m->columns + terms;
    return words <= (double)b->shop->shared_words && m->columns <= LONGEST_STREAM &&
           column <= LONGEST_STREAM && terms * (double)m->cut[FC_LEFT].digits <= LONGEST_STREAM;
}

fourcolor_status fourcolor__multiply_in_blocks(const fc_step *step)
{
    const fc_workshop *shop = step->shop;
    blocked b;
    fc_matrices *m = &b.m;
    b.shop = shop;
    m->step = step;
    m->terms = step->summed.size;
    if (!choose_cut(m)) {
        return FOURCOLOR_END;
    }
    sort_axes(&b, step);
    if (!is_worth_packing(m) || !fits(&b)) {
        return FOURCOLOR_END;
    }
    list_offsets(&b);
    b.strips = (m->columns - 1) / FC_TILE_COLUMNS + 1;
    b.strips_of_job = WORK_OF_JOB / 128 / packed_words(m, 1) + 1;
    FC_TRY(fourcolor__run_jobs(shop->run, shop->workers,
                               (b.batch.size * b.strips - 1) / b.strips_of_job + 1, pack_strips,
                               &b));
    const double block_work = (double)m->rows *
                              (double)(m->columns * m->cut[FC_RIGHT].digits + 16) *
                              (double)(m->terms * m->cut[FC_LEFT].digits + 16);
    b.blocks_of_job = (size_t)(WORK_OF_JOB / block_work) + 1;
    return fourcolor__run_jobs(shop->run, shop->workers, (b.blocks.size - 1) / b.blocks_of_job + 1,
                               multiply_blocks, &b);
}
