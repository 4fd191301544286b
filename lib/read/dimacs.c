/* DIMACS and PACE, which differ in a word of the problem line and in the "e" before an edge. */
#include "read/reader.h"

#include <inttypes.h>

static const char DIMACS_WORDS[] = "edge|edges|col";
static const char PACE_WORDS[] = "tw|td|tww|ds|cep|vc";

typedef struct problem {
    size_t line;
    uint64_t edges;
    bool has_weights;
} problem;

bool fourcolor__is_problem_line(const fc_fields *fields)
{
    if (fields->count < 3 || !fourcolor__is_one_of(fields->at[0], "p")) {
        return false;
    }
    return fourcolor__is_one_of(fields->at[1], DIMACS_WORDS) ||
           fourcolor__is_one_of(fields->at[1], PACE_WORDS) ||
           (fields->count >= 4 && !fourcolor__parse_decimal(fields->at[1]).valid &&
            fourcolor__parse_decimal(fields->at[2]).whole);
}

bool fourcolor__is_dimacs_edge(const fc_fields *fields)
{
    return fields->count >= 3 && fourcolor__is_one_of(fields->at[0], "e") &&
           fourcolor__parse_decimal(fields->at[1]).whole &&
           fourcolor__parse_decimal(fields->at[2]).whole;
}

/* The letter that says what a line is, or 0 if it starts with no single letter. */
static int kind_of(const fc_fields *fields)
{
    const int first = fc_lower(fields->at[0].length > 0 ? fields->at[0].bytes[0] : 0);
    return first == 'c' || (fields->at[0].length == 1 && first >= 'a' && first <= 'z') ? first : 0;
}

static fourcolor_status read_statement(fourcolor_reader *reader)
{
    do {
        FC_TRY(fc_read_fields(reader, FC_BY_ANY));
    } while (reader->fields.count == 0 || kind_of(&reader->fields) == 'c');
    return FOURCOLOR_OK;
}

static fourcolor_status read_problem(fourcolor_reader *reader, fc_draft *draft, problem *header)
{
    fc_input *input = &reader->input;
    const fc_fields *fields = &reader->fields;
    const fourcolor_status status = read_statement(reader);
    if (status != FOURCOLOR_OK && (status != FOURCOLOR_END || reader->reading.graphs > 0)) {
        return status;
    }
    if (status == FOURCOLOR_END || kind_of(fields) != 'p' || fields->count < 2) {
        return FC_REFUSE(input, "no problem line; put 'p edge VERTICES EDGES' before the edges");
    }
    const bool dimacs = fourcolor__is_one_of(fields->at[1], DIMACS_WORDS);
    if (!dimacs && !fourcolor__is_one_of(fields->at[1], PACE_WORDS)) {
        return FC_REFUSE(input,
                         "the problem %s is %s, not an undirected graph; give a file with "
                         "'p edge' or 'p tw'",
                         fourcolor__quote(fields->at[1]).text,
                         fourcolor__is_one_of(fields->at[1], "cnf|wcnf|sat") ? "a CNF formula"
                         : fourcolor__is_one_of(fields->at[1], "sp|max|min") ? "a directed network"
                                                                             : "of another kind");
    }
    uint64_t vertices;
    if (fields->count != 4 || !fourcolor__parse_digits(fields->at[2], &vertices) ||
        !fourcolor__parse_digits(fields->at[3], &header->edges)) {
        return FC_REFUSE(input, "the problem line needs two whole numbers, as in 'p edge 10 15'");
    }
    reader->reading.format = dimacs ? FC_DIMACS : FC_PACE;
    header->line = input->place.line;
    draft->names.first_number = 1;
    FC_TRY(fourcolor__draft_vertices(draft, vertices));
    return fourcolor__check_edge_count(draft, header->edges);
}

static fourcolor_status read_edge(const fc_fields *fields, fc_draft *draft)
{
    const size_t first = kind_of(fields) == 'e';
    const bool weighted =
        first == 1 && fields->count == 4 && fourcolor__parse_decimal(fields->at[3]).valid;
    if (fields->count != first + 2 && !weighted) {
        return FC_REFUSE(draft->input,
                         "expected an edge of two vertices, as in 'e 1 2' or '1 2', on the line "
                         "that starts %s; a comment starts with 'c'",
                         fourcolor__quote(fields->at[0]).text);
    }
    uint32_t u;
    uint32_t v;
    FC_TRY(fourcolor__draft_number(draft, fields->at[first], &u));
    FC_TRY(fourcolor__draft_number(draft, fields->at[first + 1], &v));
    return fourcolor__draft_edge(draft, u, v);
}

/* The header may count the lines, the distinct edges, or in DIMACS each edge from both ends. */
static fourcolor_status check_count(fourcolor_reader *reader, fc_draft *draft,
                                    const problem *header)
{
    const size_t lines = draft->edge_count;
    if (header->edges == lines) {
        return FOURCOLOR_OK;
    }
    FC_TRY(fourcolor__merge_repeats(draft, NULL));
    if (header->edges == draft->edge_count) {
        return FOURCOLOR_OK;
    }
    const bool doubled = reader->reading.format == FC_DIMACS && header->edges == 2 * lines;
    return fourcolor__report(
        draft->input, doubled ? FOURCOLOR_OK : FOURCOLOR_BAD_INPUT, header->line,
        "the header promises %" PRIu64 " edges, and %zu follow; %s", header->edges, lines,
        doubled                 ? "taking it to count each edge twice"
        : lines < header->edges ? "get the whole file, or correct the header"
                                : "correct the header");
}

fourcolor_status fourcolor__read_dimacs(fourcolor_reader *reader, fc_draft *draft)
{
    fc_input *input = &reader->input;
    problem header = {0};
    FC_TRY(read_problem(reader, draft, &header));
    fourcolor_status status;
    while ((status = read_statement(reader)) == FOURCOLOR_OK) {
        const int kind = kind_of(&reader->fields);
        if (kind == 'p') {
            fc_unread_line(input);
            break;
        }
        if (kind == 'f') {
            return FC_REFUSE(input, "'f' lines fix colours; delete them, and give lists instead");
        }
        if (kind == 'n' && !header.has_weights) {
            header.has_weights = true;
            FC_WARN(input, input->place.line, "the vertex weights on 'n' lines are ignored");
        }
        /* The other three describe geometry. */
        if (kind != 'n' && kind != 'd' && kind != 'v' && kind != 'x') {
            FC_TRY(read_edge(&reader->fields, draft));
        }
    }
    FC_TRY(fc_unless_end(status));
    return check_count(reader, draft, &header);
}
