/* The crowd's rounds on a device, real or simulated. */
#ifndef LODGE_TESTS_STACK_ROUNDS_H
#define LODGE_TESTS_STACK_ROUNDS_H

#include "crowd.h"
#include "support/support.h"

static inline void assert_sound(Crowd_device_value state, bool is_greedy, bool is_all_granted) {
    Crowd_host_value copy;
    assert_ok(lodge_download(&copy, state, NULL));
    const char *fault = fault_in(copy, is_greedy, is_all_granted);
    cr_assert(!fault, "%s", fault);
    lodge_free(&copy);
}

static inline void clear(Crowd_device_value state, lodge_stream stream) {
    assert_ok(lodge_stack_reset(lodge_reference(state).stack, stream));
    assert_ok(lodge_fill(state.grants, stream, lodge_range(Slots, 0, 0)));
}

/* A round with greedy takers; then one without, which overflows, and its retry. */
static inline void assert_overflows_are_survived(lodge_stream stream,
                                                 void (*run_round)(lodge_stream,
                                                                   Crowd_device_reference, bool)) {
    Crowd_device_value state;
    assert_ok(lodge_create_state(Crowd, &state, stream, crowd_sizes()));
    run_round(stream, lodge_reference(state), true);
    assert_sound(state, true, false);
    assert_fails(LODGE_ERROR_LIMIT, "stack.items", lodge_stack_grow(state.stack));
    assert_sound(state, true, false);

    clear(state, stream);
    run_round(stream, lodge_reference(state), false);
    assert_sound(state, false, false);
    assert_ok(lodge_stack_grow(state.stack));
    run_round(stream, lodge_reference(state), false);
    assert_sound(state, false, true);
    lodge_free(&state);
}

#endif
