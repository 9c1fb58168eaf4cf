/* Plain device blocks and pinned ones are kept when they are released, and handed out again.
 * Getting one from the vendor takes up to a millisecond, and giving one back waits for the whole
 * device.
 *
 * So blocks go back only at a trim, or when a new one must be made while too many lie idle. A
 * program that repeats its work soon finds every block here, and then calls the vendor for none. */
#ifndef LODGE_ARENA_SRC_GPU_CACHE_H
#define LODGE_ARENA_SRC_GPU_CACHE_H

#include "device.h"

/* During a visit: a cached block of `source` with at least `bytes`, or else a new one. Device
 * memory is for use in the order of `stream`, and pinned memory at once. */
vendor_error gpu_cache_take(gpu_block **block, gpu_device *device, const gpu_visit *visit,
                            gpu_source source, size_t bytes, void *stream);

/* During a visit: sets the `released` event of a block that `stream` is using. If that fails, the
 * block is parked, and is no longer the caller's. */
bool gpu_cache_hold_for_stream(gpu_device *device, gpu_block *block, const gpu_visit *visit,
                               void *stream);

/* Keeps a block that is idle, or will be once its `released` event is done. */
void gpu_cache_keep(gpu_device *device, gpu_block *block);

/* Takes note that a block from `gpu_cache_take` will not come back. */
void gpu_cache_disown(gpu_device *device, const gpu_block *block);

/* Gives back every cached block, after waiting for the work that still uses it. */
void gpu_cache_empty(gpu_device *device);

#endif
