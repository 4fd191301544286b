/* Graphs that fill many pieces of a file, batches of names and digits of a sort. */
#include "reading.h"
#include "support/graphs.h"

#include "model/instance.h"

#include <stdlib.h>
#include <string.h>

enum { VERTICES = 10000 };
static const char RECIPE[] = "shuffle 2 regular 10000 3 1";

typedef struct row_style {
    const char *format, *start;
    const char *prefix; /* of each name */
    const char *after_head, *line_end;
    bool has_both_ends;
} row_style;

static FILE *write_rows(const row_style *style, const adjacency_list *graph, const char *more)
{
    FILE *file = file_on_disk("", 0);
    (void)fputs(style->start, file);
    for (uint32_t v = 0; v < VERTICES; v++) {
        (void)fprintf(file, "%s%u%s", style->prefix, v, style->after_head);
        for (size_t i = graph->first[v]; i < graph->first[v + 1]; i++) {
            if (style->has_both_ends || graph->neighbors[i] > v) {
                (void)fprintf(file, " %s%u", style->prefix, graph->neighbors[i]);
            }
        }
        (void)fputs(style->line_end, file);
    }
    (void)fputs(more, file);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    return file;
}

static uint32_t number_in_name(const fourcolor_instance *instance, size_t vertex)
{
    char name[32];
    (void)fourcolor_instance_vertex_name(instance, vertex, name, sizeof name);
    return (uint32_t)strtoul(name + strcspn(name, "0123456789"), NULL, 10);
}

static void assert_same_graph(const fourcolor_instance *instance, const adjacency_list *graph)
{
    assert_int_equal(instance->vertex_count, VERTICES);
    assert_int_equal(instance->edge_count, graph->first[VERTICES] / 2);
    bool *is_seen = test_calloc(graph->first[VERTICES], sizeof *is_seen);
    for (size_t e = 0; e < instance->edge_count; e++) {
        const uint32_t u = number_in_name(instance, instance->edges[e].u);
        const uint32_t v = number_in_name(instance, instance->edges[e].v);
        size_t i = graph->first[u < v ? u : v];
        while (i < graph->first[(u < v ? u : v) + 1] && graph->neighbors[i] != (u < v ? v : u)) {
            i++;
        }
        assert_true(i < graph->first[(u < v ? u : v) + 1] && !is_seen[i]);
        is_seen[i] = true;
    }
    test_free(is_seen);
}

static const row_style STYLES[] = {
    {"adjacency", "", "", ":", "\r\n", true},
    {"adjacency", "Graph 1, order 10000.\n", "", " :", ";\n", true},
    {"adjacency", "", "a_long_name_", ":", "\n", true},
    {"adjlist", "# GMT today\n", "v", "", "\r", false},
};

static void rows_give_the_graph(void **state)
{
    (void)state;
    edge_list edges = generate_edges(RECIPE);
    adjacency_list graph = adjacency_of(&edges);
    fourcolor_reader *reader = fourcolor_reader_new(NULL);
    fourcolor_instance *instance = fourcolor_instance_new(NULL);
    for (const row_style *style = STYLES; style < STYLES + COUNT_OF(STYLES); style++) {
        FILE *file = write_rows(style, &graph, "");
        assert_int_equal(fourcolor_reader_open_file(reader, file, "in"), FOURCOLOR_OK);
        assert_int_equal(fourcolor_reader_next(reader, instance), FOURCOLOR_OK);
        assert_string_equal(fourcolor_reader_format(reader), style->format);
        assert_same_graph(instance, &graph);
        assert_int_equal(fourcolor_reader_next(reader, instance), FOURCOLOR_END);
        assert_int_equal(fclose(file), 0);
    }

    /* The first fault is still in a batch when the second is met. */
    FILE *file = write_rows(STYLES, &graph, "7: 1\r\nno row\r\n");
    assert_int_equal(fourcolor_reader_open_file(reader, file, "in"), FOURCOLOR_OK);
    assert_int_equal(fourcolor_reader_next(reader, instance), FOURCOLOR_BAD_INPUT);
    assert_non_null(strstr(fourcolor_reader_message(reader), "in:10001: vertex '7' has a second"));
    assert_int_equal(fclose(file), 0);

    fourcolor_instance_free(instance);
    fourcolor_reader_free(reader);
    adjacency_free(&graph);
    edge_list_free(&edges);
}

static void graph6_finds_an_edge_after_any_gap(void **state)
{
    (void)state;
    enum { ORDER = 40, BYTES = ORDER * (ORDER - 1) / 12 };
    for (size_t v = 1, bit = 0; v < ORDER; v++) {
        for (size_t u = 0; u < v; u++, bit++) {
            char text[BYTES + 2] = {'?' + ORDER};
            memset(text + 1, '?', BYTES);
            text[1 + bit / 6] = (char)('?' + (32 >> bit % 6));
            fourcolor_instance *instance = instance_from(text);
            assert_int_equal(instance->edge_count, 1);
            assert_true(instance->edges->u == u && instance->edges->v == v);
            fourcolor_instance_free(instance);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_give_the_graph),
        cmocka_unit_test(graph6_finds_an_edge_after_any_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
