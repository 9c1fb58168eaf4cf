/* Turning a host value into a sealed group, and back. The store stays; only its kind changes. */
#include "../owners/sealed.h"
#include "../owners/value.h"

#include <lodge/arena/guard.h>

static void change_kind(struct lodge_store *store, unsigned tags) {
    store_expire_views(store->members, store->schema->entry_count, LODGE_EXPIRED_BY_SEAL);
    store->tags = tags;
    store_protect(store);
}

static void set_capacity(lodge_member *collection, size_t capacity) {
    collection->capacity = capacity;
    if (!columns_have_planes(collection->entry)) /* more planes are packed already */
        collection->stride = collection->extent.size;
}

/* Ends all growth. The whole block is copied and saved, so it zeroes the room that is left, and
 * whatever else the heap left in it. */
static void give_up_room(const struct lodge_store *store) {
    lodge_memory_guard(store->block.memory, NULL, 0, store_backend(store));
    FOR_EACH_COLLECTION (collection, store->members) {
        columns_zero_gaps(collection);
        set_capacity(collection, 0);
    }
    contents_zero_all_padding(store->schema, store->members);
}

lodge_status lodge_store_seal(lodge_member *root) {
    LODGE_TRY(store_check_root(root, STORE_VALUE, "seal"));
    struct lodge_store *store = root->store;
    struct sealed *sealed;
    LODGE_TRY(value_check_complete(store));
    LODGE_TRY(contents_check_all(store_contents(store)));
    LODGE_TRY(sealed_prepare(&sealed, store));
    const lodge_status status = workspace_pack(&store->as.value->workspace);
    if (status.code != LODGE_OK) {
        sealed_discard(sealed);
        return status;
    }
    give_up_room(store);
    value_discard(store->as.value);
    store->as.sealed = sealed;
    change_kind(store, STORE_SEALED);
    return lodge_ok();
}

lodge_status lodge_store_reopen(lodge_member *root) {
    LODGE_TRY(store_check_root(root, STORE_SEALED, "reopen"));
    struct lodge_store *store = root->store;
    struct value *value;
    LODGE_TRY(sealed_wait_for_copies(store));
    LODGE_TRY(value_prepare(&value, store, NULL));
    /* A value can be written, so it needs a copy of a foreign block. */
    const lodge_status status =
        store->block.foreign.address ? workspace_pack(&value->workspace) : lodge_ok();
    if (status.code != LODGE_OK) {
        value_discard(value);
        return status;
    }
    history_mark_all_stale(store->as.sealed->history);
    sealed_discard(store->as.sealed);
    store->as.value = value;
    FOR_EACH_COLLECTION (collection, store->members)
        set_capacity(collection, collection->extent.size);
    change_kind(store, STORE_VALUE);
    return lodge_ok();
}
