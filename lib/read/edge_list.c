/* One edge to a line, with or without a header, as networkx, SNAP and spreadsheets write them. */
#include "read/edge_list.h"

#include "read/name_queue.h"

#include <string.h>

static bool has_blank(fc_text text)
{
    return memchr(text.bytes, ' ', text.length) != NULL;
}

/* In "0,0 0,1" or "a b 1,5", the blanks may be what parts the columns. */
static bool may_part_a_number(const fc_fields *fields, fc_text line, char separator)
{
    const size_t at = fourcolor__find_outside(line, separator);
    return fields->count >= 2 && at > 0 && at + 1 < line.length &&
           fc_is_digit(line.bytes[at - 1]) && fc_is_digit(line.bytes[at + 1]) &&
           (has_blank(fields->at[0]) || has_blank(fields->at[1]));
}

static bool starts_with_numbers(const fc_fields *fields)
{
    return fields->count >= 2 && fourcolor__is_coordinate(fields->at[0]) &&
           fourcolor__is_coordinate(fields->at[1]);
}

static fourcolor_status read_header(fourcolor_reader *reader, fc_edge_table *table)
{
    const fc_fields *fields = &reader->fields;
    fc_columns *columns = &table->columns;
    if (!columns->are_named) {
        /* pandas and R leave the column of row numbers without a name. */
        const size_t first = fields->count > 0 && fields->at[0].length == 0;
        *columns = (fc_columns){true, first, first + 1};
    }
    if (fields->count <= columns->v) {
        return FC_REFUSE(&reader->input, "the header needs two columns, such as 'source,target'");
    }
    table->header_line = reader->input.place.line;
    table->header_u = fourcolor__quote(fields->at[columns->u]);
    table->header_v = fourcolor__quote(fields->at[columns->v]);
    table->width = fields->count;
    table->header_cells = fields->cells;
    return FOURCOLOR_OK;
}

static fourcolor_status split_row(fourcolor_reader *reader, const fc_edge_table *table,
                                  fc_text line)
{
    return table->columns.are_named
               ? fourcolor__split(&reader->fields, line, table->separator)
               : fourcolor__split_headless(&reader->fields, line, table->separator);
}

/* With a decimal point or a decimal comma. */
static bool is_weight(fc_text field)
{
    const size_t comma = fourcolor__find_outside(field, ',');
    return fourcolor__parse_decimal((fc_text){field.bytes, comma}).valid &&
           (comma == field.length ||
            fourcolor__parse_decimal(fc_text_from(field, comma + 1)).valid);
}

static fourcolor_status check_extra_columns(fourcolor_reader *reader, fc_edge_table *table)
{
    const fc_fields *fields = &reader->fields;
    const size_t line = reader->input.place.line;
    if (fourcolor__is_one_of(fields->at[1], "-|--|->|<->|<-|=>")) {
        return FC_REFUSE(&reader->input, "delete the %s between the two vertices of each edge",
                         fourcolor__quote(fields->at[1]).text);
    }
    table->first_extra = fourcolor__parse_decimal(fields->at[2]);
    if (reader->named_format != FC_AUTO_FORMAT) {
        return FOURCOLOR_OK;
    }
    if (table->width > 3 || !is_weight(fields->at[2])) {
        return FC_REFUSE(&reader->input,
                         "%zu columns and no header that names the two ends; add one such as "
                         "'source,target,weight', put names with spaces in quotes, or name the "
                         "format: edges (the first two columns), adjlist or matrix",
                         table->width);
    }
    FC_WARN(&reader->input, line,
            "the third column is taken for a weight, and ignored; name the format, edges or "
            "adjlist, to be sure");
    return FOURCOLOR_OK;
}

static fourcolor_status lay_out(fourcolor_reader *reader, fc_edge_table *table)
{
    fc_input *input = &reader->input;
    fc_text line;
    FC_TRY(fourcolor__read_content(input, &line));
    table->separator = fourcolor__separator_of(line);
    FC_TRY(fourcolor__split(&reader->fields, line, table->separator));
    if (reader->reading.format == FC_CSV &&
        (reader->reading.columns.are_named || !starts_with_numbers(&reader->fields))) {
        table->columns = reader->reading.columns;
        return read_header(reader, table);
    }
    if (table->separator != FC_BY_BLANKS && reader->named_format != FC_CSV &&
        may_part_a_number(&reader->fields, line, table->separator)) {
        if (reader->named_format == FC_AUTO_FORMAT) {
            return FC_REFUSE(input,
                             "the columns of %s could be parted at the spaces or not; name the "
                             "format edges if they are, or else add a header 'source,target'",
                             fourcolor__quote(line).text);
        }
        table->separator = FC_BY_BLANKS;
    }
    FC_TRY(split_row(reader, table, line));
    table->width = fourcolor__edge_width(&reader->fields);
    FC_TRY(table->width > 2 ? check_extra_columns(reader, table) : FOURCOLOR_OK);
    fc_unread_line(input);
    return FOURCOLOR_OK;
}

static fourcolor_status check_width(fourcolor_reader *reader, const fc_edge_table *table,
                                    fc_text line)
{
    const fc_columns *columns = &table->columns;
    const size_t width = fourcolor__edge_width(&reader->fields);
    if (reader->fields.open_quote) {
        return FC_REFUSE(&reader->input, "a quote is not closed; a cell may not hold a line end");
    }
    if (width <= columns->u || width <= columns->v || reader->fields.at[columns->u].length == 0 ||
        reader->fields.at[columns->v].length == 0) {
        return FC_REFUSE(&reader->input,
                         "%s is no edge: it lacks a vertex; complete the line, or start it with "
                         "'#'; for isolated vertices, state the total or name the format adjlist",
                         fourcolor__quote(line).text);
    }
    /* Spreadsheets leave out empty cells at the end, but between spaces a name may have split. */
    const bool may_be_short = table->separator != FC_BY_BLANKS;
    const bool may_be_long = reader->fields.cells <= table->header_cells ||
                             (reader->named_format == FC_EDGES && may_be_short);
    if (width < table->width ? !may_be_short : width > table->width && !may_be_long) {
        return FC_REFUSE(&reader->input,
                         "%zu columns, where the %s has %zu; put names that hold spaces or commas "
                         "in quotes, and give every column a place on every line",
                         width, columns->are_named ? "header" : "first line", table->width);
    }
    return FOURCOLOR_OK;
}

static fourcolor_status note_mention(void *table, const fc_mention *mention)
{
    if (mention->is_new) {
        fourcolor__note_name(table, (fc_sighting){mention->vertex, mention->line}, mention->name);
    }
    return FOURCOLOR_OK;
}

/* In a table with a header, "#a,#b" may as well be an edge between hashtags. */
static bool may_be_row(const fc_edge_table *table, fc_text line)
{
    line = fourcolor__trim(line);
    return table->columns.are_named && table->separator != FC_BY_BLANKS && line.length > 1 &&
           line.bytes[1] != ' ' && fourcolor__find_outside(line, table->separator) < line.length;
}

/* Gephi has a column for it. */
static void warn_of_direction(fourcolor_reader *reader, const fc_edge_table *table)
{
    for (size_t i = 0; i < reader->fields.count; i++) {
        if (i != table->columns.u && i != table->columns.v &&
            fourcolor__is_one_of(reader->fields.at[i], "directed")) {
            FC_WARN(&reader->input, table->first_line, "the edges' directions are ignored");
        }
    }
}

static fourcolor_status read_row(fourcolor_reader *reader, fc_edge_table *table,
                                 fc_name_queue *queue)
{
    fc_input *input = &reader->input;
    fc_text line;
    FC_TRY(fourcolor__read_line(input, &line));
    const bool is_comment = fourcolor__is_comment(line);
    if (fourcolor__is_empty(line) || (is_comment && !may_be_row(table, line))) {
        return FOURCOLOR_OK;
    }
    if (is_comment && reader->named_format == FC_AUTO_FORMAT) {
        return FC_REFUSE(input,
                         "%s could be an edge or a comment; name the format csv if it is an edge, "
                         "or else put a space after its first character",
                         fourcolor__quote(line).text);
    }
    FC_TRY(split_row(reader, table, line));
    FC_TRY(check_width(reader, table, line));
    if (table->first_line == 0) {
        table->first_line = input->place.line;
        warn_of_direction(reader, table);
    }
    FC_TRY(fourcolor__queue_name(queue, reader->fields.at[table->columns.u], true));
    return fourcolor__queue_name(queue, reader->fields.at[table->columns.v], false);
}

fourcolor_status fourcolor__read_edge_list(fourcolor_reader *reader, fc_draft *draft)
{
    if (reader->reading.graphs > 0) {
        return FOURCOLOR_END;
    }
    fc_edge_table table = {.columns = {false, 0, 1}};
    fourcolor_status status = lay_out(reader, &table);
    if (status == FOURCOLOR_END && reader->stated_vertices == 0) {
        return status;
    }
    fc_name_queue queue;
    fourcolor__queue_start(&queue, draft, note_mention, &table);
    while (status == FOURCOLOR_OK) {
        status = read_row(reader, &table, &queue);
    }
    FC_TRY(fourcolor__queue_finish(&queue, status));
    if (draft->edge_count == 0 && reader->stated_vertices == 0) {
        return FC_REFUSE(&reader->input, "a header and no edges; if that is right, state the "
                                         "number of vertices");
    }
    FC_TRY(fourcolor__check_edge_list(reader, draft, &table));
    fourcolor__settle_names(draft, reader->stated_vertices);
    return FOURCOLOR_OK;
}
