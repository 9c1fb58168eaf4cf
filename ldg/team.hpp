// The threads that share one read, and the runs of items that they load at once.
#ifndef LODGE_LDG_TEAM_HPP
#define LODGE_LDG_TEAM_HPP

#include "anywhere.hpp"

namespace lodge {

// This thread's place among those that share a read. Any `{rank, size}` with `rank < size` will do,
// on the host too. Members never wait for one another, so they need not run together.
struct team {
    size_t rank, size;

    LODGE_HOST_DEVICE static constexpr team thread() { return {0, 1}; }

#ifdef __CUDACC__
    // A block's last warp may have fewer than 32 threads.
    __device__ static team warp() {
        const team whole = block();
        const size_t lane = whole.rank % 32, from_first_lane = whole.size - (whole.rank - lane);
        return {lane, from_first_lane < 32 ? from_first_lane : 32};
    }
    __device__ static team block() {
        return {(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x,
                blockDim.x * blockDim.y * blockDim.z};
    }
    __device__ static team grid() {
        const team within = block();
        const size_t number =
            (size_t{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
        return {number * within.size + within.rank,
                size_t{gridDim.x} * gridDim.y * gridDim.z * within.size};
    }
#endif
};

namespace detail {

// Neighbouring items as one element, which an access policy then loads in wider words.
template <class T, size_t Count> struct run { T items[Count]; };

// `run_count` runs, from item `first` on, which must lie on a multiple of a run's load width.
template <size_t Count, class T, class Access, class Brand>
LODGE_HOST_DEVICE auto runs_in(const span<T, Access, Brand> &items, size_t first, size_t run_count,
                               lodge_site caller) {
    span<const run<std::remove_const_t<T>, Count>, Access> runs{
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

// Keeps an array in registers. A host compiler would warn of the pragma.
#ifdef __CUDA_ARCH__
#define LODGE_UNROLL_ _Pragma("unroll")
#else
#define LODGE_UNROLL_
#endif

#endif
