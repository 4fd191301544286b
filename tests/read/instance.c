#include "reading.h"

#include <math.h>
#include <string.h>

static void assert_count(const fourcolor_instance *instance, const char *count)
{
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_int_equal(fourcolor_count(instance, NULL, result), FOURCOLOR_OK);
    assert_string_equal(fourcolor_result_text(result), count);
    fourcolor_result_free(result);
}

static void assert_refused(const fourcolor_instance *instance, fourcolor_status status,
                           const char *cause)
{
    assert_in_range(status, FOURCOLOR_BAD_ARGUMENT, FOURCOLOR_TOO_LARGE);
    assert_non_null(strstr(fourcolor_instance_message(instance), cause));
}

static void a_refused_call_changes_nothing(void **state)
{
    (void)state;
    fourcolor_instance *it = instance_from("Bg\n");
    assert_refused(it, fourcolor_instance_add_edge(it, 0, 3), "vertex 3");
    assert_refused(it, fourcolor_instance_add_vertices(it, SIZE_MAX), "at most");
    assert_refused(it, fourcolor_instance_add_vertices(it, FOURCOLOR_MAX_VERTICES - 2), "at most");
    assert_refused(it, fourcolor_instance_pin(it, 3, 0), "vertex 3");
    assert_refused(it, fourcolor_instance_restrict(it, 0, (unsigned[]){0, 4}, 2), "colour 4");
    assert_refused(it, fourcolor_instance_set_model(it, FOURCOLOR_COLORINGS, 0), "from 1 to 64");
    assert_refused(it, fourcolor_instance_set_model(it, FOURCOLOR_COLORINGS, 65), "from 1 to 64");
    assert_refused(it, fourcolor_instance_set_activities(it, (double[]){2, 2}, 2), "2 activities");
    const double bad[] = {0, -0.0, -1, INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_refused(it, fourcolor_instance_set_activities(it, (double[]){2, 2, 2, bad[i]}, 4),
                       "positive");
    }
    assert_count(it, "36");
    assert_int_equal(fourcolor_instance_pin(it, 0, 1), FOURCOLOR_OK);
    assert_refused(it, fourcolor_instance_set_model(it, FOURCOLOR_MATCHINGS, 0), "before any list");
    assert_count(it, "9");
    fourcolor_instance_free(it);
}

static void the_next_graph_keeps_the_model_and_drops_the_pins(void **state)
{
    (void)state;
    fourcolor_instance *it = instance_from("a b\n");
    fourcolor_reader *reader = fourcolor_reader_new(NULL);
    assert_int_equal(fourcolor_instance_set_model(it, FOURCOLOR_INDEPENDENT_SETS, 0), FOURCOLOR_OK);
    assert_int_equal(fourcolor_instance_set_activities(it, (double[]){3}, 1), FOURCOLOR_OK);
    assert_int_equal(fourcolor_instance_pin(it, 0, FOURCOLOR_IN), FOURCOLOR_OK);
    assert_count(it, "3");
    assert_int_equal(fourcolor_reader_open_buffer(reader, "A?\n", 3, NULL), FOURCOLOR_OK);
    assert_int_equal(fourcolor_reader_next(reader, it), FOURCOLOR_OK);
    assert_count(it, "16");
    size_t vertex;
    assert_false(fourcolor_instance_find_vertex(it, "a", &vertex));
    fourcolor_reader_free(reader);
    fourcolor_instance_free(it);
}

static void names_are_cut_as_snprintf_cuts(void **state)
{
    (void)state;
    char name[4];
    size_t vertex;
    fourcolor_instance *named = instance_from("Rome Oslo\n");
    assert_int_equal(fourcolor_instance_vertex_name(named, 1, name, sizeof name), 4);
    assert_string_equal(name, "Osl");
    fourcolor_instance_free(named);

    fourcolor_instance *numbered = instance_from("p edge 1000 0\n");
    assert_int_equal(fourcolor_instance_vertex_name(numbered, 999, name, sizeof name), 4);
    assert_string_equal(name, "100");
    assert_true(fourcolor_instance_find_vertex(numbered, "1000", &vertex));
    assert_int_equal(vertex, 999);
    const char *const strangers[] = {"0", "01", "1001", "", "4294967297", "1 "};
    for (size_t i = 0; i < COUNT_OF(strangers); i++) {
        assert_false(fourcolor_instance_find_vertex(numbered, strangers[i], &vertex));
    }
    fourcolor_instance_free(numbered);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refused_call_changes_nothing),
        cmocka_unit_test(the_next_graph_keeps_the_model_and_drops_the_pins),
        cmocka_unit_test(names_are_cut_as_snprintf_cuts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
