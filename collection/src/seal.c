/* Sealing a host value into one checked block, and opening it again. */
#include "internal.h"

#include <stdlib.h>

enum {
    WASTE_FRACTION = 8 /* a block with more than this part unused is packed anew */
};

static bool is_sealable_in_place(const struct lodge_store *store, size_t packed_bytes) {
    if (!store->block.address ||
        store->block_bytes - store->block_bytes / WASTE_FRACTION > packed_bytes)
        return false;
    FOR_EACH_COLLECTION (member, store)
        if (!is_in_block(member) ||
            (member->entry->planes > 1 &&
             member->stride != lodge_entry_stride(member->entry, member->extent.size)))
            return false;
    return true;
}

/* Moves every collection into a block with no room to spare, unless it may stay where it is. */
static lodge_status pack(struct lodge_store *store, bool may_stay) {
    size_t *sizes = current_sizes(store);
    if (!sizes)
        return lodge_out_of_host_memory(name_of(store));
    size_t bytes;
    lodge_status status = measure_block(&bytes, store->schema, sizes);
    if (status.code == LODGE_OK && !(may_stay && is_sealable_in_place(store, bytes)))
        status = move_to_new_block(store, store, sizes, LODGE_EXPIRED_BY_SEAL);
    free(sizes);
    return status;
}

/* The whole block is copied, so nothing in it may be left over from the heap. */
static void zero_gaps(const lodge_member *member) {
    const size_t last = member->entry->planes - 1, size = member->extent.size;
    for (size_t plane = 0; plane <= last; ++plane) {
        char *end = plane < last ? item_at(member, plane + 1, 0)
                                 : item_at(member, 0, 0) +
                                       lodge_entry_footprint(member->entry, member->capacity);
        memset(item_at(member, plane, size), 0, (size_t)(end - item_at(member, plane, size)));
    }
}

static void turn_into(struct lodge_store *store, unsigned tags) {
    expire_views(store->members, store->schema->entry_count, LODGE_EXPIRED_BY_SEAL);
    store->tags = tags;
    FOR_EACH_COLLECTION (member, store) {
        member->capacity = tags == HOST_VALUE ? member->extent.size : 0;
        member->stride = lodge_entry_stride(member->entry, member->extent.size);
    }
    watch_views(store->members, store->schema->entry_count);
    guard_block(store);
}

lodge_status lodge_store_seal(lodge_member *root) {
    LODGE_TRY(check_root(root, HOST_VALUE, "seal"));
    struct lodge_store *store = root->store;
    LODGE_TRY(check_built(store));
    LODGE_TRY(check_contents(store));
    LODGE_TRY(start_history(store));

    const lodge_status status = pack(store, true);
    if (status.code != LODGE_OK) {
        end_history(store, false);
        return status;
    }
    lodge_memory_guard(store->block, NULL, 0, store->stream.backend);
    FOR_EACH_COLLECTION (member, store)
        zero_gaps(member);
    zero_all_padding(store);
    stop_building(store);
    turn_into(store, SEALED);
    return lodge_ok();
}

lodge_status lodge_store_reopen(lodge_member *root) {
    LODGE_TRY(check_root(root, SEALED, "reopen"));
    struct lodge_store *store = root->store;
    LODGE_TRY(wait_for_copies(store));
    LODGE_TRY(start_building(store, NULL));
    const lodge_status status = store->foreign.address ? pack(store, false) : lodge_ok();
    if (status.code != LODGE_OK) {
        stop_building(store);
        return status;
    }
    end_history(store, true);
    turn_into(store, HOST_VALUE);
    return lodge_ok();
}
