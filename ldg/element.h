/** @file
 * Which types can be elements, and how wide a load of one is. */
#ifndef LODGE_LDG_ELEMENT_H
#define LODGE_LDG_ELEMENT_H

#include "compiler.h"

/** The largest power of two, up to 16, that divides `size`. Every element of an array that starts
 * on such a boundary lies on one too, so the width holds for any sub-span. */
#define LODGE_LOAD_WIDTH(size) ((size) % 16 == 0 ? (size_t)16 : (size) & (0 - (size_t)(size)))

#ifdef __cplusplus
extern "C++" {
namespace lodge {
namespace detail {
// These are asked of every record. The compiler's own traits answer at once, where the standard's
// instantiate a dozen classes for each type.

// AMD's `float4` and its kin are plain numbers, but some versions of HIP write out their `=`.
template <class Element>
inline constexpr bool is_plain_bytes =
#if LODGE_FOR_AMD_
    std::is_trivially_copy_constructible_v<Element> ||
#endif
    __is_trivially_copyable(Element);

template <class Element, bool = __is_class(Element)>
inline constexpr bool is_alike_on_devices =
    !std::is_pointer_v<Element> && !std::is_member_pointer_v<Element> &&
    !std::is_reference_v<Element> && !std::is_array_v<Element> &&
    !std::is_same_v<std::remove_cv_t<Element>, long double>;
template <class Element> inline constexpr bool is_alike_on_devices<Element, true> = true;
} // namespace detail

/** `LODGE_IS_ELEMENT` for templates. */
template <class Element>
inline constexpr bool is_element =
    detail::is_plain_bytes<Element> && !std::is_volatile_v<Element> &&
    detail::is_alike_on_devices<Element>;
} // namespace lodge
}

/** Whether the bytes of a `Type` mean the same on the host and on a device. Any trivially copyable
 * type will do but a pointer, a bare array, `long double` or a volatile type. */
#define LODGE_IS_ELEMENT(Type) (::lodge::is_element<Type>)
#else
/* GCC and Clang give type class 5 to pointers, and to arrays, which decay. */
#define LODGE_IS_ELEMENT(Type)                               \
    (__builtin_classify_type(*(__typeof__(Type) *)0) != 5 && \
     !__builtin_types_compatible_p(Type, long double) &&     \
     !__builtin_types_compatible_p(__typeof__(Type) *, volatile __typeof__(Type) *))
#endif

#define LODGE_ELEMENT_RULE_                                                          \
    "cannot be an element: no pointers, volatile, long double or classes with copy " \
    "constructors; wrap an array with LODGE_ARRAY"

#endif
