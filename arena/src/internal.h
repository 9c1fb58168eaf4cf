/* What the arena's source files share, and users do not see. */
#ifndef LODGE_ARENA_INTERNAL_H
#define LODGE_ARENA_INTERNAL_H

#include <lodge/arena/guard.h>

#include <pthread.h>
#include <stdatomic.h>

/* How a device tells its sanitizer of an arena's allocations; both may be null. The `guard`
 * operation would have to list all of a chunk's allocations again for each new one. */
struct arena_guards {
    void (*forbid)(void *context, lodge_memory chunk, size_t offset); /* from there to its end */
    void (*allow)(void *context, lodge_memory chunk, lodge_run run);
};

struct lodge_backend {
    lodge_backend_definition definition;
    bool is_built_in; /* static, so its references are not counted */
    atomic_size_t references, allocations, bytes_in_use, copies, bytes_copied;
    struct arena_guards arena_guards;
    pthread_mutex_t witness_lock;
    struct witness_slab *witness_slabs;
};

static inline bool is_device(const lodge_backend *backend) {
    return backend->definition.kind == LODGE_DEVICE_MEMORY;
}

static inline const lodge_backend_operations *operations_of(const lodge_backend *backend) {
    return backend->definition.operations;
}

/* Calls one of a backend's operations, with its context first. */
#define CALL(backend, operation, ...) \
    operations_of(backend)->operation((backend)->definition.context, __VA_ARGS__)

void count_copy(lodge_backend *backend, size_t bytes);
void release_witnesses(lodge_backend *backend);

/* For ASan and valgrind, in a checked build. */
void forbid_host_bytes(const void *address, size_t bytes);
void allow_host_bytes(const void *address, size_t bytes);
void guard_host_memory(lodge_memory memory, const lodge_run *runs, size_t run_count);

#endif
