#include "value.h"

#include "../block/nulls.h"
#include "frugality.h"

#include <lodge/arena/guard.h>

static bool is_live_on_host(const lodge_arena *arena) {
    return arena->backend_ && lodge_backend_describe(arena->backend_)->kind != LODGE_DEVICE_MEMORY;
}

lodge_status value_prepare(struct value **fresh, struct lodge_store *store, lodge_arena *arena) {
    if (arena && !is_live_on_host(arena))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: it needs a live host arena",
                          store_name(store));
    struct value *value = calloc(1, sizeof *value + store->schema->entry_count * sizeof(void *));
    if (!value)
        return lodge_out_of_host_memory(store_name(store));
    workspace_start(&value->workspace, store, value->homes, arena);
    *fresh = value;
    return lodge_ok();
}

void value_discard(struct value *value) {
    const size_t count = value->workspace.store->schema->entry_count;
    workspace_clear(&value->workspace);
    for (size_t number = 0; value->notes && number < count; ++number)
        known_ranges_destroy(value->notes[number].known_ranges);
    free(value->notes);
    free(value);
}

lodge_status value_create(struct lodge_store **fresh, lodge_schema *schema,
                          const lodge_options *options) {
    lodge_stream stream;
    LODGE_TRY(lodge_blame(schema->entries[0].path, store_choose_host_stream(&stream, options)));
    LODGE_TRY(store_create(fresh, schema, STORE_VALUE, stream));
    const lodge_status status =
        value_prepare(&(*fresh)->as.value, *fresh, options ? options->arena : NULL);
    if (status.code != LODGE_OK)
        store_destroy_unused(*fresh);
    return pass_on(&status);
}

void value_destroy(struct lodge_store *store) {
    /* The bytes that were moved stand in for the size of the items, which would take a pass over
     * every collection to add up. */
    frugality_note_freed(store->schema, store->as.value->workspace.moved_bytes);
    value_discard(store->as.value);
    store_destroy(store);
}

struct value_notes *value_notes_for(const lodge_member *collection) {
    const struct lodge_store *store = collection->store;
    struct value *value = store->as.value;
    if (!value->notes)
        value->notes = calloc(store->schema->entry_count, sizeof *value->notes);
    return value->notes ? &value->notes[store_number_of(collection)] : NULL;
}

lodge_status value_check_arena(const lodge_member *collection) {
#if LODGE_CHECKED
    if (collection->extent.witness && *collection->extent.witness == LODGE_EXPIRED_BY_ARENA)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: its arena was reset while it was being built",
                          collection->entry->path);
#endif
    (void)collection;
    return lodge_ok();
}

lodge_status value_check_complete(const struct lodge_store *store) {
    if (store->as.value->stuck.code != LODGE_OK)
        return store->as.value->stuck;
    if (LODGE_CHECKED)
        FOR_EACH_COLLECTION (collection, store->members)
            LODGE_TRY(value_check_arena(collection));
    return lodge_ok();
}

lodge_status value_make_room(lodge_member *collection, size_t capacity, bool is_exact) {
    LODGE_TRY(value_check_arena(collection));
    if (capacity <= collection->capacity)
        return lodge_ok();
    LODGE_TRY(columns_check_size(collection->entry, capacity));
    struct workspace *space = &collection->store->as.value->workspace;
    const lodge_status status = workspace_grow(space, collection, capacity, is_exact);
    if (status.code != LODGE_OK)
        return lodge_blame(collection->entry->path, status);

    store_expire_views(collection, 1, LODGE_EXPIRED_BY_RESIZE);
    store_watch_views(collection, 1);
#if LODGE_CHECKED
    if (space->callers_arena)
        lodge_arena_watch(space->callers_arena, (unsigned char *)collection->extent.witness,
                          LODGE_EXPIRED_BY_ARENA);
#endif
    return lodge_ok();
}

void value_set_size(lodge_member *collection, size_t size) {
    const struct lodge_store *store = collection->store;
    const size_t old_size = collection->extent.size;
    if (store->as.value->notes)
        known_ranges_cut(store->as.value->notes[store_number_of(collection)].known_ranges, size);
    columns_resize_in_place(collection, size);
    if (store->starts_ids_null) /* fills and copies on the host cannot fail */
        (void)nulls_reset_items(store->schema, collection, old_size, store_stream(store));
}

lodge_status value_lay_out(struct lodge_store *store, const size_t *capacities) {
    LODGE_TRY(workspace_lay_out(&store->as.value->workspace, capacities));
    store_expire_views(store->members, store->schema->entry_count, LODGE_EXPIRED_BY_RESIZE);
    store_protect(store);
    return lodge_ok();
}
