#include "decimals.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/*
 * Marginals are printed by the million, and printf would take longer over them than solving does.
 * From 0.001 to 1 the value is rest / 2^shift with shift at most 62, so each digit comes exactly.
 */
static decimal rounded_fraction(double value, int digits, int direction)
{
    int exponent;
    uint64_t rest = (uint64_t)(frexp(value, &exponent) * 0x1p53);
    int shift = DBL_MANT_DIG - exponent;
    int last = 1 + digits + (value < 0.1) + (value < 0.01);
    decimal printed = {"0."};
    for (int at = 2; at <= last; at++) {
        rest *= 5;
        shift--;
        printed.text[at] = (char)('0' + (rest >> shift));
        rest &= (UINT64_C(1) << shift) - 1;
    }
    const bool goes_up =
        direction == FE_UPWARD ? rest > 0 : direction == FE_TONEAREST && rest >> (shift - 1) > 0;
    while (printed.text[last] == (goes_up ? '9' : '0') || printed.text[last] == '.') {
        printed.text[last--] = '\0';
    }
    printed.text[last] = (char)(printed.text[last] + goes_up);
    return printed;
}

/* C's Annex F has printf round in the current direction, which is each thread's own. */
static decimal rounded(double value, int digits, int direction)
{
    if (value >= 0.001 && value < 1) {
        return rounded_fraction(value, digits, direction);
    }
    decimal printed = {"0"};
    if (value != 0) {
        (void)fesetround(direction);
        (void)snprintf(printed.text, sizeof printed.text, "%.*g", digits, value);
        (void)fesetround(FE_TONEAREST);
    }
    return printed;
}

static decimal in_full(double value, const char *absent, int direction)
{
    if (isfinite(value)) {
        return rounded(value, DBL_DECIMAL_DIG, direction);
    }
    decimal printed;
    (void)snprintf(printed.text, sizeof printed.text, "%s", absent);
    return printed;
}

decimal lower_decimal(double value, const char *absent)
{
    return in_full(value, absent, FE_DOWNWARD);
}

decimal upper_decimal(double value, const char *absent)
{
    return in_full(value, absent, FE_UPWARD);
}

decimal nearest_decimal(double value, const char *absent)
{
    return in_full(value, absent, FE_TONEAREST);
}

/* The last digit shown is the second of the width, and never stands before the point. */
static int digits_for(double value, double width, int most_digits)
{
    const double leading = floor(log10(fabs(value)));
    const double earned = fmin(leading - floor(log10(width)) + 2, most_digits);
    return (int)fmax(fmax(earned, 1), leading < DBL_DIG ? leading + 1 : 1);
}

decimal interval_text(bounds interval, int most_digits)
{
    const double width = interval.upper - interval.lower;
    const decimal lower =
        rounded(interval.lower, digits_for(interval.lower, width, most_digits), FE_DOWNWARD);
    const decimal upper =
        rounded(interval.upper, digits_for(interval.upper, width, most_digits), FE_UPWARD);
    decimal printed;
    (void)snprintf(printed.text, sizeof printed.text, "[%.28s, %.28s]", lower.text, upper.text);
    return printed;
}

/*
 * The C library promises no error bound for exp. Here x = k ln 2 + r with |r| < 0.35, where r errs
 * by under 2^-51 (|x| + 1), the division that gave x included. Twenty terms of the series leave
 * under 2^-80, and their rounding under 2^-50. So the relative error is under 2^-49 (|x| + 1).
 */
static double exp_bound(double x, double side)
{
    static const double LN_2 = 0x1.62e42fefa39efp-1;
    static const double REACH = 700;
    if (fabs(x) > REACH) {
        const double unbounded = x > 0 ? INFINITY : 0;
        return x * side > 0 ? unbounded : x > 0 ? 1e304 : 1e-304;
    }
    const double k = round(x / LN_2);
    const double r = x - k * LN_2;
    double sum = 1;
    for (int term = 20; term > 0; term--) {
        sum = 1 + sum * r / term;
    }
    return ldexp(sum * (1 + side * 0x1p-48 * (fabs(x) + 1)), (int)k);
}

bounds per_vertex(bounds ln, size_t vertices)
{
    return (bounds){exp_bound(ln.lower / (double)vertices, -1),
                    exp_bound(ln.upper / (double)vertices, 1)};
}
