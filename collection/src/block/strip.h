/* Items are walked field by field. Each field is taken across a strip of many items at once, so
 * that the inner loops are tight. */
#ifndef LODGE_COLLECTION_BLOCK_STRIP_H
#define LODGE_COLLECTION_BLOCK_STRIP_H

#include <lodge/arena/memory.h>

enum {
    STRIP_BYTES = 64 << 10 /* the items stay in cache from one field to the next */
};

/* One field of `count` items. */
struct strip {
    char *first;
    size_t count, item_size;
};

static inline struct strip strip_shifted(struct strip strip, size_t bytes) {
    strip.first += bytes;
    return strip;
}

/* The items from `first` that one pass takes, short of `end`. */
static inline struct strip strip_of(char *items, size_t item_size, size_t first, size_t end) {
    return (struct strip){items + first * item_size,
                          lodge_smaller(end - first, STRIP_BYTES / item_size + 1), item_size};
}

#endif
