/** @file
 * What a checked build uses to make mistakes loud. Guard zones are gaps that a sanitizer watches. A
 * witness is a byte that outlives some memory, and says whether that is still valid. In a release
 * build there are neither, and these functions do nothing. */
#ifndef LODGE_ARENA_GUARD_H
#define LODGE_ARENA_GUARD_H

#include "arena.h"

LODGE_BEGIN_C

/** Tells ASan, valgrind or compute-sanitizer to report a touch of the gap after each run. The gaps
 * last until `memory` is released, or guarded again with no runs. */
LODGE_API void lodge_memory_guard(lodge_memory memory, const lodge_run *runs, size_t run_count,
                                  lodge_backend *backend);

/** Gives a byte in the backend's memory space that reads 0 until it is expired. The backend owns it
 * and does not reuse it. It is null in a release build, or if memory is short: views then go
 * unwatched. */
LODGE_API unsigned char *lodge_witness_create(lodge_backend *backend);

/** Sets a witness to `reason`, a `lodge_expiry`, in the stream's order; null is ignored. */
LODGE_API void lodge_witness_expire(unsigned char *witness, unsigned char reason,
                                    lodge_stream stream);

/** Has a host arena expire `witness` with `reason` when it is rewound past this point. */
LODGE_API void lodge_arena_watch(lodge_arena *arena, unsigned char *witness, unsigned char reason);

LODGE_END_C

#endif
