#include "store.h"

#include "block/attribute_list.h"
#include "block/targets.h"

#include <lodge/arena/guard.h>

/* ---- Checks ---- */

static const char *describe_kind(unsigned tags) {
    switch (tags) {
    case STORE_VALUE:
        return "a host value";
    case STORE_SEALED:
        return "sealed";
    case STORE_STATE:
        return "device state";
    default:
        return "a mirror";
    }
}

lodge_status lodge_member_check(const lodge_member *member, unsigned tags, const char *action) {
    if (!member)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot %s: the owner is empty or freed", action);
    const struct lodge_store *store = member->store;
    if ((store->tags & tags) != store->tags)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: cannot %s: it is %s", member->entry->path,
                          action, describe_kind(store->tags));
    if (kept_stream_is_lost(&store->stream))
        return lodge_blame(member->entry->path, kept_stream_check_ready(&store->stream, action));
    return lodge_ok();
}

void lodge_member_require_(const lodge_member *member, unsigned tags, const char *action,
                           lodge_site site) {
    const lodge_status status = lodge_member_check(member, tags, action);
    if (status.code != LODGE_OK)
        LODGE_STOP(site, "%s", status.message);
}

lodge_status store_check_root(const lodge_member *member, unsigned tags, const char *action) {
    if (member && store_number_of(member) != 0)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: cannot %s one member of %s",
                          member->entry->path, action, store_name(member->store));
    return lodge_member_check(member, tags, action);
}

/* ---- Witnesses ---- */

#if LODGE_CHECKED
static void name_member(lodge_member *member) {
    const char *path = member->entry->path;
    const size_t length = strlen(path),
                 kept = lodge_smaller(length, sizeof member->extent.name - 1);
    memcpy(member->extent.name, path + length - kept, kept); /* a path's end says the most */
    member->extent.on_device = member->store->tags & LODGE_DEVICE;
}

/* A witness lies in the same memory space as the items, so that a kernel can read it. */
static lodge_stream witness_stream(const struct lodge_store *store) {
    return store->tags & LODGE_DEVICE ? store_stream(store)
                                      : lodge_default_stream(lodge_libc_backend());
}

void store_expire_views(lodge_member *first, size_t count, lodge_expiry reason) {
    const struct lodge_store *store = first->store;
    if ((store->tags & LODGE_DEVICE) && kept_stream_is_lost(&store->stream))
        return;
    const unsigned char *previous = NULL;
    for (lodge_member *member = first; member < first + count; ++member) {
        if (member->extent.witness != previous)
            lodge_witness_expire((unsigned char *)member->extent.witness, (unsigned char)reason,
                                 witness_stream(store));
        previous = member->extent.witness;
        member->extent.witness = NULL;
    }
}

/* A host value's collections move one by one, so each has a witness. Any other owner's share one.
 */
void store_watch_views(lodge_member *first, size_t count) {
    const struct lodge_store *store = first->store;
    for (lodge_member *member = first; member < first + count; ++member)
        member->extent.witness = member == first || store->tags == STORE_VALUE
                                     ? lodge_witness_create(witness_stream(store).backend)
                                     : first->extent.witness;
}
#else
static void name_member(lodge_member *member) { (void)member; }
void store_expire_views(lodge_member *first, size_t count, lodge_expiry reason) {
    (void)first, (void)count, (void)reason;
}
void store_watch_views(lodge_member *first, size_t count) { (void)first, (void)count; }
#endif

void store_protect(struct lodge_store *store) {
    store_watch_views(store->members, store->schema->entry_count);
    block_guard(&store->block, store->members, store_backend(store));
}

/* ---- A store's life ---- */

static size_t members_end(const lodge_schema *schema) {
    return sizeof(struct lodge_store) + schema->entry_count * sizeof(lodge_member);
}

static char *scalars_of(const struct lodge_store *store) {
    const uintptr_t end = (uintptr_t)store + members_end(store->schema);
    return (char *)store + (lodge_align_up(end, LODGE_BLOCK_ALIGNMENT) - (uintptr_t)store);
}

lodge_status store_create(struct lodge_store **fresh, lodge_schema *schema, unsigned tags,
                          lodge_stream stream) {
    /* The scalars are aligned by hand, because aligned_alloc is much slower than malloc. */
    *fresh = malloc(members_end(schema) + LODGE_BLOCK_ALIGNMENT + schema->scalar_bytes);
    if (!*fresh)
        return lodge_out_of_host_memory(schema->entries[0].path);
    **fresh = (struct lodge_store){
        .schema = lodge_schema_retain(schema), .tags = tags, .stream = kept_stream_take(stream)};
    return lodge_ok();
}

/* Makes `member` empty. A scalar instead gets its place at `*scalar`, which then moves on. */
static inline void start_member(lodge_member *member, const lodge_entry *entry,
                                struct lodge_store *store, char **scalar) {
    /* What an empty collection points to, so that no arithmetic is done on a null pointer. */
    static _Alignas(LODGE_BLOCK_ALIGNMENT) const char no_items;

    *member = (lodge_member){.extent.data = (void *)&no_items, .entry = entry, .store = store};
    name_member(member);
    if (entry->is_scalar) {
        member->extent.data = *scalar;
        member->extent.size = member->stride = 1;
        *scalar += lodge_align_up(entry->item_size, LODGE_BLOCK_ALIGNMENT);
    }
}

void store_start_members(struct lodge_store *store) {
    const lodge_entry *entries = store->schema->entries;
    char *scalar = memset(scalars_of(store), 0, store->schema->scalar_bytes);
    for (size_t number = 0, count = store->schema->entry_count; number < count; ++number)
        start_member(&store->members[number], &entries[number], store, &scalar);
}

void store_copy_scalars(struct lodge_store *to, const struct lodge_store *from) {
    memcpy(scalars_of(to), scalars_of(from), to->schema->scalar_bytes);
    to->starts_ids_null = from->starts_ids_null;
}

void store_copy_members(struct lodge_store *to, const struct lodge_store *from) {
    store_copy_scalars(to, from);
    char *scalar = scalars_of(to), *const block = to->block.memory.read_address;
    const struct block source_block = from->block;
    const bool can_grow = to->tags == STORE_VALUE;
    lodge_member *member = to->members;
    FOR_EACH_MEMBER (source, from->members) {
        start_member(member, source->entry, to, &scalar);
        member->extent.size = source->extent.size;
        if (source->entry->is_collection) {
            member->extent.data = block + block_offset_of(&source_block, source);
            member->stride = source->stride;
            member->capacity = can_grow ? source->extent.size : 0;
        }
        ++member;
    }
}

void store_free_outside(struct outside *outside) {
    if (outside)
        lodge_arena_destroy(&outside->paths);
    free(outside);
}

void store_destroy_unused(struct lodge_store *store) {
    attribute_lists_free(store->attributes, store->schema->entry_count);
    kept_stream_drop(&store->stream);
    lodge_schema_release(store->schema);
    free(store);
}

void store_destroy(struct lodge_store *store) {
    store_expire_views(store->members, store->schema->entry_count, LODGE_EXPIRED_BY_FREE);
    block_release(&store->block, store_stream(store));
    store_free_outside(store->outside);
    store_destroy_unused(store);
}

lodge_store_facts lodge_store_describe(const lodge_member *member) {
    struct lodge_store *store = member->store;
    const bool is_lost = kept_stream_is_lost(&store->stream);
    return (lodge_store_facts){.root = store->members,
                               .schema = store->schema,
                               .tags = store->tags,
                               .stream = is_lost ? lodge_default_stream(NULL) : store_stream(store),
                               .block = store->block.memory.read_address,
                               .block_bytes = store->block.bytes};
}

const lodge_member *lodge_member_target(const lodge_member *member, const lodge_field *field) {
    return targets_member_for(store_contents(member->store), field);
}

/* ---- For the owners and the steps ---- */

lodge_status store_choose_host_stream(lodge_stream *stream, const lodge_options *options) {
    *stream =
        lodge_default_stream(options && options->backend ? options->backend : lodge_host_backend());
    if (lodge_backend_describe(stream->backend)->kind == LODGE_DEVICE_MEMORY)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "a host owner needs a host backend, not %s",
                          lodge_backend_describe(stream->backend)->name);
    return lodge_ok();
}

size_t *store_copy_sizes(const struct lodge_store *store) {
    size_t *sizes = malloc(store->schema->entry_count * sizeof *sizes);
    for (size_t number = 0; sizes && number < store->schema->entry_count; ++number)
        sizes[number] = store->members[number].extent.size;
    return sizes;
}

/* A wait can fail because it could not wait, or because the work that it waited for had failed.
 * Only a second wait that succeeds shows that the work is over. */
bool store_wait(lodge_status *status, lodge_stream stream) {
    const lodge_status waited = lodge_stream_wait(stream);
    if (waited.code == LODGE_OK)
        return true;
    lodge_keep_first_failure(status, waited);
    return lodge_stream_wait(stream).code == LODGE_OK;
}
