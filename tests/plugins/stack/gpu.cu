#include "plugins/fill/graph.cuh"
#include "rounds.h"

#include <algorithm>
#include <vector>

__global__ void round_kernel(Crowd_device_reference crowd, bool is_greedy) {
    const size_t taker = blockIdx.x * blockDim.x + threadIdx.x;
    if (taker < TAKERS)
        take_and_sign(crowd, taker, is_greedy);
}

// A block that is no multiple of a warp leaves some warps partly empty.
static void run_round(lodge_stream stream, Crowd_device_reference crowd, bool is_greedy) {
    round_kernel<<<TAKERS / 200 + 1, 200, 0, native(stream)>>>(crowd, is_greedy);
}

Test(stack_gpu, a_crowd_overflows_and_retries_and_a_graph_resets_the_stack) {
    const lodge_stream stream = open_gpu();
    assert_overflows_are_survived(stream, run_round);

    Crowd_device_value state;
    assert_ok(lodge_create_state(Crowd, &state, stream, crowd_sizes()));
    {
        const graph step(stream, [&] {
            clear(state, stream);
            run_round(stream, lodge_reference(state), false);
            lodge_stack_usage usage;
            assert_fails(LODGE_ERROR_CAPTURE, "graph", lodge_stack_measure(&usage, state.stack));
        });
        for (int replay = 0; replay < 3; ++replay)
            step.launch();
        assert_sound(state, false, false);
    }
    lodge_free(&state);
    close_device(stream);
}

// Thread t takes t % 3 items, so a third take nothing, from the stack that its lane's parity picks.
__global__ void take_from_two(SlotStack_device_reference even, SlotStack_device_reference odd) {
    const SlotStack_device_reference stack = threadIdx.x % 2 ? odd : even;
    const Slots_range grant = lodge_stack_take(stack, threadIdx.x % 3);
    for (const Slots_id slot : grant)
        stack.items[slot] = threadIdx.x;
}

__global__ void take_nothing(Slots_range *results, SlotStack_device_reference stack) {
    results[0] = lodge_stack_take(stack, 0);
    results[1] = lodge_stack_taken(stack);
}

Test(stack_gpu, lanes_of_one_warp_take_from_two_stacks_or_take_nothing) {
    constexpr unsigned threads = 96, capacity = threads / 2;
    const lodge_stream stream = open_gpu();
    SlotStack_device_value stacks[2];
    Grants_device_value results;
    SlotStack_sizes sizes{};
    sizes.every = capacity;
    for (SlotStack_device_value &stack : stacks)
        assert_ok(lodge_create_state(SlotStack, &stack, stream, sizes));
    assert_ok(lodge_create_state(Grants, &results, stream, 4));

    take_nothing<<<1, 1, 0, native(stream)>>>(lodge_data(results), lodge_reference(stacks[0]));
    take_from_two<<<1, threads, 0, native(stream)>>>(lodge_reference(stacks[0]),
                                                     lodge_reference(stacks[1]));
    take_nothing<<<1, 1, 0, native(stream)>>>(lodge_data(results) + 2, lodge_reference(stacks[0]));
    std::vector<Slots_range> ranges(4), expected_ranges{{}, {}, {}, {{0}, capacity}};
    assert_ok(lodge_download_items(ranges.data(), results, lodge_ids(results)));
    cr_assert(ranges == expected_ranges);

    for (unsigned parity = 0; parity < 2; ++parity) {
        std::vector<uint32_t> signatures(capacity), expected;
        for (unsigned thread = parity; thread < threads; thread += 2)
            expected.insert(expected.end(), thread % 3, thread);
        const Slots_device_value items = stacks[parity].items;
        assert_ok(lodge_download_items(signatures.data(), items, lodge_ids(items)));
        std::sort(signatures.begin(), signatures.end());
        cr_assert(signatures == expected);
        lodge_free(&stacks[parity]);
    }
    lodge_free(&results);
    close_device(stream);
}
