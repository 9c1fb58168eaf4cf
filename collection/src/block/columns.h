/* Where a collection's items lie. This is the one place that knows about planes and columns.
 *
 * A plane is one array of values. An ordinary collection has one. A matrix column has one for each
 * element of its matrix, `stride` values apart. The columns of a structure of arrays all have the
 * same size, which their parent shows too. A collection's footprint is the bytes that it takes in
 * a block: its planes, a guard zone, and padding up to the next 128-byte boundary. */
#ifndef LODGE_COLLECTION_BLOCK_COLUMNS_H
#define LODGE_COLLECTION_BLOCK_COLUMNS_H

#include <lodge/collection/store.h>

#include <string.h>

/* An owner's members lie in one array, which starts with the root. */
#define FOR_EACH_MEMBER(member, root)                              \
    for (lodge_member *member = (lodge_member *)(root),            \
                      *member##_end = member + (root)->entry->end; \
         member < member##_end; ++member)
#define FOR_EACH_COLLECTION(member, root) \
    FOR_EACH_MEMBER (member, root)        \
        if (member->entry->is_collection)

/* The entry number of a collection. It has no descendants, so the next entry ends it. */
static inline size_t columns_number(const lodge_member *collection) {
    return collection->entry->end - 1;
}

/* Whether a collection has several planes, as only a matrix column does. The hint keeps that rare
 * case out of the way in loops over hundreds of small collections. */
static inline bool columns_have_planes(const lodge_entry *entry) {
    return __builtin_expect(entry->planes != 1, 0);
}

/* See lodge_entry_stride and lodge_entry_footprint. */
static inline size_t columns_stride(const lodge_entry *entry, size_t size) {
    if (!columns_have_planes(entry))
        return size;
    const size_t lowest_bit = entry->item_size & (0 - entry->item_size);
    return lowest_bit < LODGE_BLOCK_ALIGNMENT
               ? lodge_align_up(size, LODGE_BLOCK_ALIGNMENT / lowest_bit)
               : size;
}

static inline size_t columns_footprint(const lodge_entry *entry, size_t size) {
    const size_t values =
        columns_have_planes(entry) ? columns_stride(entry, size) * entry->planes : size;
    return lodge_align_up(values * entry->item_size + LODGE_GUARD_BYTES, LODGE_BLOCK_ALIGNMENT);
}

static inline char *columns_item(const lodge_member *member, size_t plane, size_t index) {
    return (char *)member->extent.data +
           (plane * member->stride + index) * member->entry->item_size;
}

/* The bytes from the first item of the first plane to the end of `count` items of the last. */
static inline size_t columns_span(const lodge_member *member, size_t count) {
    return ((member->entry->planes - 1) * member->stride + count) * member->entry->item_size;
}

static inline void columns_set_size(lodge_member *collection, size_t size) {
    collection->extent.size = size;
    if (collection->entry->is_column)
        (collection - (columns_number(collection) - collection->entry->parent))->extent.size = size;
}

/* Points `collection` to room for `capacity` items at `address`. The items are not moved. */
static inline void columns_place(lodge_member *collection, void *address, size_t capacity) {
    collection->extent.data = address;
    collection->stride = columns_stride(collection->entry, capacity);
    collection->capacity = capacity;
}

/* A copy of `collection` that is placed so, and has no more than that many items. */
static inline lodge_member columns_placed(const lodge_member *collection, void *address,
                                          size_t capacity) {
    lodge_member placed = *collection;
    columns_place(&placed, address, capacity);
    placed.extent.size = lodge_smaller(placed.extent.size, capacity);
    return placed;
}

/* Whether the planes are as far apart as a block wants them for the present size. */
static inline bool columns_are_packed(const lodge_member *collection) {
    return !columns_have_planes(collection->entry) ||
           collection->stride == columns_stride(collection->entry, collection->extent.size);
}

lodge_status columns_check_size(const lodge_entry *entry, size_t size);
lodge_status columns_check_bounds(const lodge_member *member, lodge_bounds bounds);

/* Whether `size` is that of the column before this one, if there is one. */
bool columns_agree_on_size(const lodge_member *collection, size_t size);

/* Sets the size of a host collection, within its capacity. New items are zero. */
void columns_resize_in_place(lodge_member *collection, size_t size);

/* Zeroes the room between the planes of a host collection, and gives their span. */
size_t columns_zero_between_planes(const lodge_member *collection);

/* Zeroes all of a host collection's footprint that holds no item. */
static inline void columns_zero_gaps(const lodge_member *collection) {
    const lodge_entry *entry = collection->entry;
    size_t end = collection->extent.size * entry->item_size;
    if (columns_have_planes(entry))
        end = columns_zero_between_planes(collection);
    memset((char *)collection->extent.data + end, 0,
           columns_footprint(entry, collection->capacity) - end);
}

/* Fills the place of a collection or a scalar in a view. */
void columns_write_view(void *place, const lodge_member *member, const lodge_entry *entries);

/* The subscript of a plane's values in a matrix that is stored row by row. */
size_t columns_subscript_of_plane(const lodge_entry *entry, size_t plane);

#endif
