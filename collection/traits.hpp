/// @file
/// Describing every instantiation of a class template at once. Sealing then checks it, and files
/// describe it, as they would a type that Lodge declared.
///
///     template <class Tag> struct lodge::element_traits<OpaqueId<Tag>> { using id = Tag; };
#ifndef LODGE_COLLECTION_TRAITS_HPP
#define LODGE_COLLECTION_TRAITS_HPP

extern "C++" {
#include <lodge/ldg/span.hpp>

#ifndef LODGE_UNDER_NVRTC_
#include <array>
#endif

namespace lodge {

/// Says that a class is an id, a quantity or an array. Specialise it before the type's first use,
/// with the members of one row. The class must have exactly the bytes of what it stands for.
///
/// | the class is | members                                                      |
/// |--------------|--------------------------------------------------------------|
/// | an id        | `using id = Name_id;`, and it then indexes that key's views  |
/// | a quantity   | `using number = double;`, `static constexpr const char *unit` |
/// | an array     | `using item = float;`, of as many items as fill the class    |
template <class Element, class = void> struct element_traits {};

/// A `std::array` is an array.
template <class Item, size_t Count>
struct element_traits<std::array<Item, Count>, std::enable_if_t<Count != 0>> {
    using item = Item; ///< Its element.
};

namespace detail {
template <class Wrapper>
struct id_of_wrapper<Wrapper, std::void_t<typename element_traits<Wrapper>::id>> {
    using type = typename element_traits<Wrapper>::id;
    static_assert(sizeof(Wrapper) == sizeof(type),
                  "this class and its element_traits id differ in size");
};

// An id, or a class that element_traits makes one, as the id.
template <class Given> static LODGE_HOST_DEVICE inline auto as_id(Given given, long) {
    return given;
}
template <class Given, class Wanted = typename id_of_wrapper<Given>::type>
static LODGE_HOST_DEVICE inline Wanted as_id(Given given, int) {
    return unwrapped<Wanted>(given);
}
} // namespace detail

} // namespace lodge
}

#endif
