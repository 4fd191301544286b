/* Printed decimals are part of the certificate: lower bounds round down, and upper bounds up. */
#ifndef CLI_DECIMALS_H
#define CLI_DECIMALS_H

#include <fenv.h>
#include <stddef.h>

typedef struct bounds {
    double lower, upper;
} bounds;

typedef struct decimal {
    char text[64];
} decimal;

decimal whole_decimal(size_t value);

/* To the microsecond. */
decimal seconds_decimal(double seconds);

/*
 * For programs, in 17 digits, rounded in one of the directions of <fenv.h>. `absent` stands for a
 * value that is not finite. The first form returns the end of its text, as stpcpy does.
 */
enum { MOST_DECIMAL_BYTES = 28 };
char *write_in_full(char *at, double value, int direction, const char *absent);
decimal full_decimal(double value, int direction, const char *absent);

/* For people: "[954.603, 954.621]", with the digits that the width earns, up to `most_digits`. */
decimal interval_text(bounds interval, int most_digits);

/* Bounds on Z^(1 / vertices), from bounds on ln Z. */
bounds per_vertex(bounds ln, size_t vertices);

#endif
