// What platform.h asks of a processor, for AMD's GPUs.
#ifndef LODGE_LDG_DETAIL_AMD_HPP
#define LODGE_LDG_DETAIL_AMD_HPP

#include "gpu.hpp"

extern "C++" {
namespace lodge::detail {

struct amd_warp {
    using lanes = unsigned long long;
    __device__ static lanes lower() { return (1ULL << __lane_id()) - 1; }
    __device__ static int count(lanes set) { return __builtin_popcountll(set); }
    __device__ static int first(lanes set) { return __builtin_ctzll(set); }
    __device__ static lanes vote(lanes set, bool holds) { return __ballot(holds) & set; }
    __device__ static uint64_t from_lane(lanes, uint64_t value, int lane) {
        return __shfl(value, lane);
    }
    __device__ static uint64_t add(uint64_t *counter, uint64_t amount) {
        return LODGE_FETCH_ADD_(counter, amount);
    }
};

// `__constant__` data is ordinary global memory on these cards.
static __device__ inline bool is_global(const void *address) {
    const auto *const flat = (const __attribute__((__address_space__(0))) void *)address;
    return !__builtin_amdgcn_is_shared(flat) && !__builtin_amdgcn_is_private(flat);
}

// HIP's `__ldg` is a plain load. Address space 4 is memory that does not change while a kernel
// runs: a load from it is never a slower flat one, and goes through the scalar cache if all lanes
// read one place. HIP's `uint4` and its kin are classes, which cannot be copied out of that space,
// so such a word is loaded as one of the compiler's own vectors.
template <class Word> static __device__ inline Word load_read_only(const Word *address) {
    if constexpr (__is_class(Word)) {
        typedef decltype(+address->x) bits __attribute__((__vector_size__(sizeof(Word))));
        const bits loaded = load_read_only(reinterpret_cast<const bits *>(address));
        Word word;
        __builtin_memcpy(static_cast<void *>(&word), &loaded, sizeof word);
        return word;
    } else {
        return *(const __attribute__((__address_space__(4))) Word *)address;
    }
}

} // namespace lodge::detail
}

#define LODGE_IS_GLOBAL_(address) ::lodge::detail::is_global(address)
#define LODGE_HIDE_ORIGIN_(pointer) (void)(pointer)
#define LODGE_WARP_FETCH_ADD_(counter, amount) \
    ::lodge::detail::add_with_first_lane<::lodge::detail::amd_warp>(__ballot(1), counter, amount)
#define LODGE_LOAD_READ_ONLY_(address) ::lodge::detail::load_read_only(address)

#endif
