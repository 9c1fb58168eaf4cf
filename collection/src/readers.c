/* The streams that use a device owner, and keeping them in order with its own. */
#include "internal.h"

#include <stdlib.h>

lodge_status check_device_stream(lodge_stream stream, const char *action) {
    LODGE_TRY(lodge_stream_check_ready(stream, action));
    const lodge_backend_definition *backend = lodge_backend_describe(stream.backend);
    if (backend->kind != LODGE_DEVICE_MEMORY)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot %s: %s is not a device", action,
                          backend->name);
    return lodge_ok();
}

lodge_status check_streams_ready(const struct lodge_store *store, const char *action) {
    for (size_t index = 0; index < store->reader_count; ++index)
        LODGE_TRY(lodge_stream_check_ready(store->readers[index], action));
    return lodge_stream_check_ready(store->stream, action);
}

/* Before the owner's stream changes or releases the block. */
lodge_status follow_readers(struct lodge_store *store) {
    for (size_t index = 0; index < store->reader_count; ++index)
        LODGE_TRY(lodge_blame(name_of(store),
                              lodge_stream_order_after(store->stream, store->readers[index])));
    return lodge_ok();
}

/* After it has. If the order cannot be queued, waiting keeps it all the same. */
lodge_status lead_readers(struct lodge_store *store) {
    for (size_t index = 0; index < store->reader_count; ++index)
        if (lodge_stream_order_after(store->readers[index], store->stream).code != LODGE_OK)
            return lodge_blame(name_of(store), lodge_stream_wait(store->stream));
    return lodge_ok();
}

static lodge_stream *find_reader(const struct lodge_store *store, lodge_stream stream) {
    for (size_t index = 0; index < store->reader_count; ++index)
        if (store->readers[index].backend == stream.backend &&
            store->readers[index].handle == stream.handle)
            return &store->readers[index];
    return NULL;
}

static lodge_status check_reader(const lodge_member *member, lodge_stream reader,
                                 const char *action) {
    LODGE_TRY(check_member(member, STATE | MIRROR, action));
    LODGE_TRY(lodge_blame(member->entry->path, check_device_stream(reader, action)));
    return lodge_blame(member->entry->path,
                       lodge_stream_check_ready(member->store->stream, action));
}

lodge_status lodge_store_add_reader(lodge_member *member, lodge_stream reader) {
    LODGE_TRY(check_reader(member, reader, "add a reader"));
    struct lodge_store *store = member->store;
    LODGE_TRY(lodge_blame(name_of(store), lodge_stream_order_after(reader, store->stream)));
    if (find_reader(store, reader))
        return lodge_ok();
    lodge_stream *grown = realloc(store->readers, (store->reader_count + 1) * sizeof *grown);
    if (!grown)
        return lodge_out_of_host_memory(name_of(store));
    store->readers = grown;
    store->readers[store->reader_count++] = reader;
    return lodge_ok();
}

lodge_status lodge_store_remove_reader(lodge_member *member, lodge_stream reader) {
    LODGE_TRY(check_reader(member, reader, "remove a reader"));
    struct lodge_store *store = member->store;
    lodge_stream *found = find_reader(store, reader);
    if (!found)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: the stream is not one of its readers",
                          name_of(store));
    LODGE_TRY(lodge_blame(name_of(store), lodge_stream_order_after(store->stream, reader)));
    *found = store->readers[--store->reader_count];
    return lodge_ok();
}
