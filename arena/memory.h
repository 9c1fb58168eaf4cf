/** @file
 * Untyped allocations and copies, ordered on a stream. The stream must have a backend. */
#ifndef LODGE_ARENA_MEMORY_H
#define LODGE_ARENA_MEMORY_H

#include "stream.h"

LODGE_BEGIN_C

/** Pageable transfers of at least this many bytes, 48 MiB, go through pinned buffers on several
 * threads. */
#ifndef LODGE_STAGING_THRESHOLD /* fixed when the library is compiled */
#define LODGE_STAGING_THRESHOLD ((size_t)48 << 20)
#endif

/** Allocates `bytes`, uninitialised and aligned to `LODGE_BLOCK_ALIGNMENT`, for use in the stream's
 * order. `read_only` promises that no kernel writes them. The caller releases them. It fails past
 * `LODGE_MAX_BYTES` and during graph capture, and zeroes `*memory` on any failure. */
LODGE_API lodge_status lodge_memory_allocate(lodge_memory *memory, size_t bytes, bool read_only,
                                             lodge_stream stream);

/** Releases `memory` after the work now on `stream`; zeroed memory is ignored. If the stream is
 * being captured, the graph may use the memory at any time, so it is held until the backend
 * closes. */
LODGE_API void lodge_memory_release(lodge_memory memory, lodge_stream stream);

/** Queues a copy to, from or within the stream's device. `from` must stay untouched until the
 * stream has passed the copy. With pageable memory the driver may block. */
LODGE_API lodge_status lodge_memory_copy(void *target, const void *from, size_t bytes,
                                         lodge_stream stream);

/** Queues the setting of `bytes` bytes to `value`. Does not block. */
LODGE_API lodge_status lodge_memory_fill(void *target, unsigned char value, size_t bytes,
                                         lodge_stream stream);

/** Copies from pageable host memory to a device. Below `LODGE_STAGING_THRESHOLD` this is
 * `lodge_memory_copy`. From there up it blocks until the stream and the copy are done, and fails
 * during graph capture. */
LODGE_API lodge_status lodge_memory_upload(void *device, const void *host, size_t bytes,
                                           lodge_stream stream);

/** As `lodge_memory_upload`, in the other direction. */
LODGE_API lodge_status lodge_memory_download(void *host, const void *device, size_t bytes,
                                             lodge_stream stream);

/** Queues every run of `patch` by the cheapest means. The list of runs is free again on return. It
 * fails during graph capture. */
LODGE_API lodge_status lodge_memory_patch(const lodge_patch *patch, lodge_stream stream);

/** Gives `value` rounded up to a multiple of `alignment`, which is a power of two. */
static inline size_t lodge_align_up(size_t value, size_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

/** Gives the smaller of two sizes. */
static inline size_t lodge_smaller(size_t left, size_t right) {
    return left < right ? left : right;
}

/** Gives the larger of two sizes. */
static inline size_t lodge_larger(size_t left, size_t right) { return left > right ? left : right; }

LODGE_END_C

#endif
