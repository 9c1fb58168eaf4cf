/* Gathering the collections of a workspace in one block, which is one of its chunks if it can be.
 */
#include "chunks.h"
#include "frugality.h"

#include <lodge/arena/guard.h>

/* Moves every collection that is not in `kept` to `next` and on. Without `capacities`, each gets
 * room for its size. */
static inline void gather(struct workspace *space, char *next, const struct chunk *kept,
                          const size_t *capacities) {
    lodge_member *const members = space->store->members;
    for (size_t number = 0, count = members->entry->end; number < count; ++number) {
        lodge_member *collection = &members[number];
        if (!collection->entry->is_collection || (kept && space->homes[number] == kept))
            continue;
        const size_t capacity = capacities ? capacities[number] : collection->extent.size;
        if (collection->extent.size || space->homes[number])
            chunks_move(space, collection, next, capacity);
        else
            columns_place(collection, next, capacity);
        next += columns_footprint(collection->entry, capacity);
    }
}

/* Every collection lies in `block` by now. */
static void switch_to(struct workspace *space, struct block block) {
    struct lodge_store *store = space->store;
    chunk_set_open(space, NULL);
    frugality_note_freed(store->schema, store->block.bytes);
    block_release(&store->block, store_stream(store));
    store->block = block;
}

static lodge_status allocate_block(struct block *block, struct workspace *space, size_t bytes) {
    const lodge_stream stream = store_stream(space->store);
    if (stream.backend != space->backend || !space->is_frugal)
        return block_allocate(block, bytes, false, stream);
    *block = (struct block){.bytes = bytes, .is_mapped = true};
    return host_pages_map(&block->memory, bytes, huge_pages_suit(bytes), space->backend);
}

static lodge_status gather_in_new_block(struct workspace *space, size_t bytes,
                                        const size_t *capacities) {
    /* No more can move than the value holds, which is nothing before a first reserve. */
    frugality_expect_move(space,
                          lodge_smaller(bytes, space->held_bytes + space->store->block.bytes));
    struct block block;
    LODGE_TRY(allocate_block(&block, space, bytes));
    chunks_expect_more(space, bytes);
    gather(space, block.memory.address, NULL, capacities);
    switch_to(space, block);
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

/* The fullest chunk that has no holes, or null. */
static struct chunk *fullest_chunk(const struct workspace *space) {
    struct chunk *fullest = space->open && !space->open->has_holes ? space->open : NULL;
    const bool has_others = space->held_bytes > (space->open ? space->open->memory.bytes : 0);
    for (size_t number = 0; has_others && number < space->store->schema->entry_count; ++number) {
        struct chunk *home = space->homes[number];
        if (home && !home->has_holes && (!fullest || home->used > fullest->used))
            fullest = home;
    }
    return fullest;
}

/* How the collections lie with respect to some memory that might become their block. */
struct survey {
    size_t packed_bytes; /* of a block with no room to spare */
    size_t others_bytes; /* the part of those that lies elsewhere */
    lodge_member *last;  /* in that memory; null if there is none, or if one there is not packed */
};

static struct survey survey_collections(const struct lodge_store *store, const void *start,
                                        size_t length) {
    struct survey survey = {0};
    size_t last_offset = 0;
    bool are_packed = true;
    FOR_EACH_COLLECTION (collection, store->members) {
        const size_t bytes = columns_footprint(collection->entry, collection->extent.size),
                     offset = (uintptr_t)collection->extent.data - (uintptr_t)start;
        survey.packed_bytes += bytes;
        if (offset >= length) {
            survey.others_bytes += bytes;
            continue;
        }
        are_packed &= columns_are_packed(collection);
        if (offset >= last_offset) {
            last_offset = offset;
            survey.last = collection;
        }
    }
    if (!are_packed)
        survey.last = NULL;
    return survey;
}

/* Makes sure that `chunk` has room for a block of `bytes`, and not far more. */
static bool fit_chunk(struct workspace *space, struct chunk *chunk, size_t bytes) {
    if (!chunk->is_mapped) {
        const size_t most_per_byte_used = space->is_built_in ? 8 : 3;
        return bytes <= chunk->memory.bytes && chunk->memory.bytes / most_per_byte_used < bytes;
    }
    const uintptr_t old_address = (uintptr_t)chunk->memory.address;
    if (chunk_remap(space, chunk, bytes, huge_pages_suit(bytes)).code != LODGE_OK)
        return false;
    FOR_EACH_COLLECTION (collection, space->store->members)
        if (space->homes[columns_number(collection)] == chunk)
            collection->extent.data =
                (char *)chunk->memory.address + ((uintptr_t)collection->extent.data - old_address);
    return true;
}

/* Turns `chunk` into the block if that wastes little, and says whether it did. Its residents stay
 * where they are, and the other collections move in behind them. */
static bool gather_in_chunk(struct workspace *space, struct chunk *chunk, struct survey survey) {
    lodge_member *last = survey.last;
    const size_t end =
        chunk_offset_of(chunk, last) + columns_footprint(last->entry, last->extent.size);
    const size_t bytes = end + survey.others_bytes;
    if (!wastes_little(bytes, survey.packed_bytes) || !fit_chunk(space, chunk, bytes))
        return false;

    last->capacity = last->extent.size;
    lodge_memory_guard(chunk->memory, NULL, 0, space->backend);
    frugality_expect_move(space, survey.others_bytes);
    space->held_bytes -= chunk->memory.bytes;
    if (space->open == chunk)
        space->open = NULL;
    if (survey.others_bytes)
        gather(space, (char *)chunk->memory.address + end, chunk, NULL);
    memset(space->homes, 0, space->store->schema->entry_count * sizeof(void *));
    switch_to(space, (struct block){chunk->memory, bytes, chunk->is_mapped, {0}});
    free(chunk);
    return true;
}

lodge_status workspace_pack(struct workspace *space) {
    struct lodge_store *store = space->store;
    struct chunk *chunk = store_backend(store) == space->backend ? fullest_chunk(space) : NULL;
    const struct survey survey =
        chunk ? survey_collections(store, chunk->memory.address, chunk->used)
              : survey_collections(store, store->block.memory.address, store->block.bytes);
    if (survey.last && chunk && gather_in_chunk(space, chunk, survey))
        return lodge_ok();
    if (survey.last && !chunk && !survey.others_bytes && !store->block.foreign.address &&
        wastes_little(store->block.bytes, survey.packed_bytes))
        return lodge_ok();
    return lodge_blame(store_name(store), gather_in_new_block(space, survey.packed_bytes, NULL));
}
