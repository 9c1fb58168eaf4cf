/* Reserving for, or sizing, a collection or a whole group. */
#include "../owners/state.h"
#include "../owners/value.h"
#include "sizes.h"

static size_t size_wanted(const struct sizes_request *request, const lodge_member *collection) {
    return sizes_resolve(request, columns_number(collection), collection->extent.size);
}

/* Moves the whole owner to a new block. A host value never gives up room, and state has none. The
 * request is a copy, so that the compiler need not read it again after each store. */
static lodge_status lay_out(lodge_member *member, struct sizes_request request) {
    struct lodge_store *store = member->store;
    size_t *capacities = member == store->members
                             ? malloc(store->schema->entry_count * sizeof *capacities)
                             : store_copy_sizes(store);
    if (!capacities)
        return lodge_out_of_host_memory(member->entry->path);
    for (size_t number = request.first, end = member->entry->end; number < end; ++number) {
        const lodge_member *each = &store->members[number];
        capacities[number] =
            lodge_larger(sizes_resolve(&request, number, each->extent.size), each->capacity);
    }
    const lodge_status status = store->tags == STORE_STATE ? state_lay_out(store, store, capacities)
                                                           : value_lay_out(store, capacities);
    free(capacities);
    return pass_on(&status);
}

/* ---- A host value ---- */

static bool needs_room(lodge_member *member, const struct sizes_request *request) {
    FOR_EACH_COLLECTION_UNDER (each, member)
        if (size_wanted(request, each) > each->capacity)
            return true;
    return false;
}

static bool is_empty(lodge_member *member) {
    FOR_EACH_COLLECTION_UNDER (each, member)
        if (each->extent.size > each->entry->field->fixed_size)
            return false;
    return true;
}

/* A first reserve is taken at its word. A later one doubles the room, as an append does, so that
 * reserving a little before each append stays linear. If that is too much, it settles for less. */
static lodge_status reserve_collection(lodge_member *collection, size_t capacity) {
    if (collection->capacity && value_make_room(collection, capacity, false).code == LODGE_OK)
        return lodge_ok();
    return value_make_room(collection, capacity, true);
}

static lodge_status check_sizable(lodge_member *member, unsigned tags, const char *action) {
    LODGE_TRY(lodge_member_check(member, tags, action));
    if (member->entry->is_column)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: cannot %s one column", member->entry->path,
                          action);
    if (LODGE_CHECKED && member->store->tags == STORE_VALUE)
        FOR_EACH_COLLECTION_UNDER (each, member)
            LODGE_TRY(value_check_arena(each));
    return lodge_ok();
}

/* Room for a whole group is made in a block, so that sealing has nothing to move. That copies every
 * item, so a group with items gets a new block only once. */
lodge_status lodge_member_reserve(lodge_member *member, const size_t *sizes, bool every_only) {
    LODGE_TRY(check_sizable(member, STORE_VALUE, "reserve"));
    struct lodge_store *store = member->store;
    const struct sizes_request request = {store->schema, store_number_of(member), sizes,
                                          every_only};
    if (!needs_room(member, &request))
        return lodge_ok();
    if (member == store->members && (!store->as.value->has_reserved_whole || is_empty(member))) {
        LODGE_TRY(lay_out(member, request));
        store->as.value->has_reserved_whole = true;
        return lodge_ok();
    }
    FOR_EACH_COLLECTION_UNDER (each, member)
        LODGE_TRY(reserve_collection(each, size_wanted(&request, each)));
    return lodge_ok();
}

static lodge_status resize_value(lodge_member *member, const struct sizes_request *request) {
    const struct lodge_store *store = member->store;
    if (member == store->members && !store->block.memory.address && needs_room(member, request))
        LODGE_TRY(lay_out(member, *request));
    FOR_EACH_COLLECTION_UNDER (each, member)
        LODGE_TRY(value_make_room(each, size_wanted(request, each), false));
    FOR_EACH_COLLECTION_UNDER (each, member)
        value_set_size(each, size_wanted(request, each));
    return lodge_ok();
}

/* ---- State ---- */

static lodge_status resize_state(lodge_member *member, const struct sizes_request *request) {
    struct lodge_store *store = member->store;
    LODGE_TRY(device_follow_all_work(member, "resize"));
    LODGE_TRY(lay_out(member, *request));
    return device_lead_readers(store);
}

lodge_status lodge_member_resize(lodge_member *member, const size_t *sizes, bool every_only) {
    LODGE_TRY(check_sizable(member, STORE_ANY_WRITABLE, "resize"));
    const struct lodge_store *store = member->store;
    const struct sizes_request request = {store->schema, store_number_of(member), sizes,
                                          every_only};
    return store->tags == STORE_STATE ? resize_state(member, &request)
                                      : resize_value(member, &request);
}
