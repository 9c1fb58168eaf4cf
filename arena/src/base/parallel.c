/* Threads that live for one job, so that nothing of Lodge's runs between calls or across a fork. */
#include <lodge/arena/memory.h>
#include <lodge/arena/parallel.h>

#include <pthread.h>
#include <sched.h>

struct worker {
    lodge_status (*work)(void *context, unsigned worker);
    void *context;
    unsigned number;
    bool has_thread;
    pthread_t thread;
    lodge_status status;
};

unsigned lodge_available_threads(void) {
    cpu_set_t allowed;
    /* This fails only on a machine with more CPUs than the set can name. */
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return LODGE_MAX_THREADS;
    return (unsigned)lodge_smaller((size_t)CPU_COUNT(&allowed), LODGE_MAX_THREADS);
}

static void *run_worker(void *argument) {
    struct worker *self = argument;
    self->status = self->work(self->context, self->number);
    return NULL;
}

lodge_status lodge_run_in_parallel(unsigned thread_count,
                                   lodge_status (*work)(void *context, unsigned worker),
                                   void *context) {
    if (thread_count > LODGE_MAX_THREADS)
        return lodge_fail(LODGE_ERROR_LIMIT, "%u threads is past the limit of %d", thread_count,
                          LODGE_MAX_THREADS);
    struct worker workers[LODGE_MAX_THREADS];
    for (unsigned number = 0; number < thread_count; ++number) {
        struct worker *self = &workers[number];
        *self = (struct worker){.work = work, .context = context, .number = number};
        self->has_thread =
            number != 0 && pthread_create(&self->thread, NULL, run_worker, self) == 0;
    }

    lodge_status status = lodge_ok();
    for (unsigned number = 0; number < thread_count; ++number) {
        if (workers[number].has_thread)
            pthread_join(workers[number].thread, NULL);
        else
            run_worker(&workers[number]);
        lodge_keep_first_failure(&status, workers[number].status);
    }
    return status;
}
