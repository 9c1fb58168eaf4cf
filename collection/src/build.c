/* Growing a host value. Small collections grow in an arena. A large one gets memory of its own, so
 * that each doubling frees the last, and so that it can become the block when sealed. */
#include "internal.h"

#include <stdlib.h>

enum {
    LEAST_CAPACITY = 16,         /* items */
    LEAST_OWN_BYTES = 256 << 10, /* a collection this large leaves the arena */
    SPARE_FRACTION = 16          /* of its own memory, left for the others to be sealed into */
};

/* Pinning is too dear for memory that may be outgrown, so only the block is pinned. */
lodge_stream growth_stream(const struct lodge_store *store) {
    return is_pinned(store) ? lodge_default_stream(lodge_host_backend()) : store->stream;
}

lodge_status start_building(struct lodge_store *store, lodge_arena *arena) {
    if (arena &&
        (!arena->options_.stream.backend ||
         lodge_backend_describe(arena->options_.stream.backend)->kind == LODGE_DEVICE_MEMORY))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: it needs a live host arena", name_of(store));
    struct builder *builder =
        calloc(1, sizeof *builder + store->schema->entry_count * sizeof(struct growth));
    if (!builder)
        return lodge_out_of_host_memory(name_of(store));
    builder->own_arena = lodge_arena_create(&(lodge_arena_options){.stream = growth_stream(store)});
    builder->arena = arena ? arena : &builder->own_arena;
    store->builder = builder;
    return lodge_ok();
}

/* Every collection is in the block now. */
void forget_growth(struct lodge_store *store) {
    if (!store->builder)
        return;
    for (size_t number = 0; number < store->schema->entry_count; ++number) {
        lodge_memory *own = &store->builder->growths[number].own_memory;
        lodge_memory_release(*own, growth_stream(store));
        *own = (lodge_memory){0};
    }
    lodge_arena_reset(&store->builder->own_arena);
}

void stop_building(struct lodge_store *store) {
    if (!store->builder)
        return;
    forget_growth(store);
    for (size_t number = 0; number < store->schema->entry_count; ++number)
        free(store->builder->growths[number].known_ranges);
    lodge_arena_destroy(&store->builder->own_arena);
    free(store->builder);
    store->builder = NULL;
}

lodge_status note_failure(struct lodge_store *store, lodge_status status) {
    if (store->builder)
        lodge_keep_first_failure(&store->builder->status, status);
    return status;
}

lodge_status lodge_store_take_status(lodge_member *member) {
    LODGE_TRY(check_member(member, HOST_VALUE, "build"));
    const lodge_status status = member->store->builder->status;
    member->store->builder->status = lodge_ok();
    return status;
}

lodge_status check_arena_kept(const lodge_member *member) {
#if LODGE_CHECKED
    if (member->extent.witness && *member->extent.witness == LODGE_EXPIRED_BY_ARENA)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: its arena was reset while it was being built",
                          member->entry->path);
#endif
    (void)member;
    return lodge_ok();
}

lodge_status check_built(const struct lodge_store *store) {
    LODGE_TRY(store->builder->status);
    if (LODGE_CHECKED)
        FOR_EACH_COLLECTION (member, store)
            LODGE_TRY(check_arena_kept(member));
    return lodge_ok();
}

static lodge_status take_memory(lodge_member *moved, lodge_memory *own) {
    struct builder *builder = moved->store->builder;
    const size_t bytes = moved->stride * moved->entry->planes * moved->entry->item_size;
    if (bytes < LEAST_OWN_BYTES || builder->arena != &builder->own_arena) {
        moved->extent.data = lodge_arena_allocate(builder->arena, bytes, LODGE_BLOCK_ALIGNMENT);
        return moved->extent.data ? lodge_ok() : builder->arena->status;
    }
    const lodge_stream stream = growth_stream(moved->store);
    LODGE_TRY(lodge_memory_allocate(own, bytes + bytes / SPARE_FRACTION, false, stream));
    lodge_memory_guard(*own, &(lodge_run){0, bytes}, 1, stream.backend);
    moved->extent.data = own->address;
    return lodge_ok();
}

static void watch_moved_views(lodge_member *member, bool is_in_arena) {
    expire_views(member, 1, LODGE_EXPIRED_BY_RESIZE);
    watch_views(member, 1);
#if LODGE_CHECKED
    if (is_in_arena)
        lodge_arena_watch(member->store->builder->arena, (unsigned char *)member->extent.witness,
                          LODGE_EXPIRED_BY_ARENA);
#endif
    (void)is_in_arena;
}

lodge_status make_room(lodge_member *member, size_t capacity, bool is_exact) {
    LODGE_TRY(check_arena_kept(member));
    if (capacity <= member->capacity)
        return lodge_ok();
    LODGE_TRY(check_size(member->entry, capacity));
    if (!is_exact)
        capacity = lodge_smaller(
            lodge_larger(capacity, lodge_larger(2 * member->capacity, LEAST_CAPACITY)),
            member->entry->max_size);

    lodge_member moved = *member;
    moved.capacity = capacity;
    moved.stride = lodge_entry_stride(member->entry, capacity);
    lodge_memory own = {0};
    LODGE_TRY(lodge_blame(member->entry->path, take_memory(&moved, &own)));
    (void)copy_planes(&moved, member, growth_stream(member->store)); /* a host copy cannot fail */

    struct growth *growth = &member->store->builder->growths[number_of(member)];
    lodge_memory_release(growth->own_memory, growth_stream(member->store));
    growth->own_memory = own;
    *member = moved;
    watch_moved_views(member, !own.address);
    return lodge_ok();
}

/* `size` is within the capacity. */
void resize_in_place(lodge_member *member, size_t size) {
    const size_t old_size = member->extent.size;
    for (size_t plane = 0; size > old_size && plane < member->entry->planes; ++plane)
        memset(item_at(member, plane, old_size), 0, (size - old_size) * member->entry->item_size);
    set_size(member, size);
}

static lodge_status make_room_for_more(lodge_member *member, size_t count) {
    if (member->entry->field->fixed_size)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: its size is fixed", member->entry->path);
    const size_t size = member->extent.size;
    return make_room(member, count > SIZE_MAX - size ? SIZE_MAX : size + count, false);
}

static lodge_status check_appendable(const lodge_member *member) {
    LODGE_TRY(check_member(member, HOST_VALUE, "add items"));
    if (!member->entry->is_collection || member->entry->is_column)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: items are added to a whole collection",
                          member->entry->path);
    return lodge_ok();
}

/* Sets the sticky status, and says whether all is well. */
static bool went_well(const lodge_member *member, lodge_status status) {
    return member && note_failure(member->store, status).code == LODGE_OK;
}

bool lodge_member_grow(lodge_member *member) {
    return went_well(member, check_appendable(member)) &&
           went_well(member, make_room_for_more(member, 1));
}

static void copy_to_end(lodge_member *member, const void *items, size_t count) {
    memcpy(item_at(member, 0, member->extent.size), items, count * member->entry->item_size);
    member->extent.size += count;
}

static lodge_status append_items(lodge_member *member, const void *items, size_t count) {
    LODGE_TRY(check_appendable(member));
    if (count && !items)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: the items are null", member->entry->path);
    /* Items of the collection's own move with it. */
    const size_t own_offset = (uintptr_t)items - (uintptr_t)member->extent.data;
    const bool are_own = own_offset < bytes_spanned(member);
    LODGE_TRY(make_room_for_more(member, count));
    if (count)
        copy_to_end(member, are_own ? item_at(member, 0, 0) + own_offset : items, count);
    return lodge_ok();
}

/* The common case, which has no status to pass around. Only a host value has capacity. */
static bool has_room(const lodge_member *member, size_t count) {
    return !LODGE_CHECKED && member && member->capacity > member->extent.size &&
           count <= member->capacity - member->extent.size && !member->entry->is_column;
}

lodge_bounds lodge_member_append(lodge_member *member, const void *items, size_t count) {
    if (items && has_room(member, count))
        copy_to_end(member, items, count);
    else if (!went_well(member, append_items(member, items, count)))
        return (lodge_bounds){0};
    return (lodge_bounds){member->extent.size - count, count};
}

static lodge_status extend(lodge_member *member, size_t count) {
    LODGE_TRY(check_member(member, HOST_VALUE, "add items"));
    const bool has_columns = member->entry->field->kind == LODGE_KIND_COLUMNS;
    if (!has_columns)
        LODGE_TRY(check_appendable(member));
    lodge_member *first = member + has_columns, *last = member + descendants_of(member);
    for (lodge_member *each = first; each <= last; ++each)
        LODGE_TRY(make_room_for_more(each, count));
    for (lodge_member *each = first; each <= last; ++each)
        resize_in_place(each, each->extent.size + count);
    return lodge_ok();
}

lodge_bounds lodge_member_extend(lodge_member *member, size_t count) {
    if (has_room(member, count))
        resize_in_place(member, member->extent.size + count);
    else if (!went_well(member, extend(member, count)))
        return (lodge_bounds){0};
    return (lodge_bounds){member->extent.size - count, count};
}

lodge_status lodge_store_create(lodge_member **root, lodge_schema *schema,
                                const lodge_options *options) {
    lodge_stream stream;
    struct lodge_store *fresh;
    LODGE_TRY(lodge_blame(schema->entries[0].path, choose_host_stream(&stream, options)));
    LODGE_TRY(new_store(&fresh, schema, HOST_VALUE, stream));
    watch_views(fresh->members, schema->entry_count);
    lodge_status status = start_building(fresh, options ? options->arena : NULL);
    FOR_EACH_COLLECTION (member, fresh) {
        const size_t fixed_size = member->entry->field->fixed_size;
        if (fixed_size && status.code == LODGE_OK)
            status = make_room(member, fixed_size, true);
        if (fixed_size && status.code == LODGE_OK)
            resize_in_place(member, fixed_size);
    }
    return publish(root, fresh, status);
}
