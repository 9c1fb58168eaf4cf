/* How a stack counts.
 *
 * Every take adds its count to one 64-bit demand, and is granted if it ends within the capacity.
 * Nothing is given back, so grants cannot overlap, all takes after a refusal are refused too, and
 * the demand is the capacity that would have been enough. Exactly one take straddles the capacity:
 * it notes where the grants end. */
#ifndef LODGE_STACK_DETAIL_COUNTER_H
#define LODGE_STACK_DETAIL_COUNTER_H

#include <lodge/collection/plugin.h>
#include <lodge/lodge.h>

LODGE_COLLECTION(lodge_stack_counts, uint64_t);

enum {
    LODGE_STACK_DEMAND_,
    LODGE_STACK_GRANTED_, /* meaningful only after an overflow */
    LODGE_STACK_COUNTS_
};

/* Set in the demand by an overflow. It is past any capacity, so takes go on failing even if the
 * stack is resized: a grant then would leave a hole where the refused ones lie. */
#define LODGE_STACK_OVERFLOWED_ ((uint64_t)1 << 63)

/* Demand past this is taken back at once. To reach the flag from here, 2^30 takes of the largest
 * count would have to be under way together. */
#define LODGE_STACK_MOST_DEMAND_ ((uint64_t)1 << 62)

/* More than any stack holds; larger counts are counted as this. */
#define LODGE_STACK_MOST_COUNT_ ((uint64_t)1 << 32)

#define LODGE_STACK_MEMBERS_(X, Items) X(Items, items) X(lodge_stack_counts, counts_)
#define LODGE_STACK_COUNT_(stack, which) \
    lodge_at((stack).counts_, lodge_id(lodge_stack_counts, which))

/* A refusal starts at the null id. Grants are disjoint, so no other memory needs ordering. */
LODGE_INLINE lodge_bounds lodge_stack_take_(uint64_t *counts, size_t capacity, size_t count) {
    const lodge_bounds nothing = {0, 0}, refused = {SIZE_MAX, 0};
    if (count == 0)
        return nothing;
    uint64_t *demand = counts + LODGE_STACK_DEMAND_;
    const uint64_t amount = count < LODGE_STACK_MOST_COUNT_ ? count : LODGE_STACK_MOST_COUNT_;
    const lodge_bounds wanted = {lodge_atomic_add_by_warp(demand, amount), amount};
    if (wanted.first + amount <= capacity)
        return wanted;

    if (wanted.first <= capacity) {
        counts[LODGE_STACK_GRANTED_] = wanted.first;
        lodge_atomic_add(demand, LODGE_STACK_OVERFLOWED_);
    } else if (wanted.first & LODGE_STACK_MOST_DEMAND_) {
        lodge_atomic_add(demand, 0 - amount);
    }
    return refused;
}

/* A stack that was made smaller has lost the grants past its end. */
LODGE_INLINE lodge_bounds lodge_stack_taken_(uint64_t demand, uint64_t granted, size_t capacity) {
    const uint64_t size = demand & LODGE_STACK_OVERFLOWED_ ? granted : demand;
    const lodge_bounds taken = {0, size < capacity ? size : capacity};
    return taken;
}

#endif
