#include "columns.h"

size_t lodge_entry_stride(const lodge_entry *entry, size_t size) {
    return columns_stride(entry, size);
}

size_t lodge_entry_footprint(const lodge_entry *entry, size_t size) {
    return columns_footprint(entry, size);
}

lodge_status columns_check_size(const lodge_entry *entry, size_t size) {
    if (size <= entry->max_size)
        return lodge_ok();
    return lodge_fail(LODGE_ERROR_LIMIT, "%s: %zu items is past its limit of %zu%s", entry->path,
                      size, entry->max_size,
                      entry->max_size == UINT32_MAX ? "; LODGE_KEY64 declares wider ids" : "");
}

lodge_status columns_check_bounds(const lodge_member *member, lodge_bounds bounds) {
    const size_t size = member->extent.size;
    if (!member->entry->is_collection)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: not a collection", member->entry->path);
    if (bounds.first > size || bounds.count > size - bounds.first)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: range %zu..%zu exceeds its size (%zu)",
                          member->entry->path, bounds.first, bounds.first + bounds.count, size);
    return lodge_ok();
}

bool columns_agree_on_size(const lodge_member *collection, size_t size) {
    const lodge_entry *entry = collection->entry;
    const bool follows_a_column =
        entry->is_column && columns_number(collection) > entry->parent + 1;
    return !follows_a_column || collection[-1].extent.size == size;
}

void columns_resize_in_place(lodge_member *collection, size_t size) {
    const size_t old_size = collection->extent.size;
    for (size_t plane = 0; size > old_size && plane < collection->entry->planes; ++plane)
        memset(columns_item(collection, plane, old_size), 0,
               (size - old_size) * collection->entry->item_size);
    columns_set_size(collection, size);
}

size_t columns_zero_between_planes(const lodge_member *collection) {
    const size_t size = collection->extent.size;
    for (size_t plane = 0; plane < collection->entry->planes - 1; ++plane)
        memset(columns_item(collection, plane, size), 0,
               (collection->stride - size) * collection->entry->item_size);
    return columns_span(collection, size);
}

/* A matrix of one element has a single plane, like a plain column. Only the room that it was given
 * in the view tells the two apart. */
static bool is_matrix(const lodge_entry *entry, const lodge_entry *entries) {
    if (entry->planes > 1 || !entry->is_column)
        return entry->planes > 1;
    const lodge_field *parent = entries[entry->parent].field, *next = entry->field + 1;
    const size_t end = next < parent->fields + parent->field_count ? next->offset : parent->size;
    return end - entry->field->offset == sizeof(lodge_column_extent);
}

void columns_write_view(void *place, const lodge_member *member, const lodge_entry *entries) {
    const lodge_entry *entry = member->entry;
    if (entry->is_scalar)
        memcpy(place, member->extent.data, entry->item_size);
    else if (is_matrix(entry, entries))
        memcpy(place, &(lodge_column_extent){member->extent, member->stride, entry->planes},
               sizeof(lodge_column_extent));
    else
        memcpy(place, &member->extent, sizeof member->extent);
}

size_t columns_subscript_of_plane(const lodge_entry *entry, size_t plane) {
    const lodge_field *shape = entry->field;
    return plane % shape->rows * shape->columns + plane / shape->rows;
}
