/** @file
 * Read-only maps from integers or text to the ids of `Key`, which names a LODGE_KEY or a
 * LODGE_COLLECTION with 32-bit ids. lookup.h has the rules that all look-ups share.
 *
 * `ids` has the id for each of `count` keys, or is `LODGE_POSITIONS` to give key n the id n. A
 * search reads at most two buckets, whatever the keys are, and gives a null id for an absent key.
 */
#ifndef LODGE_LOOKUP_MAPS_H
#define LODGE_LOOKUP_MAPS_H

#include "detail/hashing.h"

/* ---- From integers of 32 or 64 bits, signed or not ---- */

/** Declares `Name`, a group of maps from `Integer` to `Key_id`, and `Name_id`, which names one. */
#define LODGE_MAPS(Name, Integer, Key) LODGE_LOOKUP_MAPS_(Name, Integer, Key)

/** Adds a map of `count` keys, and sets `*map` to its id. A repeated key or a null id is refused.
 * The seal checks the ids, as it does any others. */
#define lodge_add_map(map, owner, keys, ids, count)                                            \
    LODGE_GIVES_STATUS(LODGE_REQUIRE(sizeof *(keys) == sizeof(LODGE_LOOKUP_INTEGER_(owner)) && \
                                         LODGE_LOOKUP_IS_INTEGER_(*(keys)),                    \
                                     "these keys are not integers of the map's width"),        \
                       lodge_add_map_(LODGE_LOOKUP_ADDS_(map, owner, maps), keys,              \
                                      LODGE_LOOKUP_IDS_(owner, ids), count))

/** The `Key_id` of `key`, or a null id. `key` is any integer: one that the map's type cannot hold
 * is absent. */
#define lodge_id_of(view, map, key)                                                            \
    LODGE_LOOKUP_ID_(view,                                                                     \
                     lodge_id_of_(LODGE_LOOKUP_TABLE_(view, maps, map), (uint64_t)((key) | 0), \
                                  sizeof(LODGE_LOOKUP_INTEGER_(view)),                         \
                                  (LODGE_LOOKUP_INTEGER_(view)) - 1 < 1))

/* ---- From text, or any other bytes ---- */

/** Declares `Name`, a group of maps from text to `Key_id`, and `Name_id`, which names one. */
#define LODGE_TEXT_MAPS(Name, Key) LODGE_LOOKUP_TEXT_MAPS_(Name, Key)

/** `lodge_add_map` for `texts`, an array of `const char *`. If `lengths` is null, each text ends at
 * its first zero. */
#define lodge_add_text_map(map, owner, texts, lengths, ids, count)                           \
    LODGE_GIVES_STATUS(lodge_add_text_map_(LODGE_LOOKUP_ADDS_(map, owner, text_maps), texts, \
                                           lengths, LODGE_LOOKUP_IDS_(owner, ids), count))

/** The `Key_id` of the `length` bytes at `text`, or a null id. The code that calls it must be able
 * to read those bytes. */
#define lodge_id_of_text(view, map, text, length) \
    LODGE_LOOKUP_ID_(view,                        \
                     lodge_id_of_text_(LODGE_LOOKUP_TABLE_(view, text_maps, map), text, length))

/** Stands for `ids` when a map is added, and gives key number n the id n. */
#define LODGE_POSITIONS ((const struct lodge_lookup_positions_ *)0)

LODGE_BEGIN_C

LODGE_API lodge_status lodge_add_map_(uint32_t *map, lodge_member *group, const void *keys,
                                      const void *ids, size_t count);
LODGE_API lodge_status lodge_add_text_map_(uint32_t *map, lodge_member *group,
                                           const char *const *texts, const size_t *lengths,
                                           const void *ids, size_t count);

LODGE_END_C

#endif
