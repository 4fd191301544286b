#include "exact/step.h"

#include "support/jobs.h"
#include "support/kernel.h"

enum { LISTED = 256, TERMS_OF_JOB = 1 << 17 };

/* 64 bits hold a carry and MOST_ROWS products of halves of words. */
enum { HALF_BITS = FC_WORD_BITS / 2, MOST_ROWS = 255 };
static const uint64_t HALF_MASK = (UINT64_C(1) << HALF_BITS) - 1;

/* The offsets in both operands along the fastest axes. A cursor walks the rest. */
typedef struct listing {
    unsigned axes;
    size_t size;
    uint32_t left[LISTED], right[LISTED];
} listing;

typedef struct direct {
    const fc_step *step;
    listing kept, summed;
    size_t blocks, blocks_of_job; /* a block is the entries of one listing */
} direct;

typedef struct worker {
    fc_cursor kept, summed;
    fc_word *panel;
    uint64_t seen[FC_SEEN_WORDS];
    size_t terms; /* since the last poll */
} worker;

static void list_fastest(const fc_axes *axes, listing *list)
{
    size_t size = 1;
    unsigned count = 0;
    list->left[0] = 0;
    list->right[0] = 0;
    for (; count < axes->count && size * axes->axis[count].size <= LISTED; count++) {
        const fc_axis axis = axes->axis[count];
        uint32_t *left = list->left + size;
        uint32_t *right = list->right + size;
        for (uint32_t place = 1; place < axis.size; place++) {
            for (size_t i = 0; i < size; i++) {
                *left++ = list->left[i] + place * axis.stride[FC_LEFT];
                *right++ = list->right[i] + place * axis.stride[FC_RIGHT];
            }
        }
        size *= axis.size;
    }
    list->axes = count;
    list->size = size;
}

static inline fourcolor_status spend(const direct *d, worker *w, size_t terms)
{
    w->terms += terms;
    if (w->terms < TERMS_OF_JOB) {
        return FOURCOLOR_OK;
    }
    w->terms = 0;
    return fourcolor__poll(d->step->shop->run);
}

static inline size_t offset_of(const worker *w, unsigned role)
{
    return w->kept.offset[role] + w->summed.offset[role];
}

/* Adds the listed terms to a block whose entries, like the operands', are single words. */
FC_KERNEL_BODY void add_words(const direct *d, worker *w, size_t terms, bool real, bool first)
{
    const fc_word *left = d->step->operand[FC_LEFT]->at + offset_of(w, FC_LEFT);
    const fc_word *right = d->step->operand[FC_RIGHT]->at + offset_of(w, FC_RIGHT);
    fc_word *restrict result = d->step->result->at + w->kept.offset[FC_RESULT];
    uint64_t seen = 0;
    for (size_t i = 0, size = d->kept.size; i < size; i++) {
        const fc_word *a = left + d->kept.left[i];
        const fc_word *b = right + d->kept.right[i];
        fc_word sum = first ? (fc_word){0} : result[i];
        for (size_t k = 0; k < terms; k++) {
            if (real) {
                sum.real += a[d->summed.left[k]].real * b[d->summed.right[k]].real;
            } else {
                sum.integer += a[d->summed.left[k]].integer * b[d->summed.right[k]].integer;
            }
        }
        result[i] = sum;
        seen |= sum.integer;
    }
    w->seen[0] |= seen;
}

FC_KERNEL_BODY fourcolor_status fill_words(const direct *d, worker *w, bool real)
{
    /* The commonest sums are so short that the loop over them would cost the most. */
    switch (d->summed.axes == d->step->summed.count ? d->summed.size : 0) {
    case 1:
        add_words(d, w, 1, real, true);
        return FOURCOLOR_OK;
    case 2:
        add_words(d, w, 2, real, true);
        return FOURCOLOR_OK;
    case 3:
        add_words(d, w, 3, real, true);
        return FOURCOLOR_OK;
    case 4:
        add_words(d, w, 4, real, true);
        return FOURCOLOR_OK;
    default:
        add_words(d, w, d->summed.size, real, true);
    }
    while (fc_advance(&w->summed)) {
        FC_TRY(spend(d, w, d->kept.size * d->summed.size));
        add_words(d, w, d->summed.size, real, false);
    }
    return FOURCOLOR_OK;
}

static fourcolor_status fill_scaled(const direct *d, worker *w, size_t i, fc_word *entry)
{
    fc_scaled sum = {0, 0};
    do {
        FC_TRY(spend(d, w, d->summed.size));
        const size_t left = offset_of(w, FC_LEFT) + d->kept.left[i];
        const size_t right = offset_of(w, FC_RIGHT) + d->kept.right[i];
        for (size_t k = 0; k < d->summed.size; k++) {
            const fc_scaled a = fc_scaled_entry(d->step->operand[0], left + d->summed.left[k]);
            const fc_scaled b = fc_scaled_entry(d->step->operand[1], right + d->summed.right[k]);
            sum = fc_scaled_sum(sum, fc_scaled_product(a, b));
        }
    } while (fc_advance(&w->summed));
    entry[0].real = sum.mantissa;
    entry[d->step->result->entries].exponent = sum.exponent;
    return FOURCOLOR_OK;
}

/* A sum of products of long integers, with a column for each half word and the carries put off. */
typedef struct long_sum {
    fc_word *columns;
    size_t size;
    unsigned rows; /* added since the last carry */
} long_sum;

static inline void carry(long_sum *sum)
{
    uint64_t carried = 0;
    for (size_t i = 0; i < sum->size; i++) {
        carried += sum->columns[i].integer;
        sum->columns[i].integer = carried & HALF_MASK;
        carried >>= HALF_BITS;
    }
    sum->rows = 0;
}

/* Adds x * y, where `a` and `b` are their tables. It takes two rows for each word of y. */
static inline fourcolor_status add_long_product(const direct *d, worker *w, long_sum *sum,
                                                const fc_table *a, const fc_word *x,
                                                const fc_table *b, const fc_word *y)
{
    const size_t words = a->words;
    const size_t stride = a->entries;
    for (size_t j = 0; j < b->words; j++) {
        FC_TRY(spend(d, w, words));
        if (sum->rows + 2 > MOST_ROWS) {
            carry(sum);
        }
        sum->rows += 2;
        const uint64_t low = y[j * b->entries].integer & HALF_MASK;
        const uint64_t high = y[j * b->entries].integer >> HALF_BITS;
        fc_word *restrict column = sum->columns + 2 * j;
        uint64_t upper = 0;
        for (size_t i = 0; i < words; i++, column += 2) {
            const uint64_t word = x[i * stride].integer;
            column[0].integer += (word & HALF_MASK) * low + upper;
            column[1].integer += (word & HALF_MASK) * high + (word >> HALF_BITS) * low;
            upper = (word >> HALF_BITS) * high;
        }
        column->integer += upper;
    }
    return FOURCOLOR_OK;
}

static fourcolor_status fill_long(const direct *d, worker *w, size_t i, fc_word *entry)
{
    const fc_table a = *d->step->operand[FC_LEFT];
    const fc_table b = *d->step->operand[FC_RIGHT];
    const fc_table *result = d->step->result;
    long_sum sum = {w->panel, 2 * (a.words + b.words + 1), 0};
    memset(sum.columns, 0, sum.size * sizeof *sum.columns);
    do {
        const fc_word *left = a.at + offset_of(w, FC_LEFT) + d->kept.left[i];
        const fc_word *right = b.at + offset_of(w, FC_RIGHT) + d->kept.right[i];
        for (size_t k = 0; k < d->summed.size; k++) {
            const fc_word *x = left + d->summed.left[k];
            const fc_word *y = right + d->summed.right[k];
            FC_TRY(a.words >= b.words ? add_long_product(d, w, &sum, &a, x, &b, y)
                                      : add_long_product(d, w, &sum, &b, y, &a, x));
        }
    } while (fc_advance(&w->summed));
    carry(&sum);
    for (size_t j = 0; j < result->words; j++) {
        const uint64_t word = sum.columns[2 * j].integer | sum.columns[2 * j + 1].integer
                                                               << HALF_BITS;
        entry[j * result->entries].integer = word;
        if (result->words - 1 - j < FC_SEEN_WORDS) {
            w->seen[result->words - 1 - j] |= word;
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status fill_block(const direct *d, worker *w)
{
    const fc_step *step = d->step;
    const fc_table *result = step->result;
    const fc_arithmetic arithmetic = step->shop->arithmetic;
    if (result->words == 1 && step->operand[0]->words == 1 && step->operand[1]->words == 1) {
        return arithmetic == FC_REALS ? fill_words(d, w, true) : fill_words(d, w, false);
    }
    for (size_t i = 0; i < d->kept.size; i++) {
        fc_word *entry = result->at + w->kept.offset[FC_RESULT] + i;
        FC_TRY(arithmetic == FC_SCALED ? fill_scaled(d, w, i, entry) : fill_long(d, w, i, entry));
    }
    return FOURCOLOR_OK;
}

static fourcolor_status fill_blocks(void *context, size_t job, unsigned worker_number)
{
    const direct *d = context;
    const fc_workshop *shop = d->step->shop;
    worker w;
    w.panel = shop->panels + worker_number * shop->panel_words;
    w.terms = 0;
    memset(w.seen, 0, sizeof w.seen);
    fc_seek(&w.kept, &d->step->kept, d->kept.axes, job * d->blocks_of_job);
    fc_seek(&w.summed, &d->step->summed, d->summed.axes, 0);
    size_t blocks = d->blocks_of_job;
    do {
        FC_TRY(fill_block(d, &w));
    } while (--blocks > 0 && fc_advance(&w.kept));
    for (unsigned i = 0; i < FC_SEEN_WORDS; i++) {
        fc_note_seen(d->step, i, w.seen[i]);
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__multiply_directly(const fc_step *step)
{
    direct d;
    d.step = step;
    list_fastest(&step->kept, &d.kept);
    list_fastest(&step->summed, &d.summed);
    if (d.kept.axes == step->kept.count) {
        d.blocks_of_job = 1;
        return fill_blocks(&d, 0, 0);
    }
    d.blocks = step->kept.size / d.kept.size;
    d.blocks_of_job = TERMS_OF_JOB / d.kept.size / step->summed.size / step->result->words + 1;
    return fourcolor__run_jobs(step->shop->run, step->shop->workers,
                               (d.blocks - 1) / d.blocks_of_job + 1, fill_blocks, &d);
}
