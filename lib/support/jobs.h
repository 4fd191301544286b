/* Independent jobs, spread over the run's threads. */
#ifndef FC_JOBS_H
#define FC_JOBS_H

#include "support/run.h"

/* `worker` is below the number of workers asked for, and names that thread's scratch space. */
typedef fourcolor_status fc_job(void *context, size_t job, unsigned worker);

/*
 * The workers to use if each needs `bytes` of scratch space: the run's threads, or as many as the
 * memory left allows, and at least 1. Only speed may depend on it, never a result.
 */
unsigned fourcolor__workers(const fc_run *run, size_t bytes);

/*
 * Runs jobs 0 to count - 1, handed out in that order, with a poll before each. After a failure or
 * a stop no new job starts, and that status is returned. A thread that cannot start leaves its
 * jobs to the others. The caller is worker 0, and a job may itself run jobs with one worker.
 *
 * To be the same at any thread count, a job writes to its own slot, and the caller combines the
 * slots in order.
 */
fourcolor_status fourcolor__run_jobs(fc_run *run, unsigned workers, size_t count, fc_job *job,
                                     void *context);

/* Ends the threads, which otherwise wait for the run's next jobs. */
void fourcolor__dismiss_crew(fc_run *run);

#endif
