/* Failing allocations and reads, the size limits, and how much a reader holds and waits for. */
#include "reading.h"
#include "support/heap.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static fourcolor_options *options_with(heap *books)
{
    fourcolor_options *options = fourcolor_options_new();
    fourcolor_options_set_allocator(options, heap_allocate, books);
    return options;
}

static reading read_on(heap *books, const sample *input)
{
    fourcolor_options *options = options_with(books);
    FILE *file = fmemopen((void *)input->text, sample_size(input), "rb");
    const reading outcome = read_with(input, file, options);
    assert_int_equal(fclose(file), 0);
    fourcolor_options_free(options);
    assert_int_equal(books->held, 0);
    return outcome;
}

static void assert_starts(const char *whole, const char *start)
{
    assert_memory_equal(whole, start, strlen(start));
    assert_true(start[0] == '\0' || strchr(";", whole[strlen(start)]));
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    for (const sample *one = SOUND_SAMPLES + 1; one < SOUND_SAMPLES + SOUND_SAMPLE_COUNT; one++) {
        heap sound = {0};
        (void)read_on(&sound, one);
        for (size_t call = 1; call <= 2 * sound.calls; call++) {
            const size_t first = (call + 1) / 2;
            heap books = {.failing_call = first, .keeps_failing = call % 2 == 0};
            const reading outcome = read_on(&books, one);
            assert_int_equal(outcome.status, FOURCOLOR_NO_MEMORY);
            assert_starts(one->graphs, outcome.graphs);
        }
    }
}

static void any_allocation_may_fail_for_lists(void **state)
{
    (void)state;
    static const char LISTS[] = "Title\nvertex,colors\n0,\"1 2\"\n1,3\n2,4\n";
    fourcolor_status status = FOURCOLOR_NO_MEMORY;
    for (size_t call = 1; status != FOURCOLOR_OK; call++) {
        heap books = {0};
        fourcolor_options *options = options_with(&books);
        fourcolor_reader *reader = fourcolor_reader_new(options);
        fourcolor_instance *instance = fourcolor_instance_new(options);
        assert_int_equal(fourcolor_instance_add_vertices(instance, 3), FOURCOLOR_OK);
        books.failing_call = books.calls + call;
        (void)fourcolor_reader_open_buffer(reader, LISTS, strlen(LISTS), "in");
        status = fourcolor_reader_lists(reader, instance);
        assert_int_equal(status,
                         books.calls < books.failing_call ? FOURCOLOR_OK : FOURCOLOR_NO_MEMORY);
        /* The model can be set only while there are no lists. */
        assert_int_equal(fourcolor_instance_set_model(instance, FOURCOLOR_COLORINGS, 5),
                         status == FOURCOLOR_OK ? FOURCOLOR_BAD_ARGUMENT : FOURCOLOR_OK);
        fourcolor_instance_free(instance);
        fourcolor_reader_free(reader);
        fourcolor_options_free(options);
        assert_int_equal(books.held, 0);
    }
}

/* An open pipe that does not block gives these bytes and then a read error, never an end. */
static reading read_until_error(const sample *input, size_t size)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(fcntl(ends[0], F_SETFL, O_NONBLOCK), 0);
    assert_int_equal(write(ends[1], input->text, size), size);
    FILE *file = fdopen(ends[0], "rb");
    const reading outcome = read_with(input, file, NULL);
    assert_int_equal(fclose(file), 0);
    assert_int_equal(close(ends[1]), 0);
    assert_int_equal(outcome.status, FOURCOLOR_READ_ERROR);
    assert_non_null(strstr(outcome.messages, "cannot read"));
    return outcome;
}

static void a_failed_read_never_yields_part_of_a_graph(void **state)
{
    (void)state;
    for (const sample *one = SOUND_SAMPLES; one < SOUND_SAMPLES + SOUND_SAMPLE_COUNT; one++) {
        for (size_t size = 0; size <= sample_size(one); size++) {
            assert_starts(one->graphs, read_until_error(one, size).graphs);
        }
    }
}

static void a_whole_graph_is_given_without_reading_on(void **state)
{
    (void)state;
    static const sample PROMPT[] = {
        {.text = "?\n", .graphs = "graph6 0:"},
        {.text = "Bg\r", .graphs = "graph6 3: 0-1 1-2"},
        {.text = ":An\n;n\n", .graphs = "sparse6 2: 0-1; sparse6 2:"},
        {.text = ">>planar_code<<\1\0", .size = 17, .graphs = "planar_code 1:"},
    };
    for (const sample *one = PROMPT; one < PROMPT + COUNT_OF(PROMPT); one++) {
        assert_string_equal(read_until_error(one, sample_size(one)).graphs, one->graphs);
    }
}

static void sizes_are_not_allocated_on_trust(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        fourcolor_status status;
    } CLAIMS[] = {
        {":~~~~~~~~\n", FOURCOLOR_TOO_LARGE},
        {">>graph6<<~~~~~~~~\n", FOURCOLOR_TOO_LARGE},
        {"p edge 500000001 0\n", FOURCOLOR_TOO_LARGE},
        {"p edge 5 1000000001\n", FOURCOLOR_TOO_LARGE},
        {"p edge 99999999999999999999999 0\n", FOURCOLOR_TOO_LARGE},
        {"Graph 1, order 4294967298.\n01\n10\n", FOURCOLOR_TOO_LARGE},
        {"%%MatrixMarket matrix array real general\n4294967297 4294967297\n", FOURCOLOR_TOO_LARGE},
        {"%%MatrixMarket matrix array real general\n400000000 400000000\n", FOURCOLOR_BAD_INPUT},
        {"~~?W????\n", FOURCOLOR_BAD_INPUT},
        {"p edge 500000000 999999999\n", FOURCOLOR_BAD_INPUT},
        {"p edge 500000000 0\n", FOURCOLOR_END},
        {"1 999999999\n", FOURCOLOR_END},
    };
    for (size_t i = 0; i < COUNT_OF(CLAIMS); i++) {
        heap books = {0};
        assert_int_equal(read_on(&books, &(sample){.text = CLAIMS[i].text}).status,
                         CLAIMS[i].status);
        assert_in_range(books.peak, 1, 32 * 1024);
    }
}

static void long_input_is_not_held(void **state)
{
    (void)state;
    /* 4096 vertices and one edge in graph6, then a thousand graphs more. */
    enum { TRIANGLE = 4096 * 4095 / 12, MORE = 1000 };
    char *text = malloc(TRIANGLE + 3 * MORE + 8);
    assert_non_null(text);
    memset(text, '?', TRIANGLE + 4);
    memcpy(text, "~@??_", sizeof "~@??");
    for (size_t i = 0; i <= MORE; i++) {
        memcpy(text + 4 + TRIANGLE + 3 * i, "\nBg", sizeof "\nBg");
    }
    heap books = {0};
    const reading outcome = read_on(&books, &(sample){.text = text});
    assert_int_equal(outcome.status, FOURCOLOR_END);
    assert_starts(outcome.graphs, "graph6 4096: 0-1; graph6 3: 0-1 1-2");
    assert_in_range(books.peak, 1, 32 * 1024);
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(any_allocation_may_fail_for_lists),
        cmocka_unit_test(a_failed_read_never_yields_part_of_a_graph),
        cmocka_unit_test(a_whole_graph_is_given_without_reading_on),
        cmocka_unit_test(sizes_are_not_allocated_on_trust),
        cmocka_unit_test(long_input_is_not_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
