/** @file
 * Backends, which are where memory comes from. Each is a table of operations for one memory space:
 * the host's heap, pinned memory, one GPU, a simulated one, or the user's own.
 *
 * Most programs open one with `lodge_cuda_open` or `lodge_simulated_open`, and need only
 * `lodge_backend_close` from here. Several threads may use a backend at once. */
#ifndef LODGE_ARENA_BACKEND_H
#define LODGE_ARENA_BACKEND_H

#include "status.h"

LODGE_BEGIN_C

/** The layout of a block. */
enum {
    LODGE_BLOCK_ALIGNMENT = 128, /**< Blocks and collections start on 128-byte boundaries. */
    LODGE_GUARD_BYTES = 32       /**< At least 32 unused bytes follow each collection. */
};

/** The most that one allocation may hold: 256 TiB, so that sums of sizes cannot wrap. */
#define LODGE_MAX_BYTES ((size_t)1 << 48)

/** An open backend. It is opaque, and lives until its last reference is closed. */
typedef struct lodge_backend lodge_backend;

/** One allocation from a backend. */
typedef struct lodge_memory {
    void *address;      /**< Where copies write it. */
    size_t bytes;       /**< Its size. */
    bool read_only;     /**< Kernels will only read it, so the backend may protect it. */
    void *read_address; /**< Where kernels read: `address`, unless the backend sets another. */
} lodge_memory;

/** Consecutive bytes of a block. */
typedef struct lodge_run {
    size_t offset; /**< Bytes from the start of the block. */
    size_t bytes;  /**< The run's length. */
} lodge_run;

/** Many runs of one host block, bound for the same offsets of a device block. Each run starts on a
 * multiple of 16 bytes. */
typedef struct lodge_patch {
    void *device;          /**< The start of the block to write. */
    const void *host;      /**< The start of the block to read. */
    bool host_is_pinned;   /**< Whether `host` is from this device's pinned backend. */
    const lodge_run *runs; /**< What to copy. */
    size_t run_count;      /**< The number of `runs`. */
} lodge_patch;

/** What a backend of your own does; `lodge_backend_extensions` has more. A host backend needs the
 * first two only, and a device needs all that are not marked optional. `stream` and `event` are the
 * backend's own handles, and work on a stream runs in order. Every function may be called from
 * several threads at once. */
typedef struct lodge_backend_operations {
    /** Sets `memory->address` to `memory->bytes` bytes, aligned to `LODGE_BLOCK_ALIGNMENT`. */
    lodge_status (*allocate)(void *context, lodge_memory *memory, void *stream);
    /** Takes memory back. It may be reused once the work already on `stream` is done. */
    void (*release)(void *context, lodge_memory memory, void *stream);

    /** Queues a copy to, from or within the device. */
    lodge_status (*copy)(void *context, void *target, const void *from, size_t bytes, void *stream);
    /** Queues the setting of `bytes` bytes to `value`. */
    lodge_status (*fill)(void *context, void *target, unsigned char value, size_t bytes,
                         void *stream);
    /** Makes a stream that does not synchronise with the default one, whose handle is null. */
    lodge_status (*create_stream)(void *context, void **stream);
    /** Ends a stream. Work still queued on it completes. */
    void (*destroy_stream)(void *context, void *stream);
    /** Blocks until the stream's work is done. */
    lodge_status (*wait_for_stream)(void *context, void *stream);
    /** Makes an event at the stream's present end. */
    lodge_status (*record_event)(void *context, void **event, void *stream);
    /** Blocks until the event is done. */
    lodge_status (*wait_for_event)(void *context, void *event);
    /** Makes later work on `stream` follow the event, without blocking. */
    lodge_status (*order_after_event)(void *context, void *event, void *stream);
    /** Says whether the event is done, without blocking. */
    bool (*event_is_done)(void *context, void *event);
    /** Ends an event, done or not. */
    void (*release_event)(void *context, void *event);

    /** Optional: something quicker than one copy per run. */
    lodge_status (*patch)(void *context, const lodge_patch *patch, void *stream);
    /** Optional: whether `stream` is being captured into a graph. */
    bool (*is_capturing)(void *context, void *stream);
    /** Optional: tells a sanitizer to report a touch of the gap after each run, until the memory is
     * released. */
    void (*guard)(void *context, lodge_memory memory, const lodge_run *runs, size_t run_count);
    /** Optional: gives cached memory back to the system. */
    void (*trim)(void *context);
    /** Optional: called once, when the last user of the backend is gone. */
    void (*close)(void *context);
} lodge_backend_operations;

/** Where a backend's memory is. */
typedef enum lodge_memory_kind {
    LODGE_PAGEABLE_MEMORY, /**< On the host, as from `malloc`. */
    LODGE_PINNED_MEMORY,   /**< On the host, locked so that a device copies it at full speed. */
    LODGE_DEVICE_MEMORY    /**< On a device, out of the host's reach. */
} lodge_memory_kind;

/** What `lodge_backend_open` needs. */
typedef struct lodge_backend_definition {
    const char *name;                           /**< For messages. It must outlive the backend. */
    const lodge_backend_operations *operations; /**< These must outlive the backend too. */
    void *context;                              /**< The first argument of each operation. */
    lodge_memory_kind kind;                     /**< Where its memory is. */
    lodge_backend *pinned;                      /**< Optional: a device's pinned host memory. */
} lodge_backend_definition;

/** Counts since the backend was opened. */
typedef struct lodge_backend_statistics {
    size_t allocations;  /**< Allocations made, released or not. */
    size_t bytes_in_use; /**< Bytes allocated, and not yet released. */
    size_t copies;       /**< Copies queued. A staged transfer counts as one. */
    size_t bytes_copied; /**< Bytes in those copies. */
} lodge_backend_statistics;

/** Gives the default host backend: jemalloc's if there is one, and otherwise libc's. The built-in
 * backends live as long as the process, and need no closing. */
LODGE_API lodge_backend *lodge_host_backend(void);

/** Gives the backend over jemalloc. It is null in a build without jemalloc, and when Lodge is
 * loaded by `dlopen` into a program that has no jemalloc of its own. */
LODGE_API lodge_backend *lodge_jemalloc_backend(void);

/** Gives the backend over the C library's heap. */
LODGE_API lodge_backend *lodge_libc_backend(void);

/** Opens a backend over the user's operations. The caller closes it. It fails, and sets `*backend`
 * to null, if the definition lacks a name or an operation that its kind needs. */
LODGE_API lodge_status lodge_backend_open(lodge_backend **backend,
                                          lodge_backend_definition definition);

/** Takes one more reference, to be closed in its turn, and gives `backend`, which may be null. */
LODGE_API lodge_backend *lodge_backend_retain(lodge_backend *backend);

/** Drops the caller's reference; null is ignored. Arenas, owners and created streams hold their
 * own, so the order of closing does not matter. Dropping the last one may wait for the device. */
LODGE_API void lodge_backend_close(lodge_backend *backend);

/** Gives what `backend` was opened with, borrowed from it. */
LODGE_API const lodge_backend_definition *lodge_backend_describe(const lodge_backend *backend);

/** Gives a device's pinned host memory, borrowed from it, or null if it has none. A group that is
 * created with it, in `lodge_options`, is mirrored at the link's full speed. */
LODGE_API lodge_backend *lodge_pinned_backend(const lodge_backend *device);

/** Gives a snapshot of the counts. Does not block. */
LODGE_API lodge_backend_statistics lodge_backend_measure(const lodge_backend *backend);

/** Returns cached, unused memory to the system, what was only just released too. May wait for the
 * device. */
LODGE_API void lodge_backend_trim(lodge_backend *backend);

LODGE_END_C

#endif
