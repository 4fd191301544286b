/* Numbers as text for people, with a decimal point in every locale. */
#ifndef FC_DECIMAL_H
#define FC_DECIMAL_H

#include "support/interval.h"

#include <stddef.h>

typedef struct fc_figure {
    char text[48];
} fc_figure;

/* A positive number to about this many digits, at most 15. For messages: it certifies nothing. */
fc_figure fourcolor__figure(double x, int digits);

/*
 * Describes a count whose logarithm lies in `ln`; the text is true as printed. The centre has no
 * digit beyond the first uncertain one, unless it takes that to show that `eps` is met.
 */
void fourcolor__describe(fc_interval ln, double eps, char *text, size_t size);

#endif
