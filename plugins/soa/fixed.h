/** @file
 * A structure of arrays with a compile-time stride: a plain struct, which can be embedded in
 * another, put in shared memory, or be the element of a collection.
 *
 *     LODGE_FIXED_SOA(TrackBlock, Tracks, TRACK_FIELDS, 32);
 *
 *     block.energy[i] = 1;
 *     lodge_fixed_at(block.covariance, i, 2, 3) = 0;
 */
#ifndef LODGE_SOA_FIXED_H
#define LODGE_SOA_FIXED_H

#include "detail/fixed.h"
#include "soa.h"

/** Declares the struct `Name`, which holds `stride` rows of the `LODGE_SOA` `Soa` and is aligned to
 * 128 bytes. The stride must be a power of two that makes every plane a multiple of 128 bytes. */
#define LODGE_FIXED_SOA(Name, Soa, FIELDS, stride)                                             \
    static_assert((stride) > 0 && ((stride) & ((stride)-1)) == 0,                              \
                  #Name ": the stride must be a power of two");                                \
    LODGE_EACH_FIELD(FIELDS, LODGE_SOA_CHECK_, Soa##_row)                                      \
    LODGE_EACH_FIELD(FIELDS, LODGE_FIXED_CHECK_, Name, stride)                                 \
    typedef struct __attribute__((__aligned__(LODGE_BLOCK_ALIGNMENT))) Name {                  \
        LODGE_EACH_FIELD(FIELDS, LODGE_FIXED_MEMBER_, stride)                                  \
    } Name;                                                                                    \
    typedef Soa##_sealed Name##_soa_;                                                          \
    LODGE_INLINE lodge_refusal Name##_over_(void *lodge_view_, const Name *lodge_block_,       \
                                            bool lodge_for_ldg_) {                             \
        const lodge_refusal lodge_refusal_ = lodge_fixed_admit_(lodge_block_, lodge_for_ldg_); \
        if (lodge_refusal_ != LODGE_ACCEPTED)                                                  \
            return lodge_refusal_;                                                             \
        LODGE_EACH_FIELD(FIELDS, LODGE_FIXED_POINT_, Soa, stride)                              \
        return LODGE_ACCEPTED;                                                                 \
    }                                                                                          \
    LODGE_DESCRIBE_RECORD(Name, LODGE_EACH_FIELD(FIELDS, LODGE_FIXED_PART_, Name, stride))

/** Element (row, column) of item `index` of an array field. A vector has one column. It is
 * assignable, and not checked. */
#define lodge_fixed_at(matrix, index, row, column) ((matrix)[column][row][index])

/** Points `*view`, a view of the `Soa`, at a fixed `Name` in the view's space, so that everything
 * in soa.h works on it. The view borrows `*block`. Returns a `lodge_refusal`, and leaves a refused
 * view unchanged. A const device view needs global memory, under the rule of `lodge_frozen_view`.
 */
#define lodge_fixed_view(Name, view, block)                                            \
    (LODGE_REQUIRE(LODGE_SAME_TYPE((view)->family_, ((Name##_soa_ *)0)->family_) &&    \
                       !LODGE_IS_OWNER(*(view)),                                       \
                   "this is not a view of the columns that " #Name " holds"),          \
     LODGE_REQUIRE(LODGE_SAME_TYPE(&*(block), (Name *)0)                               \
                       ? !LODGE_FIXED_IS_LDG_(view)                                    \
                       : LODGE_SAME_TYPE(&*(block), (const Name *)0) &&                \
                             lodge_has_tag(*(view), LODGE_CONST_REFERENCE),            \
                   "this needs a pointer to a " #Name ", const if the view is const"), \
     Name##_over_(view, block, LODGE_FIXED_IS_LDG_(view)))

#endif
