/// @file
/// The threads that share one read, and the runs of items that they load at once.
#ifndef LODGE_LDG_TEAM_HPP
#define LODGE_LDG_TEAM_HPP

extern "C++" {
#include "anywhere.hpp"

namespace lodge {

/// This thread's place among those that share a read. Any `{rank, size}` with `rank < size` will
/// do, on the host too. Members never wait for one another, so they need not run together.
struct team {
    size_t rank; ///< This thread's number, from 0.
    size_t size; ///< How many threads there are.

    /// This thread alone.
    LODGE_HOST_DEVICE static constexpr team thread() { return {0, 1}; }

#if LODGE_GPU_COMPILER
    /// This thread's warp, in a kernel. A block's last warp may have fewer threads than the others.
    LODGE_DEVICE_ONLY static team warp() { return block().warp_<LODGE_WARP_SIZE>(); }
    /// This thread's block, in a kernel.
    LODGE_DEVICE_ONLY static team block() {
        return {(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x,
                blockDim.x * blockDim.y * blockDim.z};
    }
    /// All of the kernel's threads.
    LODGE_DEVICE_ONLY static team grid() {
        const team within = block();
        const size_t number =
            (size_t{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
        return {number * within.size + within.rank,
                size_t{gridDim.x} * gridDim.y * gridDim.z * within.size};
    }
#endif

    // This thread's part, when the team is cut into warps of `Width`.
    template <size_t Width> LODGE_HOST_DEVICE constexpr team warp_() const {
        const size_t lane = rank % Width;
        const size_t from_first_lane = size - (rank - lane);
        return {lane, from_first_lane < Width ? from_first_lane : Width};
    }
};

namespace detail {

// Neighbouring items as one element, which an access policy then loads in wider words.
template <class Element, size_t Count> struct run { Element items[Count]; };

// `run_count` runs, from item `first` on, which must lie on a multiple of a run's load width.
template <size_t Count, class Element, class Access, class Brand>
static LODGE_HOST_DEVICE inline auto runs_in(const span<Element, Access, Brand> &items,
                                             size_t first, size_t run_count, lodge_site caller) {
    span<const run<std::remove_const_t<Element>, Count>, Access> runs{
        {items.subspan(first, run_count * Count, caller).extent_[0]}};
    runs.extent_->size = run_count;
    return runs;
}

LODGE_HOST_DEVICE inline void check_team([[maybe_unused]] team readers,
                                         [[maybe_unused]] lodge_site caller) {
#if LODGE_CHECKED
    if (readers.rank >= readers.size)
        LODGE_STOP(caller, "rank %llu is not in a team of %llu",
                   static_cast<unsigned long long>(readers.rank),
                   static_cast<unsigned long long>(readers.size));
#endif
}

} // namespace detail
} // namespace lodge
}

#endif
