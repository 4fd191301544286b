/* The model of what steps cost, in seconds. Search and forecast share it; no bound rests on it. */
#ifndef FC_COST_H
#define FC_COST_H

#include "exact/network.h"
#include "exact/table.h"

#define FC_WORK_OF_NODE 8e-8
#define FC_WORK_OF_CACHED_WORD 1.5e-9
#define FC_WORK_OF_FAR_WORD 2.8e-9
#define FC_CACHED_WORDS 2e6
#define FC_WORK_OF_PACKED_DIGIT 2e-9
#define FC_WORK_OF_DIGIT_PRODUCT 4.7e-11
#define FC_WORK_OF_SCALED_PRODUCT 4e-9

/* What a request asks of a tree. */
typedef struct fc_purpose {
    fc_arithmetic arithmetic;
    uint32_t first_target, target_count; /* of marginals */
    uint32_t shards;
    double bytes; /* that there are */
} fc_purpose;

/* About how many bits a factor adds to Z. The entries of a table have about the sum over it. */
double fourcolor__factor_bits(const fc_network *network, uint32_t factor);

/*
 * The length of a table's entries, in a measure such that a product takes about the product of two
 * lengths. Half of each open variable's bits came with the table's factors, but it is not summed.
 */
static inline double fc_likely_digits(fc_arithmetic arithmetic, double bits, double log_entries)
{
    return arithmetic == FC_INTEGERS ? fc_max(bits - 0.5 * log_entries, 0) * (1.0 / 26) + 0.5 : 1;
}

typedef struct fc_table_cost {
    double entries, digits;
    double work; /* to write the table and later read it */
} fc_table_cost;

static inline fc_table_cost fc_cost_of_table(double entries, double digits)
{
    const double words = entries * fc_max(0.5 * digits + 0.3, 1);
    const double far = fc_min(words * (1 / FC_CACHED_WORDS), 1);
    const double each =
        FC_WORK_OF_CACHED_WORD + far * (FC_WORK_OF_FAR_WORD - FC_WORK_OF_CACHED_WORD);
    return (fc_table_cost){entries, digits, each * words};
}

/* The smaller operand is packed as a whole. */
static inline double fc_product_work(fc_arithmetic arithmetic, double terms, const fc_table_cost *a,
                                     const fc_table_cost *b)
{
    const double each =
        arithmetic == FC_SCALED ? FC_WORK_OF_SCALED_PRODUCT : FC_WORK_OF_DIGIT_PRODUCT;
    return each * terms * fc_max(a->digits * b->digits, 1) +
           FC_WORK_OF_PACKED_DIGIT * fc_min(a->entries * a->digits, b->entries * b->digits);
}

/* The slices that the work is reckoned by: shards that are left without one save no time. */
static inline double fc_charged_slices(const fc_purpose *purpose, double slices)
{
    return fc_max(slices, purpose->shards > 1 ? 4.0 * purpose->shards : 1);
}

#endif
