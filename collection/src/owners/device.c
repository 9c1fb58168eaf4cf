#include "device.h"

#include "../block/array.h"

/* A reader whose device has been reset has no work left, and takes none. */
static const kept_stream *live_reader_from(const struct device_use *use, size_t index) {
    for (; index < use->reader_count; ++index)
        if (!kept_stream_is_lost(&use->readers[index]))
            return &use->readers[index];
    return NULL;
}

#define FOR_EACH_READER(reader, store)                                                \
    for (const kept_stream *reader = live_reader_from((store)->as.device, 0); reader; \
         reader = live_reader_from((store)->as.device,                                \
                                   (size_t)(reader - (store)->as.device->readers) + 1))

lodge_status device_check_stream(lodge_stream stream, const char *action) {
    LODGE_TRY(lodge_stream_check_ready(stream, action));
    const lodge_backend_definition *backend = lodge_backend_describe(stream.backend);
    if (backend->kind != LODGE_DEVICE_MEMORY)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot %s: %s is not a device", action,
                          backend->name);
    return lodge_ok();
}

lodge_status device_check_ready(const struct lodge_store *store, const char *action) {
    FOR_EACH_READER (reader, store)
        LODGE_TRY(kept_stream_check_ready(reader, action));
    return kept_stream_check_ready(&store->stream, action);
}

lodge_status device_follow_readers(struct lodge_store *store) {
    FOR_EACH_READER (reader, store)
        LODGE_TRY(
            lodge_blame(store_name(store),
                        lodge_stream_order_after(store_stream(store), kept_stream_here(reader))));
    return lodge_ok();
}

lodge_status device_follow_all_work(const lodge_member *member, const char *action) {
    LODGE_TRY(lodge_blame(member->entry->path, device_check_ready(member->store, action)));
    return device_follow_readers(member->store);
}

/* If the order cannot be queued, waiting keeps it all the same. */
lodge_status device_lead_readers(struct lodge_store *store) {
    FOR_EACH_READER (reader, store)
        if (lodge_stream_order_after(kept_stream_here(reader), store_stream(store)).code !=
            LODGE_OK)
            return lodge_blame(store_name(store), lodge_stream_wait(store_stream(store)));
    return lodge_ok();
}

lodge_status device_end_use(struct lodge_store *store) {
    if (kept_stream_is_lost(&store->stream))
        return lodge_ok();
    LODGE_TRY(device_check_ready(store, "free"));
    lodge_status status = lodge_ok();
    if (device_follow_readers(store).code != LODGE_OK)
        FOR_EACH_READER (reader, store)
            if (!store_wait(&status, kept_stream_here(reader)))
                return status;
    if (store->block.foreign.address && !store_wait(&status, store_stream(store)))
        return status;
    return lodge_ok();
}

void device_release_handle(struct lodge_store *store) {
    lodge_memory *handle = &store->as.device->handle;
    if (handle->address)
        lodge_memory_release(*handle, store_stream(store));
    *handle = (lodge_memory){0};
}

void device_destroy_use(struct lodge_store *store) {
    struct device_use *use = store->as.device;
    device_release_handle(store);
    for (size_t index = 0; index < use->reader_count; ++index)
        kept_stream_drop(&use->readers[index]);
    free(use->readers);
}

/* ---- Adding and removing readers ---- */

static kept_stream *find_reader(const struct device_use *use, lodge_stream stream) {
    for (size_t index = 0; index < use->reader_count; ++index)
        if (kept_stream_is(&use->readers[index], stream))
            return &use->readers[index];
    return NULL;
}

static lodge_status check_reader(const lodge_member *member, lodge_stream reader,
                                 const char *action) {
    LODGE_TRY(lodge_member_check(member, STORE_ANY_ON_DEVICE, action));
    LODGE_TRY(lodge_blame(member->entry->path, device_check_stream(reader, action)));
    return lodge_blame(member->entry->path,
                       kept_stream_check_ready(&member->store->stream, action));
}

static void forget_reader(struct device_use *use, kept_stream *reader) {
    kept_stream_drop(reader);
    *reader = use->readers[--use->reader_count];
}

lodge_status lodge_store_add_reader(lodge_member *member, lodge_stream reader) {
    LODGE_TRY(check_reader(member, reader, "add a reader"));
    struct lodge_store *store = member->store;
    struct device_use *use = store->as.device;
    LODGE_TRY(
        lodge_blame(store_name(store), lodge_stream_order_after(reader, store_stream(store))));
    kept_stream *found = find_reader(use, reader);
    if (found && !kept_stream_is_lost(found))
        return lodge_ok();
    if (found) /* the same handle, from before its device was reset */
        forget_reader(use, found);
    if (!array_make_room(&use->readers, &use->reader_capacity, use->reader_count,
                         sizeof *use->readers))
        return lodge_out_of_host_memory(store_name(store));
    use->readers[use->reader_count++] = kept_stream_take(reader);
    return lodge_ok();
}

lodge_status lodge_store_remove_reader(lodge_member *member, lodge_stream reader) {
    LODGE_TRY(check_reader(member, reader, "remove a reader"));
    struct lodge_store *store = member->store;
    kept_stream *found = find_reader(store->as.device, reader);
    if (!found)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: the stream is not one of its readers",
                          store_name(store));
    LODGE_TRY(
        lodge_blame(store_name(store), lodge_stream_order_after(store_stream(store), reader)));
    forget_reader(store->as.device, found);
    return lodge_ok();
}
