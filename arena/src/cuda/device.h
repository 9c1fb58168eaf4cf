/* What the CUDA backend's files share. They are the only ones that call the CUDA runtime. */
#ifndef LODGE_ARENA_CUDA_DEVICE_H
#define LODGE_ARENA_CUDA_DEVICE_H

#include "../internal.h"

#include <lodge/arena/cuda.h>

#include <cuda_runtime_api.h>

enum {
    SIZE_CLASSES = 27,    /* a cached block has 2^class bytes */
    KEPT_EVENT_COUNT = 64 /* creating an event costs as much as recording one */
};

/* Blocks that were released and can be handed out again without calling the driver. */
typedef struct block_cache {
    cudaError_t (*obtain)(void **address, size_t bytes);
    cudaError_t (*give_back)(void *address);
    pthread_mutex_t lock;
    struct cached_block *blocks[SIZE_CLASSES];
} block_cache;

typedef struct cuda_device {
    int ordinal;
    lodge_cuda_options options;
    atomic_int users; /* the device backend and its pinned one */
    block_cache small_blocks, pinned_blocks;
    pthread_mutex_t lock; /* covers the rest */
    cudaMemPool_t pool;   /* made on first need */
    cudaEvent_t events[KEPT_EVENT_COUNT];
    size_t event_count;
    struct annotation *annotations;
} cuda_device;

/* Makes the device current, and gives what `leave_device` needs to put the caller's back. */
int enter_device(const cuda_device *device);
void leave_device(const cuda_device *device, int previous);

/* A status for `error`, which is then cleared so that it cannot fail a later call. */
lodge_status cuda_status(cudaError_t error, const char *action);

/* Returns the status of one runtime call, made with the device current. */
#define RETURN_FROM_DEVICE(device, action, call)   \
    do {                                           \
        const int previous = enter_device(device); \
        const cudaError_t error = (call);          \
        leave_device(device, previous);            \
        return cuda_status(error, action);         \
    } while (0)

/* The device behind a backend, or a failure if it is not CUDA's. */
lodge_status cuda_device_of(cuda_device **device, const lodge_backend *backend);

/* The rest of these need the device to be current. */
cudaError_t take_event(cuda_device *device, cudaEvent_t *event, cudaStream_t stream);
void return_event(cuda_device *device, cudaEvent_t event);

/* cache.c. A block kept with an event is reused only once that is done, or in its stream's order.
 */
void cache_init(block_cache *cache, cudaError_t (*obtain)(void **, size_t),
                cudaError_t (*give_back)(void *));
cudaError_t cache_take(cuda_device *device, block_cache *cache, void **address, size_t bytes,
                       const cudaStream_t *stream);
void cache_keep(cuda_device *device, block_cache *cache, void *address, size_t bytes,
                const cudaStream_t *stream);
void cache_empty(cuda_device *device, block_cache *cache);

/* allocate.c */
bool is_from_cuda_malloc(const cuda_device *device, lodge_memory memory);

/* protected.c */
lodge_status map_protected(const cuda_device *device, lodge_memory *memory);
void unmap_protected(const cuda_device *device, lodge_memory memory);

/* annotate.c. An annotated block cannot be used once it is forgotten: it must go to cudaFree. */
void mark_initialized(const void *address, const lodge_run *runs, size_t run_count);
bool is_annotated(cuda_device *device, lodge_memory memory);
void forget_annotation(cuda_device *device, lodge_memory memory);

/* Backend operations, which enter the device themselves: allocate.c, annotate.c and patch.c. */
lodge_status allocate_on_device(void *context, lodge_memory *memory, void *stream);
void release_on_device(void *context, lodge_memory memory, void *handle);
lodge_status allocate_pinned(void *context, lodge_memory *memory, void *stream);
void release_pinned(void *context, lodge_memory memory, void *stream);
void trim_device(void *context);
void guard_on_device(void *context, lodge_memory memory, const lodge_run *runs, size_t run_count);
void forbid_on_device(void *context, lodge_memory memory, size_t offset);
void allow_on_device(void *context, lodge_memory memory, lodge_run run);
lodge_status patch_device(void *context, const lodge_patch *patch, void *stream);

#endif
