#include "exact/tiles.h"

#include "support/kernel.h"

enum { LANES = 4, LONG_STREAM = 16, PACKED_TERMS = 512, TERMS_BETWEEN_POLLS = 1 << 18 };

typedef uint64_t lanes __attribute__((vector_size(8 * LANES), may_alias, aligned(8)));
typedef double real_lanes __attribute__((vector_size(8 * LANES), may_alias, aligned(8)));

/* Added to a whole number below it, this leaves that number in the low bits of the double. */
static const double BIAS = 0x1p52;
static const uint64_t BIAS_BITS = UINT64_C(0x4330000000000000);

#define UNROLLED _Pragma("GCC unroll 8")

/* Adds a * b to the sum. */
typedef void adder(real_lanes *sum, const real_lanes *a, double b);

FC_KERNEL_BODY void add_plainly(real_lanes *sum, const real_lanes *a, double b)
{
    *sum += *a * b;
}

/* Products of digits are exact, fused or not. Reals are never fused, so all kernels round alike. */
FC_WIDE_KERNEL inline void add_fused(real_lanes *sum, const real_lanes *a, double b)
{
#if defined(__x86_64__) && !defined(FC_PORTABLE_KERNELS)
    *sum = __builtin_ia32_vfmaddpd256(*a, (real_lanes){b, b, b, b}, *sum);
#else
    add_plainly(sum, a, b);
#endif
}

/* Lanes 2j and 2j + 1 hold the eight rows of column j. */
typedef struct tile {
    lanes at[2 * FC_TILE_COLUMNS];
} tile;

/* One tile's streams, and its place in the result. */
typedef struct job {
    const fc_matrices *m;
    const lanes *rows;
    const fc_word *columns;
    fc_word *result;
    size_t height;
    size_t unpolled;
    lanes seen[FC_SEEN_WORDS];
} job;

static inline fourcolor_status spend(job *j, size_t terms)
{
    j->unpolled += terms + FC_TILE_ROWS;
    if (j->unpolled < TERMS_BETWEEN_POLLS) {
        return FOURCOLOR_OK;
    }
    j->unpolled = 0;
    return fourcolor__poll(j->m->step->shop->run);
}

/* Copies one word of `count` entries for each term, and fetches the line `ahead` of each. */
FC_KERNEL_BODY void gather(const fc_word *from, const uint32_t *term_at, size_t terms,
                           const uint32_t *places, size_t count, const fc_word *ahead,
                           fc_word *restrict to)
{
    size_t at[FC_TILE_ROWS] = {0};
    bool in_fours = count % LANES == 0;
    for (size_t i = 0; i < count; i++) {
        at[i] = places[i];
        in_fours &= at[i] == at[i - i % LANES] + i % LANES;
    }
    for (size_t k = 0; k < terms && in_fours; k++) {
        __builtin_prefetch(ahead + term_at[k], 0, 2);
        for (size_t i = 0; i < count; i += LANES) {
            *(lanes *)(to + k * count + i) = *(const lanes *)(from + term_at[k] + at[i]);
        }
    }
    for (size_t k = 0; k < terms && !in_fours; k++) {
        const fc_word *term = from + term_at[k];
        __builtin_prefetch(ahead + term_at[k], 0, 2);
        for (size_t i = 0; i < count; i++) {
            to[k * count + i] = term[at[i]];
        }
    }
}

/*
 * Turns streams of words, `stride` apart, into the stream of one digit in the same places. A digit
 * is shorter than a word, so going down from the top overwrites no word that is still needed.
 */
FC_KERNEL_BODY void cut_digit(fc_word *streams, ptrdiff_t stride, size_t length, size_t words,
                              fc_cut cut, size_t digit)
{
    const uint64_t mask = (UINT64_C(1) << cut.bits) - 1;
    const size_t word = digit * cut.bits / FC_WORD_BITS;
    const size_t shift = digit * cut.bits % FC_WORD_BITS;
    const bool straddles = shift + cut.bits > FC_WORD_BITS && word + 1 < words;
    const size_t upper_shift = straddles ? FC_WORD_BITS - shift : 63;
    const fc_word *lower = streams + (ptrdiff_t)word * stride;
    const fc_word *upper = straddles ? lower + stride : lower;
    fc_word *to = streams + (ptrdiff_t)digit * stride;
    size_t i = 0;
    for (; i + LANES <= length; i += LANES) {
        const lanes bits = *(const lanes *)(lower + i) >> shift | *(const lanes *)(upper + i)
                                                                      << upper_shift;
        *(lanes *)(to + i) = (lanes)((real_lanes)((bits & mask) | BIAS_BITS) - BIAS);
    }
    for (; i < length; i++) {
        const uint64_t bits = lower[i].integer >> shift | upper[i].integer << upper_shift;
        to[i].real = (double)(int64_t)(bits & mask);
    }
}

/* The digits of the left operand go up from the start, and those of the right down to it. */
FC_KERNEL_BODY fourcolor_status pack(job *j, unsigned role, size_t offset, const uint32_t *places,
                                     size_t count, size_t ahead, fc_word *to)
{
    const fc_matrices *m = j->m;
    const fc_table *table = m->step->operand[role];
    const size_t length = m->terms * count;
    const ptrdiff_t stride = role == FC_LEFT ? (ptrdiff_t)length : -(ptrdiff_t)length;
    const size_t digits = m->step->shop->arithmetic == FC_INTEGERS ? m->cut[role].digits : 0;
    to += role == FC_LEFT ? 0 : (m->cut[role].digits - 1) * length;
    for (size_t first = 0; first < m->terms; first += PACKED_TERMS, to += PACKED_TERMS * count) {
        const size_t terms = m->terms - first < PACKED_TERMS ? m->terms - first : PACKED_TERMS;
        for (size_t word = 0; word < table->words; word++) {
            const fc_word *plane = table->at + word * table->entries;
            gather(plane + offset, m->term_at[role] + first, terms, places, count, plane + ahead,
                   to + (ptrdiff_t)word * stride);
            FC_TRY(spend(j, terms * count));
        }
        for (size_t digit = digits; digit-- > 0;) {
            cut_digit(to, stride, terms * count, table->words, m->cut[role], digit);
            FC_TRY(spend(j, terms));
        }
    }
    return FOURCOLOR_OK;
}

FC_KERNEL_BODY fourcolor_status pack_columns(const fc_matrices *m, size_t offset, size_t first,
                                             fc_word *packed)
{
    job j = {.m = m};
    const uint32_t *places = m->column_at + first;
    const size_t rest = m->columns - first;
    return rest >= FC_TILE_COLUMNS
               ? pack(&j, FC_RIGHT, offset, places, FC_TILE_COLUMNS, offset, packed)
               : pack(&j, FC_RIGHT, offset, places, rest % FC_TILE_COLUMNS, offset, packed);
}

FC_KERNEL_BODY void add_term(real_lanes *sum, const lanes *rows, const fc_word *columns,
                             size_t term, size_t width, adder *add)
{
    const real_lanes both[2] = {(real_lanes)rows[2 * term], (real_lanes)rows[2 * term + 1]};
    UNROLLED for (size_t i = 0; i < 2 * width; i++)
    {
        add(&sum[i], &both[i % 2], columns[term * width + i / 2].real);
    }
}

/*
 * Sets `result` to the bits of start + the sum of the products. A narrow tile would wait for each
 * addition, so it deals a long stream out to several sums.
 */
FC_KERNEL_BODY void sum_products(tile *result, double start, const lanes *rows,
                                 const fc_word *columns, size_t terms, size_t width, adder *add)
{
    const size_t ways = FC_TILE_COLUMNS / width;
    real_lanes sum[2 * FC_TILE_COLUMNS];
    UNROLLED for (size_t i = 0; i < 2 * width * ways; i++)
    {
        sum[i] = (real_lanes){0} + (i < 2 * width ? start : 0);
    }
    size_t term = 0;
    if (ways > 1 && terms >= LONG_STREAM) {
        for (; term + ways <= terms; term += ways) {
            UNROLLED for (size_t way = 0; way < ways; way++)
            {
                add_term(sum + 2 * width * way, rows, columns, term + way, width, add);
            }
        }
        UNROLLED for (size_t i = 2 * width; i < 2 * width * ways; i++)
        {
            sum[i % (2 * width)] += sum[i];
        }
    }
    _Pragma("GCC unroll 2") for (; term < terms; term++)
    {
        add_term(sum, rows, columns, term, width, add);
    }
    UNROLLED for (size_t i = 0; i < 2 * width; i++)
    {
        result->at[i] = (lanes)sum[i];
    }
}

FC_KERNEL_BODY void store(job *j, const tile *t, size_t width, size_t word)
{
    const fc_table *result = j->m->step->result;
    const size_t stride = j->m->column_stride;
    fc_word *to = j->result + word * result->entries;
    lanes seen = {0};
    UNROLLED for (size_t i = 0; i < 2 * width; i++)
    {
        seen |= t->at[i];
    }
    if (result->words - 1 - word < FC_SEEN_WORDS) {
        j->seen[result->words - 1 - word] |= seen;
    }
    if (j->height == FC_TILE_ROWS) {
        UNROLLED for (size_t i = 0; i < 2 * width; i++)
        {
            *(lanes *)(to + i / 2 * stride + i % 2 * LANES) = t->at[i];
        }
        return;
    }
    UNROLLED for (size_t i = 0; i < 2 * width; i++)
    {
        const lanes values = t->at[i];
        for (size_t row = i % 2 * LANES; row < j->height && row < (i % 2 + 1) * LANES; row++) {
            to[i / 2 * stride + row].integer = values[row % LANES];
        }
    }
}

FC_KERNEL_BODY void sum_run(tile *sum, const lanes *rows, const fc_word *columns, size_t terms,
                            size_t width, adder *add)
{
    sum_products(sum, BIAS, rows, columns, terms, width, add);
    UNROLLED for (size_t i = 0; i < 2 * width; i++)
    {
        sum->at[i] ^= BIAS_BITS;
    }
}

/* Sums all products of digits that fall in one place: one stream, as columns start at the top. */
FC_KERNEL_BODY size_t sum_place(const job *j, size_t place, tile *total, size_t width, adder *add)
{
    const fc_matrices *m = j->m;
    const size_t column_digits = m->cut[FC_RIGHT].digits;
    const size_t first = place < column_digits ? 0 : place - column_digits + 1;
    const size_t end = place < m->cut[FC_LEFT].digits ? place + 1 : m->cut[FC_LEFT].digits;
    const size_t terms = (end - first) * m->terms;
    const lanes *rows = j->rows + 2 * first * m->terms;
    const fc_word *columns = j->columns + (column_digits - 1 + first - place) * m->terms * width;
    sum_run(total, rows, columns, terms < m->run ? terms : m->run, width, add);
    for (size_t done = m->run; done < terms; done += m->run) {
        tile sum;
        sum_run(&sum, rows + 2 * done, columns + done * width,
                terms - done < m->run ? terms - done : m->run, width, add);
        UNROLLED for (size_t i = 0; i < 2 * width; i++)
        {
            total->at[i] += sum.at[i];
        }
    }
    return terms;
}

/* A result of one word needs no carries, as no part of it is larger than the whole. */
FC_KERNEL_BODY void short_tile(job *j, size_t width, adder *add)
{
    const fc_matrices *m = j->m;
    tile total = {0};
    for (size_t place = m->cut[FC_LEFT].digits + m->cut[FC_RIGHT].digits - 1; place-- > 0;) {
        tile sum;
        sum_place(j, place, &sum, width, add);
        UNROLLED for (size_t i = 0; i < 2 * width; i++)
        {
            total.at[i] = (total.at[i] << m->place_bits) + sum.at[i];
        }
    }
    store(j, &total, width, 0);
}

/*
 * `low` gathers the next word of the result, and `high` what lies above that word. A place's sum
 * is below 2^63, and is split between the two.
 */
FC_KERNEL_BODY fourcolor_status long_tile(job *j, size_t width, adder *add)
{
    const fc_matrices *m = j->m;
    const size_t places = m->cut[FC_LEFT].digits + m->cut[FC_RIGHT].digits - 1;
    tile low = {0};
    tile high = {0};
    for (size_t word = 0, place = 0, shift = 0; word < m->step->result->words; word++) {
        for (; shift < FC_WORD_BITS && place < places; shift += m->place_bits, place++) {
            tile total;
            FC_TRY(spend(j, sum_place(j, place, &total, width, add)));
            UNROLLED for (size_t i = 0; i < 2 * width; i++)
            {
                low.at[i] += total.at[i] << shift & FC_WORD_MASK;
                high.at[i] += total.at[i] >> (FC_WORD_BITS - shift);
            }
        }
        shift -= FC_WORD_BITS;
        tile finished;
        UNROLLED for (size_t i = 0; i < 2 * width; i++)
        {
            finished.at[i] = low.at[i] & FC_WORD_MASK;
            low.at[i] = high.at[i] + (low.at[i] >> FC_WORD_BITS);
            high.at[i] = (lanes){0};
        }
        store(j, &finished, width, word);
    }
    return FOURCOLOR_OK;
}

FC_KERNEL_BODY fourcolor_status fill_columns(job *j, size_t width, adder *add)
{
    const fc_matrices *m = j->m;
    for (size_t row = 0; row < m->rows; row += FC_TILE_ROWS) {
        j->height = m->rows - row < FC_TILE_ROWS ? m->rows - row : FC_TILE_ROWS;
        if (m->step->shop->arithmetic == FC_REALS) {
            tile sum;
            sum_products(&sum, 0, j->rows, j->columns, m->terms, width, add_plainly);
            store(j, &sum, width, 0);
        } else if (m->step->result->words == 1) {
            short_tile(j, width, add);
        } else {
            FC_TRY(long_tile(j, width, add));
        }
        j->rows += 2 * m->terms * m->cut[FC_LEFT].digits;
        j->result += FC_TILE_ROWS;
    }
    return spend(j, m->terms * m->rows / FC_TILE_ROWS);
}

FC_KERNEL_BODY fourcolor_status multiply(const fc_matrices *m, const fc_block *block, adder *add)
{
    job j = {.m = m};
    for (size_t row = 0; row < m->rows; row += FC_TILE_ROWS) {
        FC_TRY(pack(&j, FC_LEFT, block->rows, m->row_at + row, FC_TILE_ROWS,
                    block->next_rows + m->row_at[row],
                    block->panel + row * m->terms * m->cut[FC_LEFT].digits));
    }
    for (size_t column = 0; column < m->columns; column += FC_TILE_COLUMNS) {
        j.rows = (const lanes *)block->panel;
        j.columns = block->columns + column * m->terms * m->cut[FC_RIGHT].digits;
        j.result = m->step->result->at + block->result + column * m->column_stride;
        const size_t rest = m->columns - column;
        FC_TRY(rest == 1   ? fill_columns(&j, 1, add)
               : rest == 2 ? fill_columns(&j, 2, add)
               : rest == 3 ? fill_columns(&j, 3, add)
                           : fill_columns(&j, FC_TILE_COLUMNS, add));
    }
    for (unsigned i = 0; i < FC_SEEN_WORDS; i++) {
        fc_note_seen(m->step, i, j.seen[i][0] | j.seen[i][1] | j.seen[i][2] | j.seen[i][3]);
    }
    return FOURCOLOR_OK;
}

FC_WIDE_KERNEL fourcolor_status pack_columns_widely(const fc_matrices *m, size_t offset,
                                                    size_t first, fc_word *packed)
{
    return pack_columns(m, offset, first, packed);
}

FC_WIDE_KERNEL fourcolor_status multiply_widely(const fc_matrices *m, const fc_block *block)
{
    return multiply(m, block, add_fused);
}

fourcolor_status fourcolor__pack_columns(const fc_matrices *m, size_t offset, size_t first,
                                         fc_word *packed)
{
    return fc_wide_kernels(m->step->shop->run) ? pack_columns_widely(m, offset, first, packed)
                                               : pack_columns(m, offset, first, packed);
}

fourcolor_status fourcolor__multiply_block(const fc_matrices *m, const fc_block *block)
{
    return fc_wide_kernels(m->step->shop->run) ? multiply_widely(m, block)
                                               : multiply(m, block, add_plainly);
}
