/** @file
 * A growing bump arena over any backend.
 *
 *     lodge_arena arena = lodge_arena_create(NULL);
 *     double *energies = lodge_arena_new(&arena, double, 1000);
 *     if (!energies)
 *         puts(arena.status.message);
 *     lodge_arena_destroy(&arena);
 *
 * It keeps no header inside its chunks, so they can be device memory. One thread at a time may use
 * an arena. No call blocks, unless the backend's allocation does. */
#ifndef LODGE_ARENA_ARENA_H
#define LODGE_ARENA_ARENA_H

#include "memory.h"

LODGE_BEGIN_C

/** How an arena gets its memory. Zero is the default for each field. */
typedef struct lodge_arena_options {
    lodge_stream stream; /**< Where chunks come from; zero is the default host backend. */
    size_t budget;       /**< The most bytes to hold from the backend; 0 is no limit. */
    size_t chunk_bytes;  /**< The first chunk's size; 0 is 64 KiB. Later chunks double. */
} lodge_arena_options;

/** An arena, from `lodge_arena_create`. Only `status` is for the caller to read. */
typedef struct lodge_arena {
    uintptr_t cursor_, limit_;
    struct lodge_chunk_ *chunk_, *spare_chunks_;
    struct lodge_watch_ *watches_;
    size_t reserved_, peak_;
    size_t budget_, chunk_bytes_;
    /* The stream that it keeps. */
    lodge_backend *backend_;
    void *stream_, *created_stream_;
    uint64_t thread_, epoch_;
    lodge_status status; /**< Why the latest failed allocation failed. */
} lodge_arena;

/** A position to rewind to, from `lodge_arena_save`. */
typedef struct lodge_arena_mark {
    size_t used_;
} lodge_arena_mark;

/** How much memory an arena has. */
typedef struct lodge_arena_statistics {
    size_t used;     /**< Bytes handed out, with padding and the unused ends of full chunks. */
    size_t peak;     /**< The most that `used` has been. */
    size_t reserved; /**< Bytes held from the backend. */
    size_t chunks;   /**< Allocations held from the backend. */
} lodge_arena_statistics;

/** Gives an empty arena; `options` may be null. It allocates nothing yet, so it cannot fail. The
 * caller destroys it, before or after its stream and backend. */
LODGE_API lodge_arena lodge_arena_create(const lodge_arena_options *options);

/** Releases every chunk, which invalidates every allocation, and zeroes the arena. */
LODGE_API void lodge_arena_destroy(lodge_arena *arena);

/** Gives uninitialised bytes, which the arena owns. It fails if `alignment` is no power of two, or
 * if the budget or the backend has no room. It then gives null, with the cause in `arena->status`
 * and the arena otherwise unchanged. */
static inline void *lodge_arena_allocate(lodge_arena *arena, size_t bytes, size_t alignment);

/** As `lodge_arena_allocate`, for `count` items. It also fails if their total size would wrap. */
LODGE_API void *lodge_arena_allocate_array(lodge_arena *arena, size_t count, size_t item_size,
                                           size_t alignment);

/** As `lodge_arena_allocate_array`, but gives a `Type *` with that type's alignment. */
#define lodge_arena_new(arena, Type, count) \
    ((Type *)lodge_arena_allocate_array(arena, count, sizeof(Type), __alignof__(Type)))

/** Gives the arena's present position, for `lodge_arena_rewind`. */
LODGE_API lodge_arena_mark lodge_arena_save(const lodge_arena *arena);

/** Invalidates the allocations and marks made since `mark`, and keeps their chunks for reuse. */
LODGE_API void lodge_arena_rewind(lodge_arena *arena, lodge_arena_mark mark);

/** Invalidates every allocation and mark, and keeps the chunks for reuse. */
LODGE_API void lodge_arena_reset(lodge_arena *arena);

/** Gives the arena's sizes as they are now. */
LODGE_API lodge_arena_statistics lodge_arena_measure(const lodge_arena *arena);

LODGE_API void *lodge_arena_allocate_slowly_(lodge_arena *arena, size_t bytes, size_t alignment);

static inline void *lodge_arena_allocate(lodge_arena *arena, size_t bytes, size_t alignment) {
    const uintptr_t start = lodge_align_up(arena->cursor_, alignment);
    /* One test of the high bits rules out any sum that could wrap. */
    const bool sane = (bytes | alignment) < LODGE_MAX_BYTES && alignment != 0 &&
                      (alignment & (alignment - 1)) == 0;
    if (__builtin_expect(!sane || start + bytes >= arena->limit_ || LODGE_CHECKED, 0))
        return lodge_arena_allocate_slowly_(arena, bytes, alignment);
    arena->cursor_ = start + bytes;
    return (void *)start;
}

LODGE_END_C

#endif
