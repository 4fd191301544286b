#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Reads digits from `*text`, and leaves it just past them. */
static bool take_whole(const char **text, uint64_t most, uint64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoull(*text, &end, 10);
    const bool valid = isdigit((unsigned char)**text) && errno == 0 && *value <= most;
    *text = end;
    return valid;
}

bool parse_whole(const char *text, uint64_t most, uint64_t *value)
{
    return take_whole(&text, most, value) && *text == '\0';
}

static bool parse_unsigned(const char *text, unsigned least, unsigned most, unsigned *value)
{
    uint64_t whole;
    const bool valid = parse_whole(text, most, &whole) && whole >= least;
    *value = (unsigned)whole;
    return valid;
}

static bool take_positive(const char **text, double *value)
{
    char *end;
    *value = strtod(*text, &end);
    *text = end;
    return *value > 0 && isfinite(*value);
}

static bool parse_positive(const char *text, double *value)
{
    return take_positive(&text, value) && *text == '\0';
}

static bool set_eps(request *asked, const char *value)
{
    asked->tolerance = FOURCOLOR_EPS;
    return parse_positive(value, &asked->eps);
}

static bool set_ln_eps(request *asked, const char *value)
{
    asked->tolerance = FOURCOLOR_LN_EPS;
    return parse_positive(value, &asked->eps);
}

static bool set_relative_eps(request *asked, const char *value)
{
    asked->tolerance = FOURCOLOR_RELATIVE_EPS;
    return parse_positive(value, &asked->eps);
}

static bool set_method(request *asked, const char *value)
{
    for (fourcolor_method method = FOURCOLOR_AUTO; method <= FOURCOLOR_GIRTH; method++) {
        if (strcasecmp(value, method_name(method)) == 0) {
            asked->method = method;
            return true;
        }
    }
    return false;
}

static bool set_depth(request *asked, const char *value)
{
    unsigned depth;
    const bool valid = parse_unsigned(value, 0, INT32_MAX, &depth);
    asked->depth = valid ? (int32_t)depth : -1;
    return valid;
}

static bool set_degree(request *asked, const char *value)
{
    asked->has_degree = true;
    return parse_unsigned(value, 0, UINT_MAX, &asked->degree);
}

static bool set_model(request *asked, const char *value)
{
    static const struct {
        const char *name;
        fourcolor_model model;
    } MODELS[] = {{"colorings", FOURCOLOR_COLORINGS},
                  {"colourings", FOURCOLOR_COLORINGS},
                  {"independent-sets", FOURCOLOR_INDEPENDENT_SETS},
                  {"matchings", FOURCOLOR_MATCHINGS}};
    for (size_t i = 0; i < sizeof MODELS / sizeof *MODELS; i++) {
        if (strcasecmp(value, MODELS[i].name) == 0) {
            asked->model = MODELS[i].model;
            return true;
        }
    }
    return false;
}

static bool set_colors(request *asked, const char *value)
{
    return parse_unsigned(value, 1, FOURCOLOR_MAX_COLORS, &asked->colors);
}

static bool set_activities(request *asked, const char *value)
{
    asked->activity_count = 0;
    do {
        if (asked->activity_count == FOURCOLOR_MAX_COLORS ||
            !take_positive(&value, &asked->activities[asked->activity_count++])) {
            return false;
        }
    } while (*value++ == ',');
    return value[-1] == '\0';
}

/* At the last '=', since a name may hold one. */
static bool add_pin(request *asked, const char *value)
{
    const char *equals = strrchr(value, '=');
    if (!equals || equals == value) {
        return false;
    }
    asked->pins[asked->pin_count++] = (pin){.typed = value, .color = equals + 1};
    return true;
}

static bool set_vertices(request *asked, const char *value)
{
    unsigned vertices;
    const bool valid = parse_unsigned(value, 1, FOURCOLOR_MAX_VERTICES, &vertices);
    asked->vertices = vertices;
    return valid;
}

static bool set_threads(request *asked, const char *value)
{
    return parse_unsigned(value, 1, FOURCOLOR_MAX_THREADS, &asked->threads);
}

static bool set_time_limit(request *asked, const char *value)
{
    return parse_positive(value, &asked->time_limit);
}

static bool set_memory_limit(request *asked, const char *value)
{
    static const char UNITS[] = "KMGT";
    double bytes;
    if (!take_positive(&value, &bytes)) {
        return false;
    }
    const char *unit = *value != '\0' ? strchr(UNITS, toupper((unsigned char)*value)) : NULL;
    if (unit) {
        bytes = ldexp(bytes, 10 * (int)(unit - UNITS + 1));
        value += 1 + (strcasecmp(value + 1, "iB") == 0);
    }
    asked->memory_limit = bytes < (double)SIZE_MAX ? (size_t)bytes : SIZE_MAX;
    return bytes >= 1 && (*value == '\0' || strcasecmp(value, "B") == 0);
}

static bool set_shard(request *asked, const char *value)
{
    const char *text = value;
    uint64_t shard;
    if (!take_whole(&text, FOURCOLOR_MAX_SHARDS, &shard) || *text != '/') {
        return false;
    }
    asked->shard = (uint32_t)shard;
    return parse_unsigned(text + 1, asked->shard + 1, FOURCOLOR_MAX_SHARDS, &asked->shards);
}

/* A setter that cannot fail. */
#define SETTER(function, field, new_value)                                                         \
    static bool function(request *asked, const char *value)                                        \
    {                                                                                              \
        (void)value;                                                                               \
        asked->field = (new_value);                                                                \
        return true;                                                                               \
    }

SETTER(set_exact, tolerance, FOURCOLOR_EXACTLY)
SETTER(set_vertex, vertex, value)
SETTER(set_lists, lists_file, value)
SETTER(set_format, format, value)
SETTER(set_json, style, AS_JSON)
SETTER(set_csv, style, AS_CSV)
SETTER(set_dot, style, AS_DOT)
SETTER(set_help, wants_help, true)
SETTER(set_version, wants_version, true)

#define DIGITS(number) #number
#define UP_TO(limit) "a whole number from 1 to " DIGITS(limit)
#define POSITIVE "a positive number, such as 0.01 or 1e-4"

enum { GRAPHS = COUNT | MARGINAL, MODELS = GRAPHS | LIMIT, ALL = MODELS | MERGE };

const option OPTIONS[] = {
    {"Question", "eps", "E", "Z within a factor 1 +- E, a marginal within +- E (0.01)", POSITIVE,
     set_eps, GRAPHS, TOLERANCES},
    {NULL, "ln-eps", "E", "count: ln Z within a factor 1 +- E", POSITIVE, set_ln_eps, COUNT,
     TOLERANCES},
    {NULL, "rel-eps", "E", "marginal: each probability within a factor 1 +- E", POSITIVE,
     set_relative_eps, MARGINAL, TOLERANCES},
    {NULL, "exact", NULL, "the integer, or else the tightest interval", NULL, set_exact, GRAPHS,
     TOLERANCES},
    {NULL, "method", "NAME", "auto (the default), decay, flow, exact or girth",
     "one of auto, decay, flow, exact and girth", set_method, GRAPHS, NO_GROUP},
    {NULL, "depth", "D", "with --method decay: the estimate at this depth",
     "a whole number, 0 or more", set_depth, GRAPHS, NO_GROUP},
    {NULL, "vertex", "V", "marginal: this vertex alone", "the name of a vertex", set_vertex,
     MARGINAL, NO_GROUP},
    {NULL, "degree", "R", "limit: the degree of the regular graphs", "a whole number", set_degree,
     LIMIT, NO_GROUP},

    {"Model", "model", "NAME", "colorings (the default), independent-sets or matchings",
     "one of colorings, independent-sets and matchings", set_model, MODELS, NO_GROUP},
    {NULL, "colors", "Q", "the number of colours (4)", UP_TO(FOURCOLOR_MAX_COLORS), set_colors,
     MODELS, NO_GROUP},
    {NULL, "activity", "X[,X...]", "one activity, or one for each colour (1)",
     "positive numbers with commas between them, such as 0.5 or 1,1,2,2", set_activities, MODELS,
     NO_GROUP},
    {NULL, "lists", "FILE", "allowed colours, in lines \"VERTEX: 1 2 4\"", "a file", set_lists,
     GRAPHS, NO_GROUP},
    {NULL, "pin", "VERTEX=COLOR", "fix a colour (from 1), or in or out; repeatable",
     "VERTEX=COLOR, such as 7=2", add_pin, GRAPHS, NO_GROUP},

    {"Input", "format", "NAME",
     "auto (the default), graph6, sparse6, dimacs, pace,\n"
     "edges, csv, adjlist, adjacency, matrix, mtx or\nplanar_code",
     "the name of a format", set_format, GRAPHS, NO_GROUP},
    {NULL, "vertices", "N", "the number of vertices, so isolated ones are counted",
     UP_TO(FOURCOLOR_MAX_VERTICES), set_vertices, GRAPHS, NO_GROUP},

    {"Output", "json", NULL, "one JSON object to a line", NULL, set_json, ALL, STYLES},
    {NULL, "csv", NULL, "a table with a header, for streams of graphs", NULL, set_csv, ALL, STYLES},
    {NULL, "dot", NULL, "marginal: a Graphviz picture, each vertex a pie", NULL, set_dot, MARGINAL,
     STYLES},

    {"Resources", "threads", "N", "the number of threads (all)", UP_TO(FOURCOLOR_MAX_THREADS),
     set_threads, ALL, NO_GROUP},
    {NULL, "time-limit", "SECONDS", "for each graph: stop with the interval so far",
     "a positive number of seconds", set_time_limit, ALL, NO_GROUP},
    {NULL, "memory-limit", "SIZE", "for the work of all threads together (4G)",
     "a size, such as 512M or 4G", set_memory_limit, ALL, NO_GROUP},
    {NULL, "shard", "I/N", "count: do share I (from 0) of N, for merge",
     "I/N, with I from 0 to N - 1 and N at most 1000000", set_shard, COUNT, NO_GROUP},

    {"Other", "help", NULL, "show this help", NULL, set_help, ALL, NO_GROUP},
    {NULL, "version", NULL, "show the version", NULL, set_version, ALL, NO_GROUP},
    {0},
};

const command_entry COMMANDS[] = {
    {"count", COUNT, "[FILE...]", "the number Z of configurations"},
    {"marginal", MARGINAL, "[FILE...]", "the probability of each colour at a vertex"},
    {"limit", LIMIT, "--degree R", "ln Z per vertex of large regular graphs"},
    {"merge", MERGE, "[FILE...]", "the count from the lines of its shards"},
    {0},
};
