/* A table has an entry for each way to give states to its variables. */
#ifndef FC_TABLE_H
#define FC_TABLE_H

#include "exact/scaled.h"
#include "support/natural.h"

typedef enum fc_arithmetic {
    FC_INTEGERS, /* an entry is `words` words, least first */
    FC_REALS,    /* an entry is a double, times the table's power of two */
    FC_SCALED    /* an entry is an fc_scaled, in two words */
} fc_arithmetic;

enum { FC_WORD_BITS = 56 };
#define FC_WORD_MASK ((UINT64_C(1) << FC_WORD_BITS) - 1)

typedef union fc_word {
    uint64_t integer;
    double real;
    int64_t exponent;
} fc_word;

/* Word w of entry i stands at w * entries + i. */
typedef struct fc_table {
    fc_word *at;
    uint32_t *order; /* its variables with two states or more, from the fastest */
    /* Integers: every entry is below 2^exponent. Reals: each is to be multiplied by that. */
    int64_t exponent;
    size_t words;
    uint32_t entries, width;
} fc_table;

/* `bits` is at least 1. */
static inline size_t fc_words_for(int64_t bits)
{
    return (size_t)(bits - 1) / FC_WORD_BITS + 1;
}

/* The least e with count <= 2^e. */
static inline int64_t fc_exponent_above(uint64_t count)
{
    return count > 1 ? 64 - __builtin_clzll(count - 1) : 0;
}

/* An entry of a table of reals of either kind. */
static inline fc_scaled fc_scaled_entry(const fc_table *table, size_t index)
{
    const fc_word *entry = table->at + index;
    return table->words == 1 ? fc_scale(entry->real, table->exponent)
                             : (fc_scaled){entry[0].real, entry[table->entries].exponent};
}

/* The least e such that no activity is above 2^e. */
int64_t fourcolor__activity_exponent(const double *activities, size_t count);

/*
 * Fills the table's entries with activities. Like the next call, it returns FOURCOLOR_END if
 * reals lie too far apart for one power of two.
 */
fourcolor_status fourcolor__write_activities(fc_table *table, fc_arithmetic arithmetic,
                                             const double *activities);

/* Moves a power of two between a new table of plain reals and its exponent, if they have drifted.
 */
fourcolor_status fourcolor__rescale_table(fc_run *run, fc_table *table);

fourcolor_status fourcolor__natural_from_words(fc_run *run, fc_natural *target,
                                               const fc_word *words, size_t count);

#endif
