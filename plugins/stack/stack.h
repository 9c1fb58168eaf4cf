/** @file
 * A stack hands out runs of a collection to many threads at once, on the host or in a kernel.
 *
 *     LODGE_STACK(Bank, Secondaries);
 *
 *     const Secondaries_range pair = lodge_stack_take(state.bank, 2);
 *     if (!lodge_is_null(pair.first))
 *         lodge_at(state.bank.items, pair.first) = electron;
 *
 * Every macro evaluates each argument once. */
#ifndef LODGE_STACK_STACK_H
#define LODGE_STACK_STACK_H

#include "detail/counter.h"

#include <lodge/fill/fill.h>

/** Declares `Name`, a group whose member `items` is of the collection or structure of arrays
 * `Items`, which must have 32-bit ids. The size of `items` is the stack's capacity: set it as for
 * any group. A new stack is empty. The group's other member is private. */
#define LODGE_STACK(Name, Items)                                                             \
    static_assert(sizeof(((Items##_sealed *)0)->family_->id) == sizeof(uint32_t),            \
                  #Name ": a stack needs 32-bit ids");                                       \
    LODGE_DECLARE_GROUP(Name, LODGE_STACK_MEMBERS_, Items,                                   \
                        LODGE_MEMBER_PART(Name, Items, items, "items", 0) LODGE_MEMBER_PART( \
                            Name, lodge_stack_counts, counts_, "counts", LODGE_STACK_COUNTS_))

/** @struct lodge_stack_counts
 * The collection in which a stack counts. Only Lodge reads and writes it. */

/** Takes `count` contiguous items from a writable view or a host value, and gives their range. If
 * they do not fit, `first` is null and `count` is 0, and so for every later take until the stack is
 * reset or grown. Taking 0 items always succeeds. Any number of threads may take at once; none
 * waits for another. The items hold what they held before. */
#define lodge_stack_take(stack, count)                                                \
    __extension__({                                                                   \
        const size_t lodge_count_ = (count);                                          \
        LODGE_LET lodge_taker_ = (stack);                                             \
        static_assert(lodge_has_tag(lodge_taker_, LODGE_VALUE | LODGE_REFERENCE),     \
                      "only a writable stack can be taken from");                     \
        lodge_typed_range(                                                            \
            lodge_taker_.items,                                                       \
            lodge_stack_take_(&LODGE_STACK_COUNT_(lodge_taker_, LODGE_STACK_DEMAND_), \
                              lodge_size(lodge_taker_.items), lodge_count_));         \
    })

/** The range of all the items granted so far, from any view or a host owner. No take may be under
 * way: call it in a later kernel, or after joining the threads. */
#define lodge_stack_taken(stack)                                                       \
    __extension__({                                                                    \
        LODGE_LET lodge_stack_ = (stack);                                              \
        lodge_typed_range(                                                             \
            lodge_stack_.items,                                                        \
            lodge_stack_taken_(LODGE_STACK_COUNT_(lodge_stack_, LODGE_STACK_DEMAND_),  \
                               LODGE_STACK_COUNT_(lodge_stack_, LODGE_STACK_GRANTED_), \
                               lodge_size(lodge_stack_.items)));                       \
    })

/** Empties a value or a writable view, and returns a status. It is a fill (see fill.h): on a device
 * it is only queued, and can be captured in a graph. Views stay valid. */
#define lodge_stack_reset(stack, stream) lodge_fill((stack).counts_, stream, 0)

/** How full a stack is. */
typedef struct lodge_stack_usage {
    size_t size;     /**< The items granted. */
    size_t capacity; /**< The items that fit. */
    size_t needed;   /**< The capacity that would have granted every take. It stops near 2^62. */
    bool overflowed; /**< Whether a take was refused. */
} lodge_stack_usage;

/** Fills `*usage` for an owner, and returns a status. Blocks until the owner's stream and its
 * readers' are done, so it is refused during a capture. */
#define lodge_stack_measure(usage, stack)             \
    LODGE_GIVES_STATUS((void)sizeof((stack).counts_), \
                       lodge_stack_measure_(usage, lodge_untyped(stack)))

/** After an overflow, gives a value the capacity that it needed, and returns a status. Grants are
 * kept and refusals forgotten, so the refused takes can be tried again. It blocks as measuring
 * does, and invalidates views as `lodge_resize` does. Without an overflow it changes nothing. */
#define lodge_stack_grow(stack)                                                                    \
    LODGE_GIVES_STATUS(                                                                            \
        LODGE_REQUIRE(lodge_has_tag((stack).counts_, LODGE_VALUE), "only a value can be resized"), \
        lodge_stack_grow_(lodge_untyped(stack)))

LODGE_BEGIN_C

/* Programs that were compiled against release 1 call this. */
LODGE_API lodge_field lodge_stack_describe_(lodge_arena *scratch, size_t offset);
LODGE_API lodge_status lodge_stack_measure_(lodge_stack_usage *usage, lodge_member *stack);
LODGE_API lodge_status lodge_stack_grow_(lodge_member *stack);

LODGE_END_C

#endif
