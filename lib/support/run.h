/* What one count or marginal call shares among its threads: memory, the clock and the stop. */
#ifndef FC_RUN_H
#define FC_RUN_H

#include "support/memory.h"
#include "support/message.h"

#include <pthread.h>

/* Tests and benchmarks switch these off, and the answers must agree. */
typedef enum fc_switch {
    FC_NO_VECTOR_KERNELS = 1 << 0,
    FC_NO_MEMO = 1 << 1,
    FC_NO_SYMMETRY = 1 << 2,
    FC_NO_SLICING = 1 << 3,
    FC_NO_REDUCTIONS = 1 << 4,
    FC_NO_REPORT_PAUSE = 1 << 5 /* report at every poll, so that a test can cancel at each */
} fc_switch;

typedef struct fc_run {
    fc_memory memory;
    unsigned threads;
    unsigned switches;
    double started, deadline, next_report;
    bool (*report)(void *context); /* false cancels; may be NULL */
    void *report_context;
    pthread_t caller;
    atomic_int stop; /* the first reason to stop, as a fourcolor_status */
    struct fc_crew *crew;
} fc_run;

/* Starts the clock. Set `memory`, `threads`, `switches` and the report before or after. */
void fourcolor__run_start(fc_run *run, double time_limit);

double fourcolor__seconds_now(void);

/*
 * FOURCOLOR_OK, or the reason to stop, which then stands for the rest of the run. Any thread may
 * ask, and every loop must, at least once in 10 ms of work. It costs about 50 ns.
 */
fourcolor_status fourcolor__poll(fc_run *run);

enum { FC_POLL_STEPS = 16384 };

/* A poll for loops with cheap steps: it asks once in FC_POLL_STEPS of them. */
static inline fourcolor_status fc_poll_at(fc_run *run, size_t step)
{
    return step % FC_POLL_STEPS == FC_POLL_STEPS - 1 ? fourcolor__poll(run) : FOURCOLOR_OK;
}

/* The same where steps come in lots, such as one for each vertex of a part. */
static inline fourcolor_status fc_poll_after(fc_run *run, size_t *steps, size_t lot)
{
    const size_t before = *steps;
    *steps += lot;
    return *steps / FC_POLL_STEPS != before / FC_POLL_STEPS ? fourcolor__poll(run) : FOURCOLOR_OK;
}

/* memset with polls, for blocks that grow with the input. */
fourcolor_status fourcolor__fill(fc_run *run, void *block, unsigned char byte, size_t bytes);

#endif
