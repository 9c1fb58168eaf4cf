/** @file
 * Opening a GPU. A build of Lodge has one kind, CUDA or HIP, or none. A program that opens its GPU
 * here works with either, and this header needs no header of theirs.
 *
 * A `lodge_stream`'s handle is the runtime's own `cudaStream_t` or `hipStream_t`, and
 * `lodge_stream_on` wraps one that the program made. Every call leaves the caller's device current.
 * The default stream is the runtime's null stream, whatever the program was compiled with. */
#ifndef LODGE_ARENA_GPU_H
#define LODGE_ARENA_GPU_H

#include "cuda.h"

LODGE_BEGIN_C

/** How a GPU of either kind is opened. Under HIP its allocator is given a `hipStream_t`. */
typedef lodge_cuda_options lodge_gpu_options;

/** Opens GPU number `ordinal` through CUDA or HIP, whichever this build has; `options` may be null.
 * Blocks while the runtime starts. The caller closes the backend. Fails with
 * `LODGE_ERROR_UNAVAILABLE` if there is no such GPU, or if HIP is asked for protected mirrors. */
LODGE_EAGER_API_ lodge_status lodge_gpu_open(lodge_backend **device, int ordinal,
                                             const lodge_gpu_options *options);

/** `lodge_gpu_open` for a program that goes on to call HIP. In a build without HIP it fails with
 * `LODGE_ERROR_UNAVAILABLE`. */
LODGE_EAGER_API_ lodge_status lodge_hip_open(lodge_backend **device, int ordinal,
                                             const lodge_gpu_options *options);

/** The number of GPUs that `lodge_gpu_open` can open: 0 with no driver, or in a build with neither
 * CUDA nor HIP. Blocks while the runtime starts. */
LODGE_API int lodge_gpu_device_count(void);

/** From now on, takes blocks above 1 MiB from a private stream-ordered pool, so that no allocation
 * waits for the device. The pool keeps what is freed until a trim. Under CUDA its first use takes
 * about 12 ms, and legacy IPC and `cudaDeviceEnablePeerAccess` do not reach its memory. Fails with
 * `LODGE_ERROR_UNAVAILABLE` for any backend but a GPU that has pools. */
LODGE_API lodge_status lodge_gpu_use_pool(lodge_backend *device);

LODGE_END_C

#endif
