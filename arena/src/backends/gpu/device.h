/* One GPU, as the files of its backend share it. */
#ifndef LODGE_ARENA_SRC_GPU_DEVICE_H
#define LODGE_ARENA_SRC_GPU_DEVICE_H

#include "context.h"

#include <lodge/arena/gpu.h>
#include <lodge/arena/memory.h>

typedef struct gpu_event {
    void *handle;
    uint64_t epoch;
    uint64_t capture; /* if it was recorded in one, it marks a place in that graph and no time */
    struct gpu_event *next;
} gpu_event;

typedef enum gpu_source {
    GPU_PLAIN,     /* the vendor's ordinary allocator, through the cache */
    GPU_SHAREABLE, /* the same, but never reused, since another process has seen it */
    GPU_PROTECTED,
    GPU_POOL,
    GPU_CALLERS_ALLOCATOR,
    GPU_PINNED /* host memory */
} gpu_source;

/* One allocation from any source. It may be larger than what was asked for. */
typedef struct gpu_block {
    lodge_memory memory;
    gpu_source source;
    uint64_t epoch;
    vendor_watch *watch;

    /* While it is in use: see in_use.h. */
    size_t lost_namesakes;
    bool is_ambiguous;

    /* While it is cached: the end of its last use, if work was queued then, and on which stream. */
    gpu_event *released;
    uint64_t stream_id;
    struct gpu_block *next;
} gpu_block;

enum {
    GPU_SIZE_CLASSES = 64
};

typedef struct gpu_cache {
    gpu_block *blocks[GPU_SIZE_CLASSES]; /* by the highest bit of their size */
    size_t idle_bytes, bytes_in_use, most_bytes_in_use;
    uint64_t epoch;
} gpu_cache;

typedef struct gpu_pool {
    void *handle; /* made on first need */
    void *stream; /* waits for every free, so that a trim can */
    uint64_t epoch;
} gpu_pool;

typedef struct gpu_device {
    gpu_context context;
    lodge_gpu_options options;
    atomic_int users; /* the device backend and its pinned one */
    atomic_bool uses_pool, cannot_gather;
    atomic_size_t runs_patched;

    pthread_mutex_t lock; /* covers the rest */
    gpu_cache device_cache, pinned_cache;
    gpu_pool pool;
    void *blocks_in_use;
    gpu_block *parked_blocks; /* released, but not known to be idle; they stay until the close */
    gpu_event *spare_events;
    size_t spare_event_count;
} gpu_device;

#endif
