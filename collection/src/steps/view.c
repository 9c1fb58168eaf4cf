/* Filling views: of an owner, of the caller's memory, and in device memory behind a handle. */
#include "../owners/device.h"

void lodge_member_require_(const lodge_member *member, unsigned tags, const char *action,
                           lodge_site site) {
    const lodge_status status = lodge_member_check(member, tags, action);
    if (status.code != LODGE_OK)
        LODGE_STOP(site, "%s", status.message);
}

static void stop_unless_viewable(const lodge_member *member, lodge_site site) {
    if (!member)
        LODGE_STOP(site, "%s", "view taken of an owner that is empty or freed");
    if (lodge_store_is_stale(member))
        LODGE_STOP(site, "%s: view taken of a stale mirror: sync it first", member->entry->path);
    lodge_member_require_(member, STORE_ANY_OWNER, "take a view", site);
}

void *lodge_member_view(void *view, const lodge_member *member, lodge_site site) {
    if (LODGE_CHECKED)
        stop_unless_viewable(member, site);
    if (!member)
        return view;
    const lodge_entry *entries = member->store->schema->entries;
    for (const lodge_member *part = member, *end = store_end_of(member); part < end; ++part)
        if (part->entry->element)
            columns_write_view((char *)view +
                                   (part->entry->view_offset - member->entry->view_offset),
                               part, entries);
    return view;
}

lodge_status lodge_extent_adopt_(lodge_extent *view, const void *items, size_t count,
                                 size_t item_size, size_t id_size) {
    if (count > LODGE_MAX_BYTES / item_size || (id_size == sizeof(uint32_t) && count > UINT32_MAX))
        return lodge_fail(LODGE_ERROR_LIMIT, "cannot adopt %zu items: too many for the view's ids",
                          count);
    const lodge_refusal refusal = lodge_extent_over_(view, items, count, item_size);
    if (refusal != LODGE_ACCEPTED)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot adopt %p for loads of %zu bytes: %s", items,
                          LODGE_LOAD_WIDTH(item_size), lodge_refusal_text(refusal));
    return lodge_ok();
}

/* ---- Handles ---- */

static size_t view_bytes(const struct lodge_store *store) {
    size_t bytes = sizeof(void *);
    FOR_EACH_MEMBER (member, store->members) {
        const lodge_entry *entry = member->entry;
        const size_t place = entry->is_scalar ? entry->item_size : sizeof(lodge_column_extent);
        bytes = lodge_larger(bytes, entry->view_offset + place);
    }
    return lodge_align_up(bytes, LODGE_BLOCK_ALIGNMENT);
}

/* The view is sent anew each time, since a scalar may have changed. */
static lodge_status upload_view(struct lodge_store *store) {
    lodge_memory *handle = &store->as.device->handle;
    const lodge_stream stream = store_stream(store);
    const size_t bytes = view_bytes(store);
    if (!handle->address)
        LODGE_TRY(
            lodge_blame(store_name(store), lodge_memory_allocate(handle, bytes, false, stream)));
    void *view = calloc(1, bytes);
    if (!view)
        return lodge_out_of_host_memory(store_name(store));
    lodge_member_view(view, store->members, LODGE_HERE);
    lodge_status status = lodge_memory_copy(handle->address, view, bytes, stream);
    /* If the copy may still be reading the view, losing it is better than having it reused. */
    if (store_wait(&status, stream))
        free(view);
    return lodge_blame(store_name(store), status); // NOLINT(clang-analyzer-unix.Malloc)
}

lodge_status lodge_store_handle(void *handle, lodge_member *root) {
    LODGE_TRY(store_check_root(root, STORE_ANY_ON_DEVICE, "make a handle for"));
    struct lodge_store *store = root->store;
    LODGE_TRY(lodge_blame(store_name(store), device_check_ready(store, "make a handle")));
    LODGE_TRY(device_follow_readers(store));
    LODGE_TRY(upload_view(store));
    memcpy(handle, &store->as.device->handle.address, sizeof(void *));
    return lodge_ok();
}

const lodge_member *lodge_member_target(const lodge_member *member, const lodge_field *field) {
    return contents_target_of(store_contents(member->store), field);
}
