// Ids and ranges in C++: the structs of id.h, with comparisons and range-for.
#ifndef LODGE_COLLECTION_ID_HPP
#define LODGE_COLLECTION_ID_HPP

#include <lodge/ldg/compiler.h>

namespace lodge {

template <class Key, class Index> struct id {
    Index index;

    LODGE_HOST_DEVICE static constexpr id null() { return {static_cast<Index>(-1)}; }
    LODGE_HOST_DEVICE constexpr explicit operator bool() const { return *this != null(); }

    friend LODGE_HOST_DEVICE constexpr bool operator==(id a, id b) { return a.index == b.index; }
    friend LODGE_HOST_DEVICE constexpr bool operator!=(id a, id b) { return a.index != b.index; }
    friend LODGE_HOST_DEVICE constexpr bool operator<(id a, id b) { return a.index < b.index; }
};

template <class Id> struct range {
    Id first;
    decltype(Id::index) count;

    LODGE_HOST_DEVICE constexpr size_t size() const { return count; }
    LODGE_HOST_DEVICE constexpr bool empty() const { return count == 0; }

    struct cursor {
        Id id;
        LODGE_HOST_DEVICE constexpr Id operator*() const { return id; }
        LODGE_HOST_DEVICE constexpr cursor &operator++() { return ++id.index, *this; }
        LODGE_HOST_DEVICE constexpr bool operator!=(cursor other) const { return id != other.id; }
    };
    LODGE_HOST_DEVICE constexpr cursor begin() const { return {first}; }
    LODGE_HOST_DEVICE constexpr cursor end() const { return {{first.index + count}}; }

    friend LODGE_HOST_DEVICE constexpr bool operator==(range a, range b) {
        return a.first == b.first && a.count == b.count;
    }
    friend LODGE_HOST_DEVICE constexpr bool operator!=(range a, range b) { return !(a == b); }
};

} // namespace lodge

#endif
