/// @file
/// Moving owners between the host and a device. Each function does what the macro of the same name
/// does in transfer.h, and blocks when that does; it returns what that fills in, and throws
/// lodge::error. A source is an owner, or the C struct of one.
#ifndef LODGE_COLLECTION_TRANSFER_HPP
#define LODGE_COLLECTION_TRANSFER_HPP

extern "C++" {
#include "build.hpp"
#include "transfer.h"

#include <vector>

namespace lodge {
namespace detail {
template <class Source> using owners_in = owners_of<raw_in<Source>>;
} // namespace detail

/// Gives a sealed group's copy on the stream's device, as `lodge_mirror` does. Blocks.
template <class Sealed>
[[nodiscard]] static auto mirror(const Sealed &sealed, lodge_stream stream) {
    owner<typename detail::owners_in<Sealed>::mirror> made;
    (check)(lodge_mirror(made.out(), detail::raw(sealed), stream));
    return made;
}

/// As lodge::mirror, but only queued: see `lodge_mirror_async`.
template <class Sealed>
[[nodiscard]] static auto mirror_async(const Sealed &sealed, lodge_stream stream) {
    owner<typename detail::owners_in<Sealed>::mirror> made;
    (check)(lodge_mirror_async(made.out(), detail::raw(sealed), stream));
    return made;
}

/// Gives state made from a host value, as `lodge_upload` does. Blocks.
template <class Value> [[nodiscard]] static auto upload(const Value &value, lodge_stream stream) {
    owner<typename detail::owners_in<Value>::state> made;
    (check)(lodge_upload(made.out(), detail::raw(value), stream));
    return made;
}

/// Gives a `_sealed` from a mirror, or a `_host_value` from state, as `lodge_download` does.
/// Blocks.
template <class Source>
[[nodiscard]] static auto download(const Source &source, const lodge_options &options = {}) {
    using owners = detail::owners_in<Source>;
    constexpr bool is_mirror = std::is_same_v<detail::raw_in<Source>, typename owners::mirror>;
    owner<std::conditional_t<is_mirror, typename owners::sealed, typename owners::value>> made;
    (check)(lodge_download(made.out(), detail::raw(source), &options));
    return made;
}

/// Gives a `std::vector` with a copy of one collection of an owner, from either space. It blocks
/// and fails as `lodge_download_items` does. A collection of `bool` does not compile.
template <class Source> [[nodiscard]] static auto to_vector(const Source &source) {
    using item = detail::element_of<Source>;
    static_assert(!std::is_same_v<item, bool>, "std::vector<bool> holds no bools: use download");
    const auto &collection = detail::raw(source);
    std::vector<item> items(collection.size());
    (check)(lodge_download_items(items.data(), collection, lodge_ids(collection)));
    return items;
}

/// Gives the writable span of a range of a sealed collection, as `lodge_edit` does.
template <class Source>
[[nodiscard]] static auto edit(const Source &source, typename detail::raw_in<Source>::range range) {
    span_of<detail::family_of<detail::raw_in<Source>>, LODGE_HOST | LODGE_REFERENCE> items{};
    (check)(lodge_edit(&items, detail::raw(source), range));
    return items;
}

/// Sends a mirror its source's edits, as `lodge_sync` does. Blocks.
template <class Mirror, class Sealed> static void sync(const Mirror &mirror, const Sealed &sealed) {
    (check)(lodge_sync(detail::raw(mirror), detail::raw(sealed)));
}

/// As lodge::sync, but only queued: see `lodge_sync_async`.
template <class Mirror, class Sealed>
static void sync_async(const Mirror &mirror, const Sealed &sealed) {
    (check)(lodge_sync_async(detail::raw(mirror), detail::raw(sealed)));
}

} // namespace lodge
}

#endif
