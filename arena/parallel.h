/** @file
 * Runs one job on several threads, for staging and checksums. */
#ifndef LODGE_ARENA_PARALLEL_H
#define LODGE_ARENA_PARALLEL_H

#include "status.h"

LODGE_BEGIN_C

/** The limit on a job's threads. */
enum {
    LODGE_MAX_THREADS = 64 /**< 64 threads in one job. */
};

/** Gives the number of CPUs that the calling thread may run on, from 1 to `LODGE_MAX_THREADS`. */
LODGE_API unsigned lodge_available_threads(void);

/** Calls `work` once for each worker from 0 to `thread_count - 1`, and blocks until all return.
 * Worker 0 is the calling thread, which also stands in for a thread that cannot be started. It
 * gives the failure of the lowest worker that failed, and refuses more than `LODGE_MAX_THREADS`. */
LODGE_API lodge_status lodge_run_in_parallel(unsigned thread_count,
                                             lodge_status (*work)(void *context, unsigned worker),
                                             void *context);

LODGE_END_C

#endif
