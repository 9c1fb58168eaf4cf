/* Copying one group into a host value, or into a member of one. */
#include "../owners/value.h"

static bool have_same_shape(const lodge_field *left, const lodge_field *right) {
    if (left->kind != right->kind || left->size != right->size || left->rows != right->rows ||
        left->columns != right->columns || left->field_count != right->field_count)
        return false;
    for (size_t index = 0; index < left->field_count; ++index) {
        const lodge_field *own = &left->fields[index], *other = &right->fields[index];
        if (own->offset != other->offset || !have_same_shape(own, other))
            return false;
    }
    return true;
}

static lodge_status check_assignable(const lodge_member *target, const lodge_member *source) {
    LODGE_TRY(lodge_member_check(target, STORE_VALUE, "assign to it"));
    LODGE_TRY(lodge_member_check(source, STORE_ANY_ON_HOST, "assign from it"));
    if (target->entry->is_column)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: cannot assign to one column",
                          target->entry->path);
    if (!have_same_shape(target->entry->field, source->entry->field))
        return lodge_fail(LODGE_ERROR_MISMATCH, "%s: cannot assign %s, which has another type",
                          target->entry->path, source->entry->path);
    return source->store->tags == STORE_VALUE ? value_check_complete(source->store) : lodge_ok();
}

static lodge_status make_room_for(lodge_member *collection, size_t size) {
    const size_t fixed_size = collection->entry->field->fixed_size;
    if (fixed_size && size != fixed_size)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: its size is fixed", collection->entry->path);
    return value_make_room(collection, size, true);
}

lodge_status lodge_member_assign(lodge_member *target, const lodge_member *source) {
    LODGE_TRY(check_assignable(target, source));
    if (target == source)
        return lodge_ok();
    FOR_EACH_COLLECTION_UNDER (each, target)
        LODGE_TRY(make_room_for(each, source[each - target].extent.size));
    for (lodge_member *each = target; each < store_end_of(target); ++each) {
        const lodge_member *from = &source[each - target];
        if (each->entry->is_collection) {
            value_set_size(each, 0);
            columns_set_size(each, from->extent.size);
        }
        for (size_t plane = 0; each->entry->element && plane < each->entry->planes; ++plane)
            memcpy(columns_item(each, plane, 0), columns_item(from, plane, 0),
                   each->extent.size * each->entry->item_size);
    }
    return lodge_ok();
}
