/* Finds a lack of memory while it can still be an error. A file in memory may be given a size that
 * has no pages behind it, and writing to it would then end the process. */
#include "internal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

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

lodge_status room_check(size_t bytes, const char *folder) {
    LODGE_TRY(no_room(bytes, "the node's memory", available_memory()));
    LODGE_TRY(no_room(bytes, folder, free_space(folder)));
    return no_room(bytes, "the limit on file size", largest_file());
}

/* A page that cannot be had is an error here, where a write would raise SIGBUS. */
lodge_status room_commit(void *address, size_t bytes) {
    if (madvise(address, bytes, MADV_POPULATE_WRITE) != 0 && (errno == EFAULT || errno == ENOMEM))
        return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY, "no pages for a shared window of %zu bytes",
                          bytes);
    return lodge_ok();
}
