/* Adding items to a host value. These calls return no status: a failure sticks to the value. */
#include "../owners/value.h"

static bool is_in_value(const lodge_member *member) {
    return member && member->store->tags == STORE_VALUE;
}

static size_t size_with(const lodge_member *member, size_t count) {
    return count > SIZE_MAX - member->extent.size ? SIZE_MAX : member->extent.size + count;
}

/* ---- Failures ---- */

/* Says whether `status` is a success, and otherwise makes it stick. */
static bool went_well(const lodge_member *member, lodge_status status) {
    lodge_keep_first_failure(&member->store->as.value->stuck, status);
    return status.code == LODGE_OK;
}

/* A loop of pushes goes on after one has failed. Asking the system again for each would be slow. */
static bool was_refused(const lodge_member *member, size_t size) {
    const struct value_notes *notes = member->store->as.value->notes;
    const size_t refused = notes ? notes[store_number_of(member)].refused_size : 0;
    return refused && size >= refused;
}

static void note_refusal(const lodge_member *member, size_t size) {
    struct value_notes *notes = value_notes_for(member);
    if (notes)
        notes->refused_size = size;
}

lodge_status lodge_store_take_status(lodge_member *member) {
    LODGE_TRY(lodge_member_check(member, STORE_VALUE, "build"));
    struct value *value = member->store->as.value;
    if (value->stuck.code == LODGE_OK)
        return lodge_ok();
    for (size_t number = 0; value->notes && number < member->store->schema->entry_count; ++number)
        value->notes[number].refused_size = 0;
    const lodge_status status = value->stuck;
    value->stuck = lodge_ok();
    return status;
}

/* ---- Making room ---- */

static bool is_whole_collection(const lodge_member *member) {
    return member->entry->is_collection && !member->entry->is_column;
}

static bool has_columns(const lodge_member *member) {
    return member->entry->field->kind == LODGE_KIND_COLUMNS;
}

/* The usual cases have no status to pass around: there is room, or it can be had on the spot. A
 * checked build always takes the long way, which has the checks. */
static inline bool has_room(const lodge_member *member, size_t count) {
    return !LODGE_CHECKED && member && member->capacity > member->extent.size &&
           count <= member->capacity - member->extent.size && !member->entry->is_column;
}

static inline bool grow_quickly(lodge_member *member, size_t count) {
    return !LODGE_CHECKED && is_in_value(member) && is_whole_collection(member) && count &&
           !schema_fixed_size(member->store->schema, member->entry) &&
           count <= member->entry->max_size - member->extent.size &&
           workspace_grow_quickly(&member->store->as.value->workspace, member,
                                  member->extent.size + count);
}

static inline bool find_room_quickly(lodge_member *member, size_t count) {
    return has_room(member, count) || grow_quickly(member, count);
}

static lodge_status check_growable(const lodge_member *member, bool takes_columns) {
    LODGE_TRY(lodge_member_check(member, STORE_VALUE, "add items"));
    if (!is_whole_collection(member) && !(takes_columns && has_columns(member)))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: items are added to a whole collection",
                          member->entry->path);
    if (schema_fixed_size(member->store->schema, member->entry))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: its size is fixed", member->entry->path);
    return lodge_ok();
}

/* Makes room for `count` more items in a collection or, if `takes_columns`, in every column of a
 * structure of arrays. Says whether it could. */
static bool make_room(lodge_member *member, size_t count, bool takes_columns) {
    if (!is_in_value(member) || was_refused(member, size_with(member, count)) ||
        !went_well(member, check_growable(member, takes_columns)))
        return false;
    const size_t size = size_with(member, count);
    FOR_EACH_COLLECTION_UNDER (each, member) {
        if (!went_well(member, value_make_room(each, size, false))) {
            note_refusal(member, size);
            return false;
        }
    }
    return true;
}

/* ---- Adding ---- */

bool lodge_member_grow(lodge_member *member) {
    return find_room_quickly(member, 1) || make_room(member, 1, false);
}

static lodge_bounds copy_to_end(lodge_member *member, const void *items, size_t count) {
    const size_t size = member->extent.size, item_size = member->entry->item_size;
    member->extent.size = size + count;
    memcpy((char *)member->extent.data + size * item_size, items, count * item_size);
    return (lodge_bounds){size, count};
}

/* Apart from the usual case, so that that one sets up no room for statuses on the stack. */
__attribute__((noinline)) static lodge_bounds append_slowly(lodge_member *member, const void *items,
                                                            size_t count) {
    if (!is_in_value(member))
        return (lodge_bounds){0};
    if (count && !items) {
        (void)went_well(member, lodge_fail(LODGE_ERROR_ARGUMENT, "%s: the items are null",
                                           member->entry->path));
        return (lodge_bounds){0};
    }
    /* Items of the collection's own move with it. */
    const size_t own_offset = (uintptr_t)items - (uintptr_t)member->extent.data;
    const bool are_own = own_offset < member->extent.size * member->entry->item_size;
    if (!make_room(member, count, false))
        return (lodge_bounds){0};
    if (!count)
        return (lodge_bounds){member->extent.size, 0};
    return copy_to_end(member, are_own ? (char *)member->extent.data + own_offset : items, count);
}

/* Never inlined, so that an append which already has room need not save registers for this. */
__attribute__((noinline)) static lodge_bounds grow_and_append(lodge_member *member,
                                                              const void *items, size_t count) {
    return items && grow_quickly(member, count) ? copy_to_end(member, items, count)
                                                : append_slowly(member, items, count);
}

lodge_bounds lodge_member_append(lodge_member *member, const void *items, size_t count) {
    return items && has_room(member, count) ? copy_to_end(member, items, count)
                                            : grow_and_append(member, items, count);
}

lodge_bounds lodge_member_extend(lodge_member *member, size_t count) {
    if (!find_room_quickly(member, count) && !make_room(member, count, true))
        return (lodge_bounds){0};
    const size_t size = member->extent.size;
    FOR_EACH_COLLECTION_UNDER (each, member)
        value_set_size(each, size + count);
    return (lodge_bounds){size, count};
}

lodge_bounds lodge_member_append_unique(lodge_member *member, const void *items, size_t count) {
    /* A plain append reports every mistake, and must do so before any item is read here. */
    if (!is_in_value(member) || !is_whole_collection(member) || !items ||
        count > member->entry->max_size)
        return lodge_member_append(member, items, count);
    if (!count || (LODGE_CHECKED && !went_well(member, value_check_arena(member))))
        return (lodge_bounds){0};
    struct value_notes *notes = value_notes_for(member);
    if (!notes || !known_ranges_make_room(&notes->known_ranges, member)) {
        (void)went_well(member, lodge_out_of_host_memory(member->entry->path));
        return (lodge_bounds){0};
    }

    uint64_t hash;
    const lodge_bounds known = known_ranges_find(&hash, notes->known_ranges, member, items, count);
    if (known.count)
        return known;
    const lodge_bounds added = lodge_member_append(member, items, count);
    if (added.count)
        known_ranges_add(notes->known_ranges, hash, added);
    return added;
}
