#include "support/decimal.h"

#include <stdio.h>

enum { MOST_DECIMALS = 14, MOST_PLAIN_ZEROS = 5 };

/* digits * 10^exponent. Zeros are added only where `plain` allows, as they look like digits. */
static fc_figure write_decimal(double digits, long long exponent, bool plain)
{
    char own[24];
    const int length = snprintf(own, sizeof own, "%lld", (long long)digits);
    const long long before_point = length + exponent;
    fc_figure figure;
    if (exponent == 0 || (plain && exponent > 0 && before_point <= MOST_PLAIN_ZEROS + 1)) {
        (void)snprintf(figure.text, sizeof figure.text, "%s%.*s", own, (int)exponent, "00000");
    } else if (exponent < 0 && before_point > 0) {
        (void)snprintf(figure.text, sizeof figure.text, "%.*s.%.16s", (int)before_point, own,
                       own + before_point);
    } else if (exponent < 0 && before_point > -MOST_PLAIN_ZEROS) {
        (void)snprintf(figure.text, sizeof figure.text, "0.%.*s%s", (int)-before_point, "00000",
                       own);
    } else {
        (void)snprintf(figure.text, sizeof figure.text, "%c%s%.16se%lld", own[0],
                       length > 1 ? "." : "", own + 1, before_point - 1);
    }
    return figure;
}

static fc_figure write_trimmed(double digits, long long exponent)
{
    for (; digits >= 10 && fmod(digits, 10) == 0; exponent++) {
        digits /= 10;
    }
    return write_decimal(digits, exponent, true);
}

fc_figure fourcolor__figure(double x, int digits)
{
    const double exponent = floor(log10(fc_max(x, 1e-290))) - digits + 1;
    return write_trimmed(round(x / pow(10, exponent)), (long long)exponent);
}

/* e^ln in units of 10^exponent. */
static fc_interval in_units(fc_interval ln, double exponent)
{
    return fourcolor__exp(fc_sub(ln, fc_mul(fc_point(exponent), fourcolor__ln(fc_point(10)))));
}

/* The exponent of the last digit, if e^ln is written with `decimals` digits after its first. */
static double unit_for(double ln, double decimals)
{
    return floor(ln / log(10)) - decimals;
}

static fc_figure write_end(double ln, bool is_upper)
{
    const double unit = unit_for(ln, 1);
    const fc_interval digits = in_units(fc_point(ln), unit);
    return write_decimal(is_upper ? ceil(digits.hi) : floor(digits.lo), (long long)unit, true);
}

typedef struct centred {
    fc_figure centre, percent;
    double relative_error;
} centred;

static centred centre_with(fc_interval ln, double decimals)
{
    const double unit = unit_for(ln.hi, decimals);
    const fc_interval digits = in_units(ln, unit);
    const double centre = fc_max(round(fc_middle(digits)), 1);
    const double error = fc_up(fc_up(fc_max(digits.hi - centre, centre - digits.lo)) / centre);
    const fc_interval ln_error = fourcolor__ln(fc_point(error));
    const double error_unit = unit_for(ln_error.hi, 1);
    const double error_digits = ceil(in_units(ln_error, error_unit).hi);
    return (centred){write_decimal(centre, (long long)unit, false),
                     write_trimmed(error_digits, (long long)error_unit + 2), error};
}

void fourcolor__describe(fc_interval ln, double eps, char *text, size_t size)
{
    if (isinf(ln.hi)) {
        (void)snprintf(text, size, "%s", ln.hi < 0 ? "0" : "unknown");
    } else if (isinf(ln.lo)) {
        (void)snprintf(text, size, "at most %s", write_end(ln.hi, true).text);
    } else if (fc_width(ln) > 0.6) {
        (void)snprintf(text, size, "between %s and %s", write_end(ln.lo, false).text,
                       write_end(ln.hi, true).text);
    } else {
        const double mantissa = exp(ln.hi - unit_for(ln.hi, 0) * log(10));
        const double doubt = fc_max(mantissa * fc_width(ln) / 2, FC_ROUNDOFF);
        const double decimals = fc_min(fc_max(-floor(log10(doubt)), 0), MOST_DECIMALS);
        centred shown = centre_with(ln, decimals);
        for (int more = 1; more <= 2 && shown.relative_error > eps; more++) {
            shown = centre_with(ln, fc_min(decimals + more, MOST_DECIMALS));
        }
        (void)snprintf(text, size, "%s +- %s%%", shown.centre.text, shown.percent.text);
    }
}
