/* The struct types behind declare.h. Nothing here is needed to use Lodge; plugins that declare
 * types of their own build on it.
 *
 * Each type begins with a union whose first member holds the data. The others are never read:
 * they carry types and tags for the macros to check.
 *
 *     tags_        its ownership and space
 *     family_      what its eight types share; two types are related if this is the same
 *     view_        the const view in its space
 *     reference_   the writable view in its space */
#ifndef LODGE_COLLECTION_GENERATE_H
#define LODGE_COLLECTION_GENERATE_H

#include "id.h"
#include "record.h"
#include "store.h"

#include <lodge/ldg/span.h>

/* Calls `EACH(Name, suffix, space, tags, constness, role, ...)` for the eight pairs of tags. */
#define LODGE_EACH_PAIR_(EACH, Name, ...)                                                      \
    EACH(Name, host_const_reference, host, LODGE_HOST | LODGE_CONST_REFERENCE, const_, VIEW_,  \
         __VA_ARGS__)                                                                          \
    EACH(Name, device_const_reference, device, LODGE_DEVICE | LODGE_CONST_REFERENCE, const_,   \
         VIEW_, __VA_ARGS__)                                                                   \
    EACH(Name, host_reference, host, LODGE_HOST | LODGE_REFERENCE, , VIEW_, __VA_ARGS__)       \
    EACH(Name, device_reference, device, LODGE_DEVICE | LODGE_REFERENCE, , VIEW_, __VA_ARGS__) \
    EACH(Name, host_value, host, LODGE_HOST | LODGE_VALUE, , OWNER_, __VA_ARGS__)              \
    EACH(Name, device_value, device, LODGE_DEVICE | LODGE_VALUE, , OWNER_, __VA_ARGS__)        \
    EACH(Name, sealed, host, LODGE_HOST | LODGE_SEALED, const_, OWNER_, __VA_ARGS__)           \
    EACH(Name, mirror, device, LODGE_DEVICE | LODGE_SEALED, const_, OWNER_, __VA_ARGS__)

#if LODGE_NATIVE_IS_DEVICE
#define LODGE_NATIVE_TYPES_(Name, kind) LODGE_NATIVE_TYPES_IN_(Name, device, kind)
#else
#define LODGE_NATIVE_TYPES_(Name, kind) LODGE_NATIVE_TYPES_IN_(Name, host, kind)
#endif
#define LODGE_NATIVE_TYPES_IN_(Name, space, kind)         \
    typedef Name##_##space##_##kind Name##_native_##kind; \
    typedef Name##_##space##_const_##kind Name##_native_const_##kind;

#define LODGE_KINSHIP_(Name, space, tags)           \
    char(*tags_)[tags];                             \
    struct Name##_family *family_;                  \
    struct Name##_##space##_const_reference *view_; \
    struct Name##_##space##_reference *reference_;

/* ---- Collections ---- */

#define LODGE_COLLECTION_TYPES_(Name, Key) \
    struct Name##_family {                 \
        Key##_id id;                       \
        Key##_range range;                 \
        Name##_item *item;                 \
        Name##_sizes sizes;                \
        char (*takes_sizes)(Name##_sizes); \
        char (*takes_item)(Name##_item);   \
    };                                     \
    LODGE_TYPES_OF_FAMILY_(Name)           \
    LODGE_OWNERS_OF_(Name)
#define LODGE_TYPES_OF_FAMILY_(Name)                                              \
    LODGE_SPAN_TYPES_(Name, host, , LODGE_HOST | LODGE_REFERENCE)                 \
    LODGE_SPAN_TYPES_(Name, host, const_, LODGE_HOST | LODGE_CONST_REFERENCE)     \
    LODGE_SPAN_TYPES_(Name, device, , LODGE_DEVICE | LODGE_REFERENCE)             \
    LODGE_SPAN_TYPES_(Name, device, const_, LODGE_DEVICE | LODGE_CONST_REFERENCE) \
    LODGE_EACH_PAIR_(LODGE_COLLECTION_TYPE_, Name, )

#ifdef __cplusplus
#include "view.hpp"

#define LODGE_SPAN_TYPES_(Name, space, constness, tags)                               \
    typedef ::lodge::span_of<Name##_family, tags> Name##_##space##_##constness##span; \
    typedef ::lodge::iterator_of<Name##_family, tags> Name##_##space##_##constness##iterator;
#define LODGE_COLLECTION_TYPE_(Name, suffix, space, tags, ...) \
    typedef ::lodge::collection<Name##_family, tags> Name##_##suffix;
#define LODGE_HANDLE_TYPE_(Name, View) typedef ::lodge::handle<View> Name;

/* Lets a template go from any type of a family to its owners and its declaration. */
#define LODGE_OWNERS_OF_(Name)                                                                \
    LODGE_IN_HEADER_ lodge_field Name##_describe_(lodge_arena *scratch);                      \
    LODGE_IN_HEADER_ auto lodge_owners_of_(Name##_family *) {                                 \
        return ::lodge::detail::owners<Name##_host_value, Name##_device_value, Name##_sealed, \
                                       Name##_mirror, Name##_describe_>{};                    \
    }
#else
#define LODGE_OWNERS_OF_(Name)

#define LODGE_SPAN_TYPES_(Name, space, constness, tags)             \
    LODGE_NAMED_SPAN_TYPES_(Name##_##space##_##constness##span,     \
                            Name##_##space##_##constness##iterator, \
                            LODGE_QUALIFIER_##constness Name##_item, tags)
#define LODGE_NAMED_SPAN_TYPES_(Span, Iterator, Item, tags)        \
    typedef LODGE_ITERATOR_STRUCT_(Iterator, Item, tags) Iterator; \
    typedef LODGE_SPAN_STRUCT_(Span, Iterator, Item, tags) Span;
#define LODGE_COLLECTION_TYPE_(Name, suffix, space, tags, constness, role, ...) \
    typedef struct Name##_##suffix {                                            \
        union {                                                                 \
            LODGE_EXTENT_IN_##role;                                             \
            LODGE_QUALIFIER_##constness Name##_item *item_;                     \
            Name##_##space##_##constness##iterator *iterator_;                  \
            Name##_##space##_##constness##span *span_;                          \
            LODGE_KINSHIP_(Name, space, tags)                                   \
        };                                                                      \
    } Name##_##suffix;
#define LODGE_HANDLE_TYPE_(Name, View) \
    typedef LODGE_ITERATOR_STRUCT_(Name, const View, LODGE_DEVICE) Name;
#endif

#define LODGE_QUALIFIER_
#define LODGE_QUALIFIER_const_ const
#define LODGE_EXTENT_IN_VIEW_ lodge_extent extent_[1]
#define LODGE_EXTENT_IN_OWNER_ lodge_extent *extent_

/* ---- Groups ---- */

/* `AS` is the prefix of nine macros that declare one member: one per suffix, and `sizes`. The
 * variable arguments are further members of the family.
 *
 * An owner is one pointer per entry of its schema, and `Name_sizes` one count per entry, in the
 * same order. That is what lets untyped functions fill and read them. */
#define LODGE_GROUP_TYPES_(Name, MEMBERS, AS, ...)                          \
    typedef struct Name##_sizes {                                           \
        size_t every;                                                       \
        MEMBERS(AS##sizes)                                                  \
    } Name##_sizes;                                                         \
    LODGE_EACH_PAIR_(LODGE_GROUP_TYPE_, Name, MEMBERS, AS)                  \
    LODGE_NATIVE_TYPES_(Name, reference)                                    \
    LODGE_HANDLE_TYPE_(Name##_mirror_handle, Name##_device_const_reference) \
    LODGE_HANDLE_TYPE_(Name##_state_handle, Name##_device_reference)        \
    struct Name##_family {                                                  \
        Name##_sizes sizes;                                                 \
        char (*takes_sizes)(Name##_sizes);                                  \
        Name##_mirror_handle mirror_handle;                                 \
        Name##_state_handle state_handle;                                   \
        __VA_ARGS__                                                         \
    };                                                                      \
    LODGE_OWNERS_OF_(Name)
#define LODGE_GROUP_TYPE_(Name, suffix, space, tags, constness, role, MEMBERS, AS) \
    typedef struct Name##_##suffix {                                               \
        union {                                                                    \
            LODGE_HEAD_OF_##role;                                                  \
            LODGE_KINSHIP_(Name, space, tags)                                      \
        };                                                                         \
        MEMBERS(AS##suffix)                                                        \
    } Name##_##suffix;
#define LODGE_HEAD_OF_VIEW_ void *unused_
#define LODGE_HEAD_OF_OWNER_ lodge_extent *extent_

/* The leading placeholder keeps the array from being empty in a group with no members. */
#define LODGE_DESCRIBE_GROUP_(Name, kind, ...)                                                   \
    LODGE_DESCRIBE_FUNCTION_(                                                                    \
        Name, typedef Name##_host_const_reference lodge_self_;                                   \
        const lodge_field lodge_fields_[] = {lodge_describe_type(scratch, kind, "", 0, NULL, 0), \
                                             __VA_ARGS__};                                       \
        return lodge_describe_type(scratch, kind, #Name, sizeof(lodge_self_), lodge_fields_ + 1, \
                                   sizeof lodge_fields_ / sizeof *lodge_fields_ - 1);)

/* LODGE_SCALAR puts its type in parentheses, which call the probe and so yield a comma. */
#define LODGE_IF_SCALAR_(Type, then, otherwise) \
    LODGE_CHOOSE_(LODGE_SCALAR_PROBE_ Type, then, otherwise)
#define LODGE_SCALAR_PROBE_(...) ,
#define LODGE_UNWRAP_(...) __VA_ARGS__
#define LODGE_NOTHING_(...)

#define LODGE_MEMBER_(Type, name, suffix, scalar) \
    LODGE_IF_SCALAR_(Type, LODGE_SCALAR_MEMBER_, LODGE_NAMED_MEMBER_)(Type, name, suffix, scalar)
#define LODGE_SCALAR_MEMBER_(Type, name, suffix, scalar) LODGE_UNWRAP_ Type scalar name;
#define LODGE_NAMED_MEMBER_(Type, name, suffix, scalar) Type##_##suffix name;

#define LODGE_PRIVATE_MEMBER_AS_host_const_reference(Type, name) \
    LODGE_MEMBER_(Type, name, host_const_reference, )
#define LODGE_PRIVATE_MEMBER_AS_device_const_reference(Type, name) \
    LODGE_MEMBER_(Type, name, device_const_reference, )
#define LODGE_PRIVATE_MEMBER_AS_host_reference(Type, name) \
    LODGE_MEMBER_(Type, name, host_reference, )
#define LODGE_PRIVATE_MEMBER_AS_device_reference(Type, name) \
    LODGE_MEMBER_(Type, name, device_reference, )
#define LODGE_PRIVATE_MEMBER_AS_host_value(Type, name) LODGE_MEMBER_(Type, name, host_value, *)
#define LODGE_PRIVATE_MEMBER_AS_device_value(Type, name) LODGE_MEMBER_(Type, name, device_value, *)
#define LODGE_PRIVATE_MEMBER_AS_sealed(Type, name) LODGE_MEMBER_(Type, name, sealed, const *)
#define LODGE_PRIVATE_MEMBER_AS_mirror(Type, name) LODGE_MEMBER_(Type, name, mirror, const *)
#define LODGE_PRIVATE_MEMBER_AS_sizes(Type, name) \
    LODGE_IF_SCALAR_(Type, LODGE_SCALAR_SIZE_, LODGE_NAMED_MEMBER_)(Type, name, sizes, )
#define LODGE_SCALAR_SIZE_(Type, name, ...) size_t name##_has_no_size_;

#define LODGE_ADMIT_MEMBER_(Type, name) \
    LODGE_IF_SCALAR_(Type, LODGE_ADMIT_FIELD_, LODGE_NOTHING_)(LODGE_UNWRAP_ Type, name)
#define LODGE_DESCRIBE_MEMBER_(Type, name) \
    LODGE_IF_SCALAR_(Type, LODGE_DESCRIBE_SCALAR_, LODGE_DESCRIBE_NAMED_)(Type, name)
#define LODGE_DESCRIBE_SCALAR_(Type, name) LODGE_DESCRIBE_FIELD_(LODGE_UNWRAP_ Type, name)
#define LODGE_DESCRIBE_NAMED_(Type, name) \
    lodge_describe_field(Type##_describe_(scratch), #name, offsetof(lodge_self_, name), 1, 1),

#endif
