/* Freeing an owner of any kind. */
#include "free.h"

#include "../owners/mirror.h"
#include "../owners/sealed.h"
#include "../owners/state.h"
#include "../owners/value.h"

void free_store(struct lodge_store *store) {
    switch (store->tags) {
    case STORE_VALUE:
        value_destroy(store);
        break;
    case STORE_SEALED:
        sealed_destroy(store);
        break;
    case STORE_STATE:
        state_destroy(store);
        break;
    default:
        mirror_destroy(store);
    }
}

/* Fails if work that uses the block may still be running. Its memory must not be reused then. */
static lodge_status end_use(struct lodge_store *store) {
    if (store->tags & LODGE_DEVICE)
        return lodge_blame(store_name(store), device_end_use(store));
    if (store->tags == STORE_VALUE)
        return lodge_ok();
    const lodge_status status = sealed_wait_for_copies(store);
    const bool is_in_use = status.code != LODGE_OK && history_has_copies(store->as.sealed->history);
    return is_in_use ? status : lodge_ok();
}

lodge_status lodge_store_free(lodge_member *root) {
    if (!root)
        return lodge_ok();
    /* Only a member is refused: an owner whose device has been reset is freed like any other. */
    if (store_number_of(root) != 0)
        return store_check_root(root, STORE_ANY_OWNER, "free");
    LODGE_TRY(end_use(root->store));
    free_store(root->store);
    return lodge_ok();
}
