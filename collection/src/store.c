/* An owner's record: making it, binding typed owners and views to it, and freeing it. */
#include "internal.h"

#include <stdlib.h>

static const char *describe_tags(unsigned tags) {
    switch (tags) {
    case HOST_VALUE:
        return "a host value";
    case SEALED:
        return "sealed";
    case STATE:
        return "device state";
    default:
        return "a mirror";
    }
}

/* `tags` has a bit for each space and each ownership that the action accepts. */
lodge_status check_member(const lodge_member *member, unsigned tags, const char *action) {
    if (!member)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot %s: the owner is empty or freed", action);
    if ((member->store->tags & tags) != member->store->tags)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: cannot %s: it is %s", member->entry->path,
                          action, describe_tags(member->store->tags));
    return lodge_ok();
}

lodge_status check_root(const lodge_member *member, unsigned tags, const char *action) {
    LODGE_TRY(check_member(member, tags, action));
    if (number_of(member) != 0)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: cannot %s one member of %s",
                          member->entry->path, action, name_of(member->store));
    return lodge_ok();
}

lodge_status check_bounds(const lodge_member *member, lodge_bounds bounds) {
    const size_t size = member->extent.size;
    if (!member->entry->is_collection)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: not a collection", member->entry->path);
    if (bounds.first > size || bounds.count > size - bounds.first)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: range %zu..%zu exceeds its size (%zu)",
                          member->entry->path, bounds.first, bounds.first + bounds.count, size);
    return lodge_ok();
}

#if LODGE_CHECKED
static void name_member(lodge_member *member) {
    const char *path = member->entry->path;
    const size_t length = strlen(path),
                 kept = lodge_smaller(length, sizeof member->extent.name - 1);
    memcpy(member->extent.name, path + length - kept, kept); /* the end says the most */
    member->extent.on_device = member->store->tags & LODGE_DEVICE;
}

void expire_views(lodge_member *first, size_t count, lodge_expiry reason) {
    const unsigned char *previous = NULL;
    for (lodge_member *member = first; member < first + count; ++member) {
        if (member->extent.witness != previous)
            lodge_witness_expire((unsigned char *)member->extent.witness, (unsigned char)reason,
                                 member->store->stream);
        previous = member->extent.witness;
        member->extent.witness = NULL;
    }
}

/* A host value's collections move one by one; any other owner's share a witness. */
void watch_views(lodge_member *first, size_t count) {
    const struct lodge_store *store = first->store;
    lodge_backend *backend =
        store->tags & LODGE_DEVICE ? store->stream.backend : lodge_libc_backend();
    for (lodge_member *member = first; member < first + count; ++member)
        member->extent.witness = member == first || store->tags == HOST_VALUE
                                     ? lodge_witness_create(backend)
                                     : first->extent.witness;
}
#else
static void name_member(lodge_member *member) { (void)member; }
void expire_views(lodge_member *first, size_t count, lodge_expiry reason) {
    (void)first, (void)count, (void)reason;
}
void watch_views(lodge_member *first, size_t count) { (void)first, (void)count; }
#endif

static size_t scalars_offset(const lodge_schema *schema) {
    return lodge_align_up(sizeof(struct lodge_store) + schema->entry_count * sizeof(lodge_member),
                          LODGE_BLOCK_ALIGNMENT);
}

/* Its members are not set yet, so that a mirror can start its copy first. */
lodge_status new_bare_store(struct lodge_store **fresh, lodge_schema *schema, unsigned tags,
                            lodge_stream stream) {
    *fresh = aligned_alloc(LODGE_BLOCK_ALIGNMENT, scalars_offset(schema) + schema->scalar_bytes);
    if (!*fresh)
        return lodge_out_of_host_memory(schema->entries[0].path);
    **fresh =
        (struct lodge_store){.schema = lodge_schema_retain(schema), .tags = tags, .stream = stream};
    lodge_backend_retain(stream.backend);
    return lodge_ok();
}

void start_members(struct lodge_store *store) {
    /* What an empty collection points to, so that no arithmetic is done on a null pointer. */
    static _Alignas(LODGE_BLOCK_ALIGNMENT) const char no_items;

    const lodge_schema *schema = store->schema;
    char *scalar = memset((char *)store + scalars_offset(schema), 0, schema->scalar_bytes);
    const lodge_entry *entry = schema->entries;
    FOR_EACH_MEMBER (member, store) {
        *member = (lodge_member){.extent.data = (void *)&no_items, .entry = entry, .store = store};
        name_member(member);
        if (entry->is_scalar) {
            member->extent.data = scalar;
            member->extent.size = member->stride = 1;
            scalar += lodge_align_up(entry->item_size, LODGE_BLOCK_ALIGNMENT);
        }
        ++entry;
    }
}

lodge_status new_store(struct lodge_store **fresh, lodge_schema *schema, unsigned tags,
                       lodge_stream stream) {
    LODGE_TRY(new_bare_store(fresh, schema, tags, stream));
    start_members(*fresh);
    return lodge_ok();
}

void copy_scalars(struct lodge_store *to, const struct lodge_store *from) {
    const size_t offset = scalars_offset(to->schema);
    memcpy((char *)to + offset, (const char *)from + offset, to->schema->scalar_bytes);
}

void destroy_store(struct lodge_store *store) {
    /* Freeing cannot be refused for this; if the streams cannot be ordered, they are waited for. */
    if (follow_readers(store).code != LODGE_OK)
        for (size_t index = 0; index < store->reader_count; ++index)
            (void)lodge_stream_wait(store->readers[index]);
    expire_views(store->members, store->schema->entry_count, LODGE_EXPIRED_BY_FREE);
    stop_following(store);
    end_history(store, false);
    stop_building(store);
    release_block(store);
    lodge_backend_close(store->stream.backend);
    lodge_schema_release(store->schema);
    free(store->readers);
    free(store);
}

/* Ends a call that makes an owner: hands it over, or undoes it. */
lodge_status publish(lodge_member **root, struct lodge_store *fresh, lodge_status status) {
    if (status.code == LODGE_OK)
        *root = fresh->members;
    else
        destroy_store(fresh);
    return status;
}

lodge_status choose_host_stream(lodge_stream *stream, const lodge_options *options) {
    *stream =
        lodge_default_stream(options && options->backend ? options->backend : lodge_host_backend());
    if (lodge_backend_describe(stream->backend)->kind == LODGE_DEVICE_MEMORY)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "a host owner needs a host backend, not %s",
                          lodge_backend_describe(stream->backend)->name);
    return lodge_ok();
}

lodge_status lodge_store_free(lodge_member *root) {
    if (!root)
        return lodge_ok();
    LODGE_TRY(check_root(root, HOST_VALUE | MIRROR, "free"));
    struct lodge_store *store = root->store;
    LODGE_TRY(lodge_blame(name_of(store), check_streams_ready(store, "free")));
    destroy_store(store);
    return lodge_ok();
}

lodge_store_facts lodge_store_describe(const lodge_member *member) {
    struct lodge_store *store = member->store;
    return (lodge_store_facts){.root = store->members,
                               .schema = store->schema,
                               .tags = store->tags,
                               .stream = store->stream,
                               .block = store->block.read_address,
                               .block_bytes = store->block_bytes};
}

void lodge_store_bind(void *owner, lodge_member *root) {
    char *next = owner;
    FOR_EACH_MEMBER (member, root->store) {
        const void *pointer = member->entry->is_scalar ? member->extent.data : member;
        memcpy(next, &pointer, sizeof pointer);
        next += sizeof pointer;
    }
}

void *lodge_member_view(void *view, const lodge_member *member, lodge_site site) {
    if (LODGE_CHECKED && !member)
        LODGE_STOP(site, "%s", "view taken of an owner that is empty or freed");
    if (LODGE_CHECKED && lodge_store_is_stale(member))
        LODGE_STOP(site, "%s: view taken of a stale mirror: sync it first", member->entry->path);
    if (!member)
        return view;

    const lodge_member *last = member + descendants_of(member);
    for (const lodge_member *part = member; part <= last; ++part) {
        const lodge_entry *entry = part->entry;
        char *place = (char *)view + (entry->view_offset - member->entry->view_offset);
        if (entry->is_scalar)
            memcpy(place, part->extent.data, entry->item_size);
        else if (entry->planes > 1)
            memcpy(place, &(lodge_column_extent){part->extent, part->stride, entry->planes},
                   sizeof(lodge_column_extent));
        else if (entry->is_collection)
            memcpy(place, &part->extent, sizeof part->extent);
    }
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
