/* A cache of driver allocations, in power-of-two sizes. It serves pinned memory, which costs about
 * a millisecond to obtain, and small device blocks, which would otherwise pay for a pool's first
 * growth. Giving either back to the driver waits for the whole device, so only a trim does. */
#include "device.h"

#include <stdlib.h>

enum {
    SMALLEST_CLASS = 9
};

typedef struct cached_block {
    void *address;
    cudaEvent_t released;         /* null if nothing was using the block */
    unsigned long long stream_id; /* unlike a handle, never reused or shared between threads */
    struct cached_block *next;
} cached_block;

static unsigned class_of(size_t bytes) {
    unsigned size_class = SMALLEST_CLASS;
    while (((size_t)1 << size_class) < bytes)
        ++size_class;
    return size_class;
}

void cache_init(block_cache *cache, cudaError_t (*obtain)(void **, size_t),
                cudaError_t (*give_back)(void *)) {
    *cache = (block_cache){.obtain = obtain, .give_back = give_back};
    pthread_mutex_init(&cache->lock, NULL);
}

static unsigned long long id_of(const cudaStream_t *stream) {
    unsigned long long id = 0;
    return stream && cudaStreamGetId(*stream, &id) == cudaSuccess ? id : 0;
}

static bool is_usable(const cached_block *block, unsigned long long stream_id) {
    return !block->released || (stream_id != 0 && stream_id == block->stream_id) ||
           cudaEventQuery(block->released) == cudaSuccess;
}

static void *unwrap(cuda_device *device, cached_block *block) {
    void *address = block->address;
    if (block->released)
        return_event(device, block->released);
    free(block);
    return address;
}

cudaError_t cache_take(cuda_device *device, block_cache *cache, void **address, size_t bytes,
                       const cudaStream_t *stream) {
    const unsigned size_class = class_of(bytes);
    if (size_class >= SIZE_CLASSES)
        return cache->obtain(address, bytes);

    const unsigned long long stream_id = id_of(stream);
    pthread_mutex_lock(&cache->lock);
    cached_block **link = &cache->blocks[size_class];
    while (*link && !is_usable(*link, stream_id))
        link = &(*link)->next;
    cached_block *found = *link;
    if (found)
        *link = found->next;
    pthread_mutex_unlock(&cache->lock);

    if (!found)
        return cache->obtain(address, (size_t)1 << size_class);
    *address = unwrap(device, found);
    return cudaSuccess;
}

void cache_keep(cuda_device *device, block_cache *cache, void *address, size_t bytes,
                const cudaStream_t *stream) {
    const unsigned size_class = class_of(bytes);
    cached_block *block = size_class < SIZE_CLASSES ? calloc(1, sizeof *block) : NULL;
    if (!block || (stream && take_event(device, &block->released, *stream) != cudaSuccess)) {
        free(block);
        if (stream)
            (void)cudaStreamSynchronize(*stream);
        (void)cache->give_back(address);
        (void)cudaGetLastError();
        return;
    }
    block->address = address;
    block->stream_id = id_of(stream);
    pthread_mutex_lock(&cache->lock);
    block->next = cache->blocks[size_class];
    cache->blocks[size_class] = block;
    pthread_mutex_unlock(&cache->lock);
}

void cache_empty(cuda_device *device, block_cache *cache) {
    pthread_mutex_lock(&cache->lock);
    for (unsigned size_class = 0; size_class < SIZE_CLASSES; ++size_class) {
        while (cache->blocks[size_class]) {
            cached_block *block = cache->blocks[size_class];
            cache->blocks[size_class] = block->next;
            if (block->released)
                (void)cudaEventSynchronize(block->released);
            (void)cache->give_back(unwrap(device, block));
        }
    }
    pthread_mutex_unlock(&cache->lock);
}
