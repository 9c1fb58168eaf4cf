/// @file
/// Saving and opening in C++. Each function does what its macro in image.h or convert.h does, and
/// throws `lodge::error`. A path is a C string, a `std::string` or a `std::filesystem::path`.
///
///     lodge::save("tables.lodge", tables);
///     const auto opened = lodge::open<Tables_sealed>("tables.lodge");
#ifndef LODGE_IMAGE_IMAGE_HPP
#define LODGE_IMAGE_IMAGE_HPP

extern "C++" {
#include "convert.h"

#include <lodge/collection/owner.hpp>

#include <initializer_list>

namespace lodge {
namespace detail {
template <class Path> static const char *path_text(const Path &path) {
    if constexpr (std::is_convertible_v<Path, const char *>)
        return path;
    else
        return path.c_str();
}
} // namespace detail

/// `lodge_save`. `sealed` is an owner, or a group or collection in one. Blocks.
template <class Path, class Source>
static void save(const Path &path, const Source &sealed, const lodge_image_options &options = {}) {
    (check)(lodge_save(detail::path_text(path), detail::raw(sealed), &options));
}

/// `lodge_open`, as an owner that frees itself. `Sealed` is a `Name_sealed`. Blocks.
template <class Sealed, class Path>
[[nodiscard]] static owner<Sealed> open(const Path &path, const lodge_image_options &options = {}) {
    static_assert(detail::tags_of<Sealed> == (LODGE_HOST | LODGE_SEALED), "open makes a _sealed");
    owner<Sealed> sealed;
    (check)(lodge_owner_open_(sealed.out(), sizeof(Sealed),
                              detail::describe<detail::family_of<Sealed>::outline_>,
                              detail::path_text(path), &options));
    return sealed;
}

/// `lodge_open_converting`, as an owner that frees itself. `changes` is a braced list, or any
/// contiguous range, of `lodge_change`. Blocks.
template <class Sealed, class Path, class Changes = std::initializer_list<lodge_change>>
[[nodiscard]] static owner<Sealed> open_converting(const Path &path, const Changes &changes = {},
                                                   const lodge_image_options &options = {}) {
    static_assert(detail::tags_of<Sealed> == (LODGE_HOST | LODGE_SEALED), "open makes a _sealed");
    owner<Sealed> sealed;
    (check)(lodge_owner_open_converting_(
        sealed.out(), sizeof(Sealed), detail::describe<detail::family_of<Sealed>::outline_>,
        detail::path_text(path), std::data(changes), std::size(changes), &options));
    return sealed;
}

} // namespace lodge
}

#endif
