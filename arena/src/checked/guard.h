/* How an arena tells a sanitizer of its allocations, on the host or on a device. In a release build
 * these do nothing. */
#ifndef LODGE_ARENA_SRC_CHECKED_GUARD_H
#define LODGE_ARENA_SRC_CHECKED_GUARD_H

#include <lodge/arena/guard.h>

/* Nothing of `chunk` is handed out from `offset` to its end. */
void guard_forbid_from(lodge_memory chunk, size_t offset, const lodge_backend *backend);

/* `run` has been handed out, after all else that is in use in `chunk`. */
void guard_allow(lodge_memory chunk, lodge_run run, const lodge_backend *backend);

#endif
