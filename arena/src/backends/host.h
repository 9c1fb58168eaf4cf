/* What the built-in host backends share. */
#ifndef LODGE_ARENA_BACKENDS_HOST_H
#define LODGE_ARENA_BACKENDS_HOST_H

#include "../device/backend.h"

/* Completes an allocation of `memory->bytes` with what a heap returned, which may be null. */
lodge_status lodge_host_accept_allocation(lodge_memory *memory, void *address);

#define LODGE_BUILT_IN_BACKEND(backend_name, backend_operations)                    \
    {                                                                               \
        .definition = {.name = (backend_name), .operations = (backend_operations)}, \
        .is_built_in = true, .lock = PTHREAD_MUTEX_INITIALIZER                      \
    }

#endif
