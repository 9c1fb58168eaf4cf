#include "pool.h"

#include "events.h"

static gpu_pool current_pool(gpu_device *device) {
    pthread_mutex_lock(&device->lock);
    const gpu_pool pool = device->pool;
    pthread_mutex_unlock(&device->lock);
    return pool;
}

/* A reset ends the stream, but with some vendors the pool belongs to the GPU and outlives it. */
static vendor_error prepare_pool(gpu_pool *pool, int ordinal, uint64_t epoch) {
    if (pool->epoch != epoch)
        *pool = (gpu_pool){.handle = vendor.reset_ends_pools ? NULL : pool->handle, .epoch = epoch};
    const vendor_error error = pool->handle ? 0 : vendor_create_pool(&pool->handle, ordinal);
    return error || pool->stream ? error : vendor_create_stream(&pool->stream);
}

vendor_error gpu_pool_allocate(gpu_block *block, gpu_device *device, void *stream) {
    pthread_mutex_lock(&device->lock);
    const vendor_error error = prepare_pool(&device->pool, device->context.ordinal, block->epoch);
    void *pool = device->pool.handle;
    pthread_mutex_unlock(&device->lock);
    return error ? error
                 : vendor_allocate_from_pool(&block->memory.address, block->memory.bytes, pool,
                                             stream);
}

vendor_error gpu_pool_free(const gpu_block *block, gpu_device *device, const gpu_visit *visit,
                           void *stream) {
    const vendor_error error = vendor_free_to_pool(block->memory.address, stream);
    gpu_event *freed;
    if (!error && !gpu_event_record(&freed, device, visit, stream)) {
        (void)vendor_order_after_event(freed->handle, current_pool(device).stream);
        gpu_event_release(device, freed);
    }
    return error;
}

/* The vendor's trim passes over frees that are still queued, so those are waited for first. */
void gpu_pool_trim(gpu_device *device) {
    const gpu_pool pool = current_pool(device);
    gpu_visit visit;
    if (!pool.stream || !gpu_enter_epoch(&visit, &device->context, pool.epoch))
        return;
    (void)vendor_wait_for_stream(pool.stream);
    (void)vendor_trim_pool(pool.handle);
    gpu_leave_quietly(&visit);
}

void gpu_pool_close(gpu_device *device) {
    const gpu_pool pool = device->pool;
    gpu_visit visit;
    if (pool.stream && gpu_enter_epoch(&visit, &device->context, pool.epoch)) {
        (void)vendor_destroy_stream(pool.stream);
        gpu_leave_quietly(&visit);
    }
    if (pool.handle && (!vendor.reset_ends_pools || pool.epoch == gpu_epoch(&device->context)))
        (void)vendor_destroy_pool(pool.handle);
}
