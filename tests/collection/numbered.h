/* A group of tables in which each item says where it belongs, so that any that is lost shows. */
#ifndef LODGE_TESTS_NUMBERED_H
#define LODGE_TESTS_NUMBERED_H

#include "many.h"

static inline lodge_member *create_columns(size_t count) {
    return create_many(
        count, (lodge_field){"", "", LODGE_KIND_FLOAT, 0, sizeof(double), 1, 1, 0, NULL, 0});
}

static inline double item_for(size_t table, size_t index) {
    return (double)(table * 100000007 + index);
}

static inline void add_items(lodge_member *root, size_t table, size_t count) {
    lodge_member *collection = root + 1 + table;
    const lodge_bounds added = lodge_member_extend(collection, count);
    cr_assert_eq(added.count, count);
    for (size_t index = added.first; index < added.first + count; ++index)
        ((double *)collection->extent.data)[index] = item_for(table, index);
}

static inline void assert_items(const lodge_member *root) {
    size_t wrong = 0;
    for (size_t table = 0; table + 1 < root->entry->end; ++table)
        for (size_t index = 0; index < root[1 + table].extent.size; ++index)
            wrong += ((double *)root[1 + table].extent.data)[index] != item_for(table, index);
    cr_assert_eq(wrong, 0);
}

#endif
