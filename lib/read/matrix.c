/* Adjacency matrices as text: House of Graphs, nauty's listg, NumPy, and pandas with its labels. */
#include "read/reader.h"

#include <inttypes.h>
#include <string.h>

/* Three rows of three tell a matrix from a list of weighted edges. */
enum { CORNER = 3 };

static bool is_bit_string(const fc_fields *fields)
{
    for (size_t at = 0; fields->count == 1 && at < fields->at[0].length; at++) {
        if (fields->at[0].bytes[at] != '0' && fields->at[0].bytes[at] != '1') {
            return false;
        }
    }
    return fields->count == 1;
}

fourcolor_status fourcolor__sees_labels(fourcolor_reader *reader, bool *seen)
{
    fc_input *input = &reader->input;
    const fc_fields *fields = &reader->fields;
    fc_text line;
    *seen = false;
    FC_TRY(fourcolor__read_content(input, &line));
    const char separator = fourcolor__separator_of(line);
    FC_TRY(fourcolor__split(&reader->fields, line, separator));
    const size_t width = fields->count;
    if (width <= CORNER || fields->at[0].length > 0) {
        return FOURCOLOR_OK;
    }
    const fc_quoted label = fourcolor__quote(fields->at[1]);
    const fourcolor_status status = fc_read_fields(reader, separator);
    *seen = status == FOURCOLOR_OK && fields->count == width &&
            strcmp(label.text, fourcolor__quote(fields->at[0]).text) == 0 &&
            (fourcolor__parse_decimal(fields->at[1]).valid ||
             fourcolor__parse_decimal(fields->at[2]).valid);
    return fc_unless_end(status);
}

fourcolor_status fourcolor__sees_matrix(fourcolor_reader *reader, bool *seen)
{
    const fc_fields *fields = &reader->fields;
    *seen = false;
    FC_TRY(fc_read_fields(reader, FC_BY_ANY));
    if (is_bit_string(fields)) {
        *seen = fields->at[0].length > 1;
        return FOURCOLOR_OK;
    }
    const size_t width = fields->count;
    /* A wide matrix with one damaged entry is still a matrix, and is refused as one. */
    const size_t other_entries_allowed = width > CORNER;
    size_t other_entries = 0;
    bool is_mirrored = true;
    fc_quoted corner[CORNER][CORNER];
    for (size_t row = 0; row < CORNER; row++) {
        FC_TRY(row > 0 ? fc_read_fields(reader, FC_BY_ANY) : FOURCOLOR_OK);
        *seen = false;
        for (size_t column = 0; column < fields->count; column++) {
            const fc_decimal entry = fourcolor__parse_decimal(fields->at[column]);
            other_entries += !entry.whole || entry.value > 1;
            is_mirrored &= entry.valid && (column != row || entry.zero);
            if (column < CORNER) {
                corner[row][column] = fourcolor__quote(fields->at[column]);
            }
            if (column < row && width >= CORNER) {
                is_mirrored &= strcmp(corner[row][column].text, corner[column][row].text) == 0;
            }
        }
        if (width < CORNER || fields->count != width) {
            return FOURCOLOR_OK;
        }
        *seen = row > 0 &&
                (other_entries <= other_entries_allowed || (is_mirrored && row + 1 == CORNER));
    }
    return FOURCOLOR_OK;
}

typedef struct shape {
    char separator;
    bool has_labels;
} shape;

static fourcolor_status read_labels(const fc_fields *fields, fc_draft *draft)
{
    for (uint32_t column = 1; column < fields->count; column++) {
        uint32_t vertex;
        FC_TRY(fourcolor__draft_name(draft, fc_key_of(fields->at[column]), &vertex));
        if (vertex + 1 != column) {
            return FC_REFUSE(draft->input, "two columns are called %s; rename one",
                             fourcolor__quote(fields->at[column]).text);
        }
    }
    return FOURCOLOR_OK;
}

/* Finds the size, and leaves the input at the first row of entries. */
static fourcolor_status read_shape(fourcolor_reader *reader, fc_draft *draft, shape *rows)
{
    fc_input *input = &reader->input;
    const fc_fields *fields = &reader->fields;
    fc_text line;
    uint64_t order;
    FC_TRY(fourcolor__read_content(input, &line));
    if (fourcolor__is_graph_title(line, &order)) {
        return fourcolor__draft_vertices(draft, order);
    }
    const char separator = fourcolor__separator_of(line);
    fc_unread_line(input);
    fourcolor__hold_from_here(input);
    const fc_place start = input->place;
    const fourcolor_status status = fourcolor__sees_labels(reader, &rows->has_labels);
    input->holding = false;
    input->place = start;
    FC_TRY(status);
    rows->separator = (char)(rows->has_labels ? separator : FC_BY_ANY);
    FC_TRY(fc_read_fields(reader, rows->separator));
    if (rows->has_labels) {
        return read_labels(fields, draft);
    }
    fc_unread_line(input);
    draft->names.first_number = 1;
    return fourcolor__draft_vertices(draft,
                                     is_bit_string(fields) ? fields->at[0].length : fields->count);
}

static fourcolor_status read_row(const fc_fields *fields, fc_draft *draft, bool has_labels,
                                 uint32_t row)
{
    const bool is_packed = !has_labels && is_bit_string(fields);
    const size_t entries = is_packed ? fields->at[0].length : fields->count - has_labels;
    if (entries != draft->vertex_count) {
        return FC_REFUSE(draft->input,
                         "a row of a matrix of %" PRIu32 " vertices needs as many entries; correct "
                         "it, or if this is no matrix, name the format",
                         draft->vertex_count);
    }
    if (has_labels && !fc_same_text(fields->at[0], fourcolor__names_at(&draft->names, row))) {
        return FC_REFUSE(draft->input, "row %s is out of place; order the rows as the columns",
                         fourcolor__quote(fields->at[0]).text);
    }
    for (uint32_t column = 0; column < entries; column++) {
        const fc_text field = is_packed ? (fc_text){fields->at[0].bytes + column, 1}
                                        : fields->at[column + has_labels];
        const fc_decimal entry = fourcolor__parse_decimal(field);
        if (!entry.valid) {
            return FC_REFUSE(draft->input, "the entry %s is no number; make it 0 or 1",
                             fourcolor__quote(field).text);
        }
        FC_TRY(entry.zero ? FOURCOLOR_OK : fourcolor__draft_edge(draft, row, column));
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__settle_matrix(fourcolor_reader *reader, fc_draft *draft,
                                          bool holds_both_triangles, size_t line)
{
    fc_one_way one_way = {0};
    FC_TRY(holds_both_triangles ? fourcolor__merge_repeats(draft, &one_way) : FOURCOLOR_OK);
    if (one_way.found) {
        FC_TRY(FC_DOUBT(reader, line,
                        "the matrix has an entry at (%s, %s) and none at its mirror image, as a "
                        "directed graph does; make it symmetric, or name the format to join them",
                        one_way.from.text, one_way.to.text));
    }
    for (size_t i = 0; i < draft->edge_count; i++) {
        if (draft->edges[i].u == draft->edges[i].v) {
            FC_WARN(&reader->input, line,
                    "entries on the diagonal are loops, and a graph with a loop has no colouring");
            break;
        }
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__read_matrix(fourcolor_reader *reader, fc_draft *draft)
{
    shape rows = {.separator = FC_BY_ANY};
    FC_TRY(read_shape(reader, draft, &rows));
    size_t first_line = 0;
    for (uint32_t row = 0; row < draft->vertex_count; row++) {
        const fourcolor_status status = fc_read_fields(reader, rows.separator);
        if (status == FOURCOLOR_END) {
            return FC_REFUSE(&reader->input,
                             "the matrix ends after %" PRIu32 " of its %" PRIu32
                             " rows; get the whole file, or if this is no matrix, name the format",
                             row, draft->vertex_count);
        }
        FC_TRY(status);
        first_line = row == 0 ? reader->input.place.line : first_line;
        FC_TRY(read_row(&reader->fields, draft, rows.has_labels, row));
    }
    return fourcolor__settle_matrix(reader, draft, true, first_line);
}
