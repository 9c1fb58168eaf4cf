/** @file
 * Filling a host value, and sizing a host value or state.
 *
 *     Reals_range fractions = lodge_append(building.reals, numbers, 3);
 *     Materials_id iron = lodge_push(building.materials, (Material){7.87, fractions});
 *
 * Adding items may move that collection, which invalidates its views and spans; ids stay valid. It
 * fails if memory is short, past the key's limit, or for a collection of fixed size. It then
 * changes nothing, gives a null id or an empty range, and sets the value's sticky status.
 * `lodge_seal` returns that, so a run of additions needs one check.
 *
 * Nothing here waits for a stream, and every macro evaluates each argument once. */
#ifndef LODGE_COLLECTION_BUILD_H
#define LODGE_COLLECTION_BUILD_H

#include "owner.h"

/** Adds one item, the last argument, and gives its id. The item passes through the stack, so add a
 * very large one with `lodge_append` or `lodge_extend`. */
#define lodge_push(collection, ...)                                                          \
    (LODGE_BUILDS_(collection), (void)sizeof((collection).family_->takes_item(__VA_ARGS__)), \
     LODGE_RESULT_(__typeof__((collection).family_->id), lodge_push_,                        \
                   sizeof((collection).family_->id), lodge_untyped(collection),              \
                   LODGE_TEMPORARY_(__typeof__(*(collection).item_), __VA_ARGS__),           \
                   LODGE_ITEM_SIZE_(collection)))

/** Adds a copy of `count` items, which may be the collection's own, and gives their range. */
#define lodge_append(collection, items, count) \
    (LODGE_TAKES_ITEMS_(collection, items),    \
     LODGE_ADD_(collection, lodge_member_append(lodge_untyped(collection), items, count)))

/** As `lodge_append`, but if an earlier call of this added equal items, gives their range. Equal
 * means bit for bit, a record's padding aside. A duplicate needs no room and moves nothing. A
 * reopen forgets the earlier calls. */
#define lodge_append_unique(collection, items, count) \
    (LODGE_TAKES_ITEMS_(collection, items),           \
     LODGE_ADD_(collection, lodge_member_append_unique(lodge_untyped(collection), items, count)))

/** Adds `count` zeroed items, to be filled in place, and gives their range. */
#define lodge_extend(collection, count) \
    LODGE_ADD_(collection, lodge_member_extend(lodge_untyped(collection), count))

/** Gives the sticky status and clears it, so that building can go on after a failure. */
#define lodge_take_status(value) \
    LODGE_GIVES_STATUS(LODGE_BUILDS_(value), lodge_store_take_status(lodge_untyped(value)))

/** Makes room for `count` items in all, in a host value's collection or in each of a group's. It
 * gives a status, and fails past the key's limit. Making room invalidates views.
 *
 * Reserving for a whole group lays out its block, so that it is built in place and sealing copies
 * nothing. A later reserve may double the room, so reserving a little before each append is
 * cheap. */
#define lodge_reserve(value, count) \
    LODGE_GIVES_STATUS(             \
        LODGE_BUILDS_(value),       \
        lodge_member_reserve(lodge_untyped(value), LODGE_TEMPORARY_(size_t, count), true))

/** As `lodge_reserve`, with a count for each collection in a `Name_sizes`.
 *
 *     lodge_reserve_each(building, (Tables_sizes){.every = 12, .points = 1000});
 */
#define lodge_reserve_each(value, ...) \
    LODGE_GIVES_STATUS(                \
        LODGE_BUILDS_(value),          \
        lodge_member_reserve(lodge_untyped(value), LODGE_SIZES_(value, __VA_ARGS__), false))

/** Sets the size of a collection, or of each in a group, in a host value or in state. Items are
 * kept, and new ones are zero. A collection of fixed size keeps it.
 *
 * It invalidates views. State moves to one new allocation, in its stream's order, which invalidates
 * all of its views and handles. It gives a status, and fails past the key's limit or, for state,
 * during graph capture. */
#define lodge_resize(value, count) \
    LODGE_GIVES_STATUS(            \
        LODGE_RESIZES_(value),     \
        lodge_member_resize(lodge_untyped(value), LODGE_TEMPORARY_(size_t, count), true))

/** As `lodge_resize`, with a count for each collection in a `Name_sizes`. One with no count and no
 * `every` keeps its size. */
#define lodge_resize_each(value, ...) \
    LODGE_GIVES_STATUS(               \
        LODGE_RESIZES_(value),        \
        lodge_member_resize(lodge_untyped(value), LODGE_SIZES_(value, __VA_ARGS__), false))

/** Sets `*bytes` to the size of the block of the group `Name` with the given `Name_sizes`. It gives
 * a status, and fails if a size is past its limit. */
#define lodge_bytes_for(Name, bytes, ...)                  \
    lodge_bytes_for_sizes_(bytes, lodge_declaration(Name), \
                           LODGE_SIZES_(*(Name##_sealed *)0, __VA_ARGS__))

/** Sets `*items` to the largest `every` with which the group's block fits in `budget` bytes. The
 * last argument is a `Name_sizes`, with the counts of the collections that do not follow `every`.
 * It gives a status, and fails if `every` is set or if not even 0 fits. */
#define lodge_items_within(Name, items, budget, ...)           \
    lodge_items_within_budget_(items, lodge_declaration(Name), \
                               LODGE_SIZES_(*(Name##_sealed *)0, __VA_ARGS__), budget)

#endif
