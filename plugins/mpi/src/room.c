/* Finds a lack of memory before MPI does. When one rank fails inside MPI_Win_allocate_shared, Open
 * MPI leaves the others waiting; and a window that was granted may have no pages behind it. */
#include "internal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23 /* Linux 5.14; older kernels refuse it, which does no harm */
#endif

static lodge_status no_room(size_t bytes, const char *place, size_t room) {
    if (bytes <= room)
        return lodge_ok();
    return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY,
                      "a shared window needs %zu bytes, but %s has room for %zu", bytes, place,
                      room);
}

/* Here and below, what cannot be found out is taken to be no limit. */
static size_t available_memory(void) {
    static const char label[] = "MemAvailable:";
    FILE *facts = fopen("/proc/meminfo", "re");
    if (!facts)
        return SIZE_MAX;
    size_t bytes = SIZE_MAX;
    for (char line[128]; fgets(line, sizeof line, facts);)
        if (strncmp(line, label, sizeof label - 1) == 0)
            bytes = strtoull(line + sizeof label - 1, NULL, 10) * 1024;
    (void)fclose(facts);
    return bytes;
}

static size_t free_space(const char *folder) {
    struct statvfs facts;
    return statvfs(folder, &facts) == 0 && facts.f_blocks ? facts.f_bavail * facts.f_frsize
                                                          : SIZE_MAX;
}

static size_t largest_file(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

lodge_status check_room(size_t bytes, bool is_leader, const char *window_folder) {
    bytes += bytes / 16 + (1 << 20); /* MPI adds its own records, and wants 5% to spare */
    void *trial = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (trial == MAP_FAILED)
        return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY,
                          "no address space for a shared window of %zu bytes", bytes);
    munmap(trial, bytes);
    if (!is_leader)
        return lodge_ok();
    const char *folder = window_folder ? window_folder : "/dev/shm";
    LODGE_TRY(no_room(bytes, "the node's memory", available_memory()));
    LODGE_TRY(no_room(bytes, folder, free_space(folder)));
    return no_room(bytes, "the limit on file size", largest_file());
}

/* A page that cannot be had is an error here, where a write would raise SIGBUS. */
lodge_status commit_pages(void *address, size_t bytes) {
    const size_t lead = (uintptr_t)address % (size_t)sysconf(_SC_PAGESIZE);
    if (madvise((char *)address - lead, bytes + lead, MADV_POPULATE_WRITE) != 0 &&
        (errno == EFAULT || errno == ENOMEM))
        return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY, "no pages for a shared window of %zu bytes",
                          bytes);
    return lodge_ok();
}
