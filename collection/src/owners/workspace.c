#include "workspace.h"

#include <lodge/arena/detail/host_pages.h>
#include <lodge/arena/guard.h>

enum {
    LEAST_ARENA_CAPACITY = 16,             /* items */
    LEAST_SHARED_BYTES = 64 << 10,         /* in a shared chunk */
    MOST_SHARED_BYTES = 7 << 20,           /* likewise; jemalloc keeps no larger extent warm */
    SHARED_BYTES_PER_COLLECTION = 8 << 10, /* in the first one */
    LEAST_OWN_BYTES = 256 << 10,           /* a collection that outgrows this gets its own chunk */
    MOST_LEAP_BYTES = 6 << 20,             /* up to here its chunk grows faster than by doubling */
    MOST_HEAP_BYTES = 32 << 20, /* a value that holds more is large; glibc stops reusing here too */
    SPARE_FRACTION = 16,        /* of an own chunk, left for the others to be sealed into */
    WASTE_FRACTION = 8          /* the most that a block, or a large value's pages, may waste */
};

struct chunk {
    lodge_memory memory;
    size_t used; /* bytes, to the end of the last footprint */
    size_t resident_count;
    bool is_mapped, is_shared;
    bool has_holes; /* where collections have moved away */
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

/* ---- Chunks ---- */

static size_t offset_in(const struct chunk *chunk, const lodge_member *collection) {
    return (size_t)((char *)collection->extent.data - (char *)chunk->memory.address);
}

static size_t footprint_of(const lodge_member *collection) {
    return columns_footprint(collection->entry, collection->capacity);
}

/* Notes that `bytes` more are about to be allocated. A value that has become large stays so. */
static void expect_more(struct workspace *space, size_t bytes) {
    space->is_large |= space->is_built_in &&
                       space->held_bytes + space->store->block.bytes + bytes > MOST_HEAP_BYTES;
}

static lodge_status add_chunk(struct chunk **fresh, struct workspace *space, size_t bytes,
                              bool wants_huge_pages) {
    expect_more(space, bytes);
    struct chunk *chunk = malloc(sizeof *chunk);
    if (!chunk)
        return lodge_out_of_host_memory("growing");
    *chunk = (struct chunk){.is_mapped = space->is_large};
    const lodge_status status =
        chunk->is_mapped ? host_pages_map(&chunk->memory, bytes, wants_huge_pages, space->backend)
                         : lodge_memory_allocate(&chunk->memory, bytes, false,
                                                 lodge_default_stream(space->backend));
    if (status.code != LODGE_OK) {
        free(chunk);
        return status;
    }
    space->held_bytes += chunk->memory.bytes;
    *fresh = chunk;
    return status;
}

/* The caller must then point the chunk's residents to its new address. */
static lodge_status remap_chunk(struct workspace *space, struct chunk *chunk, size_t bytes,
                                bool wants_huge_pages) {
    const size_t old_bytes = chunk->memory.bytes;
    LODGE_TRY(host_pages_map(&chunk->memory, bytes, wants_huge_pages, space->backend));
    space->held_bytes += chunk->memory.bytes - old_bytes;
    return lodge_ok();
}

static void release_if_unused(struct workspace *space, struct chunk *chunk) {
    if (!chunk || chunk->resident_count || chunk == space->open)
        return;
    space->held_bytes -= chunk->memory.bytes;
    if (chunk->is_mapped) {
        host_pages_unmap(chunk->memory, space->backend);
    } else {
        if (space->is_large) /* the heap would keep the pages, and a large value is done with it */
            host_pages_discard(chunk->memory.address, chunk->memory.bytes);
        lodge_memory_release(chunk->memory, lodge_default_stream(space->backend));
    }
    free(chunk);
}

static void set_open_chunk(struct workspace *space, struct chunk *chunk) {
    struct chunk *closed = space->open;
    space->open = chunk;
    release_if_unused(space, closed);
}

static void leave_home(struct workspace *space, const lodge_member *collection) {
    struct chunk **home = &space->homes[columns_number(collection)], *chunk = *home;
    if (!chunk)
        return;
    *home = NULL;
    if (offset_in(chunk, collection) + footprint_of(collection) == chunk->used)
        chunk->used = offset_in(chunk, collection);
    else
        chunk->has_holes = true;
    --chunk->resident_count;
    release_if_unused(space, chunk);
}

void workspace_clear(struct workspace *space) {
    if (space->held_bytes)
        FOR_EACH_COLLECTION (collection, space->store->members)
            leave_home(space, collection);
    set_open_chunk(space, NULL);
}

/* ---- Moving a collection ---- */

/* Only one piece is ever resident twice. */
static void copy_and_discard(char *to, char *from, size_t bytes) {
    while (bytes) {
        const size_t piece =
            lodge_smaller(bytes, HOST_HUGE_PAGE_BYTES - (uintptr_t)from % HOST_HUGE_PAGE_BYTES);
        memcpy(to, from, piece);
        host_pages_discard(from, piece);
        to += piece, from += piece, bytes -= piece;
    }
}

static bool may_discard(const struct workspace *space, const lodge_member *collection) {
    const struct lodge_store *store = space->store;
    const bool is_in_own_block = block_holds(&store->block, collection) &&
                                 !store->block.foreign.address &&
                                 store_backend(store) == space->backend;
    return space->is_large && (space->homes[columns_number(collection)] || is_in_own_block);
}

static void move_to(struct workspace *space, lodge_member *collection, void *address,
                    size_t capacity) {
    const lodge_member moved = columns_placed(collection, address, capacity);
    const size_t bytes = moved.extent.size * moved.entry->item_size;
    for (size_t plane = 0; bytes && plane < moved.entry->planes; ++plane) {
        char *to = columns_item(&moved, plane, 0), *from = columns_item(collection, plane, 0);
        if (may_discard(space, collection))
            copy_and_discard(to, from, bytes);
        else
            memcpy(to, from, bytes);
    }
    leave_home(space, collection);
    *collection = moved;
}

/* ---- Growing ---- */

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
    move_to(space, collection, address, capacity);
    space->homes[columns_number(collection)] = chunk;
}

static bool has_room(const struct chunk *chunk, size_t bytes) {
    return chunk && bytes <= chunk->memory.bytes - chunk->used;
}

/* The last collection of the open chunk takes no more than it needs, since it can take more later
 * at no cost. Nothing is then wasted when the next one is placed behind it. */
bool workspace_grow_quickly(struct workspace *space, lodge_member *collection, size_t needed) {
    struct chunk *chunk = space->open, **home = &space->homes[columns_number(collection)];
    const lodge_entry *entry = collection->entry;
    if (!chunk || entry->planes > 1)
        return false;
    const bool is_last =
        *home == chunk && offset_in(chunk, collection) + footprint_of(collection) == chunk->used;
    if (!is_last && collection->capacity)
        return false;
    const size_t offset = is_last ? offset_in(chunk, collection) : chunk->used;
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

/* Untouched pages of built-in memory cost nothing, so it can be generous. That makes it likely that
 * the last chunk has room for the whole block. */
static size_t next_shared_bytes(const struct workspace *space, size_t needed) {
    size_t bytes = space->shared_bytes;
    if (space->is_built_in)
        bytes = lodge_larger(4 * (bytes + needed),
                             space->store->schema->collection_count * SHARED_BYTES_PER_COLLECTION);
    return lodge_larger(lodge_smaller(bytes, MOST_SHARED_BYTES),
                        lodge_larger(needed, LEAST_SHARED_BYTES));
}

static lodge_status grow_in_shared_chunk(struct workspace *space, lodge_member *collection,
                                         size_t capacity) {
    const size_t bytes = columns_footprint(collection->entry, capacity);
    if (!has_room(space->open, bytes)) {
        /* First places are full, and suit huge pages. Doubled ones are half empty. */
        struct chunk *fresh;
        LODGE_TRY(add_chunk(&fresh, space, next_shared_bytes(space, bytes), !collection->capacity));
        fresh->is_shared = true;
        space->shared_bytes += fresh->memory.bytes;
        set_open_chunk(space, fresh);
    }
    move_to_end_of(space, space->open, collection, capacity);
    return lodge_ok();
}

static lodge_status grow_in_own_chunk(struct workspace *space, lodge_member *collection,
                                      size_t needed, size_t capacity) {
    const lodge_entry *entry = collection->entry;
    const size_t bytes = columns_footprint(entry, capacity);
    /* Each plane may end in a huge page that is hardly used. */
    const bool wants_huge_pages =
        entry->planes * HOST_HUGE_PAGE_BYTES <= columns_footprint(entry, needed) / WASTE_FRACTION;
    struct chunk *chunk = space->homes[columns_number(collection)];
    if (chunk && chunk->is_mapped && !chunk->is_shared && entry->planes == 1) {
        LODGE_TRY(remap_chunk(space, chunk, bytes, wants_huge_pages));
        chunk->used = bytes;
        *collection = columns_placed(collection, chunk->memory.address, capacity);
        guard_room(space, collection, chunk->memory.address, capacity);
        return lodge_ok();
    }
    LODGE_TRY(add_chunk(&chunk, space, bytes + bytes / SPARE_FRACTION, wants_huge_pages));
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
    move_to(space, collection, address, capacity);
    return lodge_ok();
}

/* Each move at least doubles the room, so the copying adds up to less than the items. Where room is
 * free until it is touched, a collection that leaves the shared chunks leaps further. The first to
 * leave leaps furthest, since most groups have one table that outgrows the rest. */
static size_t grown_capacity(const struct workspace *space, const lodge_member *collection,
                             size_t needed) {
    const lodge_entry *entry = collection->entry;
    size_t capacity = 2 * collection->capacity;
    if (space->callers_arena) {
        capacity = lodge_larger(capacity, LEAST_ARENA_CAPACITY);
    } else if (space->is_built_in && 2 * footprint_of(collection) >= LEAST_OWN_BYTES) {
        const size_t leap = collection->capacity * (space->has_own_chunks ? 4 : 32);
        const size_t most = MOST_LEAP_BYTES / (entry->item_size * entry->planes);
        capacity = lodge_larger(capacity, lodge_smaller(leap, most));
    }
    return lodge_smaller(lodge_larger(capacity, needed), entry->max_size);
}

lodge_status workspace_grow(struct workspace *space, lodge_member *collection, size_t needed,
                            bool is_exact) {
    if (workspace_grow_quickly(space, collection, needed))
        return lodge_ok();
    const size_t capacity = is_exact ? needed : grown_capacity(space, collection, needed);
    if (space->callers_arena)
        return grow_in_arena(space, collection, capacity);
    /* A table that arrives whole may never grow, so a larger one can share. */
    const bool arrives_whole = !collection->capacity && space->is_built_in;
    const size_t most_shared = arrives_whole ? MOST_SHARED_BYTES / 4 : LEAST_OWN_BYTES;
    return columns_footprint(collection->entry, capacity) < most_shared
               ? grow_in_shared_chunk(space, collection, capacity)
               : grow_in_own_chunk(space, collection, needed, capacity);
}

/* ---- Making the block ---- */

/* Moves every collection that is not in `kept` to `block`, from `offset` on, and makes that the
 * store's block. Without `capacities`, each gets room for its size. */
static void gather(struct workspace *space, struct block block, size_t offset,
                   const struct chunk *kept, const size_t *capacities) {
    struct lodge_store *store = space->store;
    FOR_EACH_COLLECTION (collection, store->members) {
        const size_t number = columns_number(collection);
        if (kept && space->homes[number] == kept) {
            space->homes[number] = NULL;
            continue;
        }
        move_to(space, collection, (char *)block.memory.address + offset,
                capacities ? capacities[number] : collection->extent.size);
        offset += footprint_of(collection);
    }
    set_open_chunk(space, NULL);
    block_release(&store->block, store_stream(store));
    store->block = block;
}

static lodge_status gather_in_new_block(struct workspace *space, size_t bytes,
                                        const size_t *capacities) {
    struct block block;
    LODGE_TRY(block_allocate(&block, bytes, false, store_stream(space->store)));
    expect_more(space, bytes);
    gather(space, block, 0, NULL, capacities);
    return lodge_ok();
}

lodge_status workspace_lay_out(struct workspace *space, const size_t *capacities) {
    size_t bytes;
    LODGE_TRY(block_measure(&bytes, space->store->schema, capacities));
    return lodge_blame(store_name(space->store), gather_in_new_block(space, bytes, capacities));
}

static bool wastes_little(size_t bytes, size_t packed_bytes) {
    return bytes - bytes / WASTE_FRACTION <= packed_bytes;
}

/* What one look at every collection finds. */
struct survey {
    size_t packed_bytes; /* of a block with no room to spare */
    bool is_all_in_block;
    struct chunk *fullest; /* of those without holes */
};

static struct survey survey_collections(const struct workspace *space) {
    const struct lodge_store *store = space->store;
    struct survey survey = {.is_all_in_block = store->block.memory.address != NULL};
    FOR_EACH_COLLECTION (collection, store->members) {
        struct chunk *home = space->homes[columns_number(collection)];
        survey.packed_bytes += columns_footprint(collection->entry, collection->extent.size);
        survey.is_all_in_block = survey.is_all_in_block && block_holds(&store->block, collection) &&
                                 columns_are_packed(collection);
        if (home && !home->has_holes && (!survey.fullest || home->used > survey.fullest->used))
            survey.fullest = home;
    }
    return survey;
}

/* Makes sure that `chunk` has room for a block of `bytes`, and not far more. */
static bool fit_chunk(struct workspace *space, struct chunk *chunk, size_t bytes) {
    if (!chunk->is_mapped) {
        const size_t most_per_byte_used = space->is_built_in ? 8 : 3;
        return bytes <= chunk->memory.bytes && chunk->memory.bytes / most_per_byte_used < bytes;
    }
    const uintptr_t old_address = (uintptr_t)chunk->memory.address;
    if (remap_chunk(space, chunk, bytes, true).code != LODGE_OK)
        return false;
    FOR_EACH_COLLECTION (collection, space->store->members)
        if (space->homes[columns_number(collection)] == chunk)
            collection->extent.data =
                (char *)chunk->memory.address + ((uintptr_t)collection->extent.data - old_address);
    return true;
}

/* Turns `chunk` into the block if that wastes little, and says whether it did. Its residents stay
 * where they are, and the other collections move in behind them. */
static bool gather_in_chunk(struct workspace *space, struct chunk *chunk, size_t packed_bytes) {
    lodge_member *last = NULL;
    size_t others_bytes = 0;
    FOR_EACH_COLLECTION (collection, space->store->members) {
        if (space->homes[columns_number(collection)] != chunk)
            others_bytes += columns_footprint(collection->entry, collection->extent.size);
        else if (!columns_are_packed(collection))
            return false;
        else if (!last || collection->extent.data > last->extent.data)
            last = collection;
    }
    if (!last)
        return false;
    const size_t end = offset_in(chunk, last) + columns_footprint(last->entry, last->extent.size);
    const size_t bytes = end + others_bytes;
    if (!wastes_little(bytes, packed_bytes) || !fit_chunk(space, chunk, bytes))
        return false;

    last->capacity = last->extent.size;
    lodge_memory_guard(chunk->memory, NULL, 0, space->backend);
    space->held_bytes -= chunk->memory.bytes;
    if (space->open == chunk)
        space->open = NULL;
    gather(space, (struct block){chunk->memory, bytes, chunk->is_mapped, {0}}, end, chunk, NULL);
    free(chunk);
    return true;
}

lodge_status workspace_pack(struct workspace *space) {
    struct lodge_store *store = space->store;
    const struct survey survey = survey_collections(space);
    if (survey.is_all_in_block && !store->block.foreign.address &&
        wastes_little(store->block.bytes, survey.packed_bytes))
        return lodge_ok();
    if (survey.fullest && store_backend(store) == space->backend &&
        gather_in_chunk(space, survey.fullest, survey.packed_bytes))
        return lodge_ok();
    return lodge_blame(store_name(store), gather_in_new_block(space, survey.packed_bytes, NULL));
}
