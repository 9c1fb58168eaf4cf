/* A grid, curve, field or distribution, as the code that they share sees it. */
#ifndef LODGE_LOOKUP_SRC_TABLE_H
#define LODGE_LOOKUP_SRC_TABLE_H

#include "grid.h"

/* Any of them fits in a field's record, since a curve's is the start of one. */
typedef lodge_lookup_field table_record;
static_assert(offsetof(table_record, grids) == offsetof(lodge_lookup_curve, grid), "");

static inline size_t table_axes(const table_record *table) {
    size_t axes = 0;
    while (axes < LODGE_LOOKUP_MAX_AXES_ && table->grids[axes].points.count)
        ++axes;
    return axes;
}

/* It stops at SIZE_MAX, which no pool holds. */
static inline size_t table_value_count(const table_record *table) {
    size_t count = table->form.width;
    for (size_t axis = 0; axis < table_axes(table); ++axis)
        if (__builtin_mul_overflow(count, table->grids[axis].points.count, &count))
            return SIZE_MAX;
    return count;
}

/* Where value number `value` lies, counted from the table's first. */
static inline size_t table_value_offset(const table_record *table, size_t value) {
    const size_t width = table->form.width;
    return value / width * lodge_lookup_pitch_(table->form, table->grids) + value % width;
}

/* What one kind asks of a table, given the points of its first grid, and the reals from its first
 * value on. Adding a table and the group's rule both go by it. */
typedef lodge_status (*table_demands)(const table_record *table, numbers points, numbers values);

/* The rule of a group whose tables stand on grids. Their points must be `stride` apart, unless
 * that is 0. */
lodge_status table_check_all(const lodge_member *group, size_t stride, table_demands demands);

#endif
