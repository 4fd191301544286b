#include "support/jobs.h"

#include <time.h>

/* Set, since some C libraries give threads far less than callers have. */
enum { STACK_BYTES = 512 * 1024, WAIT_NANOSECONDS = 5000000, NANOSECONDS = 1000000000 };

typedef struct batch {
    fc_job *job;
    void *context;
    size_t count;
    unsigned workers;
    atomic_size_t next;
    atomic_int status;
} batch;

typedef struct fc_crew {
    fc_run *run;
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    batch *open; /* the batch that threads may still join */
    uint64_t batches;
    unsigned started, numbered, busy;
    bool dismissed;
    pthread_t threads[FOURCOLOR_MAX_THREADS];
} fc_crew;

static void work_on(fc_run *run, batch *jobs, unsigned worker)
{
    while (jobs->status == FOURCOLOR_OK) {
        const size_t job = jobs->next++;
        if (job >= jobs->count) {
            return;
        }
        fourcolor_status status = fourcolor__poll(run);
        if (status == FOURCOLOR_OK) {
            status = jobs->job(jobs->context, job, worker);
        }
        if (status != FOURCOLOR_OK) {
            int none = FOURCOLOR_OK;
            (void)atomic_compare_exchange_strong(&jobs->status, &none, (int)status);
        }
    }
}

static void *serve(void *context)
{
    fc_crew *crew = context;
    pthread_mutex_lock(&crew->lock);
    const unsigned worker = ++crew->numbered;
    uint64_t seen = 0;
    while (!crew->dismissed) {
        batch *jobs = crew->open;
        if (!jobs || seen == crew->batches || worker >= jobs->workers) {
            pthread_cond_wait(&crew->posted, &crew->lock);
            continue;
        }
        seen = crew->batches;
        crew->busy++;
        pthread_mutex_unlock(&crew->lock);
        work_on(crew->run, jobs, worker);
        pthread_mutex_lock(&crew->lock);
        if (--crew->busy == 0) {
            pthread_cond_signal(&crew->finished);
        }
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

/*
 * The crew is not charged to the run, like its stacks: plans read the memory left, and must come
 * out the same at any thread count.
 */
static fc_memory uncharged(const fc_run *run, size_t used)
{
    return (fc_memory){run->memory.allocator, SIZE_MAX, used, false};
}

static fc_crew *hire(fc_run *run, unsigned workers)
{
    if (!run->crew) {
        fc_memory memory = uncharged(run, 0);
        fc_crew *crew = fourcolor__allocate(&memory, 1, sizeof *crew);
        if (!crew) {
            return NULL;
        }
        *crew = (fc_crew){.run = run,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .posted = PTHREAD_COND_INITIALIZER,
                          .finished = PTHREAD_COND_INITIALIZER};
        run->crew = crew;
    }
    fc_crew *crew = run->crew;
    pthread_attr_t attributes;
    if (crew->started + 1 < workers && pthread_attr_init(&attributes) == 0) {
        (void)pthread_attr_setstacksize(&attributes, STACK_BYTES);
        while (crew->started + 1 < workers &&
               pthread_create(&crew->threads[crew->started], &attributes, serve, crew) == 0) {
            crew->started++;
        }
        pthread_attr_destroy(&attributes);
    }
    return crew;
}

static void post(fc_crew *crew, batch *jobs)
{
    pthread_mutex_lock(&crew->lock);
    crew->open = jobs;
    crew->batches++;
    pthread_cond_broadcast(&crew->posted);
    pthread_mutex_unlock(&crew->lock);
}

/* Only the caller's thread reports progress, so it goes on polling while it waits. */
static void await(fc_crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    crew->open = NULL;
    while (crew->busy > 0) {
        struct timespec until;
        (void)clock_gettime(CLOCK_REALTIME, &until);
        until.tv_nsec += WAIT_NANOSECONDS;
        until.tv_sec += until.tv_nsec / NANOSECONDS;
        until.tv_nsec %= NANOSECONDS;
        if (pthread_cond_timedwait(&crew->finished, &crew->lock, &until) != 0) {
            pthread_mutex_unlock(&crew->lock);
            (void)fourcolor__poll(crew->run);
            pthread_mutex_lock(&crew->lock);
        }
    }
    pthread_mutex_unlock(&crew->lock);
}

unsigned fourcolor__workers(const fc_run *run, size_t bytes)
{
    const size_t fitting = fourcolor__memory_left(&run->memory) / (bytes + FC_BLOCK_OVERHEAD);
    return fitting >= run->threads ? run->threads : fitting > 0 ? (unsigned)fitting : 1;
}

fourcolor_status fourcolor__run_jobs(fc_run *run, unsigned workers, size_t count, fc_job *job,
                                     void *context)
{
    batch jobs = {job, context, count, count < workers ? (unsigned)count : workers, 0, 0};
    fc_crew *crew = jobs.workers > 1 ? hire(run, jobs.workers) : NULL;
    if (crew) {
        post(crew, &jobs);
    }
    work_on(run, &jobs, 0);
    if (crew) {
        await(crew);
    }
    return (fourcolor_status)jobs.status;
}

void fourcolor__dismiss_crew(fc_run *run)
{
    fc_crew *crew = run->crew;
    if (!crew) {
        return;
    }
    pthread_mutex_lock(&crew->lock);
    crew->dismissed = true;
    pthread_cond_broadcast(&crew->posted);
    pthread_mutex_unlock(&crew->lock);
    for (unsigned i = 0; i < crew->started; i++) {
        pthread_join(crew->threads[i], NULL);
    }
    pthread_cond_destroy(&crew->posted);
    pthread_cond_destroy(&crew->finished);
    pthread_mutex_destroy(&crew->lock);
    fc_memory memory = uncharged(run, SIZE_MAX);
    fourcolor__release(&memory, crew);
    run->crew = NULL;
}
