/* Editing a sealed group, and sending a mirror what changed. */
#include "history.h"

static void mark_mirrors(struct history *history, const lodge_member *member, lodge_bounds bounds) {
    const size_t start = offset_in_block(member), item_size = member->entry->item_size;
    for (struct follower *each = history->followers; each; each = each->next) {
        each->is_stale = true;
        for (size_t plane = 0; plane < member->entry->planes; ++plane)
            dirty_add(&each->dirty,
                      (lodge_run){start + (plane * member->stride + bounds.first) * item_size,
                                  bounds.count * item_size},
                      start + bytes_spanned(member), member->store->block_bytes);
    }
}

/* Once the edits add up to the block, checking all of it costs no more, and needs no list. */
static void note_for_checking(struct history *history, const lodge_member *member,
                              lodge_bounds bounds) {
    const field_plan *plan = plan_of(member->store->schema, member->entry->element);
    if (history->must_check_everything || !(plan->needs_check || plan->has_padding))
        return;
    history->edited_bytes += bounds.count * member->entry->item_size + sizeof(open_edit);
    if (history->edited_bytes < member->store->block_bytes &&
        grow_array(&history->edits, &history->edit_capacity, history->edit_count,
                   sizeof(open_edit)))
        history->edits[history->edit_count++] = (open_edit){member, bounds};
    else
        history->must_check_everything = true;
}

lodge_status lodge_member_edit(lodge_extent *span, lodge_member *member, lodge_bounds bounds) {
    LODGE_TRY(check_member(member, SEALED, "edit"));
    LODGE_TRY(check_bounds(member, bounds));
    struct lodge_store *sealed = member->store;
    if (sealed->foreign.address && !sealed->foreign.is_private)
        return lodge_fail(LODGE_ERROR_ARGUMENT,
                          "%s: cannot edit memory that is shared or borrowed; reopen it for a copy",
                          member->entry->path);
    LODGE_TRY(wait_for_copies(sealed));

    struct history *history = sealed->history;
    *span = lodge_extent_slice_(&member->extent, bounds, member->entry->item_size, LODGE_HERE);
    pthread_mutex_lock(&history->lock);
    if (bounds.count) {
        mark_mirrors(history, member, bounds);
        note_for_checking(history, member, bounds);
    }
#if LODGE_CHECKED
    if (!history->edit_witness)
        history->edit_witness = lodge_witness_create(lodge_libc_backend());
    span->witness = history->edit_witness;
#endif
    pthread_mutex_unlock(&history->lock);
    return lodge_ok();
}

static lodge_status check_edits(const struct lodge_store *sealed) {
    const struct history *history = sealed->history;
    if (history->must_check_everything) {
        zero_all_padding(sealed);
        return check_contents(sealed);
    }
    for (size_t index = 0; index < history->edit_count; ++index) {
        const open_edit edit = history->edits[index];
        zero_padding(edit.member, edit.bounds);
        LODGE_TRY(check_items(edit.member, edit.bounds));
    }
    return lodge_ok();
}

/* Edits that fail their check stay open, so that they can be mended. */
lodge_status lodge_store_end_edits(lodge_member *member) {
    LODGE_TRY(check_member(member, SEALED, "end its edits"));
    struct history *history = member->store->history;
    pthread_mutex_lock(&history->lock);
    const lodge_status status = check_edits(member->store);
    if (status.code == LODGE_OK) {
        lodge_witness_expire(history->edit_witness, LODGE_EXPIRED_BY_SYNC, member->store->stream);
        history->edit_witness = NULL;
        history->edit_count = history->edited_bytes = 0;
        history->must_check_everything = false;
    }
    pthread_mutex_unlock(&history->lock);
    return status;
}

static lodge_status send_changes(struct lodge_store *mirror, const struct lodge_store *sealed) {
    const dirty_set *dirty = &mirror->follower->dirty;
    if (dirty->is_everything)
        return copy_block(mirror, sealed);
    const lodge_patch patch = {.device = mirror->block.address,
                               .host = sealed->block.address,
                               .host_is_pinned = is_pinned(sealed),
                               .runs = dirty->runs,
                               .run_count = dirty->run_count};
    return lodge_memory_patch(&patch, mirror->stream);
}

static lodge_status catch_up(struct lodge_store *mirror, struct lodge_store *sealed) {
    LODGE_TRY(follow_readers(mirror));
    const lodge_status sent = lodge_blame(name_of(sealed), send_changes(mirror, sealed));
    /* Even a failure may have queued some copies. The mirror then stays stale. */
    LODGE_TRY(hold_source_until_copied(sealed, mirror->stream));
    LODGE_TRY(lead_readers(mirror));
    LODGE_TRY(sent);
    dirty_clear(&mirror->follower->dirty);
    mirror->follower->is_stale = false;
    return lodge_ok();
}

lodge_status lodge_store_sync(lodge_member *mirror_root, lodge_member *sealed_root, bool wait) {
    LODGE_TRY(check_root(mirror_root, MIRROR, "sync"));
    LODGE_TRY(check_root(sealed_root, SEALED, "sync from"));
    struct lodge_store *mirror = mirror_root->store, *sealed = sealed_root->store;
    if (!mirror->follower || mirror->follower->history != sealed->history)
        return lodge_fail(LODGE_ERROR_ARGUMENT,
                          "%s: cannot sync: the mirror was made from another group, or before "
                          "this one was reopened",
                          name_of(sealed));
    LODGE_TRY(lodge_blame(name_of(sealed), check_streams_ready(mirror, "sync")));
    LODGE_TRY(lodge_store_end_edits(sealed_root));
    if (mirror->follower->is_stale)
        LODGE_TRY(catch_up(mirror, sealed));
    return wait ? lodge_blame(name_of(sealed), lodge_stream_wait(mirror->stream)) : lodge_ok();
}
