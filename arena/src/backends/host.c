/* The built-in host backends: libc's heap, and jemalloc's through its own entry points, which
 * leaves the program's `malloc` alone. */
#include "../internal.h"

#include <stdlib.h>
#include <sys/mman.h>

#if LODGE_WITH_JEMALLOC
#include <jemalloc/jemalloc.h>
#endif

enum {
    HUGE_PAGE_BYTES = 2 << 20
};

/* Filling a large table costs more in page faults than in stores, so ask for huge pages. */
static lodge_status accept(lodge_memory *memory, void *address) {
    if (!address)
        return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY, "out of host memory for %zu bytes",
                          memory->bytes);
    const size_t skipped = lodge_align_up((uintptr_t)address, HUGE_PAGE_BYTES) - (uintptr_t)address;
    if (memory->bytes >= skipped + HUGE_PAGE_BYTES)
        (void)madvise((char *)address + skipped,
                      (memory->bytes - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    memory->address = address;
    return lodge_ok();
}

static lodge_status allocate_from_libc(void *context, lodge_memory *memory, void *stream) {
    (void)context, (void)stream;
    return accept(memory, aligned_alloc(LODGE_BLOCK_ALIGNMENT,
                                        lodge_align_up(memory->bytes, LODGE_BLOCK_ALIGNMENT)));
}

static void release_to_libc(void *context, lodge_memory memory, void *stream) {
    (void)context, (void)stream;
    free(memory.address);
}

#define BUILT_IN_BACKEND(backend_name, backend_operations)                          \
    {                                                                               \
        .definition = {.name = (backend_name), .operations = (backend_operations)}, \
        .is_built_in = true, .witness_lock = PTHREAD_MUTEX_INITIALIZER              \
    }

lodge_backend *lodge_libc_backend(void) {
    static const lodge_backend_operations operations = {.allocate = allocate_from_libc,
                                                        .release = release_to_libc};
    static lodge_backend backend = BUILT_IN_BACKEND("libc", &operations);
    return &backend;
}

#if LODGE_WITH_JEMALLOC
static lodge_status allocate_from_jemalloc(void *context, lodge_memory *memory, void *stream) {
    (void)context, (void)stream;
    return accept(memory, mallocx(memory->bytes, MALLOCX_ALIGN(LODGE_BLOCK_ALIGNMENT)));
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
    static lodge_backend backend = BUILT_IN_BACKEND("jemalloc", &operations);
    return &backend;
#else
    return NULL;
#endif
}

lodge_backend *lodge_host_backend(void) {
    return LODGE_WITH_JEMALLOC ? lodge_jemalloc_backend() : lodge_libc_backend();
}
