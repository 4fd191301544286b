/*
 * One line to a vertex: "1: 2 3" as House of Graphs and nauty's listg write it, with each edge on
 * both its lines, and "1 2 3" as networkx writes it, with each edge once.
 */
#include "read/name_queue.h"
#include "read/reader.h"

#include <inttypes.h>

typedef struct rows {
    fourcolor_reader *reader;
    fc_draft *draft;
    fc_name_queue *queue;
    size_t *line;  /* by vertex, where it was first named */
    bool *has_row; /* by vertex */
    size_t first_line;
} rows;

bool fourcolor__is_graph_title(fc_text line, uint64_t *order)
{
    line = fourcolor__trim(line);
    if (!fourcolor__starts_with(line, "graph ")) {
        return false;
    }
    const size_t comma = fourcolor__find_outside(line, ',');
    if (!fourcolor__starts_with(fc_text_from(line, comma), ", order ")) {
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

static fourcolor_status judge_second_line(fourcolor_reader *reader, const fc_mention *head)
{
    if (reader->reading.format == FC_ADJACENCY) {
        return fourcolor__report(&reader->input, FOURCOLOR_BAD_INPUT, head->line,
                                 "vertex %s has a second line; join the two",
                                 fourcolor__quote(head->name).text);
    }
    return reader->named_format == FC_AUTO_FORMAT
               ? doubt_row(reader, head->line, head->name, "has a second line")
               : FOURCOLOR_OK;
}

static bool make_room(rows *seen, size_t vertices)
{
    fc_memory *memory = seen->draft->memory;
    size_t *line = fourcolor__reserve(memory, seen->line, vertices, sizeof *line);
    seen->line = line ? line : seen->line;
    bool *has_row = fourcolor__reserve(memory, seen->has_row, vertices, sizeof *has_row);
    seen->has_row = has_row ? has_row : seen->has_row;
    return line && has_row;
}

static fourcolor_status note_mention(void *context, const fc_mention *mention)
{
    rows *seen = context;
    if (mention->is_new) {
        if (!make_room(seen, (size_t)mention->vertex + 1)) {
            return FOURCOLOR_NO_MEMORY;
        }
        seen->line[mention->vertex] = mention->line;
    } else if (seen->has_row[mention->vertex]) {
        return judge_second_line(seen->reader, mention);
    }
    seen->has_row[mention->vertex] = mention->is_head;
    return FOURCOLOR_OK;
}

static fourcolor_status add_neighbors(const rows *seen, size_t first)
{
    const fc_fields *fields = &seen->reader->fields;
    if (fields->open_quote) {
        return FC_REFUSE(&seen->reader->input, "a quote is not closed; close it, or delete it");
    }
    for (size_t i = first; i < fields->count; i++) {
        FC_TRY(fourcolor__queue_name(seen->queue, fields->at[i], false));
    }
    return FOURCOLOR_OK;
}

static fourcolor_status check_all_have_rows(const rows *seen)
{
    for (uint32_t vertex = 0; vertex < seen->draft->vertex_count; vertex++) {
        if (!seen->has_row[vertex]) {
            return doubt_row(seen->reader, seen->line[vertex],
                             fourcolor__names_at(&seen->draft->names, vertex),
                             "has no line of its own");
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status read_plain_rows(rows *seen)
{
    fourcolor_reader *reader = seen->reader;
    const fc_fields *fields = &reader->fields;
    char separator = FC_BY_BLANKS;
    /* The first line with neighbours shows how they are parted. */
    for (bool has_edges = false;; has_edges |= fields->count > 1) {
        fc_text line;
        FC_TRY(fourcolor__read_content(&reader->input, &line));
        seen->first_line = seen->first_line > 0 ? seen->first_line : reader->input.place.line;
        if (!has_edges) {
            separator = fourcolor__separator_of(line);
        }
        FC_TRY(fourcolor__split_headless(&reader->fields, line, separator));
        if (fields->count == 2 && fourcolor__starts_with(fields->at[1], "{")) {
            return FC_REFUSE(&reader->input,
                             "this is networkx's multiline adjacency list, which is "
                             "not read; use write_adjlist or write_sparse6");
        }
        FC_TRY(fourcolor__queue_name(seen->queue, fc_field(fields, 0), true));
        FC_TRY(add_neighbors(seen, 1));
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

static fourcolor_status read_adjlist(rows *seen)
{
    fourcolor_reader *reader = seen->reader;
    const fc_draft *draft = seen->draft;
    if (reader->reading.graphs > 0) {
        return FOURCOLOR_END;
    }
    FC_TRY(fourcolor__queue_finish(seen->queue, read_plain_rows(seen)));
    if (reader->named_format != FC_AUTO_FORMAT) {
        return FOURCOLOR_OK;
    }
    FC_TRY(check_all_have_rows(seen));
    if (reader->reading.uneven_line > 0 && starts_with_title(draft)) {
        return FC_DOUBT(reader, seen->first_line,
                        "%s could be a title or an isolated vertex; start the line with '#', or "
                        "name the format adjlist",
                        fourcolor__quote(fourcolor__names_at(&draft->names, 0)).text);
    }
    return FOURCOLOR_OK;
}

/* FOURCOLOR_END if the line starts the next graph, as a second line for the first vertex does. */
static fourcolor_status read_head(const rows *seen, fc_text head)
{
    const fc_names *names = &seen->draft->names;
    FC_TRY(fourcolor__split(&seen->reader->fields, head, ':'));
    const fc_text name = fc_field(&seen->reader->fields, 0);
    if (names->count > 0 && fc_same_text(name, fourcolor__names_at(names, 0))) {
        fc_unread_line(&seen->reader->input);
        return FOURCOLOR_END;
    }
    FC_TRY(fourcolor__queue_name(seen->queue, name, true));
    /* The first name is needed at once, for the comparison above. */
    return names->count == 0 ? fourcolor__queue_finish(seen->queue, FOURCOLOR_OK) : FOURCOLOR_OK;
}

/* Under a title from listg, a row ends at its semicolon and may take several lines. */
static fourcolor_status read_colon_rows(rows *seen, uint64_t *order)
{
    fc_input *input = &seen->reader->input;
    uint64_t heads = 0;
    for (bool goes_on = false; goes_on || heads != *order;) {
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
            FC_TRY(read_head(seen, (fc_text){line.bytes, colon}));
            heads++;
            line = fc_text_from(line, colon + 1);
        } else if (!goes_on) {
            return FC_REFUSE(input,
                             "%s is not of the form 'VERTEX: NEIGHBOURS'; correct or delete it",
                             fourcolor__quote(line).text);
        }
        goes_on = *order != UINT64_MAX && fourcolor__find_outside(line, ';') == line.length;
        FC_TRY(fourcolor__split(&seen->reader->fields, line, FC_BY_ANY));
        FC_TRY(add_neighbors(seen, 0));
    }
    return FOURCOLOR_OK;
}

static fourcolor_status read_adjacency(rows *seen)
{
    fourcolor_reader *reader = seen->reader;
    fc_draft *draft = seen->draft;
    uint64_t order = UINT64_MAX;
    FC_TRY(fourcolor__queue_finish(seen->queue, read_colon_rows(seen, &order)));
    if (seen->first_line == 0) {
        return FOURCOLOR_END;
    }
    if (order != UINT64_MAX && order != draft->vertex_count) {
        return fourcolor__report(draft->input, FOURCOLOR_BAD_INPUT, seen->first_line,
                                 "the title promises %" PRIu64 " vertices, and %" PRIu32
                                 " follow; get the whole file",
                                 order, draft->vertex_count);
    }
    FC_TRY(check_all_have_rows(seen));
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
                                  fourcolor_status (*read)(rows *))
{
    fc_name_queue queue;
    rows seen = {.reader = reader, .draft = draft, .queue = &queue};
    fourcolor__queue_start(&queue, draft, note_mention, &seen);
    const fourcolor_status status = read(&seen);
    fourcolor__release(draft->memory, seen.line);
    fourcolor__release(draft->memory, seen.has_row);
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
