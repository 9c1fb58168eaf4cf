/* The CUDA backend: opening a GPU, and its streams, events and copies. */
#include "device.h"

#include <stdlib.h>
#include <string.h>

int enter_device(const cuda_device *device) {
    int previous = device->ordinal;
    (void)cudaGetDevice(&previous);
    if (previous != device->ordinal)
        (void)cudaSetDevice(device->ordinal);
    return previous;
}

void leave_device(const cuda_device *device, int previous) {
    if (previous != device->ordinal)
        (void)cudaSetDevice(previous);
}

lodge_status cuda_status(cudaError_t error, const char *action) {
    if (error == cudaSuccess)
        return lodge_ok();
    (void)cudaGetLastError();
    return lodge_fail(error == cudaErrorMemoryAllocation ? LODGE_ERROR_OUT_OF_MEMORY
                                                         : LODGE_ERROR_DEVICE,
                      "CUDA could not %s: %s", action, cudaGetErrorString(error));
}

cudaError_t take_event(cuda_device *device, cudaEvent_t *event, cudaStream_t stream) {
    pthread_mutex_lock(&device->lock);
    *event = device->event_count ? device->events[--device->event_count] : NULL;
    pthread_mutex_unlock(&device->lock);
    cudaError_t error =
        *event ? cudaSuccess : cudaEventCreateWithFlags(event, cudaEventDisableTiming);
    if (error != cudaSuccess)
        return error;
    error = cudaEventRecord(*event, stream);
    if (error != cudaSuccess)
        return_event(device, *event);
    return error;
}

void return_event(cuda_device *device, cudaEvent_t event) {
    pthread_mutex_lock(&device->lock);
    const bool is_kept = device->event_count < KEPT_EVENT_COUNT;
    if (is_kept)
        device->events[device->event_count++] = event;
    pthread_mutex_unlock(&device->lock);
    if (!is_kept)
        (void)cudaEventDestroy(event);
}

static lodge_status copy(void *device, void *to, const void *from, size_t bytes, void *stream) {
    RETURN_FROM_DEVICE(device, "copy", cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
}

static lodge_status fill(void *device, void *to, unsigned char value, size_t bytes, void *stream) {
    RETURN_FROM_DEVICE(device, "fill", cudaMemsetAsync(to, value, bytes, stream));
}

static lodge_status create_stream(void *device, void **stream) {
    RETURN_FROM_DEVICE(device, "create a stream",
                       cudaStreamCreateWithFlags((cudaStream_t *)stream, cudaStreamNonBlocking));
}

static void destroy_stream(void *device, void *stream) {
    const int previous = enter_device(device);
    (void)cuda_status(cudaStreamDestroy(stream), "destroy a stream");
    leave_device(device, previous);
}

static lodge_status wait_for_stream(void *device, void *stream) {
    RETURN_FROM_DEVICE(device, "finish the stream's work", cudaStreamSynchronize(stream));
}

static lodge_status record_event(void *device, void **event, void *stream) {
    RETURN_FROM_DEVICE(device, "record an event", take_event(device, (cudaEvent_t *)event, stream));
}

static lodge_status wait_for_event(void *device, void *event) {
    RETURN_FROM_DEVICE(device, "finish a copy", cudaEventSynchronize(event));
}

static lodge_status order_after_event(void *device, void *event, void *stream) {
    RETURN_FROM_DEVICE(device, "order two streams", cudaStreamWaitEvent(stream, event, 0));
}

static bool event_is_done(void *device, void *event) {
    (void)device;
    return cudaEventQuery(event) != cudaErrorNotReady;
}

static void release_event(void *device, void *event) { return_event(device, event); }

static bool is_capturing(void *device, void *stream) {
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    const int previous = enter_device(device);
    const cudaError_t error = cudaStreamIsCapturing(stream, &capture);
    leave_device(device, previous);
    /* The default stream gives this error while a stream that it synchronises with is captured. */
    return error == cudaErrorStreamCaptureImplicit || capture != cudaStreamCaptureStatusNone;
}

/* Errors are ignored: at exit the runtime may be gone already, and has then freed everything. */
static void close_device(void *context) {
    cuda_device *device = context;
    if (atomic_fetch_sub(&device->users, 1) > 1)
        return;
    const int previous = enter_device(device);
    cache_empty(device, &device->small_blocks);
    cache_empty(device, &device->pinned_blocks);
    if (device->pool)
        (void)cudaMemPoolDestroy(device->pool);
    while (device->event_count)
        (void)cudaEventDestroy(device->events[--device->event_count]);
    (void)cudaGetLastError();
    leave_device(device, previous);
    free(device);
}

static const lodge_backend_operations device_operations = {
    .allocate = allocate_on_device,
    .release = release_on_device,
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
    .patch = patch_device,
    .is_capturing = is_capturing,
    .guard = guard_on_device,
    .trim = trim_device,
    .close = close_device,
};

static const lodge_backend_operations pinned_operations = {
    .allocate = allocate_pinned, .release = release_pinned, .close = close_device};

static lodge_status check_ordinal(int ordinal) {
    int count = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    if (error != cudaSuccess) {
        (void)cudaGetLastError();
        return lodge_fail(LODGE_ERROR_UNAVAILABLE, "no usable GPU: %s", cudaGetErrorString(error));
    }
    if (ordinal < 0 || ordinal >= count)
        return lodge_fail(LODGE_ERROR_UNAVAILABLE, "no GPU %d: there are %d", ordinal, count);
    return lodge_ok();
}

static cudaError_t obtain_pinned(void **address, size_t bytes) {
    return cudaHostAlloc(address, bytes, cudaHostAllocPortable | cudaHostAllocMapped);
}

static lodge_status open_user(lodge_backend **backend, cuda_device *device,
                              lodge_backend_definition definition) {
    definition.context = device;
    LODGE_TRY(lodge_backend_open(backend, definition));
    atomic_fetch_add(&device->users, 1);
    return lodge_ok();
}

lodge_status lodge_cuda_open(lodge_backend **backend, int ordinal,
                             const lodge_cuda_options *options) {
    *backend = NULL;
    if (options && !options->allocator.allocate != !options->allocator.release)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "a CUDA allocator needs allocate and release");
    LODGE_TRY(check_ordinal(ordinal));
    cuda_device *device = malloc(sizeof *device);
    if (!device)
        return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY, "CUDA backend: out of host memory");
    *device = (cuda_device){.ordinal = ordinal, .users = 1};
    if (options)
        device->options = *options;
    pthread_mutex_init(&device->lock, NULL);
    cache_init(&device->small_blocks, cudaMalloc, cudaFree);
    cache_init(&device->pinned_blocks, obtain_pinned, cudaFreeHost);

    lodge_backend *pinned;
    lodge_status status = open_user(&pinned, device,
                                    (lodge_backend_definition){.name = "pinned",
                                                               .operations = &pinned_operations,
                                                               .kind = LODGE_PINNED_MEMORY});
    if (status.code == LODGE_OK)
        status = open_user(backend, device,
                           (lodge_backend_definition){.name = "CUDA",
                                                      .operations = &device_operations,
                                                      .kind = LODGE_DEVICE_MEMORY,
                                                      .pinned = pinned});
    if (status.code == LODGE_OK)
        (*backend)->arena_guards = (struct arena_guards){forbid_on_device, allow_on_device};
    lodge_backend_close(pinned);
    close_device(device);
    return status;
}

int lodge_cuda_device_count(void) {
    int count = 0;
    (void)cuda_status(cudaGetDeviceCount(&count), "count devices");
    return count;
}

bool lodge_is_cuda(const lodge_backend *backend) {
    return backend && operations_of(backend) == &device_operations;
}

lodge_status cuda_device_of(cuda_device **device, const lodge_backend *backend) {
    *device = lodge_is_cuda(backend) ? backend->definition.context : NULL;
    return *device ? lodge_ok() : lodge_fail(LODGE_ERROR_ARGUMENT, "the backend is not a CUDA GPU");
}

int lodge_cuda_ordinal(const lodge_backend *backend) {
    return lodge_is_cuda(backend) ? ((const cuda_device *)backend->definition.context)->ordinal
                                  : -1;
}

lodge_status lodge_cuda_wait(lodge_backend *backend) {
    cuda_device *device;
    LODGE_TRY(cuda_device_of(&device, backend));
    RETURN_FROM_DEVICE(device, "finish the GPU's work", cudaDeviceSynchronize());
}

lodge_status lodge_cuda_identify(lodge_cuda_identity *identity, const lodge_backend *backend) {
    cuda_device *device;
    LODGE_TRY(cuda_device_of(&device, backend));
    struct cudaDeviceProp properties;
    LODGE_TRY(cuda_status(cudaGetDeviceProperties(&properties, device->ordinal), "name the GPU"));
    memcpy(identity->name, properties.name, sizeof identity->name);
    memcpy(identity->uuid, properties.uuid.bytes, sizeof identity->uuid);
    return lodge_ok();
}

lodge_status lodge_cuda_launch(lodge_stream stream,
                               int (*launch)(const void *arguments, void *stream),
                               const void *arguments) {
    cuda_device *device;
    LODGE_TRY(cuda_device_of(&device, stream.backend));
    RETURN_FROM_DEVICE(device, "launch a kernel", (cudaError_t)launch(arguments, stream.handle));
}
