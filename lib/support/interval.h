/*
 * Intervals of doubles that round outward, in any rounding mode and with or without flush-to-zero.
 * docs/rounding.md has the proofs. Finite values must stay below 2^1000 in size; only addition and
 * subtraction accept infinite ends, and only a lower end of -inf or an upper end of +inf.
 */
#ifndef FC_INTERVAL_H
#define FC_INTERVAL_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) ||           \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__)
#error "fast-math voids the certificates: build libfourcolor without it"
#endif
#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "excess precision voids the certificates: on 32-bit x86 use -msse2 -mfpmath=sse"
#endif

/* One operation errs by less than ROUNDOFF times its result, plus UNDERFLOW. */
#define FC_ROUNDOFF 0x1p-52
#define FC_UNDERFLOW 0x1p-1020
#define FC_FLOAT_ROUNDOFF 0x1p-23F

typedef struct fc_interval {
    double lo, hi;
} fc_interval;

static inline double fc_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double fc_max(double a, double b)
{
    return a > b ? a : b;
}

/* Bounds on the true value of one operation whose rounded result is x. */
static inline double fc_down(double x)
{
    return x - (fabs(x) * FC_ROUNDOFF + 2 * FC_UNDERFLOW);
}

static inline double fc_up(double x)
{
    return x + (fabs(x) * FC_ROUNDOFF + 2 * FC_UNDERFLOW);
}

static inline fc_interval fc_point(double x)
{
    return (fc_interval){x, x};
}

static inline fc_interval fc_outward(double lo, double hi)
{
    return (fc_interval){fc_down(lo), fc_up(hi)};
}

static inline fc_interval fc_add(fc_interval a, fc_interval b)
{
    return fc_outward(a.lo + b.lo, a.hi + b.hi);
}

static inline fc_interval fc_sub(fc_interval a, fc_interval b)
{
    return fc_outward(a.lo - b.hi, a.hi - b.lo);
}

static inline fc_interval fc_hull_of_four(double a, double b, double c, double d)
{
    return fc_outward(fc_min(fc_min(a, b), fc_min(c, d)), fc_max(fc_max(a, b), fc_max(c, d)));
}

static inline fc_interval fc_mul(fc_interval a, fc_interval b)
{
    return fc_hull_of_four(a.lo * b.lo, a.lo * b.hi, a.hi * b.lo, a.hi * b.hi);
}

/* b must not hold 0. */
static inline fc_interval fc_div(fc_interval a, fc_interval b)
{
    return fc_hull_of_four(a.lo / b.lo, a.lo / b.hi, a.hi / b.lo, a.hi / b.hi);
}

static inline fc_interval fc_ratio(double numerator, double denominator)
{
    return fc_outward(numerator / denominator, numerator / denominator);
}

static inline fc_interval fc_intersect(fc_interval a, fc_interval b)
{
    return (fc_interval){fc_max(a.lo, b.lo), fc_min(a.hi, b.hi)};
}

/* These two steer effort and estimates. They are rounded to nearest, so they certify nothing. */
static inline double fc_width(fc_interval a)
{
    return a.lo == a.hi ? 0 : a.hi - a.lo;
}

static inline double fc_middle(fc_interval a)
{
    return 0.5 * a.lo + 0.5 * a.hi;
}

static inline double fc_clamp(double x, fc_interval a)
{
    return fc_min(fc_max(x, a.lo), a.hi);
}

/* The C library promises no error bound for log and exp, so certificates use these. */

/* Takes any doubles. A lower end that is not positive gives -inf; the upper must be positive. */
fc_interval fourcolor__ln(fc_interval x);

/* ln(x * 2^exponent), for products kept with an exponent of their own. */
fc_interval fourcolor__ln_scaled(fc_interval x, int64_t exponent);

/* Takes any doubles, infinite ones too. */
fc_interval fourcolor__exp(fc_interval x);

/* ln(e^a + e^b). An upper end of -inf stands for a term that is 0. */
fc_interval fourcolor__ln_of_sum(fc_interval a, fc_interval b);

/* A long product of factors in [2^-400, 2^400], which needs one logarithm at its end. */
typedef struct fc_product {
    fc_interval scaled; /* each end has its own exponent, as the two may drift far apart */
    int64_t lower_exponent, upper_exponent;
} fc_product;

#define FC_EMPTY_PRODUCT ((fc_product){{1, 1}, 0, 0})

void fourcolor__product_times(fc_product *product, fc_interval factor);
fc_interval fourcolor__product_ln(const fc_product *product);

#endif
