// Tile loads must arrange items as CUB's do, in full and in partial tiles.
#include <cub/block/block_load.cuh>
#include <cub/warp/warp_load.cuh>

// Last, because Criterion's `Test` macro breaks the CUB of CUDA 12.0.
#include "expect.h"
#include "on_gpu.cuh"

namespace {

constexpr int threads = 64;

// No item is 0, so a slot that is 0 was not loaded.
template <class T, int K> struct tile {
    T items[K] = {};

    __device__ bool matches(const tile &other, size_t count) const {
        bool is_same = true;
        for (size_t slot = 0; slot < K; ++slot)
            is_same &= items[slot] == other.items[slot] && (items[slot] != 0) == (slot < count);
        return is_same;
    }
};

template <cub::BlockLoadAlgorithm Algorithm, class T, int K>
__device__ tile<T, K> by_block_load(const T *items, int count) {
    tile<T, K> loaded;
    cub::BlockLoad<T, threads, K, Algorithm>().Load(items, loaded.items, count, T{0});
    return loaded;
}

template <int Width, class T, int K> __device__ tile<T, K> by_warp_load(const T *items, int count) {
    const int first = min(static_cast<int>(threadIdx.x) / Width * Width * K, count);
    tile<T, K> loaded;
    cub::WarpLoad<T, K, cub::WARP_LOAD_STRIPED, Width>().Load(items + first, loaded.items,
                                                              count - first, T{0});
    return loaded;
}

template <class T, int K> __device__ int first_difference(lodge::ldg_span<const T> span) {
    const T *const items = span.data();
    const int count = static_cast<int>(span.size());
    tile<T, K> blocked, striped, by_warp, by_eight;
    EXPECT(blocked.matches(by_block_load<cub::BLOCK_LOAD_DIRECT, T, K>(items, count),
                           lodge::load_blocked(blocked.items, span, threadIdx.x)));
    EXPECT(striped.matches(by_block_load<cub::BLOCK_LOAD_STRIPED, T, K>(items, count),
                           lodge::load_striped(striped.items, span, lodge::team::block())));
    EXPECT(by_warp.matches(by_warp_load<32, T, K>(items, count),
                           lodge::load_warp_striped(by_warp.items, span, threadIdx.x)));
    EXPECT(by_eight.matches(by_warp_load<8, T, K>(items, count),
                            lodge::load_warp_striped<8>(by_eight.items, span, threadIdx.x)));
    return 0;
}

// Block (x, y) takes x items from item y, so the grid tries every size of tile, aligned and not.
template <class T, int K> __global__ void compare(int *line, lodge::ldg_span<const T> all) {
    atomicMax(line, first_difference<T, K>(all.subspan(blockIdx.y, blockIdx.x)));
}

template <class T, int K> void check_tiles() {
    std::vector<T> numbers(threads * K + 1);
    for (size_t index = 0; index < numbers.size(); ++index)
        numbers[index] = static_cast<T>(1 + index % 251);
    const on_gpu<T> items(numbers);
    const lodge::ldg_span all(static_cast<const T *>(items.get()), numbers.size());
    const int line = failure_of(compare<T, K>, dim3(threads * K + 1, 2), threads, all);
    cr_expect(line == 0, "%d items of %zu bytes: failed at against_cub.cu:%d", K, sizeof(T), line);
}

} // namespace

Test(ldg_gpu, tiles_of_every_size_are_arranged_as_by_cub) {
    require_gpu();
    check_tiles<unsigned char, 8>();
    check_tiles<float, 4>();
    check_tiles<double, 3>();
}
