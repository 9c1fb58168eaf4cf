/** @file
 * The component of an element: `float` for `float`, `float2` and `float4` alike. A vector is a
 * struct of one to four members x, y, z and w of one arithmetic type, as CUDA's are. */
#ifndef LODGE_FILL_COMPONENT_H
#define LODGE_FILL_COMPONENT_H

#include <lodge/collection/describe.h>

/** The component type of a number or vector type. */
#define LODGE_COMPONENT(Type) __typeof__(LODGE_HOLDER_(*(Type *)0, true, *(Type *)0).x)
/** How many components a number or vector type has. */
#define LODGE_COMPONENT_COUNT(Type) (sizeof(Type) / sizeof(LODGE_COMPONENT(Type)))

#ifdef __cplusplus
extern "C++" {
namespace lodge::detail {
template <class Element> struct all_components { Element x, y, z, w; };
template <bool HasMember, class Element, class Component>
std::conditional_t<HasMember && std::is_class_v<Element>, Element, all_components<Component>>
with_components(const Element &, const Component &);
} // namespace lodge::detail
}
#endif

/* `item` if it is a struct that should have the member about to be named, or else a stand-in with
 * all four, so that naming the member is always well formed. */
#ifdef __cplusplus
#define LODGE_HOLDER_(item, has_member, component) \
    ::lodge::detail::with_components<(has_member)>(item, component)
#else
/* GCC and Clang give type class 12 to structs. */
#define LODGE_HOLDER_(item, has_member, component)                                   \
    __builtin_choose_expr((has_member) && __builtin_classify_type(item) == 12, item, \
                          *(struct { __typeof__(component) x, y, z, w; } *)0)
#endif

/* Whether every byte of a `Type` belongs to one of up to four components of one arithmetic type. */
#define LODGE_IS_VECTOR_(Type, Component)                                                       \
    (sizeof(Type) % sizeof(Component) == 0 && sizeof(Type) <= 4 * sizeof(Component) &&          \
     sizeof(Component) <= sizeof(uint64_t) && LODGE_KIND_OF_(Component) != LODGE_KIND_OPAQUE && \
     LODGE_MATCHES_(Type, Component, y, 2) && LODGE_MATCHES_(Type, Component, z, 3) &&          \
     LODGE_MATCHES_(Type, Component, w, 4))
#define LODGE_MATCHES_(Type, Component, member, place)                                          \
    LODGE_SAME_TYPE_(                                                                           \
        *(Component *)0,                                                                        \
        LODGE_HOLDER_(*(Type *)0, sizeof(Type) >= (place) * sizeof(Component), *(Component *)0) \
            .member)

#endif
