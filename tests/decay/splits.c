/* The driver lets plans with one fingerprint serve one share, so decay's must be its own. */
#include "solve.h"

#include "decay/decay.h"
#include "driver/methods.h"
#include "model/normalize.h"

/* 0 if the method does not apply, or cannot be sharded. */
static uint64_t split_of(const fc_method *method, const fc_task *task)
{
    if (method->refusal(task)) {
        return 0;
    }
    void *state;
    assert_int_equal(method->open(task, &state), FOURCOLOR_OK);
    const fc_goal goal = {.width = 0.1, .pass_work = INFINITY, .rival_work = INFINITY};
    const fc_answer so_far = {.ln = {-INFINITY, INFINITY}};
    fc_plan plan;
    assert_int_equal(method->plan(state, &goal, &so_far, &plan), FOURCOLOR_OK);
    method->close(state);
    return plan.split;
}

static void check_splits(const fourcolor_instance *instance)
{
    fc_run run = {.threads = 1};
    fourcolor__memory_init(&run.memory, (fc_allocator){0}, (size_t)1 << 30);
    fourcolor__run_start(&run, INFINITY);
    fc_layout layout;
    assert_int_equal(fourcolor__normalize(&run, instance, false, &layout), FOURCOLOR_OK);
    const fc_task task = {.run = &run, .problem = layout.problems, .depth = -1, .shards = 3};
    fc_task fixed = task;
    fixed.depth = 2;
    const uint64_t own[] = {split_of(&fourcolor__decay_method, &task),
                            split_of(&fourcolor__decay_method, &fixed)};
    assert_true(own[0] != 0 && own[1] != 0 && own[0] != own[1]);
    for (const fc_method *const *method = fourcolor__methods; *method; method++) {
        if (*method != &fourcolor__decay_method) {
            const uint64_t other = split_of(*method, &task);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_other_method_splits_as_decay_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
