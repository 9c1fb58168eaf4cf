/* Editing a sealed group, and sending a mirror what changed. */
#include "../owners/mirror.h"
#include "../owners/sealed.h"
#include "transfer.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* A file is mapped read-only, since pages that could be written count against the data limit. */
static lodge_status unlock_foreign_block(struct lodge_store *store) {
    const lodge_foreign_block foreign = store->block.foreign;
    if (!foreign.address || store->as.sealed->is_unlocked)
        return lodge_ok();
    const size_t lead = (uintptr_t)foreign.address % (size_t)sysconf(_SC_PAGESIZE);
    if (mprotect((char *)foreign.address - lead, lead + foreign.bytes, PROT_READ | PROT_WRITE) !=
            0 &&
        errno != EINVAL)
        return lodge_fail(
            LODGE_ERROR_OUT_OF_MEMORY,
            "%s: cannot edit: its %zu bytes cannot be made writable within the data limit",
            store_name(store), foreign.bytes);
    store->as.sealed->is_unlocked = true;
    return lodge_ok();
}

lodge_status lodge_member_edit(lodge_extent *span, lodge_member *member, lodge_bounds bounds) {
    LODGE_TRY(lodge_member_check(member, STORE_SEALED, "edit"));
    LODGE_TRY(columns_check_bounds(member, bounds));
    struct lodge_store *store = member->store;
    if (store->block.foreign.address && !store->block.foreign.is_private)
        return lodge_fail(LODGE_ERROR_ARGUMENT,
                          "%s: cannot edit memory that is shared or borrowed; reopen it for a copy",
                          member->entry->path);
    LODGE_TRY(unlock_foreign_block(store));
    LODGE_TRY(sealed_wait_for_copies(store));
    if (bounds.count)
        history_mark_edit(store->as.sealed->history, &store->block, member, bounds);
    sealed_open_edit(span, store, (struct contents_part){member, bounds});
    return lodge_ok();
}

lodge_status lodge_store_end_edits(lodge_member *sealed) {
    LODGE_TRY(lodge_member_check(sealed, STORE_SEALED, "end its edits"));
    return sealed_end_edits(sealed->store);
}

static lodge_status send_changes(struct lodge_store *mirror, const struct lodge_store *sealed) {
    const dirty_set *dirty = &mirror->as.mirror->follower.dirty;
    if (dirty->is_everything)
        return transfer_copy_block(mirror, sealed);
    /* A patch may have a kernel read the block, which only the device's own pinning allows. */
    const bool is_pinned = store_backend(sealed) == lodge_pinned_backend(store_backend(mirror));
    const lodge_patch patch = {.device = mirror->block.memory.address,
                               .host = sealed->block.memory.address,
                               .host_is_pinned = is_pinned,
                               .runs = dirty->runs,
                               .run_count = dirty->run_count};
    return lodge_memory_patch(&patch, store_stream(mirror));
}

/* After a failure the mirror stays stale, though some of the changes may have been queued. */
static lodge_status catch_up(struct lodge_store *mirror, struct lodge_store *sealed, bool wait) {
    struct history_follower *follower = &mirror->as.mirror->follower;
    LODGE_TRY(device_follow_readers(mirror));
    struct history_copy *copy = history_begin_copy(0);
    if (!copy)
        return lodge_out_of_host_memory(store_name(sealed));
    lodge_status sent = send_changes(mirror, sealed);
    lodge_keep_first_failure(&sent,
                             history_end_copy(follower->history, copy, store_stream(mirror), wait));
    LODGE_TRY(device_lead_readers(mirror));
    LODGE_TRY(lodge_blame(store_name(sealed), sent));
    dirty_clear(&follower->dirty);
    follower->is_stale = false;
    return lodge_ok();
}

lodge_status lodge_store_sync(lodge_member *mirror_root, lodge_member *sealed_root, bool wait) {
    LODGE_TRY(store_check_root(mirror_root, STORE_MIRROR, "sync"));
    LODGE_TRY(store_check_root(sealed_root, STORE_SEALED, "sync from"));
    struct lodge_store *mirror = mirror_root->store, *sealed = sealed_root->store;
    const struct history_follower *follower = &mirror->as.mirror->follower;
    if (follower->history != sealed->as.sealed->history)
        return lodge_fail(LODGE_ERROR_ARGUMENT,
                          "%s: cannot sync: the mirror was made from another group, or before "
                          "this one was reopened",
                          store_name(sealed));
    LODGE_TRY(lodge_blame(store_name(sealed), device_check_ready(mirror, "sync")));
    LODGE_TRY(sealed_end_edits(sealed));
    if (follower->is_stale)
        return catch_up(mirror, sealed, wait);
    return wait ? lodge_blame(store_name(sealed), lodge_stream_wait(store_stream(mirror)))
                : lodge_ok();
}
