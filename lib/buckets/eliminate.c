#include "buckets/eliminate.h"

#include "support/jobs.h"

#include <string.h>

/* Above this, a sum loses far less than one rounding to any underflow in it. */
static const double LEAST_SUM = 0x1p-200;

_Alignas(32) static const double UNLIKE_COLORS[4] = {0, 1, 1, 1};
_Alignas(32) static const double NOT_BOTH_OCCUPIED[4] = {1, 1, 1, 0};

enum { CHUNK_BYTES = 1 << 16 };

/* A function of some sites' states. It waits in the bucket of the first. */
typedef struct factor {
    struct factor *next;
    uint32_t later; /* the number of the others */
    uint32_t scope[FC_MOST_SCOPE];
    _Alignas(64) double cells[];
} factor;

typedef struct chunk {
    _Alignas(64) struct chunk *older;
} chunk;

/* One end of the interval. Z is bounded by 2^exponent times the sum over the waiting factors. */
typedef struct side {
    _Alignas(64) fc_run *run;
    const fc_schedule *schedule;
    bool is_upper, has_underflow;
    factor **waiting;                 /* by turn */
    factor *spare[FC_MOST_SCOPE + 1]; /* by their later sites */
    chunk *chunks;
    char *room;
    size_t room_bytes;
    fc_product constants;
    int64_t exponent, roundings;
    size_t unpolled_cells;
} side;

/* Memory is never given back early, so whether both sides fit is the same on any threads. */
static factor *new_factor(side *work, unsigned later)
{
    factor *made = work->spare[later];
    if (made) {
        work->spare[later] = made->next;
        return made;
    }
    const unsigned bits = fc_table_bits(work->schedule, later);
    const size_t bytes =
        sizeof *made +
        sizeof(double) * fc_cell_count(bits > FC_LEAST_PRODUCT_BITS ? bits : FC_LEAST_PRODUCT_BITS);
    if (bytes > work->room_bytes) {
        const size_t room = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        chunk *fresh = fourcolor__allocate(&work->run->memory, 1, sizeof *fresh + room);
        if (!fresh) {
            return NULL;
        }
        fresh->older = work->chunks;
        work->chunks = fresh;
        work->room = (char *)(fresh + 1);
        work->room_bytes = room;
    }
    made = (factor *)work->room;
    work->room += bytes;
    work->room_bytes -= bytes;
    made->later = later;
    return made;
}

static void recycle(side *work, factor *used)
{
    used->next = work->spare[used->later];
    work->spare[used->later] = used;
}

static void take_constant(side *work, double value)
{
    work->has_underflow |= !(value >= LEAST_SUM);
    fourcolor__product_times(&work->constants, fc_point(fc_max(value, LEAST_SUM)));
}

/* A factor on one colour is a constant, and too many of those in one bucket would underflow. */
static void put_in_bucket(side *work, factor *made, const uint32_t *scope)
{
    if (made->later == 0 && fc_has_colors(work->schedule)) {
        take_constant(work, made->cells[0]);
        recycle(work, made);
        return;
    }
    memcpy(made->scope, scope + 1, made->later * sizeof *scope);
    made->next = work->waiting[scope[0]];
    work->waiting[scope[0]] = made;
}

/* Sums a factor over its first site. With `divides`, the quotient by that sum is left in it. */
static fourcolor_status sum_out(side *work, factor *whole, bool divides)
{
    factor *sum = new_factor(work, whole->later - 1);
    if (!sum) {
        return fc_memory_failure(&work->run->memory);
    }
    const unsigned bits = fc_table_bits(work->schedule, whole->later);
    const fc_interval range = fourcolor__cells_sum_out(
        work->run, whole->cells, bits, fc_has_colors(work->schedule), divides, sum->cells);
    work->has_underflow |= !(range.lo >= LEAST_SUM);
    int exponent;
    (void)frexp(fc_max(range.hi, LEAST_SUM), &exponent);
    fourcolor__cells_scale(work->run, sum->cells, fc_table_bits(work->schedule, sum->later),
                           ldexp(1, -exponent));
    work->exponent += exponent;
    work->roundings += 3;
    put_in_bucket(work, sum, whole->scope);
    work->unpolled_cells += fc_cell_count(bits);
    if (work->unpolled_cells < 1 << 18) {
        return FOURCOLOR_OK;
    }
    work->unpolled_cells = 0;
    return fourcolor__poll(work->run);
}

/* In a table on one site and `later` more: the bits of the later site with this index. */
static uint32_t bits_of(const side *work, unsigned later, unsigned index)
{
    const unsigned after = later - 1 - index;
    return fc_has_colors(work->schedule) ? UINT32_C(3) << 2 * after : UINT32_C(1) << after;
}

static uint32_t first_bits(const side *work, unsigned later)
{
    return fc_has_colors(work->schedule) ? 0 : UINT32_C(1) << later;
}

/* Splits off what the factor says of sites outside the bucket's scope, and leaves the rest. */
static fourcolor_status fit_to_scope(side *work, const fc_bucket *bucket, factor *part,
                                     fc_operand *operand)
{
    *operand = (fc_operand){part->cells, first_bits(work, bucket->size)};
    uint32_t outside = 0;
    for (unsigned index = 0, at = 0; index < part->later; index++) {
        while (at < bucket->size && bucket->scope[at] < part->scope[index]) {
            at++;
        }
        if (at < bucket->size && bucket->scope[at] == part->scope[index]) {
            operand->bits |= bits_of(work, bucket->size, at);
        } else {
            outside |= bits_of(work, part->later, index);
        }
    }
    if (outside != 0) {
        FC_TRY(sum_out(work, part, true));
        fourcolor__cells_fold(work->run, part->cells, fc_table_bits(work->schedule, part->later),
                              outside, work->is_upper);
    }
    return FOURCOLOR_OK;
}

typedef struct multiplication {
    fc_operand operands[FC_MOST_OPERANDS];
    unsigned count, bits;
    double *product;
} multiplication;

static fourcolor_status multiply_by(fc_run *run, multiplication *all, fc_operand operand)
{
    if (all->count == FC_MOST_OPERANDS) {
        FC_TRY(fourcolor__cells_multiply(run, all->operands, all->count, all->bits, all->product));
        all->operands[0] = (fc_operand){all->product, (UINT32_C(1) << all->bits) - 1};
        all->count = 1;
    }
    all->operands[all->count++] = operand;
    return FOURCOLOR_OK;
}

static fourcolor_status multiply_bucket(side *work, uint32_t turn, factor *product)
{
    const fc_schedule *schedule = work->schedule;
    const fc_bucket *bucket = &schedule->buckets[turn];
    const uint32_t first = first_bits(work, bucket->size);
    multiplication all = {.bits = fc_table_bits(schedule, bucket->size), .product = product->cells};
    _Alignas(32) double own[4] = {1, schedule->activity};
    if (bucket->missing != 0) {
        for (unsigned color = 0; color < 4; color++) {
            own[color] = !(bucket->missing >> color & 1);
        }
        all.operands[all.count++] =
            (fc_operand){own, bits_of(work, bucket->size, bucket->size - 1U)};
    } else if (!fc_has_colors(schedule) && schedule->activity != 1) {
        all.operands[all.count++] = (fc_operand){own, first}; /* first, so that it is exact */
    }
    const double *edge = fc_has_colors(schedule) ? UNLIKE_COLORS : NOT_BOTH_OCCUPIED;
    for (unsigned at = 0; at < bucket->size; at++) {
        if (bucket->edges >> at & 1) {
            FC_TRY(multiply_by(work->run, &all,
                               (fc_operand){edge, first | bits_of(work, bucket->size, at)}));
        }
    }
    for (factor *part = work->waiting[turn]; part; part = part->next) {
        fc_operand operand;
        FC_TRY(fit_to_scope(work, bucket, part, &operand));
        FC_TRY(multiply_by(work->run, &all, operand));
        work->roundings++;
    }
    return fourcolor__cells_multiply(work->run, all.operands, all.count, all.bits, all.product);
}

static fourcolor_status empty_bucket(side *work, uint32_t turn)
{
    const fc_bucket *bucket = &work->schedule->buckets[turn];
    factor *product = new_factor(work, bucket->size);
    if (!product) {
        return fc_memory_failure(&work->run->memory);
    }
    memcpy(product->scope, bucket->scope, sizeof product->scope);
    FC_TRY(multiply_bucket(work, turn, product));
    while (work->waiting[turn]) {
        factor *used = work->waiting[turn];
        work->waiting[turn] = used->next;
        recycle(work, used);
    }
    if (bucket->size > 0) {
        FC_TRY(sum_out(work, product, false));
    } else {
        const double *cells = product->cells;
        take_constant(work, fc_has_colors(work->schedule) ? 4 * cells[0] : cells[0] + cells[1]);
        work->roundings++;
    }
    recycle(work, product);
    return FOURCOLOR_OK;
}

typedef struct both_sides {
    side sides[2];
    fc_interval *ln;
} both_sides;

static fourcolor_status side_job(void *context, size_t job, unsigned worker)
{
    (void)worker;
    both_sides *both = context;
    side *work = &both->sides[job];
    const uint32_t count = work->schedule->count;
    work->waiting = fourcolor__allocate(&work->run->memory, count, sizeof(factor *));
    if (!work->waiting) {
        return fc_memory_failure(&work->run->memory);
    }
    FC_TRY(fourcolor__fill(work->run, work->waiting, 0, count * sizeof(factor *)));
    for (uint32_t turn = 0; turn < count; turn++) {
        FC_TRY(empty_bucket(work, turn));
        FC_TRY(fc_poll_at(work->run, 8 * (size_t)turn + 7));
        if (work->has_underflow) {
            return FOURCOLOR_OK;
        }
    }
    const double error = 2 * FC_ROUNDOFF * (double)work->roundings;
    const fc_interval ln = fc_add(fc_add(fourcolor__product_ln(&work->constants),
                                         fourcolor__ln_scaled(fc_point(1), work->exponent)),
                                  (fc_interval){-error, error});
    if (work->is_upper) {
        both->ln->hi = ln.hi;
    } else {
        both->ln->lo = ln.lo;
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__eliminate(fc_run *run, const fc_schedule *schedule, fc_interval *ln)
{
    /* Each colouring comes once for each colour of the reference. */
    const side lower = {.run = run,
                        .schedule = schedule,
                        .constants = FC_EMPTY_PRODUCT,
                        .exponent = schedule->has_reference ? -2 : 0};
    both_sides both = {{lower, lower}, ln};
    both.sides[1].is_upper = true;
    *ln = (fc_interval){-INFINITY, INFINITY};
    const fourcolor_status status = fourcolor__run_jobs(run, run->threads, 2, side_job, &both);
    /* Which side runs out of memory depends on the threads, and the run goes on. */
    if (status == FOURCOLOR_MEMORY_LIMIT) {
        *ln = (fc_interval){-INFINITY, INFINITY};
    }
    for (side *work = both.sides; work < both.sides + 2; work++) {
        fourcolor__release(&run->memory, work->waiting);
        while (work->chunks) {
            chunk *newest = work->chunks;
            work->chunks = newest->older;
            fourcolor__release(&run->memory, newest);
        }
    }
    return status;
}
