/// @file
/// A run of items, read through an access policy. It borrows, and is laid out as in C.
///
///     lodge::ldg_span energies(pointer_to_const, count);
///     for (float energy : energies.subspan(2, 3)) ...
#ifndef LODGE_LDG_SPAN_HPP
#define LODGE_LDG_SPAN_HPP

extern "C++" {
#include "iterator.hpp"

#if LODGE_HAS_RANGES_
#include <ranges>
#endif

/// The caller's `lodge_site`, as a default argument.
#define LODGE_CALLER lodge_site_at_(__builtin_FILE(), __builtin_LINE())

namespace lodge {

namespace detail {
// collection/traits.hpp gives this a `type` for a user's class that has the bytes of an id.
template <class Wrapper, class = void> struct id_of_wrapper {};
template <class Wrapper, class Wanted, class = void> inline constexpr bool has_bytes_of = false;
template <class Wrapper, class Wanted>
inline constexpr bool
    has_bytes_of<Wrapper, Wanted, std::void_t<typename id_of_wrapper<Wrapper>::type>> =
        std::is_same_v<typename id_of_wrapper<Wrapper>::type, Wanted>;

template <class Wanted, class Wrapper>
static LODGE_HOST_DEVICE inline Wanted unwrapped(Wrapper &given) {
    if constexpr (has_bytes_of<Wrapper, Wanted>) {
        Wanted bytes;
        LODGE_COPY_BYTES_(&bytes, static_cast<const void *>(&given), sizeof bytes);
        return bytes;
    } else {
        return Wanted(given);
    }
}

// A class for the same reason as `only_in_spaces`.
template <class Wrapper, class Element>
struct only_if_wraps
    : std::enable_if<std::is_class_v<Wrapper> && !std::is_same_v<Wrapper, Element> &&
                     (std::is_convertible_v<Wrapper, Element> || has_bytes_of<Wrapper, Element>)> {
};
} // namespace detail

/// An argument that remembers where it was written, since `operator[]` takes only one.
template <class Element, class Site = lodge_site> struct located {
    Element value; ///< The argument.
    Site site;     ///< Its place.

    /// Made unasked, where the argument is written.
    LODGE_HOST_DEVICE located(Element given, lodge_site caller = LODGE_CALLER)
        : value(given), site(caller) {}

    /// Passes one on, with its place.
    template <class Other>
    LODGE_HOST_DEVICE located(located<Element, Other> other)
        : value(other.value), site(lodge_site(other.site)) {}

    /// For a user's wrapper class, since C++ makes only one conversion unasked.
    template <class Wrapper, class = typename detail::only_if_wraps<Wrapper, Element>::type>
    LODGE_HOST_DEVICE located(Wrapper given, lodge_site caller = LODGE_CALLER)
        : value(detail::unwrapped<Element>(given)), site(caller) {}
};

/// Items that are read through the policy `Access`, on the side where that allows. `Brand` names
/// their collection. A checked build stops at an expired span, or an index or range out of bounds.
template <class Element, class Access, class Brand = void> struct span {
    static_assert(is_element<Element>, "this type " LODGE_ELEMENT_RULE_);

    using access = Access;                                    ///< Its policy.
    using element_type = Element;                             ///< Its item; const if read-only.
    using value_type = std::remove_const_t<Element>;          ///< The same, never const.
    using size_type = size_t;                                 ///< A count of items.
    using difference_type = ptrdiff_t;                        ///< A distance in items.
    using iterator = lodge::iterator<Element, Access, Brand>; ///< Its iterator.
    using reference = typename iterator::reference;           ///< What a read gives.

    lodge_extent extent_[1];

    // Never defined: the macros that C shares read types from them.
    static Element *item_;
    static char (*tags_)[Access::spaces |
                         (std::is_const_v<Element> ? LODGE_CONST_REFERENCE : LODGE_REFERENCE)];

    /// The number of items.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE size_t size() const { return extent_->size; }
    /// Whether it has none.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE bool empty() const { return size() == 0; }
    /// The address of the first item. Loads through it are plain.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE Element *data() const {
        return static_cast<Element *>(extent_->data);
    }
    /// An iterator just past the last item.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE iterator end() const { return {data() + size()}; }
    /// An iterator at the first item.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE iterator begin(lodge_site caller = LODGE_CALLER) const {
        return {static_cast<Element *>(lodge_extent_begin_(extent_, caller))};
    }

    /// Itself. A collection's view has this too, so that a template can take either.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE span all() const { return *this; }

    /// The `count` items from number `first` on.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE span subspan(size_t first, size_t count,
                                                       lodge_site caller = LODGE_CALLER) const {
        return {{lodge_extent_slice_(extent_, {first, count}, sizeof(Element), caller)}};
    }
    /// The items from number `first` to the end.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE span subspan(located<size_t> first) const {
        return subspan(first.value, size() - first.value, first.site);
    }

    /// Item number `index`: a reference, or a copy if the policy reads by value.
    LODGE_READER(reference operator[](located<size_t, reader_site<access>> index),
                 return Access::load(item(index));)
    /// The first item, which must exist.
    LODGE_READER(reference front(reader_site<access> caller = LODGE_CALLER),
                 return Access::load(item({0, caller}));)
    /// The last item, which must exist.
    LODGE_READER(reference back(reader_site<access> caller = LODGE_CALLER),
                 return Access::load(
                     static_cast<Element *>(lodge_extent_last_(extent_, sizeof(Element), caller)));)
    LODGE_READER(Element *address_(located<size_t, reader_site<access>> index), return item(index);)

private:
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE Element *item(located<size_t> index) const {
        lodge_extent_check_index_(extent_, index.value, index.site);
        return data() + index.value;
    }
};

namespace detail {
// The span of a span or of a view.
template <class Items> using span_in = decltype(std::declval<const Items &>().all());

// For `lodge_data`, which takes device owners too.
template <class Items> static LODGE_HOST_DEVICE inline auto data_in(const Items &items) {
    return static_cast<decltype(Items::item_)>(items.extent_->data);
}

// Stands for `items.all()`, but takes that span only once the index has been evaluated: the index
// may come from a push that moves an owner's items.
template <class Items> struct late_span {
    using span = span_in<Items>;
    using access = typename span::access;
    const Items &items;

    LODGE_READER(typename span::reference operator[](located<size_t, reader_site<access>> index),
                 return items.all()[index];)
    LODGE_READER(typename span::element_type *address_(located<size_t, reader_site<access>> index),
                 return items.all().address_(index);)
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE span subspan(size_t first, size_t count,
                                                       lodge_site caller = LODGE_CALLER) const {
        return items.all().subspan(first, count, caller);
    }
};
template <class Items> static LODGE_HOST_DEVICE inline late_span<Items> late(const Items &items) {
    return {items};
}

template <class Items, class = void> inline constexpr bool has_span = false;
template <class Items> inline constexpr bool has_span<Items, std::void_t<span_in<Items>>> = true;

template <class Range>
using pointee_in = std::remove_pointer_t<decltype(std::data(std::declval<Range &>()))>;

template <class Items, class = void> inline constexpr bool reads_by_ldg = false;
template <class Items>
inline constexpr bool reads_by_ldg<Items, std::void_t<span_in<Items>>> =
    std::is_same_v<typename Items::access, ldg_access<Items::access::spaces>>;

// Spans, the standard's included, have an `element_type`. Containers, whose items die with them,
// do not.
template <class Range, class = void>
inline constexpr bool outlives_call = std::is_lvalue_reference_v<Range>;
template <class Range>
inline constexpr bool outlives_call<Range, std::void_t<typename Range::element_type>> = true;
} // namespace detail

/// An ldg span over the caller's own memory, host or device. A collection's ldg spans and const
/// device views convert to it.
template <class Element> struct ldg_span : span<Element, ldg_access<LODGE_HOST | LODGE_DEVICE>> {
    static_assert(std::is_const_v<Element>, "an ldg span needs const elements");

    /// Empty if it is initialised with `{}`.
    ldg_span() = default;

    /// Borrows `count` items. It stops the program or the kernel, in any build, at a pointer that
    /// `lodge_span_over` would refuse.
    template <class Pointee>
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE ldg_span(Pointee *items, size_t count,
                                                   lodge_site caller = LODGE_CALLER) {
        static_assert(std::is_same_v<Pointee, Element>,
                      "an ldg span needs a pointer to const elements");
        const lodge_refusal refusal =
            lodge_extent_over_(this->extent_, items, count, sizeof(Element));
        if (refusal != LODGE_ACCEPTED)
            LODGE_STOP(caller, "cannot make an ldg span: %s", lodge_refusal_text(refusal));
    }

    /// The same over a const array or container, or a span of const items.
    template <class Range, std::enable_if_t<std::is_same_v<detail::pointee_in<Range>, Element> &&
                                                detail::outlives_call<Range> &&
                                                !detail::reads_by_ldg<std::decay_t<Range>>,
                                            int> = 0>
    LODGE_ALWAYS_INLINE explicit ldg_span(Range &&range, lodge_site caller = LODGE_CALLER)
        : ldg_span(std::data(range), std::size(range), caller) {}

    /// Borrows the items of a span or view that loads in the same way.
    template <class Items,
              std::enable_if_t<detail::reads_by_ldg<Items> &&
                                   std::is_same_v<typename Items::element_type, Element>,
                               int> = 0>
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE ldg_span(const Items &other) {
        this->extent_[0] = other.all().extent_[0];
    }
};

/// @{
/// Deduces the element from a pointer, or from a container.
template <class Element> LODGE_GUIDE_ ldg_span(Element *, size_t)->ldg_span<Element>;
template <class Range> LODGE_GUIDE_ ldg_span(Range &&)->ldg_span<detail::pointee_in<Range>>;
/// @}

/// The iterator of an `ldg_span`.
template <class Element> using ldg_iterator = typename ldg_span<Element>::iterator;

} // namespace lodge

#if LODGE_HAS_RANGES_
template <class Element, class Access, class Brand>
inline constexpr bool std::ranges::enable_borrowed_range<lodge::span<Element, Access, Brand>> =
    true;
template <class Element, class Access, class Brand>
inline constexpr bool std::ranges::enable_view<lodge::span<Element, Access, Brand>> = true;
template <class Element>
inline constexpr bool std::ranges::enable_borrowed_range<lodge::ldg_span<Element>> = true;
template <class Element>
inline constexpr bool std::ranges::enable_view<lodge::ldg_span<Element>> = true;
#endif
}

#endif
