/* The simulated device. Each allocation is a mapping that is closed except while a task uses it,
 * and each stream is a queue of tasks that run when something waits. One lock covers a device. */
#include "ledger.h"

#include <lodge/arena/simulated.h>

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    GARBAGE = 0xA5,
    MOST_GARBAGE_BYTES = 16 << 20 /* beyond it, pages stay untouched and cost nothing */
};

struct mapping {
    lodge_memory memory;
    struct mapping *next;
    lodge_run *runs; /* what a launch may touch, if it is guarded */
    size_t run_count;
};

struct task {
    enum {
        COPY,
        FILL,
        RELEASE,
        LAUNCH,
        RECORD,
        AWAIT
    } kind;
    void *to;
    const void *from;
    size_t count; /* bytes, or threads */
    unsigned char value;
    void (*kernel)(const void *arguments, size_t thread);
    ledger *chunks; /* as they were when the launch was queued */
    struct event *event;
    struct task *next;
};

struct queue {
    struct task *first, *last;
    struct queue *next;
};

struct event {
    struct queue *queue; /* null once the event is done */
    size_t references;
};

struct device {
    pthread_mutex_t lock;
    size_t capacity, bytes_in_use;
    struct mapping *mappings;
    ledger *chunks;
    struct queue default_queue; /* heads the list of all queues */
};

/* ---- Running tasks; the lock is held ---- */

static struct mapping **link_to(struct device *device, const void *address) {
    struct mapping **link = &device->mappings;
    while (*link &&
           (uintptr_t)address - (uintptr_t)(*link)->memory.address >= (*link)->memory.bytes)
        link = &(*link)->next;
    return link;
}

/* Only the pages in use, so that a small copy is quick however large its mapping. A host address is
 * in no mapping, and needs nothing. */
static void protect(struct device *device, const void *address, size_t bytes, int protection) {
    const size_t lead = (uintptr_t)address % (size_t)sysconf(_SC_PAGESIZE);
    if (*link_to(device, address))
        mprotect((char *)address - lead, lead + bytes, protection);
}

static void run_transfer(struct device *device, const struct task *task) {
    protect(device, task->from, task->count, PROT_READ);
    protect(device, task->to, task->count, PROT_READ | PROT_WRITE);
    if (task->kind == COPY)
        memmove(task->to, task->from, task->count);
    else
        memset(task->to, task->value, task->count);
    protect(device, task->from, task->count, PROT_NONE);
    protect(device, task->to, task->count, PROT_NONE);
}

/* Guard zones are up only during a launch, since a queued fill may be older than they are. */
static void run_launch(struct device *device, const struct task *task) {
    for (const struct mapping *each = device->mappings; each; each = each->next) {
        mprotect(each->memory.address, each->memory.bytes,
                 each->memory.read_only ? PROT_READ : PROT_READ | PROT_WRITE);
        guard_host_memory(each->memory, each->runs, each->run_count);
        ledger_guard(task->chunks, each->memory);
    }
    for (size_t thread = task->count; thread-- > 0;)
        task->kernel(task->from, thread);
    for (const struct mapping *each = device->mappings; each; each = each->next) {
        allow_host_bytes(each->memory.address, each->memory.bytes);
        mprotect(each->memory.address, each->memory.bytes, PROT_NONE);
    }
    ledger_free(task->chunks);
    free((void *)task->from);
}

static void run_release(struct device *device, const void *address) {
    struct mapping **link = link_to(device, address);
    struct mapping *found = *link;
    *link = found->next; // NOLINT(clang-analyzer-core.NullDereference): only mappings are released
    munmap(found->memory.address, found->memory.bytes);
    free(found->runs);
    free(found);
}

static void drop_event(struct event *event) {
    if (--event->references == 0)
        free(event);
}

static void run_until(struct device *device, const struct event *event);

static void run_next(struct device *device, struct queue *queue) {
    struct task *task = queue->first;
    queue->first = task->next;
    switch (task->kind) {
    case COPY:
    case FILL:
        run_transfer(device, task);
        break;
    case RELEASE:
        run_release(device, task->to);
        break;
    case LAUNCH:
        run_launch(device, task);
        break;
    case RECORD:
        task->event->queue = NULL;
        break;
    case AWAIT:
        run_until(device, task->event);
        break;
    }
    if (task->event)
        drop_event(task->event);
    free(task);
}

static void run_until(struct device *device, const struct event *event) {
    while (event->queue)
        run_next(device, event->queue);
}

static void run_all(struct device *device, struct queue *queue) {
    while (queue->first)
        run_next(device, queue);
}

/* ---- The operations ---- */

static struct queue *queue_of(struct device *device, void *stream) {
    return stream ? stream : &device->default_queue;
}

static lodge_status enqueue(struct device *device, void *stream, struct task wanted) {
    struct task *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return lodge_out_of_host_memory("simulated device");
    *fresh = wanted;
    struct queue *queue = queue_of(device, stream);
    pthread_mutex_lock(&device->lock);
    if (fresh->event)
        ++fresh->event->references;
    if (fresh->kind == LAUNCH)
        fresh->chunks = ledger_copy(device->chunks);
    *(queue->first ? &queue->last->next : &queue->first) = fresh;
    queue->last = fresh;
    pthread_mutex_unlock(&device->lock);
    return lodge_ok();
}

static lodge_status allocate(void *context, lodge_memory *memory, void *stream) {
    (void)stream;
    struct device *device = context;
    struct mapping *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return lodge_out_of_host_memory("simulated device");

    pthread_mutex_lock(&device->lock);
    void *address = MAP_FAILED;
    if (memory->bytes <= device->capacity - device->bytes_in_use)
        address =
            mmap(NULL, memory->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (address != MAP_FAILED) {
        memset(address, GARBAGE, lodge_smaller(memory->bytes, MOST_GARBAGE_BYTES));
        mprotect(address, memory->bytes, PROT_NONE);
        memory->address = address;
        *fresh = (struct mapping){.memory = *memory, .next = device->mappings};
        device->mappings = fresh;
        device->bytes_in_use += memory->bytes;
    }
    pthread_mutex_unlock(&device->lock);
    if (address != MAP_FAILED)
        return lodge_ok();
    free(fresh);
    return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY, "simulated device: out of memory for %zu bytes",
                      memory->bytes);
}

static void release(void *context, lodge_memory memory, void *stream) {
    struct device *device = context;
    const lodge_status queued =
        enqueue(device, stream, (struct task){.kind = RELEASE, .to = memory.address});
    pthread_mutex_lock(&device->lock);
    device->bytes_in_use -= memory.bytes;
    ledger_forget(&device->chunks, memory);
    if (queued.code != LODGE_OK) {
        run_all(device, queue_of(device, stream));
        run_release(device, memory.address);
    }
    pthread_mutex_unlock(&device->lock);
}

static lodge_status copy(void *context, void *to, const void *from, size_t bytes, void *stream) {
    return enqueue(context, stream,
                   (struct task){.kind = COPY, .to = to, .from = from, .count = bytes});
}

static lodge_status fill(void *context, void *to, unsigned char value, size_t bytes, void *stream) {
    return enqueue(context, stream,
                   (struct task){.kind = FILL, .to = to, .value = value, .count = bytes});
}

static lodge_status create_stream(void *context, void **stream) {
    struct device *device = context;
    struct queue *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return lodge_out_of_host_memory("simulated device");
    pthread_mutex_lock(&device->lock);
    fresh->next = device->default_queue.next;
    device->default_queue.next = fresh;
    pthread_mutex_unlock(&device->lock);
    *stream = fresh;
    return lodge_ok();
}

static void destroy_stream(void *context, void *stream) {
    struct device *device = context;
    struct queue *doomed = stream, *before = &device->default_queue;
    pthread_mutex_lock(&device->lock);
    run_all(device, doomed);
    while (before->next != doomed)
        before = before->next;
    before->next = doomed->next;
    pthread_mutex_unlock(&device->lock);
    free(doomed);
}

static lodge_status wait_for_stream(void *context, void *stream) {
    struct device *device = context;
    pthread_mutex_lock(&device->lock);
    run_all(device, queue_of(device, stream));
    pthread_mutex_unlock(&device->lock);
    return lodge_ok();
}

static lodge_status record_event(void *context, void **handle, void *stream) {
    struct event *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return lodge_out_of_host_memory("simulated device");
    *fresh = (struct event){.queue = queue_of(context, stream), .references = 1};
    const lodge_status status =
        enqueue(context, stream, (struct task){.kind = RECORD, .event = fresh});
    if (status.code == LODGE_OK)
        *handle = fresh;
    else
        free(fresh);
    return status;
}

static lodge_status wait_for_event(void *context, void *handle) {
    struct device *device = context;
    pthread_mutex_lock(&device->lock);
    run_until(device, handle);
    pthread_mutex_unlock(&device->lock);
    return lodge_ok();
}

static lodge_status order_after_event(void *context, void *handle, void *stream) {
    return enqueue(context, stream, (struct task){.kind = AWAIT, .event = handle});
}

static bool event_is_done(void *context, void *handle) {
    struct device *device = context;
    pthread_mutex_lock(&device->lock);
    const bool is_done = !((const struct event *)handle)->queue;
    pthread_mutex_unlock(&device->lock);
    return is_done;
}

static void release_event(void *context, void *handle) {
    struct device *device = context;
    pthread_mutex_lock(&device->lock);
    drop_event(handle);
    pthread_mutex_unlock(&device->lock);
}

static void guard(void *context, lodge_memory memory, const lodge_run *runs, size_t run_count) {
    struct device *device = context;
    lodge_run *kept = run_count ? malloc(run_count * sizeof *kept) : NULL;
    pthread_mutex_lock(&device->lock);
    struct mapping *found = *link_to(device, memory.address);
    free(found->runs);
    found->runs = kept ? memcpy(kept, runs, run_count * sizeof *kept) : NULL;
    found->run_count = kept ? run_count : 0;
    pthread_mutex_unlock(&device->lock);
}

static void forbid(void *context, lodge_memory chunk, size_t offset) {
    struct device *device = context;
    pthread_mutex_lock(&device->lock);
    ledger_rewind(&device->chunks, chunk, offset);
    pthread_mutex_unlock(&device->lock);
}

static void allow(void *context, lodge_memory chunk, lodge_run run) {
    struct device *device = context;
    pthread_mutex_lock(&device->lock);
    ledger_add(&device->chunks, chunk, run);
    pthread_mutex_unlock(&device->lock);
}

static void close_device(void *context) {
    struct device *device = context;
    while (device->default_queue.next)
        destroy_stream(device, device->default_queue.next);
    run_all(device, &device->default_queue);
    while (device->mappings)
        run_release(device, device->mappings->memory.address);
    pthread_mutex_destroy(&device->lock);
    free(device);
}

static const lodge_backend_operations operations = {
    .allocate = allocate,
    .release = release,
    .copy = copy,
    .fill = fill,
    .create_stream = create_stream,
    .destroy_stream = destroy_stream,
    .wait_for_stream = wait_for_stream,
    .record_event = record_event,
    .wait_for_event = wait_for_event,
    .order_after_event = order_after_event,
    .event_is_done = event_is_done,
    .release_event = release_event,
    .guard = guard,
    .close = close_device,
};

lodge_status lodge_simulated_open(lodge_backend **backend, const lodge_simulated_options *options) {
    *backend = NULL;
    struct device *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return lodge_out_of_host_memory("simulated device");
    pthread_mutex_init(&fresh->lock, NULL);
    fresh->capacity = options && options->capacity ? options->capacity : SIZE_MAX;

    lodge_backend *pinned;
    lodge_status status = lodge_backend_open(
        &pinned, (lodge_backend_definition){.name = "simulated pinned",
                                            .operations = operations_of(lodge_libc_backend()),
                                            .kind = LODGE_PINNED_MEMORY});
    if (status.code == LODGE_OK)
        status = lodge_backend_open(backend, (lodge_backend_definition){.name = "simulated device",
                                                                        .operations = &operations,
                                                                        .context = fresh,
                                                                        .kind = LODGE_DEVICE_MEMORY,
                                                                        .pinned = pinned});
    lodge_backend_close(pinned);
    if (status.code == LODGE_OK)
        (*backend)->arena_guards = (struct arena_guards){forbid, allow};
    else
        close_device(fresh);
    return status;
}

bool lodge_is_simulated(const lodge_backend *backend) {
    return backend && operations_of(backend) == &operations;
}

lodge_status lodge_simulated_launch(lodge_stream stream,
                                    void (*kernel)(const void *arguments, size_t thread),
                                    size_t thread_count, const void *arguments,
                                    size_t argument_bytes) {
    if (!lodge_is_simulated(stream.backend))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "the stream is not on a simulated device");
    void *kept = aligned_alloc(LODGE_BLOCK_ALIGNMENT,
                               lodge_align_up(argument_bytes + 1, LODGE_BLOCK_ALIGNMENT));
    if (!kept)
        return lodge_out_of_host_memory("simulated device");
    if (argument_bytes)
        memcpy(kept, arguments, argument_bytes);
    const lodge_status status = enqueue(
        stream.backend->definition.context, stream.handle,
        (struct task){.kind = LAUNCH, .kernel = kernel, .from = kept, .count = thread_count});
    if (status.code != LODGE_OK)
        free(kept);
    return status;
}
