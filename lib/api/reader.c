#include "read/reader.h"

#include "api/options.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    const char *name;
    const char *other_names;
    fc_read_graph *read;
} FORMATS[FC_FORMAT_COUNT] = {
    [FC_AUTO_FORMAT] = {"auto", "auto", NULL},
    [FC_GRAPH6] = {"graph6", "g6", fourcolor__read_graph6},
    [FC_SPARSE6] = {"sparse6", "s6", fourcolor__read_graph6},
    [FC_DIMACS] = {"dimacs", "col", fourcolor__read_dimacs},
    [FC_PACE] = {"pace", "gr", fourcolor__read_dimacs},
    [FC_EDGES] = {"edges", "edgelist|edge-list|snap", fourcolor__read_edge_list},
    [FC_CSV] = {"csv", "tsv", fourcolor__read_edge_list},
    [FC_ADJLIST] = {"adjlist", "adjlist", fourcolor__read_adjlist},
    [FC_ADJACENCY] = {"adjacency", "lst", fourcolor__read_adjacency},
    [FC_MATRIX] = {"matrix", "mat", fourcolor__read_matrix},
    [FC_MATRIX_MARKET] = {"mtx", "matrix-market", fourcolor__read_matrix_market},
    [FC_PLANAR_CODE] = {"planar_code", "planar-code|pc", fourcolor__read_planar_code},
};

fourcolor_reader *fourcolor_reader_new(const fourcolor_options *options)
{
    fourcolor_reader *reader = fourcolor__new_handle(options, sizeof *reader);
    if (reader) {
        reader->input.memory = &reader->memory;
        reader->fields.memory = &reader->memory;
    }
    return reader;
}

void fourcolor_reader_free(fourcolor_reader *reader)
{
    if (reader) {
        fourcolor__release(&reader->memory, reader->input.storage);
        fourcolor__release(&reader->memory, reader->fields.at);
        fourcolor__release(&reader->memory, reader->fields.unquoted);
        fourcolor__release(&reader->memory, reader->prior_edges);
        fourcolor__release(&reader->memory, reader);
    }
}

const char *fourcolor_reader_message(const fourcolor_reader *reader)
{
    return reader->input.message.text;
}

static fourcolor_status refuse(fourcolor_reader *reader, const char *cause)
{
    return fourcolor__say(&reader->input.message, FOURCOLOR_BAD_ARGUMENT, "%s", cause);
}

static fourcolor_status open_input(fourcolor_reader *reader, FILE *file, fc_text buffer,
                                   const char *name)
{
    fourcolor__input_open(&reader->input, file, buffer, name ? name : "input");
    reader->reading = (fc_reading){.open = true};
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor_reader_open_file(fourcolor_reader *reader, FILE *file, const char *name)
{
    return file ? open_input(reader, file, (fc_text){0}, name) : refuse(reader, "the file is NULL");
}

fourcolor_status fourcolor_reader_open_buffer(fourcolor_reader *reader, const void *bytes,
                                              size_t size, const char *name)
{
    return bytes || size == 0 ? open_input(reader, NULL, (fc_text){bytes, size}, name)
                              : refuse(reader, "the buffer is NULL");
}

fourcolor_status fourcolor_reader_set_format(fourcolor_reader *reader, const char *format)
{
    const fc_text name = {format, format ? strlen(format) : 0};
    fc_message known = {""};
    for (fc_format each = FC_AUTO_FORMAT; each < FC_FORMAT_COUNT; each++) {
        if (fourcolor__is_one_of(name, FORMATS[each].name) ||
            fourcolor__is_one_of(name, FORMATS[each].other_names)) {
            reader->named_format = each;
            return FOURCOLOR_OK;
        }
        const size_t used = strlen(known.text);
        (void)snprintf(known.text + used, sizeof known.text - used, "%s%s", used > 0 ? ", " : "",
                       FORMATS[each].name);
    }
    return fourcolor__say(&reader->input.message, FOURCOLOR_BAD_ARGUMENT,
                          "unknown format %s; the formats are %s", fourcolor__quote(name).text,
                          known.text);
}

fourcolor_status fourcolor_reader_set_vertices(fourcolor_reader *reader, size_t vertices)
{
    if (vertices > FOURCOLOR_MAX_VERTICES) {
        return fourcolor__say(&reader->input.message, FOURCOLOR_TOO_LARGE,
                              "too many vertices: the limit is %d", FOURCOLOR_MAX_VERTICES);
    }
    reader->stated_vertices = (uint32_t)vertices;
    return FOURCOLOR_OK;
}

const char *fourcolor_reader_format(const fourcolor_reader *reader)
{
    return FORMATS[reader->reading.format].name;
}

static fourcolor_status read_graph(fourcolor_reader *reader, fourcolor_instance *instance)
{
    fc_input *input = &reader->input;
    if (reader->reading.format == FC_AUTO_FORMAT) {
        FC_TRY(fourcolor__settle_format(reader));
    }
    fc_draft draft = {.input = input, .memory = &instance->memory};
    fourcolor_status status = FORMATS[reader->reading.format].read(reader, &draft);
    if (status == FOURCOLOR_OK && reader->stated_vertices > 0 &&
        reader->stated_vertices != draft.vertex_count) {
        status = FC_REFUSE(input,
                           "the graph has %" PRIu32 " vertices, not the %" PRIu32
                           " that were stated; correct that number or leave it out",
                           draft.vertex_count, reader->stated_vertices);
    }
    if (status == FOURCOLOR_OK && input->failure == FOURCOLOR_OK) {
        fourcolor__draft_commit(&draft, instance);
        reader->reading.graphs++;
    } else {
        fourcolor__draft_discard(&draft);
    }
    return status;
}

static fourcolor_status read_into(fourcolor_reader *reader, fourcolor_instance *instance,
                                  fourcolor_status (*read)(fourcolor_reader *,
                                                           fourcolor_instance *))
{
    if (!reader->reading.open) {
        return refuse(reader, "no file or buffer is open");
    }
    FC_TRY(reader->reading.refusal);
    reader->input.message.text[0] = '\0';
    FILE *file = reader->input.file;
    if (file) {
        flockfile(file);
    }
    const fourcolor_status status =
        fourcolor__input_outcome(&reader->input, read(reader, instance));
    if (file) {
        funlockfile(file);
    }
    reader->reading.refusal = status == FOURCOLOR_END ? FOURCOLOR_OK : status;
    return status;
}

fourcolor_status fourcolor_reader_next(fourcolor_reader *reader, fourcolor_instance *instance)
{
    return read_into(reader, instance, read_graph);
}

fourcolor_status fourcolor_reader_lists(fourcolor_reader *reader, fourcolor_instance *instance)
{
    if (instance->rules.model == FOURCOLOR_MATCHINGS) {
        return refuse(reader, "matchings take no lists or pins");
    }
    return read_into(reader, instance, fourcolor__read_lists);
}
