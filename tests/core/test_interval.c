/* Interval arithmetic and decimal text, against long double, in every floating-point environment.
 */
#include "core/environment.h"
#include "support/support.h"

#include "support/decimal.h"

#include <stdlib.h>
#include <string.h>

static void assert_holds(fc_interval x, long double value)
{
    if (!(x.lo <= value && value <= x.hi)) {
        fail_msg("%La is outside [%a, %a]", value, x.lo, x.hi);
    }
}

static double random_size(uint64_t *seed, int most_exponent)
{
    const int exponent = (int)random_below(seed, 2 * (size_t)most_exponent + 1) - most_exponent;
    return ldexp(1 + random_unit(seed), exponent);
}

static double random_signed(uint64_t *seed, int most_exponent)
{
    return (random_below(seed, 2) ? 1 : -1) * random_size(seed, most_exponent);
}

static void arithmetic_rounds_outward(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (unsigned round = 0; round < test_rounds(200000); round++) {
        /* The third kind of product underflows. */
        const double scale = round % 3 == 2 ? 0x1p-530 : 1;
        const volatile double a = random_signed(&seed, round % 3 ? 20 : 450) * scale;
        const volatile double b = random_signed(&seed, round % 3 ? 20 : 450) * scale;
        set_environment(round % ENVIRONMENTS);
        const volatile fc_interval results[] = {
            fc_add(fc_point(a), fc_point(b)), fc_sub(fc_point(a), fc_point(b)),
            fc_mul(fc_point(a), fc_point(b)), fc_div(fc_point(a), fc_point(b))};
        set_environment(0);
        assert_holds(results[0], (long double)a + b);
        assert_holds(results[1], (long double)a - b);
        assert_holds(results[2], (long double)a * b);
        assert_holds(results[3], (long double)a / b);
    }
}

static void ln_and_exp_enclose_tightly(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (unsigned round = 0; round < test_rounds(60000); round++) {
        const double sizes[] = {random_size(&seed, 1022), random_size(&seed, 1),
                                1 + random_signed(&seed, 20) * 0x1p-24,
                                random_size(&seed, 20) * 0x1p-1050};
        const double x = sizes[round / ENVIRONMENTS % 4];
        const double y = fc_clamp(random_signed(&seed, 10), (fc_interval){-800, 800});
        set_environment(round % ENVIRONMENTS);
        const fc_interval ln = fourcolor__ln(fc_point(x));
        const fc_interval power = fourcolor__exp(fc_point(y));
        const fc_interval sum = fourcolor__ln_of_sum(fc_point(y), ln);
        set_environment(0);
        assert_holds(ln, logl(x));
        assert_holds(power, expl(y));
        assert_holds(sum, logl(expl(y) + x));
        assert_true(fc_width(ln) <= 1e-14 * fabs(ln.hi) + 1e-300);
        assert_true(fabs(y) > 690 || fc_width(power) <= 1e-11 * power.lo);
    }
}

static void long_products_keep_their_exponent(void **state)
{
    (void)state;
    fc_product product = FC_EMPTY_PRODUCT;
    for (int i = 0; i < 100000; i++) {
        fourcolor__product_times(&product, (fc_interval){0.3, 7});
    }
    const fc_interval ln = fourcolor__product_ln(&product);
    assert_holds(ln, 100000 * logl(0.3));
    assert_holds(ln, 100000 * logl(7));
    assert_true(fabs(fc_width(ln) - 100000 * log(7 / 0.3)) < 1e-8);
}

/* The logarithm of a printed number, whose exponent may be past any floating-point type. */
static long double ln_of_text(const char *text)
{
    char mantissa[32] = "";
    const size_t length = strspn(text, "0123456789.");
    memcpy(mantissa, text, length);
    const long exponent = text[length] == 'e' ? strtol(text + length + 1, NULL, 10) : 0;
    return logl(strtold(mantissa, NULL)) + (long double)exponent * logl(10);
}

static void descriptions_are_true_as_printed(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (unsigned round = 0; round < test_rounds(20000); round++) {
        const double lo = random_signed(&seed, 15) * 8;
        const fc_interval ln = {lo, lo + random_size(&seed, 20) * 0x1p-16};
        char text[96];
        set_environment(round % ENVIRONMENTS);
        fourcolor__describe(ln, round % 3 ? INFINITY : fc_width(ln) / 2, text, sizeof text);
        set_environment(0);
        long double ends[2];
        if (text[0] == 'b') {
            ends[0] = ln_of_text(text + strlen("between "));
            ends[1] = ln_of_text(strstr(text, " and ") + strlen(" and "));
        } else {
            const long double error = strtold(strstr(text, "+- ") + strlen("+- "), NULL) / 100;
            ends[0] = ln_of_text(text) + log1pl(-error);
            ends[1] = ln_of_text(text) + log1pl(error);
        }
        if (!(ends[0] <= ln.lo && ln.hi <= ends[1])) {
            fail_msg("%s does not cover [%.17g, %.17g]", text, ln.lo, ln.hi);
        }
    }
}

static void descriptions_read_naturally(void **state)
{
    (void)state;
    const double ln = log(3.84) + 414 * log(10);
    const struct {
        fc_interval ln;
        const char *text;
    } cases[] = {
        {{ln - 0.0089, ln + 0.0089}, "3.84e414 +- 0.9%"},
        {{ln - 10, ln + 10}, "between 1.7e410 and 8.5e418"},
        {{-INFINITY, ln}, "at most 3.9e414"},
        {{log(1.49998), log(1.50002)}, "1.50000 +- 0.0014%"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[96];
        fourcolor__describe(cases[i].ln, INFINITY, text, sizeof text);
        assert_string_equal(text, cases[i].text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_rounds_outward),
        cmocka_unit_test(ln_and_exp_enclose_tightly),
        cmocka_unit_test(long_products_keep_their_exponent),
        cmocka_unit_test(descriptions_are_true_as_printed),
        cmocka_unit_test(descriptions_read_naturally),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
