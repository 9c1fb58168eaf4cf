// One atomic add for many lanes, in a warp of any width. A `Warp` has these static members:
//
//     lanes                            an unsigned integer with a bit for each lane
//     lower()                          the lanes below this one
//     count(set), first(set)           how many lanes a set has, and the number of its lowest
//     vote(set, condition)             the lanes of the set whose condition holds
//     from_lane(set, value, lane)      that lane's value
//     add(counter, amount)             a plain atomic add
//
// All the lanes of `set` call `vote` and `from_lane` together.
#ifndef LODGE_LDG_DETAIL_WARP_HPP
#define LODGE_LDG_DETAIL_WARP_HPP

extern "C++" {
namespace lodge::detail {

// `peers` are lanes with this counter, this one among them. Their amounts are summed bit by bit,
// since a vote works for any set of lanes.
template <class Warp>
static LODGE_DEVICE_ONLY inline uint64_t add_with_peers(typename Warp::lanes peers,
                                                        uint64_t *counter, uint64_t amount) {
    const typename Warp::lanes lower = Warp::lower();
    uint64_t before = 0, total = 0;
    for (unsigned bit = 0; bit < 64 && Warp::vote(peers, amount >> bit != 0) != 0; ++bit) {
        const typename Warp::lanes with_bit = Warp::vote(peers, amount >> bit & 1) & peers;
        before += static_cast<uint64_t>(Warp::count(with_bit & lower)) << bit;
        total += static_cast<uint64_t>(Warp::count(with_bit)) << bit;
    }
    const uint64_t start = (lower & peers) == 0 ? Warp::add(counter, total) : 0;
    return Warp::from_lane(peers, start, Warp::first(peers)) + before;
}

// For a card that cannot match lanes: those that share the first active lane's counter add
// together, and any other adds alone.
template <class Warp>
static LODGE_DEVICE_ONLY inline uint64_t add_with_first_lane(typename Warp::lanes active,
                                                             uint64_t *counter, uint64_t amount) {
    const auto address = reinterpret_cast<uint64_t>(counter);
    const bool is_peer = Warp::from_lane(active, address, Warp::first(active)) == address;
    const typename Warp::lanes peers = Warp::vote(active, is_peer);
    return is_peer ? add_with_peers<Warp>(peers, counter, amount) : Warp::add(counter, amount);
}

} // namespace lodge::detail
}

#endif
