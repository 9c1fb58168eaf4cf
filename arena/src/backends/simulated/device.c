/* The simulated device as a backend. One lock covers a device, and every operation takes it. */
#include "../../device/backend.h"
#include "queue.h"

#include <lodge/arena/simulated.h>

#include <stdlib.h>
#include <string.h>

enum {
    /* A device with no capacity still lets no more released memory than this pile up. */
    MOST_RELEASED_BYTES = 64 << 20
};

static const char name[] = "simulated device";

typedef struct simulated_device {
    pthread_mutex_t lock;
    size_t capacity, bytes_in_use; /* memory whose release is queued is mapped, but not in use */
    simulated_memory memory;
    simulated_queue default_queue; /* heads the list of all queues */
} simulated_device;

static simulated_device *lock(void *context) {
    simulated_device *device = context;
    pthread_mutex_lock(&device->lock);
    return device;
}

static void unlock(simulated_device *device) { pthread_mutex_unlock(&device->lock); }

static simulated_queue *queue_of(simulated_device *device, void *stream) {
    return stream ? stream : &device->default_queue;
}

static lodge_status enqueue(void *context, void *stream, simulated_task task) {
    simulated_device *device = lock(context);
    const lodge_status status =
        simulated_queue_add(queue_of(device, stream), task, &device->memory);
    unlock(device);
    return status;
}

/* A real device would have got to its queued releases by now, though nothing waited for them. */
static lodge_status map_within_capacity(simulated_device *device, lodge_memory *memory) {
    if (memory->bytes > device->capacity - device->bytes_in_use)
        return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY, "%s: out of memory for %zu bytes", name,
                          memory->bytes);
    const size_t mapped_bytes = device->memory.mapped_bytes;
    if (memory->bytes > device->capacity - mapped_bytes ||
        mapped_bytes - device->bytes_in_use > MOST_RELEASED_BYTES)
        for (simulated_queue *queue = &device->default_queue; queue; queue = queue->next)
            simulated_queue_run_releases(queue, &device->memory);
    LODGE_TRY(simulated_memory_map(&device->memory, memory));
    device->bytes_in_use += memory->bytes;
    return lodge_ok();
}

static lodge_status allocate(void *context, lodge_memory *memory, void *stream) {
    (void)stream;
    const lodge_status status = map_within_capacity(lock(context), memory);
    unlock(context);
    return status;
}

static void release(void *context, lodge_memory memory, void *stream) {
    simulated_device *device = lock(context);
    simulated_queue *queue = queue_of(device, stream);
    const simulated_task task = {.kind = SIMULATED_RELEASE, .to = memory.address};
    if (simulated_queue_add(queue, task, &device->memory).code != LODGE_OK) {
        simulated_queue_run_all(queue, &device->memory);
        simulated_memory_unmap(&device->memory, memory.address);
    }
    device->bytes_in_use -= memory.bytes;
    unlock(device);
}

static lodge_status copy(void *context, void *to, const void *from, size_t bytes, void *stream) {
    return enqueue(
        context, stream,
        (simulated_task){.kind = SIMULATED_COPY, .to = to, .from = from, .count = bytes});
}

static lodge_status fill(void *context, void *to, unsigned char value, size_t bytes, void *stream) {
    return enqueue(
        context, stream,
        (simulated_task){.kind = SIMULATED_FILL, .to = to, .value = value, .count = bytes});
}

static lodge_status launch(void *context, const lodge_kernel *kernel, void *stream) {
    if (!kernel->on_host)
        return backend_has_no_kernel(name);
    void *arguments = aligned_alloc(
        LODGE_BLOCK_ALIGNMENT, lodge_align_up(kernel->argument_bytes + 1, LODGE_BLOCK_ALIGNMENT));
    if (!arguments)
        return lodge_out_of_host_memory(name);
    if (kernel->argument_bytes)
        memcpy(arguments, kernel->arguments, kernel->argument_bytes);
    const lodge_status status = enqueue(context, stream,
                                        (simulated_task){.kind = SIMULATED_LAUNCH,
                                                         .kernel = kernel->on_host,
                                                         .from = arguments,
                                                         .count = kernel->thread_count});
    if (status.code != LODGE_OK)
        free(arguments);
    return status;
}

static lodge_status create_stream(void *context, void **stream) {
    simulated_queue *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return lodge_out_of_host_memory(name);
    simulated_device *device = lock(context);
    fresh->next = device->default_queue.next;
    device->default_queue.next = fresh;
    unlock(device);
    *stream = fresh;
    return lodge_ok();
}

static void destroy_stream(void *context, void *stream) {
    simulated_device *device = lock(context);
    simulated_queue *doomed = stream, *before = &device->default_queue;
    simulated_queue_run_all(doomed, &device->memory);
    while (before->next != doomed)
        before = before->next;
    before->next = doomed->next;
    unlock(device);
    free(doomed);
}

static lodge_status wait_for_stream(void *context, void *stream) {
    simulated_device *device = lock(context);
    simulated_queue_run_all(queue_of(device, stream), &device->memory);
    unlock(device);
    return lodge_ok();
}

static lodge_status wait_for_device(void *context) {
    simulated_device *device = lock(context);
    for (simulated_queue *queue = &device->default_queue; queue; queue = queue->next)
        simulated_queue_run_all(queue, &device->memory);
    unlock(device);
    return lodge_ok();
}

static lodge_status record_event(void *context, void **event, void *stream) {
    simulated_event *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return lodge_out_of_host_memory(name);
    *fresh = (simulated_event){.queue = queue_of(context, stream), .references = 1};
    const lodge_status status =
        enqueue(context, stream, (simulated_task){.kind = SIMULATED_RECORD, .event = fresh});
    if (status.code == LODGE_OK)
        *event = fresh;
    else
        free(fresh);
    return status;
}

static lodge_status wait_for_event(void *context, void *event) {
    simulated_event_wait(event, &lock(context)->memory);
    unlock(context);
    return lodge_ok();
}

static lodge_status order_after_event(void *context, void *event, void *stream) {
    return enqueue(context, stream, (simulated_task){.kind = SIMULATED_AWAIT, .event = event});
}

static bool event_is_done(void *context, void *event) {
    lock(context);
    const bool is_done = !((const simulated_event *)event)->queue;
    unlock(context);
    return is_done;
}

static void release_event(void *context, void *event) {
    lock(context);
    simulated_event_release(event);
    unlock(context);
}

static void guard(void *context, lodge_memory memory, const lodge_run *runs, size_t run_count) {
    simulated_memory_guard(&lock(context)->memory, memory, runs, run_count);
    unlock(context);
}

static void forbid_from(void *context, lodge_memory chunk, size_t offset) {
    simulated_memory_forbid_from(&lock(context)->memory, chunk, offset);
    unlock(context);
}

static void allow(void *context, lodge_memory chunk, lodge_run run) {
    simulated_memory_allow(&lock(context)->memory, chunk, run);
    unlock(context);
}

static void close_device(void *context) {
    simulated_device *device = context;
    (void)wait_for_device(device);
    while (device->default_queue.next)
        destroy_stream(device, device->default_queue.next);
    simulated_memory_unmap_all(&device->memory);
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

static const lodge_backend_extensions extensions = {
    .size = sizeof extensions,
    .launch = launch,
    .wait_for_device = wait_for_device,
    .forbid_from = forbid_from,
    .allow = allow,
};

lodge_status lodge_simulated_open(lodge_backend **backend, const lodge_simulated_options *options) {
    *backend = NULL;
    simulated_device *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return lodge_out_of_host_memory(name);
    pthread_mutex_init(&fresh->lock, NULL);
    fresh->capacity = options && options->capacity ? options->capacity : SIZE_MAX;

    lodge_backend *pinned;
    lodge_status status = lodge_backend_open(
        &pinned, (lodge_backend_definition){.name = "simulated pinned",
                                            .operations = backend_operations(lodge_libc_backend()),
                                            .kind = LODGE_PINNED_MEMORY});
    if (status.code == LODGE_OK)
        status = lodge_backend_open(backend, (lodge_backend_definition){.name = name,
                                                                        .operations = &operations,
                                                                        .context = fresh,
                                                                        .kind = LODGE_DEVICE_MEMORY,
                                                                        .pinned = pinned});
    lodge_backend_close(pinned);
    if (status.code == LODGE_OK)
        return lodge_backend_extend(*backend, &extensions);
    close_device(fresh);
    return status;
}

bool lodge_is_simulated(const lodge_backend *backend) {
    return backend && backend_operations(backend) == &operations;
}

lodge_status lodge_simulated_launch(lodge_stream stream,
                                    void (*kernel)(const void *arguments, size_t thread),
                                    size_t thread_count, const void *arguments,
                                    size_t argument_bytes) {
    if (!lodge_is_simulated(stream.backend))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "the stream is not on a simulated device");
    return lodge_launch(stream, &(lodge_kernel){.on_host = kernel,
                                                .thread_count = thread_count,
                                                .arguments = arguments,
                                                .argument_bytes = argument_bytes});
}
