/* A backend is a run-time table of memory operations for one memory space: the host's heap, pinned
 * memory, one GPU, a simulated one, or the user's own. Any thread may use any backend. */
#ifndef LODGE_ARENA_BACKEND_H
#define LODGE_ARENA_BACKEND_H

#include "status.h"

LODGE_BEGIN_C

enum {
    LODGE_BLOCK_ALIGNMENT = 128, /* bytes: of every allocation and every collection */
    LODGE_GUARD_BYTES = 32       /* the least gap after a collection */
};

/* The most that one allocation may hold: 256 TiB, so that sums of sizes cannot wrap. */
#define LODGE_MAX_BYTES ((size_t)1 << 48)

typedef struct lodge_backend lodge_backend;

typedef struct lodge_memory {
    void *address;
    size_t bytes;
    bool read_only;     /* kernels will only read it, so the backend may protect it */
    void *read_address; /* where kernels read: `address`, unless the backend sets another */
} lodge_memory;

typedef struct lodge_run {
    size_t offset, bytes;
} lodge_run;

/* Many runs of one host block, bound for the same offsets of a device block. Each run starts on a
 * multiple of 16 bytes. */
typedef struct lodge_patch {
    void *device;
    const void *host;
    bool host_is_pinned;
    const lodge_run *runs;
    size_t run_count;
} lodge_patch;

/* What a backend does; device.h has more. A host backend needs the first two only; a device backend
 * needs all that are not marked optional. `stream` and `event` are the backend's own handles, and
 * work on a stream runs in order. Every function may be called from several threads at once. */
typedef struct lodge_backend_operations {
    /* Sets `memory->address` to `memory->bytes` bytes, aligned to LODGE_BLOCK_ALIGNMENT. */
    lodge_status (*allocate)(void *context, lodge_memory *memory, void *stream);
    /* The memory may be reused once the work already on `stream` is done. */
    void (*release)(void *context, lodge_memory memory, void *stream);

    lodge_status (*copy)(void *context, void *target, const void *from, size_t bytes, void *stream);
    lodge_status (*fill)(void *context, void *target, unsigned char value, size_t bytes,
                         void *stream);
    lodge_status (*create_stream)(void *context, void **stream);
    void (*destroy_stream)(void *context, void *stream);
    lodge_status (*wait_for_stream)(void *context, void *stream);
    lodge_status (*record_event)(void *context, void **event, void *stream);
    lodge_status (*wait_for_event)(void *context, void *event);
    lodge_status (*order_after_event)(void *context, void *event, void *stream);
    bool (*event_is_done)(void *context, void *event);
    void (*release_event)(void *context, void *event);

    /* Optional: something quicker than one copy per run. */
    lodge_status (*patch)(void *context, const lodge_patch *patch, void *stream);
    /* Optional: whether `stream` is being captured into a graph. */
    bool (*is_capturing)(void *context, void *stream);
    /* Optional: tells a sanitizer that only `runs` may be touched, until the memory is released. */
    void (*guard)(void *context, lodge_memory memory, const lodge_run *runs, size_t run_count);
    /* Optional: gives cached memory back to the system. */
    void (*trim)(void *context);
    /* Optional: called once, when the last user of the backend is gone. */
    void (*close)(void *context);
} lodge_backend_operations;

typedef enum lodge_memory_kind {
    LODGE_PAGEABLE_MEMORY,
    LODGE_PINNED_MEMORY,
    LODGE_DEVICE_MEMORY
} lodge_memory_kind;

typedef struct lodge_backend_definition {
    const char *name; /* this and `operations` must outlive the backend */
    const lodge_backend_operations *operations;
    void *context;
    lodge_memory_kind kind;
    lodge_backend *pinned; /* optional, for a device: host memory that it copies at full speed */
} lodge_backend_definition;

/* Counts since the backend was opened. */
typedef struct lodge_backend_statistics {
    size_t allocations, bytes_in_use, copies, bytes_copied;
} lodge_backend_statistics;

/* The built-in host backends, which live as long as the process and need no closing. The default
 * is jemalloc's. It is libc's where `lodge_jemalloc_backend` gives null: in a build without
 * jemalloc, and when Lodge is loaded by `dlopen` into a program that has no jemalloc of its own. */
LODGE_API lodge_backend *lodge_host_backend(void);
LODGE_API lodge_backend *lodge_jemalloc_backend(void);
LODGE_API lodge_backend *lodge_libc_backend(void);

/* Opens a backend over the user's operations. The caller closes it. */
LODGE_API lodge_status lodge_backend_open(lodge_backend **backend,
                                          lodge_backend_definition definition);

/* Takes one more reference, to be closed in its turn, and returns `backend`. */
LODGE_API lodge_backend *lodge_backend_retain(lodge_backend *backend);

/* Drops the caller's reference; null is ignored. Arenas, owners and created streams hold their own,
 * so the order of closing does not matter. Dropping the last one may wait for the device. */
LODGE_API void lodge_backend_close(lodge_backend *backend);

/* What `backend` was opened with; borrowed from it. */
LODGE_API const lodge_backend_definition *lodge_backend_describe(const lodge_backend *backend);

/* A device's pinned host memory, borrowed from it; null if it has none. */
LODGE_API lodge_backend *lodge_pinned_backend(const lodge_backend *device);

/* A snapshot of the counts. Does not block. */
LODGE_API lodge_backend_statistics lodge_backend_measure(const lodge_backend *backend);

/* Returns cached, unused memory to the system, what was only just released too. May wait for the
 * device. */
LODGE_API void lodge_backend_trim(lodge_backend *backend);

LODGE_END_C

#endif
