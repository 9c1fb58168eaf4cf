#include "rounds.h"

#include <lodge/soa/soa.h>

static SlotStack_host_value stack_of(size_t capacity) {
    SlotStack_host_value stack;
    assert_ok(lodge_create(SlotStack, &stack, NULL));
    assert_ok(lodge_resize(stack, capacity));
    return stack;
}

static void assert_range(Slots_range range, uint32_t first, uint32_t count) {
    cr_assert(range.first.index == first && range.count == count, "%u + %u", range.first.index,
              range.count);
}
static void assert_refused(Slots_range range) { assert_range(range, UINT32_MAX, 0); }

static void assert_usage(SlotStack_host_value stack, lodge_stack_usage expected) {
    lodge_stack_usage usage;
    assert_ok(lodge_stack_measure(&usage, stack));
    cr_assert(usage.size == expected.size && usage.capacity == expected.capacity &&
                  usage.needed == expected.needed && usage.overflowed == expected.overflowed,
              "%zu of %zu, needed %zu", usage.size, usage.capacity, usage.needed);
    assert_range(lodge_stack_taken(lodge_view(stack)), 0, (uint32_t)expected.size);
}

Test(stack, taking_nothing_succeeds_and_changes_nothing_when_empty_full_or_overflowed) {
    for (size_t capacity = 0; capacity <= 4; capacity += 4) {
        SlotStack_host_value stack = stack_of(capacity);
        assert_range(lodge_stack_take(stack, 0), 0, 0);
        assert_usage(stack, (lodge_stack_usage){0, capacity, 0, false});
        assert_range(lodge_stack_take(stack, capacity), 0, (uint32_t)capacity);
        assert_range(lodge_stack_take(stack, 0), 0, 0);
        assert_usage(stack, (lodge_stack_usage){capacity, capacity, capacity, false});
        assert_refused(lodge_stack_take(stack, 1));
        assert_range(lodge_stack_take(stack, 0), 0, 0);
        assert_usage(stack, (lodge_stack_usage){capacity, capacity, capacity + 1, true});
        lodge_free(&stack);
    }
}

Test(stack, after_a_refusal_takes_fail_until_it_is_grown_or_reset) {
    SlotStack_host_value stack = stack_of(10);
    assert_range(lodge_stack_take(stack, 6), 0, 6);
    assert_refused(lodge_stack_take(stack, 5));
    assert_refused(lodge_stack_take(stack, 1));
    assert_usage(stack, (lodge_stack_usage){6, 10, 12, true});

    assert_ok(lodge_resize(stack, 100));
    assert_refused(lodge_stack_take(stack, 1));
    assert_ok(lodge_stack_grow(stack));
    assert_range(lodge_stack_take(stack, 5), 6, 5);
    assert_ok(lodge_stack_grow(stack));
    assert_usage(stack, (lodge_stack_usage){11, 100, 11, false});

    assert_ok(lodge_stack_reset(stack, lodge_default_stream(lodge_host_backend())));
    assert_range(lodge_stack_take(stack, 100), 0, 100);
    lodge_free(&stack);
    assert_fails(LODGE_ERROR_ARGUMENT, "empty or freed", lodge_stack_grow(stack));
}

Test(stack, the_counter_never_wraps) {
    SlotStack_host_value stack = stack_of(10);
    assert_range(lodge_stack_take(stack, 3), 0, 3);
    assert_refused(lodge_stack_take(stack, SIZE_MAX));
    assert_refused(lodge_stack_take(stack, SIZE_MAX - 1));
    assert_usage(stack, (lodge_stack_usage){3, 10, 3 + ((size_t)2 << 32), true});

    /* As if 2^30 more such takes had been refused. */
    lodge_front(lodge_all(stack.counts_)) += (uint64_t)1 << 62;
    const uint64_t demand = lodge_front(lodge_all(stack.counts_));
    assert_refused(lodge_stack_take(stack, UINT32_MAX));
    cr_assert_eq(lodge_front(lodge_all(stack.counts_)), demand);
    lodge_free(&stack);
}

#define PAIR_FIELDS(X) X(int, charge) X(float, direction, [3])
LODGE_RECORD(Pair, PAIR_FIELDS);
LODGE_SOA(Pairs, Pair, PAIR_FIELDS);
LODGE_STACK(PairStack, Pairs);

Test(stack, rows_of_a_structure_of_arrays_are_taken_and_kept_as_it_grows) {
    PairStack_host_value stack;
    assert_ok(lodge_create(PairStack, &stack, NULL));
    assert_ok(lodge_resize(stack, 2));
    const Pairs_id first = lodge_stack_take(stack, 1).first;
    lodge_soa_set(Pairs, stack.items, first, (Pair){-1, {1, 2, 3}});
    cr_assert(lodge_is_null(lodge_stack_take(stack, 99).first));
    assert_ok(lodge_stack_grow(stack));
    cr_assert_eq(lodge_size(stack.items), 100);
    cr_assert_eq(lodge_stack_take(stack, 99).first.index, 1);
    const Pair kept = lodge_soa_get(Pairs, stack.items, first);
    cr_assert(kept.charge == -1 && kept.direction[2] == 3);
    lodge_free(&stack);
}

typedef struct round_arguments {
    Crowd_device_reference crowd;
    bool is_greedy;
} round_arguments;

static void round_kernel(const void *untyped, size_t thread) {
    const round_arguments *arguments = untyped;
    take_and_sign(arguments->crowd, thread, arguments->is_greedy);
}

static void run_round(lodge_stream stream, Crowd_device_reference crowd, bool is_greedy) {
    const round_arguments arguments = {crowd, is_greedy};
    assert_ok(lodge_simulated_launch(stream, round_kernel, TAKERS, &arguments, sizeof arguments));
}

Test(stack, a_crowd_gets_disjoint_grants_and_the_overflow_is_reported) {
    const lodge_stream stream = open_simulated();
    assert_overflows_are_survived(stream, run_round);
    close_device(stream);
}
