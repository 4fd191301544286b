#include "source.h"

#include "text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

FILE *open_file(const char *path)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    struct stat facts;
    if (file && fstat(fileno(file), &facts) == 0 && S_ISDIR(facts.st_mode)) {
        close_file(file);
        errno = EISDIR;
        return NULL;
    }
    return file;
}

void close_file(FILE *file)
{
    if (file && file != stdin) {
        (void)fclose(file);
    }
}

const char *file_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

/* Held in memory for every graph of the stream. A zero byte ends what is worth reading. */
static exit_status load_lists(source *input, const char *path)
{
    FILE *file = open_file(path);
    if (!file) {
        complain("%s: %s", path, strerror(errno));
        return EXIT_BAD_INPUT;
    }
    size_t room = 0;
    const ssize_t size = getdelim(&input->lists, &room, '\0', file);
    const bool failed = ferror(file) || (size < 0 && !feof(file));
    if (failed) {
        complain("%s: %s", file_name(path), strerror(errno));
    }
    input->lists_size = size > 0 ? (size_t)size : 0;
    close_file(file);
    return failed ? EXIT_FAILED : EXIT_MET;
}

exit_status open_source(source *input, const request *asked)
{
    *input = (source){
        .asked = asked, .reader = new_reader(asked), .lists_reader = fourcolor_reader_new(NULL)};
    if (!input->reader || !input->lists_reader) {
        return out_of_memory();
    }
    return asked->lists_file ? load_lists(input, asked->lists_file) : EXIT_MET;
}

void close_source(source *input)
{
    close_file(input->file);
    fourcolor_reader_free(input->reader);
    fourcolor_reader_free(input->lists_reader);
    free(input->lists);
}

__attribute__((format(printf, 3, 4))) static fourcolor_status
note(job *next, fourcolor_status status, const char *format, ...)
{
    const size_t used = strlen(next->notes);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(next->notes + used, sizeof next->notes - used, format, arguments);
    va_end(arguments);
    return next->status = status;
}

/* The readers' cures speak of naming the format and stating the vertices, and know no options. */
static const char *options_for(const char *line)
{
    const bool format = strstr(line, "name the format") || strstr(line, "name its format") ||
                        strstr(line, "name that format");
    const bool vertices = strstr(line, " state the ") || strstr(line, " were stated");
    if (format && vertices) {
        return " (see --vertices and --format)";
    }
    return format ? " (see --format)" : vertices ? " (see --vertices)" : "";
}

static fourcolor_status note_reading(job *next, const fourcolor_reader *reader,
                                     fourcolor_status status)
{
    const char *message = fourcolor_reader_message(reader);
    while (*message != '\0') {
        const size_t length = strcspn(message, "\n");
        const size_t start = strlen(next->notes);
        (void)note(next, status, "%s%.*s", status <= FOURCOLOR_END ? "warning: " : "", (int)length,
                   message);
        (void)note(next, status, "%s\n", options_for(next->notes + start));
        message += length + (message[length] == '\n');
    }
    return next->status = status;
}

static bool find_vertex(job *next, const char *option, const char *name, size_t *vertex)
{
    if (fourcolor_instance_find_vertex(next->instance, name, vertex)) {
        return true;
    }
    const size_t vertices = fourcolor_instance_vertices(next->instance);
    char first[64];
    char last[64];
    (void)fourcolor_instance_vertex_name(next->instance, 0, first, sizeof first);
    (void)fourcolor_instance_vertex_name(next->instance, vertices - 1, last, sizeof last);
    (void)note(next, FOURCOLOR_BAD_ARGUMENT, "%s: graph %zu: %s: there is no vertex '%.100s'",
               next->file, next->found.graph, option, name);
    if (vertices > 0) {
        (void)note(next, FOURCOLOR_BAD_ARGUMENT, "; the first is '%s' and the last '%s'", first,
                   last);
    }
    return false;
}

static bool restrict_graph(source *input, job *next)
{
    const request *asked = input->asked;
    if (asked->lists_file) {
        (void)fourcolor_reader_open_buffer(input->lists_reader, input->lists, input->lists_size,
                                           file_name(asked->lists_file));
        const fourcolor_status status = fourcolor_reader_lists(input->lists_reader, next->instance);
        if (note_reading(next, input->lists_reader, status) != FOURCOLOR_OK) {
            return false;
        }
    }
    for (const pin *one = asked->pins; one < asked->pins + asked->pin_count; one++) {
        size_t vertex;
        unsigned color;
        (void)parse_color(asked, one->color, &color);
        if (!find_vertex(next, "--pin", one->vertex, &vertex)) {
            return false;
        }
        const fourcolor_status status = fourcolor_instance_pin(next->instance, vertex, color);
        if (status != FOURCOLOR_OK) {
            (void)note(next, status, "%s", fourcolor_instance_message(next->instance));
            return false;
        }
    }
    return true;
}

static size_t size_of(const fourcolor_instance *instance)
{
    size_t edges = 1;
    for (size_t u, v; fourcolor_instance_edge(instance, edges, &u, &v);) {
        edges *= 2;
    }
    return fourcolor_instance_vertices(instance) + edges;
}

static void prepare(source *input, job *next)
{
    const char *vertex = input->asked->vertex;
    input->graphs_in_file++;
    next->size = size_of(next->instance);
    next->found =
        (answer){.graph = ++input->graphs,
                 .format = fourcolor_reader_format(input->reader),
                 .instance = next->instance,
                 .result = next->result,
                 .vertex_count = vertex ? 1 : fourcolor_instance_vertices(next->instance)};
    next->is_ready = restrict_graph(input, next) &&
                     (!vertex || find_vertex(next, "--vertex", vertex, &next->found.first_vertex));
}

static bool open_next_file(source *input, job *next)
{
    const char *path = input->asked->files[input->files_opened++];
    input->graphs_in_file = 0;
    input->file = open_file(path);
    if (!input->file) {
        (void)note(next, FOURCOLOR_BAD_INPUT, "%s: %s", file_name(path), strerror(errno));
        return false;
    }
    if (isatty(fileno(input->file))) {
        complain("reading graphs from the terminal; Ctrl-D ends the input");
    }
    (void)fourcolor_reader_open_file(input->reader, input->file, file_name(path));
    return true;
}

/* False if the file simply ended, and there is nothing to say. */
static bool read_graph(source *input, job *next)
{
    next->file = file_name(input->asked->files[input->files_opened - 1]);
    const fourcolor_status status = fourcolor_reader_next(input->reader, next->instance);
    if (note_reading(next, input->reader, status) == FOURCOLOR_OK) {
        prepare(input, next);
        return true;
    }
    close_file(input->file);
    input->file = NULL;
    if (status == FOURCOLOR_END && input->graphs_in_file == 0) {
        (void)note(next, status, "warning: %s holds no graph", next->file);
    }
    return next->notes[0] != '\0';
}

bool next_job(source *input, job *next)
{
    next->is_ready = false;
    next->notes[0] = '\0';
    next->size = 0;
    next->seconds_lost = 0;
    next->status = FOURCOLOR_OK;
    while (next->status <= FOURCOLOR_END && !input->failed &&
           (input->file || input->files_opened < input->asked->file_count)) {
        next->instance = next->instance ? next->instance : new_instance(input->asked);
        next->result = next->result ? next->result : fourcolor_result_new(NULL);
        if (!next->instance || !next->result) {
            (void)note(next, FOURCOLOR_NO_MEMORY, "out of memory");
        } else if ((input->file || open_next_file(input, next)) && read_graph(input, next)) {
            break;
        }
    }
    /* A graph that cannot be read would shift the numbers of all after it. */
    input->failed |= next->size == 0 && next->status > FOURCOLOR_END;
    return next->size > 0 || next->notes[0] != '\0';
}
