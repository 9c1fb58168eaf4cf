/// @file
/// Ids and ranges in C++: the structs of id.h, with comparisons, offsets and random access. All of
/// it serves kernels too.
#ifndef LODGE_COLLECTION_ID_HPP
#define LODGE_COLLECTION_ID_HPP

extern "C++" {
#include "detail/index.h"

#include <lodge/ldg/span.hpp>

namespace lodge {

/// The type of a `Name_id`. It has every comparison, and an integer can be added or subtracted.
/// With lodge.hpp it also has a `std::hash`.
template <class Key, class Index> struct id {
    Index index; ///< The item's number: 0 is the first, and all ones is null.

    /// Gives the id that names no item.
    LODGE_HOST_DEVICE static constexpr id null() { return {static_cast<Index>(-1)}; }
    /// Says whether it is not null.
    LODGE_HOST_DEVICE constexpr explicit operator bool() const { return *this != null(); }

    /// @{
    /// Compares indexes, so the null id comes last.
    friend LODGE_HOST_DEVICE constexpr bool operator==(id left, id right) {
        return left.index == right.index;
    }
    friend LODGE_HOST_DEVICE constexpr bool operator!=(id left, id right) {
        return left.index != right.index;
    }
    friend LODGE_HOST_DEVICE constexpr bool operator<(id left, id right) {
        return left.index < right.index;
    }
    /// @}
};

namespace detail {
template <class Other, class Result> struct only_for_id {};
template <class Key, class Index, class Result> struct only_for_id<id<Key, Index>, Result> {
    using type = Result;
};
template <class Item, class Result> using if_id = typename only_for_id<Item, Result>::type;
template <class Item, class Offset>
using if_offset = std::enable_if_t<std::is_integral_v<Offset>, if_id<Item, Item>>;
} // namespace detail

/// @name Operators of ids
/// These templates are as general as they can be, so that an operator which a program has defined
/// for its ids is chosen before them. They take nothing but a lodge::id.
/// @{

/// Compares indexes.
template <class Item>
LODGE_HOST_DEVICE constexpr detail::if_id<Item, bool> operator>(Item left, Item right) {
    return right < left;
}

/// Compares indexes.
template <class Item>
LODGE_HOST_DEVICE constexpr detail::if_id<Item, bool> operator<=(Item left, Item right) {
    return !(right < left);
}

/// Compares indexes.
template <class Item>
LODGE_HOST_DEVICE constexpr detail::if_id<Item, bool> operator>=(Item left, Item right) {
    return !(left < right);
}

/// Gives the id `offset` items on. A checked build stops at a result that the id is too narrow for.
template <class Item, class Offset>
LODGE_HOST_DEVICE constexpr detail::if_offset<Item, Offset> operator+(Item start, Offset offset) {
    return {LODGE_AS_INDEX_(decltype(start.index), start.index + static_cast<uint64_t>(offset))};
}

/// Gives the id `offset` items back, checked in the same way.
template <class Item, class Offset>
LODGE_HOST_DEVICE constexpr detail::if_offset<Item, Offset> operator-(Item start, Offset offset) {
    return {LODGE_AS_INDEX_(decltype(start.index), start.index - static_cast<uint64_t>(offset))};
}

/// Gives the number of items from `right` to `left`.
template <class Item>
LODGE_HOST_DEVICE constexpr detail::if_id<Item, ptrdiff_t> operator-(Item left, Item right) {
    return static_cast<ptrdiff_t>(uint64_t{left.index} - right.index);
}

/// Moves an id on by `offset`.
template <class Item, class Offset>
LODGE_HOST_DEVICE constexpr detail::if_offset<Item, Offset> &operator+=(Item &moved,
                                                                        Offset offset) {
    return moved = lodge::operator+(moved, offset);
}

/// Moves an id back by `offset`.
template <class Item, class Offset>
LODGE_HOST_DEVICE constexpr detail::if_offset<Item, Offset> &operator-=(Item &moved,
                                                                        Offset offset) {
    return moved = lodge::operator-(moved, offset);
}

/// Moves to the next id.
template <class Item>
LODGE_HOST_DEVICE constexpr detail::if_id<Item, Item &> operator++(Item &moved) {
    return ++moved.index, moved;
}

/// Moves to the previous id.
template <class Item>
LODGE_HOST_DEVICE constexpr detail::if_id<Item, Item &> operator--(Item &moved) {
    return --moved.index, moved;
}

/// Moves to the next id, and gives the old one.
template <class Item>
LODGE_HOST_DEVICE constexpr detail::if_id<Item, Item> operator++(Item &moved, int) {
    return {moved.index++};
}

/// Moves to the previous id, and gives the old one.
template <class Item>
LODGE_HOST_DEVICE constexpr detail::if_id<Item, Item> operator--(Item &moved, int) {
    return {moved.index--};
}

/// @}

namespace detail {
// A range's iterator. It gives ids by value, and needs no range to stay valid.
template <class Item> struct id_cursor {
    using value_type = Item;
    using reference = Item;
    using pointer = void;
    using difference_type = ptrdiff_t;
    using iterator_category = std::random_access_iterator_tag;

    Item id;

    LODGE_HOST_DEVICE constexpr Item operator*() const { return id; }
    LODGE_HOST_DEVICE constexpr Item operator[](ptrdiff_t offset) const {
        return *(*this + offset);
    }

    LODGE_HOST_DEVICE constexpr id_cursor &operator+=(ptrdiff_t offset) {
        return id.index += static_cast<decltype(id.index)>(offset), *this;
    }
    LODGE_HOST_DEVICE constexpr id_cursor &operator-=(ptrdiff_t offset) { return *this += -offset; }
    LODGE_HOST_DEVICE constexpr id_cursor &operator++() { return *this += 1; }
    LODGE_HOST_DEVICE constexpr id_cursor &operator--() { return *this -= 1; }
    LODGE_HOST_DEVICE constexpr id_cursor operator++(int) { return {{id.index++}}; }
    LODGE_HOST_DEVICE constexpr id_cursor operator--(int) { return {{id.index--}}; }
    LODGE_HOST_DEVICE constexpr id_cursor operator+(ptrdiff_t offset) const {
        return id_cursor{id} += offset;
    }
    LODGE_HOST_DEVICE constexpr id_cursor operator-(ptrdiff_t offset) const {
        return id_cursor{id} -= offset;
    }
    friend LODGE_HOST_DEVICE constexpr id_cursor operator+(ptrdiff_t offset, id_cursor start) {
        return start + offset;
    }
    LODGE_HOST_DEVICE constexpr ptrdiff_t operator-(id_cursor other) const {
        return lodge::operator-(id, other.id);
    }

    LODGE_HOST_DEVICE constexpr bool operator==(id_cursor other) const { return id == other.id; }
    LODGE_HOST_DEVICE constexpr bool operator!=(id_cursor other) const { return id != other.id; }
    LODGE_HOST_DEVICE constexpr bool operator<(id_cursor other) const { return id < other.id; }
    LODGE_HOST_DEVICE constexpr bool operator>(id_cursor other) const { return other < *this; }
    LODGE_HOST_DEVICE constexpr bool operator<=(id_cursor other) const { return !(other < *this); }
    LODGE_HOST_DEVICE constexpr bool operator>=(id_cursor other) const { return !(*this < other); }
};
} // namespace detail

/// The type of a `Name_range`: consecutive ids, which a `for` loop or an algorithm can walk.
template <class Item> struct range {
    /// A random-access iterator that gives ids by value. It stays valid when the range is gone.
    using cursor = detail::id_cursor<Item>;

    Item first;                  ///< The first id.
    decltype(Item::index) count; ///< The number of ids.

    /// Gives `count`.
    LODGE_HOST_DEVICE constexpr size_t size() const { return count; }
    /// Says whether `count` is 0.
    LODGE_HOST_DEVICE constexpr bool empty() const { return count == 0; }
    /// Gives the iterator at the first id.
    LODGE_HOST_DEVICE constexpr cursor begin() const { return {first}; }
    /// Gives the iterator past the last id.
    LODGE_HOST_DEVICE constexpr cursor end() const { return {{first.index + count}}; }

    /// Gives the id `offset` items in. A checked build stops at one past the range.
    LODGE_HOST_DEVICE Item operator[](located<size_t> offset) const {
        if (LODGE_CHECKED && offset.value >= count)
            LODGE_STOP(offset.site, "index %llu is out of bounds (a range of %llu)",
                       static_cast<unsigned long long>(offset.value),
                       static_cast<unsigned long long>(count));
        return begin()[static_cast<ptrdiff_t>(offset.value)];
    }

    /// @{
    /// Compares both `first` and `count`.
    friend LODGE_HOST_DEVICE constexpr bool operator==(range left, range right) {
        return left.first == right.first && left.count == right.count;
    }
    friend LODGE_HOST_DEVICE constexpr bool operator!=(range left, range right) {
        return !(left == right);
    }
    /// @}
};

} // namespace lodge

#if LODGE_HAS_RANGES_
template <class Item>
inline constexpr bool std::ranges::enable_borrowed_range<lodge::range<Item>> = true;
#endif
}

#endif
