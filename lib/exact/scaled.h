/* Non-negative reals with an exponent of their own, which neither overflow nor underflow. */
#ifndef FC_SCALED_H
#define FC_SCALED_H

#include <stdint.h>
#include <string.h>

/* mantissa * 2^exponent, with the mantissa 0 or in [1, 2). */
typedef struct fc_scaled {
    double mantissa;
    int64_t exponent;
} fc_scaled;

enum { FC_FRACTION_BITS = 52, FC_EXPONENT_BIAS = 1023 };

/* The exponent must be that of a normal double. */
static inline double fc_power_of_two(int64_t exponent)
{
    const uint64_t bits = (uint64_t)(exponent + FC_EXPONENT_BIAS) << FC_FRACTION_BITS;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* x * 2^exponent, exactly. It reads the bits, which denormals-are-zero cannot hide. */
static inline fc_scaled fc_scale(double x, int64_t exponent)
{
    const uint64_t fraction = (UINT64_C(1) << FC_FRACTION_BITS) - 1;
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    if (bits <= fraction) {
        if (bits == 0) {
            return (fc_scaled){0, 0};
        }
        x = (double)bits;
        memcpy(&bits, &x, sizeof bits);
        exponent += 1 - FC_EXPONENT_BIAS - FC_FRACTION_BITS;
    }
    exponent += (int64_t)(bits >> FC_FRACTION_BITS) - FC_EXPONENT_BIAS;
    bits = (bits & fraction) | (uint64_t)FC_EXPONENT_BIAS << FC_FRACTION_BITS;
    memcpy(&x, &bits, sizeof x);
    return (fc_scaled){x, exponent};
}

/* A product or a sum is one rounding. */
static inline fc_scaled fc_scaled_product(fc_scaled a, fc_scaled b)
{
    return fc_scale(a.mantissa * b.mantissa, a.exponent + b.exponent);
}

static inline fc_scaled fc_scaled_sum(fc_scaled a, fc_scaled b)
{
    if (a.mantissa == 0 || b.mantissa == 0) {
        return a.mantissa == 0 ? b : a;
    }
    const fc_scaled larger = a.exponent > b.exponent ? a : b;
    const fc_scaled smaller = a.exponent > b.exponent ? b : a;
    const int64_t gap = larger.exponent - smaller.exponent;
    /* To drop so small a term errs by less than a rounding may. */
    return gap > 64 ? larger
                    : fc_scale(larger.mantissa + smaller.mantissa * fc_power_of_two(-gap),
                               larger.exponent);
}

#endif
