/* The types of a collection, and what they have in common with a group's.
 *
 * A declaration's eight types, one for each pair of tags, are its family. C cannot attach anything
 * to a type, so each begins with a union whose first member holds the data. The others are never
 * read: they carry types and tags for the macros to check.
 *
 *     tags_        its ownership and space
 *     family_      what the eight share; two types are related if this is the same
 *     view_        the const view in its space
 *     reference_   the writable view in its space
 *
 * A word that is passed on to be pasted starts with an underscore, as in `_host`, so that it is
 * never one of the user's macros. */
#ifndef LODGE_COLLECTION_DETAIL_FAMILY_H
#define LODGE_COLLECTION_DETAIL_FAMILY_H

#include "../store.h"
#include "outline.h"

#include <lodge/ldg/span.h>

/* Calls `EACH(Name, suffix, space, tags, constness, role, ...)` for the eight pairs of tags. */
#define LODGE_EACH_PAIR_(EACH, Name, ...)                                                        \
    EACH(Name, _host_const_reference, _host, LODGE_HOST | LODGE_CONST_REFERENCE, _const, _view,  \
         __VA_ARGS__)                                                                            \
    EACH(Name, _device_const_reference, _device, LODGE_DEVICE | LODGE_CONST_REFERENCE, _const,   \
         _view, __VA_ARGS__)                                                                     \
    EACH(Name, _host_reference, _host, LODGE_HOST | LODGE_REFERENCE, , _view, __VA_ARGS__)       \
    EACH(Name, _device_reference, _device, LODGE_DEVICE | LODGE_REFERENCE, , _view, __VA_ARGS__) \
    EACH(Name, _host_value, _host, LODGE_HOST | LODGE_VALUE, , _owner, __VA_ARGS__)              \
    EACH(Name, _device_value, _device, LODGE_DEVICE | LODGE_VALUE, , _owner, __VA_ARGS__)        \
    EACH(Name, _sealed, _host, LODGE_HOST | LODGE_SEALED, _const, _owner, __VA_ARGS__)           \
    EACH(Name, _mirror, _device, LODGE_DEVICE | LODGE_SEALED, _const, _owner, __VA_ARGS__)

#define LODGE_PRIVATE_QUALIFIER
#define LODGE_PRIVATE_QUALIFIER_const const
#define LODGE_PRIVATE_EXTENT_IN_view lodge_extent extent_[1]
#define LODGE_PRIVATE_EXTENT_IN_owner lodge_extent *extent_

/* `keyword` is `struct`, which lets a type be named before it is declared, or else empty. */
#define LODGE_KINSHIP_(keyword, Name, space, tags) \
    char(*tags_)[tags];                            \
    struct Name##_family *family_;                 \
    keyword Name##space##_const_reference *view_;  \
    keyword Name##space##_reference *reference_;

#if LODGE_NATIVE_IS_DEVICE
#define LODGE_NATIVE_TYPES_(Name, kind) LODGE_NATIVE_TYPES_IN_(Name, _device, kind)
#else
#define LODGE_NATIVE_TYPES_(Name, kind) LODGE_NATIVE_TYPES_IN_(Name, _host, kind)
#endif
#define LODGE_NATIVE_TYPES_IN_(Name, space, kind)  \
    typedef Name##space##kind Name##_native##kind; \
    typedef Name##space##_const##kind Name##_native_const##kind;

/* The outline of a collection of `Type`. */
#define LODGE_COLLECTION_OUTLINE_(Name, Type, Key)                                 \
    LODGE_MAY_HAVE_OUTLINE_(Key##_id)                                              \
    LODGE_OUTLINE_WITH_PARTS_(Name, LODGE_KIND_COLLECTION, #Key, sizeof(Key##_id), \
                              LODGE_FIND_OUTLINE_(Key##_id),                       \
                              LODGE_ELEMENT_PART_(Type, #Name, 0, 1, 1))

/* Its types. The variable arguments are further members of its family. */
#define LODGE_COLLECTION_TYPES_(Name, Type, Key, ...)                              \
    typedef Type Name##_item;                                                      \
    struct Name##_family {                                                         \
        Key##_id id;                                                               \
        Key##_range range;                                                         \
        Name##_item *item;                                                         \
        __VA_ARGS__                                                                \
    };                                                                             \
    LODGE_SPAN_TYPES_(Name, _host, , LODGE_HOST | LODGE_REFERENCE)                 \
    LODGE_SPAN_TYPES_(Name, _host, _const, LODGE_HOST | LODGE_CONST_REFERENCE)     \
    LODGE_SPAN_TYPES_(Name, _device, , LODGE_DEVICE | LODGE_REFERENCE)             \
    LODGE_SPAN_TYPES_(Name, _device, _const, LODGE_DEVICE | LODGE_CONST_REFERENCE) \
    LODGE_EACH_PAIR_(LODGE_COLLECTION_TYPE_, Name, )                               \
    LODGE_NATIVE_TYPES_(Name, _reference)                                          \
    LODGE_NATIVE_TYPES_(Name, _span)                                               \
    LODGE_NATIVE_TYPES_(Name, _iterator)

/* What a family needs if it can be created and sized by itself, unlike a column. */
#define LODGE_STANDS_ALONE_(Name)      \
    Name##_sizes sizes;                \
    char (*takes_sizes)(Name##_sizes); \
    LODGE_FAMILY_OUTLINE_(Name)

#ifdef __cplusplus
#include "../view.hpp"

#define LODGE_SPAN_TYPES_(Name, space, constness, tags)                          \
    typedef ::lodge::span_of<Name##_family, tags> Name##space##constness##_span; \
    typedef ::lodge::iterator_of<Name##_family, tags> Name##space##constness##_iterator;
#define LODGE_COLLECTION_TYPE_(Name, suffix, space, tags, ...) \
    typedef ::lodge::collection<Name##_family, tags> Name##suffix;
#define LODGE_FAMILY_OUTLINE_(Name) LODGE_POINT_TO_OUTLINE_(outline_, Name)
#else
#define LODGE_SPAN_TYPES_(Name, space, constness, tags)                                       \
    LODGE_NAMED_SPAN_TYPES_(Name##space##constness##_span, Name##space##constness##_iterator, \
                            LODGE_PRIVATE_QUALIFIER##constness Name##_item, tags)
#define LODGE_NAMED_SPAN_TYPES_(Span, Iterator, Item, tags)        \
    typedef LODGE_ITERATOR_STRUCT_(Iterator, Item, tags) Iterator; \
    typedef LODGE_SPAN_STRUCT_(Span, Iterator, Item, tags) Span;
#define LODGE_COLLECTION_TYPE_(Name, suffix, space, tags, constness, role, ...) \
    typedef struct Name##suffix {                                               \
        union {                                                                 \
            LODGE_PRIVATE_EXTENT_IN##role;                                      \
            LODGE_PRIVATE_QUALIFIER##constness Name##_item *item_;              \
            Name##space##constness##_iterator *iterator_;                       \
            Name##space##constness##_span *span_;                               \
            LODGE_KINSHIP_(struct, Name, space, tags)                           \
        };                                                                      \
    } Name##suffix;
#define LODGE_FAMILY_OUTLINE_(Name)
#endif

#endif
