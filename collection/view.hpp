// A collection's eight types in C++, and the policy that says how each is read.
#ifndef LODGE_COLLECTION_VIEW_HPP
#define LODGE_COLLECTION_VIEW_HPP

extern "C++" {
#include "traits.hpp"

namespace lodge {

// A view plugin specialises this to give one pair of tags its access policy (see ldg/load.hpp),
// and with it a span, an iterator and a load: for every collection, or for one `Name_family`.
template <class Family, unsigned Tags> struct view_policy {
    static_assert(Tags != (LODGE_DEVICE | LODGE_CONST_REFERENCE),
                  "a const device view needs a view plugin: include <lodge/lodge.h>");
    using access = plain_access<Tags &(LODGE_HOST | LODGE_DEVICE)>;
};

namespace detail {
constexpr unsigned space_of(unsigned tags) { return tags & (LODGE_HOST | LODGE_DEVICE); }
constexpr unsigned ownership_of(unsigned tags) { return tags & ~space_of(tags); }
constexpr bool is_read_only(unsigned tags) { return tags & (LODGE_SEALED | LODGE_CONST_REFERENCE); }

// Saying what every span guarantees lets plain loads through the pointer be wide.
template <class Item> static LODGE_HOST_DEVICE inline const Item *lasting(Item *item) {
    return static_cast<const Item *>(__builtin_assume_aligned(item, load_width<Item>));
}

template <class Family> using item_in = std::remove_pointer_t<decltype(Family::item)>;
template <class Family, unsigned Tags>
using item_of = std::conditional_t<is_read_only(Tags), const item_in<Family>, item_in<Family>>;
template <class Family, unsigned Tags>
using access_of =
    typename view_policy<Family, space_of(Tags) | (is_read_only(Tags) ? LODGE_CONST_REFERENCE
                                                                      : LODGE_REFERENCE)>::access;
} // namespace detail

template <class Family, unsigned Tags>
using span_of = span<detail::item_of<Family, Tags>, detail::access_of<Family, Tags>, Family>;
template <class Family, unsigned Tags>
using iterator_of =
    iterator<detail::item_of<Family, Tags>, detail::access_of<Family, Tags>, Family>;

// A view borrows its items, and an owner its member: see declare.h. No declaration here may look
// inside `span`: a group would then instantiate the spans and iterators of all its collections,
// which takes nvcc a time that grows with the square of their number.
template <class Family, unsigned Tags> struct collection {
    using id = decltype(Family::id);
    using range = decltype(Family::range);
    using span = span_of<Family, Tags>;
    using access = detail::access_of<Family, Tags>;
    using element_type = detail::item_of<Family, Tags>;
    using reference = typename access::template reference<element_type>;

    std::conditional_t<(Tags & (LODGE_VALUE | LODGE_SEALED)) != 0, lodge_extent *, lodge_extent[1]>
        extent_;

    // Never defined: the macros that C shares read types from them.
    static element_type *item_;
    static char (*tags_)[Tags];
    static Family *family_;
    static collection<Family, detail::space_of(Tags) | LODGE_CONST_REFERENCE> *view_;
    static collection<Family, detail::space_of(Tags) | LODGE_REFERENCE> *reference_;

    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE size_t size() const { return extent_->size; }
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE bool empty() const { return size() == 0; }
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE element_type *data() const { return all().data(); }
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE iterator_of<Family, Tags> end() const {
        return all().end();
    }
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE iterator_of<Family, Tags>
    begin(lodge_site caller = LODGE_CALLER) const {
        return all().begin(caller);
    }

    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE span all() const {
        static_assert(Tags != (LODGE_DEVICE | LODGE_VALUE) && Tags != (LODGE_DEVICE | LODGE_SEALED),
                      "a device owner's items are reached through a view");
#if LODGE_CHECKED
        (void)lodge_extent_if_current_(extent_, Tags, LODGE_HERE);
#endif
        return {{*extent_}};
    }
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE span operator[](located<range> items) const {
        return all().subspan(items.value.first.index, items.value.count, items.site);
    }
    LODGE_READER(reference operator[](located<id, reader_site<access>> item),
                 return all()[{item.value.index, item.site}];)
};

// A group's view that lives in device memory: one pointer, however large the group.
template <class View> struct handle {
    using access = plain_access<LODGE_DEVICE>;
    const View *address_;

    LODGE_READER(const View &operator*(), return *address_;)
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

// The tags of any type of a collection or group, and the type of the same one with other tags.
template <class Typed>
inline constexpr unsigned ownership_of = detail::ownership_of(detail::tags_of<Typed>);
template <class Typed>
inline constexpr unsigned space_of = detail::space_of(detail::tags_of<Typed>);
template <class Typed, unsigned Ownership, unsigned Space = space_of<Typed>>
using retagged =
    typename detail::retag<detail::owners_of<std::decay_t<Typed>>, Ownership, Space>::type;

} // namespace lodge

#if __cplusplus >= 202002L
template <class Family, unsigned Tags>
inline constexpr bool std::ranges::enable_borrowed_range<lodge::collection<Family, Tags>> = true;
template <class Family, unsigned Tags>
inline constexpr bool std::ranges::enable_view<lodge::collection<Family, Tags>> = true;
#endif
}

#endif
