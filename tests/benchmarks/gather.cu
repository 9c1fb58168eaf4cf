// Random reads of whole structs: through a const device view, and through a plain pointer.
#include "bench.hpp"

namespace {
using namespace bench;

template <int Count> struct floats { float values[Count]; };

constexpr unsigned blocks = 132 * 32, threads = 256, reads_per_thread = 64;

template <class Table> __global__ void gather(Table table, uint32_t size, float *sums) {
    const uint32_t thread = blockIdx.x * threads + threadIdx.x;
    uint32_t state = thread * 2654435761U;
    float sum = 0;
#pragma unroll 4
    for (unsigned read = 0; read < reads_per_thread; ++read) {
        state = state * 1664525U + 1013904223U;
        const auto item = table[__umulhi(state ^ state << 13, size)];
        for (float value : item.values)
            sum += value;
    }
    sums[thread] = sum;
}

__global__ void count_up(float *values, size_t count) {
    for (size_t index = blockIdx.x * threads + threadIdx.x; index < count;
         index += blocks * threads)
        values[index] = static_cast<float>(index % 1021);
}

__global__ void count_differences(const float *left, const float *right, unsigned *count) {
    const uint32_t thread = blockIdx.x * threads + threadIdx.x;
    if (left[thread] != right[thread] || left[thread] == 0)
        atomicAdd(count, 1);
}

template <class Item> struct plain_pointer {
    const Item *items;
    __device__ Item operator[](uint32_t index) const { return items[index]; }
};

template <class View> struct through_view {
    View view;
    __device__ auto operator[](uint32_t index) const { return view[typename View::id{index}]; }
};

template <class View> timing gather_from(size_t table_bytes) {
    using item = std::remove_const_t<typename View::element_type>;
    const gpu device;
    const auto size = static_cast<uint32_t>(table_bytes / sizeof(item));
    float *table, *sums;
    check(cudaMalloc(&table, table_bytes));
    check(cudaMalloc(&sums, (2 * blocks * threads + 1) * sizeof(float)));
    float *plain_sums = sums + blocks * threads;
    auto *differences = reinterpret_cast<unsigned *>(plain_sums + blocks * threads);
    count_up<<<blocks, threads, 0, device.native>>>(table, table_bytes / sizeof(float));
    const plain_pointer<item> plain{reinterpret_cast<const item *>(table)};
    through_view<View> viewed;
    check(lodge_adopt(&viewed.view, plain.items, size));

    const auto timed = [&](auto reader, float *out) {
        return [=, &device] {
            return device.ms(
                [&] { gather<<<blocks, threads, 0, device.native>>>(reader, size, out); });
        };
    };
    const timing result = compare(11, timed(viewed, sums), timed(plain, plain_sums));
    unsigned wrong = 0;
    check(cudaMemsetAsync(differences, 0, sizeof wrong, device.native));
    count_differences<<<blocks, threads, 0, device.native>>>(sums, plain_sums, differences);
    check(
        cudaMemcpyAsync(&wrong, differences, sizeof wrong, cudaMemcpyDeviceToHost, device.native));
    check(cudaStreamSynchronize(device.native));
    check(wrong == 0, "the sums differ");
    check(cudaFree(table));
    check(cudaFree(sums));
    return result;
}

LODGE_COLLECTION(Floats1, floats<1>);
LODGE_COLLECTION(Floats3, floats<3>);
LODGE_COLLECTION(Floats4, floats<4>);
LODGE_COLLECTION(Floats6, floats<6>);
LODGE_COLLECTION(Floats8, floats<8>);
LODGE_COLLECTION(Floats12, floats<12>);
LODGE_COLLECTION(Floats16, floats<16>);

constexpr size_t small_table = 96 << 10;

template <class... Views> timing worst_of() {
    timing worst{1, 1e9};
    const auto consider = [&](size_t item_bytes, size_t table_bytes, timing result) {
        detail("%2zu B items, %7zu KiB: %.3f", item_bytes, table_bytes >> 10, result.ratio());
        worst = result.ratio() < worst.ratio() ? result : worst;
    };
    for (size_t bytes : {small_table, size_t{8} << 20, size_t{1} << 30})
        (consider(sizeof(typename Views::element_type), bytes, gather_from<Views>(bytes)), ...);
    return worst;
}

const row rows[] = {
    {"gather-16", needs::gpu, 3.3,
     [] { return gather_from<Floats4_device_const_reference>(small_table); }},
    {"gather-64", needs::gpu, 3.3,
     [] { return gather_from<Floats16_device_const_reference>(small_table); }},
    {"gather-worst", needs::gpu, 0.98,
     worst_of<Floats1_device_const_reference, Floats3_device_const_reference,
              Floats4_device_const_reference, Floats6_device_const_reference,
              Floats8_device_const_reference, Floats12_device_const_reference,
              Floats16_device_const_reference>},
};

} // namespace
