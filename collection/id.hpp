// Ids and ranges in C++: the structs of id.h, with comparisons and range-for.
#ifndef LODGE_COLLECTION_ID_HPP
#define LODGE_COLLECTION_ID_HPP

extern "C++" {
#include <lodge/ldg/compiler.h>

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

template <class Element> struct range {
    Element first;
    decltype(Element::index) count;

    LODGE_HOST_DEVICE constexpr size_t size() const { return count; }
    LODGE_HOST_DEVICE constexpr bool empty() const { return count == 0; }

    struct cursor {
        Element id;
        LODGE_HOST_DEVICE constexpr Element operator*() const { return id; }
        LODGE_HOST_DEVICE constexpr cursor &operator++() { return ++id.index, *this; }
        LODGE_HOST_DEVICE constexpr bool operator!=(cursor other) const { return id != other.id; }
    };
    LODGE_HOST_DEVICE constexpr cursor begin() const { return {first}; }
    LODGE_HOST_DEVICE constexpr cursor end() const { return {{first.index + count}}; }

    friend LODGE_HOST_DEVICE constexpr bool operator==(range left, range right) {
        return left.first == right.first && left.count == right.count;
    }
    friend LODGE_HOST_DEVICE constexpr bool operator!=(range left, range right) {
        return !(left == right);
    }
};

} // namespace lodge
}

#endif
