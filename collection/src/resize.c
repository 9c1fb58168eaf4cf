/* Sizing a collection or a whole group, on the host or on a device. */
#include "internal.h"

#include <stdlib.h>

/* Sizes as the user gave them: see `lodge_member_resize`. */
struct request {
    const lodge_schema *schema;
    size_t first; /* the number of the entry that `sizes[0]` is for */
    const size_t *sizes;
    bool every_only;
};

/* The nearest count given for the collection or a group around it, or else `otherwise`. */
static size_t requested_size(const struct request *request, size_t number, size_t otherwise) {
    const lodge_entry *entries = request->schema->entries;
    if (entries[number].field->fixed_size)
        return entries[number].field->fixed_size;
    if (request->every_only)
        return request->sizes[0];
    for (size_t scope = number;; scope = entries[scope].parent) {
        const size_t size = request->sizes[scope - request->first];
        if (size && !entries[scope].is_column)
            return size;
        if (scope == request->first)
            return otherwise;
    }
}

static size_t size_wanted_for(const struct request *request, const lodge_member *member) {
    return requested_size(request, number_of(member), member->extent.size);
}

#define FOR_EACH_COLLECTION_UNDER(each, member)                                            \
    for (lodge_member *each = (member); each <= (member) + descendants_of(member); ++each) \
        if (each->entry->is_collection)

static lodge_status lay_out(lodge_member *member, const struct request *request) {
    struct lodge_store *store = member->store;
    size_t *capacities = current_sizes(store);
    if (!capacities)
        return lodge_out_of_host_memory(member->entry->path);
    /* A host value never gives up room; state has exactly what it needs. */
    FOR_EACH_COLLECTION_UNDER (each, member)
        capacities[number_of(each)] = lodge_larger(size_wanted_for(request, each), each->capacity);
    const lodge_status status =
        move_to_new_block(store, store, capacities, LODGE_EXPIRED_BY_RESIZE);
    free(capacities);
    return status;
}

/* Room for a whole group is made in a block, so that sealing has nothing to move. */
static lodge_status make_host_room(lodge_member *member, const struct request *request,
                                   bool is_reserve) {
    bool needs_room = false;
    FOR_EACH_COLLECTION_UNDER (each, member) {
        LODGE_TRY(check_arena_kept(each));
        needs_room |= size_wanted_for(request, each) > each->capacity;
    }
    if (needs_room && number_of(member) == 0 && (is_reserve || !member->store->block.address))
        return lay_out(member, request);
    FOR_EACH_COLLECTION_UNDER (each, member)
        LODGE_TRY(make_room(each, size_wanted_for(request, each), is_reserve));
    return lodge_ok();
}

static lodge_status resize_state(lodge_member *member, const struct request *request) {
    struct lodge_store *store = member->store;
    LODGE_TRY(lodge_blame(member->entry->path, check_streams_ready(store, "resize")));
    LODGE_TRY(follow_readers(store));
    LODGE_TRY(lay_out(member, request));
    return lead_readers(store);
}

static lodge_status check_sizable(const lodge_member *member, unsigned tags, const char *action) {
    LODGE_TRY(check_member(member, tags, action));
    if (member->entry->is_column)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: cannot %s one column", member->entry->path,
                          action);
    return lodge_ok();
}

lodge_status lodge_member_reserve(lodge_member *member, const size_t *sizes, bool every_only) {
    LODGE_TRY(check_sizable(member, HOST_VALUE, "reserve"));
    const struct request request = {member->store->schema, number_of(member), sizes, every_only};
    return make_host_room(member, &request, true);
}

lodge_status lodge_member_resize(lodge_member *member, const size_t *sizes, bool every_only) {
    LODGE_TRY(check_sizable(member, HOST_VALUE | STATE, "resize"));
    const struct request request = {member->store->schema, number_of(member), sizes, every_only};
    if (member->store->tags == STATE)
        return resize_state(member, &request);
    LODGE_TRY(make_host_room(member, &request, false));
    FOR_EACH_COLLECTION_UNDER (each, member)
        resize_in_place(each, size_wanted_for(&request, each));
    return lodge_ok();
}

lodge_status lodge_store_create_state(lodge_member **root, lodge_schema *schema,
                                      const size_t *sizes, lodge_stream stream) {
    struct lodge_store *fresh;
    LODGE_TRY(lodge_blame(schema->entries[0].path, check_device_stream(stream, "create state")));
    LODGE_TRY(new_store(&fresh, schema, STATE, stream));
    return publish(root, fresh,
                   lay_out(fresh->members, &(struct request){schema, 0, sizes, false}));
}

/* ---- Sizes and budgets, before anything is made ---- */

static lodge_status measure(size_t *bytes, const struct request *request, size_t every) {
    const lodge_schema *schema = request->schema;
    size_t *capacities = calloc(schema->entry_count, sizeof *capacities);
    if (!capacities)
        return lodge_out_of_host_memory(schema->entries[0].path);
    for (size_t number = 0; number < schema->entry_count; ++number)
        capacities[number] = requested_size(request, number, every);
    const lodge_status status = measure_block(bytes, schema, capacities);
    free(capacities);
    return status;
}

lodge_status lodge_bytes_for_sizes_(size_t *bytes, lodge_describer declaration,
                                    const size_t *sizes) {
    lodge_schema *schema;
    LODGE_TRY(lodge_schema_declare(&schema, declaration));
    const lodge_status status = measure(bytes, &(struct request){schema, 0, sizes, false}, 0);
    lodge_schema_release(schema);
    return status;
}

static lodge_status search_items(size_t *items, const struct request *request, size_t budget) {
    const char *name = request->schema->entries[0].path;
    if (request->sizes[0] != 0)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: leave `every` at 0: it is the answer", name);
    size_t bytes;
    LODGE_TRY(measure(&bytes, request, 0));
    if (bytes > budget)
        return lodge_fail(LODGE_ERROR_LIMIT,
                          "%s: it needs %zu bytes with no items; the budget is %zu", name, bytes,
                          budget);
    *items = 0;
    for (size_t step = LODGE_MAX_BYTES; step > 0; step /= 2) {
        const lodge_status status = measure(&bytes, request, *items + step);
        if (status.code == LODGE_ERROR_OUT_OF_MEMORY)
            return status;
        if (status.code == LODGE_OK && bytes <= budget)
            *items += step;
    }
    return lodge_ok();
}

lodge_status lodge_items_within_budget_(size_t *items, lodge_describer declaration,
                                        const size_t *sizes, size_t budget) {
    lodge_schema *schema;
    LODGE_TRY(lodge_schema_declare(&schema, declaration));
    const lodge_status status =
        search_items(items, &(struct request){schema, 0, sizes, false}, budget);
    lodge_schema_release(schema);
    return status;
}
