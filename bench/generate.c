/* Writes a generated graph, or pins or lists for it, to standard output. */
#include "support/graphs.h"

#include <stdlib.h>
#include <string.h>

typedef struct bit_writer {
    unsigned value, filled;
} bit_writer;

static void put_bits(bit_writer *writer, uint64_t bits, unsigned count)
{
    while (count-- > 0) {
        writer->value = writer->value << 1 | (unsigned)(bits >> count & 1);
        if (++writer->filled == 6) {
            (void)putchar_unlocked((int)writer->value + 63);
            *writer = (bit_writer){0};
        }
    }
}

static void put_size(bit_writer *writer, uint32_t vertices)
{
    if (vertices < 63) {
        put_bits(writer, vertices, 6);
        return;
    }
    unsigned marks = vertices < 258048 ? 1 : 2;
    put_bits(writer, UINT64_MAX, 6 * marks);
    put_bits(writer, vertices, 18 * marks);
}

static bool adjacent(const adjacency_list *adjacency, uint32_t v, uint32_t u)
{
    for (size_t i = adjacency->first[v]; i < adjacency->first[v + 1]; i++) {
        if (adjacency->neighbors[i] == u) {
            return true;
        }
    }
    return false;
}

static void write_graph6(const edge_list *graph, const adjacency_list *adjacency)
{
    bit_writer writer = {0};
    put_size(&writer, graph->vertices);
    for (uint32_t v = 0; v < graph->vertices; v++) {
        for (uint32_t u = 0; u < v; u++) {
            put_bits(&writer, adjacent(adjacency, v, u), 1);
        }
    }
    put_bits(&writer, 0, (6 - writer.filled) % 6);
    printf("\n");
}

static void write_sparse6(const edge_list *graph, const adjacency_list *adjacency)
{
    unsigned width = 0;
    while (UINT64_C(1) << width < graph->vertices) {
        width++;
    }
    printf(":");
    bit_writer writer = {0};
    put_size(&writer, graph->vertices);
    uint32_t current = 0;
    for (uint32_t v = 0; v < graph->vertices; v++) {
        for (size_t i = adjacency->first[v]; i < adjacency->first[v + 1]; i++) {
            if (adjacency->neighbors[i] > v) {
                continue;
            }
            if (v > current + 1) {
                put_bits(&writer, v, width + 1);
            }
            put_bits(&writer, v == current + 1, 1);
            put_bits(&writer, adjacency->neighbors[i], width);
            current = v;
        }
    }
    /* Ones alone would step to the last vertex here, and then spell a loop on it. */
    bool ones_spell_loop =
        graph->vertices == UINT64_C(1) << width && current + 2 == graph->vertices;
    if (ones_spell_loop && writer.filled > 0 && 6 - writer.filled > width) {
        put_bits(&writer, 0, 1);
    }
    put_bits(&writer, UINT64_MAX, (6 - writer.filled) % 6);
    printf("\n");
}

static void write_adjacency_list(const edge_list *graph, const adjacency_list *adjacency)
{
    for (uint32_t v = 0; v < graph->vertices; v++) {
        printf("%u:", v + 1);
        for (size_t i = adjacency->first[v]; i < adjacency->first[v + 1]; i++) {
            printf(" %u", adjacency->neighbors[i] + 1);
        }
        printf("\n");
    }
}

static void write_adjacency_matrix(const edge_list *graph, const adjacency_list *adjacency)
{
    for (uint32_t v = 0; v < graph->vertices; v++) {
        for (uint32_t u = 0; u < graph->vertices; u++) {
            (void)putchar_unlocked(adjacent(adjacency, v, u) ? '1' : '0');
            (void)putchar_unlocked(u + 1 < graph->vertices ? ' ' : '\n');
        }
    }
}

/* The neighbours come in no particular order, so the file holds the graph but no embedding. */
static void write_planar_code(const edge_list *graph, const adjacency_list *adjacency)
{
    printf(">>planar_code le<<%c%c%c", 0, graph->vertices & 255, graph->vertices >> 8);
    for (uint32_t v = 0; v < graph->vertices; v++) {
        for (size_t i = adjacency->first[v]; i < adjacency->first[v + 1]; i++) {
            uint32_t name = adjacency->neighbors[i] + 1;
            printf("%c%c", name & 255, name >> 8);
        }
        printf("%c%c", 0, 0);
    }
}

static void write_pairs(const edge_list *graph, const char *prefix, uint32_t first_name)
{
    for (size_t i = 0; i < graph->count; i++) {
        uint32_t u = graph->ends[i][0] + first_name;
        uint32_t v = graph->ends[i][1] + first_name;
        printf("%s%u %u\n", prefix, u > v ? u : v, u > v ? v : u);
    }
}

/* Names the vertices from 0, as graph6 and sparse6 do. */
static void write_restrictions(const edge_list *graph, uint64_t *allowed)
{
    for (uint32_t v = 0; v < graph->vertices; v++) {
        if (allowed[v] != 0) {
            printf("%u:", v);
            for (uint64_t rest = allowed[v]; rest != 0; rest &= rest - 1) {
                printf(" %d", __builtin_ctzll(rest) + 1);
            }
            printf("\n");
        }
    }
    free(allowed);
}

static bool write_graph(const char *format, const edge_list *graph, const adjacency_list *adjacency)
{
    if (strcmp(format, "dimacs") == 0) {
        printf("p edge %u %zu\n", graph->vertices, graph->count);
        write_pairs(graph, "e ", 1);
    } else if (strcmp(format, "pace") == 0) {
        printf("p tw %u %zu\n", graph->vertices, graph->count);
        write_pairs(graph, "", 1);
    } else if (strcmp(format, "matrix-market") == 0) {
        printf("%%%%MatrixMarket matrix coordinate pattern symmetric\n%u %u %zu\n", graph->vertices,
               graph->vertices, graph->count);
        write_pairs(graph, "", 1);
    } else if (strcmp(format, "edges") == 0) {
        write_pairs(graph, "", 0);
    } else if (strcmp(format, "graph6") == 0) {
        write_graph6(graph, adjacency);
    } else if (strcmp(format, "sparse6") == 0) {
        write_sparse6(graph, adjacency);
    } else if (strcmp(format, "adjacency-list") == 0) {
        write_adjacency_list(graph, adjacency);
    } else if (strcmp(format, "adjacency-matrix") == 0) {
        write_adjacency_matrix(graph, adjacency);
    } else if (strcmp(format, "planar_code") == 0 && graph->vertices <= UINT16_MAX) {
        write_planar_code(graph, adjacency);
    } else {
        return false;
    }
    return true;
}

static unsigned number(const char *text)
{
    return (unsigned)strtoul(text, NULL, 10);
}

static int usage(void)
{
    (void)fputs(
        "usage: generate RECIPE FORMAT\n"
        "       generate RECIPE pins COLORS PERCENT SEED\n"
        "       generate RECIPE lists COLORS SEED\n"
        "RECIPE is one argument, such as \"regular 1000 3 1\": see tests/support/graphs.h.\n"
        "FORMAT is dimacs, pace, edges, graph6, sparse6, matrix-market, adjacency-list,\n"
        "adjacency-matrix or, up to 65535 vertices, planar_code.\n",
        stderr);
    return 2;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        return usage();
    }
    edge_list graph = generate_edges(argv[1]);
    adjacency_list adjacency = adjacency_of(&graph);
    int status = 0;
    if (argc == 6 && strcmp(argv[2], "pins") == 0) {
        write_restrictions(&graph, generate_pins(&graph, FOURCOLOR_COLORINGS, number(argv[3]),
                                                 number(argv[4]), number(argv[5])));
    } else if (argc == 5 && strcmp(argv[2], "lists") == 0) {
        write_restrictions(&graph, generate_lists(&graph, number(argv[3]), number(argv[4])));
    } else if (argc != 3 || !write_graph(argv[2], &graph, &adjacency)) {
        status = usage();
    }
    adjacency_free(&adjacency);
    edge_list_free(&graph);
    return fflush(stdout) != 0 || ferror(stdout) ? 1 : status;
}
