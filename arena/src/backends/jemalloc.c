/* The host backend on jemalloc, through its own entry points. */
#include "host.h"

#if LODGE_WITH_JEMALLOC
#include <jemalloc/jemalloc.h>

static lodge_status allocate_from_jemalloc(void *context, lodge_memory *memory, void *stream) {
    (void)context, (void)stream;
    return lodge_host_accept_allocation(
        memory, mallocx(memory->bytes, MALLOCX_ALIGN(LODGE_BLOCK_ALIGNMENT)));
}

static void release_to_jemalloc(void *context, lodge_memory memory, void *stream) {
    (void)context, (void)stream;
    sdallocx(memory.address, memory.bytes, MALLOCX_ALIGN(LODGE_BLOCK_ALIGNMENT));
}
#endif

lodge_backend *lodge_jemalloc_backend(void) {
#if LODGE_WITH_JEMALLOC
    static const lodge_backend_operations operations = {.allocate = allocate_from_jemalloc,
                                                        .release = release_to_jemalloc};
    static lodge_backend backend = LODGE_BUILT_IN_BACKEND("jemalloc", &operations);
    return &backend;
#else
    return NULL;
#endif
}

lodge_backend *lodge_host_backend(void) {
    lodge_backend *jemalloc = lodge_jemalloc_backend();
    return jemalloc ? jemalloc : lodge_libc_backend();
}
