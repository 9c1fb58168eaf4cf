/* What a device does beyond memory and streams: it runs kernels, says which it is, and shares
 * memory with other processes. These calls serve every backend, so a caller need not ask which it
 * has. */
#ifndef LODGE_ARENA_DEVICE_H
#define LODGE_ARENA_DEVICE_H

#include "stream.h"

LODGE_BEGIN_C

/* One job, in a form for each kind of processor. Either function may be null. */
typedef struct lodge_kernel {
    /* For the host and the simulated device: called for each thread below `thread_count`. */
    void (*on_host)(const void *arguments, size_t thread);
    size_t thread_count;
    /* For a GPU: called once, with that GPU current, to queue the work on the runtime's own stream
     * (a cudaStream_t). It returns the runtime's error code. */
    int (*on_gpu)(const void *arguments, void *stream);
    const void *arguments;
    size_t argument_bytes;
} lodge_kernel;

/* Runs `kernel` in the stream's order, or fails with LODGE_ERROR_UNAVAILABLE if it has no form for
 * that backend. A host stream runs it at once; a device does not block, and can capture it. The
 * arguments are the caller's again on return. */
LODGE_API lodge_status lodge_launch(lodge_stream stream, const lodge_kernel *kernel);

/* Whose pointers and streams a backend deals in. */
typedef enum lodge_runtime {
    LODGE_RUNTIME_NONE,
    LODGE_RUNTIME_CUDA
} lodge_runtime;

typedef struct lodge_identity {
    lodge_runtime runtime;
    int ordinal;    /* the device's number in that runtime */
    bool can_share; /* whether it has `lodge_memory_export` and `lodge_memory_import` */
    char name[256];
    unsigned char uuid[16]; /* the same in every process, whatever devices each can see */
} lodge_identity;

/* Says which device `backend` is. One that is no GPU gives its name, and zeros. Does not block. */
LODGE_API lodge_status lodge_backend_identify(lodge_identity *identity,
                                              const lodge_backend *backend);

/* Blocks until the work on every stream of `backend` is done, Lodge's or not. */
LODGE_API lodge_status lodge_backend_wait(lodge_backend *backend);

/* Names a mirror's memory to another process on the same device. */
typedef struct lodge_ticket {
    unsigned char bytes[64];
} lodge_ticket;

/* The exporter keeps ownership, and must keep the memory until every importer has dropped it.
 * Dropping waits for the device, and under compute-sanitizer so does importing. */
LODGE_API lodge_status lodge_memory_export(lodge_ticket *ticket, void *address,
                                           lodge_backend *device);
LODGE_API lodge_status lodge_memory_import(void **address, const lodge_ticket *ticket,
                                           lodge_backend *device);
LODGE_API void lodge_memory_drop_import(void *address, lodge_backend *device);

/* More operations for a backend, all optional. Unlike lodge_backend_operations this table grows:
 * a later release adds members at its end, and `size` tells it which ones a program knew. Each
 * function takes the backend's context first, and may be called from several threads at once. */
typedef struct lodge_backend_extensions {
    size_t size; /* sizeof(lodge_backend_extensions) */

    /* What stands behind the calls above. `identify` is given what a backend without it says. */
    lodge_status (*launch)(void *context, const lodge_kernel *kernel, void *stream);
    lodge_status (*identify)(void *context, lodge_identity *identity);
    lodge_status (*wait_for_device)(void *context);
    lodge_status (*export_memory)(void *context, lodge_ticket *ticket, void *address);
    lodge_status (*import_memory)(void *context, void **address, const lodge_ticket *ticket);
    void (*drop_import)(void *context, void *address);

    /* In a checked build, an arena tells the device's sanitizer that a chunk is unused from
     * `offset` to its end, and that a run of it has been handed out. */
    void (*forbid_from)(void *context, lodge_memory chunk, size_t offset);
    void (*allow)(void *context, lodge_memory chunk, lodge_run run);

    /* How often the device has been reset, which ends its memory and its streams. */
    uint64_t (*count_resets)(void *context);
    /* For a handle that names another stream on each thread: one whose work is in order with all
     * of those streams. Any other handle is returned as it is. */
    void *(*stream_for_any_thread)(void *context, void *stream);
} lodge_backend_extensions;

/* Gives a backend from `lodge_backend_open` a copy of `extensions`, in place of any that it had.
 * Call it before the backend is first used. */
LODGE_API lodge_status lodge_backend_extend(lodge_backend *backend,
                                            const lodge_backend_extensions *extensions);

LODGE_END_C

#endif
