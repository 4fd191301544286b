#include "api/options.h"

#include <math.h>
#include <stdlib.h>

static const fc_settings DEFAULTS = {
    .tolerance = {FOURCOLOR_EPS, 0.01},
    .method = FOURCOLOR_AUTO,
    .depth = -1,
    .threads = 1,
    .time_limit = INFINITY,
    .memory_limit = SIZE_MAX > UINT32_MAX ? (size_t)(UINT64_C(4) << 30) : SIZE_MAX,
};

const fc_settings *fourcolor__settings_of(const fourcolor_options *options)
{
    return options ? &options->settings : &DEFAULTS;
}

void *fourcolor__new_handle(const fourcolor_options *options, size_t size)
{
    fc_memory memory;
    fourcolor__memory_init(&memory, fourcolor__settings_of(options)->allocator, SIZE_MAX);
    fc_memory *handle = fourcolor__allocate_zeroed(&memory, 1, size);
    if (handle) {
        fourcolor__memory_init(handle, memory.allocator, SIZE_MAX);
        handle->used = memory.used;
    }
    return handle;
}

fourcolor_options *fourcolor_options_new(void)
{
    fourcolor_options *options = calloc(1, sizeof *options);
    if (options) {
        options->settings = DEFAULTS;
    }
    return options;
}

void fourcolor_options_free(fourcolor_options *options)
{
    free(options);
}

const char *fourcolor_options_message(const fourcolor_options *options)
{
    return options->message.text;
}

static fourcolor_status refuse(fourcolor_options *options, const char *cause)
{
    return fourcolor__say(&options->message, FOURCOLOR_BAD_ARGUMENT, "%s", cause);
}

fourcolor_status fourcolor_options_set_tolerance(fourcolor_options *options,
                                                 fourcolor_tolerance kind, double eps)
{
    if ((unsigned)kind > FOURCOLOR_EXACTLY) {
        return refuse(options, "unknown kind of tolerance");
    }
    if (kind != FOURCOLOR_EXACTLY && !(eps > 0 && isfinite(eps))) {
        return refuse(options, "the tolerance must be a positive number");
    }
    options->settings.tolerance = (fc_tolerance){kind, kind == FOURCOLOR_EXACTLY ? 0 : eps};
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor_options_set_method(fourcolor_options *options, fourcolor_method method)
{
    if ((unsigned)method > FOURCOLOR_GIRTH) {
        return refuse(options, "unknown method");
    }
    options->settings.method = method;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor_options_set_depth(fourcolor_options *options, int32_t depth)
{
    if (depth < -1) {
        return refuse(options, "the depth must be 0 or more, or -1 for none");
    }
    options->settings.depth = depth;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor_options_set_threads(fourcolor_options *options, unsigned threads)
{
    if (threads < 1 || threads > FOURCOLOR_MAX_THREADS) {
        return fourcolor__say(&options->message, FOURCOLOR_BAD_ARGUMENT,
                              "the number of threads must be from 1 to %d", FOURCOLOR_MAX_THREADS);
    }
    options->settings.threads = threads;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor_options_set_time_limit(fourcolor_options *options, double seconds)
{
    if (!(seconds > 0)) {
        return refuse(options, "the time limit must be a positive number of seconds");
    }
    options->settings.time_limit = seconds;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor_options_set_memory_limit(fourcolor_options *options, size_t bytes)
{
    if (bytes == 0) {
        return refuse(options, "the memory limit must be positive");
    }
    options->settings.memory_limit = bytes;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor_options_set_shard(fourcolor_options *options, uint32_t index,
                                             uint32_t count)
{
    if (count > FOURCOLOR_MAX_SHARDS || (count > 0 && index >= count)) {
        return fourcolor__say(&options->message, FOURCOLOR_BAD_ARGUMENT,
                              "shard I of N needs I from 0 to N - 1, and N at most %d",
                              FOURCOLOR_MAX_SHARDS);
    }
    options->settings.shard = count > 0 ? index : 0;
    options->settings.shards = count;
    return FOURCOLOR_OK;
}

void fourcolor_options_set_allocator(fourcolor_options *options, fourcolor_allocator *allocator,
                                     void *context)
{
    options->settings.allocator = (fc_allocator){allocator, context};
}

void fourcolor_options_set_progress(fourcolor_options *options, fourcolor_progress *progress,
                                    void *context)
{
    options->settings.progress = progress;
    options->settings.progress_context = context;
}
