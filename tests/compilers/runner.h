/* Between main.c and the file that runs the suite's threads under one compiler. */
#ifndef LODGE_TESTS_COMPILERS_RUNNER_H
#define LODGE_TESTS_COMPILERS_RUNNER_H

#include "suite.h"

enum {
    THREAD_COUNT = 150 /* which leaves the last warp partial, at either width */
};

LODGE_COLLECTION(Outcomes, int);
LODGE_COLLECTION(Counts, uint64_t);
#define RESULTS(X) X(Outcomes, outcomes) X(Counts, counters) X(Counts, tickets)
LODGE_GROUP(Results, RESULTS);

/* Each thread adds to one of two counters, and keeps what that held before as its ticket. */
LODGE_NATIVE size_t counter_of(size_t thread) { return thread % 3 == 0; }
LODGE_NATIVE uint64_t amount_of(size_t thread) { return (uint64_t)(thread % 5 + 1) << thread % 37; }

LODGE_NATIVE void run_thread(size_t thread, Suite_native_const_reference suite,
                             Results_native_reference results) {
    uint64_t *counter = &lodge_at(results.counters, lodge_id(Counts, counter_of(thread)));
    lodge_at(results.tickets, lodge_id(Counts, thread)) =
        lodge_atomic_add_by_warp(counter, amount_of(thread));
    if (thread < BEHAVIOUR_COUNT)
        lodge_at(results.outcomes, lodge_id(Outcomes, thread)) = outcome_of(thread, suite);
}

typedef struct arguments {
    Suite_device_const_reference suite;
    Results_device_reference results;
} arguments;

LODGE_BEGIN_C

lodge_status open_device(lodge_backend **device);

/* Calls `run_thread` for each thread, after the stream's work. It need not wait for them. */
lodge_status run_threads(arguments given, lodge_stream stream);

LODGE_END_C

#endif
