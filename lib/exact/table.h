/* A table has an entry for each way to give states to its variables. */
#ifndef FC_TABLE_H
#define FC_TABLE_H

#include "exact/scaled.h"
#include "support/natural.h"

typedef enum fc_arithmetic {
    FC_INTEGERS, /* an entry is `words` words of two digits each, least first */
    FC_REALS,    /* an entry is a double, times the table's power of two */
    FC_SCALED    /* an entry is an fc_scaled, in two words */
} fc_arithmetic;

/* A 64-bit sum holds a digit and FC_RUN_LENGTH products of digits. */
enum { FC_DIGIT_BITS = 28, FC_WORD_BITS = 2 * FC_DIGIT_BITS, FC_RUN_LENGTH = 256 };
#define FC_DIGIT_MASK ((UINT64_C(1) << FC_DIGIT_BITS) - 1)

typedef union fc_word {
    uint64_t integer;
    double real;
    int64_t exponent;
} fc_word;

typedef struct fc_table {
    fc_word *at;
    size_t entries, words;
    /* Integers: no entry is above 2^exponent. Reals: each is to be multiplied by that. */
    int64_t exponent;
} fc_table;

static inline size_t fc_words_for(int64_t exponent)
{
    return (size_t)exponent / FC_WORD_BITS + 1;
}

static inline size_t fc_digits(const fc_table *table)
{
    return (size_t)table->exponent / FC_DIGIT_BITS + 1;
}

static inline uint32_t fc_digit(const fc_word *entry, size_t digit)
{
    return (uint32_t)(entry[digit / 2].integer >> (digit % 2 * FC_DIGIT_BITS) & FC_DIGIT_MASK);
}

/* The least e with count <= 2^e. */
static inline int64_t fc_exponent_above(uint64_t count)
{
    return count > 1 ? 64 - __builtin_clzll(count - 1) : 0;
}

/* An entry of a table of reals of either kind. */
static inline fc_scaled fc_scaled_entry(const fc_table *table, size_t index)
{
    const fc_word *entry = table->at + index * table->words;
    return table->words == 1 ? fc_scale(entry->real, table->exponent)
                             : (fc_scaled){entry[0].real, entry[1].exponent};
}

/* A bound on the exponent of a table of whole activities. */
int64_t fourcolor__activity_exponent(const double *activities, size_t count);

/*
 * Fills the table's entries with activities. Like the next call, it returns FOURCOLOR_END if
 * reals lie too far apart for one power of two.
 */
fourcolor_status fourcolor__write_activities(fc_table *table, fc_arithmetic arithmetic,
                                             const double *activities);

/* Readies a new table for use: lowers the bound on integers to fit them, or rescales reals. */
fourcolor_status fourcolor__settle_table(fc_run *run, fc_table *table, fc_arithmetic arithmetic);

fourcolor_status fourcolor__natural_from_words(fc_run *run, fc_natural *target,
                                               const fc_word *words, size_t count);

#endif
