// Just enough of the interface of Celeritas's collections for before.hpp to compile and run on the
// host. It is not Celeritas's code, and its "device" memory is the host's.
#ifndef MIGRATING_STAND_IN_HPP
#define MIGRATING_STAND_IN_HPP

#include <cassert>
#include <vector>

#define CELER_FUNCTION
#define CELER_EXPECT(condition) assert(condition)

namespace celeritas {

enum class Ownership {
    value,
    const_reference
};
enum class MemSpace {
    host,
    native = host
};

template <class T> struct ItemId { unsigned index; };
using MaterialId = ItemId<struct Material>;

template <class T> struct ItemRange {
    unsigned first, count;
    unsigned size() const { return count; }
};

template <class T, Ownership, MemSpace, class Id = ItemId<T>> struct Collection {
    std::vector<T> items;

    template <Ownership W, MemSpace M> Collection &operator=(const Collection<T, W, M, Id> &other) {
        items = other.items;
        return *this;
    }
    bool empty() const { return items.empty(); }
    const T &operator[](Id id) const { return items[id.index]; }
    const T *operator[](ItemRange<T> range) const { return &items[range.first]; }
};

template <class T> struct CollectionBuilder {
    std::vector<T> &items;

    void push_back(const T &item) { items.push_back(item); }
    template <class Iterator> ItemRange<T> insert_back(Iterator first, Iterator last) {
        const auto start = static_cast<unsigned>(items.size());
        items.insert(items.end(), first, last);
        return {start, static_cast<unsigned>(last - first)};
    }
};
template <class T, class Id>
CollectionBuilder<T> make_builder(Collection<T, Ownership::value, MemSpace::host, Id> *collection) {
    return {collection->items};
}

template <template <Ownership, MemSpace> class Data>
using HostVal = Data<Ownership::value, MemSpace::host>;
template <template <Ownership, MemSpace> class Data>
using NativeCRef = Data<Ownership::const_reference, MemSpace::native>;

} // namespace celeritas

#endif
