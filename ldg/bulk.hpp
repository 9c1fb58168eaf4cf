/// @file
/// Walking a span 16 bytes at a time, whatever the size of its items.
///
///     lodge::bulk_for_each(bytes, lodge::team::grid(), [&](unsigned char byte) { sum += byte; });
#ifndef LODGE_LDG_BULK_HPP
#define LODGE_LDG_BULK_HPP

extern "C++" {
#include "team.hpp"

namespace lodge {
namespace detail {

// The fewest items that fill whole 16-byte words.
template <class Element> inline constexpr size_t bulk_count = 16 / load_width<Element>;

// The items before the first that starts on a 16-byte boundary. In units of the load width an
// item's size is odd, and modulo 16 an odd number's inverse is its cube: so this divides the gap by
// it.
template <class Element>
static LODGE_HOST_DEVICE inline size_t items_before_boundary(const Element *first) {
    constexpr size_t size = sizeof(Element) / load_width<Element>;
    const size_t gap = (0 - reinterpret_cast<uintptr_t>(first)) / load_width<Element>;
    return gap * (size * size * size) % bulk_count<Element>;
}

template <class Span, class Visit, class... Argument>
static LODGE_HOST_DEVICE inline void call(Visit &visit, const Argument &...arguments) {
    if constexpr (is_host_only<Span>)
        call_on_host(visit, arguments...);
    else
        visit(arguments...);
}

template <class Span, class Visit, class Element>
static LODGE_HOST_DEVICE inline void visit_item(Visit &visit, const Element &item,
                                                [[maybe_unused]] size_t index) {
    if constexpr (std::is_invocable_v<Visit &, const Element &>)
        call<Span>(visit, item);
    else
        call<Span>(visit, item, index);
}

} // namespace detail

/// Calls `visit(item)` or `visit(item, index)` once for each item of a span or view, on one of the
/// team's threads, in rising order within a thread. Every member must call it with the same items.
/// Fewer than 16 items at each end are loaded singly, and nothing outside the span is read.
template <class Items, class Visit>
static LODGE_HOST_DEVICE inline void bulk_for_each(const Items &items, team readers, Visit &&visit,
                                                   lodge_site caller = LODGE_CALLER) {
    using span = detail::span_in<Items>;
    constexpr size_t per_run = detail::bulk_count<typename span::value_type>;
    detail::check_team(readers, caller);

    const auto all = items.all();
    const size_t to_boundary = detail::items_before_boundary(all.data());
    const size_t head = to_boundary < all.size() ? to_boundary : all.size();
    const auto runs = detail::runs_in<per_run>(all, head, (all.size() - head) / per_run, caller);
    const size_t tail = head + runs.size() * per_run;

    for (size_t index = readers.rank; index < head; index += readers.size)
        detail::visit_item<span>(visit, detail::read(all, index, caller), index);
    for (size_t number = readers.rank; number < runs.size(); number += readers.size) {
        const auto run = detail::read(runs, number, caller);
        LODGE_UNROLL
        for (size_t offset = 0; offset < per_run; ++offset)
            detail::visit_item<span>(visit, run.items[offset], head + number * per_run + offset);
    }
    for (size_t index = tail + readers.rank; index < all.size(); index += readers.size)
        detail::visit_item<span>(visit, detail::read(all, index, caller), index);
}

} // namespace lodge
}

#endif
