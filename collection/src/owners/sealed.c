#include "sealed.h"

#include "../block/array.h"

#include <lodge/arena/guard.h>

/* Every sealed group is listed, only so that lodge_store_is_sealed_root_ can answer. */
static struct sealed *all_sealed;
static pthread_mutex_t all_sealed_lock = PTHREAD_MUTEX_INITIALIZER;

static void enlist(struct sealed *sealed) {
    pthread_mutex_lock(&all_sealed_lock);
    sealed->next = all_sealed;
    sealed->link = &all_sealed;
    if (sealed->next)
        sealed->next->link = &sealed->next;
    all_sealed = sealed;
    pthread_mutex_unlock(&all_sealed_lock);
}

static void delist(struct sealed *sealed) {
    pthread_mutex_lock(&all_sealed_lock);
    *sealed->link = sealed->next;
    if (sealed->next)
        sealed->next->link = sealed->link;
    pthread_mutex_unlock(&all_sealed_lock);
}

bool lodge_store_is_sealed_root_(const void *address) {
    pthread_mutex_lock(&all_sealed_lock);
    const struct sealed *found = all_sealed;
    while (found && found->root != address)
        found = found->next;
    pthread_mutex_unlock(&all_sealed_lock);
    return found != NULL;
}

lodge_status sealed_prepare(struct sealed **fresh, const struct lodge_store *store) {
    struct sealed *sealed = malloc(sizeof *sealed);
    struct history *history = sealed ? history_create() : NULL;
    if (!history) {
        free(sealed);
        return lodge_out_of_host_memory(store_name(store));
    }
    *sealed = (struct sealed){
        .root = store->members, .history = history, .lock = PTHREAD_MUTEX_INITIALIZER};
    enlist(sealed);
    *fresh = sealed;
    return lodge_ok();
}

static void expire_edits(struct sealed *sealed) {
    lodge_witness_expire(sealed->edit_witness, LODGE_EXPIRED_BY_SYNC,
                         lodge_default_stream(lodge_libc_backend()));
    sealed->edit_witness = NULL;
    sealed->edit_count = sealed->edited_bytes = 0;
    sealed->must_check_everything = false;
}

void sealed_discard(struct sealed *sealed) {
    delist(sealed);
    expire_edits(sealed);
    history_release(sealed->history);
    pthread_mutex_destroy(&sealed->lock);
    free(sealed->edits);
    free(sealed);
}

lodge_status sealed_create(struct lodge_store **fresh, lodge_schema *schema, lodge_stream stream) {
    LODGE_TRY(store_create(fresh, schema, STORE_SEALED, stream));
    const lodge_status status = sealed_prepare(&(*fresh)->as.sealed, *fresh);
    if (status.code != LODGE_OK)
        store_destroy_unused(*fresh);
    return status;
}

void sealed_destroy(struct lodge_store *store) {
    sealed_discard(store->as.sealed);
    store_destroy(store);
}

lodge_status sealed_wait_for_copies(struct lodge_store *store) {
    return lodge_blame(store_name(store), history_wait_for_copies(store->as.sealed->history));
}

/* Once the edits add up to the block, checking all of it costs no more, and needs no list. */
static void note_for_checking(struct lodge_store *store, struct contents_part edit) {
    struct sealed *sealed = store->as.sealed;
    const lodge_entry *entry = edit.member->entry;
    if (sealed->must_check_everything ||
        !(contents_need_check(store->schema, entry) || contents_have_padding(store->schema, entry)))
        return;
    sealed->edited_bytes += edit.bounds.count * entry->item_size + sizeof edit;
    if (sealed->edited_bytes < store->block.bytes &&
        array_make_room(&sealed->edits, &sealed->edit_capacity, sealed->edit_count, sizeof edit))
        sealed->edits[sealed->edit_count++] = edit;
    else
        sealed->must_check_everything = true;
}

void sealed_open_edit(lodge_extent *span, struct lodge_store *store, struct contents_part edit) {
    struct sealed *sealed = store->as.sealed;
    *span = lodge_extent_slice_(&edit.member->extent, edit.bounds, edit.member->entry->item_size,
                                LODGE_HERE);
    pthread_mutex_lock(&sealed->lock);
    if (edit.bounds.count)
        note_for_checking(store, edit);
#if LODGE_CHECKED
    if (!sealed->edit_witness)
        sealed->edit_witness = lodge_witness_create(lodge_libc_backend());
    span->witness = sealed->edit_witness;
#endif
    pthread_mutex_unlock(&sealed->lock);
}

static lodge_status check_edits(const struct lodge_store *store) {
    const struct sealed *sealed = store->as.sealed;
    if (sealed->must_check_everything) {
        contents_zero_all_padding(store->schema, store->members);
        return contents_check_all(store->schema, store->members);
    }
    for (size_t index = 0; index < sealed->edit_count; ++index)
        contents_zero_padding(store->schema, sealed->edits[index]);
    return contents_check_parts(store->schema, store->members, sealed->edits, sealed->edit_count);
}

lodge_status sealed_end_edits(struct lodge_store *store) {
    struct sealed *sealed = store->as.sealed;
    pthread_mutex_lock(&sealed->lock);
    const lodge_status status = check_edits(store);
    if (status.code == LODGE_OK)
        expire_edits(sealed);
    pthread_mutex_unlock(&sealed->lock);
    return status;
}
