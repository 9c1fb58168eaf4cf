// What platform.h asks of a processor, for NVIDIA's GPUs.
#ifndef LODGE_LDG_DETAIL_NVIDIA_HPP
#define LODGE_LDG_DETAIL_NVIDIA_HPP

#include "gpu.hpp"

#define LODGE_IS_GLOBAL_(address) __isGlobal(address)
#define LODGE_HIDE_ORIGIN_(pointer) asm("" : "+l"(pointer))

extern "C++" {
namespace lodge::detail {

#if LODGE_CAN_MATCH_LANES_
struct nvidia_warp {
    using lanes = unsigned;
    __device__ static lanes lower() {
        lanes set;
        asm("mov.u32 %0, %%lanemask_lt;" : "=r"(set));
        return set;
    }
    __device__ static int count(lanes set) { return __popc(set); }
    __device__ static int first(lanes set) { return __ffs(static_cast<int>(set)) - 1; }
    __device__ static lanes vote(lanes set, bool holds) { return __ballot_sync(set, holds); }
    __device__ static uint64_t from_lane(lanes set, uint64_t value, int lane) {
        return __shfl_sync(set, value, lane);
    }
    __device__ static uint64_t add(uint64_t *counter, uint64_t amount) {
        return LODGE_FETCH_ADD_(counter, amount);
    }
};
#define LODGE_WARP_FETCH_ADD_(counter, amount)                     \
    ::lodge::detail::add_with_peers<::lodge::detail::nvidia_warp>( \
        __match_any_sync(__activemask(), reinterpret_cast<uint64_t>(counter)), counter, amount)
#else
#define LODGE_WARP_FETCH_ADD_ LODGE_FETCH_ADD_
#endif

#if LODGE_LDG_IS_A_HINT_
// The instruction is spelled out. It is not volatile, so a word that nothing uses is not loaded.
#define LODGE_SPELL_LOAD_(Word, instruction, ...)                                \
    static __device__ inline Word load_read_only(const Word *address) {          \
        Word word;                                                               \
        asm("ld.global.nc." instruction ";"                                      \
            : __VA_ARGS__                                                        \
            : "l"((const __attribute__((__address_space__(1))) void *)address)); \
        return word;                                                             \
    }
LODGE_SPELL_LOAD_(unsigned char, "u8 %0, [%1]", "=c"(word))
LODGE_SPELL_LOAD_(unsigned short, "u16 %0, [%1]", "=h"(word))
LODGE_SPELL_LOAD_(unsigned, "u32 %0, [%1]", "=r"(word))
LODGE_SPELL_LOAD_(unsigned long long, "u64 %0, [%1]", "=l"(word))
LODGE_SPELL_LOAD_(float, "f32 %0, [%1]", "=f"(word))
LODGE_SPELL_LOAD_(double, "f64 %0, [%1]", "=d"(word))
LODGE_SPELL_LOAD_(uint2, "v2.u32 {%0, %1}, [%2]", "=r"(word.x), "=r"(word.y))
LODGE_SPELL_LOAD_(ulonglong2, "v2.u64 {%0, %1}, [%2]", "=l"(word.x), "=l"(word.y))
LODGE_SPELL_LOAD_(uint4, "v4.u32 {%0, %1, %2, %3}, [%4]", "=r"(word.x), "=r"(word.y), "=r"(word.z),
                  "=r"(word.w))
#undef LODGE_SPELL_LOAD_
#define LODGE_LOAD_READ_ONLY_(address) ::lodge::detail::load_read_only(address)
#else
#define LODGE_LOAD_READ_ONLY_(address) __ldg(address)
#endif

} // namespace lodge::detail
}

#endif
