/* Mapping, resizing, populating and discarding pages of host memory. */
#include "host.h"

#include <lodge/arena/detail/host_pages.h>
#include <lodge/arena/guard.h>

#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23 /* from Linux 5.14; older kernels refuse it, which does no harm */
#endif

size_t host_pages_size(void) { return (size_t)getpagesize(); }

bool host_pages_suit(const lodge_backend *backend) { return backend->is_built_in; }

lodge_status host_pages_map(lodge_memory *mapping, size_t bytes, bool wants_huge_pages,
                            lodge_backend *backend) {
    /* Linux aligns a mapping for huge pages only if it is a whole number of them. */
    const bool is_huge = wants_huge_pages && bytes >= HOST_HUGE_PAGE_BYTES;
    const size_t mapped = lodge_align_up(bytes, is_huge ? HOST_HUGE_PAGE_BYTES : host_pages_size());
    lodge_memory_guard(*mapping, NULL, 0, backend);
    void *address =
        mapping->address
            ? mremap(mapping->address, mapping->bytes, mapped, MREMAP_MAYMOVE)
            : mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (address == MAP_FAILED)
        return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY, "out of host memory for %zu bytes", bytes);
    (void)madvise(address, mapped, is_huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);

    atomic_fetch_add_explicit(&backend->allocations, 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&backend->bytes_in_use, mapped - mapping->bytes,
                              memory_order_relaxed);
    *mapping = (lodge_memory){.address = address, .bytes = mapped, .read_address = address};
    return lodge_ok();
}

void host_pages_unmap(lodge_memory mapping, lodge_backend *backend) {
    lodge_memory_guard(mapping, NULL, 0, backend);
    atomic_fetch_sub_explicit(&backend->bytes_in_use, mapping.bytes, memory_order_relaxed);
    (void)munmap(mapping.address, mapping.bytes);
}

void host_pages_populate(void *address, size_t bytes) {
    const size_t page = host_pages_size(), lead = (uintptr_t)address % page;
    if (bytes <= page) /* a fault is as quick */
        return;
    /* Other threads cannot map or unmap memory during a call, so a long range goes in pieces. */
    for (size_t done = 0; done < lead + bytes; done += HOST_HUGE_PAGE_BYTES)
        (void)madvise((char *)address - lead + done,
                      lodge_smaller(lead + bytes - done, HOST_HUGE_PAGE_BYTES),
                      MADV_POPULATE_WRITE);
}

void host_pages_discard(void *address, size_t bytes) {
    const size_t page = host_pages_size();
    const size_t skipped = lodge_align_up((uintptr_t)address, page) - (uintptr_t)address;
    if (bytes >= skipped + page)
        (void)madvise((char *)address + skipped, (bytes - skipped) / page * page, MADV_DONTNEED);
}
