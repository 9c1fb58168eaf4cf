// stack: 16M threads, most of which take 1 to 3 items and write the first, beside one atomicAdd per
// thread on a bare 32-bit counter, which can wrap and cannot say where the grants end.
#include "bench.hpp"

#include <lodge/stack/stack.h>

namespace {

LODGE_COLLECTION(Slots, unsigned);
LODGE_STACK(SlotStack, Slots);

constexpr unsigned takers = 16 << 20, threads = 256, capacity = 3 * takers;

LODGE_HOST_DEVICE unsigned appetite_of(unsigned taker, unsigned mode) {
    const unsigned hash = taker * 2654435761U >> 30;
    return mode == 0 ? hash : mode == 1 ? 1 + hash % 3 : 1;
}

template <unsigned Mode> __global__ void take_from_stack(SlotStack_device_reference stack) {
    const unsigned taker = blockIdx.x * threads + threadIdx.x;
    const Slots_range grant = lodge_stack_take(stack, appetite_of(taker, Mode));
    if (grant.count)
        stack.items[grant.first] = taker;
}

template <unsigned Mode, class Count> __global__ void take_by_atomic(unsigned *items, Count *size) {
    const unsigned taker = blockIdx.x * threads + threadIdx.x, count = appetite_of(taker, Mode);
    if (count == 0)
        return;
    const Count first = atomicAdd(size, count);
    if (first + count <= capacity)
        items[first] = taker;
}

template <unsigned Mode, class Count> bench::timing run() {
    const bench::gpu gpu;
    SlotStack_device_value stack;
    Slots_device_value size;
    SlotStack_sizes sizes{};
    sizes.items = capacity;
    bench::check(lodge_create_state(SlotStack, &stack, gpu.stream, sizes));
    bench::check(lodge_create_state(Slots, &size, gpu.stream, 2));

    const auto with_stack = [&] {
        bench::check(lodge_stack_reset(stack, gpu.stream));
        return gpu.ms([&] {
            take_from_stack<Mode>
                <<<takers / threads, threads, 0, gpu.native>>>(lodge_reference(stack));
        });
    };
    const auto with_atomic = [&] {
        bench::check(lodge_fill(size, gpu.stream, 0));
        return gpu.ms([&] {
            take_by_atomic<Mode><<<takers / threads, threads, 0, gpu.native>>>(
                lodge_data(stack.items), (Count *)lodge_data(size));
        });
    };
    const bench::timing timing = bench::compare(5, with_stack, with_atomic);

    size_t expected = 0;
    for (unsigned taker = 0; taker < takers; ++taker)
        expected += appetite_of(taker, Mode);
    lodge_stack_usage usage;
    unsigned bare_size;
    bench::check(lodge_stack_measure(&usage, stack));
    bench::check(lodge_download_items(&bare_size, size, lodge_range(Slots, 0, 1)));
    bench::check(usage.size == expected && bare_size == expected, "a wrong number of items");
    lodge_free(&size);
    lodge_free(&stack);
    bench::detail("mode %u, %zu-byte counter: %.3f ms, bare %.3f", Mode, sizeof(Count),
                  timing.lodge_ms, *timing.baseline_ms);
    return timing;
}

const bench::row row("stack", bench::needs::gpu, 0, [] {
    run<0, unsigned long long>(), run<1, unsigned long long>(), run<2, unsigned long long>();
    run<1, unsigned>(), run<2, unsigned>();
    return run<0, unsigned>();
});

} // namespace
