#include "sealed.h"

#include "../block/array.h"
#include "frugality.h"

#include <lodge/arena/guard.h>

/* Every sealed group is listed, only so that lodge_store_is_sealed_root_ can answer. */
static struct sealed *all_sealed;
static pthread_mutex_t all_sealed_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_list(void) { pthread_mutex_lock(&all_sealed_lock); }
static void unlock_list(void) { pthread_mutex_unlock(&all_sealed_lock); }

/* A child must not inherit the lock from a thread that it does not have. */
__attribute__((constructor)) static void hold_list_across_forks(void) {
    pthread_atfork(lock_list, unlock_list, unlock_list);
}

static void enlist(struct sealed *sealed) {
    lock_list();
    sealed->next = all_sealed;
    sealed->link = &all_sealed;
    if (sealed->next)
        sealed->next->link = &sealed->next;
    all_sealed = sealed;
    unlock_list();
}

static void delist(struct sealed *sealed) {
    lock_list();
    *sealed->link = sealed->next;
    if (sealed->next)
        sealed->next->link = sealed->link;
    unlock_list();
}

bool lodge_store_is_sealed_root_(const void *address) {
    lock_list();
    const struct sealed *found = all_sealed;
    while (found && found->root != address)
        found = found->next;
    unlock_list();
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

static void expire_edit_spans(struct sealed *sealed) {
    lodge_witness_expire(sealed->edit_witness, LODGE_EXPIRED_BY_SYNC,
                         lodge_default_stream(lodge_libc_backend()));
    sealed->edit_witness = NULL;
}

void sealed_discard(struct sealed *sealed) {
    delist(sealed);
    expire_edit_spans(sealed);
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
    frugality_note_freed(store->schema, store->block.bytes);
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
    const size_t number = store_number_of(edit.member);
    sealed->first_edited =
        sealed->end_edited ? lodge_smaller(sealed->first_edited, number) : number;
    sealed->end_edited = lodge_larger(sealed->end_edited, number + 1);
    if (sealed->must_check_everything || !(contents_need_check(store_contents(store), entry) ||
                                           contents_have_padding(store->schema, entry)))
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

bool sealed_next_unclean_part(struct contents_part *part, size_t *cursor,
                              const struct lodge_store *store) {
    const struct sealed *sealed = store->as.sealed;
    const bool is_all = sealed->must_check_everything;
    while (*cursor < (is_all ? store->schema->entry_count : sealed->edit_count)) {
        const size_t index = (*cursor)++;
        *part = is_all ? (struct contents_part){&store->members[index],
                                                {0, store->members[index].extent.size}}
                       : sealed->edits[index];
        if (part->member->entry->is_collection &&
            contents_have_padding(store->schema, part->member->entry))
            return true;
    }
    return false;
}

static bool has_unclean_parts(const struct lodge_store *store) {
    return sealed_next_unclean_part(&(struct contents_part){0}, &(size_t){0}, store);
}

static void forget_edits(struct sealed *sealed) {
    sealed->edit_count = sealed->edited_bytes = sealed->end_edited = 0;
    sealed->must_check_everything = false;
}

static lodge_status check_edits(const struct lodge_store *store) {
    struct sealed *sealed = store->as.sealed;
    const struct contents owner = store_contents(store);
    if (sealed->must_check_everything) {
        LODGE_TRY(contents_check_all(owner));
    } else if (sealed->end_edited) {
        LODGE_TRY(contents_check_parts(owner, sealed->edits, sealed->edit_count));
        LODGE_TRY(contents_run_rules(owner, sealed->first_edited, sealed->end_edited));
    }
    expire_edit_spans(sealed);
    return lodge_ok();
}

static lodge_status check_and_clean_edits(struct lodge_store *store) {
    LODGE_TRY(check_edits(store));
    if (has_unclean_parts(store)) /* a mirror made since the edits may still be reading them */
        LODGE_TRY(sealed_wait_for_copies(store));
    struct contents_part part;
    for (size_t cursor = 0; sealed_next_unclean_part(&part, &cursor, store);)
        contents_zero_padding(store->schema, part);
    forget_edits(store->as.sealed);
    return lodge_ok();
}

lodge_status sealed_end_edits(struct lodge_store *store) {
    pthread_mutex_lock(&store->as.sealed->lock);
    const lodge_status status = check_and_clean_edits(store);
    pthread_mutex_unlock(&store->as.sealed->lock);
    return status;
}

lodge_status sealed_copy_out(struct lodge_store *store,
                             lodge_status (*copy)(void *context, bool is_unclean), void *context) {
    struct sealed *sealed = store->as.sealed;
    pthread_mutex_lock(&sealed->lock);
    lodge_status status = check_edits(store);
    const bool is_clean = status.code == LODGE_OK && !has_unclean_parts(store);
    if (is_clean)
        forget_edits(sealed);
    else if (status.code == LODGE_OK)
        status = copy(context, true);
    pthread_mutex_unlock(&sealed->lock);
    return is_clean ? copy(context, false) : status;
}
