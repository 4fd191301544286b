/* The entry of the tables for two corners (docs/flow-tables.md). */
#ifndef FC_FLOW_PAIR_H
#define FC_FLOW_PAIR_H

#include "support/interval.h"

#include <string.h>

/*
 * Three floats in 32 bits, rounded upward: bounds on being joined by an even path, by an odd one
 * and by either. They are E, O and K, or with `by_parity` K+, K- and G.
 */
typedef uint32_t fc_pair;

/* A field has 5 bits of exponent, and `digits` of mantissa. */
typedef struct fc_field {
    int shift, digits;
} fc_field;

#define FC_EVEN ((fc_field){22, 5})
#define FC_ODD ((fc_field){11, 6})
#define FC_EITHER ((fc_field){0, 6})

enum { FC_PAIR_BIAS = 96 << 23, FC_FLOAT_DIGITS = 23 };

static inline fc_pair fc_field_bits(fc_field field)
{
    return ((UINT32_C(32) << field.digits) - 1) << field.shift;
}

static inline float fc_pair_field(fc_pair pair, fc_field field)
{
    const uint32_t code = (pair & fc_field_bits(field)) >> field.shift;
    const uint32_t bits = (code << (FC_FLOAT_DIGITS - field.digits)) + FC_PAIR_BIAS;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float fc_pair_even(fc_pair pair)
{
    return fc_pair_field(pair, FC_EVEN);
}

static inline float fc_pair_odd(fc_pair pair)
{
    return fc_pair_field(pair, FC_ODD);
}

static inline float fc_pair_either(fc_pair pair)
{
    return fc_pair_field(pair, FC_EITHER);
}

/* Of the two bounds on being joined, one is G. The smaller serves as K. */
static inline double fc_pair_paths(fc_pair pair)
{
    return fc_max((double)fc_pair_even(pair) + fc_pair_odd(pair), fc_pair_either(pair));
}

static inline double fc_pair_kempe(fc_pair pair)
{
    return fc_min((double)fc_pair_even(pair) + fc_pair_odd(pair), fc_pair_either(pair));
}

static inline fc_pair fc_smaller_field(fc_pair a, fc_pair b, fc_field field)
{
    const fc_pair bits = fc_field_bits(field);
    return (a & bits) < (b & bits) ? a & bits : b & bits;
}

static inline fc_pair fc_tighter_pair(fc_pair a, fc_pair b)
{
    return fc_smaller_field(a, b, FC_EVEN) | fc_smaller_field(a, b, FC_ODD) |
           fc_smaller_field(a, b, FC_EITHER);
}

#endif
