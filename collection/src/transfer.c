/* Copying owners and ranges between the host and a device. */
#include "internal.h"

#include <stdlib.h>

bool is_pinned(const struct lodge_store *store) {
    return lodge_backend_describe(store->stream.backend)->kind == LODGE_PINNED_MEMORY;
}

/* Gives `to`, whose block is set, the same offsets and sizes as `from`. */
void take_layout(struct lodge_store *to, const struct lodge_store *from) {
    to->block_bytes = from->block_bytes;
    copy_scalars(to, from);
    FOR_EACH_COLLECTION (member, to) {
        const lodge_member *source = &from->members[number_of(member)];
        member->extent.data = (char *)to->block.read_address + offset_in_block(source);
        member->stride = source->stride;
        member->capacity = to->tags == HOST_VALUE ? source->extent.size : 0;
        set_size(member, source->extent.size);
    }
}

static lodge_status copy_run(struct lodge_store *to, const struct lodge_store *from,
                             lodge_run run) {
    char *target = (char *)to->block.address + run.offset;
    const char *source = (const char *)from->block.address + run.offset;
    if (to->tags & LODGE_DEVICE)
        return (is_pinned(from) ? lodge_memory_copy : lodge_memory_upload)(target, source,
                                                                           run.bytes, to->stream);
    return (is_pinned(to) ? lodge_memory_copy : lodge_memory_download)(target, source, run.bytes,
                                                                       from->stream);
}

/* One copy. A checked build has one per collection, since its guard zones must not be touched. */
lodge_status copy_block(struct lodge_store *to, const struct lodge_store *from) {
    if (!LODGE_CHECKED)
        return copy_run(to, from, (lodge_run){0, from->block_bytes});
    FOR_EACH_COLLECTION (member, from)
        LODGE_TRY(copy_run(to, from, (lodge_run){offset_in_block(member), bytes_spanned(member)}));
    return lodge_ok();
}

static lodge_status start_copy(struct lodge_store *to, const struct lodge_store *from) {
    LODGE_TRY(lodge_memory_allocate(&to->block, from->block_bytes, to->tags == MIRROR, to->stream));
    if (LODGE_CHECKED)
        LODGE_TRY(lodge_memory_fill(to->block.address, 0, from->block_bytes, to->stream));
    return copy_block(to, from);
}

/* `to` is bare. The bookkeeping is done while the bytes travel. */
static lodge_status clone_block(struct lodge_store *to, const struct lodge_store *from) {
    const lodge_status status = start_copy(to, from);
    start_members(to);
    LODGE_TRY(status);
    take_layout(to, from);
    watch_views(to->members, to->schema->entry_count);
    guard_block(to);
    return lodge_ok();
}

/* Waits even after a failure, because part of a copy may be queued and using the host's memory. */
static lodge_status finish(lodge_stream stream, const char *subject, lodge_status status) {
    lodge_keep_first_failure(&status, lodge_stream_wait(stream));
    return lodge_blame(subject, status);
}

static lodge_status fill_mirror(struct lodge_store *mirror, struct lodge_store *sealed, bool wait) {
    lodge_status status = clone_block(mirror, sealed);
    if (!mirror->block.address)
        return lodge_blame(name_of(sealed), status);
    if (status.code == LODGE_OK)
        status = follow_history(mirror, sealed);
    if (status.code != LODGE_OK || wait)
        return finish(mirror->stream, name_of(sealed), status);
    return hold_source_until_copied(sealed, mirror->stream);
}

static lodge_status fill_state(struct lodge_store *state, const struct lodge_store *value) {
    LODGE_TRY(check_built(value));
    size_t *sizes = current_sizes(value);
    if (!sizes)
        return lodge_out_of_host_memory(name_of(value));
    copy_scalars(state, value);
    lodge_status status = move_to_new_block(state, value, sizes, LODGE_EXPIRED_BY_RESIZE);
    free(sizes);
    lodge_keep_first_failure(&status,
                             lodge_blame(name_of(value), lodge_stream_wait(state->stream)));
    return status;
}

lodge_status lodge_store_upload(lodge_member **root, lodge_member *source, lodge_stream stream,
                                bool wait) {
    LODGE_TRY(check_root(source, HOST_VALUE | SEALED, "copy to a device"));
    struct lodge_store *from = source->store, *to;
    const bool is_mirror = from->tags == SEALED;
    LODGE_TRY(
        lodge_blame(name_of(from), check_device_stream(stream, is_mirror ? "mirror" : "upload")));
    if (!is_mirror) {
        LODGE_TRY(new_store(&to, from->schema, STATE, stream));
        return publish(root, to, fill_state(to, from));
    }
    LODGE_TRY(lodge_store_end_edits(source));
    LODGE_TRY(new_bare_store(&to, from->schema, MIRROR, stream));
    return publish(root, to, fill_mirror(to, from, wait));
}

static lodge_status prepare(lodge_member *member, const char *action) {
    LODGE_TRY(lodge_blame(member->entry->path, check_streams_ready(member->store, action)));
    return follow_readers(member->store);
}

lodge_status lodge_store_download(lodge_member **root, lodge_member *source,
                                  const lodge_options *options) {
    LODGE_TRY(check_root(source, STATE | MIRROR, "download"));
    struct lodge_store *from = source->store, *to;
    lodge_stream host;
    LODGE_TRY(lodge_blame(name_of(from), choose_host_stream(&host, options)));
    LODGE_TRY(prepare(source, "download"));
    LODGE_TRY(new_bare_store(&to, from->schema, from->tags == MIRROR ? SEALED : HOST_VALUE, host));
    lodge_status status = finish(from->stream, name_of(from), clone_block(to, from));
    if (status.code == LODGE_OK)
        status = to->tags == SEALED ? start_history(to)
                                    : start_building(to, options ? options->arena : NULL);
    return publish(root, to, status);
}

/* `items` holds the range plane after plane. */
static lodge_status copy_items(lodge_member *member, lodge_bounds bounds, char *items,
                               bool is_upload) {
    const lodge_stream stream = member->store->stream;
    const size_t bytes = bounds.count * member->entry->item_size;
    for (size_t plane = 0; bytes && plane < member->entry->planes; ++plane, items += bytes) {
        char *own = item_at(member, plane, bounds.first);
        LODGE_TRY(is_upload ? lodge_memory_upload(own, items, bytes, stream)
                            : lodge_memory_download(items, own, bytes, stream));
    }
    return lodge_ok();
}

static lodge_status transfer_items(lodge_member *member, lodge_bounds bounds, void *items,
                                   bool is_upload) {
    const char *action = is_upload ? "upload" : "download";
    LODGE_TRY(check_member(member, is_upload ? HOST_VALUE | STATE : HOST_VALUE | MIRROR, action));
    LODGE_TRY(check_bounds(member, bounds));
    if (bounds.count && !items)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: the items are null", member->entry->path);
    LODGE_TRY(prepare(member, action));
    return finish(member->store->stream, member->entry->path,
                  copy_items(member, bounds, items, is_upload));
}

lodge_status lodge_member_upload(lodge_member *member, lodge_bounds bounds, const void *items) {
    return transfer_items(member, bounds, (void *)items, true);
}

lodge_status lodge_member_download(void *items, lodge_member *member, lodge_bounds bounds) {
    return transfer_items(member, bounds, items, false);
}

static size_t view_bytes(const struct lodge_store *store) {
    size_t bytes = sizeof(void *);
    FOR_EACH_MEMBER (member, store)
        bytes = lodge_larger(
            bytes, member->entry->view_offset +
                       lodge_larger(member->entry->is_scalar ? member->entry->item_size : 0,
                                    sizeof(lodge_column_extent)));
    return lodge_align_up(bytes, LODGE_BLOCK_ALIGNMENT);
}

/* Sent anew each time, since a scalar may have changed. */
static lodge_status upload_view(struct lodge_store *store) {
    const size_t bytes = view_bytes(store);
    if (!store->handle.address)
        LODGE_TRY(lodge_blame(name_of(store),
                              lodge_memory_allocate(&store->handle, bytes, false, store->stream)));
    void *view = calloc(1, bytes);
    if (!view)
        return lodge_out_of_host_memory(name_of(store));
    lodge_member_view(view, store->members, LODGE_HERE);
    const lodge_status status =
        finish(store->stream, name_of(store),
               lodge_memory_copy(store->handle.address, view, bytes, store->stream));
    free(view);
    return status;
}

lodge_status lodge_store_handle(void *handle, lodge_member *root) {
    LODGE_TRY(check_root(root, STATE | MIRROR, "make a handle for"));
    LODGE_TRY(prepare(root, "make a handle"));
    LODGE_TRY(upload_view(root->store));
    memcpy(handle, &root->store->handle.address, sizeof(void *));
    return lodge_ok();
}
