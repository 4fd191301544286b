/* Lists files, on a claw with numbered vertices and on one with names, in each model. */
#include "fuzz/target.h"

#include <string.h>

static double ln_count(const fourcolor_instance *instance)
{
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_true(fourcolor_count(instance, NULL, result) < FOURCOLOR_BAD_ARGUMENT);
    const double ln = fourcolor_result_ln_upper(result);
    fourcolor_result_free(result);
    return ln;
}

static void read_lists(const uint8_t *data, size_t size, const char *graph, fourcolor_model model)
{
    fourcolor_instance *instance = fourcolor_instance_new(NULL);
    fourcolor_reader *reader = fourcolor_reader_new(NULL);
    assert_int_equal(fourcolor_instance_set_model(instance, model, 4), FOURCOLOR_OK);
    assert_int_equal(fourcolor_reader_open_buffer(reader, graph, strlen(graph), "graph"), 0);
    assert_int_equal(fourcolor_reader_next(reader, instance), FOURCOLOR_OK);
    const double before = ln_count(instance);

    assert_int_equal(fourcolor_reader_open_buffer(reader, data, size, "lists"), FOURCOLOR_OK);
    if (fourcolor_reader_lists(reader, instance) == FOURCOLOR_OK) {
        assert_true(ln_count(instance) <= before + 1e-9);
    } else {
        assert_string_not_equal(fourcolor_reader_message(reader), "");
        assert_true(ln_count(instance) == before);
    }
    assert_int_equal(fourcolor_instance_vertices(instance), 4);
    fourcolor_reader_free(reader);
    fourcolor_instance_free(instance);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (fourcolor_model model = FOURCOLOR_COLORINGS; model <= FOURCOLOR_MATCHINGS; model++) {
        read_lists(data, size, "p edge 4 3\ne 1 2\ne 1 3\ne 1 4\n", model);
        read_lists(data, size, "source,target\nhub,a:b\nhub,\"(0, 1)\"\nhub,7\n", model);
    }
    return 0;
}
