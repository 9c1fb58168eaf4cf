/* What the sources of all kinds share: a group's members, its numbers, and its messages. */
#ifndef LODGE_LOOKUP_SRC_POOLS_H
#define LODGE_LOOKUP_SRC_POOLS_H

#include "../lookup.h"

/* How far each member is from its group. */
enum {
    TABLES = 1,
    REALS = 2, /* these three in a kind that stands on grids */
    INDEXES = 3,
    DIGESTS = 4,
    SHORTCUTS = 5, /* this one in grids alone */
    BUCKETS = 2,   /* and these in the others */
    BYTES = 3
};

/* Floats or doubles, each `stride` items after the last. */
typedef struct numbers {
    const void *data;
    size_t item_size, stride;
} numbers;

static inline numbers numbers_given(lodge_lookup_numbers_ array) {
    return (numbers){array.data, array.item_size, 1};
}

static inline double number_at(numbers array, size_t position) {
    return array.item_size == sizeof(float) ? ((const float *)array.data)[position * array.stride]
                                            : ((const double *)array.data)[position * array.stride];
}

static inline void number_set(void *data, size_t item_size, size_t position, double number) {
    if (item_size == sizeof(float))
        ((float *)data)[position] = (float)number;
    else
        ((double *)data)[position] = number;
}

static inline double number_limit(size_t item_size) {
    return item_size == sizeof(float) ? FLT_MAX : DBL_MAX;
}

static inline numbers pool_numbers(const lodge_member *pool, size_t first, size_t stride) {
    const size_t item_size = pool->entry->item_size;
    return (numbers){lodge_offset(pool->extent.data, first * item_size), item_size, stride};
}

static inline bool pool_holds(const lodge_member *pool, size_t first, size_t count) {
    return first <= pool->extent.size && count <= pool->extent.size - first;
}

/* Refuses a run that is not in its pool, or that takes `*claimed` past the pool's size. Tables
 * that cannot all claim the same items keep a rule's time in proportion to its group. */
lodge_status pool_claim(size_t *claimed, const lodge_member *pool, size_t first, size_t count);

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
