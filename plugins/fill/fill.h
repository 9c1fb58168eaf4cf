/** @file
 * Filling a writable collection, view, span or column, from plain C, in any space.
 *
 *     lodge_fill(state.energies, stream, 1.5F);
 *     lodge_fill_sequence(lodge_slice(view.times, range), stream, 0.0, 0.25);
 *
 * The stream says where: a device's stream for device memory, and
 * `lodge_default_stream(lodge_host_backend())` for the host's. On the host a fill is done when it
 * returns. On a device it is only queued, with its own copy of the value, and can be captured in a
 * graph. Every plane of a matrix column is filled alike. Each macro returns a `lodge_status`,
 * invalidates nothing, and evaluates its arguments once. It fails if the stream is in another space
 * than the target, or on another device than an owner's. */
#ifndef LODGE_FILL_FILL_H
#define LODGE_FILL_FILL_H

#include "component.h"

#include <lodge/collection/collection.h>

/** How the threads of a block share a tile: see `lodge_fill_striped`. */
typedef struct lodge_stripes {
    unsigned warp_width;        /**< The threads that share a stripe. */
    unsigned items_per_thread;  /**< The items that each holds. */
    unsigned threads_per_block; /**< A multiple of the warp's width. */
} lodge_stripes;

/** Sets every item to one value of the element type. */
#define lodge_fill(target, stream, ...)                                \
    LODGE_WITH_TARGET_(                                                \
        target, (void)sizeof(((char (*)(lodge_item_))0)(__VA_ARGS__)); \
        lodge_fill_value_(LODGE_FILL_TARGET_, stream, LODGE_TEMPORARY_(lodge_item_, __VA_ARGS__)))

/** Sets every component of every item to `scalar`. The items are numbers or vectors. */
#define lodge_fill_broadcast(target, stream, scalar)                                        \
    LODGE_WITH_COMPONENT_(                                                                  \
        target, lodge_fill_broadcast_(LODGE_FILL_TARGET_, stream, sizeof(lodge_component_), \
                                      LODGE_TEMPORARY_(lodge_component_, scalar)))

/** Sets every component of item i to `first + i * step`. The items are numbers or vectors, but not
 * bools. Integers wrap; floating point is rounded alike in every space. */
#define lodge_fill_sequence(target, stream, first, step) \
    LODGE_WITH_COMPONENT_(target, LODGE_FILL_NUMBERS_(stream, first, step, NULL))

/** Sets the items of a collection of ids to `first` and the ids after it. Fails, and writes
 * nothing, if they would reach the null id. */
#define lodge_fill_ids(target, stream, first)                                             \
    LODGE_WITH_TARGET_(target, const lodge_item_ lodge_first_ = (first);                  \
                       typedef __typeof__(((lodge_item_ *)0)->index) lodge_component_;    \
                       lodge_fill_numbers_(LODGE_FILL_TARGET_, stream, LODGE_KIND_ID,     \
                                           sizeof(lodge_component_), &lodge_first_.index, \
                                           LODGE_TEMPORARY_(lodge_component_, 1), NULL))

/** Takes a `lodge_stripes`, and writes what threads hold after a warp-striped load of 0, 1, 2, ...
 * With warp width W and K items per thread, position `(warp * W + lane) * K + item` is set to
 * `warp * W * K + lane + item * W`. Fails unless W divides the threads per block. */
#define lodge_fill_striped(target, stream, ...) \
    LODGE_WITH_COMPONENT_(                      \
        target, LODGE_FILL_NUMBERS_(stream, 0, 1, LODGE_TEMPORARY_(lodge_stripes, __VA_ARGS__)))

/* Runs statements that end in a status, with `lodge_target_` and its type `lodge_item_` in scope.
 */
#define LODGE_WITH_TARGET_(target, ...)                                                  \
    LODGE_GIVES_STATUS(__extension__({                                                   \
        LODGE_LET_ lodge_target_ = (target);                                             \
        static_assert(lodge_has_tag(lodge_target_, LODGE_VALUE | LODGE_REFERENCE),       \
                      "only a value, a writable view or a writable span can be filled"); \
        typedef __typeof__(*lodge_target_.item_) lodge_item_;                            \
        __VA_ARGS__;                                                                     \
    }))
#define LODGE_WITH_COMPONENT_(target, ...)                                           \
    LODGE_WITH_TARGET_(                                                              \
        target, typedef LODGE_COMPONENT(lodge_item_) lodge_component_;               \
        static_assert(LODGE_IS_VECTOR_(lodge_item_, lodge_component_),               \
                      "this fill needs numbers, or vectors of one to four of them"); \
        __VA_ARGS__)
#define LODGE_FILL_NUMBERS_(stream, first, step, stripes)                                    \
    static_assert(LODGE_KIND_OF_(lodge_component_) != LODGE_KIND_BOOL,                       \
                  "bools do not make a sequence");                                           \
    lodge_fill_numbers_(LODGE_FILL_TARGET_, stream, LODGE_KIND_OF_(lodge_component_),        \
                        sizeof(lodge_component_), LODGE_TEMPORARY_(lodge_component_, first), \
                        LODGE_TEMPORARY_(lodge_component_, step), stripes)

/* Of all views and spans, only a matrix column is larger than an extent. */
#define LODGE_FILL_TARGET_                                                                    \
    LODGE_MAKE_(lodge_fill_target_, lodge_extent_checked_(lodge_target_.extent_, LODGE_HERE), \
                sizeof(lodge_item_), lodge_tags(lodge_target_),                               \
                sizeof lodge_target_ == sizeof(lodge_column_extent))

typedef struct lodge_fill_target_ {
    const lodge_extent *extent; /* the start of a lodge_member if the tags are an owner's */
    size_t item_size;
    unsigned tags;
    bool is_matrix_view;
} lodge_fill_target_;

LODGE_BEGIN_C

LODGE_API lodge_status lodge_fill_value_(lodge_fill_target_ target, lodge_stream stream,
                                         const void *value);
LODGE_API lodge_status lodge_fill_broadcast_(lodge_fill_target_ target, lodge_stream stream,
                                             size_t component_size, const void *scalar);
LODGE_API lodge_status lodge_fill_numbers_(lodge_fill_target_ target, lodge_stream stream,
                                           lodge_kind kind, size_t component_size,
                                           const void *first, const void *step,
                                           const lodge_stripes *stripes);

LODGE_END_C

#endif
