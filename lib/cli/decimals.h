/* Printed decimals are part of the certificate: lower bounds round down, and upper bounds up. */
#ifndef CLI_DECIMALS_H
#define CLI_DECIMALS_H

#include <stddef.h>

typedef struct bounds {
    double lower, upper;
} bounds;

typedef struct decimal {
    char text[64];
} decimal;

/* For programs, in 17 digits. `absent` stands for a value that is not finite. */
decimal lower_decimal(double value, const char *absent);
decimal upper_decimal(double value, const char *absent);
decimal nearest_decimal(double value, const char *absent);

/* For people: "[954.603, 954.621]", with the digits that the width earns, up to `most_digits`. */
decimal interval_text(bounds interval, int most_digits);

/* Bounds on Z^(1 / vertices), from bounds on ln Z. */
bounds per_vertex(bounds ln, size_t vertices);

#endif
