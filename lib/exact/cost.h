/* The model of what steps cost, in seconds. Search and forecast share it; no bound rests on it. */
#ifndef FC_COST_H
#define FC_COST_H

#include "exact/network.h"
#include "exact/table.h"

#define FC_WORK_OF_NODE 8e-8
#define FC_WORK_OF_WORD 1.6e-9
#define FC_WORK_OF_DIGIT_PRODUCT 5e-11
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

/* Half of each open variable's bits were counted with the table's factors, but it is not summed. */
static inline double fc_likely_digits(fc_arithmetic arithmetic, double bits, double log_entries)
{
    const double digits = (bits - 0.5 * log_entries) * (1.0 / FC_DIGIT_BITS) + 0.6;
    return arithmetic == FC_INTEGERS ? fc_max(digits, 1) : 1;
}

/* To write a table and later read it. */
static inline double fc_table_work(double entries, double digits)
{
    return FC_WORK_OF_WORD * entries * (0.5 + 0.5 * digits);
}

static inline double fc_product_work(fc_arithmetic arithmetic, double terms, double left_digits,
                                     double right_digits)
{
    return (arithmetic == FC_SCALED ? FC_WORK_OF_SCALED_PRODUCT : FC_WORK_OF_DIGIT_PRODUCT) *
           terms * left_digits * right_digits;
}

/* The slices that the work is reckoned by: shards that are left without one save no time. */
static inline double fc_charged_slices(const fc_purpose *purpose, double slices)
{
    return fc_max(slices, purpose->shards > 1 ? 4.0 * purpose->shards : 1);
}

#endif
