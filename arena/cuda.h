/* The CUDA backend: one GPU's memory, ordered on streams, with pinned host memory beside it. This
 * header needs none of CUDA's. In a build without CUDA every call fails with
 * LODGE_ERROR_UNAVAILABLE.
 *
 * A backend works in the context that is current on its GPU when it is first used, or else in that
 * GPU's primary context. Every call leaves the caller's context current. The backend's default
 * stream is CUDA's legacy one, whatever the program was compiled with. */
#ifndef LODGE_ARENA_CUDA_H
#define LODGE_ARENA_CUDA_H

#include "device.h"

LODGE_BEGIN_C

/* The caller's own source of device memory. Both functions run with the device current and are
 * given a cudaStream_t. `allocate` returns null on failure. */
typedef struct lodge_cuda_allocator {
    void *(*allocate)(void *context, size_t bytes, void *stream);
    void (*release)(void *context, void *address, size_t bytes, void *stream);
    void *context;
} lodge_cuda_allocator;

typedef enum lodge_cuda_mirrors {
    LODGE_POOLED_MIRRORS,    /* like any other device memory, and reused once freed */
    LODGE_PROTECTED_MIRRORS, /* a kernel that writes one faults; takes multiples of 2 MiB */
    LODGE_SHAREABLE_MIRRORS  /* other processes can import them */
} lodge_cuda_mirrors;

typedef struct lodge_cuda_options {
    lodge_cuda_mirrors mirrors;     /* freeing a protected or shareable mirror blocks */
    lodge_cuda_allocator allocator; /* optional */
} lodge_cuda_options;

/* Opens GPU number `ordinal`; `options` may be null. Blocks while CUDA starts. The caller closes
 * it. */
LODGE_API lodge_status lodge_cuda_open(lodge_backend **device, int ordinal,
                                       const lodge_cuda_options *options);

/* The number of usable GPUs: 0 with no driver. */
LODGE_API int lodge_cuda_device_count(void);

LODGE_API bool lodge_is_cuda(const lodge_backend *backend);

/* The number that `device` was opened with, or -1 if it is not a CUDA GPU. */
LODGE_API int lodge_cuda_ordinal(const lodge_backend *device);

/* The rest of this header is device.h for a CUDA GPU alone: each call refuses any other backend. */

/* Blocks until the GPU's work is done on every stream, Lodge's or not. */
LODGE_API lodge_status lodge_cuda_wait(lodge_backend *device);

typedef struct lodge_cuda_identity {
    char name[256];
    unsigned char uuid[16]; /* the same in every process, whatever CUDA_VISIBLE_DEVICES says */
} lodge_cuda_identity;

/* Which GPU `device` is. */
LODGE_API lodge_status lodge_cuda_identify(lodge_cuda_identity *identity,
                                           const lodge_backend *device);

/* Calls `launch` now, with the stream's device current and its cudaStream_t. `launch` returns a
 * cudaError_t, which becomes the status. Does not block, and can be captured. */
LODGE_API lodge_status lodge_cuda_launch(lodge_stream stream,
                                         int (*launch)(const void *arguments, void *stream),
                                         const void *arguments);

/* Names a shareable mirror's memory to another process on the same GPU. */
typedef struct lodge_cuda_ticket {
    unsigned char bytes[64];
} lodge_cuda_ticket;

/* The exporter keeps ownership, and must keep the memory until every importer has dropped it.
 * Dropping waits for the device, and under compute-sanitizer so does importing. */
LODGE_API lodge_status lodge_cuda_export(lodge_cuda_ticket *ticket, void *address,
                                         lodge_backend *device);
LODGE_API lodge_status lodge_cuda_import(void **address, const lodge_cuda_ticket *ticket,
                                         lodge_backend *device);
LODGE_API void lodge_cuda_drop_import(void *address, lodge_backend *device);

LODGE_END_C

#endif
