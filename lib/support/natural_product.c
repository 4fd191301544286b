/*
 * Long factors are convolved by number-theoretic transforms modulo three primes. A coefficient is
 * below 2^25 * 10^18, and so below the primes' product, 1.7 * 10^27.
 */
#include "support/natural_product.h"

#include "support/message.h"

enum { PRIMES = 3, SCHOOLBOOK_LIMBS = 160, LONGEST_PIECE = 1 << 25, POLLED_SPAN = 1 << 13 };

/* Each prime is 1 modulo 2^26. */
static const uint32_t PRIME[PRIMES] = {2013265921, 1811939329, 469762049};
static const uint32_t GENERATOR[PRIMES] = {31, 13, 3};

typedef struct field {
    fc_run *run;
    uint32_t prime;
    uint32_t negated_inverse; /* -1 / prime modulo 2^32 */
    uint32_t *roots; /* at half + i, the i-th power of the root of order 2 * half, times 2^32 */
} field;

static uint32_t power_modulo(uint64_t base, uint64_t exponent, uint32_t prime)
{
    uint64_t result = 1;
    for (base %= prime; exponent > 0; exponent /= 2, base = base * base % prime) {
        result = exponent % 2 ? result * base % prime : result;
    }
    return (uint32_t)result;
}

static inline uint32_t reduced(field f, uint32_t x)
{
    return x - f.prime < x ? x - f.prime : x;
}

/* a * b / 2^32, for any a, and b below the prime. */
static inline uint32_t times(field f, uint32_t a, uint32_t b)
{
    const uint64_t product = (uint64_t)a * b;
    const uint32_t multiple = (uint32_t)product * f.negated_inverse;
    return reduced(f, (uint32_t)((product + (uint64_t)multiple * f.prime) >> 32));
}

static fourcolor_status fill_roots(field f, uint32_t generator, size_t size)
{
    const uint32_t one = power_modulo(2, 32, f.prime);
    f.roots[1] = one;
    for (size_t half = 2; half < size; half *= 2) {
        const uint64_t root = power_modulo(generator, (f.prime - 1) / (2 * half), f.prime);
        const uint32_t step = (uint32_t)(root * one % f.prime);
        for (size_t i = half; i < 2 * half; i += 2) {
            FC_TRY(fc_poll_at(f.run, i / 2));
            f.roots[i] = f.roots[i / 2];
            f.roots[i + 1] = times(f, f.roots[i], step);
        }
    }
    return FOURCOLOR_OK;
}

static void butterflies(field f, uint32_t *restrict low, uint32_t *restrict high,
                        const uint32_t *roots, size_t count, bool forward)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t x = low[i];
        const uint32_t y = forward ? high[i] : times(f, high[i], roots[i]);
        low[i] = reduced(f, x + y);
        high[i] = forward ? times(f, x + f.prime - y, roots[i]) : reduced(f, x + f.prime - y);
    }
}

/* Forward leaves bit-reversed order and backward takes it. Both make size * x[-i] of x[i]. */
static fourcolor_status transform(field f, uint32_t *x, size_t size, bool forward)
{
    for (size_t level = 1; level < size; level *= 2) {
        const size_t half = forward ? size / 2 / level : level;
        const size_t span = half < POLLED_SPAN ? half : POLLED_SPAN;
        for (size_t done = 0; done < size / 2; done += span) {
            if (done % POLLED_SPAN == 0) {
                FC_TRY(fourcolor__poll(f.run));
            }
            const size_t offset = done & (half - 1);
            uint32_t *low = x + 2 * done - offset;
            butterflies(f, low, low + half, f.roots + half + offset, span, forward);
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status load(field f, uint32_t *x, size_t size, fc_limbs a, uint32_t scale)
{
    for (size_t i = 0; i < size; i++) {
        FC_TRY(fc_poll_at(f.run, i));
        x[i] = i < a.length ? times(f, a.at[i], scale) : 0;
    }
    return transform(f, x, size, true);
}

/* `space` holds the residues for each prime, the second factor and the roots. */
static fourcolor_status convolve(fc_run *run, uint32_t *space, size_t size, unsigned which,
                                 fc_limbs a, fc_limbs b)
{
    const uint32_t prime = PRIME[which];
    /* (prime - 1)^2 is 0 modulo 2^32, so prime * (prime - 2) is -1. */
    const field f = {run, prime, prime - 2, space + (PRIMES + 1) * size};
    uint32_t *x = space + which * size;
    uint32_t *y = space + PRIMES * size;
    const uint64_t scale = (uint64_t)power_modulo(size, prime - 2, prime);
    FC_TRY(fill_roots(f, GENERATOR[which], size));
    FC_TRY(load(f, x, size, a, power_modulo(2, 32, prime)));
    FC_TRY(load(f, y, size, b, (uint32_t)(scale * power_modulo(2, 64, prime) % prime)));
    for (size_t i = 0; i < size; i++) {
        FC_TRY(fc_poll_at(run, i));
        x[i] = times(f, x[i], y[i]);
    }
    return transform(f, x, size, false);
}

static void carry_into(uint32_t *sum, uint64_t carry)
{
    for (; carry > 0; sum++) {
        carry += *sum;
        *sum = (uint32_t)(carry % FC_LIMB_BASE);
        carry /= FC_LIMB_BASE;
    }
}

static fourcolor_status add_coefficients(fc_run *run, uint32_t *sum, size_t count,
                                         const uint32_t *residues, size_t size)
{
    const uint64_t p = PRIME[0];
    const uint64_t q = PRIME[1];
    const uint64_t r = PRIME[2];
    const uint64_t over_p = power_modulo(p, q - 2, PRIME[1]);
    const uint64_t over_pq = power_modulo(p * q, r - 2, PRIME[2]);
    uint64_t carry = 0;
    for (size_t i = 0; i < count; i++) {
        FC_TRY(fc_poll_at(run, i));
        const uint32_t *at = residues + ((size - i) & (size - 1));
        /* The coefficient is first + p * (second + q * third). */
        const uint64_t first = at[0];
        const uint64_t second = (at[size] + 2 * q - first) * over_p % q;
        const uint64_t third = (at[2 * size] + r - (first + p * second) % r) * over_pq % r;
        const uint64_t upper = second + q * third;
        carry += sum[i] + first + p * (upper % FC_LIMB_BASE);
        sum[i] = (uint32_t)(carry % FC_LIMB_BASE);
        carry = carry / FC_LIMB_BASE + p * (upper / FC_LIMB_BASE);
    }
    carry_into(sum + count, carry);
    return FOURCOLOR_OK;
}

static fourcolor_status add_by_transforms(fc_run *run, uint32_t *sum, fc_limbs a, fc_limbs b)
{
    const size_t count = a.length + b.length - 1;
    size_t size = 2;
    while (size < count) {
        size *= 2;
    }
    uint32_t *space = fourcolor__allocate(&run->memory, size, (PRIMES + 2) * sizeof *space);
    if (!space) {
        return fc_memory_failure(&run->memory);
    }
    fourcolor_status status = FOURCOLOR_OK;
    for (unsigned which = 0; which < PRIMES && status == FOURCOLOR_OK; which++) {
        status = convolve(run, space, size, which, a, b);
    }
    if (status == FOURCOLOR_OK) {
        status = add_coefficients(run, sum, count, space, size);
    }
    fourcolor__release(&run->memory, space);
    return status;
}

/* Column by column. A word holds 16 products of limbs and a limb more. */
static fourcolor_status add_by_columns(fc_run *run, uint32_t *sum, fc_limbs a, fc_limbs b)
{
    const size_t count = a.length + b.length - 1;
    uint64_t carry = 0;
    for (size_t column = 0; column < count; column++) {
        FC_TRY(fc_poll_at(run, column));
        const size_t end = column < b.length ? column + 1 : b.length;
        uint64_t low = carry + sum[column];
        carry = 0;
        for (size_t i = column < a.length ? 0 : column - a.length + 1; i < end;) {
            for (const size_t stop = end - i < 16 ? end : i + 16; i < stop; i++) {
                low += (uint64_t)b.at[i] * a.at[column - i];
            }
            carry += low / FC_LIMB_BASE;
            low %= FC_LIMB_BASE;
        }
        sum[column] = (uint32_t)low;
    }
    carry_into(sum + count, carry);
    return FOURCOLOR_OK;
}

static fc_limbs piece(fc_limbs x, size_t start)
{
    const size_t rest = x.length - start;
    return (fc_limbs){x.at + start, rest < LONGEST_PIECE ? rest : LONGEST_PIECE};
}

fourcolor_status fourcolor__add_product(fc_run *run, uint32_t *sum, fc_limbs a, fc_limbs b)
{
    for (size_t i = 0; i < a.length; i += LONGEST_PIECE) {
        for (size_t j = 0; j < b.length; j += LONGEST_PIECE) {
            const fc_limbs x = piece(a, i);
            const fc_limbs y = piece(b, j);
            FC_TRY(x.length < SCHOOLBOOK_LIMBS || y.length < SCHOOLBOOK_LIMBS
                       ? add_by_columns(run, sum + i + j, x, y)
                       : add_by_transforms(run, sum + i + j, x, y));
        }
    }
    return FOURCOLOR_OK;
}
