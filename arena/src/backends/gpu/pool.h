/* The optional stream-ordered pool. It is private because it must keep freed memory, where the
 * vendor's default pool gives it up at every wait. */
#ifndef LODGE_ARENA_SRC_GPU_POOL_H
#define LODGE_ARENA_SRC_GPU_POOL_H

#include "device.h"

/* During a visit to `stream`. */
vendor_error gpu_pool_allocate(gpu_block *block, gpu_device *device, void *stream);
vendor_error gpu_pool_free(const gpu_block *block, gpu_device *device, const gpu_visit *visit,
                           void *stream);

/* These make their own visits. */
void gpu_pool_trim(gpu_device *device);
void gpu_pool_close(gpu_device *device);

#endif
