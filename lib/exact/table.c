#include "exact/table.h"

#include "support/message.h"

/* Rescaled reals are 0 or within [2^-SMALLEST, 2^(DRIFT + 1)], so their products stay normal. */
enum { DRIFT = 64, SMALLEST = 480, POLLED_SPAN = 1 << 18 };

int64_t fourcolor__activity_exponent(const double *activities, size_t count)
{
    int64_t bound = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        const fc_scaled activity = fc_scale(activities[i], 0);
        const int64_t exponent = activity.exponent + (activity.mantissa > 1);
        bound = exponent > bound ? exponent : bound;
    }
    return bound;
}

static void write_integer(const fc_table *table, fc_word *entry, fc_scaled value)
{
    const uint64_t mantissa = (uint64_t)(value.mantissa * 0x1p52);
    for (size_t i = 0; i < table->words; i++) {
        const int64_t shift = value.exponent - FC_FRACTION_BITS - (int64_t)i * FC_WORD_BITS;
        const uint64_t moved = shift <= -64 || shift >= 64 ? 0
                               : shift < 0                 ? mantissa >> -shift
                                                           : mantissa << shift;
        entry[i * table->entries].integer = moved & FC_WORD_MASK;
    }
}

fourcolor_status fourcolor__write_activities(fc_table *table, fc_arithmetic arithmetic,
                                             const double *activities)
{
    table->exponent = fourcolor__activity_exponent(activities, table->entries) + 1;
    table->words = arithmetic == FC_INTEGERS ? fc_words_for(table->exponent)
                   : arithmetic == FC_REALS  ? 1
                                             : 2;
    for (size_t i = 0; i < table->entries; i++) {
        const fc_scaled activity = fc_scale(activities[i], 0);
        fc_word *entry = table->at + i;
        if (arithmetic == FC_INTEGERS) {
            write_integer(table, entry, activity);
        } else if (arithmetic == FC_SCALED) {
            entry[0].real = activity.mantissa;
            entry[table->entries].exponent = activity.exponent;
        } else if (activity.exponent - table->exponent >= -SMALLEST) {
            entry->real = activity.mantissa * fc_power_of_two(activity.exponent - table->exponent);
        } else {
            return FOURCOLOR_END;
        }
    }
    return FOURCOLOR_OK;
}

/* Polls before each span of entries but the first, and finds where that span ends. */
static fourcolor_status next_span(fc_run *run, const fc_table *table, size_t start, size_t *end)
{
    *end = table->entries - start < POLLED_SPAN ? table->entries : start + POLLED_SPAN;
    return start > 0 ? fourcolor__poll(run) : FOURCOLOR_OK;
}

/* Doubles that are not negative are in the order of their bits, and 0 less 1 wraps to the top. */
fourcolor_status fourcolor__rescale_table(fc_run *run, fc_table *table)
{
    fc_word largest = {0};
    fc_word least = {UINT64_MAX};
    for (size_t i = 0, end = 0; i < table->entries;) {
        FC_TRY(next_span(run, table, i, &end));
        for (; i < end; i++) {
            const uint64_t bits = table->at[i].integer;
            largest.integer = bits > largest.integer ? bits : largest.integer;
            least.integer = bits - 1 < least.integer ? bits - 1 : least.integer;
        }
    }
    least.integer++;
    const int64_t top = fc_scale(largest.real, 0).exponent;
    const int64_t shift = top < -DRIFT || top > DRIFT ? top : 0;
    if (fc_scale(least.real, 0).exponent - shift < -SMALLEST) {
        return FOURCOLOR_END;
    }
    table->exponent += shift;
    for (size_t i = 0, end = 0; shift != 0 && i < table->entries;) {
        FC_TRY(next_span(run, table, i, &end));
        for (; i < end; i++) {
            table->at[i].real *= fc_power_of_two(-shift);
        }
    }
    return FOURCOLOR_OK;
}

/* By halves, so the depth is the logarithm of the count. */
fourcolor_status fourcolor__natural_from_words(fc_run *run, fc_natural *target,
                                               const fc_word *words, size_t count)
{
    if (count == 1) {
        return fourcolor__natural_set(run, target, words->integer);
    }
    const size_t half = count / 2;
    fc_natural part = {0};
    fourcolor_status status = count > 16 ? fourcolor__poll(run) : FOURCOLOR_OK;
    if (status == FOURCOLOR_OK) {
        status = fourcolor__natural_from_words(run, target, words + half, count - half);
    }
    if (status == FOURCOLOR_OK) {
        status = fourcolor__natural_set(run, &part, UINT64_C(1) << FC_WORD_BITS);
    }
    if (status == FOURCOLOR_OK) {
        status = fourcolor__natural_power(run, &part, &part, half);
    }
    if (status == FOURCOLOR_OK) {
        status = fourcolor__natural_multiply(run, target, target, &part);
    }
    if (status == FOURCOLOR_OK) {
        status = fourcolor__natural_from_words(run, &part, words, half);
    }
    if (status == FOURCOLOR_OK) {
        status = fourcolor__natural_add(run, target, target, &part);
    }
    fourcolor__natural_free(run, &part);
    return status;
}
