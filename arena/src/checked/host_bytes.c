#include "host_bytes.h"

#if LODGE_CHECKED

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_NOACCESS(address, bytes) 0
#define VALGRIND_MAKE_MEM_DEFINED(address, bytes) 0
#endif

/* Weak, so that a program built with ASan gets guards from a library built without it. */
// NOLINTBEGIN(clang-diagnostic-reserved-identifier)
__attribute__((weak)) void __asan_poison_memory_region(const volatile void *address, size_t bytes);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *address,
                                                         size_t bytes);
// NOLINTEND(clang-diagnostic-reserved-identifier)

void host_bytes_forbid(const void *address, size_t bytes) {
    if (__asan_poison_memory_region)
        __asan_poison_memory_region(address, bytes);
    (void)VALGRIND_MAKE_MEM_NOACCESS(address, bytes);
}

void host_bytes_allow(const void *address, size_t bytes) {
    if (__asan_unpoison_memory_region)
        __asan_unpoison_memory_region(address, bytes);
    (void)VALGRIND_MAKE_MEM_DEFINED(address, bytes);
}
#else
void host_bytes_forbid(const void *address, size_t bytes) { (void)address, (void)bytes; }
void host_bytes_allow(const void *address, size_t bytes) { (void)address, (void)bytes; }
#endif

void host_bytes_forbid_gap(lodge_memory memory, lodge_run run) {
    const size_t end = run.offset + run.bytes;
    const size_t gap_end = lodge_align_up(end + LODGE_GUARD_BYTES, LODGE_BLOCK_ALIGNMENT);
    host_bytes_forbid((char *)memory.address + end, lodge_smaller(gap_end, memory.bytes) - end);
}
