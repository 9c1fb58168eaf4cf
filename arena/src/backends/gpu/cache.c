#include "cache.h"

#include "block.h"
#include "events.h"

enum {
    HOST_PAGE_BYTES = 4 << 10,
    DEVICE_STEP_BYTES = 512,
    DEVICE_PAGE_BYTES = 2 << 20,
    WASTE_FRACTION = 4,       /* a block serves a request that is up to this part smaller */
    IDLE_ALLOWANCE = 64 << 20 /* so few idle bytes are never worth a wait for the device */
};

static gpu_cache *cache_for(gpu_device *device, gpu_source source) {
    return source == GPU_PINNED ? &device->pinned_cache : &device->device_cache;
}

static unsigned class_of(size_t bytes) {
    return GPU_SIZE_CLASSES - 1 - (unsigned)__builtin_clzll(bytes);
}

/* Only as the vendor would round it. A small block that is any larger may no longer fit in a device
 * page that the vendor has open, and a new page takes eight times as long. */
static size_t rounded_size(gpu_source source, size_t bytes) {
    const size_t small_step = source == GPU_PINNED ? HOST_PAGE_BYTES : DEVICE_STEP_BYTES;
    return lodge_align_up(bytes, bytes > DEVICE_PAGE_BYTES ? DEVICE_PAGE_BYTES : small_step);
}

static gpu_block *unlink_block(gpu_cache *cache, gpu_block **link) {
    gpu_block *block = *link;
    *link = block->next;
    cache->idle_bytes -= block->memory.bytes;
    return block;
}

/* Whether new work on `stream` will follow the block's last use. Where an id may be another
 * stream's, ordering makes it so, and costs the same stream no wait. */
static bool is_last_stream(const gpu_block *block, void *stream) {
    uint64_t stream_id;
    return !vendor_stream_id(&stream_id, stream) && stream_id == block->stream_id &&
           (!vendor.reuses_stream_ids ||
            !vendor_order_after_event(block->released->handle, stream));
}

/* Device memory needs no wait on the stream that last used it. The host writes pinned memory at
 * once, so that always does. */
static bool is_ready(const gpu_block *block, void *stream) {
    return !block->released || (block->source != GPU_PINNED && is_last_stream(block, stream)) ||
           !vendor_query_event(block->released->handle);
}

static gpu_block *take_fitting(gpu_cache *cache, size_t bytes, void *stream) {
    const size_t most_bytes = bytes + bytes / WASTE_FRACTION;
    for (unsigned size_class = class_of(bytes); size_class <= class_of(most_bytes); ++size_class)
        for (gpu_block **link = &cache->blocks[size_class]; *link; link = &(*link)->next)
            if ((*link)->memory.bytes >= bytes && (*link)->memory.bytes <= most_bytes &&
                is_ready(*link, stream))
                return unlink_block(cache, link);
    return NULL;
}

/* Takes out every block smaller than `bytes`, as a list. */
static gpu_block *take_all_below(gpu_cache *cache, size_t bytes) {
    gpu_block *taken = NULL;
    for (unsigned size_class = 0; size_class < GPU_SIZE_CLASSES; ++size_class) {
        for (gpu_block **link = &cache->blocks[size_class]; *link;) {
            if ((*link)->memory.bytes >= bytes) {
                link = &(*link)->next;
                continue;
            }
            gpu_block *block = unlink_block(cache, link);
            block->next = taken;
            taken = block;
        }
    }
    return taken;
}

/* What to give back before a block of `bytes` is made. State that grows by resizes leaves a trail
 * of ever larger blocks. Dropping the outgrown ones holds it to its new block and its last, which
 * is less than twice its size. Any other trail ends where it passes twice the most that was ever in
 * use. */
static gpu_block *take_excess(gpu_cache *cache, size_t bytes) {
    if (cache->idle_bytes <= IDLE_ALLOWANCE)
        return NULL;
    if (cache->idle_bytes > 2 * lodge_larger(cache->most_bytes_in_use, bytes))
        return take_all_below(cache, SIZE_MAX);
    const bool would_pass_twice = cache->idle_bytes + cache->bytes_in_use > bytes;
    return would_pass_twice ? take_all_below(cache, bytes) : NULL;
}

static void add_block(gpu_cache *cache, gpu_block *block) {
    gpu_block **first = &cache->blocks[class_of(block->memory.bytes)];
    block->next = *first;
    *first = block;
    cache->idle_bytes += block->memory.bytes;
}

static void give_back(gpu_device *device, gpu_block *blocks) {
    for (gpu_block *block = blocks, *next; block; block = next) {
        next = block->next;
        if (!block->released || gpu_event_wait(device, block->released).code == LODGE_OK)
            gpu_block_destroy(device, block);
        else
            gpu_block_park(device, block);
    }
}

static void count_in_use(gpu_cache *cache, size_t bytes) {
    cache->bytes_in_use += bytes;
    cache->most_bytes_in_use = lodge_larger(cache->most_bytes_in_use, cache->bytes_in_use);
}

vendor_error gpu_cache_take(gpu_block **block, gpu_device *device, const gpu_visit *visit,
                            gpu_source source, size_t bytes, void *stream) {
    gpu_cache *cache = cache_for(device, source);
    bytes = rounded_size(source, bytes);

    pthread_mutex_lock(&device->lock);
    gpu_block *found = NULL, *excess = NULL;
    if (cache->epoch != visit->epoch) {
        excess = take_all_below(cache, SIZE_MAX);
        *cache = (gpu_cache){.epoch = visit->epoch};
    } else if ((found = take_fitting(cache, bytes, stream))) {
        count_in_use(cache, found->memory.bytes);
    } else {
        excess = take_excess(cache, bytes);
    }
    pthread_mutex_unlock(&device->lock);

    if (found) {
        gpu_event_release(device, found->released);
        found->released = NULL;
        *block = found;
        return 0;
    }
    give_back(device, excess);
    const vendor_error error = gpu_block_create(block, device, visit, source, bytes, stream);
    if (!error) {
        pthread_mutex_lock(&device->lock);
        count_in_use(cache, bytes);
        pthread_mutex_unlock(&device->lock);
    }
    return error;
}

/* Says whether the block is of the cache's epoch. */
static bool count_out_of_use(gpu_cache *cache, const gpu_block *block) {
    if (block->epoch == cache->epoch)
        cache->bytes_in_use -= block->memory.bytes;
    return block->epoch == cache->epoch;
}

void gpu_cache_keep(gpu_device *device, gpu_block *block) {
    gpu_cache *cache = cache_for(device, block->source);
    /* Pinned memory is taken from the whole machine, so a large block is not held idle. */
    const bool is_worth_keeping =
        block->source != GPU_PINNED || block->memory.bytes <= IDLE_ALLOWANCE;
    pthread_mutex_lock(&device->lock);
    const bool is_kept = count_out_of_use(cache, block) && is_worth_keeping;
    if (is_kept)
        add_block(cache, block);
    pthread_mutex_unlock(&device->lock);
    if (!is_kept) {
        block->next = NULL;
        give_back(device, block);
    }
}

void gpu_cache_disown(gpu_device *device, const gpu_block *block) {
    pthread_mutex_lock(&device->lock);
    (void)count_out_of_use(cache_for(device, block->source), block);
    pthread_mutex_unlock(&device->lock);
}

bool gpu_cache_hold_for_stream(gpu_device *device, gpu_block *block, const gpu_visit *visit,
                               void *stream) {
    if (!vendor_stream_id(&block->stream_id, stream) &&
        !gpu_event_record(&block->released, device, visit, stream))
        return true;
    gpu_cache_disown(device, block);
    gpu_block_park(device, block);
    return false;
}

void gpu_cache_empty(gpu_device *device) {
    pthread_mutex_lock(&device->lock);
    gpu_block *on_device = take_all_below(&device->device_cache, SIZE_MAX);
    gpu_block *pinned = take_all_below(&device->pinned_cache, SIZE_MAX);
    pthread_mutex_unlock(&device->lock);
    give_back(device, on_device);
    give_back(device, pinned);
}
