/*
 * libfourcolor: certified counts and marginals of graph colourings, independent sets and
 * matchings.
 *
 * The promise: every count and every marginal comes with an interval that contains the true
 * value, whatever the method, the limits, the thread count or a cancellation. Effort changes only
 * the width. "Exact" and "met" are set only when proved; an estimate is a best guess.
 *
 * Vertices and colours count from 0. A refused call changes nothing but the handle's message.
 * The library has no global state. It never prints, exits or aborts, and leaves the locale,
 * signals and the rounding mode alone. A handle belongs to one thread at a time, except that any
 * number of threads may pass the same handle as a pointer to const.
 */
#ifndef FOURCOLOR_H
#define FOURCOLOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#if defined(__GNUC__)
#define FOURCOLOR_API __attribute__((visibility("default")))
#else
#define FOURCOLOR_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Size limits. Input past one is refused before anything is allocated for it. */
#define FOURCOLOR_MAX_VERTICES 500000000
#define FOURCOLOR_MAX_EDGES 1000000000
#define FOURCOLOR_MAX_COLORS 64
#define FOURCOLOR_MAX_THREADS 1024
#define FOURCOLOR_MAX_SHARDS 1000000

typedef enum fourcolor_status {
    FOURCOLOR_OK = 0,
    FOURCOLOR_END = 1, /* a reader has no more graphs */

    /* Stopped before the tolerance was met. The result still holds true intervals. */
    FOURCOLOR_TIME_LIMIT = 10,
    FOURCOLOR_MEMORY_LIMIT = 11,
    FOURCOLOR_CANCELLED = 12,
    FOURCOLOR_OUT_OF_REACH = 13, /* forecast to need over a day, or no method gets closer */

    /* Refused or failed. */
    FOURCOLOR_BAD_ARGUMENT = 20,
    FOURCOLOR_BAD_INPUT = 21,     /* a damaged, ambiguous or foreign file or shard */
    FOURCOLOR_TOO_LARGE = 22,     /* past one of the size limits above */
    FOURCOLOR_UNSATISFIABLE = 23, /* marginals of an instance whose count is 0 */
    FOURCOLOR_NO_MEMORY = 24,     /* the allocator failed */
    FOURCOLOR_READ_ERROR = 25
} fourcolor_status;

typedef enum fourcolor_model {
    FOURCOLOR_COLORINGS = 0,
    FOURCOLOR_INDEPENDENT_SETS = 1,
    FOURCOLOR_MATCHINGS = 2
} fourcolor_model;

/* The two states of a vertex in the models other than colourings. A matched vertex is in. */
enum { FOURCOLOR_OUT = 0, FOURCOLOR_IN = 1 };

typedef enum fourcolor_method {
    FOURCOLOR_AUTO = 0,
    FOURCOLOR_DECAY = 1,
    FOURCOLOR_FLOW = 2,
    FOURCOLOR_EXACT = 3,
    FOURCOLOR_GIRTH = 4
} fourcolor_method;

typedef enum fourcolor_tolerance {
    /* Counts: Z within a factor 1 +- eps. Marginals: each probability within +- eps. */
    FOURCOLOR_EPS = 0,
    /* Counts only: ln Z within a factor 1 +- eps. */
    FOURCOLOR_LN_EPS = 1,
    /* Z, or each probability, within a factor 1 +- eps. */
    FOURCOLOR_RELATIVE_EPS = 2,
    /* The integer, or an interval tight to rounding where there is none. eps is ignored. */
    FOURCOLOR_EXACTLY = 3
} fourcolor_tolerance;

typedef struct fourcolor_options fourcolor_options;
typedef struct fourcolor_instance fourcolor_instance;
typedef struct fourcolor_reader fourcolor_reader;
typedef struct fourcolor_result fourcolor_result;
typedef struct fourcolor_merger fourcolor_merger;

/* The library's version, such as "1.0.0". */
FOURCOLOR_API const char *fourcolor_version(void);

/* A few words for a status. A handle's message names the cause. */
FOURCOLOR_API const char *fourcolor_status_text(fourcolor_status status);

/* ---- Options ----------------------------------------------------------------------------------
 *
 * Wherever options are taken, NULL means the defaults: eps 0.01, the automatic method, one
 * thread, no time limit, 4 GiB and the C library's allocator.
 *
 * Each *_new returns NULL when memory runs out, and each *_free accepts NULL. Each *_message
 * returns the cause of the handle's last refusal, valid until the next call that changes it.
 */

/*
 * Resizes `block` from `old_size` to `new_size` bytes, as realloc does. `block` is NULL for a new
 * block, and `new_size` is 0 to free one. With several threads it is called from all of them.
 */
typedef void *fourcolor_allocator(void *context, void *block, size_t old_size, size_t new_size);

/*
 * Called on the caller's own thread, about every 20 ms of a long run. `so_far` holds the current
 * interval and forecast, and is valid during the call. Return false to cancel.
 */
typedef bool fourcolor_progress(void *context, const fourcolor_result *so_far);

FOURCOLOR_API fourcolor_options *fourcolor_options_new(void);
FOURCOLOR_API void fourcolor_options_free(fourcolor_options *options);
FOURCOLOR_API const char *fourcolor_options_message(const fourcolor_options *options);

FOURCOLOR_API fourcolor_status fourcolor_options_set_tolerance(fourcolor_options *options,
                                                               fourcolor_tolerance kind,
                                                               double eps);
FOURCOLOR_API fourcolor_status fourcolor_options_set_method(fourcolor_options *options,
                                                            fourcolor_method method);

/*
 * With FOURCOLOR_DECAY, gives the recursion's own estimate at this depth, whatever the width of
 * its interval; the estimate may lie outside it. -1, the default, deepens to the tolerance.
 */
FOURCOLOR_API fourcolor_status fourcolor_options_set_depth(fourcolor_options *options,
                                                           int32_t depth);

/* Without a time limit the result is the same, bit for bit, at any thread count. */
FOURCOLOR_API fourcolor_status fourcolor_options_set_threads(fourcolor_options *options,
                                                             unsigned threads);

/* INFINITY lifts the limit. */
FOURCOLOR_API fourcolor_status fourcolor_options_set_time_limit(fourcolor_options *options,
                                                                double seconds);

/* The most that one count or marginal call allocates for its work, beside instance and result. */
FOURCOLOR_API fourcolor_status fourcolor_options_set_memory_limit(fourcolor_options *options,
                                                                  size_t bytes);

/* Makes fourcolor_count do share `index` of `count`. A count of 0 turns sharding off. */
FOURCOLOR_API fourcolor_status fourcolor_options_set_shard(fourcolor_options *options,
                                                           uint32_t index, uint32_t count);

/* Serves runs with these options, and for their whole life the handles made from them. */
FOURCOLOR_API void fourcolor_options_set_allocator(fourcolor_options *options,
                                                   fourcolor_allocator *allocator, void *context);
FOURCOLOR_API void fourcolor_options_set_progress(fourcolor_options *options,
                                                  fourcolor_progress *progress, void *context);

/* ---- Instances -------------------------------------------------------------------------------
 *
 * A graph and a model on it. A new instance has no vertices, and counts 4-colourings.
 */

FOURCOLOR_API fourcolor_instance *fourcolor_instance_new(const fourcolor_options *options);
FOURCOLOR_API void fourcolor_instance_free(fourcolor_instance *instance);
FOURCOLOR_API const char *fourcolor_instance_message(const fourcolor_instance *instance);

/*
 * `colors` is the number of colours, and is ignored by the other models. Resets the activities to
 * 1. Refused while the instance has lists or pins, whose meaning it would change.
 */
FOURCOLOR_API fourcolor_status fourcolor_instance_set_model(fourcolor_instance *instance,
                                                            fourcolor_model model, unsigned colors);

/* One positive finite activity, or for colourings one for each colour. */
FOURCOLOR_API fourcolor_status fourcolor_instance_set_activities(fourcolor_instance *instance,
                                                                 const double *activities,
                                                                 size_t count);

FOURCOLOR_API fourcolor_status fourcolor_instance_add_vertices(fourcolor_instance *instance,
                                                               size_t count);

/*
 * Repeated edges are one edge. A loop makes the colouring count 0, keeps its vertex out of every
 * independent set, and is in no matching.
 */
FOURCOLOR_API fourcolor_status fourcolor_instance_add_edge(fourcolor_instance *instance, size_t u,
                                                           size_t v);

/*
 * Confines a vertex to the given colours, or to FOURCOLOR_OUT or FOURCOLOR_IN; matchings take no
 * lists or pins. Lists and pins on one vertex all hold, so contradictory ones make the count 0.
 */
FOURCOLOR_API fourcolor_status fourcolor_instance_restrict(fourcolor_instance *instance,
                                                           size_t vertex, const unsigned *colors,
                                                           size_t count);
FOURCOLOR_API fourcolor_status fourcolor_instance_pin(fourcolor_instance *instance, size_t vertex,
                                                      unsigned color);

FOURCOLOR_API size_t fourcolor_instance_vertices(const fourcolor_instance *instance);

/* The edges as they were added, repeats included. Returns false past the last one. */
FOURCOLOR_API bool fourcolor_instance_edge(const fourcolor_instance *instance, size_t index,
                                           size_t *u, size_t *v);

/*
 * Writes the name that the file gave a vertex, or else its number, as snprintf would. Returns the
 * name's length.
 */
FOURCOLOR_API size_t fourcolor_instance_vertex_name(const fourcolor_instance *instance,
                                                    size_t vertex, char *buffer, size_t size);
FOURCOLOR_API bool fourcolor_instance_find_vertex(const fourcolor_instance *instance,
                                                  const char *name, size_t *vertex);

/* ---- Readers --------------------------------------------------------------------------------- */

FOURCOLOR_API fourcolor_reader *fourcolor_reader_new(const fourcolor_options *options);
FOURCOLOR_API void fourcolor_reader_free(fourcolor_reader *reader);

/*
 * After a refusal its cause, with file and line. After FOURCOLOR_OK any warnings, one to a line, or
 * "". Once input is refused, reading gives the same status until something is opened again.
 */
FOURCOLOR_API const char *fourcolor_reader_message(const fourcolor_reader *reader);

/*
 * The file or bytes stay the caller's, and must outlive the reading. `name` is for messages. The
 * reader may read ahead in a file, but from a pipe it hands over each graph once its end is known.
 */
FOURCOLOR_API fourcolor_status fourcolor_reader_open_file(fourcolor_reader *reader, FILE *file,
                                                          const char *name);
FOURCOLOR_API fourcolor_status fourcolor_reader_open_buffer(fourcolor_reader *reader,
                                                            const void *bytes, size_t size,
                                                            const char *name);

/*
 * Names the format, before the first graph is read: "graph6", "sparse6", "dimacs", "pace", "edges",
 * "csv", "adjlist", "adjacency", "matrix", "mtx" or "planar_code". The default, "auto", tells it
 * from the content, and refuses what could be read in two ways.
 */
FOURCOLOR_API fourcolor_status fourcolor_reader_set_format(fourcolor_reader *reader,
                                                           const char *format);

/*
 * States the number of vertices, for formats that cannot hold isolated ones. A graph that cannot
 * have this number is refused. 0, the default, states none.
 */
FOURCOLOR_API fourcolor_status fourcolor_reader_set_vertices(fourcolor_reader *reader,
                                                             size_t vertices);

/*
 * Replaces the instance's graph with the next one, drops its lists and pins, and keeps its model
 * and activities. Returns FOURCOLOR_END after the last graph.
 */
FOURCOLOR_API fourcolor_status fourcolor_reader_next(fourcolor_reader *reader,
                                                     fourcolor_instance *instance);

/* The name of the format in which the last graph was read. */
FOURCOLOR_API const char *fourcolor_reader_format(const fourcolor_reader *reader);

/*
 * Reads all the input as lines "VERTEX: 1 2 4", with vertices by name and colours from 1, or with
 * "in" and "out" for independent sets. It adds all the lists or none.
 */
FOURCOLOR_API fourcolor_status fourcolor_reader_lists(fourcolor_reader *reader,
                                                      fourcolor_instance *instance);

/* ---- Counts and marginals --------------------------------------------------------------------
 *
 * Each call replaces what `result` held. FOURCOLOR_OK means that the tolerance is met, or that a
 * fixed depth, the girth formula or a shard has run to its end. Any other status leaves its cause
 * in the result's message.
 */

/* The number of configurations Z, or with activities their total weight. */
FOURCOLOR_API fourcolor_status fourcolor_count(const fourcolor_instance *instance,
                                               const fourcolor_options *options,
                                               fourcolor_result *result);

/* The probability of each state at one vertex, or at every vertex. */
FOURCOLOR_API fourcolor_status fourcolor_marginal(const fourcolor_instance *instance, size_t vertex,
                                                  const fourcolor_options *options,
                                                  fourcolor_result *result);
FOURCOLOR_API fourcolor_status fourcolor_marginals(const fourcolor_instance *instance,
                                                   const fourcolor_options *options,
                                                   fourcolor_result *result);

/*
 * The depth at which the proof of Lu, Yang, Zhang and Zhu puts the decay estimate of Z within a
 * factor 1 +- eps, capped at vertices - 1, where it is exact. -1 if eps is not a positive number.
 */
FOURCOLOR_API int32_t fourcolor_decay_depth(size_t vertices, double eps);

/*
 * ln Z per vertex, in the limit of regular graphs of this degree and of large girth, or random
 * ones. Takes the model and activity from `instance` and ignores its graph. The value comes back
 * as the result's ln Z. Outside the range of the theorems it is refused.
 */
FOURCOLOR_API fourcolor_status fourcolor_limit(const fourcolor_instance *instance, unsigned degree,
                                               fourcolor_result *result);

/* The hard-core uniqueness threshold (d-1)^(d-1) / (d-2)^d. Infinite up to degree 2. */
FOURCOLOR_API double fourcolor_threshold_activity(unsigned degree);

/* ---- Results ---------------------------------------------------------------------------------
 *
 * Strings belong to the result, and last until it is next filled or freed.
 */

FOURCOLOR_API fourcolor_result *fourcolor_result_new(const fourcolor_options *options);
FOURCOLOR_API void fourcolor_result_free(fourcolor_result *result);
FOURCOLOR_API const char *fourcolor_result_message(const fourcolor_result *result);

/* Whether the tolerance is proved to hold, for the count or for all marginals asked for. */
FOURCOLOR_API bool fourcolor_result_met(const fourcolor_result *result);

/* The method that left the most width, or FOURCOLOR_AUTO if none got to run. */
FOURCOLOR_API fourcolor_method fourcolor_result_method(const fourcolor_result *result);

/* The graph as understood: edges count without repeats, loops included. */
FOURCOLOR_API size_t fourcolor_result_vertices(const fourcolor_result *result);
FOURCOLOR_API size_t fourcolor_result_edges(const fourcolor_result *result);

/* ln Z. All three are -INFINITY if Z = 0; the lower bound also if only Z >= 0 is known. */
FOURCOLOR_API double fourcolor_result_ln_lower(const fourcolor_result *result);
FOURCOLOR_API double fourcolor_result_ln_upper(const fourcolor_result *result);
FOURCOLOR_API double fourcolor_result_ln_estimate(const fourcolor_result *result);

/* Z in decimal, or NULL if it is not known as an integer. */
FOURCOLOR_API const char *fourcolor_result_exact(const fourcolor_result *result);

/* Z for a reader, true as printed: "12960", "3.84e414 +- 0.9%" or "between 2e410 and 7e418". */
FOURCOLOR_API const char *fourcolor_result_text(const fourcolor_result *result);

/*
 * One probability. Any of the three pointers may be NULL. Returns false, and writes nothing, if
 * the result holds no marginal for this vertex and colour.
 */
FOURCOLOR_API bool fourcolor_result_probability(const fourcolor_result *result, size_t vertex,
                                                unsigned color, double *estimate, double *lower,
                                                double *upper);
FOURCOLOR_API bool fourcolor_result_vertex_met(const fourcolor_result *result, size_t vertex);

/* The seconds spent, and a forecast of the seconds still needed: 0 when done, INFINITY if never. */
FOURCOLOR_API double fourcolor_result_seconds(const fourcolor_result *result);
FOURCOLOR_API double fourcolor_result_forecast(const fourcolor_result *result);

/* ---- Shards ----------------------------------------------------------------------------------
 *
 * A count too long for one machine runs as N shards, and their lines merge into the answer.
 */

/* After a sharded count, its line of JSON without a line end. Otherwise NULL. */
FOURCOLOR_API const char *fourcolor_result_shard(const fourcolor_result *result);

FOURCOLOR_API fourcolor_merger *fourcolor_merger_new(const fourcolor_options *options);
FOURCOLOR_API void fourcolor_merger_free(fourcolor_merger *merger);
FOURCOLOR_API const char *fourcolor_merger_message(const fourcolor_merger *merger);

/* Takes one line, in any order. Refuses one that is damaged, repeated or of another run. */
FOURCOLOR_API fourcolor_status fourcolor_merger_add(fourcolor_merger *merger, const char *line,
                                                    size_t length);

/* Fills `result` as fourcolor_count would. Refuses if shards are missing, and names them there. */
FOURCOLOR_API fourcolor_status fourcolor_merger_finish(const fourcolor_merger *merger,
                                                       fourcolor_result *result);

#ifdef __cplusplus
}
#endif

#endif
