/* The host backend on jemalloc, and the choice of the default host backend.
 *
 * The library does not link jemalloc: cmake/Jemalloc.cmake says why. It refers weakly to two
 * copies, so the dynamic linker has found whichever are there before any call is made. One is the
 * program's own, if it has one. The other is Lodge's private copy. */
#include "host.h"

#if LODGE_WITH_JEMALLOC
#include "jemalloc/private_copy.h"

#include <lodge/arena/detail/host_pages.h>

#include <jemalloc/jemalloc.h>

#define MAY_BE_ABSENT(function) extern __typeof__(function) function __attribute__((weak))

/* NOLINTBEGIN(readability-redundant-declaration) */
MAY_BE_ABSENT(mallocx);
MAY_BE_ABSENT(dallocx); /* not sdallocx, which tcmalloc defines too */
MAY_BE_ABSENT(lodge_jemalloc_mallocx_);
MAY_BE_ABSENT(lodge_jemalloc_sdallocx_);
/* NOLINTEND(readability-redundant-declaration) */

static bool program_has_jemalloc(void) { return mallocx && dallocx; }

/* The private copy serves nobody else, so its first allocation runs cold, and takes as long as
 * filling several pages. Most programs build one group, and this place spares them that. It holds
 * one allocation at a time. Its pages cost nothing until they are touched. */
HOST_LARGE_ZEROED char first_host_place[1 << 20];
static atomic_bool is_first_host_place_taken;

/* A small allocation is not put there, where it would keep a later group out. */
static void *allocate_privately(size_t bytes, int flags) {
    const bool fits = bytes <= sizeof first_host_place && bytes >= sizeof first_host_place / 16;
    return fits && !atomic_exchange(&is_first_host_place_taken, true)
               ? first_host_place
               : lodge_jemalloc_mallocx_(bytes, flags);
}

static lodge_status allocate_from_jemalloc(void *context, lodge_memory *memory, void *stream) {
    (void)context, (void)stream;
    const int flags = MALLOCX_ALIGN(LODGE_BLOCK_ALIGNMENT);
    void *address = program_has_jemalloc() ? mallocx(memory->bytes, flags)
                                           : allocate_privately(memory->bytes, flags);
    return lodge_host_accept_allocation(memory, address);
}

static void release_to_jemalloc(void *context, lodge_memory memory, void *stream) {
    (void)context, (void)stream;
    const int flags = MALLOCX_ALIGN(LODGE_BLOCK_ALIGNMENT);
    if (program_has_jemalloc())
        dallocx(memory.address, flags);
    else if (memory.address == first_host_place)
        is_first_host_place_taken = false;
    else
        lodge_jemalloc_sdallocx_(memory.address, memory.bytes, flags);
}
#endif

lodge_backend *lodge_jemalloc_backend(void) {
#if LODGE_WITH_JEMALLOC
    static const lodge_backend_operations operations = {.allocate = allocate_from_jemalloc,
                                                        .release = release_to_jemalloc};
    static lodge_backend backend = LODGE_BUILT_IN_BACKEND("jemalloc", &operations);
    if (lodge_jemalloc_mallocx_ || program_has_jemalloc())
        return &backend;
#endif
    return NULL;
}

lodge_backend *lodge_host_backend(void) {
    lodge_backend *jemalloc = lodge_jemalloc_backend();
    return jemalloc ? jemalloc : lodge_libc_backend();
}
