/* Typed ids and ranges. Both are plain values that belong to one key, so the ids of two
 * collections never mix, even if their elements are alike.
 *
 *     Name_id      { index }           all ones is null; zero is the first item
 *     Name_range   { first, count }    `first` is a Name_id
 */
#ifndef LODGE_COLLECTION_ID_H
#define LODGE_COLLECTION_ID_H

#include "describe.h"

/* Declares `Name_id` and `Name_range` ahead of a collection, or for several to share. A 32-bit key
 * allows 2^32 - 1 items. */
#define LODGE_KEY(Name) LODGE_KEY_OF_(Name, uint32_t)
#define LODGE_KEY64(Name) LODGE_KEY_OF_(Name, uint64_t)

/* `lodge_id(Name, 3)`, `lodge_null(Name)` and `lodge_range(Name, first, count)` make values. */
#define lodge_id(Name, number) LODGE_MAKE_(Name##_id, (Name##_index)(number))
#define lodge_null(Name) lodge_id(Name, -1)
#define lodge_range(Name, first, count) \
    LODGE_MAKE_(Name##_range, lodge_id(Name, first), (Name##_index)(count))

#define lodge_is_null(id) ((id).index + 1 == 0)

/* The id `offset` items into `range`. */
#define lodge_id_in(range, offset)         \
    LODGE_MAKE_(__typeof__((range).first), \
                (__typeof__((range).count))((range).first.index + (size_t)(offset)))

/* Declares the id `name` and walks it over `range`, which is evaluated once. */
#define lodge_for_each_id(name, range)                                                            \
    for (__typeof__(range) name##_range_ = (range), *name##_once_ = &name##_range_; name##_once_; \
         name##_once_ = NULL)                                                                     \
        for (LODGE_UNQUALIFIED_(name##_range_.first) name = name##_range_.first;                  \
             (name).index != name##_range_.first.index + name##_range_.count; ++(name).index)

/* A comma drops `const` in C, and making a copy does in C++. */
#define LODGE_UNQUALIFIED_(id) __typeof__(((void)0, LODGE_MAKE_(__typeof__(id), 0)))

#define LODGE_KEY_OF_(Name, Index)                                                             \
    typedef Index Name##_index;                                                                \
    LODGE_KEY_TYPES_(Name)                                                                     \
    LODGE_DESCRIBER_(Name##_id, LODGE_DESCRIBE_KEY_(LODGE_KIND_ID, #Name, Name##_id))          \
    LODGE_DESCRIBER_(Name##_range, LODGE_DESCRIBE_KEY_(LODGE_KIND_RANGE, #Name, Name##_range)) \
    LODGE_WANTS_SEMICOLON_
#define LODGE_DESCRIBE_KEY_(kind, label, Type) \
    return lodge_describe_type(scratch, kind, label, sizeof(Type), NULL, 0);

#ifdef __cplusplus
#include "id.hpp"
#define LODGE_KEY_TYPES_(Name)                                      \
    typedef ::lodge::id<struct Name##_key, Name##_index> Name##_id; \
    typedef ::lodge::range<Name##_id> Name##_range;
#else
#define LODGE_KEY_TYPES_(Name)    \
    typedef struct Name##_id {    \
        Name##_index index;       \
    } Name##_id;                  \
    typedef struct Name##_range { \
        Name##_id first;          \
        Name##_index count;       \
    } Name##_range;
#endif

/* A range of either width as lodge_bounds. Passing its address evaluates it once. */
#define LODGE_BOUNDS_OF_(range) \
    lodge_bounds_of_(LODGE_TEMPORARY_(__typeof__(range), range), sizeof(range))

LODGE_INLINE_ lodge_bounds lodge_bounds_of_(const void *range, size_t range_size) {
    lodge_bounds bounds;
    uint32_t narrow[2];
    if (range_size == sizeof bounds) {
        memcpy(&bounds, range, sizeof bounds);
    } else {
        memcpy(narrow, range, sizeof narrow);
        bounds.first = narrow[0];
        bounds.count = narrow[1];
    }
    return bounds;
}

/* The reverse, for LODGE_RESULT_. */
LODGE_INLINE_ void *lodge_store_range_(void *range, size_t range_size, lodge_bounds bounds) {
    const uint32_t narrow[2] = {(uint32_t)bounds.first, (uint32_t)bounds.count};
    if (range_size == sizeof bounds)
        return memcpy(range, &bounds, sizeof bounds);
    return memcpy(range, narrow, sizeof narrow);
}

#endif
