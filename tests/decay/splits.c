/* The driver lets plans with one fingerprint serve one share, so decay's must be its own. */
#include "solve.h"

#include "decay/decay.h"
#include "driver/methods.h"
#include "model/normalize.h"

/* 0 if the method does not apply, or cannot be sharded. */
static uint64_t split_of(const fc_method *method, const fc_task *task, double width)
{
    if (method->refusal(task)) {
        return 0;
    }
    void *state;
    assert_int_equal(method->open(task, &state), FOURCOLOR_OK);
    const fc_goal goal = {.width = width, .pass_work = INFINITY, .rival_work = INFINITY};
    const fc_answer so_far = {.ln = {-INFINITY, INFINITY}};
    fc_plan plan;
    assert_int_equal(method->plan(state, &goal, &so_far, &plan), FOURCOLOR_OK);
    method->close(state);
    return plan.split;
}

static void check_splits(const fourcolor_instance *instance)
{
    fc_run run;
    start_run(&run);
    fc_layout layout;
    assert_int_equal(fourcolor__normalize(&run, instance, false, &layout), FOURCOLOR_OK);
    const fc_task task = {.run = &run, .problem = layout.problems, .depth = -1, .shards = 3};
    fc_task fixed = task;
    fixed.depth = 2;
    const uint64_t own[] = {split_of(&fourcolor__decay_method, &task, 0.1),
                            split_of(&fourcolor__decay_method, &fixed, 0.1)};
    assert_true(own[0] != 0 && own[1] != 0 && own[0] != own[1]);
    for (const fc_method *const *method = fourcolor__methods; *method; method++) {
        if (*method != &fourcolor__decay_method) {
            const uint64_t other = split_of(*method, &task, 0.1);
            assert_true(other != own[0] && other != own[1]);
        }
    }
    fourcolor__layout_free(&run, &layout);
}

static void no_other_method_splits_as_decay_does(void **state)
{
    (void)state;
    static const char *const RECIPES[] = {"path 2", "cycle 7", "petersen 5 2", "regular 40 3 1"};
    for (size_t i = 0; i < sizeof RECIPES / sizeof *RECIPES; i++) {
        for (int model = FOURCOLOR_COLORINGS; model <= FOURCOLOR_MATCHINGS; model++) {
            fourcolor_instance *instance = model_on(RECIPES[i], (fourcolor_model)model, 4, 1);
            check_splits(instance);
            fourcolor_instance_free(instance);
        }
    }
}

/* Of independent sets. */
static uint64_t decay_split(const char *recipe, double activity, double width)
{
    fourcolor_instance *instance = model_on(recipe, FOURCOLOR_INDEPENDENT_SETS, 2, activity);
    fc_run run;
    start_run(&run);
    fc_layout layout;
    assert_int_equal(fourcolor__normalize(&run, instance, false, &layout), FOURCOLOR_OK);
    const fc_task task = {.run = &run, .problem = layout.problems, .depth = -1, .shards = 3};
    const uint64_t split = split_of(&fourcolor__decay_method, &task, width);
    fourcolor__layout_free(&run, &layout);
    fourcolor_instance_free(instance);
    return split;
}

static void centering_splits_by_its_messages(void **state)
{
    (void)state;
    const uint64_t plain = decay_split("regular 300 3 1", 1, 30);
    const uint64_t centered = decay_split("regular 300 3 1", 1, 0.02);
    assert_true(centered != plain && centered != 0 && centered % 2 == 0);
    assert_true(centered == decay_split("regular 300 3 1", 1, 0.002));
    assert_true(centered != decay_split("regular 300 3 1", 1.1, 0.02));
    assert_true(plain == decay_split("truncate regular 100 3 1", 1, 0.002));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_other_method_splits_as_decay_does),
        cmocka_unit_test(centering_splits_by_its_messages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
