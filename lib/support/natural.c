#include "support/natural.h"

#include "support/message.h"
#include "support/natural_product.h"

#include <string.h>

static const fc_interval LN_LIMB_BASE = {0x1.4b927f32bffb7p+4, 0x1.4b927f32bffb9p+4};

static fc_limbs limbs_of(const fc_natural *x)
{
    return (fc_limbs){x->limbs ? x->limbs : x->few, x->length};
}

/* Gives a zeroed `x` this many limbs, all 0, and returns them; NULL on failure. */
static uint32_t *make_room(fc_run *run, fc_natural *x, size_t length)
{
    x->length = length;
    if (length <= FC_INLINE_LIMBS) {
        return x->few;
    }
    x->limbs = fourcolor__allocate_zeroed(&run->memory, length, sizeof *x->limbs);
    return x->limbs;
}

/* Moves `result` to the target if all went well, and frees it otherwise. */
static fourcolor_status deliver(fc_run *run, fc_natural *target, fc_natural *result,
                                fourcolor_status status)
{
    if (status != FOURCOLOR_OK) {
        fourcolor__natural_free(run, result);
        return status;
    }
    const uint32_t *limbs = limbs_of(result).at;
    while (result->length > 0 && limbs[result->length - 1] == 0) {
        result->length--;
    }
    fourcolor__natural_free(run, target);
    *target = *result;
    return FOURCOLOR_OK;
}

void fourcolor__natural_free(fc_run *run, fc_natural *x)
{
    fourcolor__release(&run->memory, x->limbs);
    *x = (fc_natural){0};
}

static fc_natural from_word(uint64_t value)
{
    fc_natural x = {0};
    for (; value > 0; value /= FC_LIMB_BASE) {
        x.few[x.length++] = (uint32_t)(value % FC_LIMB_BASE);
    }
    return x;
}

fourcolor_status fourcolor__natural_set(fc_run *run, fc_natural *target, uint64_t value)
{
    fourcolor__natural_free(run, target);
    *target = from_word(value);
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__natural_set_double(fc_run *run, fc_natural *target, double value)
{
    if (value < 0x1p64) {
        return fourcolor__natural_set(run, target, (uint64_t)value);
    }
    int exponent;
    const fc_natural mantissa = from_word((uint64_t)ldexp(frexp(value, &exponent), DBL_MANT_DIG));
    const fc_natural two = from_word(2);
    fc_natural result = {0};
    FC_TRY(fourcolor__natural_power(run, &result, &two, (uint64_t)exponent - DBL_MANT_DIG));
    return deliver(run, target, &result,
                   fourcolor__natural_multiply(run, &result, &result, &mantissa));
}

static fourcolor_status add_limbs(fc_run *run, uint32_t *sum, size_t length, fc_limbs a, fc_limbs b)
{
    uint32_t carry = 0;
    for (size_t i = 0; i < length; i++) {
        FC_TRY(fc_poll_at(run, i));
        const uint32_t limb = (i < a.length ? a.at[i] : 0) + (i < b.length ? b.at[i] : 0) + carry;
        carry = limb >= FC_LIMB_BASE;
        sum[i] = carry ? limb - FC_LIMB_BASE : limb;
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__natural_add(fc_run *run, fc_natural *target, const fc_natural *a,
                                        const fc_natural *b)
{
    fc_natural result = {0};
    uint32_t *sum = make_room(run, &result, (a->length > b->length ? a->length : b->length) + 1);
    return deliver(run, target, &result,
                   sum ? add_limbs(run, sum, result.length, limbs_of(a), limbs_of(b))
                       : fc_memory_failure(&run->memory));
}

fourcolor_status fourcolor__natural_multiply(fc_run *run, fc_natural *target, const fc_natural *a,
                                             const fc_natural *b)
{
    fc_natural result = {0};
    uint32_t *sum = make_room(run, &result, a->length + b->length);
    return deliver(run, target, &result,
                   sum ? fourcolor__add_product(run, sum, limbs_of(a), limbs_of(b))
                       : fc_memory_failure(&run->memory));
}

fourcolor_status fourcolor__natural_power(fc_run *run, fc_natural *target, const fc_natural *base,
                                          uint64_t exponent)
{
    fc_natural result = from_word(1);
    fourcolor_status status = FOURCOLOR_OK;
    for (int bit = 63 - __builtin_clzll(exponent | 1); bit >= 0 && status == FOURCOLOR_OK; bit--) {
        status = fourcolor__natural_multiply(run, &result, &result, &result);
        if (status == FOURCOLOR_OK && (exponent >> bit & 1)) {
            status = fourcolor__natural_multiply(run, &result, &result, base);
        }
    }
    return deliver(run, target, &result, status);
}

double fourcolor__natural_work(double digits)
{
    const double limbs = digits / FC_LIMB_DIGITS + 1;
    return 3e-8 * limbs * log2(limbs + 1);
}

fc_interval fourcolor__natural_ln(const fc_natural *x)
{
    if (x->length == 0) {
        return fc_point(-INFINITY);
    }
    const uint32_t *limbs = limbs_of(x).at;
    size_t rest = x->length - 1;
    fc_interval leading = fc_point(limbs[rest]);
    for (; rest > 0 && leading.lo < 0x1p200; rest--) {
        leading = fc_add(fc_mul(leading, fc_point(FC_LIMB_BASE)), fc_point(limbs[rest - 1]));
    }
    if (rest == 0) {
        return fourcolor__ln(leading);
    }
    /* The limbs left out are worth less than 1 here. */
    return fc_add(fourcolor__ln(fc_add(leading, (fc_interval){0, 1})),
                  fc_mul(fc_point((double)rest), LN_LIMB_BASE));
}

size_t fourcolor__natural_digits(const fc_natural *x)
{
    if (x->length == 0) {
        return 1;
    }
    size_t digits = (x->length - 1) * FC_LIMB_DIGITS;
    for (uint32_t top = limbs_of(x).at[x->length - 1]; top > 0; top /= 10) {
        digits++;
    }
    return digits;
}

void fourcolor__natural_write(const fc_natural *x, char *text)
{
    const uint32_t *limbs = limbs_of(x).at;
    size_t place = fourcolor__natural_digits(x);
    text[place] = '\0';
    for (size_t i = 0; place > 0; i++) {
        uint32_t limb = i < x->length ? limbs[i] : 0;
        for (unsigned digit = 0; digit < FC_LIMB_DIGITS && place > 0; digit++, limb /= 10) {
            text[--place] = (char)('0' + limb % 10);
        }
    }
}

static fourcolor_status read_limbs(fc_run *run, uint32_t *limbs, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        FC_TRY(fc_poll_at(run, i));
        uint32_t *limb = &limbs[(length - 1 - i) / FC_LIMB_DIGITS];
        *limb = *limb * 10 + (uint32_t)(text[i] - '0');
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__natural_read(fc_run *run, fc_natural *target, const char *text,
                                         size_t length)
{
    fc_natural result = {0};
    uint32_t *limbs = make_room(run, &result, length / FC_LIMB_DIGITS + 1);
    return deliver(run, target, &result,
                   limbs ? read_limbs(run, limbs, text, length) : fc_memory_failure(&run->memory));
}
