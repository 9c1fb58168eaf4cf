/// @file
/// Filling and sizing a value, or a member of one. Each function does what the macro of the same
/// name does in build.h, but throws lodge::error at once and leaves no sticky status.
#ifndef LODGE_COLLECTION_BUILD_HPP
#define LODGE_COLLECTION_BUILD_HPP

extern "C++" {
#include "build.h"
#include "owner.hpp"

#include <initializer_list>
#include <typeindex> // the smallest header that declares std::hash

// Builders look ids up in unordered containers. The reference mentions this under lodge::id.
/// @cond
template <class Key, class Index> struct std::hash<lodge::id<Key, Index>> {
    size_t operator()(lodge::id<Key, Index> id) const noexcept { return id.index; }
};
/// @endcond

namespace lodge {
namespace detail {

template <class Target> using element_of = typename raw_in<Target>::span::value_type;

// The first item of a contiguous range that the host can read.
template <class Range> static auto host_items(const Range &range) {
    if constexpr (has_span<Range>)
        static_assert(span_in<Range>::access::spaces & LODGE_HOST,
                      "device memory cannot be read in host code");
    static_assert(std::is_pointer_v<decltype(std::data(range))>,
                  "these items are not in host memory");
    return std::data(range);
}

// A failed addition gives an empty range.
template <class Raw, class Range>
static Range added(const Raw &collection, Range range, size_t count) {
    if (range.count != count)
        (check)(lodge_take_status(collection));
    return range;
}

} // namespace detail

/// Adds one item, as `lodge_push` does, and gives its id.
template <class Target>
static auto push(const Target &target, const detail::element_of<Target> &item) {
    const auto &collection = detail::raw(target);
    // `item` may be the collection's own, which growing moves: the macro copies it first.
    const auto id = lodge_push(collection, item);
    if (!id)
        (check)(lodge_take_status(collection));
    return id;
}

/// Adds a copy of `items`, as `lodge_append` does, and gives their range. They are a braced list,
/// or any contiguous range on the host: an array, vector, string, span or view.
template <class Target, class Range = std::initializer_list<detail::element_of<Target>>>
static auto append(const Target &target, const Range &items) {
    const auto &collection = detail::raw(target);
    const size_t count = std::size(items);
    return detail::added(collection, lodge_append(collection, detail::host_items(items), count),
                         count);
}

/// As lodge::append, but finds equal items as `lodge_append_unique` does.
template <class Target, class Range = std::initializer_list<detail::element_of<Target>>>
static auto append_unique(const Target &target, const Range &items) {
    const auto &collection = detail::raw(target);
    const size_t count = std::size(items);
    return detail::added(collection,
                         lodge_append_unique(collection, detail::host_items(items), count), count);
}

/// Adds `count` zeroed items, as `lodge_extend` does, and gives their range.
template <class Target> static auto extend(const Target &target, size_t count) {
    const auto &collection = detail::raw(target);
    return detail::added(collection, lodge_extend(collection, count), count);
}

/// Makes room, as `lodge_reserve` does.
template <class Target> static void reserve(const Target &target, size_t count) {
    (check)(lodge_reserve(detail::raw(target), count));
}

/// Makes room by a `Name_sizes`, as `lodge_reserve_each` does.
template <class Target>
static void reserve_each(const Target &target,
                         const detail::sizes_of<detail::raw_in<Target>> &sizes) {
    (check)(lodge_reserve_each(detail::raw(target), sizes));
}

/// Sets sizes, as `lodge_resize` does.
template <class Target> static void resize(const Target &target, size_t count) {
    (check)(lodge_resize(detail::raw(target), count));
}

/// Sets sizes by a `Name_sizes`, as `lodge_resize_each` does.
template <class Target>
static void resize_each(const Target &target,
                        const detail::sizes_of<detail::raw_in<Target>> &sizes) {
    (check)(lodge_resize_each(detail::raw(target), sizes));
}

} // namespace lodge
}

#endif
