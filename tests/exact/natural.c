/* Natural numbers, against known values and against their own remainders. */
#include "shared.h"

static const uint64_t CHECK_PRIME = 4294967291;

static uint64_t remainder_of(const fc_natural *x)
{
    char *text = text_of(x);
    uint64_t remainder = 0;
    for (const char *digit = text; *digit; digit++) {
        remainder = (remainder * 10 + (uint64_t)(*digit - '0')) % CHECK_PRIME;
    }
    free(text);
    return remainder;
}

static void known_values(void **state)
{
    (void)state;
    fc_run run;
    start_run(&run);
    fc_natural x = {0};
    assert_reads(&x, "0");
    assert_true(fourcolor__natural_ln(&x).hi == -INFINITY);
    assert_ok(fourcolor__natural_set(&run, &x, UINT64_MAX));
    assert_reads(&x, "18446744073709551615");
    assert_ok(fourcolor__natural_power(&run, &x, &x, 2));
    assert_reads(&x, "340282366920938463426481119284349108225");
    assert_ok(fourcolor__natural_power(&run, &x, &x, 0));
    assert_reads(&x, "1");
    assert_ok(fourcolor__natural_set_double(&run, &x, 1e23));
    assert_reads(&x, "99999999999999991611392");
    assert_ok(fourcolor__natural_read(&run, &x, "00000000001000000000", 20));
    assert_reads(&x, "1000000000");
    fourcolor__natural_free(&run, &x);
    assert_int_equal(run.memory.used, 0);
}

static void draw(fc_run *run, fc_natural *x, uint64_t *seed)
{
    const size_t length = 1 + random_below(seed, (size_t)1 << random_below(seed, 16));
    const bool all_nines = random_below(seed, 3) == 0;
    char *text = malloc(length);
    assert_non_null(text);
    for (size_t i = 0; i < length; i++) {
        text[i] = "9876543210"[all_nines ? 0 : random_below(seed, 10)];
    }
    assert_ok(fourcolor__natural_read(run, x, text, length));
    free(text);
}

static void sums_and_products_keep_remainders(void **state)
{
    (void)state;
    fc_run run;
    start_run(&run);
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(500); round++) {
        fc_natural a = {0};
        fc_natural b = {0};
        draw(&run, &a, &seed);
        draw(&run, &b, &seed);
        const uint64_t x = remainder_of(&a);
        const uint64_t y = remainder_of(&b);
        assert_ok(fourcolor__natural_multiply(&run, &a, &a, &b));
        assert_int_equal(remainder_of(&a), x * y % CHECK_PRIME);
        assert_ok(fourcolor__natural_add(&run, &b, &a, &b));
        assert_int_equal(remainder_of(&b), (x * y + y) % CHECK_PRIME);
        fourcolor__natural_free(&run, &a);
        fourcolor__natural_free(&run, &b);
    }
    assert_int_equal(run.memory.used, 0);
}

static void logarithms_of_powers_are_tight(void **state)
{
    (void)state;
    fc_run run;
    start_run(&run);
    for (uint64_t exponent = 1; exponent < 1000000; exponent += exponent / 2 + 1) {
        fc_natural x = {0};
        assert_ok(fourcolor__natural_set(&run, &x, 3));
        assert_ok(fourcolor__natural_power(&run, &x, &x, exponent));
        const fc_interval ln = fourcolor__natural_ln(&x);
        const long double expected = (long double)exponent * logl(3);
        assert_true(ln.lo <= expected && expected <= ln.hi);
        assert_true(fc_width(ln) < 1e-14 * ln.hi);
        fourcolor__natural_free(&run, &x);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_values),
        cmocka_unit_test(sums_and_products_keep_remainders),
        cmocka_unit_test(logarithms_of_powers_are_tight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
