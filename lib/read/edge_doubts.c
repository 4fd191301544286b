/*
 * Any two words make an edge, so a list of edges that reads without a fault may still be misread.
 * These checks look at the whole for what a person would notice.
 */
#include "read/edge_list.h"

#include <inttypes.h>
#include <string.h>

static void sight(fc_sighting *first, fc_sighting here)
{
    *first = first->line > 0 ? *first : here;
}

/* A number with a word, a stray sign or an invisible character beside it, or in other digits. */
static bool may_be_garbled(fc_text name)
{
    bool has_digit = false;
    bool has_other = false;
    for (size_t at = 0; at < name.length; at++) {
        const int byte = fc_lower((unsigned char)name.bytes[at]);
        has_digit |= fc_is_digit((char)byte) || byte > 0x7F;
        has_other |= !fc_is_digit((char)byte) && byte != '_' && (byte < 'a' || byte > 'z');
    }
    return has_digit && has_other;
}

void fourcolor__note_name(fc_edge_table *table, fc_sighting here, fc_text name)
{
    uint64_t number;
    if (fourcolor__parse_digits(name, &number) && (name.length == 1 || name.bytes[0] != '0')) {
        table->coordinates++;
    } else if (fourcolor__is_coordinate(name)) {
        table->coordinates++;
        if (fourcolor__parse_decimal(name).whole) {
            sight(&table->respelled, here);
        }
    } else {
        sight(&table->word, here);
        if (table->gap.line == 0 && (may_be_garbled(name) || fourcolor__is_missing_value(name))) {
            sight(&table->gap, here);
        }
    }
}

static fc_text name_of(const fc_draft *draft, uint32_t vertex)
{
    return fourcolor__names_at(&draft->names, vertex);
}

static fourcolor_status check_header_names(fourcolor_reader *reader, const fc_draft *draft,
                                           const fc_edge_table *table)
{
    const fc_quoted *names[] = {&table->header_u, &table->header_v};
    for (size_t i = 0; i < 2; i++) {
        const fc_text name = {names[i]->text + 1, strlen(names[i]->text) - 2};
        uint32_t vertex;
        if (fourcolor__names_find(&draft->names, fc_key_of(name), &vertex) &&
            !fourcolor__is_coordinate(name)) {
            const bool is_settled =
                reader->named_format == FC_CSV && reader->reading.columns.are_named;
            return fourcolor__report(
                &reader->input, is_settled ? FOURCOLOR_OK : FOURCOLOR_BAD_INPUT, table->header_line,
                "%s names a column and also a vertex; delete any second header, or if this line is "
                "an edge, put a header such as 'src,dst' above it",
                names[i]->text);
        }
    }
    return FOURCOLOR_OK;
}

static bool first_edge_stands_apart(const fc_draft *draft)
{
    const uint32_t others = draft->edges[0].v + 1;
    for (size_t i = 1; i < draft->edge_count; i++) {
        if (draft->edges[i].u < others || draft->edges[i].v < others) {
            return false;
        }
    }
    return draft->edge_count > 1;
}

static fourcolor_status check_first_row(fourcolor_reader *reader, const fc_draft *draft,
                                        const fc_edge_table *table)
{
    if (!first_edge_stands_apart(draft)) {
        return FOURCOLOR_OK;
    }
    const fc_text u = name_of(draft, 0);
    const fc_text v = name_of(draft, draft->edges[0].v);
    const bool is_numeric = fourcolor__is_coordinate(u) && fourcolor__is_coordinate(v);
    const bool is_unlike = is_numeric ? table->coordinates <= 2
                                      : 2 * (uint64_t)table->coordinates >= draft->vertex_count;
    const bool is_named = table->columns.are_named;
    if (is_unlike || (!is_named && fourcolor__could_be_header(u, v))) {
        return FC_DOUBT(reader, table->first_line,
                        "%s and %s occur on no other line and look like a title or header; if they "
                        "are, start the line with '# ', and if not, name the format edges",
                        fourcolor__quote(u).text, fourcolor__quote(v).text);
    }
    if (!is_numeric && !is_named && reader->named_format == FC_AUTO_FORMAT) {
        FC_WARN(&reader->input, table->first_line,
                "%s and %s occur on no other line; if they are a header, name the format csv",
                fourcolor__quote(u).text, fourcolor__quote(v).text);
    }
    return FOURCOLOR_OK;
}

/* "VERTICES EDGES" above the edges, or the size line of a matrix that has lost its banner. */
static bool starts_with_sizes(const fc_draft *draft, const fc_edge_table *table)
{
    const fc_decimal vertices = fourcolor__parse_decimal(name_of(draft, 0));
    const fc_decimal edges = draft->edges[0].v == 0 && table->width == 3
                                 ? table->first_extra
                                 : fourcolor__parse_decimal(name_of(draft, draft->edges[0].v));
    if (!vertices.whole || !edges.whole || edges.zero || edges.value != draft->edge_count - 1) {
        return false;
    }
    for (size_t i = 1; i < draft->edge_count; i++) {
        const fc_decimal u = fourcolor__parse_decimal(name_of(draft, draft->edges[i].u));
        const fc_decimal v = fourcolor__parse_decimal(name_of(draft, draft->edges[i].v));
        if (!u.whole || !v.whole || u.value > vertices.value || v.value > vertices.value) {
            return false;
        }
    }
    return true;
}

static bool is_small_matrix(const fc_draft *draft, const fc_edge_table *table)
{
    for (uint32_t vertex = 0; vertex < draft->vertex_count; vertex++) {
        if (!fourcolor__is_one_of(name_of(draft, vertex), "0|1")) {
            return false;
        }
    }
    /* With the ends swapped and no loop, both readings give a single edge. */
    const fc_edge *rows = draft->edges;
    return table->width == 2 && draft->edge_count == 2 && rows[0].v == rows[1].u &&
           (rows[0].u == rows[0].v || rows[1].u == rows[1].v);
}

static fourcolor_status check_headless(fourcolor_reader *reader, const fc_draft *draft,
                                       const fc_edge_table *table)
{
    if (starts_with_sizes(draft, table)) {
        return FC_DOUBT(reader, table->first_line,
                        "this line could give the numbers of vertices and edges; if it does, "
                        "delete it and state the number of vertices, and if it is an edge, "
                        "name the format edges");
    }
    if (is_small_matrix(draft, table)) {
        return FC_DOUBT(reader, table->first_line,
                        "this could be two edges or a matrix; name the format, edges or matrix");
    }
    return FOURCOLOR_OK;
}

static fourcolor_status check_spellings(fourcolor_reader *reader, const fc_draft *draft,
                                        const fc_edge_table *table)
{
    for (uint32_t vertex = table->respelled.vertex; vertex < draft->vertex_count; vertex++) {
        const fc_text name = name_of(draft, vertex);
        const fc_decimal number = fourcolor__parse_decimal(name);
        char usual[24];
        const int length = snprintf(usual, sizeof usual, "%" PRIu64, number.value);
        uint32_t twin;
        if (!number.whole ||
            !fourcolor__names_find(&draft->names, fc_key_of((fc_text){usual, (size_t)length}),
                                   &twin) ||
            twin == vertex) {
            continue;
        }
        /* Leading zeros are usual where names are strings of digits. */
        uint64_t digits;
        if (fourcolor__parse_digits(name, &digits)) {
            FC_WARN(&reader->input, table->respelled.line, "%s and '%s' are two vertices",
                    fourcolor__quote(name).text, usual);
            return FOURCOLOR_OK;
        }
        return FC_DOUBT(reader, table->respelled.line,
                        "%s and '%s' could be one vertex or two; spell them alike, or name the "
                        "format to keep them apart",
                        fourcolor__quote(name).text, usual);
    }
    return FOURCOLOR_OK;
}

static fourcolor_status check_words(fourcolor_reader *reader, const fc_draft *draft,
                                    const fc_edge_table *table)
{
    if (table->word.line == 0 || 2 * (uint64_t)table->coordinates <= draft->vertex_count) {
        return FOURCOLOR_OK;
    }
    if (table->gap.line > 0) {
        return FC_DOUBT(reader, table->gap.line,
                        "%s stands among numbers, and looks like a missing or damaged one; correct "
                        "it, or name the format to keep it as a name",
                        fourcolor__quote(name_of(draft, table->gap.vertex)).text);
    }
    if (reader->named_format == FC_AUTO_FORMAT) {
        FC_WARN(&reader->input, table->word.line,
                "%s stands among numbers, and is taken for the name of a vertex",
                fourcolor__quote(name_of(draft, table->word.vertex)).text);
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__check_edge_list(fourcolor_reader *reader, const fc_draft *draft,
                                            const fc_edge_table *table)
{
    if (draft->edge_count == 0) {
        return FOURCOLOR_OK;
    }
    if (table->columns.are_named) {
        FC_TRY(check_header_names(reader, draft, table));
    } else if (reader->named_format == FC_AUTO_FORMAT) {
        FC_TRY(check_headless(reader, draft, table));
    }
    FC_TRY(check_first_row(reader, draft, table));
    FC_TRY(table->respelled.line > 0 ? check_spellings(reader, draft, table) : FOURCOLOR_OK);
    FC_TRY(check_words(reader, draft, table));
    if (table->word.line > 0 && reader->named_format == FC_AUTO_FORMAT) {
        FC_TRY(fourcolor__warn_of_lookalikes(draft, table->word.line));
    }
    if (reader->stated_vertices == 0 && reader->reading.nodes_comment > draft->vertex_count) {
        FC_WARN(&reader->input, table->first_line,
                "a comment says %" PRIu64 " nodes, and the edges touch %" PRIu32
                "; state the number of vertices if the others are isolated",
                reader->reading.nodes_comment, draft->vertex_count);
    }
    return FOURCOLOR_OK;
}
