// Ids and ranges in C++: the structs of id.h, with comparisons, offsets and random access.
#ifndef LODGE_COLLECTION_ID_HPP
#define LODGE_COLLECTION_ID_HPP

extern "C++" {
#include "detail/index.h"

#include <lodge/ldg/span.hpp>

namespace lodge {

template <class Key, class Index> struct id {
    Index index;

    LODGE_HOST_DEVICE static constexpr id null() { return {static_cast<Index>(-1)}; }
    LODGE_HOST_DEVICE constexpr explicit operator bool() const { return *this != null(); }

    friend LODGE_HOST_DEVICE constexpr bool operator==(id left, id right) {
        return left.index == right.index;
    }
    friend LODGE_HOST_DEVICE constexpr bool operator!=(id left, id right) {
        return left.index != right.index;
    }
    friend LODGE_HOST_DEVICE constexpr bool operator<(id left, id right) {
        return left.index < right.index;
    }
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

// These templates are as general as they can be, so that an operator which a program has defined
// for its ids is chosen before them.
template <class Item>
LODGE_HOST_DEVICE constexpr detail::if_id<Item, bool> operator>(Item left, Item right) {
    return right < left;
}
template <class Item>
LODGE_HOST_DEVICE constexpr detail::if_id<Item, bool> operator<=(Item left, Item right) {
    return !(right < left);
}
template <class Item>
LODGE_HOST_DEVICE constexpr detail::if_id<Item, bool> operator>=(Item left, Item right) {
    return !(left < right);
}

// A checked build stops at a result that the id is too narrow for.
template <class Item, class Offset>
LODGE_HOST_DEVICE constexpr detail::if_offset<Item, Offset> operator+(Item start, Offset offset) {
    return {LODGE_AS_INDEX_(decltype(start.index), start.index + static_cast<uint64_t>(offset))};
}
template <class Item, class Offset>
LODGE_HOST_DEVICE constexpr detail::if_offset<Item, Offset> operator-(Item start, Offset offset) {
    return {LODGE_AS_INDEX_(decltype(start.index), start.index - static_cast<uint64_t>(offset))};
}
template <class Item>
LODGE_HOST_DEVICE constexpr detail::if_id<Item, ptrdiff_t> operator-(Item left, Item right) {
    return static_cast<ptrdiff_t>(uint64_t{left.index} - right.index);
}
template <class Item, class Offset>
LODGE_HOST_DEVICE constexpr detail::if_offset<Item, Offset> &operator+=(Item &moved,
                                                                        Offset offset) {
    return moved = lodge::operator+(moved, offset);
}
template <class Item, class Offset>
LODGE_HOST_DEVICE constexpr detail::if_offset<Item, Offset> &operator-=(Item &moved,
                                                                        Offset offset) {
    return moved = lodge::operator-(moved, offset);
}
template <class Item>
LODGE_HOST_DEVICE constexpr detail::if_id<Item, Item &> operator++(Item &moved) {
    return ++moved.index, moved;
}
template <class Item>
LODGE_HOST_DEVICE constexpr detail::if_id<Item, Item &> operator--(Item &moved) {
    return --moved.index, moved;
}
template <class Item>
LODGE_HOST_DEVICE constexpr detail::if_id<Item, Item> operator++(Item &moved, int) {
    return {moved.index++};
}
template <class Item>
LODGE_HOST_DEVICE constexpr detail::if_id<Item, Item> operator--(Item &moved, int) {
    return {moved.index--};
}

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

template <class Item> struct range {
    using cursor = detail::id_cursor<Item>;

    Item first;
    decltype(Item::index) count;

    LODGE_HOST_DEVICE constexpr size_t size() const { return count; }
    LODGE_HOST_DEVICE constexpr bool empty() const { return count == 0; }
    LODGE_HOST_DEVICE constexpr cursor begin() const { return {first}; }
    LODGE_HOST_DEVICE constexpr cursor end() const { return {{first.index + count}}; }

    // The id `offset` items in. A checked build stops at one past the range.
    LODGE_HOST_DEVICE Item operator[](located<size_t> offset) const {
        if (LODGE_CHECKED && offset.value >= count)
            LODGE_STOP(offset.site, "index %llu is out of bounds (a range of %llu)",
                       static_cast<unsigned long long>(offset.value),
                       static_cast<unsigned long long>(count));
        return begin()[static_cast<ptrdiff_t>(offset.value)];
    }

    friend LODGE_HOST_DEVICE constexpr bool operator==(range left, range right) {
        return left.first == right.first && left.count == right.count;
    }
    friend LODGE_HOST_DEVICE constexpr bool operator!=(range left, range right) {
        return !(left == right);
    }
};

} // namespace lodge

#if __cplusplus >= 202002L
template <class Item>
inline constexpr bool std::ranges::enable_borrowed_range<lodge::range<Item>> = true;
#endif
}

#endif
