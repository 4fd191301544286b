/*
 * Tells the format from the content. First comes a search for a header, which any title may stand
 * above; without one, the shape of the first rows decides.
 */
#include "read/reader.h"

enum { MOST_TITLE_LINES = 32 };

typedef struct survey {
    fc_place start; /* of the first line that is not empty or a comment */
    size_t titles;  /* lines since then that may be a title */
    fc_place data;  /* of the line that ended the search, if one did */
    size_t last_title_width, last_title_line;
    bool has_content, has_ended;
    bool starts_like_graph6, has_adjacency_row;
    bool is_from_write_adjlist;
} survey;

static void note_comment(fourcolor_reader *reader, survey *seen, fc_text line)
{
    seen->is_from_write_adjlist |= fourcolor__starts_with(line, "# gmt ");
    const fc_fields *fields = &reader->fields;
    if (fields->count > 2 && fourcolor__is_one_of(fields->at[1], "nodes:")) {
        reader->reading.nodes_comment = fourcolor__parse_decimal(fields->at[2]).value;
    }
}

/* No header is looked for below such a line, since skipping it as a title would lose data. */
static bool is_data(const fc_fields *fields, fc_text line)
{
    uint64_t order;
    return fourcolor__is_dimacs_edge(fields) || fourcolor__is_graph_title(line, &order) ||
           (fc_is_digit(fourcolor__trim(line).bytes[0]) && fourcolor__is_adjacency_row(line)) ||
           (fields->count >= 2 && fourcolor__is_coordinate(fields->at[0]) &&
            fourcolor__is_coordinate(fields->at[1]));
}

static bool starts_graph6(fourcolor_reader *reader, survey *seen)
{
    fc_input *input = &reader->input;
    const fc_likeness likeness = fourcolor__likeness_to_graph6(input);
    if (fc_peek(input, 0) == '>') {
        return likeness == FC_ALIKE;
    }
    if (seen->has_content || seen->is_from_write_adjlist) {
        seen->starts_like_graph6 &= likeness != FC_UNLIKE || fc_ends_line(fc_peek(input, 0));
        seen->has_ended = seen->starts_like_graph6 && likeness == FC_ALIKE;
        return false;
    }
    seen->starts_like_graph6 = likeness == FC_DAMAGED;
    return likeness == FC_ALIKE;
}

/* Asks whether the line just read, which began at `here`, names the columns of a table. */
static fourcolor_status survey_columns(fourcolor_reader *reader, survey *seen, fc_place here)
{
    fc_input *input = &reader->input;
    fc_reading *reading = &reader->reading;
    const fc_place below = input->place;
    const size_t width = reader->fields.count;
    bool has_labels;
    input->place = here;
    FC_TRY(fourcolor__sees_labels(reader, &has_labels));
    input->place = here;
    if (has_labels) {
        reading->format = FC_MATRIX;
    } else if (!seen->has_ended) {
        FC_TRY(fourcolor__sees_header(reader, &reading->columns));
        reading->format = reading->columns.are_named ? FC_CSV : FC_AUTO_FORMAT;
    }
    if (reading->columns.are_named && seen->last_title_width == width &&
        reader->named_format != FC_CSV) {
        FC_WARN(input, seen->last_title_line,
                "the next line is taken for a header, and all above it for a title; if these are "
                "edges, put a header such as 'from to' above them");
    }
    seen->last_title_width = width;
    seen->last_title_line = below.line;
    input->place = below;
    return FOURCOLOR_OK;
}

/* Looks at one line, and sets reading.format if it is a header or a graph by itself. */
static fourcolor_status survey_line(fourcolor_reader *reader, survey *seen)
{
    fc_input *input = &reader->input;
    fc_reading *reading = &reader->reading;
    const fc_place here = input->place;
    if (!fourcolor__begin_line(input)) {
        return FOURCOLOR_END;
    }
    if (starts_graph6(reader, seen)) {
        reading->format = FC_GRAPH6;
        return FOURCOLOR_OK;
    }
    input->place = here;
    fc_text line;
    FC_TRY(fourcolor__read_line(input, &line));
    FC_TRY(fourcolor__split(&reader->fields, line, FC_BY_ANY));
    if (fourcolor__is_banner(line)) {
        reading->format = FC_MATRIX_MARKET;
    } else if (fourcolor__is_problem_line(&reader->fields)) {
        reading->format = FC_DIMACS;
    } else if (fourcolor__is_comment(line)) {
        note_comment(reader, seen, line);
    } else if (!fourcolor__is_empty(line)) {
        seen->has_content = true;
        seen->has_ended |= is_data(&reader->fields, line);
        seen->data = here;
        seen->has_adjacency_row |= !seen->has_ended && fourcolor__is_adjacency_row(line);
        seen->titles += fc_lower(fourcolor__trim(line).bytes[0]) != 'c';
        return seen->is_from_write_adjlist ? FOURCOLOR_OK : survey_columns(reader, seen, here);
    }
    return FOURCOLOR_OK;
}

/* Leaves the input at the header, if there is one. */
static fourcolor_status find_header(fourcolor_reader *reader, survey *seen)
{
    fc_input *input = &reader->input;
    while (!seen->has_ended && seen->titles < MOST_TITLE_LINES) {
        if (!seen->has_content) {
            fourcolor__hold_from_here(input);
            seen->start = input->place;
        } else if (input->place.at - seen->start.at > FC_MOST_HELD_BYTES) {
            break;
        }
        const fc_place here = input->place;
        FC_TRY(survey_line(reader, seen));
        if (reader->reading.format != FC_AUTO_FORMAT) {
            input->place = here;
            break;
        }
    }
    return FOURCOLOR_OK;
}

/* Lists with colons and matrices are checked whole, so a title above them is safe to skip. */
static fourcolor_status judge_text(fourcolor_reader *reader, const survey *seen)
{
    fc_input *input = &reader->input;
    fc_reading *reading = &reader->reading;
    if (seen->is_from_write_adjlist) {
        reading->format = FC_ADJLIST;
        return FOURCOLOR_OK;
    }
    FC_TRY(fc_unless_end(fourcolor__judge_shape(reader, seen->starts_like_graph6)));
    input->place = seen->start;
    if (!seen->has_ended || seen->data.line == seen->start.line || seen->has_adjacency_row) {
        return FOURCOLOR_OK;
    }
    const fc_reading from_start = *reading;
    input->place = seen->data;
    FC_TRY(fc_unless_end(fourcolor__judge_shape(reader, false)));
    const bool has_title = reading->format == FC_ADJACENCY || reading->format == FC_MATRIX;
    input->place = has_title ? seen->data : seen->start;
    *reading = has_title ? *reading : from_start;
    return FOURCOLOR_OK;
}

/* The format whose header this one shares, or FC_AUTO_FORMAT if it has none. */
static fc_format header_family(fc_format format)
{
    switch (format) {
    case FC_GRAPH6:
    case FC_SPARSE6:
        return FC_GRAPH6;
    case FC_DIMACS:
    case FC_PACE:
        return FC_DIMACS;
    case FC_EDGES:
    case FC_CSV:
        return FC_CSV;
    case FC_MATRIX:
    case FC_MATRIX_MARKET:
        return format;
    default:
        return FC_AUTO_FORMAT;
    }
}

static fourcolor_status survey_text(fourcolor_reader *reader)
{
    fc_input *input = &reader->input;
    fc_reading *reading = &reader->reading;
    const fc_format named = reader->named_format;
    survey seen = {.start = input->place};
    if (named == FC_AUTO_FORMAT || header_family(named) != FC_AUTO_FORMAT) {
        FC_TRY(fc_unless_end(find_header(reader, &seen)));
    }
    if (reading->format != FC_AUTO_FORMAT &&
        (named == FC_AUTO_FORMAT || header_family(named) == reading->format)) {
        return FOURCOLOR_OK;
    }
    input->place = seen.start;
    reading->format = named;
    reading->columns.are_named = false;
    return named == FC_AUTO_FORMAT ? judge_text(reader, &seen) : FOURCOLOR_OK;
}

fourcolor_status fourcolor__settle_format(fourcolor_reader *reader)
{
    fc_input *input = &reader->input;
    if (reader->named_format == FC_PLANAR_CODE ||
        (reader->named_format == FC_AUTO_FORMAT && fourcolor__input_sees(input, ">>planar_code"))) {
        reader->reading.format = FC_PLANAR_CODE;
        input->binary = true;
        return FOURCOLOR_OK;
    }
    FC_TRY(fourcolor__refuse_foreign_bytes(input));
    const fourcolor_status status = survey_text(reader);
    input->holding = false;
    return status;
}
