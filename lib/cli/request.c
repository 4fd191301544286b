/* Checking a request, and making the library's handles from it. */
#include "request.h"

#include "options.h"
#include "text.h"

#include <string.h>
#include <strings.h>

const char *method_name(fourcolor_method method)
{
    static const char *const NAMES[] = {"auto", "decay", "flow", "exact", "girth"};
    return NAMES[method];
}

bool parse_color(const request *asked, const char *text, unsigned *color)
{
    if (asked->model != FOURCOLOR_COLORINGS) {
        *color = strcasecmp(text, "in") == 0 ? FOURCOLOR_IN : FOURCOLOR_OUT;
        return *color == FOURCOLOR_IN || strcasecmp(text, "out") == 0;
    }
    uint64_t number;
    const bool valid = parse_whole(text, asked->colors, &number) && number > 0;
    *color = (unsigned)number - 1;
    return valid;
}

static bool reads_standard_input(const request *asked)
{
    for (size_t i = 0; i < asked->file_count; i++) {
        if (strcmp(asked->files[i], "-") == 0) {
            return true;
        }
    }
    return false;
}

static const char *conflict_in(const request *asked)
{
    const bool colorings = asked->model == FOURCOLOR_COLORINGS;
    if (asked->command == LIMIT && (!asked->has_degree || asked->file_count > 0)) {
        return "'fourcolor limit' needs --degree, and takes no file";
    }
    if (asked->depth >= 0 && asked->method != FOURCOLOR_DECAY) {
        return "--depth belongs to --method decay";
    }
    if (asked->tolerance == FOURCOLOR_EXACTLY && asked->method != FOURCOLOR_AUTO &&
        asked->method != FOURCOLOR_EXACT) {
        return "--exact needs --method auto or exact";
    }
    if (!colorings && asked->colors > 0) {
        return "--colors belongs to --model colorings";
    }
    if (asked->model == FOURCOLOR_MATCHINGS && (asked->lists_file || asked->pin_count > 0)) {
        return "matchings take no lists or pins";
    }
    if (asked->shards > 0 && asked->style == AS_CSV) {
        return "a shard is a line of JSON; give --csv to 'fourcolor merge' instead";
    }
    if (asked->lists_file && strcmp(asked->lists_file, "-") == 0 &&
        (asked->file_count == 0 || reads_standard_input(asked))) {
        return "the lists and the graph cannot both come from standard input";
    }
    return NULL;
}

static exit_status check_pins(request *asked)
{
    for (pin *one = asked->pins; one < asked->pins + asked->pin_count; one++) {
        one->vertex = strndup(one->typed, (size_t)(one->color - one->typed) - 1);
        if (!one->vertex) {
            return out_of_memory();
        }
        unsigned color;
        if (parse_color(asked, one->color, &color)) {
            continue;
        }
        if (asked->model == FOURCOLOR_COLORINGS) {
            complain("--pin %s: the colours are 1 to %u", one->typed, asked->colors);
        } else {
            complain("--pin %s: a vertex is 'in' or 'out'", one->typed);
        }
        return EXIT_BAD_INPUT;
    }
    return EXIT_MET;
}

static fourcolor_status set_model(const request *asked, fourcolor_instance *instance)
{
    const fourcolor_status status =
        fourcolor_instance_set_model(instance, asked->model, asked->colors);
    return status != FOURCOLOR_OK || asked->activity_count == 0
               ? status
               : fourcolor_instance_set_activities(instance, asked->activities,
                                                   asked->activity_count);
}

/* The library knows its formats and its rules for activities, so it is asked. */
static exit_status check_with_library(const request *asked)
{
    fourcolor_instance *instance = fourcolor_instance_new(NULL);
    fourcolor_reader *reader = fourcolor_reader_new(NULL);
    exit_status status = EXIT_BAD_INPUT;
    if (!instance || !reader) {
        status = out_of_memory();
    } else if (set_model(asked, instance) != FOURCOLOR_OK) {
        complain("--activity: %s", fourcolor_instance_message(instance));
    } else if (fourcolor_reader_set_format(reader, asked->format) != FOURCOLOR_OK) {
        complain("%s", fourcolor_reader_message(reader));
    } else {
        status = EXIT_MET;
    }
    fourcolor_reader_free(reader);
    fourcolor_instance_free(instance);
    return status;
}

exit_status check_request(request *asked)
{
    const char *conflict = conflict_in(asked);
    if (conflict) {
        complain("%s", conflict);
        return EXIT_BAD_INPUT;
    }
    if (asked->colors == 0) {
        asked->colors = asked->model == FOURCOLOR_COLORINGS ? 4 : 2;
    }
    if (asked->file_count == 0) {
        asked->files[asked->file_count++] = "-";
    }
    const exit_status status = check_pins(asked);
    return status != EXIT_MET ? status : check_with_library(asked);
}

fourcolor_options *new_options(const request *asked)
{
    fourcolor_options *options = fourcolor_options_new();
    if (options) {
        (void)fourcolor_options_set_tolerance(options, asked->tolerance, asked->eps);
        (void)fourcolor_options_set_method(options, asked->method);
        (void)fourcolor_options_set_depth(options, asked->depth);
        (void)fourcolor_options_set_memory_limit(options, asked->memory_limit);
        (void)fourcolor_options_set_shard(options, asked->shard, asked->shards);
    }
    return options;
}

fourcolor_instance *new_instance(const request *asked)
{
    fourcolor_instance *instance = fourcolor_instance_new(NULL);
    if (instance) {
        (void)set_model(asked, instance);
    }
    return instance;
}

fourcolor_reader *new_reader(const request *asked)
{
    fourcolor_reader *reader = fourcolor_reader_new(NULL);
    if (reader) {
        (void)fourcolor_reader_set_format(reader, asked->format);
        (void)fourcolor_reader_set_vertices(reader, asked->vertices);
    }
    return reader;
}
