#include "state.h"

#include "../block/nulls.h"

enum {
    /* Zeroing fewer bytes than this takes less time than queueing one more fill to skip them. */
    LEAST_SKIPPED_BYTES = 1 << 20
};

lodge_status state_create(struct lodge_store **fresh, lodge_schema *schema, lodge_stream stream) {
    LODGE_TRY(store_create(fresh, schema, STORE_STATE, stream));
    (*fresh)->as.state = calloc(1, sizeof(struct state));
    if (!(*fresh)->as.state) {
        store_destroy_unused(*fresh);
        return lodge_out_of_host_memory(schema->entries[0].path);
    }
    store_start_members(*fresh);
    return lodge_ok();
}

void state_destroy(struct lodge_store *store) {
    device_destroy_use(store);
    free(store->as.state);
    store_destroy(store);
}

/* Where the items of `source` go in a new block. Moves `*next` on to the next collection's place.
 */
static lodge_member next_place(char **next, const lodge_member *source, const size_t *sizes) {
    const lodge_member placed = columns_placed(source, *next, sizes[columns_number(source)]);
    *next += columns_footprint(placed.entry, placed.capacity);
    return placed;
}

/* Zeroes the block, except for the long runs that items will be copied over. */
static lodge_status zero_new_items(const struct block *block, const struct lodge_store *from,
                                   const size_t *sizes, lodge_stream stream) {
    char *next = block->memory.address, *unfilled = next;
    FOR_EACH_COLLECTION (source, from->members) {
        const lodge_member placed = next_place(&next, source, sizes);
        const size_t bytes = placed.extent.size * placed.entry->item_size;
        for (size_t plane = 0; bytes >= LEAST_SKIPPED_BYTES && plane < placed.entry->planes;
             ++plane) {
            char *kept = columns_item(&placed, plane, 0);
            LODGE_TRY(lodge_memory_fill(unfilled, 0, (size_t)(kept - unfilled), stream));
            unfilled = kept + bytes;
        }
    }
    return lodge_memory_fill(unfilled, 0, (size_t)(next - unfilled), stream);
}

static lodge_status copy_kept_items(const struct block *block, const struct lodge_store *from,
                                    const size_t *sizes, lodge_stream stream) {
    char *next = block->memory.address;
    FOR_EACH_COLLECTION (source, from->members) {
        const lodge_member placed = next_place(&next, source, sizes);
        const size_t bytes = placed.extent.size * placed.entry->item_size;
        for (size_t plane = 0; bytes && plane < placed.entry->planes; ++plane)
            LODGE_TRY((from->tags & LODGE_HOST ? lodge_memory_upload : lodge_memory_copy)(
                columns_item(&placed, plane, 0), columns_item(source, plane, 0), bytes, stream));
    }
    return lodge_ok();
}

static lodge_status null_new_ids(const struct block *block, const struct lodge_store *from,
                                 const size_t *sizes, lodge_stream stream) {
    char *next = block->memory.address;
    FOR_EACH_COLLECTION (source, from->members) {
        lodge_member placed = next_place(&next, source, sizes);
        placed.extent.size = placed.capacity;
        LODGE_TRY(nulls_reset_items(from->schema, &placed, source->extent.size, stream));
    }
    return lodge_ok();
}

static void switch_to(struct lodge_store *store, struct block block, const size_t *sizes) {
    store_expire_views(store->members, store->schema->entry_count, LODGE_EXPIRED_BY_RESIZE);
    device_release_handle(store);
    block_release(&store->block, store_stream(store));
    store->block = block;
    char *next = block.memory.address;
    FOR_EACH_COLLECTION (collection, store->members) {
        *collection = next_place(&next, collection, sizes);
        columns_set_size(collection, collection->capacity);
        collection->capacity = 0;
    }
    store_protect(store);
}

lodge_status state_lay_out(struct lodge_store *store, const struct lodge_store *from,
                           const size_t *sizes) {
    const lodge_stream stream = store_stream(store);
    size_t bytes;
    struct block block;
    LODGE_TRY(block_measure(&bytes, store->schema, sizes));
    lodge_status status = block_allocate(&block, bytes, false, stream);
    if (status.code == LODGE_OK)
        status = zero_new_items(&block, from, sizes, stream);
    if (status.code == LODGE_OK)
        status = copy_kept_items(&block, from, sizes, stream);
    if (status.code == LODGE_OK && store->starts_ids_null)
        status = null_new_ids(&block, from, sizes, stream);
    if (status.code == LODGE_OK)
        switch_to(store, block, sizes);
    else
        block_release(&block, stream);
    return lodge_blame(store_name(store), status);
}
