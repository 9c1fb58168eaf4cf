/* Choosing where a collection grows, and by how much. */
#include "workspace.h"

#include "chunks.h"
#include "frugality.h"

#include <lodge/arena/guard.h>

enum {
    LEAST_ARENA_CAPACITY = 16,             /* items */
    LEAST_SHARED_BYTES = 64 << 10,         /* in a shared chunk */
    MOST_SHARED_BYTES = 7 << 20,           /* likewise; jemalloc keeps no larger extent warm */
    MOST_MAPPED_BYTES = 64 << 20,          /* in a mapped one that may become the block */
    SHARED_BYTES_PER_COLLECTION = 8 << 10, /* in the first one */
    LEAST_OWN_BYTES = 256 << 10,           /* a collection that outgrows this gets its own chunk */
    FEW_PAGES_BYTES = 32 << 10,            /* below this, spare room shares the items' pages */
    SMALL_STEP_FRACTION = 6,               /* so in a large value it grows by only this part */
    MOST_LEAP_BYTES = 6 << 20,             /* up to here its chunk grows faster than by doubling */
    SPARE_FRACTION = 16 /* of an own chunk, left for the others to be sealed into */
};

void workspace_start(struct workspace *space, struct lodge_store *store, struct chunk **homes,
                     lodge_arena *arena) {
    /* Pinning is too dear for memory that may be outgrown, so only the block is pinned. */
    lodge_backend *backend = store_is_pinned(store) ? lodge_host_backend() : store_backend(store);
    *space = (struct workspace){.store = store,
                                .backend = backend,
                                .callers_arena = arena,
                                .homes = homes,
                                .is_built_in = host_pages_suit(backend)};
}

/* Guards the end of room for `capacity` items at `address`, and lifts any older guards there. */
static void guard_room(const struct workspace *space, const lodge_member *collection, void *address,
                       size_t capacity) {
    if (!LODGE_CHECKED)
        return;
    const lodge_member placed = columns_placed(collection, address, capacity);
    lodge_memory_guard((lodge_memory){.address = address, .bytes = footprint_of(&placed)},
                       &(lodge_run){0, columns_span(&placed, capacity)}, 1, space->backend);
}

static void move_to_end_of(struct workspace *space, struct chunk *chunk, lodge_member *collection,
                           size_t capacity) {
    char *address = (char *)chunk->memory.address + chunk->used;
    chunk->used += columns_footprint(collection->entry, capacity);
    ++chunk->resident_count;
    guard_room(space, collection, address, capacity);
    chunks_move(space, collection, address, capacity);
    space->homes[columns_number(collection)] = chunk;
}

static bool has_room(const struct chunk *chunk, size_t bytes) {
    return chunk && bytes <= chunk->memory.bytes - chunk->used;
}

/* The last collection of the open chunk takes no more than it needs, since it can take more later
 * at no cost. Nothing is then wasted when the next one is placed behind it. */
static inline bool grow_at_end(struct workspace *space, lodge_member *collection, size_t needed) {
    struct chunk *chunk = space->open, **home = &space->homes[columns_number(collection)];
    const lodge_entry *entry = collection->entry;
    if (!chunk || entry->planes > 1)
        return false;
    const bool is_last = *home == chunk && chunk_ends_with(chunk, collection);
    if (!is_last && collection->capacity)
        return false;
    const size_t offset = is_last ? chunk_offset_of(chunk, collection) : chunk->used;
    const size_t bytes = columns_footprint(entry, needed);
    if (bytes > chunk->memory.bytes - offset)
        return false;

    chunk->used = offset + bytes;
    chunk->resident_count += !is_last;
    *home = chunk;
    collection->extent.data = (char *)chunk->memory.address + offset;
    /* Pushes, which ask for one more, may fill the footprint before they come back. */
    if (needed == collection->extent.size + 1 && !schema_fixed_size(space->store->schema, entry))
        needed = lodge_smaller((bytes - LODGE_GUARD_BYTES) / entry->item_size, entry->max_size);
    collection->capacity = collection->stride = needed;
    guard_room(space, collection, collection->extent.data, needed);
    return true;
}

bool workspace_grow_quickly(struct workspace *space, lodge_member *collection, size_t needed) {
    if (!grow_at_end(space, collection, needed))
        return false;
    if (space->open->used > space->open->populated)
        chunk_populate(space->open, chunk_offset_of(space->open, collection));
    return true;
}

/* Whether the tables in the open chunk were filled one after another. */
static bool fills_in_order(const struct workspace *space) {
    return space->open && !space->open->has_holes;
}

/* Untouched pages of built-in memory cost nothing, so it can be generous. That makes it likely that
 * the last chunk has room for the whole block. */
static size_t next_shared_bytes(const struct workspace *space, size_t needed) {
    size_t bytes = space->shared_bytes;
    if (space->is_built_in)
        bytes = lodge_larger(4 * (bytes + needed),
                             space->store->schema->collection_count * SHARED_BYTES_PER_COLLECTION);
    const size_t most =
        space->is_frugal && fills_in_order(space) ? MOST_MAPPED_BYTES : MOST_SHARED_BYTES;
    return lodge_larger(lodge_smaller(bytes, most), lodge_larger(needed, LEAST_SHARED_BYTES));
}

static lodge_status grow_in_shared_chunk(struct workspace *space, lodge_member *collection,
                                         size_t capacity) {
    const size_t bytes = columns_footprint(collection->entry, capacity);
    if (!has_room(space->open, bytes)) {
        if (fills_in_order(space)) /* the chunk that is closing will be emptied at the seal */
            frugality_expect_move(space, space->open->used);
        /* First places are full, and suit huge pages. Doubled ones are half empty. */
        const bool wants_huge_pages = !collection->capacity && huge_pages_suit(space->shared_bytes);
        struct chunk *fresh;
        LODGE_TRY(chunk_add(&fresh, space, next_shared_bytes(space, bytes), wants_huge_pages));
        fresh->is_shared = true;
        space->shared_bytes += fresh->memory.bytes;
        chunk_set_open(space, fresh);
    }
    move_to_end_of(space, space->open, collection, capacity);
    return lodge_ok();
}

static lodge_status grow_in_own_chunk(struct workspace *space, lodge_member *collection,
                                      size_t needed, size_t capacity) {
    const lodge_entry *entry = collection->entry;
    const size_t bytes = columns_footprint(entry, capacity);
    /* Each plane may end in a huge page that is hardly used. */
    const bool wants_huge_pages = huge_pages_suit(columns_footprint(entry, needed) / entry->planes);
    struct chunk *chunk = space->homes[columns_number(collection)];
    if (chunk && chunk->is_mapped && !chunk->is_shared && entry->planes == 1) {
        LODGE_TRY(chunk_remap(space, chunk, bytes, wants_huge_pages));
        chunk->used = bytes;
        *collection = columns_placed(collection, chunk->memory.address, capacity);
        guard_room(space, collection, chunk->memory.address, capacity);
        return lodge_ok();
    }
    LODGE_TRY(chunk_add(&chunk, space, bytes + bytes / SPARE_FRACTION, wants_huge_pages));
    space->has_own_chunks = true;
    move_to_end_of(space, chunk, collection, capacity);
    return lodge_ok();
}

static lodge_status grow_in_arena(struct workspace *space, lodge_member *collection,
                                  size_t capacity) {
    const lodge_entry *entry = collection->entry;
    const size_t bytes = columns_stride(entry, capacity) * entry->planes * entry->item_size;
    void *address = lodge_arena_allocate(space->callers_arena, bytes, LODGE_BLOCK_ALIGNMENT);
    if (!address)
        return space->callers_arena->status;
    chunks_move(space, collection, address, capacity);
    return lodge_ok();
}

/* Each move multiplies the room, so the copying stays in proportion to the items. Most moves double
 * it. Where room is free until it is touched, a collection that leaves the shared chunks leaps
 * further. The first to leave leaps soonest and furthest, since most groups have one table that
 * outgrows the rest. */
static size_t grown_capacity(const struct workspace *space, const lodge_member *collection,
                             size_t needed) {
    const lodge_entry *entry = collection->entry;
    const size_t least_leaping_bytes = (size_t)LEAST_OWN_BYTES / (space->has_own_chunks ? 2 : 4);
    size_t capacity = 2 * collection->capacity;
    if (space->callers_arena) {
        capacity = lodge_larger(capacity, LEAST_ARENA_CAPACITY);
    } else if (space->is_large && footprint_of(collection) < FEW_PAGES_BYTES) {
        capacity = collection->capacity + collection->capacity / SMALL_STEP_FRACTION;
    } else if (space->is_built_in && footprint_of(collection) >= least_leaping_bytes) {
        const size_t leap = collection->capacity * (space->has_own_chunks ? 4 : 64);
        const size_t most = MOST_LEAP_BYTES / (entry->item_size * entry->planes);
        capacity = lodge_larger(capacity, lodge_smaller(leap, most));
    }
    return lodge_smaller(lodge_larger(capacity, needed), entry->max_size);
}

lodge_status workspace_grow(struct workspace *space, lodge_member *collection, size_t needed,
                            bool is_exact) {
    if (grow_at_end(space, collection, needed))
        return lodge_ok();
    const size_t capacity = is_exact ? needed : grown_capacity(space, collection, needed);
    if (space->callers_arena)
        return grow_in_arena(space, collection, capacity);
    frugality_expect_move(space, footprint_of(collection));
    /* A table that arrives whole may never grow, so a larger one can share. */
    const bool arrives_whole = !collection->capacity && space->is_built_in;
    const size_t most_shared = arrives_whole ? MOST_SHARED_BYTES / 4 : LEAST_OWN_BYTES;
    return columns_footprint(collection->entry, capacity) < most_shared
               ? grow_in_shared_chunk(space, collection, capacity)
               : grow_in_own_chunk(space, collection, needed, capacity);
}
