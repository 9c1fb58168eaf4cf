/* Tells ASan and valgrind which bytes of host memory may be touched. In a release build these do
 * nothing. */
#ifndef LODGE_ARENA_SRC_CHECKED_HOST_BYTES_H
#define LODGE_ARENA_SRC_CHECKED_HOST_BYTES_H

#include <lodge/arena/memory.h>

void host_bytes_forbid(const void *address, size_t bytes);
void host_bytes_allow(const void *address, size_t bytes);

/* Forbids the guard zone that follows `run` in `memory`. */
void host_bytes_forbid_gap(lodge_memory memory, lodge_run run);

#endif
