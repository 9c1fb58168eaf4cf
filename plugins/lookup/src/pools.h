/* What the sources of all kinds share: a group's members, its numbers, and its messages. */
#ifndef LODGE_LOOKUP_SRC_POOLS_H
#define LODGE_LOOKUP_SRC_POOLS_H

#include "../lookup.h"

/* How far each member is from its group. Every kind starts with its tables. */
enum {
    TABLES = 1,
    POINTS = 2,
    INDEXES = 3,
    VALUES = 4
};
enum {
    BUCKETS = 2, /* of a kind that has no grids */
    BYTES = 3
};

typedef lodge_lookup_numbers_ numbers;

static inline double number_at(numbers array, size_t position) {
    return array.item_size == sizeof(float) ? ((const float *)array.data)[position]
                                            : ((const double *)array.data)[position];
}

static inline void number_set(void *data, size_t item_size, size_t position, double number) {
    if (item_size == sizeof(float))
        ((float *)data)[position] = (float)number;
    else
        ((double *)data)[position] = number;
}

/* A pool's numbers from `first` on. */
static inline numbers pool_numbers(const lodge_member *pool, size_t first) {
    const size_t item_size = pool->entry->item_size;
    return (numbers){lodge_offset(pool->extent.data, first * item_size), item_size};
}

static inline bool pool_holds(const lodge_member *pool, size_t first, size_t count) {
    return first <= pool->extent.size && count <= pool->extent.size - first;
}

/* Refuses a run that is not in its pool, or starts before `*end`, which it then moves on. Runs that
 * never overlap keep the time that a rule takes in proportion to the group. */
lodge_status pool_claim(size_t *end, const lodge_member *pool, size_t first, size_t count);

/* Makes sure that adding `count` items cannot fail. It may move the pool. */
lodge_status pool_make_room(lodge_member *pool, size_t count);

/* Refuses a `count` that the pool has no ids for, before anything that large is read. */
lodge_status pool_check_limit(const lodge_member *pool, size_t count);

/* Rounds `count` numbers into `target`, and refuses one that is too large for it. */
lodge_status numbers_convert(void *target, size_t item_size, numbers source, size_t count,
                             const char *noun);

/* Refuses weights that are missing, negative or not finite. */
lodge_status numbers_check_weights(numbers weights, size_t count);

/* `status` with the table's name before its message, as in "curves[3]: ", if it is a failure. */
lodge_status table_blame(const lodge_member *group, size_t table, lodge_status status);

/* The two ends of a call that adds a table. They leave `*table` null, or the last table's id. */
lodge_status table_begin(uint32_t *table, const lodge_member *group);
lodge_status table_end(uint32_t *table, const lodge_member *group, lodge_status status);

/* Copies the record of a table that is to be edited. */
lodge_status table_to_edit(void *record, const lodge_member *group, uint32_t table);

/* Puts the group's path and the table's name before a failure of a call on that table. */
lodge_status table_blame_call(const lodge_member *group, size_t table, lodge_status status);

#endif
