/* Growing an array on the heap. */
#ifndef LODGE_COLLECTION_BLOCK_ARRAY_H
#define LODGE_COLLECTION_BLOCK_ARRAY_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Makes room for one more item, and says whether it could. `array` is the address of the pointer to
 * the items, whatever their type. */
static inline bool array_make_room(void *array, size_t *capacity, size_t count, size_t item_size) {
    if (count < *capacity)
        return true;
    void *items;
    memcpy(&items, array, sizeof items);
    const size_t grown = count ? 2 * count : 4;
    items = realloc(items, grown * item_size);
    if (!items)
        return false;
    memcpy(array, &items, sizeof items);
    *capacity = grown;
    return true;
}

#endif
