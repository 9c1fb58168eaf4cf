/* Putting a view in device memory, behind a handle. */
#include "../owners/device.h"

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
    LODGE_TRY(device_follow_all_work(root, "make a handle"));
    LODGE_TRY(upload_view(store));
    memcpy(handle, &store->as.device->handle.address, sizeof(void *));
    return lodge_ok();
}
