/* The reader's state, and what each format offers to it. */
#ifndef FC_READER_H
#define FC_READER_H

#include "read/draft.h"

typedef enum fc_format {
    FC_AUTO_FORMAT,
    FC_GRAPH6,
    FC_SPARSE6,
    FC_DIMACS,
    FC_PACE,
    FC_EDGES,
    FC_CSV,
    FC_ADJLIST,
    FC_ADJACENCY,
    FC_MATRIX,
    FC_MATRIX_MARKET,
    FC_PLANAR_CODE,
    FC_FORMAT_COUNT
} fc_format;

/* Where a table of edges has its two ends, if a header says so. */
typedef struct fc_columns {
    bool are_named;
    size_t u, v;
} fc_columns;

/* What is known about the input in hand. All zero when it is opened. */
typedef struct fc_reading {
    bool open;
    fourcolor_status refusal; /* stands until the next opening */
    fc_format format;         /* once settled; then that of the last graph */
    size_t graphs;
    bool little_endian; /* planar_code */
    size_t uneven_line; /* the first whose width differs, if that made it an adjlist */
    fc_columns columns;
    uint64_t nodes_comment;  /* N of SNAP's "# Nodes: N" */
    uint32_t prior_vertices; /* incremental sparse6 builds on the graph before */
    size_t prior_edge_count;
} fc_reading;

struct fourcolor_reader {
    fc_memory memory;
    fc_format named_format;
    uint32_t stated_vertices; /* 0 if the caller stated none */
    fc_input input;
    fc_fields fields;
    fc_reading reading;
    fc_edge *prior_edges;
};

/*
 * For input that could be read in two ways: a refusal if the format was told from the content, and
 * only a warning if the caller has settled the matter by naming it.
 */
#define FC_DOUBT(reader, line, ...)                                                                \
    fourcolor__report(&(reader)->input,                                                            \
                      (reader)->named_format == FC_AUTO_FORMAT ? FOURCOLOR_BAD_INPUT               \
                                                               : FOURCOLOR_OK,                     \
                      line, __VA_ARGS__)

/* Splits the next line that is neither empty nor a comment into reader->fields. */
static inline fourcolor_status fc_read_fields(fourcolor_reader *reader, char separator)
{
    fc_text line;
    FC_TRY(fourcolor__read_content(&reader->input, &line));
    return fourcolor__split(&reader->fields, line, separator);
}

/* How far ahead the format is looked for. */
enum { FC_MOST_HELD_BYTES = 1 << 24 };

/* Sets reading.format, and moves past any title. */
fourcolor_status fourcolor__settle_format(fourcolor_reader *reader);

/* Refuses, by name, compressed files, other encodings and graph formats that are not read. */
fourcolor_status fourcolor__refuse_foreign_bytes(fc_input *input);
fourcolor_status fourcolor__refuse_foreign_line(fc_input *input, fc_text line);

/* Each reads one graph, or returns FOURCOLOR_END. FOURCOLOR_NO_MEMORY needs no message. */
typedef fourcolor_status fc_read_graph(fourcolor_reader *reader, fc_draft *draft);
fc_read_graph fourcolor__read_graph6, fourcolor__read_dimacs, fourcolor__read_edge_list,
    fourcolor__read_adjlist, fourcolor__read_adjacency, fourcolor__read_matrix,
    fourcolor__read_matrix_market, fourcolor__read_planar_code;

/* What both kinds of matrix end with: the check for symmetry, and a warning of loops. */
fourcolor_status fourcolor__settle_matrix(fourcolor_reader *reader, fc_draft *draft,
                                          bool holds_both_triangles, size_t line);

fourcolor_status fourcolor__read_lists(fourcolor_reader *reader, fourcolor_instance *instance);

/* How much the line just begun looks like nauty's formats. Nothing is consumed. */
typedef enum fc_likeness { FC_UNLIKE, FC_DAMAGED, FC_ALIKE } fc_likeness;
fc_likeness fourcolor__likeness_to_graph6(fc_input *input);

/* Signs of the other formats, in a line split by FC_BY_ANY or in the line itself. */
bool fourcolor__is_problem_line(const fc_fields *fields);
bool fourcolor__is_dimacs_edge(const fc_fields *fields);
bool fourcolor__is_banner(fc_text line);
bool fourcolor__is_adjacency_row(fc_text line);

/* "Graph 1, order 4.", which nauty's listg puts above each list or matrix. */
bool fourcolor__is_graph_title(fc_text line, uint64_t *order);

/* These read on from the place in hand; the caller holds the input, and sets it back. */
fourcolor_status fourcolor__judge_shape(fourcolor_reader *reader, bool starts_like_graph6);
fourcolor_status fourcolor__sees_matrix(fourcolor_reader *reader, bool *seen);
fourcolor_status fourcolor__sees_labels(fourcolor_reader *reader, bool *seen);
fourcolor_status fourcolor__sees_header(fourcolor_reader *reader, fc_columns *columns);

/* Whether two fields could be the names of columns, as "node1" and "node2" could. */
bool fourcolor__could_be_header(fc_text u, fc_text v);

/* Without a header, tabs only line things up, and between numbers spaces may stand in for them. */
fourcolor_status fourcolor__split_headless(fc_fields *fields, fc_text line, char separator);

/* The number of columns of an edge, apart from the dictionary that networkx ends it with. */
size_t fourcolor__edge_width(const fc_fields *fields);

#endif
