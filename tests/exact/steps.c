/* Both ways to multiply tables, with the largest entries that each width allows. */
#include "shared.h"

#include "exact/step.h"

enum { SPACE = 1 << 22 };

typedef struct bench {
    fc_run run;
    fc_workshop shop;
    fc_table left, right, result;
    fc_step step;
    _Atomic uint64_t seen[FC_SEEN_WORDS];
} bench;

/* All bits set, or random ones if there is a seed. */
static fc_table new_table(size_t entries, int64_t bits, uint64_t *seed)
{
    const size_t words = fc_words_for(bits);
    const fc_table table = {
        calloc(entries * words, sizeof(fc_word)), NULL, bits, words, (uint32_t)entries, 0};
    assert_non_null(table.at);
    for (size_t i = 0; i < entries * words; i++) {
        const uint64_t unused = i / entries + 1 < words ? 0 : words * FC_WORD_BITS - (uint64_t)bits;
        table.at[i].integer = (seed ? random_bits(seed) : UINT64_MAX) & FC_WORD_MASK >> unused;
    }
    return table;
}

static void read_entry(bench *b, const fc_table *table, size_t entry, fc_natural *value)
{
    fc_word *words = calloc(table->words, sizeof *words);
    assert_non_null(words);
    for (size_t i = 0; i < table->words; i++) {
        words[i] = table->at[i * table->entries + entry];
        assert_true(words[i].integer <= FC_WORD_MASK);
    }
    assert_ok(fourcolor__natural_from_words(&b->run, value, words, table->words));
    free(words);
}

/* Multiplies and sums with natural numbers instead. To be released by free(). */
static char *expected_entry(bench *b, size_t row, size_t column)
{
    const size_t terms = b->step.summed.size;
    fc_natural numbers[3] = {{0}};
    for (size_t k = 0; k < terms; k++) {
        read_entry(b, &b->left, row * terms + k, &numbers[0]);
        read_entry(b, &b->right, column * terms + k, &numbers[1]);
        assert_ok(fourcolor__natural_multiply(&b->run, &numbers[0], &numbers[0], &numbers[1]));
        assert_ok(fourcolor__natural_add(&b->run, &numbers[2], &numbers[2], &numbers[0]));
    }
    char *text = text_of(&numbers[2]);
    for (unsigned i = 0; i < 3; i++) {
        fourcolor__natural_free(&b->run, &numbers[i]);
    }
    return text;
}

static void check_both_ways(bench *b, const char *last_entry)
{
    const size_t bytes = b->result.entries * b->result.words * sizeof(fc_word);
    fc_natural value = {0};
    assert_ok(fourcolor__multiply_directly(&b->step));
    read_entry(b, &b->result, b->result.entries - 1, &value);
    assert_reads(&value, last_entry);
    fourcolor__natural_free(&b->run, &value);
    fc_word *direct = b->result.at;
    for (unsigned portable = 0; portable < 2; portable++) {
        b->run.switches = portable ? FC_NO_VECTOR_KERNELS : 0;
        b->result.at = calloc(bytes, 1);
        assert_ok(fourcolor__multiply_in_blocks(&b->step));
        assert_memory_equal(b->result.at, direct, bytes);
        free(b->result.at);
    }
    b->result.at = direct;
}

static void check(bench *b, int64_t left_bits, int64_t right_bits, unsigned log_terms,
                  uint64_t *seed)
{
    const uint32_t rows = 8 + (uint32_t)left_bits % 7;
    const uint32_t columns = 3 + (uint32_t)right_bits % 4;
    const uint32_t terms = UINT32_C(1) << log_terms;
    b->left = new_table(rows * terms, left_bits, seed);
    b->right = new_table(columns * terms, right_bits, seed);
    b->result = new_table(rows * columns, left_bits + right_bits + log_terms, NULL);
    b->step = (fc_step){&b->shop,      {&b->left, &b->right}, &b->result,
                        .row_axes = 1, .column_axes = 1,      .seen = b->seen};
    fc_clear_axes(&b->step.kept);
    fc_clear_axes(&b->step.summed);
    fc_add_axis(&b->step.kept, (fc_axis){rows, {terms, 0, 1}});
    fc_add_axis(&b->step.kept, (fc_axis){columns, {0, terms, rows}});
    for (uint32_t stride = 1; stride < terms; stride *= 2) {
        fc_add_axis(&b->step.summed, (fc_axis){2, {stride, stride, 0}});
    }
    char *expected = expected_entry(b, rows - 1, columns - 1);
    check_both_ways(b, expected);
    free(expected);
    free(b->left.at);
    free(b->right.at);
    free(b->result.at);
}

static int set_up(void **state)
{
    bench *b = calloc(1, sizeof *b);
    fc_word *space = calloc(2 * SPACE, sizeof *space);
    assert_true(b && space);
    start_run(&b->run);
    b->shop = (fc_workshop){&b->run, FC_INTEGERS, 1, space, SPACE, space + SPACE, SPACE};
    *state = b;
    return 0;
}

static int tear_down(void **state)
{
    bench *b = *state;
    free(b->shop.shared);
    free(b);
    return 0;
}

static void every_pair_of_short_lengths(void **state)
{
    for (int64_t left = 1; left <= 2 * FC_WORD_BITS + 2; left++) {
        for (int64_t right = 1; right <= FC_WORD_BITS + 2; right++) {
            check(*state, left, right, 2 + (unsigned)(left + 2 * right) % 5, NULL);
        }
    }
}

static void long_sums(void **state)
{
    const int64_t lengths[] = {1, 19, 23, 28, 56, 112};
    for (unsigned i = 0; i < 36; i++) {
        check(*state, lengths[i / 6], lengths[i % 6], 8 + i % 7, NULL);
    }
    check(*state, 48, 48, 15, NULL);
}

static void long_numbers(void **state)
{
    check(*state, 200 * FC_WORD_BITS, 150 * FC_WORD_BITS, 2, NULL);
    check(*state, 3, 400 * FC_WORD_BITS, 4, NULL);
    check(*state, 400 * FC_WORD_BITS, 3, 4, NULL);
}

static void random_entries(void **state)
{
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(500); round++) {
        const int64_t left = 1 + (int64_t)random_below(&seed, 300);
        const int64_t right = 1 + (int64_t)random_below(&seed, round % 2 ? 300 : 30);
        check(*state, left, right, 2 + (unsigned)random_below(&seed, 7), &seed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pair_of_short_lengths),
        cmocka_unit_test(long_sums),
        cmocka_unit_test(long_numbers),
        cmocka_unit_test(random_entries),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
