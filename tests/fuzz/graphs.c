/* Every input goes to every reader, from a buffer and from a file, and the two must agree. */
#include "fuzz/target.h"
#include "support/hash.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_GRAPHS = 8, NAMES_CHECKED = 32, LARGEST_BLOCK = 1 << 24 };

/* A short input may declare many vertices, and must then run out of memory politely. */
static void *modest_allocator(void *context, void *block, size_t old_size, size_t new_size)
{
    (void)context;
    (void)old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return new_size <= LARGEST_BLOCK ? realloc(block, new_size) : NULL;
}

static uint64_t check_graph(const fourcolor_instance *instance)
{
    const size_t vertices = fourcolor_instance_vertices(instance);
    assert_true(vertices <= FOURCOLOR_MAX_VERTICES);
    uint64_t hash = vertices;
    size_t u = 0;
    size_t v = 0;
    for (size_t i = 0; fourcolor_instance_edge(instance, i, &u, &v); i++) {
        assert_true(u < vertices && v < vertices);
        hash = fc_hash(fc_hash(hash, u), v);
    }
    for (v = 0; v < vertices && v < NAMES_CHECKED; v++) {
        char name[64];
        if (fourcolor_instance_vertex_name(instance, v, name, sizeof name) < sizeof name) {
            assert_true(fourcolor_instance_find_vertex(instance, name, &u));
            assert_int_equal(u, v);
        }
        hash = fc_hash_bytes(hash, name, strlen(name));
    }
    return hash;
}

/* Returns a fingerprint of all that was read. */
static uint64_t read_graphs(fourcolor_reader *reader, const fourcolor_options *options)
{
    fourcolor_instance *instance = fourcolor_instance_new(options);
    uint64_t graph = check_graph(instance);
    uint64_t hash = 0;
    fourcolor_status status = FOURCOLOR_OK;
    for (unsigned count = 0; count < MOST_GRAPHS && status == FOURCOLOR_OK; count++) {
        const uint64_t before = graph;
        status = fourcolor_reader_next(reader, instance);
        graph = check_graph(instance);
        assert_true(status == FOURCOLOR_OK || graph == before);
        if (status != FOURCOLOR_OK && status != FOURCOLOR_END) {
            assert_true(status == FOURCOLOR_BAD_INPUT || status == FOURCOLOR_TOO_LARGE ||
                        status == FOURCOLOR_NO_MEMORY);
            assert_string_not_equal(fourcolor_reader_message(reader), "");
        }
        hash = fc_hash(fc_hash(hash, graph), status);
    }
    fourcolor_instance_free(instance);
    return hash;
}

static void read_both_ways(const uint8_t *data, size_t size, const char *format, size_t vertices)
{
    fourcolor_options *options = fourcolor_options_new();
    fourcolor_options_set_allocator(options, modest_allocator, NULL);
    fourcolor_reader *reader = fourcolor_reader_new(options);
    assert_int_equal(fourcolor_reader_set_format(reader, format), FOURCOLOR_OK);
    if (vertices > 0) {
        assert_int_equal(fourcolor_reader_set_vertices(reader, vertices), FOURCOLOR_OK);
    }
    assert_int_equal(fourcolor_reader_open_buffer(reader, data, size, "input"), FOURCOLOR_OK);
    const uint64_t from_buffer = read_graphs(reader, options);

    /* Some C libraries refuse an empty buffer. */
    FILE *file = size > 0 ? fmemopen((void *)data, size, "rb") : NULL;
    if (file) {
        assert_int_equal(fourcolor_reader_open_file(reader, file, "input"), FOURCOLOR_OK);
        assert_int_equal(read_graphs(reader, options), from_buffer);
        (void)fclose(file);
    }
    fourcolor_reader_free(reader);
    fourcolor_options_free(options);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const FORMATS[] = {"auto",      "graph6", "sparse6", "dimacs",
                                          "pace",      "edges",  "csv",     "adjlist",
                                          "adjacency", "matrix", "mtx",     "planar_code"};
    for (size_t i = 0; i < sizeof FORMATS / sizeof *FORMATS; i++) {
        read_both_ways(data, size, FORMATS[i], 0);
    }
    read_both_ways(data, size, "auto", 6);
    return 0;
}
