/*
 * Each part of a survey against its formula in docs/flow-survey.md, in doubles. In the finished
 * tables the slack of one part would hide a fault in another.
 */
#include "cases.h"

#include "flow/tables/frozen.h"
#include "flow/tables/paths.h"

enum { SWEEPS = 200 };

typedef struct surveyed {
    table_case opened;
    const uint32_t *across;
    fc_survey survey;
    fc_pushing pushing;
    float phi[CASE_SLOTS], between[CASE_SLOTS], pushed_between[CASE_SLOTS], overlap[CASE_SLOTS];
} surveyed;

/* Enough sinks for the walk sums to converge quickly. Phi is arbitrary. */
static void open_surveyed(surveyed *one, float threshold, uint64_t *seed)
{
    const small_case small = random_host(seed, CASE_VERTICES, 10);
    open_case(&one->opened, &small, CASE_VERTICES, &(fc_table_effort){.threshold = threshold});
    const fc_tables *tables = &one->opened.tables;
    one->across = one->opened.region.host.across;
    one->survey = (fc_survey){tables->step, tables->to_sink, tables->frozen, tables->sketch};
    one->pushing = (fc_pushing){&one->opened.region.host, &one->survey, one->phi, one->between,
                                one->pushed_between,      one->overlap};
    for (uint32_t slot = 0; slot < CASE_SLOTS; slot++) {
        one->phi[slot] = (float)(1 + 3 * random_unit(seed));
    }
}

static void assert_at_least(double value, double formula, const char *what)
{
    if (value < formula * (1 - 1e-5)) {
        fail_msg("%s is %.9g, below the formula's %.9g", what, value, formula);
    }
}

/* The sums by arrival of the walks from a corner, or with FC_EMPTY from every slot. */
static void sum_walks(const surveyed *one, uint32_t start, double *sum)
{
    const float *step = one->survey.step;
    memset(sum, 0, CASE_SLOTS * sizeof *sum);
    for (unsigned i = 0; i < SWEEPS * CASE_SLOTS; i++) {
        const uint32_t slot = i % CASE_SLOTS;
        const uint32_t next = fc_next_slot(slot);
        const uint32_t previous = fc_previous_slot(slot);
        const double first = start == FC_EMPTY                    ? 1
                             : start == next || start == previous ? step[start]
                                                                  : 0;
        if (fc_is_corner(one->across[slot])) {
            sum[one->across[slot]] =
                first + step[next] * sum[next] + step[previous] * sum[previous];
        }
    }
}

static double at_open_slots(const double *sum, uint32_t corner)
{
    return sum[fc_next_slot(corner)] + sum[fc_previous_slot(corner)];
}

/* A survey tells parities apart only in a bipartite host. It may start from either slot. */
static double odd_walks_between(const surveyed *one, uint32_t first, uint32_t second)
{
    const uint32_t corners[2] = {one->across[first], one->across[second]};
    if (one->opened.ground.is_bipartite || !fc_is_corner(corners[0]) || !fc_is_corner(corners[1])) {
        return 0;
    }
    double sums[2][CASE_SLOTS];
    sum_walks(one, corners[0], sums[0]);
    sum_walks(one, corners[1], sums[1]);
    return fmin(at_open_slots(sums[0], corners[1]), at_open_slots(sums[1], corners[0]));
}

static void the_sketch_and_the_steps_allow_for_what_was_not_pushed(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(8); round++) {
        surveyed one;
        open_surveyed(&one, round % 2 ? 0.2F : 1e-3F, &seed);
        const fc_sketch *sketch = &one.survey.sketch;
        double phi[CASE_SLOTS];
        sum_walks(&one, FC_EMPTY, phi);
        for (uint32_t slot = 0; slot < CASE_SLOTS; slot++) {
            const uint32_t next = fc_next_slot(slot);
            const uint32_t previous = fc_previous_slot(slot);
            if (fc_is_corner(one.across[slot])) {
                assert_at_least(fc_unsketched_paths(sketch, next, slot),
                                sketch->theta[next] * at_open_slots(phi, one.across[slot]),
                                "theta phi");
            }
            const double repulsion =
                odd_walks_between(&one, next, previous) +
                (double)one.survey.to_sink[next] * one.survey.to_sink[previous];
            assert_at_least(one.survey.step[slot], fc_step(one.pushing.host, slot, repulsion),
                            "a step");
        }
        close_case(&one.opened);
    }
}

/* What a push must have taken on: all the walks, but for theta phi. */
static void least_pushed(const surveyed *one, uint32_t slot, const double *phi, double *sum)
{
    sum_walks(one, one->across[slot], sum);
    for (uint32_t at = 0; at < CASE_SLOTS; at++) {
        sum[at] = fmax(sum[at] - one->survey.sketch.theta[slot] * phi[at], 0);
    }
}

static void check_fork(const surveyed *one, uint32_t corner, const double *phi)
{
    const uint32_t way[2] = {fc_next_slot(corner), fc_previous_slot(corner)};
    double pushed[2][CASE_SLOTS];
    double found = INFINITY;
    double left = INFINITY;
    for (unsigned i = 0; i < 2; i++) {
        const uint32_t to = one->across[way[1 - i]];
        least_pushed(one, way[i], phi, pushed[i]);
        found = fmin(found, at_open_slots(pushed[i], to));
        left = fmin(left, one->survey.sketch.theta[way[i]] * fc_spread_to(&one->pushing, to));
    }
    assert_at_least(one->pushed_between[corner], found, "the pushed part of G");
    assert_at_least(one->between[corner], one->pushed_between[corner] + left, "G");
    double overlap = 0;
    for (uint32_t l = 0; l < CASE_SLOTS; l++) {
        const uint32_t i = fc_next_slot(l);
        const uint32_t j = fc_previous_slot(l);
        overlap +=
            (pushed[0][i] * pushed[1][j] + pushed[0][j] * pushed[1][i]) * one->survey.to_sink[l];
    }
    assert_at_least(one->overlap[corner], overlap, "the sum of b S");
}

static void pushes_find_the_heavy_walks(void **state)
{
    (void)state;
    uint64_t seed = 2;
    static fc_arrivals at[CASE_SLOTS];
    static float residual[CASE_SLOTS];
    static fc_pusher pusher = {.at = at, .residual = residual};
    for (size_t round = 0; round < test_rounds(6); round++) {
        surveyed one;
        open_surveyed(&one, 1e-3F, &seed);
        double phi[CASE_SLOTS];
        sum_walks(&one, FC_EMPTY, phi);
        for (uint32_t vertex = 0; vertex < CASE_VERTICES; vertex++) {
            fourcolor__push_around(&one.pushing, &pusher, vertex, round % 2 ? 0.01F : 1e-4F);
        }
        for (uint32_t corner = 0; corner < CASE_SLOTS; corner++) {
            if (fc_is_inner_fork(one.pushing.host, corner)) {
                check_fork(&one, corner, phi);
            }
        }
        close_case(&one.opened);
    }
}

/* One sweep of H and of F, both by slot. */
static void sweep_frozen(const surveyed *one, double *h, double *frozen)
{
    const fc_survey *survey = &one->survey;
    for (uint32_t c = 0; c < CASE_SLOTS; c++) {
        if (!fc_is_corner(one->across[c])) {
            continue;
        }
        const uint32_t way[2] = {fc_next_slot(c), fc_previous_slot(c)};
        double thrice_q = fc_is_inner_fork(one->pushing.host, c) ? one->overlap[c] : INFINITY;
        double sum = 0;
        double both = 0;
        for (unsigned i = 0; i < 2; i++) {
            thrice_q += survey->sketch.theta[way[i]] * h[way[1 - i]];
            sum += one->phi[way[i]] * frozen[way[1 - i]] + survey->step[c] * h[way[i]];
        }
        for (unsigned i = 0; i < 2; i++) {
            const double kept = 0.75 + 0.5 * survey->to_sink[way[1 - i]];
            both += fmin(frozen[way[i]], kept * frozen[way[i]] + thrice_q / 6);
        }
        h[one->across[c]] = sum;
        frozen[one->across[c]] = fmin(survey->step[c] * both, 1);
    }
}

/* Each of the two parts of Q is tried alone, and small enough for the update to be taken. */
static void f_pays_for_both_parts_of_q(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (size_t round = 0; round < test_rounds(8); round++) {
        surveyed one;
        open_surveyed(&one, 1e-3F, &seed);
        double h[CASE_SLOTS] = {0};
        double frozen[CASE_SLOTS];
        for (uint32_t slot = 0; slot < CASE_SLOTS; slot++) {
            one.overlap[slot] = round % 2 ? (float)(0.05 * random_unit(&seed)) : 0;
            one.survey.sketch.theta[slot] = round % 2 ? 0 : (float)(0.005 * random_unit(&seed));
            frozen[slot] = fc_is_sink(one.across[slot]);
        }
        float column[CASE_SLOTS];
        assert_int_equal(fourcolor__survey_frozen(&one.opened.run, &one.pushing, column), 0);
        for (unsigned sweep = 0; sweep < SWEEPS; sweep++) {
            sweep_frozen(&one, h, frozen);
        }
        for (uint32_t slot = 0; slot < CASE_SLOTS; slot++) {
            assert_at_least(one.survey.frozen[slot], frozen[slot], "F");
        }
        close_case(&one.opened);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sketch_and_the_steps_allow_for_what_was_not_pushed),
        cmocka_unit_test(pushes_find_the_heavy_walks),
        cmocka_unit_test(f_pays_for_both_parts_of_q),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
