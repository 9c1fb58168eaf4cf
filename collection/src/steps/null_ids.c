/* Having the ids of a host value, or of state, start as null. */
#include "../block/nulls.h"
#include "../owners/device.h"

static lodge_status reset_collections(struct lodge_store *store) {
    FOR_EACH_COLLECTION (collection, store->members)
        LODGE_TRY(nulls_reset_items(store->schema, collection, 0, store_stream(store)));
    return lodge_ok();
}

static lodge_status reset_state(struct lodge_store *store) {
    LODGE_TRY(device_follow_all_work(store->members, "start with null ids"));
    LODGE_TRY(lodge_blame(store_name(store), reset_collections(store)));
    return device_lead_readers(store);
}

lodge_status lodge_store_start_with_null_ids(lodge_member *root) {
    LODGE_TRY(store_check_root(root, STORE_ANY_WRITABLE, "start with null ids in"));
    struct lodge_store *store = root->store;
    LODGE_TRY(store->tags == STORE_STATE ? reset_state(store) : reset_collections(store));
    FOR_EACH_MEMBER (member, root)
        if (member->entry->is_scalar)
            LODGE_TRY(nulls_reset_items(store->schema, member, 0,
                                        lodge_default_stream(lodge_libc_backend())));
    store->starts_ids_null = true;
    return lodge_ok();
}
