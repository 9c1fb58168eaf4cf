/* How a declaration macro finds out what a type is, with no list of the user's types. Nothing here
 * is needed to use Lodge; plugins that declare types of their own build on it. */
#ifndef LODGE_COLLECTION_DESCRIBE_H
#define LODGE_COLLECTION_DESCRIBE_H

#include "schema.h"

#include <lodge/ldg/extent.h>

/* The lodge_describer of a declared collection or group. */
#define lodge_declaration(Name) Name##_describe_

#define LODGE_WANTS_SEMICOLON_ static_assert(true, "")

/* Defines `Name_describe_` with the given body, which has `scratch` in scope. */
#define LODGE_DESCRIBE_FUNCTION_(Name, ...) \
    LODGE_IN_HEADER_ lodge_field Name##_describe_(lodge_arena *scratch) { __VA_ARGS__ }

/* The same for an element type, which can then be found by LODGE_DESCRIBER_OF_. */
#define LODGE_DESCRIBER_(Type, ...) \
    LODGE_DESCRIBE_FUNCTION_(Type, __VA_ARGS__) LODGE_REGISTER_(Type, Type##_describe_)

/* The field for any element type. LODGE_ADMIT_ must have named the type at file scope. */
#define LODGE_DESCRIBE_ELEMENT_(Type)                                                       \
    lodge_describe_element(scratch, LODGE_DESCRIBER_OF_(Type), LODGE_KIND_OF_(Type), #Type, \
                           sizeof(Type))
#define LODGE_ADMIT_(Type, subject)                                                    \
    static_assert(LODGE_IS_ELEMENT(Type), subject ": " #Type " " LODGE_ELEMENT_RULE_); \
    static_assert(__alignof__(Type) <= LODGE_BLOCK_ALIGNMENT,                          \
                  subject ": " #Type " is aligned to more than 128 bytes");            \
    LODGE_MAY_BE_REGISTERED_(Type)

/* The shape of an array declarator such as `[5][3]`, which may be empty. Appending `[1]` makes
 * sure that there is a first row to measure. */
#define LODGE_COLUMNS_OF_(dimensions) sizeof((*(char(*) dimensions[1])0)[0])
#define LODGE_ROWS_OF_(dimensions) (sizeof(char dimensions[1]) / (LODGE_COLUMNS_OF_(dimensions)))

/* `then` if `probe` expands to something with one comma, which shifts the arguments along. */
#define LODGE_CHOOSE_(probe, then, otherwise) LODGE_THIRD_(probe, then, otherwise, )
#define LODGE_THIRD_(first, second, third, ...) third

#ifdef __cplusplus

namespace lodge::detail {
template <class T> struct type {};

// Declared types overload this in their own namespace.
template <class T> lodge_describer lodge_describer_of_(type<T>) { return nullptr; }

template <class T> constexpr lodge_kind kind_of() {
    if constexpr (std::is_enum_v<T>)
        return kind_of<std::underlying_type_t<T>>();
    else if constexpr (std::is_same_v<T, bool>)
        return LODGE_KIND_BOOL;
    else if constexpr (std::is_integral_v<T>)
        return std::is_signed_v<T> ? LODGE_KIND_SIGNED : LODGE_KIND_UNSIGNED;
    else
        return std::is_floating_point_v<T> ? LODGE_KIND_FLOAT : LODGE_KIND_OPAQUE;
}
} // namespace lodge::detail

#define LODGE_IN_HEADER_ inline LODGE_MAYBE_UNUSED_
#define LODGE_KIND_OF_(Type) ::lodge::detail::kind_of<Type>()
#define LODGE_DESCRIBER_OF_(Type) lodge_describer_of_(::lodge::detail::type<Type>{})
#define LODGE_MAY_BE_REGISTERED_(Type)
#define LODGE_REGISTER_(Type, describer)                                                \
    LODGE_IN_HEADER_ lodge_describer lodge_describer_of_(::lodge::detail::type<Type>) { \
        return describer;                                                               \
    }

#else

#define LODGE_IN_HEADER_ static inline LODGE_MAYBE_UNUSED_
/* clang-format off */
#define LODGE_KIND_OF_(Type) _Generic(*(Type *)0, \
    bool: LODGE_KIND_BOOL, \
    char: (char)-1 < 1 ? LODGE_KIND_SIGNED : LODGE_KIND_UNSIGNED, \
    signed char: LODGE_KIND_SIGNED, unsigned char: LODGE_KIND_UNSIGNED, \
    short: LODGE_KIND_SIGNED, unsigned short: LODGE_KIND_UNSIGNED, \
    int: LODGE_KIND_SIGNED, unsigned: LODGE_KIND_UNSIGNED, \
    long: LODGE_KIND_SIGNED, unsigned long: LODGE_KIND_UNSIGNED, \
    long long: LODGE_KIND_SIGNED, unsigned long long: LODGE_KIND_UNSIGNED, \
    float: LODGE_KIND_FLOAT, double: LODGE_KIND_FLOAT, \
    default: LODGE_KIND_OPAQUE)
/* clang-format on */

/* C has no overloads, but it has tentative definitions: `static const T name;` may be repeated, and
 * is null unless some other line gives it a value. So every use of a type mentions a variable named
 * after it, and only a Lodge declaration sets one. */
#define LODGE_MAY_BE_REGISTERED_(Type) \
    static const lodge_describer LODGE_DESCRIBER_OF_(Type) LODGE_MAYBE_UNUSED_;
#define LODGE_REGISTER_(Type, describer) \
    static const lodge_describer lodge_describer_of_##Type LODGE_MAYBE_UNUSED_ = describer;

/* A type of several words cannot be pasted into a name. It starts with a keyword, and is never one
 * of Lodge's, so all such types share one null variable. */
#define LODGE_DESCRIBER_OF_(Type)                                            \
    LODGE_CHOOSE_(LODGE_PRIVATE_KEYWORD_##Type, lodge_describer_of_keyword_, \
                  lodge_describer_of_##Type)
#define LODGE_PRIVATE_KEYWORD_enum ,
#define LODGE_PRIVATE_KEYWORD_long ,
#define LODGE_PRIVATE_KEYWORD_short ,
#define LODGE_PRIVATE_KEYWORD_signed ,
#define LODGE_PRIVATE_KEYWORD_struct ,
#define LODGE_PRIVATE_KEYWORD_union ,
#define LODGE_PRIVATE_KEYWORD_unsigned ,
#endif

#endif
