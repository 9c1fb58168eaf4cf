/** @file
 * Typed ids and ranges. Both are plain values that belong to one key, so the ids of two keys do not
 * mix, even if their elements are alike. The macros here serve kernels too. */
#ifndef LODGE_COLLECTION_ID_H
#define LODGE_COLLECTION_ID_H

#include "describe.h"
#include "detail/elements.h"

/** Declares a key ahead of a collection, or for several to share. It allows 2^32 - 1 items, and
 * generates these types:
 *
 * | name         | is                                                                |
 * |--------------|-------------------------------------------------------------------|
 * | `Name_index` | the unsigned integer that counts items                            |
 * | `Name_id`    | `struct { Name_index index; }`: 0 is first, and all ones is null  |
 * | `Name_range` | `struct { Name_id first; Name_index count; }`                     |
 * | `Name_key`   | in C++, the struct that tells its ids from others                 |
 *
 * In C++ the id is a lodge::id, and the range a lodge::range. */
#define LODGE_KEY(Name) LODGE_KEY_OF_(Name, uint32_t)

/** As `LODGE_KEY`, with an index of 64 bits. */
#define LODGE_KEY64(Name) LODGE_KEY_OF_(Name, uint64_t)

/** Gives the `Name_id` with an index; -1 is the null id. A checked build stops at a number that the
 * key is too narrow for. */
#define lodge_id(Name, number) LODGE_MAKE_(Name##_id, LODGE_AS_INDEX_(Name##_index, number))

/** Gives the `Name_id` that names no item. It may be stored, but not read through. */
#define lodge_null(Name) lodge_id(Name, -1)

/** Gives a `Name_range` from two numbers, which are checked as by `lodge_id`. Another range's
 * `first` is an id, so pass `range.first.index`. */
#define lodge_range(Name, first, count) \
    LODGE_MAKE_(Name##_range, lodge_id(Name, first), LODGE_AS_INDEX_(Name##_index, count))

/** Says whether an id, or a tagged id, is null. */
#define lodge_is_null(id) ((id).index + 1 == 0)

/** Gives the id `offset` items into `range`. The offset is not checked against the count. */
#define lodge_id_in(range, offset) \
    LODGE_MAKE_(                   \
        __typeof__((range).first), \
        LODGE_AS_INDEX_(__typeof__((range).count), (range).first.index + (size_t)(offset)))

/** Begins a loop that declares the id `name`, and walks it over `range`. That is evaluated once. */
#define lodge_for_each_id(name, range) \
    LODGE_WALK_IDS_(name, range, lodge_range_of_##name##_, lodge_once_for_##name##_)

#endif
