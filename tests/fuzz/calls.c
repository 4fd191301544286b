/*
 * Sequences of calls. The input is a program: a letter of STEPS, then one character for each
 * argument, where '0' is 0. A copy of the instance follows each call that is accepted, and every
 * answer must enclose what brute force finds on that copy.
 */
#include "api/options.h"
#include "fuzz/target.h"
#include "support/run.h"

#include <math.h>
#include <string.h>

enum { MOST_VERTICES = 7, MOST_COLORS = 5, MOST_SOLVES = 4, MOST_POLLS = 500 };

typedef struct machine {
    const uint8_t *next, *end;
    fourcolor_options *options;
    fourcolor_instance *instance;
    fourcolor_result *result;
    small_case copy;
    unsigned solves, polls, poll_limit;
} machine;

static unsigned argument(machine *m)
{
    return m->next < m->end ? (uint8_t)(*m->next++ - '0') : 0;
}

static double real_argument(machine *m)
{
    static const double REALS[] = {1,     0.5,    0.01,  1e-6,   2, 3,  1e6,      0.1,
                                   1e-15, 1e-300, 1e300, 5e-324, 0, -1, INFINITY, NAN};
    return REALS[argument(m) % 16];
}

static bool accepted(const machine *m, fourcolor_status status)
{
    assert_true(status == FOURCOLOR_OK || *fourcolor_instance_message(m->instance));
    return status == FOURCOLOR_OK;
}

static void add_vertices(machine *m)
{
    unsigned count = argument(m);
    if (m->copy.vertices + count > MOST_VERTICES) {
        assert_int_not_equal(fourcolor_instance_add_vertices(m->instance, SIZE_MAX - count), 0);
    } else if (accepted(m, fourcolor_instance_add_vertices(m->instance, count))) {
        for (; count > 0; count--) {
            m->copy.allowed[m->copy.vertices++] = (1U << m->copy.states) - 1;
        }
    }
}

static void add_edge(machine *m)
{
    const unsigned u = argument(m) % 8;
    const unsigned v = argument(m) % 8;
    if (accepted(m, fourcolor_instance_add_edge(m->instance, u, v))) {
        small_join(&m->copy, u, v);
    }
}

static void restrict_vertex(machine *m)
{
    const unsigned vertex = argument(m) % 8;
    const size_t count = argument(m) % 4;
    unsigned colors[3] = {0};
    unsigned allowed = 0;
    for (size_t i = 0; i < count; i++) {
        colors[i] = argument(m) % 8;
        allowed |= 1U << colors[i];
    }
    if (accepted(m, fourcolor_instance_restrict(m->instance, vertex, colors, count))) {
        m->copy.allowed[vertex] &= allowed;
    }
}

static void set_model(machine *m)
{
    const fourcolor_model model = argument(m) % 4;
    const unsigned colors = argument(m) % (MOST_COLORS + 1);
    if (accepted(m, fourcolor_instance_set_model(m->instance, model, colors))) {
        small_case fresh = small_empty(model, colors, m->copy.vertices);
        memcpy(fresh.adjacent, m->copy.adjacent, sizeof fresh.adjacent);
        m->copy = fresh;
    }
}

static void set_activities(machine *m)
{
    const size_t count = argument(m) % (MOST_COLORS + 1);
    double activities[MOST_COLORS] = {0};
    for (size_t i = 0; i < count; i++) {
        activities[i] = real_argument(m);
    }
    if (accepted(m, fourcolor_instance_set_activities(m->instance, activities, count))) {
        for (unsigned state = 0; state < m->copy.states; state++) {
            m->copy.activity[state] = activities[count == 1 ? 0 : state];
        }
    }
}

static void set_option(machine *m)
{
    const unsigned option = argument(m) % 8;
    const unsigned value = argument(m);
    fourcolor_status status = FOURCOLOR_OK;
    switch (option) {
    case 0:
        status = fourcolor_options_set_tolerance(m->options, value % 5, real_argument(m));
        break;
    case 1:
        status = fourcolor_options_set_method(m->options, value % 6);
        break;
    case 2:
        status = fourcolor_options_set_depth(m->options, (int32_t)value - 2);
        break;
    case 3:
        status = fourcolor_options_set_threads(m->options, value % 4);
        break;
    case 4:
        status = fourcolor_options_set_memory_limit(m->options, (size_t)1 << value % 28);
        break;
    case 5:
        status = fourcolor_options_set_time_limit(m->options, value % 2 ? 1e-9 : INFINITY);
        break;
    case 6:
        m->options->settings.switches = value | FC_NO_REPORT_PAUSE;
        break;
    default:
        m->poll_limit = value;
    }
    assert_true(status == FOURCOLOR_OK || *fourcolor_options_message(m->options));
}

static bool within_poll_limit(void *context, const fourcolor_result *so_far)
{
    machine *m = context;
    assert_true(fourcolor_result_ln_lower(so_far) <= fourcolor_result_ln_upper(so_far));
    return m->polls++ < m->poll_limit;
}

static bool answered(machine *m, fourcolor_status status)
{
    m->solves++;
    m->polls = 0;
    assert_true(status == FOURCOLOR_OK || *fourcolor_result_message(m->result));
    return status < FOURCOLOR_BAD_ARGUMENT;
}

static void check_count(machine *m, fourcolor_status status)
{
    if (answered(m, status)) {
        assert_encloses_count(m->result, brute_force(&m->copy).total);
        assert_string_not_equal(fourcolor_result_text(m->result), "");
    }
}

static void count(machine *m)
{
    check_count(m, fourcolor_count(m->instance, m->options, m->result));
}

static void count_in_shards(machine *m)
{
    const uint32_t shards = 1 + argument(m) % 3;
    fourcolor_merger *merger = fourcolor_merger_new(m->options);
    for (uint32_t index = 0; index < shards; index++) {
        assert_int_equal(fourcolor_options_set_shard(m->options, index, shards), FOURCOLOR_OK);
        answered(m, fourcolor_count(m->instance, m->options, m->result));
        const char *line = fourcolor_result_shard(m->result);
        if (line && fourcolor_merger_add(merger, line, strlen(line)) != FOURCOLOR_OK) {
            assert_string_not_equal(fourcolor_merger_message(merger), "");
        }
    }
    assert_int_equal(fourcolor_options_set_shard(m->options, 0, 0), FOURCOLOR_OK);
    check_count(m, fourcolor_merger_finish(merger, m->result));
    fourcolor_merger_free(merger);
}

/* Vertex 8 stands for all of them. */
static void marginals(machine *m)
{
    const unsigned vertex = argument(m) % 9;
    const fourcolor_status status =
        vertex == 8 ? fourcolor_marginals(m->instance, m->options, m->result)
                    : fourcolor_marginal(m->instance, vertex, m->options, m->result);
    const truth known = brute_force(&m->copy);
    assert_true(status != FOURCOLOR_UNSATISFIABLE || known.total == 0);
    if (answered(m, status) && known.total > 0) {
        for (unsigned v = 0; v < m->copy.vertices; v++) {
            if (vertex == 8 || vertex == v) {
                assert_encloses_marginal(m->result, &m->copy, &known, v);
            }
        }
    }
}

static void limit(machine *m)
{
    if (answered(m, fourcolor_limit(m->instance, argument(m), m->result))) {
        assert_true(fourcolor_result_ln_lower(m->result) <= fourcolor_result_ln_upper(m->result));
    }
}

static const struct {
    uint8_t letter;
    void (*run)(machine *);
} STEPS[] = {
    {'v', add_vertices},   {'e', add_edge},   {'r', restrict_vertex}, {'m', set_model},
    {'a', set_activities}, {'o', set_option}, {'c', count},           {'s', count_in_shards},
    {'p', marginals},      {'l', limit},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    machine m = {.next = data,
                 .end = data + size,
                 .options = fourcolor_options_new(),
                 .instance = fourcolor_instance_new(NULL),
                 .result = fourcolor_result_new(NULL),
                 .copy = small_empty(FOURCOLOR_COLORINGS, 4, 0),
                 .poll_limit = MOST_POLLS};
    m.options->settings.switches = FC_NO_REPORT_PAUSE;
    fourcolor_options_set_progress(m.options, within_poll_limit, &m);
    while (m.next < m.end && m.solves < MOST_SOLVES) {
        const uint8_t letter = *m.next++;
        for (size_t i = 0; i < sizeof STEPS / sizeof *STEPS; i++) {
            if (STEPS[i].letter == letter) {
                STEPS[i].run(&m);
            }
        }
    }
    fourcolor_result_free(m.result);
    fourcolor_instance_free(m.instance);
    fourcolor_options_free(m.options);
    return 0;
}
