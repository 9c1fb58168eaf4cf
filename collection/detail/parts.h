/* The tables of outline.h, without the code that it adds to each source file. */
#ifndef LODGE_COLLECTION_DETAIL_PARTS_H
#define LODGE_COLLECTION_DETAIL_PARTS_H

#include "../schema.h"

typedef struct lodge_outline_ {
    lodge_kind kind;
    const char *label; /* as in a lodge_field; null if no declaration gave this outline a value */
    size_t size;
    const struct lodge_part_ *parts;
    size_t part_count;
    const struct lodge_outline_ *key;     /* of a collection or range: the outline of its id */
    const struct lodge_outline_ *same_as; /* if set, it stands for all of the above */
    bool is_another_type;                 /* than `same_as`, so its padding may hold members */
} lodge_outline_;

/* A record's field, a group's member or a collection's element, which has the collection's name. */
typedef struct lodge_part_ {
    const char *name;
    size_t offset, rows, columns, fixed_size;
    const lodge_outline_ *type;
    /* These describe a type that Lodge did not declare. */
    lodge_kind kind;
    const char *spelling;
    size_t size;
    uint32_t tails[LODGE_MAX_RANK - 2]; /* of an array: see spelling.h */
    lodge_rule rule;                    /* if set, this is no part but the group's rule */
} lodge_part_;

#endif
