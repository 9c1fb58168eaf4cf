/* Memory that the ranks of a node share: a file in a memory-backed folder, which each maps.
 *
 * MPI's own shared windows are made the same way, but will not do. Freeing one waits for every
 * rank, and Open MPI leaves the others waiting if one rank fails while a window is made. */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Reads `errno`. */
static lodge_status file_failure(const char *action, const char *path) {
    const int cause = errno;
    char text[128];
    return lodge_fail(cause == ENOSPC ? LODGE_ERROR_OUT_OF_MEMORY : LODGE_ERROR_SYSTEM,
                      "cannot %s a shared window: %s: %s", action,
                      strerror_r(cause, text, sizeof text), path);
}

/* The path is absolute, since ranks may work in different folders. The file has no pages yet, so
 * a job that is killed before the path is removed leaves no memory behind. */
static lodge_status create_file(int *file, char path[PATH_MAX], size_t bytes, const char *folder) {
    static const char pattern[] = "/lodge-window-XXXXXX";
    LODGE_TRY(room_check(bytes, folder));
    if (!realpath(folder, path))
        return file_failure("make", folder);
    const size_t length = strlen(path);
    (void)snprintf(path + length, PATH_MAX - length, "%s", pattern); /* mkostemp refuses a stump */
    *file = mkostemp(path, O_CLOEXEC);
    return *file >= 0 && ftruncate(*file, (off_t)bytes) == 0 ? lodge_ok()
                                                             : file_failure("make", folder);
}

static lodge_status open_file(int *file, const char *path) {
    *file = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    return *file >= 0 ? lodge_ok() : file_failure("open", path);
}

static lodge_status map_file(struct window *window, int file, size_t bytes) {
    void *address = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (address == MAP_FAILED)
        return errno != ENOMEM
                   ? file_failure("map", "its folder must allow that")
                   : lodge_fail(LODGE_ERROR_OUT_OF_MEMORY,
                                "no address space for a shared window of %zu bytes", bytes);
    *window = (struct window){address, bytes};
    return lodge_ok();
}

lodge_status window_open(struct window *window, size_t bytes, const char *folder, MPI_Comm team) {
    const bool is_leader = team_rank(team) == 0;
    char path[PATH_MAX] = "";
    int file = -1;
    lodge_status status =
        is_leader ? create_file(&file, path, bytes, folder ? folder : "/dev/shm") : lodge_ok();

    /* An empty path tells the others that the leader has failed, and has the status that says why.
     */
    if (file < 0)
        path[0] = '\0';
    lodge_keep_first_failure(&status, team_status(MPI_Bcast(path, sizeof path, MPI_CHAR, 0, team),
                                                  "name a shared window"));
    if (!is_leader && path[0] && status.code == LODGE_OK)
        status = open_file(&file, path);
    lodge_keep_first_failure(&status, team_status(MPI_Barrier(team), "open a shared window"));
    if (file < 0)
        return status;

    if (is_leader)
        unlink(path);
    if (status.code == LODGE_OK)
        status = map_file(window, file, bytes);
    close(file);
    return is_leader && status.code == LODGE_OK ? room_commit(window->address, bytes) : status;
}

void window_close(struct window *window) {
    if (window->address)
        munmap(window->address, window->bytes);
    *window = (struct window){0};
}
