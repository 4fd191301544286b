/* The memos and the use of symmetry change nothing, on graphs too large for brute force. */
#include "solve.h"

#include <math.h>

static const double ROUNDING = 1e-10;

static void assert_same(bounded a, bounded b)
{
    assert_near(a.estimate, b.estimate, ROUNDING);
    assert_near(a.lower, b.lower, ROUNDING);
    assert_near(a.upper, b.upper, ROUNDING);
}

static fourcolor_options *in_little_memory(int32_t depth, size_t bytes)
{
    fourcolor_options *options = at_depth(depth, 0);
    assert_int_equal(fourcolor_options_set_memory_limit(options, bytes), FOURCOLOR_OK);
    return options;
}

static void check_colorings(fourcolor_instance *instance, int32_t depth)
{
    const bounded plain = take_count(count_with(instance, at_depth(depth, FC_NO_MEMO)));
    assert_same(plain, take_count(count_with(instance, at_depth(depth, 0))));
    assert_same(plain, take_count(count_with(instance, in_little_memory(depth, 200000))));
    assert_same(marginal_with(instance, 7, 1, at_depth(depth, FC_NO_MEMO)),
                marginal_with(instance, 7, 1, at_depth(depth, 0)));
    /* Symmetry also says that some marginals are exactly uniform. */
    const bounded wider = take_count(count_with(instance, at_depth(depth, FC_NO_SYMMETRY)));
    assert_near(plain.estimate, wider.estimate, ROUNDING);
    assert_true(wider.lower <= plain.lower + ROUNDING && plain.upper <= wider.upper + ROUNDING);
    fourcolor_instance_free(instance);
}

static void colorings(void **state)
{
    (void)state;
    static const struct {
        const char *recipe;
        unsigned colors;
        int32_t depth;
    } CASES[] = {
        {"regular 30 3 1", 4, 4}, {"truncate regular 10 3 2", 4, 4}, {"honeycomb 4 4", 4, 4},
        {"prism 12", 4, 4},       {"regular 20 3 3", 5, 6},          {"square 4 4", 6, 4},
        {"regular 12 5 4", 9, 3}, {"regular 10 4 5", 64, 2},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        const unsigned colors = CASES[i].colors;
        const int32_t depth = CASES[i].depth;
        check_colorings(model_on(CASES[i].recipe, FOURCOLOR_COLORINGS, colors, 1), depth);

        fourcolor_instance *instance = model_on(CASES[i].recipe, FOURCOLOR_COLORINGS, colors, 1);
        assert_int_equal(fourcolor_instance_pin(instance, 0, 2), FOURCOLOR_OK);
        check_colorings(instance, depth);

        instance = model_on(CASES[i].recipe, FOURCOLOR_COLORINGS, colors, 1);
        double activities[FOURCOLOR_MAX_COLORS];
        for (unsigned color = 0; color < colors; color++) {
            activities[color] = 1 + color % 3;
        }
        assert_int_equal(fourcolor_instance_set_activities(instance, activities, colors), 0);
        check_colorings(instance, depth);
    }
}

/* The walk round the cycle meets a cut made more levels up than a sight has bits. */
static void cuts_far_above(void **state)
{
    (void)state;
    const double activities[] = {1, 1e6, 1e6};
    for (unsigned length = 60; length < 64 + 8; length++) {
        char recipe[32];
        assert_true(snprintf(recipe, sizeof recipe, "cycle %u", length) > 0);
        fourcolor_instance *instance = model_on(recipe, FOURCOLOR_COLORINGS, 3, 1);
        assert_int_equal(fourcolor_instance_set_activities(instance, activities, 3), FOURCOLOR_OK);
        assert_same(take_count(count_with(instance, at_depth(100, FC_NO_MEMO))),
                    take_count(count_with(instance, at_depth(100, 0))));
        fourcolor_instance_free(instance);
    }
}

/* Tails have the same estimate as the walk, and leaves that are no narrower. */
static void assert_covers(bounded tails, bounded plain)
{
    assert_near(tails.estimate, plain.estimate, ROUNDING);
    assert_true(tails.lower <= plain.lower + ROUNDING && plain.upper <= tails.upper + ROUNDING);
}

static void tails(void **state)
{
    (void)state;
    static const struct {
        const char *recipe;
        int32_t depth;
    } CASES[] = {
        {"regular 130 3 1", 14},          {"honeycomb 8 8", 13}, {"truncate regular 40 3 2", 13},
        {"thin 25 1 regular 90 4 3", 11}, {"regular 50 4 4", 9},
    };
    for (size_t i = 0; i < 2 * sizeof CASES / sizeof *CASES; i++) {
        const int32_t depth = CASES[i / 2].depth;
        fourcolor_instance *instance = model_on(
            CASES[i / 2].recipe, i % 2 ? FOURCOLOR_MATCHINGS : FOURCOLOR_INDEPENDENT_SETS, 2, 1.5);
        const bounded tails = take_count(count_with(instance, at_depth(depth, 0)));
        assert_covers(tails, take_count(count_with(instance, at_depth(depth, FC_NO_MEMO))));
        const bounded cramped = take_count(count_with(instance, in_little_memory(depth, 60000)));
        assert_memory_equal(&tails, &cramped, sizeof tails);
        assert_covers(marginal_with(instance, 7, 1, at_depth(depth, 0)),
                      marginal_with(instance, 7, 1, at_depth(depth, FC_NO_MEMO)));
        fourcolor_instance_free(instance);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colorings),
        cmocka_unit_test(cuts_far_above),
        cmocka_unit_test(tails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
