/** @file
 * Taking views, and reading through them. A view borrows: it is valid until its owner is freed,
 * sealed or reopened, or its collection grows or is resized.
 *
 * Nothing here blocks, and every macro evaluates each argument once. The wrong kind of view or id
 * is a compile error. A checked build stops at an expired view, or an id or range out of bounds; a
 * release build does not look. ldg/span.h has what can be done with a span. */
#ifndef LODGE_COLLECTION_VIEW_H
#define LODGE_COLLECTION_VIEW_H

#include "detail/family.h"
#include "detail/untyped.h"
#include "id.h"
#include "record.h"

/** Gives the const view of a sealed group, a mirror, a host value or a host reference. It may be a
 * whole group or one member. Take it on the host, and pass it to a kernel by value:
 *
 *     kernel<<<blocks, threads, 0, cuda_stream>>>(lodge_view(mirror));
 *
 * A checked build stops if the owner is freed, or is a stale mirror. */
#define lodge_view(source)                                                                    \
    (LODGE_REQUIRE_(lodge_has_tag(source, LODGE_HOST | LODGE_SEALED | LODGE_CONST_REFERENCE), \
                    "kernels may write this state: its const view is lodge_frozen_view"),     \
     LODGE_CONVERT_(view_, source))

/** Gives the writable view of a host value or of state, or of a member of one. Take it on the host,
 * as with `lodge_view`. */
#define lodge_reference(source)                                           \
    (LODGE_REQUIRE_(lodge_has_tag(source, LODGE_VALUE | LODGE_REFERENCE), \
                    "sealed data and const views have no writable view"), \
     LODGE_CONVERT_(reference_, source))

/** Gives the const view of state, for kernels that run while nothing writes it.
 *
 * The rule: from the start to the end of any kernel that reads this view, nothing may write the
 * state: not that kernel, not a kernel or copy on another stream, and not the kernel before it in
 * an overlapped (programmatic) dependent launch. Writes by work that has finished are seen. Nothing
 * checks this. */
#define lodge_frozen_view(state)                                         \
    (LODGE_REQUIRE_(lodge_has_tag(state, LODGE_VALUE | LODGE_REFERENCE), \
                    "only writable state is frozen: use lodge_view"),    \
     LODGE_CONVERT_(view_, state))

/** Points `*view` at `count` items of the caller's, in the view's space. A const device view takes
 * a pointer to const, under the rule of `lodge_frozen_view`.
 *
 * It gives a status, and fails if the count is too large for the key, or if the items are null or
 * not aligned for their loads. */
#define lodge_adopt(view, items, count)                                                            \
    LODGE_GIVES_STATUS(                                                                            \
        LODGE_REQUIRE_(!LODGE_IS_OWNER_(*(view)), "only a view can adopt memory"),                 \
        LODGE_REQUIRE_(LODGE_SAME_TYPE_(&*(items), (view)->item_) ||                               \
                           (lodge_has_tag(*(view), LODGE_HOST) &&                                  \
                            LODGE_SAME_TYPE_(&*(items), (view)->family_->item)),                   \
                       "adopt needs a pointer to the view's element, const if the view is const"), \
        lodge_extent_adopt_((view)->extent_, items, count, LODGE_ITEM_SIZE_(*(view)),              \
                            sizeof((view)->family_->id)))

/** Gives the range of every item in a collection's view or owner. */
#define lodge_ids(collection)                     \
    LODGE_MAKE_(LODGE_RANGE_OF_(collection), {0}, \
                (__typeof__((collection).family_->id.index))lodge_size(collection))

/** Gives the view behind a handle from `lodge_handle`, in device code. */
#define lodge_through(handle) LODGE_IN_PLACE_(handle)

#ifdef __cplusplus

/** Gives the item with the id `key`, from a view or from a collection of a host owner. It can be
 * assigned to if the view is writable. A const device view gives a copy, so a reference into that
 * dies with the statement. */
#define lodge_at(view, key) (LODGE_TAKES_ID_(view, key), (view)[key])

/** As `lodge_at`, for one member of the item. A const device view loads no more than that. */
#define lodge_at_member(view, key, member) \
    (LODGE_TAKES_ID_(view, key), LODGE_MEMBER_AT_(view, LODGE_AS_ID_(key).index, member))

/** Gives a pointer to const, to the item where it lies. It is valid as long as the view, and is
 * read with plain loads. */
#define lodge_pointer_to(view, key) \
    (LODGE_TAKES_ID_(view, key),    \
     ::lodge::detail::lasting(::lodge::detail::late(view).address_(LODGE_AS_ID_(key).index)))

/** Gives the span of the range `items`, from a view or from a collection of a host owner. */
#define lodge_slice(view, items) (LODGE_TAKES_RANGE_(view, items), (view)[items])

/** Gives the span of every item, from a view or from a collection of a host owner. */
#define lodge_all(view) ((view).all())
#else /* the same for C */
#define LODGE_ADDRESS_AT_(view, key)                     \
    (LODGE_TAKES_ID_(view, key), LODGE_HAS_ITEMS_(view), \
     lodge_extent_item_(LODGE_EXTENT_OF_(view), (key).index, LODGE_ITEM_SIZE_(view), LODGE_HERE))
#define lodge_at(view, key) LODGE_READ_(view, LODGE_ADDRESS_AT_(view, key))
#define lodge_at_member(view, key, member) \
    (LODGE_POINTER_IN_(view, LODGE_ADDRESS_AT_(view, key))->member)
#define lodge_pointer_to(view, key) \
    ((const __typeof__(*(view).item_) *)LODGE_POINTER_IN_(view, LODGE_ADDRESS_AT_(view, key)))
#define lodge_slice(view, items)                                                                 \
    (LODGE_TAKES_RANGE_(view, items),                                                            \
     LODGE_SPAN_FROM_(view, lodge_extent_slice_(LODGE_EXTENT_OF_(view), LODGE_BOUNDS_OF_(items), \
                                                LODGE_ITEM_SIZE_(view), LODGE_HERE)))
#define lodge_all(view) LODGE_SPAN_FROM_(view, *LODGE_EXTENT_OF_(view))
#define LODGE_SPAN_FROM_(view, extent) \
    (LODGE_HAS_ITEMS_(view), (__typeof__(*(view).span_)){.extent_ = {extent}})
#endif

#endif
