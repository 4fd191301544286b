#include "decimals.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Writes the last `count` digits of a number. */
static char *write_digits(char *at, uint64_t number, int count)
{
    static const char PAIRS[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    int left = count;
    for (; left >= 2; left -= 2, number /= 100) {
        memcpy(at + left - 2, PAIRS + 2 * (number % 100), 2);
    }
    if (left > 0) {
        at[0] = (char)('0' + number % 10);
    }
    at[count] = '\0';
    return at + count;
}

static int digits_in(uint64_t number)
{
    int digits = 0;
    for (; number > 0; number /= 10) {
        digits++;
    }
    return digits;
}

static char *write_whole(char *at, uint64_t number)
{
    return write_digits(at, number, digits_in(number | 1));
}

decimal whole_decimal(size_t value)
{
    decimal printed;
    (void)write_whole(printed.text, value);
    return printed;
}

decimal seconds_decimal(double seconds)
{
    const uint64_t microseconds = (uint64_t)llround(seconds * 1e6);
    decimal printed;
    (void)write_digits(stpcpy(write_whole(printed.text, microseconds / 1000000), "."), microseconds,
                       6);
    return printed;
}

static const uint64_t TENS[] = {1,
                                10,
                                100,
                                1000,
                                10000,
                                100000,
                                1000000,
                                10000000,
                                100000000,
                                1000000000,
                                10000000000,
                                100000000000,
                                1000000000000,
                                10000000000000,
                                100000000000000,
                                1000000000000000,
                                10000000000000000,
                                100000000000000000,
                                1000000000000000000,
                                10000000000000000000U};

/*
 * fraction * 10^decimals, rounded to a whole number. The fraction comes from a value of 0.001 or
 * more, so it fits 64 bits and every step is exact.
 */
static uint64_t scale_and_round(double fraction, int decimals, int direction)
{
    uint64_t digits = 0;
    uint64_t rest = (uint64_t)(fraction * 0x1p64);
    for (; decimals > 0; decimals -= 9) {
        const uint64_t factor = TENS[decimals < 9 ? decimals : 9];
        const uint64_t low = (rest & UINT32_MAX) * factor;
        const uint64_t high = (rest >> 32) * factor + (low >> 32);
        digits = digits * factor + (high >> 32);
        rest = high << 32 | (low & UINT32_MAX);
    }
    return digits + (direction == FE_UPWARD ? rest > 0 : direction == FE_TONEAREST && rest >> 63);
}

/* C's Annex F has printf round in the current direction, which is each thread's own. */
static char *write_with_printf(char *at, double value, int digits, int direction)
{
    (void)fesetround(direction);
    const int length = snprintf(at, MOST_DECIMAL_BYTES, "%.*g", digits, value);
    (void)fesetround(FE_TONEAREST);
    return at + length;
}

/* As "%.*g" would. The usual values are done by hand, since they come by the million. */
static char *write_rounded(char *at, double value, int digits, int direction)
{
    if (!(value >= 0.001 && value < (double)TENS[digits])) {
        return value == 0 ? stpcpy(at, "0") : write_with_printf(at, value, digits, direction);
    }
    const uint64_t whole = (uint64_t)value;
    int decimals = digits - digits_in(whole) + (value < 0.1) + (value < 0.01);
    uint64_t after_point = scale_and_round(value - (double)whole, decimals, direction);
    const bool carries = after_point == TENS[decimals];
    at = write_whole(at, whole + carries);
    if (carries || after_point == 0) {
        return at;
    }
    for (; after_point % 10 == 0; after_point /= 10) {
        decimals--;
    }
    *at = '.';
    return write_digits(at + 1, after_point, decimals);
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
