// A collection's eight types in C++, and the policy that says how each is read.
#ifndef LODGE_COLLECTION_VIEW_HPP
#define LODGE_COLLECTION_VIEW_HPP

extern "C++" {
#include <lodge/ldg/span.hpp>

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
constexpr bool is_read_only(unsigned tags) { return tags & (LODGE_SEALED | LODGE_CONST_REFERENCE); }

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

} // namespace lodge

#if __cplusplus >= 202002L
template <class Family, unsigned Tags>
inline constexpr bool std::ranges::enable_borrowed_range<lodge::collection<Family, Tags>> = true;
template <class Family, unsigned Tags>
inline constexpr bool std::ranges::enable_view<lodge::collection<Family, Tags>> = true;
#endif
}

#endif
