/* Typed ids and ranges. Both are plain values that belong to one key, so the ids of two
 * collections never mix, even if their elements are alike.
 *
 *     Name_id      { index }           all ones is null; zero is the first item
 *     Name_range   { first, count }    `first` is a Name_id
 */
#ifndef LODGE_COLLECTION_ID_H
#define LODGE_COLLECTION_ID_H

#include "describe.h"
#include "detail/elements.h"

/* Declares `Name_id` and `Name_range` ahead of a collection, or for several to share. A 32-bit key
 * allows 2^32 - 1 items. */
#define LODGE_KEY(Name) LODGE_KEY_OF_(Name, uint32_t)
#define LODGE_KEY64(Name) LODGE_KEY_OF_(Name, uint64_t)

/* `lodge_id(Name, 3)`, `lodge_null(Name)` and `lodge_range(Name, first, count)` make values. A
 * checked build stops at a number that the key is too narrow for; -1 is the null id. */
#define lodge_id(Name, number) LODGE_MAKE_(Name##_id, LODGE_AS_INDEX_(Name##_index, number))
#define lodge_null(Name) lodge_id(Name, -1)
#define lodge_range(Name, first, count) \
    LODGE_MAKE_(Name##_range, lodge_id(Name, first), LODGE_AS_INDEX_(Name##_index, count))

#define lodge_is_null(id) ((id).index + 1 == 0)

/* The id `offset` items into `range`. */
#define lodge_id_in(range, offset) \
    LODGE_MAKE_(                   \
        __typeof__((range).first), \
        LODGE_AS_INDEX_(__typeof__((range).count), (range).first.index + (size_t)(offset)))

/* Declares the id `name` and walks it over `range`, which is evaluated once. */
#define lodge_for_each_id(name, range) \
    LODGE_WALK_IDS_(name, range, lodge_range_of_##name##_, lodge_once_for_##name##_)

#endif
