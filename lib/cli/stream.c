/*
 * A stream of graphs. One thread reads them into a ring, workers solve them, and whichever worker
 * finishes the oldest prints. The main thread only watches, so blocked input cannot hide Ctrl-C.
 */
#include "attempt.h"
#include "commands.h"
#include "output.h"
#include "source.h"
#include "terminal.h"
#include "text.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    SLOTS_PER_THREAD = 256,    /* milliseconds of small graphs, to ride out a busy machine */
    MOST_SIZE_AHEAD = 1 << 17, /* vertices and edges in the ring, beyond which reading waits */
    SIZE_WORTH_KEEPING = 512,
    STACK_BYTES = 1 << 20,
    TICK_NANOSECONDS = 20000000,
    TICKS_PER_DRAWING = 5
};
static const double QUIET_SECONDS = 0.5;

typedef enum slot_state { WAITING, RUNNING, DEFERRED, DONE } slot_state;

typedef struct slot {
    job work;
    slot_state state;
} slot;

typedef struct worker {
    struct stream *shared;
    pthread_t thread;
    fourcolor_options *options;
} worker;

typedef struct stream {
    const request *asked;
    source input; /* the reading thread's own */
    slot *ring;
    size_t slots;
    worker *workers;
    bool shows_progress, prints_to_screen;

    pthread_mutex_t lock; /* of all below */
    pthread_cond_t has_room, has_work, has_news;
    size_t printed, claimed, read; /* places in the stream, in this order */
    size_t size_ahead, deferred, answers;
    unsigned hired, running;
    bool one_runs_alone, is_printing, input_ended, is_halted;
    exit_status status;
    progress_line progress; /* of the oldest graph */
    double quiet_since;
} stream;

static slot *slot_at(const stream *shared, size_t place)
{
    return &shared->ring[place % shared->slots];
}

static bool is_over(const stream *shared)
{
    return shared->is_halted || (shared->input_ended && shared->printed == shared->read);
}

static void wake_all(stream *shared)
{
    pthread_cond_broadcast(&shared->has_room);
    pthread_cond_broadcast(&shared->has_work);
    pthread_cond_broadcast(&shared->has_news);
}

static void halt(stream *shared, exit_status status)
{
    if (!is_over(shared)) {
        shared->is_halted = true;
        shared->status = worse(shared->status, status);
    }
    wake_all(shared);
}

/* Asked with a share of 2 before the reader is woken, so that it reads many graphs at a time. */
static bool has_room(const stream *shared, size_t share)
{
    return shared->read - shared->printed < shared->slots / share &&
           shared->size_ahead < MOST_SIZE_AHEAD / share;
}

static bool report(void *context, const job *running, const fourcolor_result *so_far)
{
    stream *shared = context;
    pthread_mutex_lock(&shared->lock);
    if (shared->shows_progress && running == &slot_at(shared, shared->printed)->work) {
        shared->progress = describe_progress(shared->asked, running, so_far);
    }
    const bool goes_on = !shared->is_halted && !is_interrupted();
    pthread_mutex_unlock(&shared->lock);
    return goes_on;
}

static bool has_backlog(void *context)
{
    stream *shared = context;
    pthread_mutex_lock(&shared->lock);
    const size_t waiting = shared->read - shared->claimed;
    pthread_mutex_unlock(&shared->lock);
    return waiting >= 4 * (size_t)shared->asked->threads;
}

/* A graph that gave up beside others comes first, as soon as they have made way. */
static slot *claim(stream *shared)
{
    if (shared->one_runs_alone || (shared->deferred > 0 && shared->running > 0)) {
        return NULL;
    }
    size_t place = shared->printed;
    if (shared->deferred > 0) {
        while (slot_at(shared, place)->state != DEFERRED) {
            place++;
        }
        shared->deferred--;
        shared->one_runs_alone = true;
    } else if (shared->claimed < shared->read) {
        place = shared->claimed++;
        shared->one_runs_alone = shared->asked->threads == 1 ||
                                 (shared->running == 0 && shared->claimed == shared->read);
    } else {
        return NULL;
    }
    shared->running++;
    slot_at(shared, place)->state = RUNNING;
    return slot_at(shared, place);
}

/* Called with the lock, which it lets go of meanwhile. */
static void print_oldest(stream *shared)
{
    job *done = &slot_at(shared, shared->printed)->work;
    const bool is_last_at_hand = shared->printed + 1 == shared->read;
    shared->progress.text[0] = '\0';
    pthread_mutex_unlock(&shared->lock);

    flockfile(stdout);
    erase_progress();
    const exit_status status = deliver_job(shared->asked, done, &shared->answers);
    const bool is_sound = is_last_at_hand ? flush_output() : output_is_sound();
    funlockfile(stdout);
    if (done->size > SIZE_WORTH_KEEPING) {
        free_job(done);
    }

    pthread_mutex_lock(&shared->lock);
    shared->status = worse(shared->status, status);
    if (!is_sound || done->status == FOURCOLOR_CANCELLED) {
        halt(shared, status);
    }
    shared->size_ahead -= done->size;
    shared->printed++;
    shared->quiet_since = shared->prints_to_screen ? seconds_now() : shared->quiet_since;
}

static void print_finished(stream *shared)
{
    if (shared->is_printing) {
        return;
    }
    shared->is_printing = true;
    while (!shared->is_halted && shared->printed < shared->claimed &&
           slot_at(shared, shared->printed)->state == DONE) {
        print_oldest(shared);
    }
    if (is_interrupted() && shared->running == 0) {
        halt(shared, EXIT_STOPPED);
    }
    shared->is_printing = false;
    if (is_over(shared)) {
        wake_all(shared);
    } else if (has_room(shared, 2)) {
        pthread_cond_signal(&shared->has_room);
    }
}

static void *work(void *context)
{
    const worker *self = context;
    stream *shared = self->shared;
    attempt go = {
        .asked = shared->asked, .report = report, .has_backlog = has_backlog, .context = shared};
    pthread_mutex_lock(&shared->lock);
    while (!is_over(shared)) {
        const bool may_start = !is_interrupted() || shared->running == 0;
        slot *mine = may_start ? claim(shared) : NULL;
        if (!mine) {
            pthread_cond_wait(&shared->has_work, &shared->lock);
            continue;
        }
        go.running = &mine->work;
        go.is_alone = shared->one_runs_alone;
        if (!go.is_alone && shared->claimed < shared->read) {
            pthread_cond_signal(&shared->has_work);
        }
        pthread_mutex_unlock(&shared->lock);
        const bool is_done = !mine->work.is_ready || make_attempt(&go, self->options);
        pthread_mutex_lock(&shared->lock);
        mine->state = is_done ? DONE : DEFERRED;
        shared->deferred += !is_done;
        shared->running--;
        shared->one_runs_alone = false;
        print_finished(shared);
    }
    pthread_mutex_unlock(&shared->lock);
    return NULL;
}

static bool start_thread(pthread_t *thread, void *(*run)(void *), void *context)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    (void)pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const bool started = pthread_create(thread, &attributes, run, context) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

/* A worker that cannot be had only costs time, so long as there is one. */
static bool hire(stream *shared)
{
    worker *hand = &shared->workers[shared->hired];
    *hand = (worker){.shared = shared, .options = new_options(shared->asked)};
    if (!hand->options || !start_thread(&hand->thread, work, hand)) {
        fourcolor_options_free(hand->options);
        return false;
    }
    shared->hired++;
    return true;
}

static void *read_all(void *context)
{
    stream *shared = context;
    pthread_mutex_lock(&shared->lock);
    while (!shared->is_halted && !shared->input_ended) {
        if (!has_room(shared, 1)) {
            pthread_cond_wait(&shared->has_room, &shared->lock);
            continue;
        }
        slot *next = slot_at(shared, shared->read);
        pthread_mutex_unlock(&shared->lock);
        const bool has_more = next_job(&shared->input, &next->work);
        pthread_mutex_lock(&shared->lock);
        if (!has_more || shared->is_halted) {
            break;
        }
        next->state = WAITING;
        shared->size_ahead += next->work.size;
        shared->read++;
        if (shared->hired < shared->asked->threads &&
            shared->hired < shared->read - shared->printed) {
            (void)hire(shared);
        }
        pthread_cond_signal(&shared->has_work);
    }
    shared->input_ended = true;
    wake_all(shared);
    pthread_mutex_unlock(&shared->lock);
    return NULL;
}

static void await_tick(stream *shared)
{
    struct timespec until;
    (void)clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += TICK_NANOSECONDS;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    (void)pthread_cond_timedwait(&shared->has_news, &shared->lock, &until);
}

/* Called with the lock of standard output, so that no answer slips in before the line. */
static void show_progress(stream *shared)
{
    pthread_mutex_lock(&shared->lock);
    progress_line line = shared->progress;
    const size_t printed = shared->printed;
    const bool is_due = seconds_now() - shared->quiet_since > QUIET_SECONDS;
    pthread_mutex_unlock(&shared->lock);
    if (line.text[0] == '\0' && printed > 0 && !shared->prints_to_screen) {
        (void)snprintf(line.text, sizeof line.text, "%zu graphs done", printed);
    }
    if (is_due && line.text[0] != '\0') {
        draw_progress(&line);
    }
}

static void watch(stream *shared)
{
    pthread_mutex_lock(&shared->lock);
    for (size_t tick = 0; !is_over(shared); tick++) {
        await_tick(shared);
        if (is_interrupted() && shared->printed == shared->read) {
            halt(shared, EXIT_STOPPED);
        }
        pthread_mutex_unlock(&shared->lock);
        flockfile(stdout);
        const bool is_sound = flush_output();
        if (shared->shows_progress && tick % TICKS_PER_DRAWING == 0) {
            show_progress(shared);
        }
        funlockfile(stdout);
        pthread_mutex_lock(&shared->lock);
        if (!is_sound) {
            halt(shared, EXIT_FAILED);
        }
    }
    pthread_mutex_unlock(&shared->lock);
}

static exit_status run_threads(stream *shared)
{
    pthread_t reading;
    const bool has_started = hire(shared) && start_thread(&reading, read_all, shared);
    if (has_started) {
        watch(shared);
    } else {
        complain("cannot start a thread");
        pthread_mutex_lock(&shared->lock);
        halt(shared, EXIT_FAILED);
        pthread_mutex_unlock(&shared->lock);
    }
    for (unsigned i = 0; i < shared->hired; i++) {
        pthread_join(shared->workers[i].thread, NULL);
        fourcolor_options_free(shared->workers[i].options);
    }
    erase_progress();
    if (has_started && shared->is_halted) {
        if (is_interrupted() && flush_output()) {
            complain("interrupted");
        }
        /* The reading thread may be blocked for good, and holds the lock of its file. */
        pthread_detach(reading);
        _exit((int)finish_output(shared->status));
    }
    if (has_started) {
        pthread_join(reading, NULL);
    }
    return shared->status;
}

exit_status run_stream(const request *asked)
{
    const size_t slots = (size_t)SLOTS_PER_THREAD * asked->threads;
    stream shared = {.asked = asked,
                     .ring = calloc(slots, sizeof *shared.ring),
                     .slots = slots,
                     .workers = calloc(asked->threads, sizeof *shared.workers),
                     .shows_progress = wants_progress(),
                     .prints_to_screen = isatty(STDOUT_FILENO),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .has_room = PTHREAD_COND_INITIALIZER,
                     .has_work = PTHREAD_COND_INITIALIZER,
                     .has_news = PTHREAD_COND_INITIALIZER,
                     .quiet_since = seconds_now()};
    exit_status status = open_source(&shared.input, asked);
    if (!shared.ring || !shared.workers) {
        status = out_of_memory();
    } else if (status == EXIT_MET) {
        catch_interrupts(false);
        limit_idle_memory(asked);
        status = run_threads(&shared);
    }
    for (size_t i = 0; shared.ring && i < slots && i <= shared.read; i++) {
        free_job(&shared.ring[i].work);
    }
    close_source(&shared.input);
    free(shared.workers);
    free(shared.ring);
    return status;
}
