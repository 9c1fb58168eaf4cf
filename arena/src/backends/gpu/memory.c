/* Which source each allocation comes from, and when it may go back. */
#include "memory.h"

#include "block.h"
#include "cache.h"
#include "in_use.h"
#include "pool.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    LARGEST_UNPOOLED_BYTES = 1 << 20 /* smaller blocks are too few bytes to be worth a pool */
};

static gpu_source source_for(const gpu_device *device, lodge_memory memory) {
    if (memory.read_only && device->options.mirrors == LODGE_PROTECTED_MIRRORS)
        return GPU_PROTECTED;
    if (memory.read_only && device->options.mirrors == LODGE_SHAREABLE_MIRRORS)
        return GPU_SHAREABLE;
    if (device->options.allocator.allocate)
        return GPU_CALLERS_ALLOCATOR;
    /* A memory checker cannot be told of guard zones in a pool's memory. */
    return device->uses_pool && !LODGE_CHECKED && memory.bytes > LARGEST_UNPOOLED_BYTES ? GPU_POOL
                                                                                        : GPU_PLAIN;
}

static bool is_cached(gpu_source source) { return source == GPU_PLAIN || source == GPU_PINNED; }

static vendor_error take_block(gpu_block **block, gpu_device *device, const gpu_visit *visit,
                               gpu_source source, size_t bytes, void *stream) {
    return (is_cached(source) ? gpu_cache_take : gpu_block_create)(block, device, visit, source,
                                                                   bytes, stream);
}

/* Lets go of a block that cannot be cached or queued for release. */
static void retire(gpu_device *device, gpu_block *block, bool is_idle) {
    if (is_cached(block->source))
        gpu_cache_disown(device, block);
    (is_idle ? gpu_block_destroy : gpu_block_park)(device, block);
}

static lodge_status allocate(gpu_device *device, gpu_source source, lodge_memory *memory,
                             void *stream) {
    const char *verb = source == GPU_PINNED ? "pin" : "allocate";
    gpu_visit visit;
    LODGE_TRY(gpu_enter(&visit, &device->context, "allocate"));
    gpu_block *block = NULL;
    vendor_error error = take_block(&block, device, &visit, source, memory->bytes, stream);
    if (error == vendor_out_of_memory) {
        gpu_trim(device);
        error = take_block(&block, device, &visit, source, memory->bytes, stream);
    }
    if (block && !gpu_in_use_add(device, block)) {
        retire(device, block, false);
        error = vendor_out_of_memory;
    }
    gpu_leave_quietly(&visit);
    if (error || !block) {
        char action[64];
        (void)snprintf(action, sizeof action, "%s %zu bytes", verb, memory->bytes);
        return gpu_status(error, action);
    }
    memory->address = block->memory.address;
    memory->read_address = block->memory.read_address;
    return lodge_ok();
}

lodge_status gpu_allocate(void *context, lodge_memory *memory, void *stream) {
    return allocate(context, source_for(context, *memory), memory, stream);
}

lodge_status gpu_allocate_pinned(void *context, lodge_memory *memory, void *stream) {
    return allocate(context, GPU_PINNED, memory, stream);
}

/* Has the block go back after the work now on `stream`, without waiting. False if it cannot. */
static bool queue_release(gpu_device *device, gpu_block *block, const gpu_visit *visit,
                          void *stream) {
    const lodge_cuda_allocator *allocator = &device->options.allocator;
    if (block->source == GPU_PLAIN && !block->watch) {
        if (gpu_cache_hold_for_stream(device, block, visit, stream))
            gpu_cache_keep(device, block);
        return true;
    }
    if (block->source == GPU_CALLERS_ALLOCATOR)
        allocator->release(allocator->context, block->memory.address, block->memory.bytes, stream);
    else if (block->source != GPU_POOL || gpu_pool_free(block, device, visit, stream))
        return false;
    free(block);
    return true;
}

void gpu_release(void *context, lodge_memory memory, void *stream) {
    gpu_device *device = context;
    gpu_block *block = gpu_in_use_remove(device, memory.address);
    if (!block)
        return;
    /* A reset ends streams too, so `stream` is touched only for a block that is surely alive. */
    const bool is_lost = block->epoch != gpu_epoch(&device->context);
    gpu_visit visit;
    if (is_lost || block->is_ambiguous ||
        gpu_enter_stream(&visit, &device->context, stream, GPU_NOT_CAPTURABLE, "release").code) {
        retire(device, block, is_lost);
        return;
    }
    if (!queue_release(device, block, &visit, stream))
        retire(device, block, !vendor_wait_for_stream(stream));
    gpu_leave_quietly(&visit);
}

void gpu_release_pinned(void *context, lodge_memory memory, void *stream) {
    (void)stream;
    gpu_block *block = gpu_in_use_remove(context, memory.address);
    if (block)
        gpu_cache_keep(context, block);
}

void gpu_trim(void *context) {
    gpu_cache_empty(context);
    gpu_pool_trim(context);
}

void gpu_memory_close(gpu_device *device) {
    gpu_cache_empty(device);
    gpu_block_destroy_parked(device);
    gpu_pool_close(device);
    gpu_in_use_close(device);
}
