/// @file
/// Loading Count items per thread from a span or view, in the arrangements of CUB's block and warp
/// loads.
///
///     float mine[4] = {};
///     const size_t count = lodge::load_blocked(mine, energies, lodge::team::grid().rank);
///
/// Each function returns how many of the Count items exist. They come first in `into`, whose other
/// entries keep their values, so a partial tile needs no other care.
#ifndef LODGE_LDG_TILE_HPP
#define LODGE_LDG_TILE_HPP

extern "C++" {
#include "team.hpp"

namespace lodge {
namespace detail {

template <class Element, size_t Count, class Span>
static LODGE_HOST_DEVICE inline size_t load_strided(Element (&into)[Count], const Span &items,
                                                    size_t first, size_t stride,
                                                    lodge_site caller) {
    static_assert(std::is_same_v<Element, typename Span::value_type>,
                  "a tile is loaded into an array of the span's own element");
    size_t count = 0;
    LODGE_UNROLL
    for (size_t slot = 0; slot < Count; ++slot) {
        if (first + slot * stride < items.size()) {
            into[slot] = detail::read(items, first + slot * stride, caller);
            ++count;
        }
    }
    return count;
}

} // namespace detail

/// Loads neighbouring items: `into[k]` is item `rank * Count + k`. The Count items are loaded as
/// one, in the widest words that divide their size, if the span starts on a multiple of that width,
/// as a whole collection does.
template <class Element, size_t Count, class Items>
static LODGE_HOST_DEVICE inline size_t load_blocked(Element (&into)[Count], const Items &items,
                                                    size_t rank, lodge_site caller = LODGE_CALLER) {
    const auto all = items.all();
    const bool is_aligned =
        reinterpret_cast<uintptr_t>(all.data()) % load_width<Element[Count]> == 0;
    if (!is_aligned || rank >= all.size() / Count)
        return detail::load_strided(into, all, rank * Count, 1, caller);

    const auto run = detail::read(detail::runs_in<Count>(all, rank * Count, 1, caller), 0, caller);
    LODGE_UNROLL
    for (size_t slot = 0; slot < Count; ++slot)
        into[slot] = run.items[slot];
    return Count;
}

/// Loads items a team apart: `into[k]` is item `rank + k * size`, for the team's rank and size.
template <class Element, size_t Count, class Items>
static LODGE_HOST_DEVICE inline size_t load_striped(Element (&into)[Count], const Items &items,
                                                    team readers,
                                                    lodge_site caller = LODGE_CALLER) {
    detail::check_team(readers, caller);
    return detail::load_strided(into, items.all(), readers.rank, readers.size, caller);
}

/// Each logical warp of `Width` threads takes the next `Width * Count` items, striped: `into[k]` is
/// item `warp * Width * Count + lane + k * Width`, where `rank` is `warp * Width + lane`.
template <size_t Width = LODGE_WARP_SIZE, class Element, size_t Count, class Items>
static LODGE_HOST_DEVICE inline size_t load_warp_striped(Element (&into)[Count], const Items &items,
                                                         size_t rank,
                                                         lodge_site caller = LODGE_CALLER) {
    static_assert(Width > 0, "a logical warp has at least one thread");
    const size_t lane = rank % Width;
    return detail::load_strided(into, items.all(), (rank - lane) * Count + lane, Width, caller);
}

} // namespace lodge
}

#endif
