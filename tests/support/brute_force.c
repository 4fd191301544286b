#include "support/support.h"

#include <math.h>
#include <stdlib.h>

/* Brute force rounds too, in long double: far less than the library's own outward steps. */
static const long double SLACK = 1e-17L;

typedef struct search {
    const small_case *small;
    truth known;
    uint32_t holders[SMALL_STATES]; /* the vertices placed so far, by state */
} search;

static long double complete(search *walk, unsigned v, long double weight);

static long double place(search *walk, unsigned v, unsigned state, long double weight)
{
    const uint32_t before = walk->holders[state];
    walk->holders[state] |= 1U << v;
    const long double total = complete(walk, v + 1, weight);
    walk->holders[state] = before;
    walk->known.probability[v][state] += total;
    return total;
}

static long double match(search *walk, unsigned v, long double weight)
{
    uint32_t *matched = &walk->holders[FOURCOLOR_IN];
    if (*matched >> v & 1) {
        return place(walk, v, FOURCOLOR_IN, weight);
    }
    long double total = place(walk, v, FOURCOLOR_OUT, weight);
    for (unsigned u = v + 1; u < walk->small->vertices; u++) {
        if ((walk->small->adjacent[v] & ~*matched) >> u & 1) {
            *matched |= 1U << u;
            total += place(walk, v, FOURCOLOR_IN, weight * walk->small->activity[0]);
            *matched &= ~(1U << u);
        }
    }
    return total;
}

/* The weight of all configurations that extend the states placed before v. */
static long double complete(search *walk, unsigned v, long double weight)
{
    const small_case *small = walk->small;
    if (v == small->vertices) {
        return weight;
    }
    if (small->model == FOURCOLOR_MATCHINGS) {
        return match(walk, v, weight);
    }
    const bool coloring = small->model == FOURCOLOR_COLORINGS;
    long double total = 0;
    for (unsigned state = 0; state < small->states; state++) {
        const bool inert = !coloring && state == FOURCOLOR_OUT;
        const bool clashes = small->adjacent[v] & (walk->holders[state] | 1U << v);
        if (small->allowed[v] >> state & 1 && (inert || !clashes)) {
            const double activity = inert ? 1 : small->activity[coloring ? state : 0];
            total += place(walk, v, state, weight * activity);
        }
    }
    return total;
}

truth brute_force(const small_case *small)
{
    search walk = {.small = small};
    walk.known.total = complete(&walk, 0, 1);
    for (unsigned v = 0; v < small->vertices && walk.known.total > 0; v++) {
        /* Its own total, so that a forced state has probability 1 exactly. */
        long double total = 0;
        for (unsigned state = 0; state < small->states; state++) {
            total += walk.known.probability[v][state];
        }
        for (unsigned state = 0; state < small->states; state++) {
            walk.known.probability[v][state] /= total;
        }
    }
    return walk.known;
}

static void assert_between(double lower, long double value, double upper)
{
    const long double slack = isinf(value) ? 0 : SLACK * fabsl(value);
    if (!(lower <= value + slack && value - slack <= upper)) {
        fail_msg("%.20Lg is outside [%.17g, %.17g]", value, lower, upper);
    }
}

void assert_encloses_count(const fourcolor_result *result, long double total)
{
    assert_between(fourcolor_result_ln_lower(result), logl(total),
                   fourcolor_result_ln_upper(result));
    const char *exact = fourcolor_result_exact(result);
    if (exact && fabsl(strtold(exact, NULL) - total) > (total < 0x1p64L ? 0 : total * SLACK)) {
        fail_msg("the count is %.0Lf, not %s", total, exact);
    }
}

void assert_encloses_marginal(const fourcolor_result *result, const small_case *small,
                              const truth *known, unsigned vertex)
{
    for (unsigned state = 0; state < small->states; state++) {
        double lower = 1;
        double upper = 0;
        assert_true(fourcolor_result_probability(result, vertex, state, NULL, &lower, &upper));
        assert_between(lower, known->probability[vertex][state], upper);
    }
}
