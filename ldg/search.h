/** @file
 * Binary search over a sorted span, on the host or a device. Each macro gives an index from 0 to
 * the span's size, and evaluates its arguments once. It compares with `<`, and `value` is anything
 * that can be copied. */
#ifndef LODGE_LDG_SEARCH_H
#define LODGE_LDG_SEARCH_H

#include "span.h"

/** The index of the first item that is not less than `value`. */
#define lodge_lower_bound(span, value) LODGE_BOUND_(span, value, LODGE_PROBE_ < lodge_wanted_)

/** The index of the first item that is greater than `value`. */
#define lodge_upper_bound(span, value) LODGE_BOUND_(span, value, !(lodge_wanted_ < LODGE_PROBE_))

/** `lodge_lower_bound` by one member of the items, which alone is loaded. */
#define lodge_lower_bound_by(span, member, value) \
    LODGE_BOUND_(span, value, LODGE_PROBE_MEMBER_(member) < lodge_wanted_)

/** `lodge_upper_bound` by one member of the items, which alone is loaded. */
#define lodge_upper_bound_by(span, member, value) \
    LODGE_BOUND_(span, value, !(lodge_wanted_ < LODGE_PROBE_MEMBER_(member)))

#define LODGE_PROBE_ lodge_nth(lodge_sorted_, lodge_start_ + lodge_middle_)
#define LODGE_PROBE_MEMBER_(member) \
    lodge_nth_member(lodge_sorted_, lodge_start_ + lodge_middle_, member)

/* A statement expression, because a member's name cannot be passed to a function. It narrows the
 * span in 64 bits only until 32 will do, which on a GPU halves the instructions of a step. The
 * comma makes a bit-field an ordinary value. */
#define LODGE_BOUND_(span, value, lies_before)                                                     \
    LODGE_BLOCK_(LODGE_LET_ lodge_wanted_ = ((void)0, (value)); LODGE_LET_ lodge_sorted_ = (span); \
                 size_t lodge_start_ = 0; LODGE_BISECT_(size_t, lodge_size(lodge_sorted_),         \
                                                        INT32_MAX, lies_before, lodge_wide_)       \
                     LODGE_BISECT_(uint32_t, lodge_wide_high_ - lodge_wide_low_, 0, lies_before,   \
                                   lodge_narrow_) LODGE_GIVE_ lodge_start_;)
#define LODGE_BISECT_(Index, count, count_left, lies_before, prefix)    \
    Index prefix##low_ = 0, prefix##high_ = (Index)(count);             \
    while (prefix##high_ - prefix##low_ > (count_left)) {               \
        const Index lodge_middle_ = (prefix##low_ + prefix##high_) / 2; \
        if (lies_before)                                                \
            prefix##low_ = lodge_middle_ + 1;                           \
        else                                                            \
            prefix##high_ = lodge_middle_;                              \
    }                                                                   \
    lodge_start_ += prefix##low_;

#endif
