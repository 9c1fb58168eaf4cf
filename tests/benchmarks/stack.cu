// stack: 16M threads take up to 3 items each and write the first, beside one atomicAdd per thread
// on a bare 32-bit counter, which can wrap and cannot say where the grants end. In the row a
// quarter of the threads take nothing. Where none abstains, nvcc merges a warp's bare atomics by
// itself: that case is printed beside it.
#include "bench.hpp"

#include <lodge/stack/stack.h>

namespace {

LODGE_COLLECTION(Slots, unsigned);
LODGE_STACK(SlotStack, Slots);

constexpr unsigned takers = 16 << 20, threads = 256, capacity = 3 * takers;

LODGE_HOST_DEVICE unsigned appetite_of(unsigned taker, bool all_take) {
    const unsigned hash = taker * 2654435761U >> 30;
    return all_take ? 1 + hash % 3 : hash;
}

template <bool AllTake> __global__ void take_from_stack(SlotStack_device_reference stack) {
    const unsigned taker = blockIdx.x * threads + threadIdx.x;
    const Slots_range grant = lodge_stack_take(stack, appetite_of(taker, AllTake));
    if (grant.count)
        stack.items[grant.first] = taker;
}

template <bool AllTake> __global__ void take_by_atomic(unsigned *items, unsigned *size) {
    const unsigned taker = blockIdx.x * threads + threadIdx.x, count = appetite_of(taker, AllTake);
    if (count == 0)
        return;
    const unsigned first = atomicAdd(size, count);
    if (first + count <= capacity)
        items[first] = taker;
}

template <bool AllTake> bench::timing run() {
    const bench::gpu gpu;
    SlotStack_device_value stack;
    Slots_device_value size;
    SlotStack_sizes sizes{};
    sizes.items = capacity;
    bench::check(lodge_create_state(SlotStack, &stack, gpu.stream, sizes));
    bench::check(lodge_create_state(Slots, &size, gpu.stream, 1));

    const auto with_stack = [&] {
        bench::check(lodge_stack_reset(stack, gpu.stream));
        return gpu.ms([&] {
            take_from_stack<AllTake>
                <<<takers / threads, threads, 0, gpu.native>>>(lodge_reference(stack));
        });
    };
    const auto with_atomic = [&] {
        bench::check(lodge_fill(size, gpu.stream, 0));
        return gpu.ms([&] {
            take_by_atomic<AllTake><<<takers / threads, threads, 0, gpu.native>>>(
                lodge_data(stack.items), lodge_data(size));
        });
    };
    const bench::timing timing = bench::compare(5, with_stack, with_atomic);

    size_t expected = 0;
    for (unsigned taker = 0; taker < takers; ++taker)
        expected += appetite_of(taker, AllTake);
    lodge_stack_usage usage;
    unsigned bare_size;
    bench::check(lodge_stack_measure(&usage, stack));
    bench::check(lodge_download_items(&bare_size, size, lodge_range(Slots, 0, 1)));
    bench::check(usage.size == expected && bare_size == expected, "a wrong number of items");
    lodge_free(&size);
    lodge_free(&stack);
    return timing;
}

const bench::row row("stack", bench::needs::gpu, 0, [] {
    const bench::timing whole = run<true>();
    bench::detail("where every thread takes: %.3f ms, bare %.3f ms", whole.lodge_ms,
                  whole.baseline_ms.value_or(0));
    return run<false>();
});

} // namespace
