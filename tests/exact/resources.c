/* The method's promises on memory and polls, on a wheel whose tree and slicing are set by hand. */
#include "shared.h"

#include "exact/sum.h"
#include "support/jobs.h"

/* The hub is the last vertex. */
typedef struct wheel {
    fc_run run;
    fc_rules rules;
    uint32_t *space;
    fc_problem problem;
    fc_network network;
    fc_tree tree;
} wheel;

static void open_wheel(wheel *w, uint32_t rim)
{
    start_run(&w->run);
    w->rules = (fc_rules){FOURCOLOR_COLORINGS, 4, {1e30, 2e30, 3e30, 5e30}, false, true};
    w->space = calloc(5 * (size_t)rim + 2, sizeof *w->space);
    assert_non_null(w->space);
    uint32_t *first = w->space;
    uint32_t *neighbors = first + rim + 2;
    for (uint32_t v = 0; v < rim; v++) {
        const uint32_t before = (v + rim - 1) % rim;
        const uint32_t after = (v + 1) % rim;
        neighbors[first[v]] = before < after ? before : after;
        neighbors[first[v] + 1] = before < after ? after : before;
        neighbors[first[v] + 2] = rim;
        neighbors[3 * rim + v] = v;
        first[v + 1] = first[v] + 3;
    }
    first[rim + 1] = 4 * rim;
    w->problem = (fc_problem){&w->rules, rim + 1, 2 * rim, rim, first, neighbors, NULL, NULL};
    assert_ok(fourcolor__build_network(&w->run, &w->problem, &w->network));
    assert_ok(fourcolor__new_tree(&w->network, &w->tree));
}

static void close_wheel(wheel *w)
{
    fourcolor__dismiss_crew(&w->run);
    fourcolor__free_tree(&w->tree);
    fourcolor__free_network(&w->network);
    free(w->space);
    assert_int_equal(w->run.memory.used, 0);
}

/* Memory that is enough for one thread is enough for many, whose panels must leave the sums room.
 */
static void threads_need_no_more_memory(void **state)
{
    (void)state;
    enum { RIM = 24, SLICED = 5, PARTS_OF_PANEL = 4 };
    wheel w;
    open_wheel(&w, RIM);
    uint32_t order[RIM + 1];
    for (uint32_t v = 0; v <= RIM; v++) {
        order[v] = v;
        if (v < SLICED) {
            fc_slice_on(&w.tree.slicing, v);
        }
    }
    assert_ok(fourcolor__join_in_order(&w.tree, order + SLICED));
    const fc_purpose purpose = {.arithmetic = FC_INTEGERS, .shards = 1, .bytes = 1e9};
    fc_program program;
    assert_ok(fourcolor__compile(&w.tree, &purpose, &program));
    /* A long run has many jobs, each with a sum of its own. */
    program.forecast.work = 100;
    w.run.threads = 64;
    for (size_t i = 0; i <= PARTS_OF_PANEL; i++) {
        w.run.memory.limit = w.run.memory.used + (size_t)fourcolor__bytes_to_run(&program) +
                             i * program.panel_words * sizeof(fc_word) / PARTS_OF_PANEL;
        fc_answer answer = {.ln = {-INFINITY, INFINITY}};
        assert_ok(fourcolor__run_program(&program, 0, &answer));
        assert_true(answer.has_integer);
        fourcolor__natural_free(&w.run, &answer.integer);
    }
    fourcolor__free_program(&program);
    close_wheel(&w);
}

static void a_stop_is_seen_within_a_hub(void **state)
{
    (void)state;
    enum { RIM = 20000 };
    wheel w;
    open_wheel(&w, RIM);
    const fc_slice slice = {.network = &w.network, .slicing = &w.tree.slicing};
    fc_states allowed = 0;
    assert_ok(fourcolor__allowed_states(&slice, 0, RIM, &allowed));
    assert_int_equal(allowed, fc_all_states(&w.rules));
    w.run.stop = FOURCOLOR_CANCELLED;
    assert_int_equal(fourcolor__allowed_states(&slice, 0, RIM, &allowed), FOURCOLOR_CANCELLED);
    close_wheel(&w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_need_no_more_memory),
        cmocka_unit_test(a_stop_is_seen_within_a_hub),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
