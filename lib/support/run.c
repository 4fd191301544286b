#include "support/run.h"

#include <math.h>
#include <string.h>
#include <time.h>

static const double REPORT_PAUSE = 0.02;

double fourcolor__seconds_now(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void fourcolor__run_start(fc_run *run, double time_limit)
{
    run->started = fourcolor__seconds_now();
    run->deadline = run->started + time_limit;
    run->next_report = run->started + REPORT_PAUSE;
    run->caller = pthread_self();
    run->crew = NULL;
    atomic_init(&run->stop, FOURCOLOR_OK);
}

static void stop_for(fc_run *run, fourcolor_status reason)
{
    int none = FOURCOLOR_OK;
    (void)atomic_compare_exchange_strong(&run->stop, &none, (int)reason);
}

fourcolor_status fourcolor__poll(fc_run *run)
{
    const bool reports = run->report && pthread_equal(pthread_self(), run->caller);
    if (run->stop == FOURCOLOR_OK && (reports || isfinite(run->deadline))) {
        const double now = fourcolor__seconds_now();
        if (now >= run->deadline) {
            stop_for(run, FOURCOLOR_TIME_LIMIT);
        } else if (reports && (now >= run->next_report || run->switches & FC_NO_REPORT_PAUSE)) {
            run->next_report = now + REPORT_PAUSE;
            if (!run->report(run->report_context)) {
                stop_for(run, FOURCOLOR_CANCELLED);
            }
        }
    }
    return (fourcolor_status)run->stop;
}

fourcolor_status fourcolor__fill(fc_run *run, void *block, unsigned char byte, size_t bytes)
{
    enum { STRETCH = 4 << 20 };
    char *next = block;
    for (; bytes > STRETCH; bytes -= STRETCH, next += STRETCH) {
        memset(next, byte, STRETCH);
        FC_TRY(fourcolor__poll(run));
    }
    memset(next, byte, bytes);
    return FOURCOLOR_OK;
}
