/* The arena's slow path: finding a chunk, and giving chunks back. Chunk records live on the heap,
 * because the chunks themselves may be device memory. */
#include "checked/guard.h"

#include <lodge/arena/detail/kept_stream.h>

#include <stdlib.h>

enum {
    DEFAULT_CHUNK_BYTES = 64 << 10,
    LARGEST_SPARE_BYTES = 64 << 20, /* doubling stops here, which bounds the unused tail */
    /* A checked build leaves a gap after each allocation, and starts each on a byte that ASan can
     * tell from its neighbour. */
    GAP_BYTES = LODGE_CHECKED ? LODGE_GUARD_BYTES : 0,
    LEAST_ALIGNMENT = LODGE_CHECKED ? 8 : 1
};

struct lodge_chunk_ {
    lodge_memory memory;
    size_t used_before; /* bytes in the chunks below this one */
    struct lodge_chunk_ *next;
};

struct lodge_watch_ {
    unsigned char *witness;
    unsigned char reason;
    size_t used; /* bytes, when the watch began */
    struct lodge_watch_ *next;
};

/* Programs compile the size of an arena in, so it holds only the fields of a kept stream that it
 * needs. */
static kept_stream stream_of(const lodge_arena *arena) {
    return (kept_stream){.given = lodge_stream_on(arena->backend_, arena->stream_),
                         .thread = arena->thread_,
                         .epoch = arena->epoch_,
                         .created = arena->created_stream_};
}

static lodge_stream stream_here(const lodge_arena *arena) {
    const kept_stream stream = stream_of(arena);
    return kept_stream_here(&stream);
}

static bool is_lost(const lodge_arena *arena) {
    const kept_stream stream = stream_of(arena);
    return kept_stream_is_lost(&stream);
}

static uintptr_t start_of(const struct lodge_chunk_ *chunk) {
    return (uintptr_t)chunk->memory.address;
}

static size_t used_bytes(const lodge_arena *arena) {
    return arena->chunk_ ? arena->chunk_->used_before + (arena->cursor_ - start_of(arena->chunk_))
                         : 0;
}

static size_t peak_bytes(const lodge_arena *arena) {
    return lodge_larger(arena->peak_, used_bytes(arena));
}

static void forbid_from(const lodge_arena *arena, lodge_memory chunk, size_t offset) {
    if (LODGE_CHECKED && !is_lost(arena))
        guard_forbid_from(chunk, offset, arena->backend_);
}

static void move_to(lodge_arena *arena, struct lodge_chunk_ *chunk, size_t offset) {
    arena->chunk_ = chunk;
    arena->cursor_ = chunk ? start_of(chunk) + offset : 0;
    arena->limit_ = chunk ? start_of(chunk) + chunk->memory.bytes : 0;
    if (chunk)
        forbid_from(arena, chunk->memory, offset);
}

static void release_spares(lodge_arena *arena) {
    while (arena->spare_chunks_) {
        struct lodge_chunk_ *spare = arena->spare_chunks_;
        arena->spare_chunks_ = spare->next;
        arena->reserved_ -= spare->memory.bytes;
        lodge_memory_release(spare->memory, stream_here(arena));
        free(spare);
    }
}

/* Spares are kept in the order they were used, so a repeated job finds each chunk on top. */
static lodge_status make_spare_fit(lodge_arena *arena, size_t needed) {
    if (arena->spare_chunks_ && arena->spare_chunks_->memory.bytes >= needed)
        return lodge_ok();
    const size_t held =
        arena->chunk_ ? arena->chunk_->used_before + arena->chunk_->memory.bytes : 0;
    const size_t room =
        arena->budget_ ? arena->budget_ - lodge_smaller(held, arena->budget_) : SIZE_MAX;
    if (needed > room)
        return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY,
                          "arena: %zu more bytes would pass the budget of %zu (%zu held)", needed,
                          arena->budget_, held);

    size_t bytes = lodge_smaller(held, LARGEST_SPARE_BYTES);
    bytes = lodge_larger(bytes, arena->chunk_bytes_);
    bytes = lodge_smaller(lodge_larger(bytes, needed), room);
    struct lodge_chunk_ *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return lodge_out_of_host_memory("arena");
    release_spares(arena);
    const lodge_status status =
        lodge_memory_allocate(&fresh->memory, bytes, false, stream_here(arena));
    if (status.code != LODGE_OK) {
        free(fresh);
        return lodge_blame("arena", status);
    }
    arena->reserved_ += fresh->memory.bytes;
    arena->spare_chunks_ = fresh;
    return status;
}

static lodge_status make_room(lodge_arena *arena, size_t bytes, size_t alignment) {
    if (!arena->backend_)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "arena: not created, or already destroyed");
    if (is_lost(arena)) {
        const kept_stream stream = stream_of(arena);
        return lodge_blame("arena", kept_stream_check_ready(&stream, "allocate"));
    }
    if (arena->chunk_ && lodge_align_up(arena->cursor_, alignment) + bytes <= arena->limit_)
        return lodge_ok();
    const size_t padding =
        alignment > LODGE_BLOCK_ALIGNMENT ? alignment - LODGE_BLOCK_ALIGNMENT : 0;
    /* Even an empty allocation needs an address, and its chunk counts against the budget. */
    LODGE_TRY(make_spare_fit(arena, lodge_larger(bytes + padding, 1)));

    struct lodge_chunk_ *next = arena->spare_chunks_;
    arena->spare_chunks_ = next->next;
    next->next = arena->chunk_;
    next->used_before = next->next ? next->next->used_before + next->next->memory.bytes : 0;
    move_to(arena, next, 0);
    return lodge_ok();
}

static void *refuse(lodge_arena *arena, lodge_status status) {
    arena->status = status;
    return NULL;
}

void *lodge_arena_allocate_slowly_(lodge_arena *arena, size_t bytes, size_t alignment) {
    if (alignment == 0 || (alignment & (alignment - 1)) != 0)
        return refuse(arena, lodge_fail(LODGE_ERROR_ARGUMENT,
                                        "arena: alignment %zu is not a power of two", alignment));
    if (bytes >= LODGE_MAX_BYTES || alignment >= LODGE_MAX_BYTES)
        return refuse(arena, lodge_fail(LODGE_ERROR_LIMIT,
                                        "arena: %zu bytes aligned to %zu is past the limit of %zu",
                                        bytes, alignment, LODGE_MAX_BYTES));
    alignment = lodge_align_up(alignment, LEAST_ALIGNMENT);
    const lodge_status status = make_room(arena, bytes + GAP_BYTES, alignment);
    if (status.code != LODGE_OK)
        return refuse(arena, status);

    const uintptr_t start = lodge_align_up(arena->cursor_, alignment);
    arena->cursor_ = start + bytes + GAP_BYTES;
    guard_allow(arena->chunk_->memory, (lodge_run){start - start_of(arena->chunk_), bytes},
                arena->backend_);
    return (void *)start;
}

void *lodge_arena_allocate_array(lodge_arena *arena, size_t count, size_t item_size,
                                 size_t alignment) {
    size_t bytes;
    if (__builtin_mul_overflow(count, item_size, &bytes))
        return refuse(arena, lodge_fail(LODGE_ERROR_LIMIT, "arena: %zu items of %zu bytes overflow",
                                        count, item_size));
    return lodge_arena_allocate(arena, bytes, alignment);
}

lodge_arena lodge_arena_create(const lodge_arena_options *options) {
    const lodge_arena_options chosen = options ? *options : (lodge_arena_options){0};
    const kept_stream stream = kept_stream_take(
        chosen.stream.backend ? chosen.stream : lodge_default_stream(lodge_host_backend()));
    return (lodge_arena){.budget_ = chosen.budget,
                         .chunk_bytes_ =
                             chosen.chunk_bytes ? chosen.chunk_bytes : DEFAULT_CHUNK_BYTES,
                         .backend_ = stream.given.backend,
                         .stream_ = stream.given.handle,
                         .created_stream_ = stream.created,
                         .thread_ = stream.thread,
                         .epoch_ = stream.epoch};
}

void lodge_arena_watch(lodge_arena *arena, unsigned char *witness, unsigned char reason) {
    struct lodge_watch_ *fresh = witness ? malloc(sizeof *fresh) : NULL;
    if (!fresh)
        return;
    *fresh = (struct lodge_watch_){witness, reason, used_bytes(arena), arena->watches_};
    arena->watches_ = fresh;
}

static void expire_watches_past(lodge_arena *arena, size_t used) {
    while (arena->watches_ && (arena->watches_->used > used || used == 0)) {
        struct lodge_watch_ *last = arena->watches_;
        arena->watches_ = last->next;
        if (*last->witness == 0)
            *last->witness = last->reason;
        free(last);
    }
}

lodge_arena_mark lodge_arena_save(const lodge_arena *arena) {
    return (lodge_arena_mark){used_bytes(arena)};
}

void lodge_arena_rewind(lodge_arena *arena, lodge_arena_mark mark) {
    if (!arena->chunk_ || mark.used_ > used_bytes(arena))
        return;
    arena->peak_ = peak_bytes(arena);
    expire_watches_past(arena, mark.used_);
    struct lodge_chunk_ *top = arena->chunk_;
    while (top && top->used_before >= mark.used_) {
        struct lodge_chunk_ *below = top->next;
        forbid_from(arena, top->memory, 0);
        top->next = arena->spare_chunks_;
        arena->spare_chunks_ = top;
        top = below;
    }
    move_to(arena, top, top ? mark.used_ - top->used_before : 0);
}

void lodge_arena_reset(lodge_arena *arena) { lodge_arena_rewind(arena, (lodge_arena_mark){0}); }

void lodge_arena_destroy(lodge_arena *arena) {
    lodge_arena_reset(arena);
    release_spares(arena);
    kept_stream stream = stream_of(arena);
    if (arena->backend_)
        kept_stream_drop(&stream);
    *arena = (lodge_arena){0};
}

lodge_arena_statistics lodge_arena_measure(const lodge_arena *arena) {
    lodge_arena_statistics statistics = {
        .used = used_bytes(arena), .peak = peak_bytes(arena), .reserved = arena->reserved_};
    for (const struct lodge_chunk_ *chunk = arena->chunk_; chunk; chunk = chunk->next)
        ++statistics.chunks;
    for (const struct lodge_chunk_ *chunk = arena->spare_chunks_; chunk; chunk = chunk->next)
        ++statistics.chunks;
    return statistics;
}
