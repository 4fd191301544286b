/*
 * Times one task through the C interface, without start-up or printing, and prints the seconds
 * for each call. jobs.py writes the arguments. Only the switch for the memo is not public.
 */
#include "api/options.h"
#include "support/run.h"

#include <stdlib.h>
#include <string.h>

enum {
    TASK = 1,
    INPUT,
    LISTS,
    VERTEX,
    MODEL,
    COLORS,
    METHOD,
    TOLERANCE,
    EPS,
    DEPTH,
    THREADS,
    MEMO,
    ARGUMENT_COUNT
};

/* A quick call is repeated for this long. */
static const double SHORTEST_SECONDS = 0.1;
/* A run whose pauses are timed is cancelled after this long. */
static const double WATCHED_SECONDS = 3;

typedef struct bench {
    char **argv;
    size_t vertex;
    fourcolor_options *options;
    fourcolor_instance *instance;
    fourcolor_reader *reader;
    fourcolor_result *result;
    size_t calls;
    double seconds;
} bench;

/* Exits as the tool would. */
static void check(fourcolor_status status, const char *message)
{
    if (status != FOURCOLOR_OK) {
        (void)fprintf(stderr, "%s: %s\n", fourcolor_status_text(status), message);
        exit(status < FOURCOLOR_BAD_ARGUMENT ? 3 : 2);
    }
}

static long number(const bench *b, int argument)
{
    return strtol(b->argv[argument], NULL, 10);
}

static FILE *open_input(const char *path)
{
    FILE *file = fopen(path, "rb");
    check(file ? FOURCOLOR_OK : FOURCOLOR_READ_ERROR, path);
    return file;
}

static void set_options(bench *b)
{
    check(fourcolor_instance_set_model(b->instance, (fourcolor_model)number(b, MODEL),
                                       (unsigned)number(b, COLORS)),
          "model");
    check(fourcolor_options_set_method(b->options, (fourcolor_method)number(b, METHOD)), "method");
    check(fourcolor_options_set_tolerance(b->options, (fourcolor_tolerance)number(b, TOLERANCE),
                                          strtod(b->argv[EPS], NULL)),
          "tolerance");
    check(fourcolor_options_set_depth(b->options, (int32_t)number(b, DEPTH)), "depth");
    check(fourcolor_options_set_threads(b->options, (unsigned)number(b, THREADS)), "threads");
    b->options->settings.switches = number(b, MEMO) ? 0 : FC_NO_MEMO;
    b->vertex = (size_t)number(b, VERTEX);
}

static void read_lists(bench *b)
{
    FILE *file = open_input(b->argv[LISTS]);
    fourcolor_reader *reader = fourcolor_reader_new(NULL);
    check(reader ? fourcolor_reader_open_file(reader, file, "lists") : FOURCOLOR_NO_MEMORY,
          "lists");
    check(fourcolor_reader_lists(reader, b->instance), "lists");
    fourcolor_reader_free(reader);
    (void)fclose(file);
}

static void solve(bench *b)
{
    const char *task = b->argv[TASK];
    const double started = fourcolor__seconds_now();
    const fourcolor_status status =
        strcmp(task, "count") == 0 ? fourcolor_count(b->instance, b->options, b->result)
        : strcmp(task, "marginal") == 0
            ? fourcolor_marginal(b->instance, b->vertex, b->options, b->result)
            : fourcolor_marginals(b->instance, b->options, b->result);
    b->seconds += fourcolor__seconds_now() - started;
    b->calls++;
    check(status, fourcolor_result_message(b->result));
}

static bool next_graph(bench *b)
{
    const fourcolor_status status = fourcolor_reader_next(b->reader, b->instance);
    check(status == FOURCOLOR_END ? FOURCOLOR_OK : status, fourcolor_reader_message(b->reader));
    return status == FOURCOLOR_OK;
}

static void time_solving(bench *b)
{
    while (next_graph(b)) {
        if (*b->argv[LISTS]) {
            read_lists(b);
        }
        solve(b);
    }
    while (b->seconds < SHORTEST_SECONDS) {
        solve(b);
    }
}

static void time_reading(bench *b)
{
    const double started = fourcolor__seconds_now();
    while (next_graph(b)) {
        b->calls++;
    }
    b->seconds = fourcolor__seconds_now() - started;
}

static void time_merging(bench *b, FILE *file)
{
    const double started = fourcolor__seconds_now();
    fourcolor_merger *merger = fourcolor_merger_new(NULL);
    check(merger ? FOURCOLOR_OK : FOURCOLOR_NO_MEMORY, "merger");
    char *line = NULL;
    size_t room = 0;
    for (ssize_t length; (length = getline(&line, &room, file)) > 0;) {
        check(fourcolor_merger_add(merger, line, (size_t)length), "shard");
    }
    check(fourcolor_merger_finish(merger, b->result), "merge");
    free(line);
    fourcolor_merger_free(merger);
    b->seconds = fourcolor__seconds_now() - started;
    b->calls = 1;
}

typedef struct stopwatch {
    double started, last, longest;
} stopwatch;

static bool note_pause(void *context, const fourcolor_result *so_far)
{
    (void)so_far;
    stopwatch *watch = context;
    const double now = fourcolor__seconds_now();
    watch->longest = now - watch->last > watch->longest ? now - watch->last : watch->longest;
    watch->last = now;
    return now - watch->started < WATCHED_SECONDS;
}

/* The longest wait for a callback, or for the return after a cancellation. */
static void time_pauses(bench *b, bool of_marginals)
{
    (void)next_graph(b);
    if (*b->argv[LISTS]) {
        read_lists(b);
    }
    stopwatch watch = {fourcolor__seconds_now(), fourcolor__seconds_now(), 0};
    fourcolor_options_set_progress(b->options, note_pause, &watch);
    (void)(of_marginals ? fourcolor_marginals : fourcolor_count)(b->instance, b->options,
                                                                 b->result);
    (void)note_pause(&watch, b->result);
    b->seconds = watch.longest;
    b->calls = 1;
}

int main(int argc, char **argv)
{
    check(argc == ARGUMENT_COUNT ? FOURCOLOR_OK : FOURCOLOR_BAD_ARGUMENT, "see bench/call.c");
    bench b = {.argv = argv,
               .options = fourcolor_options_new(),
               .instance = fourcolor_instance_new(NULL),
               .reader = fourcolor_reader_new(NULL),
               .result = fourcolor_result_new(NULL)};
    check(b.options && b.instance && b.reader && b.result ? FOURCOLOR_OK : FOURCOLOR_NO_MEMORY, "");
    set_options(&b);
    FILE *file = open_input(argv[INPUT]);
    check(fourcolor_reader_open_file(b.reader, file, argv[INPUT]), "input");

    if (strcmp(argv[TASK], "read") == 0) {
        time_reading(&b);
    } else if (strcmp(argv[TASK], "merge") == 0) {
        time_merging(&b, file);
    } else if (strstr(argv[TASK], "-pauses")) {
        time_pauses(&b, strcmp(argv[TASK], "marginals-pauses") == 0);
    } else {
        time_solving(&b);
    }
    printf("{\"seconds\": %.9g, \"calls\": %zu}\n", b.seconds / (double)b.calls, b.calls);

    (void)fclose(file);
    fourcolor_result_free(b.result);
    fourcolor_reader_free(b.reader);
    fourcolor_instance_free(b.instance);
    fourcolor_options_free(b.options);
    return 0;
}
