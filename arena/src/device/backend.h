/* The inside of a backend object, which all of the arena's source files share. */
#ifndef LODGE_ARENA_SRC_DEVICE_BACKEND_H
#define LODGE_ARENA_SRC_DEVICE_BACKEND_H

#include <lodge/arena/device.h>
#include <lodge/arena/memory.h>

#include <pthread.h>
#include <stdatomic.h>

/* Memory that witnesses are cut from; checked/witness.c says what those are. */
typedef struct witness_slab {
    lodge_memory memory;
    size_t used;
    uint64_t epoch;
    struct witness_slab *next;
} witness_slab;

struct lodge_backend {
    lodge_backend_definition definition;
    lodge_backend_extensions extensions;
    /* Optional: `copy`, for a source that is known to be host memory and is likely pageable. */
    lodge_status (*upload)(void *context, void *to, const void *from, size_t bytes, void *stream);
    /* Optional: tells a memory checker that device memory has been written. It may block. */
    void (*note_written)(void *context, const void *address, size_t bytes);
    bool is_built_in; /* static, so its references are not counted */
    atomic_size_t references, allocations, bytes_in_use, copies, bytes_copied;
    pthread_mutex_t lock; /* covers the two lists */
    witness_slab *witness_slabs;
    struct created_stream *created_streams;
};

static inline bool backend_is_device(const lodge_backend *backend) {
    return backend->definition.kind == LODGE_DEVICE_MEMORY;
}

static inline const lodge_backend_operations *backend_operations(const lodge_backend *backend) {
    return backend->definition.operations;
}

/* Call one of a backend's operations or extensions, with its context first. */
#define BACKEND_CALL(backend, operation, ...) \
    backend_operations(backend)->operation((backend)->definition.context, __VA_ARGS__)
#define BACKEND_CALL_EXTENSION(backend, extension, ...) \
    (backend)->extensions.extension((backend)->definition.context, __VA_ARGS__)

/* An epoch is the time between two resets of a device, counted from 0. What was made in an earlier
 * one is gone. */
static inline uint64_t backend_epoch(const lodge_backend *backend) {
    return backend->extensions.count_resets
               ? backend->extensions.count_resets(backend->definition.context)
               : 0;
}

/* The failure of a launch whose kernel has no form for the backend called `name`. */
static inline lodge_status backend_has_no_kernel(const char *name) {
    return lodge_fail(LODGE_ERROR_UNAVAILABLE, "Lodge has no kernels for %s", name);
}

static inline void backend_count_copy(lodge_backend *backend, size_t bytes) {
    atomic_fetch_add_explicit(&backend->copies, 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&backend->bytes_copied, bytes, memory_order_relaxed);
}

#endif
