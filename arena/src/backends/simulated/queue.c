#include "queue.h"

#include <stdlib.h>

lodge_status simulated_queue_add(simulated_queue *queue, simulated_task task,
                                 const simulated_memory *memory) {
    simulated_task *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return lodge_out_of_host_memory("simulated device");
    *fresh = task;
    if (task.event)
        ++task.event->references;
    if (task.kind == SIMULATED_LAUNCH)
        fresh->guards = simulated_memory_save_guards(memory);
    queue->release_count += task.kind == SIMULATED_RELEASE;
    *(queue->first ? &queue->last->next : &queue->first) = fresh;
    queue->last = fresh;
    return lodge_ok();
}

/* The threads run last first, to catch a kernel that counts on their order. */
static void run_launch(const simulated_task *task, simulated_memory *memory) {
    simulated_memory_open(memory, task->guards);
    for (size_t thread = task->count; thread-- > 0;)
        task->kernel(task->from, thread);
    simulated_memory_close(memory);
    free((void *)task->from);
}

static void run_next(simulated_queue *queue, simulated_memory *memory) {
    simulated_task *task = queue->first;
    queue->first = task->next;
    switch (task->kind) {
    case SIMULATED_COPY:
        simulated_memory_copy(memory, task->to, task->from, task->count);
        break;
    case SIMULATED_FILL:
        simulated_memory_fill(memory, task->to, task->value, task->count);
        break;
    case SIMULATED_RELEASE:
        simulated_memory_unmap(memory, task->to);
        --queue->release_count;
        break;
    case SIMULATED_LAUNCH:
        run_launch(task, memory);
        break;
    case SIMULATED_RECORD:
        task->event->queue = NULL;
        break;
    case SIMULATED_AWAIT:
        simulated_event_wait(task->event, memory);
        break;
    }
    if (task->event)
        simulated_event_release(task->event);
    free(task);
}

void simulated_queue_run_all(simulated_queue *queue, simulated_memory *memory) {
    while (queue->first)
        run_next(queue, memory);
}

void simulated_queue_run_releases(simulated_queue *queue, simulated_memory *memory) {
    while (queue->release_count)
        run_next(queue, memory);
}

void simulated_event_wait(const simulated_event *event, simulated_memory *memory) {
    while (event->queue)
        run_next(event->queue, memory);
}

void simulated_event_release(simulated_event *event) {
    if (--event->references == 0)
        free(event);
}
