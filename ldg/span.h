/** @file
 * Loads, spans and iterators, in one spelling for C, C++ and device code.
 *
 *     LODGE_LDG_SPAN(Floats, const float);
 *
 *     Floats floats;
 *     if (lodge_span_over(&floats, pointer_to_const, count) == LODGE_ACCEPTED)
 *         lodge_for_each (at, floats)
 *             sum += lodge_get(at);
 *
 * Spans and iterators borrow: they are valid while their items are. Nothing here allocates or
 * blocks, and every macro evaluates each argument once. A collection's view stands for the span of
 * all its items. A checked build stops at an expired span, or an index or range out of bounds; it
 * does not check an iterator once that has been taken. */
#ifndef LODGE_LDG_SPAN_H
#define LODGE_LDG_SPAN_H

#include "extent.h"

/** The number of items in a span, a view or an owner. */
#define lodge_size(span) ((size_t)(span).extent_->size)
/* Above, `extent_` is an array of one in a view and a pointer in an owner: `->` reaches both. */

#define LODGE_ITEM_SIZE_(span) sizeof(*(span).item_)

/** Points the ldg span `*span` at the caller's items, through a pointer to const, and returns a
 * `lodge_refusal`. It checks in every build, and a refused span is unchanged. */
#define lodge_span_over(span, items, count)                                           \
    (LODGE_REQUIRE_(LODGE_SAME_TYPE_(&*(items), (span)->item_),                       \
                    "an ldg span needs a pointer to const elements of its own type"), \
     lodge_extent_over_((span)->extent_, items, count, LODGE_ITEM_SIZE_(*(span))))

/** Compares two iterators of one type, with any of `==`, `!=`, `<`, `<=`, `>` and `>=`. */
#define lodge_compare(left, comparison, right) \
    (LODGE_RELATED_(left, right), (left).address_ comparison(right).address_)

/** The items from the iterator `start` to `end`, as a `ptrdiff_t`. */
#define lodge_distance(start, end) (LODGE_RELATED_(start, end), (end).address_ - (start).address_)
#define LODGE_RELATED_(left, right) \
    LODGE_REQUIRE_(LODGE_SAME_TYPE_(left, right), "these iterators are unrelated")

/** Begins a loop that declares the iterator `name`, and walks it over `span`. */
#define lodge_for_each(name, span) \
    LODGE_WALK_(name, span, lodge_span_of_##name##_, lodge_once_for_##name##_)
/* The outer loop runs once. It holds the span, so that that is evaluated once and `break` works. */
#define LODGE_WALK_(name, span, held, once)                                \
    for (__typeof__(span) held = (span), *once = &held; once; once = NULL) \
        for (LODGE_ITERATOR_OF_(held) name = lodge_begin(held);            \
             (name).address_ != lodge_end(held).address_; ++(name).address_)

#ifdef __cplusplus
#include "detail/member.hpp"
#include "span.hpp"

/** Declares `Name`, an ldg span of `Type`, which must be const, and `Name_iterator`. */
#define LODGE_LDG_SPAN(Name, Type)                                                      \
    static_assert(sizeof(::lodge::ldg_span<Type>) != 0, "instantiated for its checks"); \
    typedef ::lodge::span<Type, ::lodge::ldg_access<LODGE_HOST | LODGE_DEVICE>,         \
                          struct Name##_brand_>                                         \
        Name;                                                                           \
    typedef Name::iterator Name##_iterator

#define LODGE_ITERATOR_OF_(span) decltype((span).end())

/** The address of the first item of a span, a view or an owner. Loads through it are plain. */
#define lodge_data(span) ::lodge::detail::data_in(span)

/** Loads `*pointer`, which is const: on a GPU read-only, and as wide as the address allows. Nothing
 * may write it while the kernel runs. */
#define lodge_ldg(pointer) ::lodge::ldg(pointer)

/** Item number `index`. It is assignable if the span is writable. */
#define lodge_nth(span, index) (::lodge::detail::late(span)[index])

/** One member of item number `index`, such as `box.low[axis]`, without loading the rest. */
#define lodge_nth_member(span, index, member) LODGE_MEMBER_AT_(span, index, member)
#define LODGE_MEMBER_AT_(span, index, member)                                          \
    (::lodge::detail::member_at((char(*)[__alignof__((span).item_->member)]) nullptr,  \
                                (decltype(::lodge::detail::access_in(span)) *)nullptr, \
                                ::lodge::detail::late(span).address_(index),           \
                                (decltype(&(span).item_->member))nullptr,              \
                                LODGE_OFFSET_OF_(__typeof__(*(span).item_), member)))

/** The first item of a span that is not empty. */
#define lodge_front(span) ((span).all().front())

/** The last item of a span that is not empty. */
#define lodge_back(span) ((span).all().back())

/** The span of `count` items from number `first` on, of the same type. */
#define lodge_subspan(span, first, count) (::lodge::detail::late(span).subspan(first, count))

/** An iterator at the first item. */
#define lodge_begin(span) ((span).begin())

/** An iterator just past the last item. */
#define lodge_end(span) ((span).end())

/** The item that an iterator is at. It is assignable if the span is writable. */
#define lodge_get(iterator) (*(iterator))
/* Spelled out, since Clang gives its reason for refusing a call, but not an operator. */
#define LODGE_IN_PLACE_(iterator) ((iterator).operator*())

/** A copy of the iterator, moved by `offset` items, which may be negative. */
#define lodge_advance(iterator, offset) ((iterator) + (offset))

#else

#define LODGE_LDG_SPAN(Name, Type)                                                          \
    static_assert(LODGE_IS_ELEMENT(Type), #Type " " LODGE_ELEMENT_RULE_);                   \
    static_assert(LODGE_IS_CONST_(Type), "an ldg span needs const elements");               \
    typedef LODGE_ITERATOR_STRUCT_(Name##_iterator, Type, LODGE_ANYWHERE_) Name##_iterator; \
    typedef LODGE_SPAN_STRUCT_(Name, Name##_iterator, Type, LODGE_ANYWHERE_) Name
#define LODGE_ANYWHERE_ (LODGE_HOST | LODGE_DEVICE | LODGE_CONST_REFERENCE)
#define LODGE_IS_CONST_(Type) \
    __builtin_types_compatible_p(__typeof__(Type) *, const __typeof__(Type) *)

/* Only the first member of each union is ever read. The others carry types for `__typeof__` and
 * `sizeof`, which is how one macro serves every span with no list of the user's types. */
#define LODGE_ITERATOR_STRUCT_(Name, Item, tags) \
    struct Name {                                \
        union {                                  \
            Item *address_;                      \
            char (*tags_)[tags];                 \
        };                                       \
    }
#define LODGE_SPAN_STRUCT_(Name, Iterator, Item, tags) \
    struct Name {                                      \
        union {                                        \
            lodge_extent extent_[1];                   \
            Item *item_;                               \
            char (*tags_)[tags];                       \
            struct Name *span_;                        \
            Iterator *iterator_;                       \
        };                                             \
    }

#define LODGE_READABLE_(object)                                                 \
    LODGE_REQUIRE_(LODGE_NATIVE_IS_DEVICE || lodge_has_tag(object, LODGE_HOST), \
                   "device memory cannot be read in host code")
#define LODGE_POINTER_IN_(span, address) \
    (LODGE_READABLE_(span), (__typeof__((span).item_))(address))
#define LODGE_READ_(span, address) LODGE_LOAD_(span, (span).item_, LODGE_POINTER_IN_(span, address))

/* The item at `pointer`, as `object` reads it. `typed` has the pointer's type, and is shorter. In a
 * target region a read-only load gives a copy, which a comma keeps from being an lvalue. */
#if LODGE_OPENMP_TARGET
#define LODGE_LOAD_(object, typed, pointer)                                                  \
    __builtin_choose_expr(                                                                   \
        lodge_has_tag(object, LODGE_DEVICE) && lodge_has_tag(object, LODGE_CONST_REFERENCE), \
        LODGE_LOAD_COPY_(__typeof__((void)0, *(typed)), pointer, sizeof *(typed)), *(pointer))
#define LODGE_LOAD_COPY_(Item, pointer, alignment) \
    ((void)0,                                      \
     *(Item *)lodge_load_words_(&(Item){0}, pointer, sizeof(Item), LODGE_LOAD_WIDTH(alignment)))
#define LODGE_LOAD_ALONE_(pointer) \
    LODGE_LOAD_COPY_(__typeof__((void)0, *(pointer)), pointer, __alignof__(*(pointer)))
#else
#define LODGE_LOAD_(object, typed, pointer) (*(pointer))
#define LODGE_LOAD_ALONE_(pointer) *(pointer)
#endif
#define LODGE_ITERATOR_OF_(span) __typeof__(*(span).iterator_)

#define lodge_ldg(pointer)                                                                       \
    (LODGE_REQUIRE_(LODGE_IS_CONST_(*(pointer)), "an ldg load needs a pointer to const"),        \
     LODGE_REQUIRE_(LODGE_IS_ELEMENT(__typeof__(*(pointer))), "this type " LODGE_ELEMENT_RULE_), \
     LODGE_LOAD_ALONE_(pointer))
#define lodge_data(span) ((__typeof__((span).item_))(span).extent_->data)
#define LODGE_NTH_ADDRESS_(span, index) \
    lodge_extent_item_((span).extent_, index, LODGE_ITEM_SIZE_(span), LODGE_HERE)
#define lodge_nth(span, index) LODGE_READ_(span, LODGE_NTH_ADDRESS_(span, index))
#define lodge_nth_member(span, index, member) \
    (LODGE_POINTER_IN_(span, LODGE_NTH_ADDRESS_(span, index))->member)
#define lodge_front(span) lodge_nth(span, 0)
#define lodge_back(span) \
    LODGE_READ_(span, lodge_extent_last_((span).extent_, LODGE_ITEM_SIZE_(span), LODGE_HERE))
#define lodge_subspan(span, first, count)                                             \
    ((__typeof__(*(span).span_)){                                                     \
        .extent_ = {lodge_extent_slice_((span).extent_, (lodge_bounds){first, count}, \
                                        LODGE_ITEM_SIZE_(span), LODGE_HERE)}})
#define lodge_begin(span) \
    ((LODGE_ITERATOR_OF_(span)){.address_ = lodge_extent_begin_((span).extent_, LODGE_HERE)})
#define lodge_end(span)                     \
    ((LODGE_ITERATOR_OF_(span)){.address_ = \
                                    lodge_extent_end_((span).extent_, LODGE_ITEM_SIZE_(span))})
#define lodge_get(iterator) LODGE_LOAD_(iterator, (iterator).address_, LODGE_POINTER_OF_(iterator))
#define LODGE_IN_PLACE_(iterator) (*LODGE_POINTER_OF_(iterator))
#define LODGE_POINTER_OF_(iterator) (LODGE_READABLE_(iterator), (iterator).address_)
#define lodge_advance(iterator, offset) \
    ((__typeof__(iterator)){.address_ = (iterator).address_ + (offset)})

#endif
#endif
