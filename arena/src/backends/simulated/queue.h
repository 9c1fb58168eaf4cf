/* The simulated device's streams: each is a queue of tasks, which run only when something waits for
 * them. The caller locks. */
#ifndef LODGE_ARENA_SRC_SIMULATED_QUEUE_H
#define LODGE_ARENA_SRC_SIMULATED_QUEUE_H

#include "memory.h"

typedef struct simulated_queue {
    struct simulated_task *first, *last;
    size_t release_count; /* among its tasks */
    struct simulated_queue *next;
} simulated_queue;

typedef struct simulated_event {
    simulated_queue *queue; /* null once the event is done */
    size_t references;
} simulated_event;

typedef struct simulated_task {
    enum {
        SIMULATED_COPY,
        SIMULATED_FILL,
        SIMULATED_RELEASE,
        SIMULATED_LAUNCH,
        SIMULATED_RECORD,
        SIMULATED_AWAIT
    } kind;
    void *to;
    const void *from; /* for a launch, a copy of its arguments, which the task frees */
    size_t count;     /* bytes, or threads */
    unsigned char value;
    void (*kernel)(const void *arguments, size_t thread);
    simulated_guards *guards;
    simulated_event *event;
    struct simulated_task *next;
} simulated_task;

lodge_status simulated_queue_add(simulated_queue *queue, simulated_task task,
                                 const simulated_memory *memory);

/* Run a queue's tasks: all of them, up to its last release, or up to an event. */
void simulated_queue_run_all(simulated_queue *queue, simulated_memory *memory);
void simulated_queue_run_releases(simulated_queue *queue, simulated_memory *memory);
void simulated_event_wait(const simulated_event *event, simulated_memory *memory);

void simulated_event_release(simulated_event *event);

#endif
