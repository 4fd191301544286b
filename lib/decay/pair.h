/* Both ends of an interval in one vector, for recursions that treat them alike. */
#ifndef FC_DECAY_PAIR_H
#define FC_DECAY_PAIR_H

#include "support/interval.h"

typedef double fc_pair __attribute__((vector_size(16)));

enum { FC_LO, FC_HI };

/* More than all that the underflows of one step can add up to. */
#define FC_TINY 0x1p-960

static inline fc_pair fc_both(double x)
{
    return (fc_pair){x, x};
}

static inline fc_pair fc_swapped(fc_pair x)
{
    return (fc_pair){x[FC_HI], x[FC_LO]};
}

static inline fc_pair fc_pair_of(fc_interval x)
{
    return (fc_pair){x.lo, x.hi};
}

static inline fc_interval fc_interval_of(fc_pair x)
{
    return (fc_interval){x[FC_LO], x[FC_HI]};
}

typedef int64_t fc_pair_bits __attribute__((vector_size(16)));

static inline fc_pair fc_magnitude(fc_pair x)
{
    return (fc_pair)((fc_pair_bits)x & INT64_MAX);
}

static inline fc_pair fc_greater(fc_pair a, fc_pair b)
{
    return (fc_pair){fc_max(a[FC_LO], b[FC_LO]), fc_max(a[FC_HI], b[FC_HI])};
}

/* In each end, `a` where `test` is positive and `b` elsewhere. */
static inline fc_pair fc_if_positive(fc_pair test, fc_pair a, fc_pair b)
{
    const fc_pair_bits mask = (fc_pair_bits)(test > fc_both(0));
    return (fc_pair)((mask & (fc_pair_bits)a) | (~mask & (fc_pair_bits)b));
}

/* The intersection. A difference lost to underflow picks `b`, which is true as well. */
static inline fc_pair fc_narrower(fc_pair a, fc_pair b)
{
    return fc_if_positive((a - b) * (fc_pair){1, -1}, a, b);
}

/* Factors, exact as doubles, that outweigh this many roundings of nonnegative numbers. */
static inline fc_pair fc_widening(uint32_t roundings)
{
    return fc_both(1) + (fc_pair){-2 * FC_ROUNDOFF, 2 * FC_ROUNDOFF} * fc_both(roundings);
}

/* True bounds on a nonnegative number, after this many roundings that may have underflowed. */
static inline fc_pair fc_widened(fc_pair x, uint32_t roundings)
{
    const fc_pair wide = x * fc_widening(roundings + 2) + (fc_pair){-FC_TINY, FC_TINY};
    return fc_if_positive(wide, wide, fc_both(0));
}

#endif
