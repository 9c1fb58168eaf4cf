/* How much memory a process holds, by Linux's own account. */
#ifndef REACTOR_MPI_MEMORY_H
#define REACTOR_MPI_MEMORY_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In bytes, the figure on a line such as "Pss: 120 kB"; 0 if there is none. */
static inline size_t read_kilobytes(const char *path, const char *label) {
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    size_t bytes = 0;
    for (char line[256]; fgets(line, sizeof line, file);)
        if (strncmp(line, label, strlen(label)) == 0)
            bytes = strtoull(line + strlen(label), NULL, 10) * 1024;
    (void)fclose(file);
    return bytes;
}

/* A page that n processes map counts 1/n for each, so the sum over ranks is what the job holds. */
static inline size_t proportional_memory(void) {
    return read_kilobytes("/proc/self/smaps_rollup", "Pss:");
}

#endif
