/* Many threads take from one stack, and sign what they are granted. */
#ifndef LODGE_TESTS_STACK_CROWD_H
#define LODGE_TESTS_STACK_CROWD_H

#include <lodge/stack/stack.h>

LODGE_COLLECTION(Slots, uint32_t);
LODGE_STACK(SlotStack, Slots);
LODGE_COLLECTION(Grants, Slots_range);

#define CROWD(X) X(SlotStack, stack) X(Grants, grants)
LODGE_GROUP(Crowd, CROWD);

enum {
    TAKERS = 100000,
    CAPACITY = 1000
};

static inline Crowd_sizes crowd_sizes(void) {
    Crowd_sizes sizes;
    memset(&sizes, 0, sizeof sizes);
    sizes.stack.items = CAPACITY;
    sizes.grants = TAKERS;
    return sizes;
}

/* 1 to 7 items, or for some a greedy UINT32_MAX. */
LODGE_INLINE_ size_t appetite_of(size_t taker, bool is_greedy) {
    return is_greedy && taker % 1009 == 77 ? UINT32_MAX : 1 + taker * taker % 11 % 7;
}

/* A taker that has a grant keeps it, so a second round serves those that were refused. */
LODGE_NATIVE void take_and_sign(Crowd_native_reference crowd, size_t taker, bool is_greedy) {
    Slots_range *grant = &lodge_at(crowd.grants, lodge_id(Grants, taker));
    if (grant->count)
        return;
    *grant = lodge_stack_take(crowd.stack, appetite_of(taker, is_greedy));
    lodge_for_each_id (slot, *grant)
        lodge_at(crowd.stack.items, slot) = (uint32_t)taker;
}

/* What is wrong with a finished round, or null. Grants that each keep their own signature cannot
 * overlap, and if they add up to the size they leave no hole. */
static inline const char *fault_in(Crowd_host_value crowd, bool is_greedy, bool is_all_granted) {
    lodge_stack_usage usage;
    size_t granted = 0, wanted = 0;
    if (lodge_stack_measure(&usage, crowd.stack).code != LODGE_OK)
        return "the stack cannot be measured";
    lodge_for_each_id (taker, lodge_ids(crowd.grants)) {
        const Slots_range grant = lodge_at(crowd.grants, taker);
        const size_t appetite = appetite_of(taker.index, is_greedy);
        wanted += appetite;
        granted += grant.count;
        if (grant.count != (lodge_is_null(grant.first) ? 0 : appetite))
            return "a grant is not of the size asked for";
        if (grant.count && (size_t)grant.first.index + grant.count > usage.size)
            return "a grant is out of bounds";
        lodge_for_each_id (slot, grant)
            if (lodge_at(crowd.stack.items, slot) != taker.index)
                return "two grants overlap";
    }
    if (usage.size != granted || usage.size > usage.capacity ||
        lodge_stack_taken(crowd.stack).count != granted)
        return "the size is not the sum of the grants";
    if (usage.needed != wanted)
        return "the needed capacity is not the sum of the takes";
    if (!is_greedy && usage.size + 7 <= usage.capacity && usage.overflowed)
        return "a take that fitted was refused";
    return usage.overflowed == is_all_granted || (granted == wanted) != is_all_granted
               ? "the overflow is misreported"
               : NULL;
}

#endif
