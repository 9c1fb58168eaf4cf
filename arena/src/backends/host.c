/* The host backend on libc's heap. */
#include "host.h"

#include <lodge/arena/detail/host_pages.h>

#include <stdlib.h>
#include <sys/mman.h>

enum {
    /* Smaller allocations are often only partly used, and a huge page would be much of them. */
    MOST_BYTES_WITHOUT_HUGE_PAGES = 7 << 20
};

/* Filling a large table costs more in page faults than in stores, so ask for huge pages. */
lodge_status lodge_host_accept_allocation(lodge_memory *memory, void *address) {
    if (!address)
        return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY, "out of host memory for %zu bytes",
                          memory->bytes);
    const size_t skipped =
        lodge_align_up((uintptr_t)address, HOST_HUGE_PAGE_BYTES) - (uintptr_t)address;
    if (memory->bytes > MOST_BYTES_WITHOUT_HUGE_PAGES)
        (void)madvise((char *)address + skipped,
                      (memory->bytes - skipped) / HOST_HUGE_PAGE_BYTES * HOST_HUGE_PAGE_BYTES,
                      MADV_HUGEPAGE);
    memory->address = address;
    return lodge_ok();
}

static lodge_status allocate_from_libc(void *context, lodge_memory *memory, void *stream) {
    (void)context, (void)stream;
    return lodge_host_accept_allocation(
        memory,
        aligned_alloc(LODGE_BLOCK_ALIGNMENT, lodge_align_up(memory->bytes, LODGE_BLOCK_ALIGNMENT)));
}

static void release_to_libc(void *context, lodge_memory memory, void *stream) {
    (void)context, (void)stream;
    free(memory.address);
}

lodge_backend *lodge_libc_backend(void) {
    static const lodge_backend_operations operations = {.allocate = allocate_from_libc,
                                                        .release = release_to_libc};
    static lodge_backend backend = LODGE_BUILT_IN_BACKEND("libc", &operations);
    return &backend;
}
