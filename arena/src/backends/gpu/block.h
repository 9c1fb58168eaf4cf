/* Getting one block from its source, and giving it back. */
#ifndef LODGE_ARENA_SRC_GPU_BLOCK_H
#define LODGE_ARENA_SRC_GPU_BLOCK_H

#include "device.h"

/* During a visit. `stream` matters only to a source that is ordered on streams. */
vendor_error gpu_block_create(gpu_block **block, gpu_device *device, const gpu_visit *visit,
                              gpu_source source, size_t bytes, void *stream);

/* Gives back a block that nothing is using, or what a reset has left of it. This makes its own
 * visit, and may wait for the whole device. */
void gpu_block_destroy(gpu_device *device, gpu_block *block);

/* Holds a block that may still be in use: a graph has captured work on it, or the wait for it
 * failed. Parked blocks are destroyed together when the backend closes. */
void gpu_block_park(gpu_device *device, gpu_block *block);
void gpu_block_destroy_parked(gpu_device *device);

#endif
