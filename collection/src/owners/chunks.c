#include "chunks.h"

#include "frugality.h"

enum {
    MOST_HEAP_BYTES = 32 << 20, /* a value that holds more is large; glibc stops reusing here too */
    MOST_BYTES_AHEAD = 32 << 10 /* enough pages to repay a system call, and few enough to waste */
};

/* ---- Chunks ---- */

void chunks_expect_more(struct workspace *space, size_t bytes) {
    space->is_large |= space->is_built_in &&
                       space->held_bytes + space->store->block.bytes + bytes > MOST_HEAP_BYTES;
    space->is_frugal |= space->is_large;
}

/* The heap has resident pages to hand out only where memory was freed. So a chunk that is larger
 * than any before it in this process is likely to lie on new pages. This also notes its size. */
static bool is_largest_so_far(size_t bytes) {
    static atomic_size_t largest;
    if (bytes <= atomic_load_explicit(&largest, memory_order_relaxed))
        return false;
    atomic_store_explicit(&largest, bytes, memory_order_relaxed);
    return true;
}

lodge_status chunk_add(struct chunk **fresh, struct workspace *space, size_t bytes,
                       bool wants_huge_pages) {
    chunks_expect_more(space, bytes);
    struct chunk *chunk = malloc(sizeof *chunk);
    if (!chunk)
        return lodge_out_of_host_memory("growing");
    *chunk = (struct chunk){.is_mapped = space->is_frugal};
    const lodge_status status =
        chunk->is_mapped ? host_pages_map(&chunk->memory, bytes, wants_huge_pages, space->backend)
                         : lodge_memory_allocate(&chunk->memory, bytes, false,
                                                 lodge_default_stream(space->backend));
    if (status.code != LODGE_OK) {
        free(chunk);
        return status;
    }
    const bool is_worth_populating =
        chunk->is_mapped ? !wants_huge_pages : space->is_built_in && is_largest_so_far(bytes);
    chunk->populated = is_worth_populating ? 0 : SIZE_MAX;
    space->held_bytes += chunk->memory.bytes;
    *fresh = chunk;
    return status;
}

lodge_status chunk_remap(struct workspace *space, struct chunk *chunk, size_t bytes,
                         bool wants_huge_pages) {
    const size_t old_bytes = chunk->memory.bytes;
    LODGE_TRY(host_pages_map(&chunk->memory, bytes, wants_huge_pages, space->backend));
    space->held_bytes += chunk->memory.bytes - old_bytes;
    return lodge_ok();
}

/* It never looks further ahead than the chunk is used, so a small group wastes little. */
void chunk_populate(struct chunk *chunk, size_t offset) {
    const size_t start = lodge_larger(offset, chunk->populated),
                 ahead = lodge_smaller(chunk->used, MOST_BYTES_AHEAD);
    chunk->populated = lodge_smaller(chunk->used + ahead, chunk->memory.bytes);
    host_pages_populate((char *)chunk->memory.address + start, chunk->populated - start);
}

static void release_if_unused(struct workspace *space, struct chunk *chunk) {
    if (!chunk || chunk->resident_count || chunk == space->open)
        return;
    space->held_bytes -= chunk->memory.bytes;
    if (chunk->is_mapped) {
        host_pages_unmap(chunk->memory, space->backend);
    } else {
        if (space->is_frugal) /* the heap would keep the pages */
            host_pages_discard(chunk->memory.address, chunk->memory.bytes);
        lodge_memory_release(chunk->memory, lodge_default_stream(space->backend));
    }
    free(chunk->vacated_bytes);
    free(chunk);
}

void chunk_set_open(struct workspace *space, struct chunk *chunk) {
    struct chunk *closed = space->open;
    space->open = chunk;
    release_if_unused(space, closed);
}

static inline void leave_home(struct workspace *space, const lodge_member *collection) {
    struct chunk **home = &space->homes[columns_number(collection)], *chunk = *home;
    if (!chunk)
        return;
    *home = NULL;
    if (chunk_ends_with(chunk, collection))
        chunk->used = chunk_offset_of(chunk, collection);
    else
        chunk->has_holes = true;
    --chunk->resident_count;
    release_if_unused(space, chunk);
}

void workspace_clear(struct workspace *space) {
    if (space->held_bytes)
        FOR_EACH_COLLECTION (collection, space->store->members)
            leave_home(space, collection);
    chunk_set_open(space, NULL);
}

/* ---- Moving a collection ---- */

static bool may_discard(const struct workspace *space, const lodge_member *collection) {
    const struct lodge_store *store = space->store;
    const bool is_in_own_block = block_holds(&store->block, collection) &&
                                 !store->block.foreign.address &&
                                 store_backend(store) == space->backend;
    return space->is_frugal && (space->homes[columns_number(collection)] || is_in_own_block);
}

void chunks_move(struct workspace *space, lodge_member *collection, void *address,
                 size_t capacity) {
    const lodge_member moved = columns_placed(collection, address, capacity);
    const size_t bytes = moved.extent.size * moved.entry->item_size;
    struct chunk *home = space->homes[columns_number(collection)];
    const bool leaves_hole = home && !chunk_ends_with(home, collection);
    /* Copying in pieces keeps the items from being resident twice. A short collection that leaves a
     * hole needs none of that, since the pages of the hole are given back straight after the copy.
     */
    const bool goes_in_pieces = may_discard(space, collection) &&
                                (!leaves_hole || footprint_of(collection) > FRUGAL_PIECE_BYTES);
    for (size_t plane = 0; bytes && plane < moved.entry->planes; ++plane) {
        char *to = columns_item(&moved, plane, 0), *from = columns_item(collection, plane, 0);
        if (goes_in_pieces)
            frugality_copy(to, from, bytes);
        else
            memcpy(to, from, bytes);
    }
    if (leaves_hole && space->is_frugal)
        frugality_vacate(home, collection->extent.data, footprint_of(collection));
    leave_home(space, collection);
    *collection = moved;
}
