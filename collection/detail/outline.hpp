// The C++ half of outline.h: going from a type to its outline, and from that to a describer.
#ifndef LODGE_COLLECTION_DETAIL_OUTLINE_HPP
#define LODGE_COLLECTION_DETAIL_OUTLINE_HPP

#include "../id.hpp"
#include "../traits.hpp"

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
    // Most types are classes, and this spares each of them the standard's traits.
    if constexpr (__is_class(Element))
        return LODGE_KIND_OPAQUE;
    else if constexpr (std::is_enum_v<Element>)
        return kind_of<std::underlying_type_t<Element>>();
    else if constexpr (std::is_same_v<Element, bool>)
        return LODGE_KIND_BOOL;
    else if constexpr (std::is_integral_v<Element>)
        return std::is_signed_v<Element> ? LODGE_KIND_SIGNED : LODGE_KIND_UNSIGNED;
    else
        return std::is_floating_point_v<Element> ? LODGE_KIND_FLOAT : LODGE_KIND_OPAQUE;
}

// The outline of a class that is described as `Declared`.
template <const lodge_outline_ *Declared>
static constexpr lodge_outline_ standing_for = {LODGE_KIND_OPAQUE, nullptr,  0,   nullptr, 0,
                                                nullptr,           Declared, true};

// The outlines of classes with element_traits. Like all outlines they are `static`.
template <class Wrapper, class Inner> static constexpr lodge_part_ wrapped_part(const char *name) {
    static_assert(sizeof(Wrapper) % sizeof(Inner) == 0,
                  "this class is not filled by its element_traits type");
    return {name,
            0,
            sizeof(Wrapper) / sizeof(Inner),
            1,
            0,
            lodge_find_outline_(type<Inner>{}),
            kind_of<Inner>(),
            spelling<Inner>::given(""),
            sizeof(Inner),
            {},
            nullptr};
}
template <class Array, class Traits = element_traits<Array>>
static constexpr lodge_part_ array_part = wrapped_part<Array, typename Traits::item>("values");
template <class Quantity, class Traits = element_traits<Quantity>>
static constexpr lodge_part_
    quantity_part = wrapped_part<Quantity, typename Traits::number>("value");

static constexpr lodge_outline_ wrapper_outline(lodge_kind kind, const char *label, size_t size,
                                                const lodge_part_ *part) {
    lodge_outline_ outline{};
    outline.kind = kind;
    outline.label = label;
    outline.size = size;
    outline.parts = part;
    outline.part_count = 1;
    return outline;
}
// Images know this label: older files hold such an array as opaque bytes.
template <class Array>
static constexpr lodge_outline_ array_outline = wrapper_outline(LODGE_KIND_RECORD, "array<>",
                                                                sizeof(Array), &array_part<Array>);
template <class Quantity>
static constexpr lodge_outline_
    quantity_outline = wrapper_outline(LODGE_KIND_QUANTITY, element_traits<Quantity>::unit,
                                       sizeof(Quantity), &quantity_part<Quantity>);

template <class Array>
struct own_outline<Array, decltype(void(type<typename element_traits<Array>::item>{}))> {
    static constexpr const lodge_outline_ *address = &array_outline<Array>;
};
template <class Quantity>
struct own_outline<Quantity, decltype(void(type<typename element_traits<Quantity>::number>{}))> {
    static_assert(sizeof(Quantity) == sizeof(typename element_traits<Quantity>::number),
                  "this class and its element_traits number differ in size");
    static constexpr const lodge_outline_ *address = &quantity_outline<Quantity>;
};
template <class Wrapper>
struct own_outline<Wrapper, decltype(void(type<typename id_of_wrapper<Wrapper>::type>{}))>
    : own_outline<typename id_of_wrapper<Wrapper>::type> {};

template <const lodge_outline_ *Outline> static lodge_field describe(lodge_arena *scratch) {
    static lodge_declared_ kept;
    return lodge_describe_outline_(scratch, Outline, describe<Outline>, &kept, &lodge_this_unit_);
}

// False makes GCC and Clang instantiate without end, which is the one error that they do not try to
// recover from. nvcc goes on regardless, so it is spared.
template <bool Holds, int Depth = 0>
struct stop_compiling_unless : stop_compiling_unless<Holds || LODGE_GPU_COMPILER, Depth + 1> {};
template <int Depth> struct stop_compiling_unless<true, Depth> : std::true_type {};

} // namespace lodge::detail
}

#endif
