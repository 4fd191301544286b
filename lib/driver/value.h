/* Counts and their products: an interval always, and the integer where it is known. */
#ifndef FC_VALUE_H
#define FC_VALUE_H

#include "model/factor.h"
#include "model/method.h"

static inline bool fc_is_zero(fc_interval ln)
{
    return ln.hi == -INFINITY;
}

/* A sum of many logarithms, added pairwise so that rounding grows with the log of their number. */
typedef struct fc_ln_sum {
    fc_interval partial[40]; /* entry k holds 2^k terms, if bit k of `count` is set */
    uint64_t count;
    double estimate;
    bool is_zero;
} fc_ln_sum;

void fourcolor__ln_sum_start(fc_ln_sum *sum);
void fourcolor__ln_sum_add(fc_ln_sum *sum, fc_interval ln, double estimate);

/* Sets the answer's ln and estimate. */
void fourcolor__ln_sum_total(const fc_ln_sum *sum, fc_answer *total);

/* A product of many integers, multiplied in pairs of like size. Zero it to start, and free it. */
typedef struct fc_integer_product {
    fc_natural stack[48];
    unsigned height;
} fc_integer_product;

fourcolor_status fourcolor__integers_times(fc_run *run, fc_integer_product *product,
                                           const fc_natural *factor);
fourcolor_status fourcolor__integers_times_power(fc_run *run, fc_integer_product *product,
                                                 const fc_rules *rules, fc_power power);

/* Moves the product into `total`, which must hold nothing. */
fourcolor_status fourcolor__integers_total(fc_run *run, fc_integer_product *product,
                                           fc_natural *total);
void fourcolor__integers_free(fc_run *run, fc_integer_product *product);

#endif
