// cccl-worst: transform and reduce over 1 GiB spans, against CUB on raw pointers with its scratch
// memory made beforehand, which is the fastest form that they have.
#include "bench.hpp"

#include <lodge/cccl/reduce.cuh>
#include <lodge/cccl/transform.cuh>
#include <lodge/lodge.hpp>

#include <algorithm>
#include <cuda/std/functional>
#include <vector>

namespace {

constexpr size_t bytes = size_t{1} << 30;
constexpr size_t scratch_bytes = size_t{1} << 20;
constexpr int runs = 21;

LODGE_COLLECTION(Bytes, unsigned char);
LODGE_COLLECTION(Floats, float);
LODGE_COLLECTION(Counts, unsigned);

struct triple {
    template <class T> __host__ __device__ T operator()(T item) const {
        return static_cast<T>(3 * item);
    }
};

// One item in 1021 is 1 and the rest are 0, so that even a sum of floats is exact in any order.
constexpr size_t period = 1021;
template <class T> __global__ void write_pattern(T *items, size_t count) {
    const lodge::team grid = lodge::team::grid();
    for (size_t index = grid.rank; index < count; index += grid.size)
        items[index] = index % period == 0;
}

template <class T> void raw_transform(T *output, const T *input, int count, cudaStream_t stream) {
#if CUB_VERSION >= 200800
    bench::check(cub::DeviceTransform::Transform(input, output, count, triple{}, stream));
#else
    thrust::transform(thrust::cuda::par_nosync.on(stream), input, input + count, output, triple{});
#endif
}

template <class State, class Total>
void measure(std::vector<bench::timing> &timings, const char *name, const bench::gpu &gpu,
             State input, State output, Total total, Bytes_device_value scratch) {
    const auto from = lodge_frozen_view(input);
    const auto to = lodge_reference(output);
    const auto into = lodge_reference(total);
    using sum = typename decltype(into)::element_type;
    const int count = static_cast<int>(from.size());
    const cuda::std::plus<sum> plus;
    write_pattern<<<1024, 256, 0, gpu.native>>>(lodge_data(input), from.size());

    const auto time = [&](auto job) { return [&gpu, job] { return gpu.ms(job); }; };
    const auto transform = [&] {
        bench::check(lodge::cccl::transform(to, from, triple{}, gpu.stream));
    };
    const auto reduce = [&](auto items) {
        bench::check(lodge::cccl::reduce(into, items, plus, sum{}, gpu.stream));
    };
    const auto raw_reduce = [&] {
        size_t room = scratch_bytes;
        bench::check(cub::DeviceReduce::Reduce(lodge_data(scratch), room, from.data(), into.data(),
                                               count, plus, sum{}, gpu.native));
    };

    sum result = 0;
    transform();
    reduce(lodge_frozen_view(output));
    bench::check(lodge_download_items(&result, total, lodge_ids(total)));
    bench::check(result == 3 * ((from.size() + period - 1) / period), "the sum is wrong");

    const auto record = [&](const char *algorithm, bench::timing timing) {
        bench::detail("%s of %s: %.4f ms, ratio %.3f", algorithm, name, timing.lodge_ms,
                      timing.ratio());
        timings.push_back(timing);
    };
    record("transform", bench::compare(runs, time(transform), time([&] {
                                           raw_transform(to.data(), from.data(), count, gpu.native);
                                       })));
    record("reduce", bench::compare(runs, time([&] { reduce(from); }), time(raw_reduce)));
}

const bench::row cccl_worst("cccl-worst", bench::needs::gpu, 0.98, [] {
    const bench::gpu gpu;
    const auto state = [&](auto raw, size_t count) {
        return lodge::create_state<decltype(raw)>(gpu.stream, count);
    };
    const auto scratch = state(Bytes_device_value{}, scratch_bytes);
    std::vector<bench::timing> timings;
    measure(timings, "bytes", gpu, *state(Bytes_device_value{}, bytes),
            *state(Bytes_device_value{}, bytes), *state(Counts_device_value{}, 1), *scratch);
    measure(timings, "floats", gpu, *state(Floats_device_value{}, bytes / 4),
            *state(Floats_device_value{}, bytes / 4), *state(Floats_device_value{}, 1), *scratch);
    return *std::min_element(
        timings.begin(), timings.end(),
        [](const auto &left, const auto &right) { return left.ratio() < right.ratio(); });
});

} // namespace
