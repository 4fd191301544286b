/*
 * Natural numbers of any size. A zeroed fc_natural is 0. Each call allocates from the run and
 * polls it, leaves its target unchanged on failure, and lets the target be an operand too.
 */
#ifndef FC_NATURAL_H
#define FC_NATURAL_H

#include "support/interval.h"
#include "support/run.h"

/* The base is decimal, so that printing takes linear time. */
enum { FC_LIMB_BASE = 1000000000, FC_LIMB_DIGITS = 9, FC_INLINE_LIMBS = 8 };

/* It may be moved by assignment. */
typedef struct fc_natural {
    uint32_t *limbs; /* least first; NULL if they stand in `few` */
    size_t length;   /* 0 for the number 0 */
    uint32_t few[FC_INLINE_LIMBS];
} fc_natural;

void fourcolor__natural_free(fc_run *run, fc_natural *x);
fourcolor_status fourcolor__natural_set(fc_run *run, fc_natural *target, uint64_t value);

/* `value` must be a whole number. */
fourcolor_status fourcolor__natural_set_double(fc_run *run, fc_natural *target, double value);

fourcolor_status fourcolor__natural_add(fc_run *run, fc_natural *target, const fc_natural *a,
                                        const fc_natural *b);
fourcolor_status fourcolor__natural_multiply(fc_run *run, fc_natural *target, const fc_natural *a,
                                             const fc_natural *b);
fourcolor_status fourcolor__natural_power(fc_run *run, fc_natural *target, const fc_natural *base,
                                          uint64_t exponent);

/* The work, in seconds, of building a number of this many decimal digits by multiplications. */
double fourcolor__natural_work(double digits);

/* [-inf, -inf] for 0. */
fc_interval fourcolor__natural_ln(const fc_natural *x);

/* Decimal text. `text` needs room for fourcolor__natural_digits(x) + 1 bytes. */
size_t fourcolor__natural_digits(const fc_natural *x);
void fourcolor__natural_write(const fc_natural *x, char *text);

/* `text` must be all digits. */
fourcolor_status fourcolor__natural_read(fc_run *run, fc_natural *target, const char *text,
                                         size_t length);

#endif
