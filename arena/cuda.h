/** @file
 * The CUDA backend: one GPU's memory, ordered on streams, with pinned host memory beside it. This
 * header needs none of CUDA's. In a build without CUDA every call fails with
 * `LODGE_ERROR_UNAVAILABLE`; gpu.h and device.h have the same calls for any build.
 *
 * A backend works in the context that is current on its GPU when it is first used, or else in that
 * GPU's primary context. Every call leaves the caller's context current. The backend's default
 * stream is CUDA's legacy one, whatever the program was compiled with. */
#ifndef LODGE_ARENA_CUDA_H
#define LODGE_ARENA_CUDA_H

#include "device.h"

LODGE_BEGIN_C

/** The caller's own source of device memory. Both functions run with the device current and are
 * given a `cudaStream_t`. `allocate` returns null on failure. */
typedef struct lodge_cuda_allocator {
    /** Gives `bytes` of device memory, usable in the order of `stream`. */
    void *(*allocate)(void *context, size_t bytes, void *stream);
    /** Takes it back, for reuse once the work already on `stream` is done. */
    void (*release)(void *context, void *address, size_t bytes, void *stream);
    void *context; /**< Passed to both. It must outlive the backend. */
} lodge_cuda_allocator;

/** What memory a GPU's mirrors get. Freeing a protected or a shareable mirror blocks. */
typedef enum lodge_cuda_mirrors {
    LODGE_POOLED_MIRRORS,    /**< Like any other device memory, and reused once freed. */
    LODGE_PROTECTED_MIRRORS, /**< A kernel that writes one faults. Takes multiples of 2 MiB. */
    LODGE_SHAREABLE_MIRRORS  /**< Other processes can import them. */
} lodge_cuda_mirrors;

/** How a GPU is opened. Zero is the default for each member. */
typedef struct lodge_cuda_options {
    lodge_cuda_mirrors mirrors; /**< What memory mirrors get. */
    /** Optional: the source of all device memory but protected and shareable mirrors. */
    lodge_cuda_allocator allocator;
} lodge_cuda_options;

/** Opens GPU number `ordinal`; `options` may be null. Blocks while CUDA starts. The caller closes
 * it. Fails with `LODGE_ERROR_UNAVAILABLE` if there is no such GPU. */
LODGE_EAGER_API_ lodge_status lodge_cuda_open(lodge_backend **device, int ordinal,
                                              const lodge_cuda_options *options);

/** The number of usable GPUs: 0 with no driver, or in a build without CUDA. */
LODGE_API int lodge_cuda_device_count(void);

/** Whether `backend` is a GPU that was opened through CUDA. It may be null. */
LODGE_API bool lodge_is_cuda(const lodge_backend *backend);

/** The number that `device` was opened with, or -1 if it is not a CUDA GPU. */
LODGE_API int lodge_cuda_ordinal(const lodge_backend *device);

/** @name Low level
 * The calls of device.h for a CUDA GPU alone: each refuses any other backend.
 * @{ */

/** Blocks until the GPU's work is done on every stream, Lodge's or not, and reports a kernel's
 * fault. */
LODGE_API lodge_status lodge_cuda_wait(lodge_backend *device);

/** Which GPU a backend is. */
typedef struct lodge_cuda_identity {
    char name[256];         /**< The card's model. */
    unsigned char uuid[16]; /**< The same in every process, whatever devices each can see. */
} lodge_cuda_identity;

/** Says which GPU `device` is. Does not block. */
LODGE_API lodge_status lodge_cuda_identify(lodge_cuda_identity *identity,
                                           const lodge_backend *device);

/** Calls `launch` now, with the stream's device current and its `cudaStream_t`. `launch` returns a
 * `cudaError_t`, which becomes the status. Does not block, and can be captured. */
LODGE_API lodge_status lodge_cuda_launch(lodge_stream stream,
                                         int (*launch)(const void *arguments, void *stream),
                                         const void *arguments);

/** Names a shareable mirror's memory to another process on the same GPU. */
typedef struct lodge_cuda_ticket {
    unsigned char bytes[64]; /**< Opaque, and can be sent as they are. */
} lodge_cuda_ticket;

/** Makes a ticket for a mirror's block. Fails unless the GPU was opened with
 * `LODGE_SHAREABLE_MIRRORS`. The exporter keeps ownership, and must keep the memory until every
 * importer has dropped it. */
LODGE_API lodge_status lodge_cuda_export(lodge_cuda_ticket *ticket, void *address,
                                         lodge_backend *device);
/** Maps another process's mirror, until the caller drops it. Fails for a ticket that names none.
 * Under compute-sanitizer it waits for the device. */
LODGE_API lodge_status lodge_cuda_import(void **address, const lodge_cuda_ticket *ticket,
                                         lodge_backend *device);
/** Unmaps what `lodge_cuda_import` gave, which ends every view of it. Waits for the device. */
LODGE_API void lodge_cuda_drop_import(void *address, lodge_backend *device);

/** @} */

LODGE_END_C

#endif
