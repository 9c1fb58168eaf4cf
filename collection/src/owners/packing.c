/* Gathering the collections of a workspace in one block, which is one of its chunks if it can be.
 */
#include "chunks.h"

#include <lodge/arena/guard.h>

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
        chunks_move(space, collection, (char *)block.memory.address + offset,
                    capacities ? capacities[number] : collection->extent.size);
        offset += footprint_of(collection);
    }
    chunk_set_open(space, NULL);
    block_release(&store->block, store_stream(store));
    store->block = block;
}

static lodge_status gather_in_new_block(struct workspace *space, size_t bytes,
                                        const size_t *capacities) {
    struct block block;
    LODGE_TRY(block_allocate(&block, bytes, false, store_stream(space->store)));
    chunks_expect_more(space, bytes);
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
    if (chunk_remap(space, chunk, bytes, true).code != LODGE_OK)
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
    const size_t end =
        chunk_offset_of(chunk, last) + columns_footprint(last->entry, last->extent.size);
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
