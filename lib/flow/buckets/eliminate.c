#include "flow/buckets/eliminate.h"

#include "support/jobs.h"

#include <string.h>

/* Above this, a sum loses far less than one rounding to any underflow in it. */
static const double LEAST_SUM = 0x1p-200;

_Alignas(32) static const double EDGE[4] = {0, 1, 1, 1};

enum { CHUNK_BYTES = 1 << 16 };

/*
 * A function of some vertices' colours that adding one colour to all of them leaves unchanged. It
 * waits in the bucket of the first, which has colour 0, and has an axis for each of the others.
 */
typedef struct factor {
    struct factor *next;
    uint32_t axes;
    uint32_t scope[FC_MOST_AXES];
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
    factor **waiting;                /* by turn */
    factor *spare[FC_MOST_AXES + 1]; /* by axes */
    chunk *chunks;
    char *room;
    size_t room_bytes;
    fc_product constants;
    int64_t exponent, roundings;
    size_t unpolled_cells;
} side;

/* Memory is never given back early, so whether both sides fit is the same on any threads. */
static factor *new_factor(side *work, unsigned axes)
{
    factor *made = work->spare[axes];
    if (made) {
        work->spare[axes] = made->next;
        return made;
    }
    const size_t bytes = sizeof *made + fc_cell_count(axes < 2 ? 2 : axes) * sizeof(double);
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
    made->axes = axes;
    return made;
}

static void recycle(side *work, factor *used)
{
    used->next = work->spare[used->axes];
    work->spare[used->axes] = used;
}

static void take_constant(side *work, double value)
{
    work->has_underflow |= !(value >= LEAST_SUM);
    fourcolor__product_times(&work->constants, fc_point(fc_max(value, LEAST_SUM)));
}

/* A factor on one vertex is a constant, and too many of those in one bucket would underflow. */
static void put_in_bucket(side *work, factor *made, const uint32_t *scope)
{
    if (made->axes == 0) {
        take_constant(work, made->cells[0]);
        recycle(work, made);
        return;
    }
    memcpy(made->scope, scope + 1, made->axes * sizeof *scope);
    made->next = work->waiting[scope[0]];
    work->waiting[scope[0]] = made;
}

/* Sums a factor over its first vertex. With `divides`, the quotient by that sum is left in it. */
static fourcolor_status sum_out(side *work, factor *whole, bool divides)
{
    factor *sum = new_factor(work, whole->axes - 1);
    if (!sum) {
        return fc_memory_failure(&work->run->memory);
    }
    const fc_interval range =
        fourcolor__cells_sum_out(work->run, whole->cells, whole->axes, divides, sum->cells);
    work->has_underflow |= !(range.lo >= LEAST_SUM);
    int exponent;
    (void)frexp(fc_max(range.hi, LEAST_SUM), &exponent);
    fourcolor__cells_scale(work->run, sum->cells, sum->axes, ldexp(1, -exponent));
    work->exponent += exponent;
    work->roundings += 3;
    put_in_bucket(work, sum, whole->scope);
    work->unpolled_cells += fc_cell_count(whole->axes);
    if (work->unpolled_cells < 1 << 18) {
        return FOURCOLOR_OK;
    }
    work->unpolled_cells = 0;
    return fourcolor__poll(work->run);
}

/* Splits off what the factor says of vertices outside the bucket's scope, and leaves the rest. */
static fourcolor_status fit_to_scope(side *work, const fc_bucket *bucket, factor *part,
                                     fc_operand *operand)
{
    *operand = (fc_operand){part->cells, 0};
    unsigned outside = 0;
    for (unsigned axis = 0, at = 0; axis < part->axes; axis++) {
        while (at < bucket->size && bucket->scope[at] < part->scope[axis]) {
            at++;
        }
        if (at < bucket->size && bucket->scope[at] == part->scope[axis]) {
            operand->axes |= 1U << (bucket->size - 1 - at);
        } else {
            outside |= 1U << (part->axes - 1 - axis);
        }
    }
    if (outside != 0) {
        FC_TRY(sum_out(work, part, true));
        fourcolor__cells_fold(work->run, part->cells, part->axes, outside, work->is_upper);
    }
    return FOURCOLOR_OK;
}

static fourcolor_status multiply_bucket(side *work, uint32_t turn, factor *product)
{
    const fc_bucket *bucket = &work->schedule->buckets[turn];
    fc_operand operands[FC_MOST_OPERANDS];
    unsigned count = 0;
    for (unsigned at = 0; at < bucket->size; at++) {
        if (bucket->edges >> at & 1) {
            operands[count++] = (fc_operand){EDGE, 1U << (bucket->size - 1 - at)};
        }
    }
    _Alignas(32) double list[4];
    for (unsigned color = 0; color < 4; color++) {
        list[color] = !(bucket->missing >> color & 1);
    }
    if (bucket->missing != 0) {
        operands[count++] = (fc_operand){list, 1};
    }
    for (factor *part = work->waiting[turn]; part; part = part->next) {
        if (count == FC_MOST_OPERANDS) {
            FC_TRY(fourcolor__cells_multiply(work->run, operands, count, bucket->size,
                                             product->cells));
            operands[0] = (fc_operand){product->cells, (1U << bucket->size) - 1};
            count = 1;
        }
        FC_TRY(fit_to_scope(work, bucket, part, &operands[count++]));
        work->roundings++;
    }
    return fourcolor__cells_multiply(work->run, operands, count, bucket->size, product->cells);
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
        take_constant(work, 4 * product->cells[0]);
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
