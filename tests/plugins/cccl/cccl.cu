// One file and few element types, because each Thrust algorithm is slow to compile.
#include <lodge/cccl/cccl.cuh>
#include <lodge/lodge.hpp>

#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>
#include <numeric>
#include <thrust/gather.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

// Last, because Criterion's `Test` macro breaks the CUB of CUDA 12.0.
#include "support/gpu.cuh"

LODGE_COLLECTION(Numbers, int);
#define TRIPLE_FIELDS(X) X(int, low) X(int, middle) X(int, high)
LODGE_RECORD(Triple, TRIPLE_FIELDS);
LODGE_COLLECTION(Triples, Triple);

namespace {

using numbers = std::vector<int>;
constexpr int count = 20011;
constexpr cuda::std::plus<int> plus{};

struct spread {
    __host__ __device__ int operator()(const Triple &triple) const {
        return triple.high - triple.low;
    }
};

// The numbers below `count`, which is prime, in a scattered order; and a triple for each.
struct fixture {
    lodge::stream stream;
    numbers scattered, spreads;
    lodge::owner<Numbers_mirror> numbers_mirror;
    lodge::owner<Triples_mirror> triples_mirror;
    lodge::owner<Numbers_device_value> state, keys;

    fixture() {
        require_gpu();
        stream = lodge::stream(lodge::device::cuda());
        auto plain = lodge::create<Numbers_host_value>();
        auto records = lodge::create<Triples_host_value>();
        for (int index = 0; index < count; ++index) {
            scattered.push_back(index * 7919 % count);
            spreads.push_back(index % 100);
            lodge::push(records, {index, -1, index + index % 100});
        }
        lodge::append(plain, scattered);
        state = lodge::upload(plain, stream);
        keys = lodge::upload(plain, stream);
        numbers_mirror = lodge::mirror(lodge::seal(std::move(plain)), stream);
        triples_mirror = lodge::mirror(lodge::seal(std::move(records)), stream);
    }

    auto policy() const { return thrust::cuda::par.on(stream.native()); }
    auto input() const { return lodge::view(numbers_mirror).all(); }
    auto triples() const { return lodge::view(triples_mirror); }
    auto output() const { return lodge::reference(state).all(); }
    numbers results() const { return lodge::to_vector(state); }
};

void check_transforms(const fixture &on) {
    assert_ok(lodge::cccl::transform(on.output(), on.triples(), spread{}, on.stream));
    cr_assert(on.results() == on.spreads);

    // In place, with the second input at another alignment.
    numbers expected = on.spreads;
    for (size_t index = 0; index + 3 < count; ++index)
        expected[index + 1] += on.scattered[index + 3];
    const auto part = on.output().subspan(1, count - 3), none = part.subspan(0, 0);
    assert_ok(lodge::cccl::transform(part, part, on.input().subspan(3), plus, on.stream));
    assert_ok(lodge::cccl::transform(none, none, none, plus, on.stream));
    cr_assert(on.results() == expected);
}

void check_reductions(const fixture &on) {
    int sum = 0;
    assert_ok(lodge::cccl::reduce(&sum, on.input(), plus, 5, on.stream));
    cr_assert_eq(sum, 5 + count * (count - 1) / 2);
    assert_ok(lodge::cccl::reduce(&sum, on.input().subspan(count), plus, 5, on.stream));
    cr_assert_eq(sum, 5);

    assert_ok(lodge::cccl::reduce(on.output().subspan(0, 1), on.input().subspan(1, 2), plus, 0,
                                  on.stream));
    assert_ok(lodge::cccl::transform_reduce(on.output().subspan(1, 1), on.triples(), spread{}, plus,
                                            0, on.stream));
    cr_assert_eq(on.results()[0], on.scattered[1] + on.scattered[2]);
    cr_assert_eq(on.results()[1], std::accumulate(on.spreads.begin(), on.spreads.end(), 0));
}

void check_capture(const fixture &on) {
    int sum = 0;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    assert_cuda(cudaStreamBeginCapture(on.stream.native(), cudaStreamCaptureModeGlobal));
    assert_ok(lodge::cccl::transform(on.output(), on.triples(), spread{}, on.stream));
    assert_fails(LODGE_ERROR_CAPTURE, "reduce",
                 lodge::cccl::reduce(&sum, on.input(), plus, 0, on.stream));
    assert_cuda(cudaStreamEndCapture(on.stream.native(), &graph));
    cr_assert(on.results() != on.spreads);

    assert_cuda(cudaGraphInstantiate(&executable, graph));
    assert_cuda(cudaGraphLaunch(executable, on.stream.native()));
    cr_assert(on.results() == on.spreads);
    assert_cuda(cudaGraphExecDestroy(executable));
    assert_cuda(cudaGraphDestroy(graph));
}

void check_gather(const fixture &on) {
    thrust::gather(on.policy(), on.input().begin(), on.input().end(), on.input().begin(),
                   on.output().begin());
    numbers expected;
    for (const int index : on.scattered)
        expected.push_back(on.scattered[index]);
    cr_assert(on.results() == expected);
}

void check_scan(const fixture &on) {
    lodge_memory scratch{};
    size_t bytes = 0;
    const auto scan = [&] {
        return cub::DeviceScan::InclusiveSum(scratch.address, bytes, on.input().begin(),
                                             on.output().begin(), count, on.stream.native());
    };
    cr_assert_eq(scan(), cudaSuccess);
    assert_ok(lodge_memory_allocate(&scratch, bytes, false, on.stream));
    cr_assert_eq(scan(), cudaSuccess);
    lodge_memory_release(scratch, on.stream);
    numbers expected(count);
    std::partial_sum(on.scattered.begin(), on.scattered.end(), expected.begin());
    cr_assert(on.results() == expected);
}

void check_sort_by_key(const fixture &on) {
    const numbers values = on.results();
    numbers expected(count);
    for (size_t index = 0; index < count; ++index)
        expected[on.scattered[index]] = values[index];
    const auto keys = lodge::reference(on.keys);
    thrust::sort_by_key(on.policy(), keys.begin(), keys.end(), on.output().begin());
    cr_assert(on.results() == expected);
}

} // namespace

Test(cccl, transform_and_reduce_agree_with_the_host_and_keep_no_memory) {
    const fixture on;
    const lodge_backend *const device = lodge_stream(on.stream).backend;
    const size_t bytes = lodge_backend_measure(device).bytes_in_use;
    check_transforms(on);
    check_reductions(on);
    check_capture(on);
    cr_assert_eq(lodge_backend_measure(device).bytes_in_use, bytes);
}

Test(cccl, iterators_go_straight_into_thrust_and_cub) {
    const fixture on;
    // With no policy, the iterator's own system sends it to the device.
    cr_assert_eq(thrust::reduce(on.input().begin(), on.input().end()), count * (count - 1) / 2);
    thrust::transform(on.policy(), on.triples().begin(), on.triples().end(), on.output().begin(),
                      spread{});
    cr_assert(on.results() == on.spreads);
    check_gather(on);
    check_scan(on);
    check_sort_by_key(on);
}

// These are refused before any launch, so the simulated device will do.
Test(cccl, bad_operands_are_refused_with_the_cause) {
    const lodge::stream stream(lodge::device::simulated());
    const auto state = lodge::create_state<Numbers_device_value>(stream, 10);
    const auto all = lodge::reference(state).all();
    const auto low = all.subspan(0, 5), high = all.subspan(5);
    int sum = 7;
    assert_fails(LODGE_ERROR_ARGUMENT, "transform: an input has 4 items, but the output has 5",
                 lodge::cccl::transform(low, high, high.subspan(1), plus, stream));
    assert_fails(LODGE_ERROR_ARGUMENT, "transform: the output overlaps part of an input",
                 lodge::cccl::transform(low, all.subspan(4, 5), high, plus, stream));
    assert_fails(LODGE_ERROR_ARGUMENT, "reduce: the result must be 1 item, not 5",
                 lodge::cccl::reduce(low, high, plus, 0, stream));
    assert_fails(LODGE_ERROR_ARGUMENT, "reduce: the result is a null pointer",
                 lodge::cccl::reduce(static_cast<int *>(nullptr), high, plus, 0, stream));
    assert_fails(LODGE_ERROR_ARGUMENT, "CUDA", lodge::cccl::reduce(&sum, high, plus, 0, stream));
    cr_assert_eq(sum, 7);
}
