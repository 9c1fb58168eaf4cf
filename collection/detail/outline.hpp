// The C++ half of outline.h: going from a type to its outline, and from that to a describer.
#ifndef LODGE_COLLECTION_DETAIL_OUTLINE_HPP
#define LODGE_COLLECTION_DETAIL_OUTLINE_HPP

#include "../id.hpp"

extern "C++" {
namespace lodge::detail {

template <class Element> struct type {};

// Records and keys point to their own outlines. With an overload for each instead, every use of a
// type would weigh all the others, and compiling would take the square of their number. A record's
// member takes `type<Record>` so that a class derived from it is not taken for it.
template <class Element, class = void> struct own_outline {
    static constexpr const lodge_outline_ *address = nullptr;
};
template <class Element>
struct own_outline<Element, decltype(void(Element::lodge_outline_for_(type<Element>{})))> {
    static constexpr const lodge_outline_ *address = Element::lodge_outline_for_(type<Element>{});
};
template <class Key, class Index>
struct own_outline<id<Key, Index>, decltype(void(Key::id_outline_))> {
    static constexpr const lodge_outline_ *address = Key::id_outline_;
};
template <class Key, class Index>
struct own_outline<range<id<Key, Index>>, decltype(void(Key::range_outline_))> {
    static constexpr const lodge_outline_ *address = Key::range_outline_;
};

// LODGE_DESCRIBE_AS overloads this in the type's own namespace.
template <class Element> constexpr const lodge_outline_ *lodge_find_outline_(type<Element>) {
    return own_outline<Element>::address;
}

template <class Element> constexpr lodge_kind kind_of() {
    if constexpr (std::is_enum_v<Element>)
        return kind_of<std::underlying_type_t<Element>>();
    else if constexpr (std::is_same_v<Element, bool>)
        return LODGE_KIND_BOOL;
    else if constexpr (std::is_integral_v<Element>)
        return std::is_signed_v<Element> ? LODGE_KIND_SIGNED : LODGE_KIND_UNSIGNED;
    else
        return std::is_floating_point_v<Element> ? LODGE_KIND_FLOAT : LODGE_KIND_OPAQUE;
}

template <const lodge_outline_ *Outline> static lodge_field describe(lodge_arena *scratch) {
    static lodge_declared_ kept;
    return lodge_describe_outline_(scratch, Outline, describe<Outline>, &kept, &lodge_this_unit_);
}

// What a template can learn from any type of a family.
template <class Value, class State, class Sealed, class Mirror> struct owners {
    using value = Value;
    using state = State;
    using sealed = Sealed;
    using mirror = Mirror;
};

} // namespace lodge::detail
}

#endif
