/* Where each CUDA allocation comes from, and goes back to. */
#include "device.h"

#include <stdio.h>

enum {
    LARGEST_SMALL_BLOCK = 1 << 20
};

typedef enum source {
    PROTECTED,
    SHAREABLE,
    CALLERS,
    CACHE,
    POOL
} source;

static source source_of(const cuda_device *device, lodge_memory memory) {
    if (memory.read_only && device->options.mirrors == LODGE_PROTECTED_MIRRORS)
        return PROTECTED;
    if (memory.read_only && device->options.mirrors == LODGE_SHAREABLE_MIRRORS)
        return SHAREABLE;
    if (device->options.allocator.allocate)
        return CALLERS;
    /* compute-sanitizer cannot be told of guard zones in a pool's memory. */
    return LODGE_CHECKED || memory.bytes <= LARGEST_SMALL_BLOCK ? CACHE : POOL;
}

bool is_from_cuda_malloc(const cuda_device *device, lodge_memory memory) {
    return source_of(device, memory) == CACHE || source_of(device, memory) == SHAREABLE;
}

/* The pool is private because it keeps freed memory, where the default one returns it at every
 * synchronisation. */
static cudaError_t make_pool(cuda_device *device) {
    const struct cudaMemPoolProps properties = {
        .allocType = cudaMemAllocationTypePinned,
        .location = {.type = cudaMemLocationTypeDevice, .id = device->ordinal}};
    cudaMemPool_t pool;
    const cudaError_t error = cudaMemPoolCreate(&pool, &properties);
    if (error != cudaSuccess)
        return error;
    device->pool = pool;
    uint64_t keep_everything = UINT64_MAX;
    return cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_everything);
}

static cudaError_t take_from_pool(cuda_device *device, lodge_memory *memory, cudaStream_t stream) {
    pthread_mutex_lock(&device->lock);
    const cudaError_t error = device->pool ? cudaSuccess : make_pool(device);
    pthread_mutex_unlock(&device->lock);
    if (error != cudaSuccess)
        return error;
    return cudaMallocFromPoolAsync(&memory->address, memory->bytes, device->pool, stream);
}

static lodge_status allocation_status(cudaError_t error, const char *verb, size_t bytes) {
    char action[64] = "";
    if (error != cudaSuccess)
        (void)snprintf(action, sizeof action, "%s %zu bytes", verb, bytes);
    return cuda_status(error, action);
}

static lodge_status take(cuda_device *device, lodge_memory *memory, cudaStream_t stream) {
    const lodge_cuda_allocator *allocator = &device->options.allocator;
    cudaError_t error = cudaSuccess;
    switch (source_of(device, *memory)) {
    case PROTECTED:
        return map_protected(device, memory);
    case SHAREABLE:
        error = cudaMalloc(&memory->address, memory->bytes);
        break;
    case CALLERS:
        memory->address = allocator->allocate(allocator->context, memory->bytes, stream);
        break;
    case CACHE:
        error = cache_take(device, &device->small_blocks, &memory->address, memory->bytes, &stream);
        break;
    case POOL:
        error = take_from_pool(device, memory, stream);
        break;
    }
    return allocation_status(error, "allocate", memory->bytes);
}

lodge_status allocate_on_device(void *context, lodge_memory *memory, void *stream) {
    const int previous = enter_device(context);
    lodge_status status = take(context, memory, stream);
    if (status.code == LODGE_ERROR_OUT_OF_MEMORY) {
        trim_device(context);
        status = take(context, memory, stream);
    }
    leave_device(context, previous);
    return status;
}

static void wait_and_free(cuda_device *device, lodge_memory memory, cudaStream_t stream) {
    (void)cudaStreamSynchronize(stream);
    forget_annotation(device, memory);
    (void)cudaFree(memory.address);
}

void release_on_device(void *context, lodge_memory memory, void *handle) {
    cuda_device *device = context;
    cudaStream_t stream = handle;
    const int previous = enter_device(device);
    switch (source_of(device, memory)) {
    case PROTECTED:
        (void)cudaStreamSynchronize(stream);
        unmap_protected(device, memory);
        break;
    case SHAREABLE:
        wait_and_free(device, memory, stream);
        break;
    case CALLERS:
        device->options.allocator.release(device->options.allocator.context, memory.address,
                                          memory.bytes, stream);
        break;
    case CACHE:
        if (is_annotated(device, memory))
            wait_and_free(device, memory, stream);
        else
            cache_keep(device, &device->small_blocks, memory.address, memory.bytes, &stream);
        break;
    case POOL:
        (void)cudaFreeAsync(memory.address, stream);
        break;
    }
    (void)cudaGetLastError();
    leave_device(device, previous);
}

lodge_status allocate_pinned(void *context, lodge_memory *memory, void *stream) {
    (void)stream;
    cuda_device *device = context;
    const int previous = enter_device(device);
    const cudaError_t error =
        cache_take(device, &device->pinned_blocks, &memory->address, memory->bytes, NULL);
    leave_device(device, previous);
    return allocation_status(error, "pin", memory->bytes);
}

void release_pinned(void *context, lodge_memory memory, void *stream) {
    (void)stream;
    cuda_device *device = context;
    const int previous = enter_device(device);
    cache_keep(device, &device->pinned_blocks, memory.address, memory.bytes, NULL);
    leave_device(device, previous);
}

void trim_device(void *context) {
    cuda_device *device = context;
    const int previous = enter_device(device);
    cache_empty(device, &device->small_blocks);
    cache_empty(device, &device->pinned_blocks);
    pthread_mutex_lock(&device->lock);
    if (device->pool)
        (void)cudaMemPoolTrimTo(device->pool, 0);
    pthread_mutex_unlock(&device->lock);
    leave_device(device, previous);
}
