// scan-worst: summing 1 GiB by bulk loads, against the bytes per second of a device copy.
#include "bench.hpp"

#include <algorithm>

namespace {

constexpr size_t bytes = size_t{1} << 30;
constexpr unsigned block_size = 256;
constexpr unsigned period = 251;

template <class T> __global__ void write_pattern(T *items, size_t count) {
    const lodge::team grid = lodge::team::grid();
    for (size_t index = grid.rank; index < count; index += grid.size)
        items[index] = static_cast<T>(index % period);
}

unsigned long long pattern_sum(size_t count) {
    const size_t rest = count % period;
    return count / period * (period * (period - 1) / 2) + rest * (rest - 1) / 2;
}

template <class T> __global__ void sum(lodge::ldg_span<const T> items, unsigned long long *total) {
    // No thread's share of the pattern overflows 32 bits.
    std::common_type_t<T, unsigned> mine = 0;
    lodge::bulk_for_each(items, lodge::team::grid(), [&](T item) { mine += item; });
    unsigned long long of_warp = mine;
    for (int distance = 16; distance > 0; distance /= 2)
        of_warp += __shfl_down_sync(~0U, of_warp, distance);

    // Atomics on one address queue up, so each block makes only one.
    __shared__ unsigned long long of_warps[block_size / 32];
    if (lodge::team::warp().rank == 0)
        of_warps[threadIdx.x / 32] = of_warp;
    __syncthreads();
    if (threadIdx.x == 0) {
        unsigned long long of_block = 0;
        for (const unsigned long long part : of_warps)
            of_block += part;
        atomicAdd(total, of_block);
    }
}

template <class T>
bench::timing scan(const bench::gpu &gpu, char *source, char *copy, unsigned blocks) {
    constexpr size_t count = bytes / sizeof(T);
    const lodge::ldg_span items(reinterpret_cast<const T *>(source), count);
    auto *const total = reinterpret_cast<unsigned long long *>(copy);
    write_pattern<<<blocks, block_size, 0, gpu.native>>>(reinterpret_cast<T *>(source), count);

    const auto by_bulk_loads = [&] {
        unsigned long long result = 0;
        bench::check(lodge_memory_fill(total, 0, sizeof *total, gpu.stream));
        const double ms = gpu.ms([&] { sum<<<blocks, block_size, 0, gpu.native>>>(items, total); });
        bench::check(lodge_memory_download(&result, total, sizeof result, gpu.stream));
        bench::check(lodge_stream_wait(gpu.stream));
        bench::check(result == pattern_sum(count), "the sum is wrong");
        return ms;
    };
    // A copy reads and writes each byte, so half its time is what moving 1 GiB costs.
    const auto by_copy = [&] {
        return gpu.ms([&] {
            cudaMemcpyAsync(copy, source, bytes, cudaMemcpyDefault, gpu.native);
        }) / 2;
    };
    const bench::timing timing = bench::compare(15, by_bulk_loads, by_copy);
    bench::detail("%zu B items: %.0f GB/s, ratio %.3f", sizeof(T), bytes / timing.lodge_ms / 1e6,
                  timing.ratio());
    return timing;
}

const bench::row scan_worst("scan-worst", bench::needs::gpu, 0.97, [] {
    const bench::gpu gpu;
    int processors = 0;
    bench::check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    lodge_memory memory;
    bench::check(lodge_memory_allocate(&memory, 2 * bytes, false, gpu.stream));
    char *const source = static_cast<char *>(memory.address), *const copy = source + bytes;
    // Eight blocks fill a multiprocessor: fewer leave too few loads in flight, and more gain
    // nothing.
    const unsigned blocks = processors * 8;
    const bench::timing worst = std::min(
        {scan<uint8_t>(gpu, source, copy, blocks), scan<uint16_t>(gpu, source, copy, blocks),
         scan<uint32_t>(gpu, source, copy, blocks), scan<uint64_t>(gpu, source, copy, blocks)},
        [](const auto &left, const auto &right) { return left.ratio() < right.ratio(); });
    lodge_memory_release(memory, gpu.stream);
    return worst;
});

} // namespace
