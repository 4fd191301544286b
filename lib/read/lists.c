/* Lists of colours: lines "VERTEX: 1 2 4", or the rows of a table with or without a header. */
#include "read/reader.h"

#include <string.h>

enum { MOST_TITLE_LINES = 32, WIDEST_HEADER = 64, MOST_COLONS = 64 };

typedef struct listing {
    fourcolor_reader *reader;
    fourcolor_instance *instance;
    uint64_t *is_listed; /* bits, by vertex */
    bool has_warned;

    size_t header_width; /* 0 without a header */
    char separator;
    size_t vertex_column;
    uint64_t color_columns; /* bits; the last column's also stands for any beyond it */
} listing;

static bool parts_colors(char byte)
{
    return fc_is_blank(byte) || strchr(",;|[]{}()\"'", byte);
}

static fourcolor_status add_color(const listing *work, fc_text word, fc_states *allowed)
{
    const fc_rules *rules = &work->instance->rules;
    fc_input *input = &work->reader->input;
    if (rules->model != FOURCOLOR_COLORINGS) {
        *allowed |= fc_state_bit(fourcolor__is_one_of(word, "in") ? FOURCOLOR_IN : FOURCOLOR_OUT);
        return fourcolor__is_one_of(word, "in|out")
                   ? FOURCOLOR_OK
                   : FC_REFUSE(input, "%s is no state of a vertex; write 'in' or 'out'",
                               fourcolor__quote(word).text);
    }
    const fc_decimal color = fourcolor__parse_decimal(word);
    if (!color.whole || color.zero || color.value > rules->states) {
        return FC_REFUSE(input, "%s is no colour; write numbers from 1 to %u",
                         fourcolor__quote(word).text, rules->states);
    }
    *allowed |= fc_state_bit((unsigned)color.value - 1);
    return FOURCOLOR_OK;
}

static fourcolor_status add_colors(const listing *work, fc_text text, fc_states *allowed)
{
    for (size_t at = 0; at < text.length; at++) {
        const size_t start = at;
        while (at < text.length && !parts_colors(text.bytes[at])) {
            at++;
        }
        const fc_text word = {text.bytes + start, at - start};
        if (start > 0 && fourcolor__is_comment(word)) {
            break;
        }
        FC_TRY(word.length > 0 ? add_color(work, word, allowed) : FOURCOLOR_OK);
    }
    return FOURCOLOR_OK;
}

/* Where vertices go by number, a data frame's "7.0" can only mean 7. */
static bool knows_vertex(const listing *work, fc_text name, uint32_t *vertex)
{
    const fourcolor_instance *instance = work->instance;
    if (instance->names.count > 0) {
        return fourcolor__find_vertex(instance, name, vertex);
    }
    const fc_decimal number = fourcolor__parse_decimal(name);
    const uint64_t index = number.value - instance->names.first_number;
    *vertex = (uint32_t)index;
    return number.whole && index < instance->vertex_count;
}

static fourcolor_status find_vertex(const listing *work, fc_text name, uint32_t *vertex)
{
    if (knows_vertex(work, name, vertex)) {
        return FOURCOLOR_OK;
    }
    char first[32];
    (void)fourcolor__vertex_name(work->instance, 0, first, sizeof first);
    return FC_REFUSE(&work->reader->input,
                     "the graph has no vertex %s; write 'VERTEX: 1 2 4', with a name from the "
                     "graph's file (its first vertex is %s)",
                     fourcolor__quote(name).text,
                     fourcolor__quote((fc_text){first, strlen(first)}).text);
}

/* The last, as a name may hold colons and a colour may not. */
static size_t last_colon(fc_text line)
{
    size_t colon = line.length;
    for (size_t at = 0, found = 0; at < line.length && found < MOST_COLONS; at++, found++) {
        at += fourcolor__find_outside(fc_text_from(line, at), ':');
        colon = at < line.length ? at : colon;
    }
    return colon;
}

static fourcolor_status parse_with_colon(const listing *work, fc_text line, size_t colon,
                                         fc_restriction *list)
{
    fc_fields *fields = &work->reader->fields;
    FC_TRY(fourcolor__split(fields, (fc_text){line.bytes, colon}, FC_BY_NOTHING));
    FC_TRY(find_vertex(work, fc_field(fields, 0), &list->vertex));
    return add_colors(work, fc_text_from(line, colon + 1), &list->allowed);
}

static fourcolor_status parse_row(const listing *work, fc_text line, fc_restriction *list)
{
    fc_fields *fields = &work->reader->fields;
    const bool has_header = work->header_width > 0;
    char separator = work->separator;
    if (!has_header) {
        /* In "7 1,2" the commas part the colours alone. */
        separator = fourcolor__separator_of(line);
        FC_TRY(fourcolor__split(fields, line, separator));
        if (fields->count == 0 || !knows_vertex(work, fields->at[0], &list->vertex)) {
            separator = FC_BY_ANY;
        }
    }
    FC_TRY(fourcolor__split(fields, line, separator));
    FC_TRY(find_vertex(work, fc_field(fields, work->vertex_column), &list->vertex));
    for (size_t i = 0; i < fields->count; i++) {
        const size_t heading = i < work->header_width ? i : work->header_width - 1;
        if (has_header ? work->color_columns >> heading & 1 : i > 0) {
            FC_TRY(add_colors(work, fields->at[i], &list->allowed));
        } else if (has_header && i > heading) {
            return FC_REFUSE(&work->reader->input, "more columns than the header has; put a list "
                                                   "of colours in quotes");
        }
    }
    if (list->allowed == 0) {
        return FC_REFUSE(&work->reader->input,
                         "no colours for the vertex; give some, or delete the line to allow all");
    }
    return FOURCOLOR_OK;
}

static fourcolor_status read_list(listing *work, fc_text line)
{
    fc_input *input = &work->reader->input;
    fc_restriction list = {0};
    const size_t colon = work->header_width > 0 ? line.length : last_colon(line);
    FC_TRY(colon < line.length ? parse_with_colon(work, line, colon, &list)
                               : parse_row(work, line, &list));
    uint64_t *listed = &work->is_listed[list.vertex / 64];
    const uint64_t bit = UINT64_C(1) << list.vertex % 64;
    if ((list.allowed == 0 || *listed & bit) && !work->has_warned) {
        work->has_warned = true;
        FC_WARN(input, input->place.line, "%s",
                list.allowed == 0 ? "an empty list allows nothing, so the count is 0"
                                  : "a second list for this vertex; only what both allow is left");
    }
    *listed |= bit;
    return fourcolor__add_restriction(work->instance, list) ? FOURCOLOR_OK : FOURCOLOR_NO_MEMORY;
}

static bool names_colors(fc_text name)
{
    return fourcolor__starts_with(name, "color") || fourcolor__starts_with(name, "colour") ||
           fourcolor__starts_with(name, "allowed") ||
           fourcolor__is_one_of(name, "list|lists|state|states|pin");
}

static fourcolor_status read_header(listing *work, fc_text line, bool *found)
{
    const fc_fields *fields = &work->reader->fields;
    const bool has_colon = last_colon(line) < line.length;
    const char separator = (char)(has_colon ? ':' : fourcolor__separator_of(line));
    FC_TRY(fourcolor__split(&work->reader->fields, line, separator));
    size_t vertex_column = fields->count;
    uint64_t color_columns = 0;
    for (size_t i = 0; i < fields->count && fields->count <= WIDEST_HEADER; i++) {
        if (vertex_column == fields->count &&
            fourcolor__is_one_of(fields->at[i], "vertex|node|v|id|name|label")) {
            vertex_column = i;
        }
        color_columns |= (uint64_t)names_colors(fields->at[i]) << i;
    }
    *found = vertex_column < fields->count && color_columns != 0;
    /* Two columns in the usual order say nothing that the rows do not. */
    if (*found && !has_colon && (fields->count > 2 || vertex_column > 0)) {
        work->header_width = fields->count;
        work->separator = separator;
        work->vertex_column = vertex_column;
        work->color_columns = color_columns;
    }
    return FOURCOLOR_OK;
}

/* Such a line is a faulty list, and no title. */
static bool is_numbers(fc_text line)
{
    for (size_t at = 0; at < line.length; at++) {
        const char byte = line.bytes[at];
        if (!fc_is_digit(byte) && byte != ':' && !parts_colors(byte)) {
            return false;
        }
    }
    return true;
}

/* The first line was refused. That stands unless it is a header, or a title above one. */
static fourcolor_status skip_header(listing *work, fc_text line)
{
    fc_input *input = &work->reader->input;
    const fc_message refusal = input->message;
    fourcolor_status status = FOURCOLOR_OK;
    for (size_t titles = 0; status == FOURCOLOR_OK && titles < MOST_TITLE_LINES; titles++) {
        bool found;
        FC_TRY(read_header(work, line, &found));
        if (found) {
            input->message.text[0] = '\0';
            return FOURCOLOR_OK;
        }
        status = read_list(work, line);
        if (status != FOURCOLOR_BAD_INPUT || is_numbers(line)) {
            break;
        }
        status = fourcolor__read_content(input, &line);
    }
    input->message = refusal;
    return status == FOURCOLOR_NO_MEMORY ? status : FOURCOLOR_BAD_INPUT;
}

static fourcolor_status read_all(listing *work)
{
    fc_input *input = &work->reader->input;
    FC_TRY(fourcolor__refuse_foreign_bytes(input));
    for (bool is_first = true;; is_first = false) {
        fc_text line;
        FC_TRY(fourcolor__read_content(input, &line));
        const fourcolor_status status = read_list(work, line);
        FC_TRY(status == FOURCOLOR_BAD_INPUT && is_first ? skip_header(work, line) : status);
    }
}

fourcolor_status fourcolor__read_lists(fourcolor_reader *reader, fourcolor_instance *instance)
{
    const size_t before = instance->restriction_count;
    listing work = {.reader = reader,
                    .instance = instance,
                    .is_listed = fourcolor__allocate_zeroed(
                        &reader->memory, instance->vertex_count / 64 + 1, sizeof(uint64_t))};
    const fourcolor_status status =
        work.is_listed ? fc_unless_end(read_all(&work)) : FOURCOLOR_NO_MEMORY;
    fourcolor__release(&reader->memory, work.is_listed);
    if (status != FOURCOLOR_OK || reader->input.failure != FOURCOLOR_OK) {
        instance->restriction_count = before;
    } else if (instance->restriction_count == before) {
        FC_WARN(&reader->input, reader->input.place.line, "there are no lists in it");
    }
    return status;
}
