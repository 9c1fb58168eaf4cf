// ldg spans with the standard algorithms of C++17.
#include "collection/points.h"

#include <lodge/lodge.hpp>

#include <algorithm>
#include <array>
#include <criterion/criterion.h>
#include <numeric>
#include <unordered_set>
#include <vector>

namespace {

const std::vector<int> primes = {2, 3, 5, 7, 11, 13};

template <class Source> using deduced_from = decltype(lodge::ldg_span(std::declval<Source>()));
using point_span = lodge::ldg_span<const Point>;
static_assert(std::is_same_v<deduced_from<const Point (&)[2]>, point_span>);
static_assert(std::is_same_v<deduced_from<const std::array<Point, 2> &>, point_span>);
static_assert(std::is_same_v<deduced_from<const std::vector<Point> &>, point_span>);
static_assert(std::is_same_v<deduced_from<Points_device_const_reference>, point_span>);
static_assert(std::is_same_v<deduced_from<Points_device_const_span>, point_span>);
static_assert(std::is_same_v<deduced_from<point_span>, point_span>);

// Neither a temporary's items nor writable ones make an ldg span.
static_assert(!std::is_constructible_v<point_span, std::vector<Point>>);
static_assert(!std::is_constructible_v<point_span, const std::vector<Point>>);
static_assert(!std::is_constructible_v<point_span, Points_device_reference>);
static_assert(!std::is_constructible_v<point_span, Points_host_span>);

} // namespace

Test(ranges, the_standard_algorithms_take_ldg_iterators) {
    const lodge::ldg_span span(primes);
    cr_assert_eq(std::accumulate(span.begin(), span.end(), 0), 41);
    cr_assert_eq(std::lower_bound(span.begin(), span.end(), 6) - span.begin(), 3);
    cr_assert_eq(*std::max_element(span.begin(), span.end()), 13);
    cr_assert(std::is_sorted(span.begin(), span.end()));
    cr_assert(std::vector<int>(span.begin(), span.end()) == primes);
}

Test(ranges, iterators_step_both_ways) {
    const lodge::ldg_span span(primes);
    auto at = span.begin();
    cr_assert(*at++ == 2 && *++at == 5 && at[2] == 11 && at[-1] == 3);
    cr_assert(*at-- == 5 && *--at == 2 && *(2 + at) == 5 && *(span.end() - 1) == 13);
    cr_assert(*(at += 4) == 11 && *(at -= 1) == 7);
}

Test(ranges, a_reverse_iterator_gives_values_that_outlive_it) {
    const Point points[] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    const lodge::ldg_span span(points);
    const auto first = std::make_reverse_iterator(span.end());
    const auto last = std::make_reverse_iterator(span.begin());
    static_assert(!std::is_reference_v<decltype(*first)>);
    const Point &back = *first, &front = first[2];
    cr_assert(last - first == 3 && back.z == 9 && front.x == 1);
    cr_assert_eq(std::vector<Point>(first, last)[1].y, 5);
}

Test(ranges, host_views_are_sorted_in_place_and_read_as_ldg_spans) {
    Point points[] = {{3, 0, 0}, {1, 0, 0}, {2, 0, 0}};
    Points_host_reference view;
    cr_assert_eq(lodge_adopt(&view, points, 3).code, LODGE_OK);
    std::sort(view.begin(), view.end(), [](Point left, Point right) { return left.x < right.x; });
    cr_assert(view.begin()->x == 1 && points[2].x == 3);
    cr_assert_eq(lodge::ldg_span(lodge_view(view))[1].x, 2);
}

Test(ranges, a_range_of_ids_has_a_size) {
    const Points_range some = lodge_range(Points, 4, 3);
    cr_assert(some.size() == 3 && !some.empty() && lodge_range(Points, 4, 0).empty());
}

Test(ranges, ids_are_keys_of_unordered_containers) {
    const std::unordered_set<Points_id> seen = {{1}, {2}, {1}, Points_id::null()};
    cr_assert(seen.size() == 3 && seen.count({2}) == 1 && seen.count({3}) == 0);
}
