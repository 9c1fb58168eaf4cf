/* What the typed macros ask of their arguments at compile time. None evaluates them. */
#ifndef LODGE_COLLECTION_DETAIL_CHECKS_H
#define LODGE_COLLECTION_DETAIL_CHECKS_H

#include <lodge/ldg/compiler.h>

#define LODGE_IS_OWNER_(object) lodge_has_tag(object, LODGE_VALUE | LODGE_SEALED)
#define LODGE_RELATIVES_(left, right) LODGE_SAME_TYPE_((left).family_, (right).family_)
#define LODGE_PAIRS_(left, left_tags, right, right_tags, message)                              \
    LODGE_REQUIRE_(LODGE_RELATIVES_(left, right) && lodge_tags(left) == (size_t)(left_tags) && \
                       lodge_tags(right) == (size_t)(right_tags),                              \
                   message)
#define LODGE_MIRRORS_(mirror, sealed)                                                   \
    LODGE_PAIRS_(mirror, LODGE_DEVICE | LODGE_SEALED, sealed, LODGE_HOST | LODGE_SEALED, \
                 "this needs a _mirror and the same group's _sealed")

#define LODGE_BUILDS_(value)                                                \
    LODGE_REQUIRE_(lodge_tags(value) == (size_t)(LODGE_HOST | LODGE_VALUE), \
                   "only a _host_value can be built")
#define LODGE_RESIZES_(value) \
    LODGE_REQUIRE_(lodge_has_tag(value, LODGE_VALUE), "only a value can be resized")
#define LODGE_HAS_ITEMS_(view)                                                \
    LODGE_REQUIRE_(lodge_has_tag(view, LODGE_HOST) || !LODGE_IS_OWNER_(view), \
                   "a device owner's items are reached through a view")

#ifdef __cplusplus
#include "../traits.hpp"
#define LODGE_AS_ID_(key) ::lodge::detail::as_id(key, 0)
#else
#define LODGE_AS_ID_(key) (key)
#endif

#define LODGE_TAKES_ID_(view, key)                                          \
    LODGE_REQUIRE_(LODGE_SAME_TYPE_((view).family_->id, LODGE_AS_ID_(key)), \
                   "this is not the collection's id")
#define LODGE_TAKES_RANGE_(view, items)                            \
    LODGE_REQUIRE_(LODGE_SAME_TYPE_((view).family_->range, items), \
                   "this is not the collection's range")
#define LODGE_TAKES_ITEMS_(collection, items)                       \
    LODGE_REQUIRE_(LODGE_SAME_TYPE_(*(items), *(collection).item_), \
                   "these items are not the collection's element type")

#endif
