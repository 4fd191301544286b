#include "reading.h"

#include <string.h>

enum { DESCRIBED_VERTICES = 64 };

size_t sample_size(const sample *input)
{
    return input->size > 0 ? input->size : strlen(input->text);
}

#define APPEND(text, size, ...)                                                                    \
    (void)snprintf((text) + strlen(text), (size)-strlen(text), __VA_ARGS__)

void describe_graph(const fourcolor_instance *instance, const char *format, char *text, size_t size)
{
    const size_t vertices = fourcolor_instance_vertices(instance);
    uint64_t later[DESCRIBED_VERTICES] = {0};
    size_t u;
    size_t v;
    for (size_t i = 0; fourcolor_instance_edge(instance, i, &u, &v); i++) {
        assert_true(u < vertices && v < vertices);
        if (u < DESCRIBED_VERTICES && v < DESCRIBED_VERTICES) {
            later[u < v ? u : v] |= UINT64_C(1) << (u < v ? v : u);
        }
    }
    APPEND(text, size, "%s%s %zu:", text[0] != '\0' ? "; " : "", format, vertices);
    for (u = 0; u < DESCRIBED_VERTICES; u++) {
        for (v = u; v < DESCRIBED_VERTICES && later[u] != 0; v++) {
            char names[2][64];
            if (later[u] >> v & 1) {
                (void)fourcolor_instance_vertex_name(instance, u, names[0], sizeof names[0]);
                (void)fourcolor_instance_vertex_name(instance, v, names[1], sizeof names[1]);
                APPEND(text, size, " %s-%s", names[0], names[1]);
            }
        }
    }
}

static void read_graphs(fourcolor_reader *reader, fourcolor_instance *instance, reading *outcome)
{
    char last[512] = "";
    char kept[sizeof last] = "";
    describe_graph(instance, "", last, sizeof last);
    do {
        outcome->status = fourcolor_reader_next(reader, instance);
        APPEND(outcome->messages, sizeof outcome->messages, "%s", fourcolor_reader_message(reader));
        if (outcome->status == FOURCOLOR_OK) {
            describe_graph(instance, fourcolor_reader_format(reader), outcome->graphs,
                           sizeof outcome->graphs);
            last[0] = '\0';
            describe_graph(instance, "", last, sizeof last);
        }
    } while (outcome->status == FOURCOLOR_OK);
    describe_graph(instance, "", kept, sizeof kept);
    assert_string_equal(kept, last);
    assert_int_equal(fourcolor_reader_next(reader, instance), outcome->status);
}

reading read_with(const sample *input, FILE *file, const fourcolor_options *options)
{
    reading outcome = {.status = FOURCOLOR_NO_MEMORY};
    fourcolor_reader *reader = fourcolor_reader_new(options);
    fourcolor_instance *instance = fourcolor_instance_new(options);
    if (reader && instance) {
        assert_int_equal(
            file ? fourcolor_reader_open_file(reader, file, "in")
                 : fourcolor_reader_open_buffer(reader, input->text, sample_size(input), "in"),
            FOURCOLOR_OK);
        assert_int_equal(
            fourcolor_reader_set_format(reader, input->format ? input->format : "auto"),
            FOURCOLOR_OK);
        assert_int_equal(fourcolor_reader_set_vertices(reader, input->vertices), FOURCOLOR_OK);
        read_graphs(reader, instance, &outcome);
    }
    fourcolor_instance_free(instance);
    fourcolor_reader_free(reader);
    return outcome;
}

static void assert_file_agrees(const sample *input, FILE *file, const reading *from_buffer)
{
    assert_non_null(file);
    const reading from_file = read_with(input, file, NULL);
    (void)fclose(file);
    assert_int_equal(from_file.status, from_buffer->status);
    assert_string_equal(from_file.graphs, from_buffer->graphs);
    assert_string_equal(from_file.messages, from_buffer->messages);
}

FILE *file_on_disk(const char *bytes, size_t size)
{
    FILE *file = tmpfile();
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    return file;
}

reading read_sample(const sample *input)
{
    const reading from_buffer = read_with(input, NULL, NULL);
    const size_t size = sample_size(input);
    if (size > 0) {
        assert_file_agrees(input, fmemopen((void *)input->text, size, "rb"), &from_buffer);
    }

    return from_buffer;
}

void assert_reads_as(const sample *input, fourcolor_status status)
{
    const reading outcome = read_sample(input);
    assert_file_agrees(input, file_on_disk(input->text, sample_size(input)), &outcome);
    const bool says_it = input->message ? strstr(outcome.messages, input->message) != NULL
                                        : outcome.messages[0] == '\0';
    if (outcome.status != status || strcmp(outcome.graphs, input->graphs) != 0 || !says_it) {
        fail_msg("\n%s\ngave status %d, '%s' and '%s',\nnot '%s' and '%s'", input->text,
                 outcome.status, outcome.graphs, outcome.messages, input->graphs,
                 input->message ? input->message : "");
    }
}

fourcolor_instance *instance_from(const char *text)
{
    fourcolor_reader *reader = fourcolor_reader_new(NULL);
    fourcolor_instance *instance = fourcolor_instance_new(NULL);
    assert_int_equal(fourcolor_reader_open_buffer(reader, text, strlen(text), NULL), FOURCOLOR_OK);
    assert_int_equal(fourcolor_reader_next(reader, instance), FOURCOLOR_OK);
    fourcolor_reader_free(reader);
    return instance;
}
