/* The blocks that are handed out, by address. A release brings only an address, and this finds out
 * where the block came from, how large it really is, and whether a reset has ended it.
 *
 * After a reset, a new block can have the address of a lost one that is not yet released. Releases
 * of that address cannot be told apart, so the last of them is taken for the new block's. It is
 * then marked ambiguous, because the stream that came with that release may be the lost one's. */
#ifndef LODGE_ARENA_SRC_GPU_IN_USE_H
#define LODGE_ARENA_SRC_GPU_IN_USE_H

#include "device.h"

/* False if host memory is short. */
bool gpu_in_use_add(gpu_device *device, gpu_block *block);

/* The block at `address`, or null. The second call also takes it out, and gives null for a release
 * that only stands for a lost block. */
gpu_block *gpu_in_use_find(gpu_device *device, const void *address);
gpu_block *gpu_in_use_remove(gpu_device *device, const void *address);

/* Forgets the blocks that were never released. Their memory stays as it is. */
void gpu_in_use_close(gpu_device *device);

#endif
