/* Tells the format of text without a header, from the shape of its first rows. */
#include "read/reader.h"

enum { ROWS_FOR_SHAPE = 1000 };

/* Rows of different widths, some of them wide, can only be networkx's adjacency list. */
static fourcolor_status compare_widths(fourcolor_reader *reader, char separator)
{
    fc_reading *reading = &reader->reading;
    const size_t start = reader->input.place.at;
    size_t first_width = 0;
    size_t widest = 0;
    size_t narrowest = SIZE_MAX;
    fc_text line;
    fourcolor_status status = FOURCOLOR_OK;
    for (size_t row = 0;
         row < ROWS_FOR_SHAPE && reader->input.place.at - start < FC_MOST_HELD_BYTES &&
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

fourcolor_status fourcolor__judge_shape(fourcolor_reader *reader, bool starts_like_graph6)
{
    fc_input *input = &reader->input;
    fc_format *format = &reader->reading.format;
    fc_text line;
    uint64_t order;
    const fc_place start = input->place;
    *format = FC_EDGES;
    FC_TRY(fourcolor__read_content(input, &line));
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
    } else if (fourcolor__is_dimacs_edge(&reader->fields)) {
        *format = FC_DIMACS;
    } else if (starts_like_graph6) {
        *format = fourcolor__is_one_of(fourcolor__trim(line), "c") ? FC_DIMACS : FC_GRAPH6;
    } else {
        const char separator = fourcolor__separator_of(line);
        bool is_matrix;
        fc_unread_line(input);
        FC_TRY(fc_unless_end(fourcolor__sees_matrix(reader, &is_matrix)));
        *format = FC_MATRIX;
        input->place = start;
        return is_matrix ? FOURCOLOR_OK : compare_widths(reader, separator);
    }
    return FOURCOLOR_OK;
}
