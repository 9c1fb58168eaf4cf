// Bulk and tile loads on the host, where a team's members run one after another.
#include "blobs.hpp"

#include <algorithm>
#include <criterion/criterion.h>
#include <numeric>
#include <utility>

namespace {

// Notes the address and size of each load that is made through it.
struct spying_access : lodge::plain_access<LODGE_HOST> {
    static inline std::vector<std::pair<uintptr_t, size_t>> loads;

    __attribute__((noinline)) static void note(const void *address, size_t size) {
        loads.emplace_back(reinterpret_cast<uintptr_t>(address), size);
    }
    template <class T> static T &load(T *item) { return note(item, sizeof(T)), *item; }
};

template <class Span> auto spy_on(Span items) {
    spying_access::loads.clear();
    return lodge::span<typename Span::element_type, spying_access>{{items.extent_[0]}};
}

struct walk {
    size_t count, first, team_size;
};

// How often each item came to a visitor, intact and in rising order.
template <size_t Size> std::vector<int> visits_in(const void *pattern, walk plan) {
    std::vector<int> visits(plan.count - plan.first);
    const auto items = spy_on(blobs_over<Size>(pattern, plan.count).subspan(plan.first));
    for (size_t rank = 0; rank < plan.team_size; ++rank) {
        size_t next = 0;
        lodge::bulk_for_each(items, {rank, plan.team_size}, [&](blob<Size> item, size_t index) {
            visits[index] += is_item(item.bytes, Size, plan.first + index) && index >= next;
            next = index + 1;
        });
    }
    return visits;
}

// At most 15 items at each end are loaded singly, and no byte twice.
bool loads_were_wide(size_t expected_bytes) {
    size_t narrow = 0, bytes = 0;
    for (const auto &[address, size] : spying_access::loads) {
        if (size % 16 == 0 && address % 16 != 0)
            return false;
        narrow += size % 16 != 0;
        bytes += size;
    }
    return narrow <= 30 && bytes == expected_bytes;
}

// Sixteen starts give every alignment there is.
void check_size(size_t size, std::vector<int> (*visits)(const void *, walk)) {
    for (const size_t count : {0U, 1U, 15U, 16U, 17U, 100U}) {
        const auto pattern = make_pattern(count * size);
        for (size_t first = 0; first <= std::min<size_t>(count, 16); ++first)
            for (const size_t team_size : {1U, 3U, 32U})
                cr_assert(visits(pattern.data(), {count, first, team_size}) ==
                                  std::vector<int>(count - first, 1) &&
                              loads_were_wide((count - first) * size),
                          "%zu items of %zu bytes, from %zu, in %zu threads", count, size, first,
                          team_size);
    }
}

template <size_t... Size> void check_sizes() { (check_size(Size, visits_in<Size>), ...); }

std::vector<int> count_to(size_t count) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

// What `load` leaves in an array of -1s, with the count that it returns last.
template <class Load> std::vector<int> loaded_by(Load load) {
    int items[4] = {-1, -1, -1, -1};
    const int count = static_cast<int>(load(items));
    return {items[0], items[1], items[2], items[3], count};
}
#define assert_loads(call, ...) \
    cr_assert((loaded_by([&](int(&into)[4]) { return call; }) == std::vector<int>{__VA_ARGS__}))

} // namespace

// Each remainder modulo 16 has a head of its own length.
Test(bulk, visits_each_item_once_by_aligned_words_whatever_the_size_start_and_team) {
    check_sizes<1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 24, 33>();
}

Test(tile, blocked_gives_neighbours_and_leaves_the_rest_of_a_partial_tile) {
    const auto numbers = count_to(10);
    const lodge::ldg_span span(numbers);
    assert_loads(lodge::load_blocked(into, span, 1), 4, 5, 6, 7, 4);
    assert_loads(lodge::load_blocked(into, span, 2), 8, 9, -1, -1, 2);
    assert_loads(lodge::load_blocked(into, span, 3), -1, -1, -1, -1, 0);
    assert_loads(lodge::load_blocked(into, span.subspan(1), 1), 5, 6, 7, 8, 4);
}

Test(tile, blocked_is_one_load_only_where_that_is_aligned) {
    const auto numbers = count_to(10);
    const lodge::ldg_span span(numbers);
    int items[4];
    lodge::load_blocked(items, spy_on(span), 1);
    cr_assert_eq(spying_access::loads.size(), 1);
    lodge::load_blocked(items, spy_on(span.subspan(1)), 1);
    cr_assert_eq(spying_access::loads.size(), 4);
}

Test(tile, striped_steps_by_the_team_or_the_warp) {
    const auto numbers = count_to(45);
    const lodge::ldg_span span(numbers);
    assert_loads(lodge::load_striped(into, span, {2, 10}), 2, 12, 22, 32, 4);
    assert_loads(lodge::load_striped(into, span, {5, 20}), 5, 25, -1, -1, 2);
    assert_loads(lodge::load_warp_striped<4>(into, span, 6), 18, 22, 26, 30, 4);
    assert_loads(lodge::load_warp_striped<4>(into, span, 9), 33, 37, 41, -1, 3);
    assert_loads(lodge::load_warp_striped(into, span, 12), 12, 44, -1, -1, 2);
    assert_loads(lodge::load_warp_striped(into, span, 32), -1, -1, -1, -1, 0);
}
