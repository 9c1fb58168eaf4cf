/// @file
/// A span or view as a cuda::std::mdspan that reads as the span does: a const device view's goes
/// through ldg. This header alone in ldg/ needs libcu++, which comes with the CUDA Toolkit.
///
///     auto mesh = lodge::as_mdspan(densities, layers, rows, columns);
///     float density = mesh(layer, row, column);
#ifndef LODGE_LDG_MDSPAN_CUH
#define LODGE_LDG_MDSPAN_CUH

extern "C++" {
#include "anywhere.hpp"

#include <cuda/std/mdspan>

namespace lodge {

/// An mdspan's accessor that reads through a `Span`. Its data handle is the span, not a pointer: so
/// no unchecked pointer gets in, and a checked build still tests each read's bounds and lifetime.
template <class Span> struct span_accessor {
    /// @{
    /// What the standard asks of an accessor.
    using offset_policy = span_accessor;
    using element_type = typename Span::element_type;
    using reference = typename Span::reference;
    using data_handle_type = Span;

    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE reference access(const Span &items, size_t index) const {
        return detail::read(items, index, LODGE_HERE);
    }
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE Span offset(Span items, size_t first) const {
        items.extent_[0] = items.subspan(first).extent_[0];
        return items;
    }
    /// @}
};

/// The accessor for an mdspan over the caller's own memory. `Element` is const.
template <class Element> using ldg_accessor = span_accessor<ldg_span<Element>>;

/// The mdspan type of a span or view type, to name a kernel's parameter.
template <class Items, class Extents, class Layout = cuda::std::layout_right>
using mdspan_of = cuda::std::mdspan<typename detail::span_in<Items>::element_type, Extents, Layout,
                                    span_accessor<detail::span_in<Items>>>;

/// An mdspan with any layout's mapping. It borrows as `items` does, which must hold all of it.
template <class Items, class Mapping, class Extents = typename Mapping::extents_type>
static LODGE_HOST_DEVICE inline mdspan_of<Items, Extents, typename Mapping::layout_type>
as_mdspan(const Items &items, const Mapping &mapping, lodge_site caller = LODGE_CALLER) {
    const auto size = static_cast<size_t>(mapping.required_span_size());
    return {items.all().subspan(0, size, caller), mapping, {}};
}

/// The same in C order, with these extents.
template <class Items, class... Extent,
          std::enable_if_t<(std::is_integral_v<Extent> && ...), int> = 0>
static LODGE_HOST_DEVICE inline auto as_mdspan(const Items &items, Extent... extent) {
    using extents = cuda::std::dextents<size_t, sizeof...(Extent)>;
    return as_mdspan(items, cuda::std::layout_right::mapping<extents>(extents(extent...)));
}

} // namespace lodge
}

#endif
