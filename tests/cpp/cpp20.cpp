#include <lodge/lodge.hpp>

#include <algorithm>
#include <array>
#include <criterion/criterion.h>
#include <ranges>
#include <span>

namespace {

struct Point {
    int x, y;
};
LODGE_COLLECTION(Points, Point);
LODGE_COLLECTION(Numbers, int);

template <class Range>
concept is_view = std::ranges::random_access_range<Range> && std::ranges::sized_range<Range> &&
    std::ranges::common_range<Range> && std::ranges::borrowed_range<Range> &&
    std::ranges::view<Range>;

static_assert(std::random_access_iterator<lodge::ldg_iterator<const int>>);
static_assert(std::random_access_iterator<Points_device_const_iterator>);
static_assert(!std::contiguous_iterator<lodge::ldg_iterator<const int>>);
static_assert(!std::indirectly_writable<lodge::ldg_iterator<const Point>, Point>);
static_assert(is_view<lodge::ldg_span<const Point>> && is_view<Points_host_span>);
static_assert(is_view<Points_device_const_span> && is_view<Points_device_const_reference>);

// Only host memory becomes a std::span, and only writable memory a writable one.
static_assert(std::is_convertible_v<Points_host_span, std::span<Point>>);
static_assert(std::is_convertible_v<Points_host_const_reference, std::span<const Point>>);
static_assert(!std::is_constructible_v<std::span<Point>, Points_host_const_span>);
static_assert(!std::is_constructible_v<std::span<Point>, Points_device_span>);
static_assert(!std::is_constructible_v<std::span<const Point>, Points_device_const_span>);

} // namespace

Test(cpp20, range_algorithms_and_adaptors_take_ldg_spans) {
    const Point points[] = {{1, 10}, {2, 20}, {4, 40}, {8, 80}};
    const lodge::ldg_span span(points);
    cr_assert_eq((*std::ranges::lower_bound(span.subspan(1), 3, {}, &Point::x)).y, 40);
    // Before version 16, Clang cannot compile libstdc++'s adaptors.
#if !defined(__clang__) || __clang_major__ >= 16
    const auto heights = span | std::views::reverse | std::views::drop(1) |
                         std::views::transform([](Point point) { return point.y; });
    cr_assert(std::ranges::equal(heights, std::array{40, 20, 10}));
#endif
}

Test(cpp20, host_spans_and_std_spans_convert) {
    const auto building = lodge::create<Numbers_host_value>();
    const int items[] = {3, 1, 2};
    const Numbers_range range = lodge::append(building, std::span(items));
    const std::span<int> writable = (*building)[range];
    std::ranges::sort(writable);
    const std::span readable = lodge::view(building);
    cr_assert(std::ranges::equal(readable, std::array{1, 2, 3}));
    cr_assert_eq(lodge::ldg_span(readable).back(), 3);
    cr_assert_eq(lodge::ldg_span(std::span(items).subspan(1)).front(), 1);
}
