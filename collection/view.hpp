/// @file
/// A collection's eight types in C++, and the policy that says how each is read.
#ifndef LODGE_COLLECTION_VIEW_HPP
#define LODGE_COLLECTION_VIEW_HPP

extern "C++" {
#include "traits.hpp"

namespace lodge {

/// Chooses how one pair of tags is read. A view plugin specialises it to give that pair its access
/// policy (see ldg/load.hpp), and with it a span, an iterator and a load: for every collection, or
/// for one `Name_family`.
template <class Family, unsigned Tags> struct view_policy {
    static_assert(Tags != (LODGE_DEVICE | LODGE_CONST_REFERENCE),
                  "a const device view needs a view plugin: include <lodge/lodge.h>");
    /// The access policy: plain loads, unless it is specialised.
    using access = plain_access<Tags &(LODGE_HOST | LODGE_DEVICE)>;
};

namespace detail {
constexpr unsigned space_of(unsigned tags) { return tags & (LODGE_HOST | LODGE_DEVICE); }
constexpr unsigned ownership_of(unsigned tags) { return tags & ~space_of(tags); }

// What a pair of tags means is worked out once here, rather than again for every collection.
template <unsigned Tags> struct tag_pair {
    static constexpr bool is_read_only = (Tags & (LODGE_SEALED | LODGE_CONST_REFERENCE)) != 0;
    static constexpr unsigned as_view = space_of(Tags) | LODGE_CONST_REFERENCE;
    static constexpr unsigned as_reference = space_of(Tags) | LODGE_REFERENCE;
    static constexpr unsigned when_read = is_read_only ? as_view : as_reference;
    using extent = std::conditional_t<(Tags & (LODGE_VALUE | LODGE_SEALED)) != 0, lodge_extent *,
                                      lodge_extent[1]>;
};

// Saying what every span guarantees lets plain loads through the pointer be wide.
template <class Item> static LODGE_HOST_DEVICE inline const Item *lasting(Item *item) {
    return static_cast<const Item *>(__builtin_assume_aligned(item, load_width<Item>));
}

template <class Family> using item_in = std::remove_pointer_t<decltype(Family::item)>;
template <class Family, unsigned Tags>
using item_of =
    std::conditional_t<tag_pair<Tags>::is_read_only, const item_in<Family>, item_in<Family>>;
template <class Family, unsigned Tags>
using access_of = typename view_policy<Family, tag_pair<Tags>::when_read>::access;
} // namespace detail

/// The span of a collection's view with these tags, such as `Name_host_const_span`.
template <class Family, unsigned Tags>
using span_of = span<detail::item_of<Family, Tags>, detail::access_of<Family, Tags>, Family>;

/// The iterator of that span.
template <class Family, unsigned Tags>
using iterator_of =
    iterator<detail::item_of<Family, Tags>, detail::access_of<Family, Tags>, Family>;

/// The type of each owner and view of a collection: see declare.h. Its items can be reached through
/// a view or a host owner. A checked build stops at an expired view, or an id or range out of
/// bounds.
template <class Family, unsigned Tags> struct collection {
    // No declaration here may look inside `span`: a group would then instantiate the spans and
    // iterators of all its collections, which takes nvcc a time that grows with the square of their
    // number.
    using id = decltype(Family::id);                        ///< Its `Name_id`.
    using range = decltype(Family::range);                  ///< Its `Name_range`.
    using access = detail::access_of<Family, Tags>;         ///< The policy that it is read by.
    using element_type = detail::item_of<Family, Tags>;     ///< Its item; const if read-only.
    using span = lodge::span<element_type, access, Family>; ///< What slicing it gives.
    /// What reading an item gives: a reference, or from a const device view a copy.
    using reference = typename access::template reference<element_type>;

    typename detail::tag_pair<Tags>::extent extent_;

    // Never defined: the macros that C shares read types from them.
    static element_type *item_;
    static char (*tags_)[Tags];
    static Family *family_;
    static collection<Family, detail::tag_pair<Tags>::as_view> *view_;
    static collection<Family, detail::tag_pair<Tags>::as_reference> *reference_;

    /// Gives the number of items.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE size_t size() const { return extent_->size; }
    /// Says whether it has no items.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE bool empty() const { return size() == 0; }
    /// Gives the address of the first item, in its own memory space.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE element_type *data() const { return all().data(); }
    /// Gives the iterator past the last item.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE iterator<element_type, access, Family> end() const {
        return all().end();
    }
    /// Gives the iterator at the first item.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE iterator<element_type, access, Family>
    begin(lodge_site caller = LODGE_CALLER) const {
        return all().begin(caller);
    }

    /// Gives the span of every item, as `lodge_all` does.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE span all() const {
        static_assert(Tags != (LODGE_DEVICE | LODGE_VALUE) && Tags != (LODGE_DEVICE | LODGE_SEALED),
                      "a device owner's items are reached through a view");
#if LODGE_CHECKED
        (void)lodge_extent_if_current_(extent_, Tags, LODGE_HERE);
#endif
        return {{*extent_}};
    }
    /// Gives the span of a range, as `lodge_slice` does.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE span operator[](located<range> items) const {
        return all().subspan(items.value.first.index, items.value.count, items.site);
    }
    /// Gives the item with an id, as `lodge_at` does.
    LODGE_READER(reference operator[](located<id, reader_site<access>> item),
                 return all()[{item.value.index, item.site}];)
};

/// A group's view that lives in device memory: one pointer, however large the group. This is the
/// type of a `Name_mirror_handle` or `Name_state_handle`, from `lodge_handle`.
template <class View> struct handle {
    using access = plain_access<LODGE_DEVICE>; ///< Only device code may read it.
    const View *address_;

    /// Gives the view.
    LODGE_READER(const View &operator*(), return *address_;)
    /// Reaches the view's members.
    LODGE_READER(const View *operator->(), return address_;)
};

namespace detail {
template <class Raw> inline constexpr size_t tags_of = lodge_tags(std::declval<Raw &>());
template <class Raw> using family_of = std::remove_pointer_t<decltype(Raw::family_)>;

template <class Value, class State, class Sealed, class Mirror> struct owners {
    using value = Value;
    using state = State;
    using sealed = Sealed;
    using mirror = Mirror;
};

// A group's family lists its owners. A collection's or a column's are all one template.
template <class Raw> struct kin_of { using type = typename family_of<Raw>::owners_; };
template <template <class, unsigned> class Column, class Family, unsigned Tags>
struct kin_of<Column<Family, Tags>> {
    using type =
        owners<Column<Family, LODGE_HOST | LODGE_VALUE>, Column<Family, LODGE_DEVICE | LODGE_VALUE>,
               Column<Family, LODGE_HOST | LODGE_SEALED>,
               Column<Family, LODGE_DEVICE | LODGE_SEALED>>;
};
template <class Raw> using owners_of = typename kin_of<Raw>::type;

template <class Kin, unsigned Ownership, unsigned Space> struct retag {
    static_assert(Space == LODGE_HOST || Space == LODGE_DEVICE,
                  "a space is LODGE_HOST or LODGE_DEVICE");
    static_assert(
        Ownership == LODGE_VALUE || Ownership == LODGE_SEALED || Ownership == LODGE_REFERENCE ||
            Ownership == LODGE_CONST_REFERENCE,
        "an ownership is LODGE_VALUE, LODGE_SEALED, LODGE_REFERENCE or LODGE_CONST_REFERENCE");
    using value = std::conditional_t<Space == LODGE_HOST, typename Kin::value, typename Kin::state>;
    using sealed =
        std::conditional_t<Space == LODGE_HOST, typename Kin::sealed, typename Kin::mirror>;
    using owner = std::conditional_t<Ownership == LODGE_VALUE, value, sealed>;
    using view = std::conditional_t<Ownership == LODGE_REFERENCE, decltype(value::reference_),
                                    decltype(value::view_)>;
    using type = std::conditional_t<(Ownership & (LODGE_VALUE | LODGE_SEALED)) != 0, owner,
                                    std::remove_pointer_t<view>>;
};
} // namespace detail

/// The ownership of an owner's or a view's type: `LODGE_VALUE`, `LODGE_SEALED`, `LODGE_REFERENCE`
/// or `LODGE_CONST_REFERENCE`.
template <class Typed>
inline constexpr unsigned ownership_of = detail::ownership_of(detail::tags_of<Typed>);

/// The space of an owner's or a view's type: `LODGE_HOST` or `LODGE_DEVICE`.
template <class Typed>
inline constexpr unsigned space_of = detail::space_of(detail::tags_of<Typed>);

/// The type of the same collection or group with other tags.
template <class Typed, unsigned Ownership, unsigned Space = space_of<Typed>>
using retagged =
    typename detail::retag<detail::owners_of<std::decay_t<Typed>>, Ownership, Space>::type;

} // namespace lodge

#if LODGE_HAS_RANGES_
template <class Family, unsigned Tags>
inline constexpr bool std::ranges::enable_borrowed_range<lodge::collection<Family, Tags>> = true;
template <class Family, unsigned Tags>
inline constexpr bool std::ranges::enable_view<lodge::collection<Family, Tags>> = true;
#endif
}

#endif
