/** @file
 * What a device does beyond memory and streams: it runs kernels, says which it is, and shares
 * memory with other processes. These calls serve every backend, so a caller need not ask which it
 * has. */
#ifndef LODGE_ARENA_DEVICE_H
#define LODGE_ARENA_DEVICE_H

#include "stream.h"

LODGE_BEGIN_C

/** One job, in a form for each kind of processor. Either function may be null. */
typedef struct lodge_kernel {
    /** For the host and the simulated device: called for each thread below `thread_count`. */
    void (*on_host)(const void *arguments, size_t thread);
    size_t thread_count; /**< How often `on_host` is called. */
    /** For a GPU: called once, with that GPU current, to queue the work on the runtime's own
     * stream, such as a `cudaStream_t`. It returns the runtime's error code. */
    int (*on_gpu)(const void *arguments, void *stream);
    const void *arguments; /**< What either function is given. */
    size_t argument_bytes; /**< Their size, so that a simulated device can copy them. */
} lodge_kernel;

/** Runs `kernel` in the stream's order. A host stream runs it at once; a device does not block, and
 * a GPU can capture it. The arguments are the caller's again on return. It fails with
 * `LODGE_ERROR_UNAVAILABLE` if the kernel has no form for that backend. */
LODGE_API lodge_status lodge_launch(lodge_stream stream, const lodge_kernel *kernel);

/** Whose pointers and streams a backend deals in. */
typedef enum lodge_runtime {
    LODGE_RUNTIME_NONE, /**< The host's, a simulated device's, or one that Lodge does not know. */
    LODGE_RUNTIME_CUDA, /**< CUDA's, which HIP's also are on NVIDIA's cards. */
    LODGE_RUNTIME_HIP   /**< HIP's, on AMD's cards. */
} lodge_runtime;

/** Which device a backend is. */
typedef struct lodge_identity {
    lodge_runtime runtime;  /**< Whose pointers and streams it deals in. */
    int ordinal;            /**< The device's number in that runtime. */
    bool can_share;         /**< Whether it has `lodge_memory_export` and its kin. */
    char name[256];         /**< The product's name, or else the backend's. */
    unsigned char uuid[16]; /**< The same in every process, whatever devices each can see. */
} lodge_identity;

/** Says which device `backend` is. One that is no GPU gives its name, and zeros. Does not block. It
 * fails if `backend` is null. */
LODGE_API lodge_status lodge_backend_identify(lodge_identity *identity,
                                              const lodge_backend *backend);

/** Blocks until the work on every stream of `backend` is done, Lodge's or not. It fails with
 * `LODGE_ERROR_UNAVAILABLE` on a device that lacks the extension for it. */
LODGE_API lodge_status lodge_backend_wait(lodge_backend *backend);

/** Names a mirror's memory to another process on the same device. */
typedef struct lodge_ticket {
    unsigned char bytes[64]; /**< Opaque: send them by any means. */
} lodge_ticket;

/** Makes a ticket for the block of a shareable mirror, which starts at `address`. The exporter
 * keeps ownership, and must keep the memory until every importer has dropped it. It fails with
 * `LODGE_ERROR_UNAVAILABLE` on a device that cannot share. */
LODGE_API lodge_status lodge_memory_export(lodge_ticket *ticket, void *address,
                                           lodge_backend *device);

/** Maps the memory that another process exported, and sets `*address`. The caller drops it. It
 * fails as `lodge_memory_export` does, and if the runtime refuses the ticket. Under
 * compute-sanitizer it waits for the device. */
LODGE_API lodge_status lodge_memory_import(void **address, const lodge_ticket *ticket,
                                           lodge_backend *device);

/** Unmaps what `lodge_memory_import` mapped. Waits for the device. */
LODGE_API void lodge_memory_drop_import(void *address, lodge_backend *device);

/** More operations for a backend of your own, all optional. Unlike `lodge_backend_operations` this
 * table grows: a later release adds members at its end, and `size` tells it which ones a program
 * knew. Each function takes the backend's context first, and may be called from several threads at
 * once. */
typedef struct lodge_backend_extensions {
    size_t size; /**< Set it to `sizeof(lodge_backend_extensions)`. */

    /** Does `lodge_launch`. */
    lodge_status (*launch)(void *context, const lodge_kernel *kernel, void *stream);
    /** Does `lodge_backend_identify`. It is given what a backend without it would say. */
    lodge_status (*identify)(void *context, lodge_identity *identity);
    /** Does `lodge_backend_wait`. */
    lodge_status (*wait_for_device)(void *context);
    /** Does `lodge_memory_export`. */
    lodge_status (*export_memory)(void *context, lodge_ticket *ticket, void *address);
    /** Does `lodge_memory_import`. */
    lodge_status (*import_memory)(void *context, void **address, const lodge_ticket *ticket);
    /** Does `lodge_memory_drop_import`. */
    void (*drop_import)(void *context, void *address);

    /** In a checked build, tells the device's sanitizer that an arena's chunk is unused from
     * `offset` to its end. */
    void (*forbid_from)(void *context, lodge_memory chunk, size_t offset);
    /** Likewise, tells it that a run of the chunk has been handed out. */
    void (*allow)(void *context, lodge_memory chunk, lodge_run run);

    /** Gives how often the device has been reset, which ends its memory and its streams. */
    uint64_t (*count_resets)(void *context);
    /** For a handle that names another stream on each thread, gives one whose work is in order with
     * all of those streams. It gives any other handle back as it is. */
    void *(*stream_for_any_thread)(void *context, void *stream);
} lodge_backend_extensions;

/** Gives a backend from `lodge_backend_open` a copy of `extensions`, in place of any that it had.
 * Call it before the backend is first used. It fails for a built-in backend, if `size` is not set,
 * or if the table has only some of the three functions for sharing. */
LODGE_API lodge_status lodge_backend_extend(lodge_backend *backend,
                                            const lodge_backend_extensions *extensions);

LODGE_END_C

#endif
