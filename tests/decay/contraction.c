/* A seeded search for the greatest contraction rate of the paper's step, in its potential. */
#include "support/support.h"

#include <complex.h>
#include <math.h>

/* By colour: the two rows x behind the first neighbour, and the row y of the second. */
enum { COLORS = 4, ROWS = 3, Y = 2 * COLORS, INPUTS = ROWS * COLORS, CLIMB_STEPS = 400 };

static const double PAPER_RATE = 0.9996;
static const double HALF = 0.5 - 1e-9;

typedef double complex step(const double complex *input);

/* An input with an empty range is known exactly, and carries no error. */
typedef struct domain {
    step *function;
    unsigned first_list; /* of the first neighbour at degree 2 */
    double low[INPUTS], high[INPUTS];
} domain;

static double complex evaluate(const domain *where, const double complex *input)
{
    if (where->function) {
        return where->function(input);
    }
    double complex inner[COLORS];
    double complex inner_total = 0;
    for (unsigned color = 0; color < COLORS; color++) {
        inner[color] =
            (where->first_list >> color & 1) * (1 - input[color]) * (1 - input[COLORS + color]);
        inner_total += inner[color];
    }
    double complex total = 0;
    for (unsigned color = 0; color < COLORS; color++) {
        inner[color] = (1 - inner[color] / inner_total) * (1 - input[Y + color]);
        total += inner[color];
    }
    return inner[0] / total;
}

static double complex four_colors(const double complex *input)
{
    return (1 - input[0]) / 3;
}

static double complex three_colors(const double complex *input)
{
    return (1 - input[0]) / (2 + input[1]);
}

/* One over the derivative of the potential. */
static double room(double x)
{
    return x * (0.5 - x);
}

/* A tiny imaginary step gives each derivative without cancellation. */
static double rate_at(const domain *where, const double *point)
{
    double complex input[INPUTS];
    for (unsigned i = 0; i < INPUTS; i++) {
        input[i] = point[i];
    }
    double sum = 0;
    for (unsigned i = 0; i < INPUTS; i++) {
        if (where->low[i] < where->high[i]) {
            input[i] += 1e-20 * (double complex)I;
            sum += fabs(cimag(evaluate(where, input))) * 1e20 * room(point[i]);
            input[i] = point[i];
        }
    }
    return sum / room(creal(evaluate(where, input)));
}

static double climb(const domain *where, uint64_t *seed)
{
    double point[INPUTS];
    for (unsigned i = 0; i < INPUTS; i++) {
        point[i] = where->low[i] + random_unit(seed) * (where->high[i] - where->low[i]);
    }
    double best = rate_at(where, point);
    for (unsigned tried = 0; tried < CLIMB_STEPS; tried++) {
        const size_t i = random_below(seed, INPUTS);
        const double before = point[i];
        const double move = (random_unit(seed) - 0.5) * pow(0.01, random_unit(seed));
        point[i] = fmin(fmax(before + move, where->low[i]), where->high[i]);
        const double rate = rate_at(where, point);
        if (rate > best) {
            best = rate;
        } else {
            point[i] = before;
        }
    }
    return best;
}

static double greatest_rate(const domain *where)
{
    uint64_t seed = 1;
    double best = 0;
    for (size_t round = 0; round < test_rounds(12); round++) {
        best = fmax(best, climb(where, &seed));
    }
    return best;
}

static void check_rate(const domain *where)
{
    const double rate = greatest_rate(where);
    assert_true(rate > 0.1 && rate <= PAPER_RATE);
}

static domain degree_two(unsigned first_list, unsigned first_degree, double most_y)
{
    domain where = {.first_list = first_list};
    for (unsigned i = 0; i < INPUTS; i++) {
        where.high[i] = i >= Y ? most_y : i < first_degree * COLORS ? HALF : 0;
    }
    return where;
}

static void degree_one_contracts(void **state)
{
    (void)state;
    check_rate(&(domain){.function = four_colors, .high = {HALF}});
    check_rate(&(domain){.function = three_colors, .low = {1.0 / 13}, .high = {HALF, HALF}});
    check_rate(&(domain){.function = three_colors, .low = {0, 1.0 / 13}, .high = {0, HALF}});
}

static void degree_two_contracts(void **state)
{
    (void)state;
    domain where = degree_two(0xf, 2, HALF);
    check_rate(&where);
    where = degree_two(0xf, 1, HALF);
    check_rate(&where);
    where = degree_two(0x7, 1, HALF);
    check_rate(&where);
    /* Neither neighbour has the colour. */
    where = degree_two(0xe, 1, 6.0 / 13);
    where.high[Y] = 0;
    check_rate(&where);
    /* Only the second has it: the case that the paper avoids by reordering. */
    where = degree_two(0xe, 1, HALF);
    where.low[Y] = 1.0 / 6;
    check_rate(&where);
}

/* The search is able to find a violation: the paper's bounds on the inputs are needed. */
static void wider_domains_do_not(void **state)
{
    (void)state;
    const domain single = {.function = three_colors, .low = {1e-7, 1e-7}, .high = {HALF, HALF}};
    assert_true(greatest_rate(&single) > PAPER_RATE);
    domain where = degree_two(0xe, 1, HALF);
    where.high[Y] = 0;
    assert_true(greatest_rate(&where) > PAPER_RATE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(degree_one_contracts),
        cmocka_unit_test(degree_two_contracts),
        cmocka_unit_test(wider_domains_do_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
