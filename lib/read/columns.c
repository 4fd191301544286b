/* The header of a table of edges. */
#include "read/reader.h"

#include <string.h>

static const char SOURCES[] = "source|src|from|start|tail|origin";
static const char TARGETS[] = "target|dst|dest|destination|to|end|head|tgt|sink";
static const char VERTEX_WORDS[] = "node|vertex|id";

enum { WIDEST_HEADER = 256 };

/* A column's name in lower case, without spaces and punctuation. */
typedef struct plain_name {
    char letters[32];
    size_t length;
} plain_name;

static fc_text text_of(const plain_name *name)
{
    return (fc_text){name->letters, name->length};
}

static plain_name plain(fc_text field)
{
    plain_name name = {0};
    for (size_t at = 0; at < field.length && field.length <= sizeof name.letters; at++) {
        const char byte = (char)fc_lower(field.bytes[at]);
        if (!strchr(" _-.#", byte)) {
            name.letters[name.length++] = byte;
        }
    }
    return name;
}

/* One of `words`, by itself or as in "Source ID" and "FromNodeId". */
static bool names_end(fc_text field, const char *words)
{
    const plain_name name = plain(field);
    for (size_t cut = 2; cut <= name.length; cut++) {
        if (fourcolor__is_one_of((fc_text){name.letters, cut}, words) &&
            fourcolor__is_one_of(fc_text_from(text_of(&name), cut),
                                 "|id|node|nodeid|vertex|vertexid|name|label|index")) {
            return true;
        }
    }
    return false;
}

/* Whether the names differ only as those of a pair do. `stem` gets what they share. */
static bool are_paired(fc_text u, fc_text v, plain_name *stem)
{
    *stem = plain(u);
    const plain_name other = plain(v);
    if (stem->length == 0 || stem->length != other.length || fourcolor__is_coordinate(u)) {
        return false;
    }
    const size_t last = --stem->length;
    const fc_text ends = {(char[]){stem->letters[last], other.letters[last]}, 2};
    return fc_same_text(text_of(stem), (fc_text){other.letters, last}) &&
           fourcolor__is_one_of(ends, last > 0 ? "12|21|01|ab|ba|uv|vu|ij|ji" : "uv|vu|ij|ji");
}

bool fourcolor__could_be_header(fc_text u, fc_text v)
{
    plain_name stem;
    return are_paired(u, v, &stem) &&
           (stem.length == 0 || fourcolor__is_one_of(text_of(&stem), VERTEX_WORDS));
}

static bool find_end(const fc_fields *fields, const char *words, size_t *column)
{
    for (*column = 0; *column < fields->count; ++*column) {
        if (names_end(fields->at[*column], words)) {
            return true;
        }
    }
    return false;
}

static bool find_pair(const fc_fields *fields, fc_columns *columns, plain_name *stem)
{
    for (size_t u = 0; u + 1 < fields->count; u++) {
        if (are_paired(fields->at[u], fields->at[u + 1], stem)) {
            *columns = (fc_columns){false, u, u + 1};
            return true;
        }
    }
    return false;
}

/* In the first of the rows below a header, the ends look unlike the names above them. */
static bool contrasts(fc_text field, const plain_name *stem)
{
    const plain_name name = plain(field);
    return fourcolor__is_coordinate(field) ||
           (fourcolor__is_one_of(text_of(stem), VERTEX_WORDS) &&
            !fc_same_text(text_of(stem), (fc_text){name.letters, stem->length}));
}

fourcolor_status fourcolor__sees_header(fourcolor_reader *reader, fc_columns *columns)
{
    fc_input *input = &reader->input;
    const fc_fields *fields = &reader->fields;
    fc_text line;
    FC_TRY(fourcolor__read_line(input, &line));
    const char separator = fourcolor__separator_of(line);
    FC_TRY(fourcolor__split(&reader->fields, line, separator));
    columns->are_named = false;
    if (fields->count > WIDEST_HEADER || fourcolor__edge_width(fields) < fields->count) {
        return FOURCOLOR_OK;
    }
    plain_name stem;
    const bool has_ends =
        find_end(fields, SOURCES, &columns->u) && find_end(fields, TARGETS, &columns->v);
    if (!has_ends && (reader->named_format == FC_EDGES || !find_pair(fields, columns, &stem))) {
        return FOURCOLOR_OK;
    }
    const size_t width = fields->count;
    const fc_place below = input->place;
    const fourcolor_status status = fc_read_fields(reader, separator);
    input->place = below;
    if (status == FOURCOLOR_OK && !has_ends) {
        columns->are_named = fields->count > columns->v && fields->count <= width &&
                             contrasts(fields->at[columns->u], &stem) &&
                             contrasts(fields->at[columns->v], &stem);
    } else if (has_ends) {
        /* A sentence, such as "Edges from Monday to Friday", has its ends apart and is too wide. */
        columns->are_named = separator != FC_BY_BLANKS || width == 2 ||
                             (status == FOURCOLOR_OK && fields->count >= width) ||
                             (columns->u + columns->v == 1);
    }
    return fc_unless_end(status);
}

size_t fourcolor__edge_width(const fc_fields *fields)
{
    return fields->count -
           (fields->count > 2 && fourcolor__starts_with(fields->at[fields->count - 1], "{"));
}

fourcolor_status fourcolor__split_headless(fc_fields *fields, fc_text line, char separator)
{
    FC_TRY(fourcolor__split(fields, line, separator));
    if (separator != '\t') {
        return FOURCOLOR_OK;
    }
    size_t kept = 0;
    for (size_t i = 0; i < fields->count; i++) {
        fields->at[kept] = fields->at[i];
        kept += fields->at[i].length > 0;
    }
    fields->count = kept;
    const bool is_spaced = kept == 1 && fc_is_digit(fields->at[0].bytes[0]);
    return is_spaced ? fourcolor__split(fields, line, FC_BY_BLANKS) : FOURCOLOR_OK;
}
