#include "decimals.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

decimal whole_decimal(size_t value)
{
    decimal printed;
    (void)snprintf(printed.text, sizeof printed.text, "%zu", value);
    return printed;
}

decimal seconds_decimal(double seconds)
{
    decimal printed;
    (void)snprintf(printed.text, sizeof printed.text, "%.6f", seconds);
    return printed;
}

/* C's Annex F has printf round in the current direction, which is each thread's own. */
static char *write_rounded(char *at, double value, int digits, int direction)
{
    (void)fesetround(direction);
    const int length = snprintf(at, MOST_DECIMAL_BYTES, "%.*g", digits, value == 0 ? 0 : value);
    (void)fesetround(FE_TONEAREST);
    return at + length;
}

char *write_in_full(char *at, double value, int direction, const char *absent)
{
    return isfinite(value) ? write_rounded(at, value, DBL_DECIMAL_DIG, direction)
                           : stpcpy(at, absent);
}

decimal full_decimal(double value, int direction, const char *absent)
{
    decimal printed;
    (void)write_in_full(printed.text, value, direction, absent);
    return printed;
}

/* The last digit shown is the second of the width, and never stands before the point. */
static int digits_for(double value, double width_exponent, int most_digits)
{
    const double leading = floor(log10(fabs(value)));
    const double earned = fmin(leading - width_exponent + 2, most_digits);
    return (int)fmax(fmax(earned, 1), leading < DBL_DIG ? leading + 1 : 1);
}

decimal interval_text(bounds interval, int most_digits)
{
    const double width_exponent = floor(log10(interval.upper - interval.lower));
    decimal printed;
    char *at = write_rounded(stpcpy(printed.text, "["), interval.lower,
                             digits_for(interval.lower, width_exponent, most_digits), FE_DOWNWARD);
    at = write_rounded(stpcpy(at, ", "), interval.upper,
                       digits_for(interval.upper, width_exponent, most_digits), FE_UPWARD);
    (void)stpcpy(at, "]");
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
