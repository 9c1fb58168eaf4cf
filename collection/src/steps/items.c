/* Copying a range of items between an owner and the caller's array. */
#include "../owners/device.h"

/* `items` holds the range plane after plane. */
static lodge_status copy_items(lodge_member *member, lodge_bounds bounds, char *items,
                               bool is_upload) {
    const lodge_stream stream = store_stream(member->store);
    const size_t bytes = bounds.count * member->entry->item_size;
    for (size_t plane = 0; bytes && plane < member->entry->planes; ++plane, items += bytes) {
        char *own = columns_item(member, plane, bounds.first);
        LODGE_TRY(is_upload ? lodge_memory_upload(own, items, bytes, stream)
                            : lodge_memory_download(items, own, bytes, stream));
    }
    return lodge_ok();
}

static lodge_status transfer_items(lodge_member *member, lodge_bounds bounds, void *items,
                                   bool is_upload) {
    const char *action = is_upload ? "upload" : "download";
    LODGE_TRY(lodge_member_check(member, is_upload ? STORE_ANY_WRITABLE : STORE_ANY_OWNER, action));
    LODGE_TRY(columns_check_bounds(member, bounds));
    if (bounds.count && !items)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: the items are null", member->entry->path);
    if (member->store->tags & LODGE_DEVICE)
        LODGE_TRY(device_follow_all_work(member, action));
    lodge_status status = copy_items(member, bounds, items, is_upload);
    /* Even after a failure, some copies may be queued and using the caller's array. */
    lodge_keep_first_failure(&status, lodge_stream_wait(store_stream(member->store)));
    return lodge_blame(member->entry->path, status);
}

lodge_status lodge_member_upload(lodge_member *member, lodge_bounds bounds, const void *items) {
    return transfer_items(member, bounds, (void *)items, true);
}

lodge_status lodge_member_download(void *items, lodge_member *member, lodge_bounds bounds) {
    return transfer_items(member, bounds, items, false);
}
