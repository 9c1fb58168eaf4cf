/* One member's attributes. A store has no lists, or one for each member. */
#ifndef LODGE_COLLECTION_BLOCK_ATTRIBUTE_LIST_H
#define LODGE_COLLECTION_BLOCK_ATTRIBUTE_LIST_H

#include <lodge/collection/attributes.h>

/* The pairs are sorted by key. Each key starts an allocation that also holds its value. */
struct attribute_list {
    lodge_attribute_pair *pairs;
    size_t count, capacity;
};

static inline void attribute_lists_free(struct attribute_list *lists, size_t count) {
    for (size_t number = 0; lists && number < count; ++number) {
        for (size_t index = 0; index < lists[number].count; ++index)
            free((void *)lists[number].pairs[index].key);
        free(lists[number].pairs);
    }
    free(lists);
}

#endif
