/*
 * One line to a vertex: "1: 2 3" as House of Graphs and nauty's listg write it, with each edge on
 * both its lines, and "1 2 3" as networkx writes it, with each edge once.
 */
#include "read/reader.h"

#include <inttypes.h>

/* Which vertices have had their line. */
typedef struct rows {
    size_t *line; /* by vertex: where it was first named, or 0 once it has had its own */
    uint32_t known, done;
    size_t first_line;
} rows;

bool fourcolor__is_graph_title(fc_text line, uint64_t *order)
{
    line = fourcolor__trim(line);
    const size_t comma = fourcolor__find_outside(line, ',');
    if (!fourcolor__starts_with(line, "graph ") ||
        !fourcolor__starts_with(fc_text_from(line, comma), ", order ")) {
        return false;
    }
    fc_text digits = fc_text_from(line, comma + sizeof ", order " - 1);
    digits.length = fourcolor__find_outside(digits, '.');
    return fourcolor__parse_digits(digits, order);
}

/* A colon ends the first name, unless it is part of names such as "chr1:100". */
bool fourcolor__is_adjacency_row(fc_text line)
{
    const size_t colon = fourcolor__find_outside(line, ':');
    if (colon == 0 || colon == line.length) {
        return false;
    }
    const fc_text head = fourcolor__trim((fc_text){line.bytes, colon});
    const fc_text rest = fc_text_from(line, colon + 1);
    uint64_t number;
    if (fourcolor__parse_digits(head, &number)) {
        return fourcolor__find_outside(rest, ':') == rest.length;
    }
    return rest.length == 0 || fc_is_blank(rest.bytes[0]);
}

static fourcolor_status name_vertex(rows *seen, fc_draft *draft, fc_text name, uint32_t *vertex)
{
    FC_TRY(fourcolor__draft_name(draft, name, vertex));
    if (*vertex >= seen->known) {
        size_t *line =
            fourcolor__reserve(draft->memory, seen->line, (size_t)seen->known + 1, sizeof *line);
        if (!line) {
            return FOURCOLOR_NO_MEMORY;
        }
        seen->line = line;
        line[seen->known++] = draft->input->place.line;
    }
    return FOURCOLOR_OK;
}

/* Returns whether this is the vertex's first line. */
static bool begin_row(rows *seen, uint32_t vertex)
{
    const bool is_first = seen->line[vertex] != 0;
    seen->done += is_first;
    seen->line[vertex] = 0;
    return is_first;
}

static fourcolor_status add_neighbors(rows *seen, fc_draft *draft, uint32_t vertex,
                                      const fc_fields *fields, size_t first)
{
    if (fields->open_quote) {
        return FC_REFUSE(draft->input, "a quote is not closed; close it, or delete it");
    }
    for (size_t i = first; i < fields->count; i++) {
        uint32_t neighbor;
        FC_TRY(name_vertex(seen, draft, fields->at[i], &neighbor));
        FC_TRY(fourcolor__draft_edge(draft, vertex, neighbor));
    }
    return FOURCOLOR_OK;
}

static fourcolor_status doubt_row(fourcolor_reader *reader, size_t line, fc_text name,
                                  const char *fault)
{
    const size_t uneven_line = reader->reading.uneven_line;
    if (uneven_line > 0) {
        return FC_DOUBT(reader, uneven_line,
                        "the number of columns changes here, so this is no list of edges, and as "
                        "%s %s it is no adjacency list; complete the line, put names with spaces "
                        "in quotes, or name the format adjlist",
                        fourcolor__quote(name).text, fault);
    }
    return FC_DOUBT(reader, line,
                    "vertex %s %s; get the whole file, or name the format to take it as it is",
                    fourcolor__quote(name).text, fault);
}

static fourcolor_status check_all_have_rows(fourcolor_reader *reader, const rows *seen,
                                            const fc_draft *draft)
{
    for (uint32_t vertex = 0; vertex < seen->known; vertex++) {
        if (seen->line[vertex] != 0) {
            return doubt_row(reader, seen->line[vertex], fourcolor__names_at(&draft->names, vertex),
                             "has no line of its own");
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status read_plain_rows(fourcolor_reader *reader, rows *seen, fc_draft *draft)
{
    const fc_fields *fields = &reader->fields;
    char separator = FC_BY_BLANKS;
    fc_text line;
    while (true) {
        FC_TRY(fourcolor__read_content(&reader->input, &line));
        seen->first_line = seen->first_line > 0 ? seen->first_line : reader->input.place.line;
        /* The first line with neighbours shows how they are parted. */
        if (draft->edge_count == 0) {
            separator = fourcolor__separator_of(line);
        }
        FC_TRY(fourcolor__split_headless(&reader->fields, line, separator));
        if (fields->count == 2 && fourcolor__starts_with(fields->at[1], "{")) {
            return FC_REFUSE(&reader->input,
                             "this is networkx's multiline adjacency list, which is "
                             "not read; use write_adjlist or write_sparse6");
        }
        uint32_t vertex;
        FC_TRY(name_vertex(seen, draft, fields->count > 0 ? fields->at[0] : (fc_text){"", 0},
                           &vertex));
        if (!begin_row(seen, vertex) && reader->named_format == FC_AUTO_FORMAT) {
            return doubt_row(reader, reader->input.place.line, fields->at[0], "has a second line");
        }
        FC_TRY(add_neighbors(seen, draft, vertex, fields, 1));
    }
}

/* A word by itself, above vertices that go by numbers. */
static bool starts_with_title(const fc_draft *draft)
{
    for (uint32_t vertex = 0; vertex < draft->vertex_count; vertex++) {
        if (fourcolor__is_coordinate(fourcolor__names_at(&draft->names, vertex)) == (vertex == 0)) {
            return false;
        }
    }
    for (size_t i = 0; i < draft->edge_count; i++) {
        if (draft->edges[i].u == 0 || draft->edges[i].v == 0) {
            return false;
        }
    }
    return draft->vertex_count > 1;
}

static fourcolor_status read_adjlist(fourcolor_reader *reader, rows *seen, fc_draft *draft)
{
    if (reader->reading.graphs > 0) {
        return FOURCOLOR_END;
    }
    FC_TRY(fc_unless_end(read_plain_rows(reader, seen, draft)));
    if (reader->named_format != FC_AUTO_FORMAT) {
        return FOURCOLOR_OK;
    }
    FC_TRY(check_all_have_rows(reader, seen, draft));
    if (reader->reading.uneven_line > 0 && starts_with_title(draft)) {
        return FC_DOUBT(reader, seen->first_line,
                        "%s could be a title or an isolated vertex; start the line with '#', or "
                        "name the format adjlist",
                        fourcolor__quote(fourcolor__names_at(&draft->names, 0)).text);
    }
    return FOURCOLOR_OK;
}

/* FOURCOLOR_END if the line starts the next graph, as a second line for the first vertex does. */
static fourcolor_status read_head(fourcolor_reader *reader, rows *seen, fc_draft *draft,
                                  fc_text head, uint32_t *vertex)
{
    FC_TRY(fourcolor__split(&reader->fields, head, ':'));
    const fc_text name = reader->fields.count > 0 ? reader->fields.at[0] : (fc_text){"", 0};
    FC_TRY(name_vertex(seen, draft, name, vertex));
    if (begin_row(seen, *vertex)) {
        return FOURCOLOR_OK;
    }
    if (*vertex != 0) {
        return FC_REFUSE(draft->input, "vertex %s has a second line; join the two",
                         fourcolor__quote(name).text);
    }
    fc_unread_line(draft->input);
    return FOURCOLOR_END;
}

/* Under a title from listg, a row ends at its semicolon and may take several lines. */
static fourcolor_status read_colon_rows(fourcolor_reader *reader, rows *seen, fc_draft *draft,
                                        uint64_t *order)
{
    fc_input *input = &reader->input;
    uint32_t vertex = 0;
    for (bool goes_on = false; goes_on || seen->done != *order;) {
        fc_text line;
        uint64_t announced;
        FC_TRY(fourcolor__read_content(input, &line));
        const size_t colon = fourcolor__find_outside(line, ':');
        const bool is_first = seen->first_line == 0;
        seen->first_line = is_first ? input->place.line : seen->first_line;
        if (fourcolor__is_graph_title(line, &announced)) {
            if (!is_first) {
                fc_unread_line(input);
                break;
            }
            *order = announced;
            continue;
        }
        if (colon < line.length) {
            FC_TRY(read_head(reader, seen, draft, (fc_text){line.bytes, colon}, &vertex));
            line = fc_text_from(line, colon + 1);
        } else if (!goes_on) {
            return FC_REFUSE(input,
                             "%s is not of the form 'VERTEX: NEIGHBOURS'; correct or delete it",
                             fourcolor__quote(line).text);
        }
        goes_on = *order != UINT64_MAX && fourcolor__find_outside(line, ';') == line.length;
        FC_TRY(fourcolor__split(&reader->fields, line, FC_BY_ANY));
        FC_TRY(add_neighbors(seen, draft, vertex, &reader->fields, 0));
    }
    return FOURCOLOR_OK;
}

static fourcolor_status read_adjacency(fourcolor_reader *reader, rows *seen, fc_draft *draft)
{
    uint64_t order = UINT64_MAX;
    FC_TRY(fc_unless_end(read_colon_rows(reader, seen, draft, &order)));
    if (seen->first_line == 0) {
        return FOURCOLOR_END;
    }
    if (order != UINT64_MAX && order != seen->known) {
        return fourcolor__report(draft->input, FOURCOLOR_BAD_INPUT, seen->first_line,
                                 "the title promises %" PRIu64 " vertices, and %" PRIu32
                                 " follow; get the whole file",
                                 order, seen->known);
    }
    FC_TRY(check_all_have_rows(reader, seen, draft));
    fc_one_way one_way = {0};
    FC_TRY(fourcolor__merge_repeats(draft, &one_way));
    if (one_way.found) {
        return FC_DOUBT(
            reader, seen->first_line,
            "in the graph that starts here, %s lists %s but is not listed in return, as "
            "in a directed graph; add it, or name the format adjacency to join them",
            one_way.from.text, one_way.to.text);
    }
    return FOURCOLOR_OK;
}

static fourcolor_status read_rows(fourcolor_reader *reader, fc_draft *draft,
                                  fourcolor_status (*read)(fourcolor_reader *, rows *, fc_draft *))
{
    rows seen = {0};
    const fourcolor_status status = read(reader, &seen, draft);
    fourcolor__release(draft->memory, seen.line);
    if (status == FOURCOLOR_OK) {
        fourcolor__settle_names(draft, reader->stated_vertices);
    }
    return status;
}

fourcolor_status fourcolor__read_adjlist(fourcolor_reader *reader, fc_draft *draft)
{
    return read_rows(reader, draft, read_adjlist);
}

fourcolor_status fourcolor__read_adjacency(fourcolor_reader *reader, fc_draft *draft)
{
    return read_rows(reader, draft, read_adjacency);
}
