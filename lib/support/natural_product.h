/* The product of two strings of limbs, for natural.c. */
#ifndef FC_NATURAL_PRODUCT_H
#define FC_NATURAL_PRODUCT_H

#include "support/natural.h"

typedef struct fc_limbs {
    const uint32_t *at;
    size_t length;
} fc_limbs;

/* Adds a * b to `sum`, which has room for a.length + b.length limbs and for the result. */
fourcolor_status fourcolor__add_product(fc_run *run, uint32_t *sum, fc_limbs a, fc_limbs b);

#endif
