/* The tool's rounding, against long double, which tells apart decimals that double does not. */
#include "cli/decimals.h"

#include "support/support.h"

#include <math.h>
#include <stdlib.h>

static double random_value(uint64_t *seed)
{
    static const double EDGES[] = {1e-4, 1e-3, 0.01, 0.1, 0.25, 1, 10, 1000, 1e9, 1e17};
    const double edge = EDGES[random_below(seed, sizeof EDGES / sizeof *EDGES)];
    switch (random_below(seed, 4)) {
    case 0:
        return edge * (1 + 0x1p-52 * ((double)random_below(seed, 7) - 3));
    case 1:
        return ldexp(random_unit(seed) - 0.5, (int)random_below(seed, 200) - 100);
    default:
        return edge * random_unit(seed);
    }
}

static void bounds_round_outward(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(50000); round++) {
        const double value = random_value(&seed);
        const long double lower = strtold(full_decimal(value, FE_DOWNWARD, "").text, NULL);
        const long double upper = strtold(full_decimal(value, FE_UPWARD, "").text, NULL);
        assert_true(lower <= value && value <= upper && upper - lower <= 1.01e-16 * fabs(value));
        assert_true(strtod(full_decimal(value, FE_TONEAREST, "").text, NULL) == value);

        const double width = ldexp(fabs(value), -(int)random_below(&seed, 40));
        const decimal text = interval_text((bounds){value, value + width}, 17);
        char *comma;
        const long double start = strtold(text.text + 1, &comma);
        const long double end = strtold(comma + 1, NULL);
        assert_true(start <= value && value + width <= end && end - start <= 1.3 * width);
    }
}

static void the_value_per_vertex_is_enclosed(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (size_t round = 0; round < test_rounds(50000); round++) {
        const size_t vertices = 1 + random_below(&seed, 1000);
        const double reach = round % 2 ? 2 : 1600;
        const double ln = (random_unit(&seed) - 0.5) * reach * (double)vertices;
        const bounds each = per_vertex((bounds){ln, ln}, vertices);
        const long double truth_value = expl((long double)ln / vertices);
        assert_true(each.lower <= truth_value && truth_value <= each.upper);
        assert_true(reach > 2 || each.upper - each.lower < 1e-13);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_round_outward),
        cmocka_unit_test(the_value_per_vertex_is_enclosed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
