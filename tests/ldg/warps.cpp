// The logic of warps, at the widths of both vendors, with a host thread for each lane.
#include "support/support.h"

#include <lodge/ldg/detail/warp.hpp>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <map>
#include <mutex>
#include <numeric>
#include <thread>
#include <utility>
#include <vector>

namespace {

// Where the lanes of a set wait for one another, and swap values.
struct meeting {
    uint64_t arrived = 0;
    std::array<uint64_t, 64> values{};
};

std::mutex lock;
std::condition_variable someone_arrived;
std::map<std::pair<uint64_t, int>, meeting> meetings; // by set, and how often it has met before
size_t atomics_made;
thread_local int own_lane;
thread_local std::map<uint64_t, int> times_met;

std::array<uint64_t, 64> meet(uint64_t set, uint64_t value) {
    std::unique_lock held(lock);
    meeting &here = meetings[{set, times_met[set]++}];
    here.values[static_cast<size_t>(own_lane)] = value;
    here.arrived |= uint64_t{1} << own_lane;
    if (here.arrived == set)
        someone_arrived.notify_all();
    someone_arrived.wait(held, [&] { return here.arrived == set; });
    return here.values;
}

template <class Lanes> struct warp_of {
    using lanes = Lanes;
    static lanes lower() { return (lanes{1} << own_lane) - 1; }
    static int count(lanes set) { return __builtin_popcountll(set); }
    static int first(lanes set) { return __builtin_ctzll(set); }
    static lanes vote(lanes set, bool holds) {
        const auto bits = meet(set, uint64_t{holds} << own_lane);
        return static_cast<lanes>(std::accumulate(bits.begin(), bits.end(), uint64_t{0}));
    }
    static uint64_t from_lane(lanes set, uint64_t value, int lane) {
        return meet(set, value)[static_cast<size_t>(lane)];
    }
    static uint64_t add(uint64_t *counter, uint64_t amount) {
        const std::lock_guard held(lock);
        ++atomics_made;
        return std::exchange(*counter, *counter + amount);
    }
};

struct request {
    int lane;
    size_t counter;
    uint64_t amount, before;
};

template <class Lanes> Lanes lanes_with(const std::vector<request> &requests, size_t counter) {
    Lanes set = 0;
    for (const request &each : requests)
        set |= static_cast<Lanes>(each.counter == counter) << each.lane;
    return set;
}

// Some lanes, always with the last among them, add to one of two counters.
std::vector<request> random_requests(uint64_t *seed, int width) {
    std::vector<request> requests;
    const size_t one_in = 1 + random_below(seed, 3), counters = 1 + random_below(seed, 2);
    for (int lane = 0; lane < width; ++lane) {
        const uint64_t amount = (1 + random_below(seed, 7)) << (lane == 5 ? 33 : 0);
        if (lane == width - 1 || random_below(seed, one_in) == 0)
            requests.push_back({lane, random_below(seed, counters), amount, 0});
    }
    return requests;
}

template <class Lanes> void check_adds(bool can_match) {
    using warp = warp_of<Lanes>;
    uint64_t seed = 64;
    for (int trial = 0; trial < 6; ++trial) {
        std::vector<request> requests = random_requests(&seed, 8 * sizeof(Lanes));
        const Lanes peers[] = {lanes_with<Lanes>(requests, 0), lanes_with<Lanes>(requests, 1)};
        uint64_t counters[] = {1000, 1000}, next[] = {1000, 1000};
        meetings.clear();
        atomics_made = 0;
        std::vector<std::thread> threads;
        threads.reserve(requests.size());
        for (request &each : requests) {
            threads.emplace_back([&, own = &each] {
                using namespace lodge::detail;
                own_lane = own->lane;
                uint64_t *const counter = counters + own->counter;
                own->before =
                    can_match
                        ? add_with_peers<warp>(peers[own->counter], counter, own->amount)
                        : add_with_first_lane<warp>(peers[0] | peers[1], counter, own->amount);
            });
        }
        for (std::thread &each : threads)
            each.join();

        const auto others = static_cast<size_t>(warp::count(peers[1 - requests.front().counter]));
        cr_assert_eq(atomics_made, 1 + (can_match ? std::min<size_t>(others, 1) : others));
        std::sort(requests.begin(), requests.end(),
                  [](request left, request right) { return left.before < right.before; });
        for (const request &each : requests) {
            cr_assert_eq(each.before, next[each.counter], "lane %d", each.lane);
            next[each.counter] += each.amount;
        }
        cr_assert(counters[0] == next[0] && counters[1] == next[1]);
    }
}

template <size_t Width> void check_warps_of_a_block(size_t threads) {
    for (size_t first = 0; first < threads; first += Width) {
        const size_t size = std::min(Width, threads - first);
        for (size_t lane = 0; lane < size; ++lane) {
            const lodge::team warp = lodge::team{first + lane, threads}.warp_<Width>();
            cr_assert(warp.rank == lane && warp.size == size);
        }
    }
}

template <size_t Width> void check_striped_tiles() {
    alignas(16) int numbers[500];
    std::iota(std::begin(numbers), std::end(numbers), 0);
    const lodge::ldg_span items(static_cast<const int *>(numbers), std::size(numbers));
    size_t total = 0;
    for (size_t rank = 0; rank < 192; ++rank) {
        int tile[3] = {};
        const size_t count = lodge::load_warp_striped<Width>(tile, items, rank);
        for (size_t slot = 0; slot < count; ++slot)
            cr_assert_eq(static_cast<size_t>(tile[slot]),
                         (rank / Width * 3 + slot) * Width + rank % Width);
        total += count;
    }
    cr_assert_eq(total, items.size());
}

} // namespace

Test(warps, lanes_that_match_make_one_atomic_for_each_counter) {
    check_adds<uint32_t>(true);
    check_adds<uint64_t>(true);
}

Test(warps, lanes_that_cannot_match_join_the_first_or_add_alone) {
    check_adds<uint32_t>(false);
    check_adds<uint64_t>(false);
}

Test(warps, only_the_last_warp_of_a_block_is_partial) {
    for (const size_t threads : {1U, 45U, 64U, 100U, 256U}) {
        check_warps_of_a_block<32>(threads);
        check_warps_of_a_block<64>(threads);
    }
}

Test(warps, striped_tiles_follow_the_width) {
    check_striped_tiles<32>();
    check_striped_tiles<64>();
}
