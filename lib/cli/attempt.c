#include "attempt.h"

#include <malloc.h>
#include <math.h>
#include <stdlib.h>

/*
 * Separate graphs share threads without loss, but one that runs on after the others leaves threads
 * idle. So how long a graph may keep a single thread depends on the backlog.
 */
static const double SECONDS_WITH_BACKLOG = 2;
static const double SECONDS_WITHOUT = 0.1;

/*
 * Plans depend on the memory limit, and answers must not depend on the threads. So each attempt is
 * told the whole limit, and one that outgrows its share is thrown away.
 */
static void *allocate_share(void *context, void *block, size_t old_size, size_t new_size)
{
    attempt *go = context;
    if (new_size == 0) {
        go->bytes_left += old_size;
        free(block);
        return NULL;
    }
    void *resized = new_size <= go->bytes_left + old_size ? realloc(block, new_size) : NULL;
    if (resized) {
        go->bytes_left = go->bytes_left + old_size - new_size;
    }
    go->has_given_up |= !resized;
    return resized;
}

/* glibc keeps up to 64 MiB of freed memory for each thread, which would dwarf a small limit. */
void limit_idle_memory(const request *asked)
{
#ifdef __GLIBC__
    const size_t idle = asked->memory_limit / asked->threads / 8;
    if (idle < (size_t)32 << 20) {
        (void)mallopt(M_MMAP_THRESHOLD, (int)idle + (128 << 10));
        (void)mallopt(M_TRIM_THRESHOLD, (int)idle + (128 << 10));
    }
#else
    (void)asked;
#endif
}

static bool is_too_costly(const attempt *go, const fourcolor_result *so_far)
{
    const double spent = fourcolor_result_seconds(so_far);
    const double left = fourcolor_result_forecast(so_far);
    const double allowed = go->has_backlog(go->context) ? SECONDS_WITH_BACKLOG : SECONDS_WITHOUT;
    /* Starting again pays only while most of the work lies ahead, unless the forecast is wrong. */
    return (spent + left > allowed && left > spent) || spent > 2 * SECONDS_WITH_BACKLOG;
}

static bool keep_going(void *context, const fourcolor_result *so_far)
{
    attempt *go = context;
    if (!go->report(go->context, go->running, so_far)) {
        return false;
    }
    go->has_given_up |= !go->is_alone && is_too_costly(go, so_far);
    return !go->has_given_up;
}

bool make_attempt(attempt *go, fourcolor_options *options)
{
    const request *asked = go->asked;
    job *running = go->running;
    const double seconds = fmax(asked->time_limit - running->seconds_lost, asked->time_limit / 100);
    go->bytes_left = asked->memory_limit / asked->threads;
    go->has_given_up = false;
    (void)fourcolor_options_set_threads(options, go->is_alone ? asked->threads : 1);
    (void)fourcolor_options_set_time_limit(options, seconds);
    fourcolor_options_set_allocator(options, go->is_alone ? NULL : allocate_share, go);
    fourcolor_options_set_progress(options, keep_going, go);
    solve_job(asked, options, running);
    running->seconds_lost = fourcolor_result_seconds(running->result);
    return !go->has_given_up;
}
