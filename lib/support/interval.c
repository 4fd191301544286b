#include "support/interval.h"

#include <string.h>

static const fc_interval LN_2 = {0x1.62e42fefa39efp-1, 0x1.62e42fefa39f0p-1};

enum { LN_TERMS = 11, EXP_TERMS = 18, MANTISSA_BITS = 52, EXPONENT_BIAS = 1023 };

/* x = mantissa * 2^exponent, from the bits, which flush-to-zero cannot hide. x is positive. */
static double split(double x, int64_t *exponent)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    const uint64_t implicit_one = UINT64_C(1) << MANTISSA_BITS;
    const int64_t biased = (int64_t)(bits >> MANTISSA_BITS);
    const uint64_t digits = (bits & (implicit_one - 1)) | (biased ? implicit_one : 0);
    int shift;
    const double mantissa = frexp((double)digits, &shift);
    *exponent = (biased ? biased : 1) - EXPONENT_BIAS - MANTISSA_BITS + shift;
    return mantissa;
}

static bool is_positive(double x)
{
    int64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits > 0;
}

/* ln m = 2 atanh z, with z = (m - 1) / (m + 1) below 0.18 in size. */
static fc_interval ln_of_point(double x, int64_t scale)
{
    if (!is_positive(x) || isinf(x)) {
        return fc_point(is_positive(x) ? INFINITY : -INFINITY);
    }
    int64_t exponent;
    double mantissa = split(x, &exponent);
    if (mantissa < 0.7) {
        mantissa *= 2;
        exponent--;
    }
    exponent += scale;
    if (mantissa == 1 && exponent == 0) {
        return fc_point(0);
    }
    const double z = (mantissa - 1) / (mantissa + 1);
    double series = 0;
    for (int k = LN_TERMS - 1; k >= 0; k--) {
        series = series * (z * z) + 2.0 / (2 * k + 1);
    }
    const double value = z * series;
    const double error = fabs(value) * 8 * FC_ROUNDOFF;
    return fc_add(fc_outward(value - error, value + error),
                  fc_mul(fc_point((double)exponent), LN_2));
}

fc_interval fourcolor__ln_scaled(fc_interval x, int64_t exponent)
{
    return (fc_interval){ln_of_point(x.lo, exponent).lo, ln_of_point(x.hi, exponent).hi};
}

fc_interval fourcolor__ln(fc_interval x)
{
    return fourcolor__ln_scaled(x, 0);
}

/* e^x = 2^k e^r with |r| < 1/2, by Horner's rule. The series' tail there lies in [0, 2]. */
static fc_interval exp_of_point(double x)
{
    if (fabs(x) > 690) {
        return x < 0 ? (fc_interval){0, 0x1p-995} : (fc_interval){0x1p995, INFINITY};
    }
    const double k = floor(x / LN_2.lo + 0.5);
    const fc_interval r = fc_sub(fc_point(x), fc_mul(fc_point(k), LN_2));
    fc_interval series = {0, 2};
    for (int term = EXP_TERMS; term > 0; term--) {
        series = fc_add(fc_point(1), fc_div(fc_mul(r, series), fc_point(term)));
    }
    return (fc_interval){ldexp(series.lo, (int)k), ldexp(series.hi, (int)k)};
}

fc_interval fourcolor__exp(fc_interval x)
{
    return (fc_interval){exp_of_point(x.lo).lo, exp_of_point(x.hi).hi};
}

static fc_interval ln_of_sum_of_points(double a, double b)
{
    const fc_interval larger = fc_point(fc_max(a, b));
    if (isinf(a) || isinf(b)) {
        return larger;
    }
    const fc_interval share = fourcolor__exp(fc_sub(fc_point(fc_min(a, b)), larger));
    return fc_add(larger, fourcolor__ln(fc_add(fc_point(1), share)));
}

fc_interval fourcolor__ln_of_sum(fc_interval a, fc_interval b)
{
    return (fc_interval){ln_of_sum_of_points(a.lo, b.lo).lo, ln_of_sum_of_points(a.hi, b.hi).hi};
}

static double rescaled(double x, int64_t *exponent)
{
    if (x > 0x1p-400 && x < 0x1p400) {
        return x;
    }
    int shift;
    x = frexp(x, &shift);
    *exponent += shift;
    return x;
}

void fourcolor__product_times(fc_product *product, fc_interval factor)
{
    fc_interval *scaled = &product->scaled;
    scaled->lo = rescaled(fc_down(scaled->lo * factor.lo), &product->lower_exponent);
    scaled->hi = rescaled(fc_up(scaled->hi * factor.hi), &product->upper_exponent);
}

fc_interval fourcolor__product_ln(const fc_product *product)
{
    return (fc_interval){ln_of_point(product->scaled.lo, product->lower_exponent).lo,
                         ln_of_point(product->scaled.hi, product->upper_exponent).hi};
}
