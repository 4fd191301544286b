/* The sample files beside the checkout, against their table of answers. */
#include "reading.h"

#include <stdlib.h>
#include <string.h>

enum { FILE_NAME, GRAPH, VERTICES, COLORINGS, INDEPENDENT_SETS, COLUMNS };

static void assert_exact_count(fourcolor_instance *instance, fourcolor_model model,
                               const char *count)
{
    fourcolor_options *options = fourcolor_options_new();
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_int_equal(fourcolor_options_set_tolerance(options, FOURCOLOR_EXACTLY, 0), FOURCOLOR_OK);
    assert_int_equal(fourcolor_instance_set_model(instance, model, 4), FOURCOLOR_OK);
    assert_int_equal(fourcolor_count(instance, options, result), FOURCOLOR_OK);
    assert_string_equal(fourcolor_result_exact(result), count);
    fourcolor_result_free(result);
    fourcolor_options_free(options);
}

static void check_row(char *const *cells)
{
    char path[256];
    (void)snprintf(path, sizeof path, "inputs/%s", cells[FILE_NAME]);
    FILE *file = open_shared(path);
    fourcolor_reader *reader = fourcolor_reader_new(NULL);
    fourcolor_instance *instance = fourcolor_instance_new(NULL);
    assert_int_equal(fourcolor_reader_open_file(reader, file, path), FOURCOLOR_OK);
    const bool is_damaged = strcmp(cells[COLORINGS], "ERROR") == 0;
    fourcolor_status status = FOURCOLOR_OK;
    for (size_t left = is_damaged ? SIZE_MAX : strtoul(cells[GRAPH], NULL, 10);
         left > 0 && status == FOURCOLOR_OK; left--) {
        status = fourcolor_reader_next(reader, instance);
    }
    assert_int_equal(status, is_damaged ? FOURCOLOR_BAD_INPUT : FOURCOLOR_OK);
    if (!is_damaged) {
        assert_int_equal(fourcolor_instance_vertices(instance), strtoul(cells[VERTICES], NULL, 10));
        assert_exact_count(instance, FOURCOLOR_COLORINGS, cells[COLORINGS]);
        assert_exact_count(instance, FOURCOLOR_INDEPENDENT_SETS, cells[INDEPENDENT_SETS]);
    }
    fourcolor_instance_free(instance);
    fourcolor_reader_free(reader);
    assert_int_equal(fclose(file), 0);
}

static void every_row_holds(void **state)
{
    (void)state;
    FILE *table = open_shared("inputs/expected.tsv");
    if (!table) {
        skip();
    }
    char line[1024];
    size_t rows = 0;
    while (fgets(line, sizeof line, table)) {
        char *cells[COLUMNS];
        char *rest;
        for (size_t i = 0; i < COLUMNS; i++) {
            cells[i] = strtok_r(i == 0 ? line : NULL, "\t\n", &rest);
            assert_non_null(cells[i]);
        }
        if (rows++ > 0) {
            check_row(cells);
        }
    }
    assert_true(rows > 1);
    assert_int_equal(fclose(table), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_row_holds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
