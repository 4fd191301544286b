/*
 * Tells the format from the content. First comes a search for a header, which any title may stand
 * above; without one, the shape of the first rows decides.
 */
#include "read/reader.h"

enum { MOST_TITLE_LINES = 32, MOST_HELD_BYTES = 1 << 24, ROWS_FOR_SHAPE = 1000 };

typedef struct survey {
    fc_place start; /* of the first line that is not empty or a comment */
    size_t titles;  /* lines since then that may be a title */
    bool has_content, has_ended;
    bool starts_like_graph6;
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

static bool is_dimacs_edge(const fc_fields *fields)
{
    return fields->count >= 3 && fourcolor__is_one_of(fields->at[0], "e") &&
           fourcolor__parse_decimal(fields->at[1]).whole &&
           fourcolor__parse_decimal(fields->at[2]).whole;
}

/* No header is looked for below such a line, since skipping it as a title would lose data. */
static bool is_data(const fc_fields *fields, fc_text line)
{
    uint64_t order;
    return is_dimacs_edge(fields) || fourcolor__is_graph_title(line, &order) ||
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
        return false;
    }
    seen->starts_like_graph6 = likeness == FC_DAMAGED;
    return likeness == FC_ALIKE;
}

/* Asks whether the line just read, which began at `here`, names the columns of a table. */
static fourcolor_status survey_columns(fourcolor_reader *reader, const survey *seen, fc_place here)
{
    fc_input *input = &reader->input;
    fc_reading *reading = &reader->reading;
    const fc_place below = input->place;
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
        seen->starts_like_graph6 &= reader->fields.count == 1;
        seen->has_content = true;
        seen->has_ended = is_data(&reader->fields, line);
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
            /* What is past need not be held any longer. */
            input->holding = false;
            (void)fc_peek(input, 0);
            input->holding = true;
            seen->start = input->place;
        } else if (input->place.at - seen->start.at > MOST_HELD_BYTES) {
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

/* Rows of different widths, some of them wide, can only be networkx's adjacency list. */
static fourcolor_status compare_widths(fourcolor_reader *reader, char separator)
{
    fc_reading *reading = &reader->reading;
    size_t first_width = 0;
    size_t widest = 0;
    size_t narrowest = SIZE_MAX;
    fc_text line;
    fourcolor_status status = FOURCOLOR_OK;
    for (size_t row = 0; row < ROWS_FOR_SHAPE && reader->input.place.at < MOST_HELD_BYTES &&
                         (status = fourcolor__read_content(&reader->input, &line)) == FOURCOLOR_OK;
         row++) {
        FC_TRY(fourcolor__split_headless(&reader->fields, line, separator));
        const size_t width = fourcolor__edge_width(&reader->fields);
        first_width = row == 0 ? width : first_width;
        widest = width > widest ? width : widest;
        narrowest = width < narrowest ? width : narrowest;
        if (width != first_width && reading->uneven_line == 0) {
            reading->uneven_line = reader->input.place.line;
        }
    }
    /* Elsewhere an empty last cell is common, but a vertex by itself is not. */
    const bool is_uneven = separator == FC_BY_BLANKS ? widest > narrowest : narrowest == 1;
    reading->format = is_uneven && widest > 2 ? FC_ADJLIST : FC_EDGES;
    return fc_unless_end(status);
}

static fourcolor_status judge_shape(fourcolor_reader *reader, const survey *seen)
{
    fc_input *input = &reader->input;
    fc_format *format = &reader->reading.format;
    fc_text line;
    uint64_t order;
    *format = seen->is_from_write_adjlist ? FC_ADJLIST : FC_EDGES;
    FC_TRY(fourcolor__read_content(input, &line));
    if (seen->is_from_write_adjlist) {
        return FOURCOLOR_OK;
    }
    FC_TRY(fourcolor__refuse_foreign_line(input, line));
    FC_TRY(fourcolor__split(&reader->fields, line, FC_BY_ANY));
    const bool has_title = fourcolor__is_graph_title(line, &order);
    if (has_title) {
        *format = FC_ADJACENCY;
        FC_TRY(fourcolor__read_content(input, &line));
    }
    if (fourcolor__is_adjacency_row(line)) {
        *format = FC_ADJACENCY;
    } else if (has_title) {
        *format = FC_MATRIX;
    } else if (is_dimacs_edge(&reader->fields)) {
        *format = FC_DIMACS;
    } else if (seen->starts_like_graph6) {
        *format = fourcolor__is_one_of(fourcolor__trim(line), "c") ? FC_DIMACS : FC_GRAPH6;
    } else {
        const char separator = fourcolor__separator_of(line);
        bool is_matrix;
        fc_unread_line(input);
        FC_TRY(fc_unless_end(fourcolor__sees_matrix(reader, &is_matrix)));
        *format = FC_MATRIX;
        input->place = seen->start;
        return is_matrix ? FOURCOLOR_OK : compare_widths(reader, separator);
    }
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
    case FC_CSV:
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
    if (named == FC_AUTO_FORMAT) {
        FC_TRY(fc_unless_end(judge_shape(reader, &seen)));
        input->place = seen.start;
    }
    return FOURCOLOR_OK;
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
