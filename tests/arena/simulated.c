#include "support/support.h"

#include <signal.h>

typedef struct cell {
    lodge_stream stream;
    lodge_memory memory;
} cell;

static cell open_cell(bool read_only) {
    cell opened = {.stream = open_simulated()};
    assert_ok(lodge_memory_allocate(&opened.memory, sizeof(int), read_only, opened.stream));
    return opened;
}

static int read_cell(cell from, lodge_stream stream) {
    int value = 0;
    assert_ok(lodge_memory_copy(&value, from.memory.address, sizeof value, stream));
    assert_ok(lodge_stream_wait(stream));
    return value;
}

static void close_cell(cell doomed) {
    lodge_memory_release(doomed.memory, doomed.stream);
    close_device(doomed.stream);
}

static void append_digit(const void *arguments, size_t thread) {
    int *value = *(int *const *)arguments;
    *value = *value * 10 + (int)thread;
}

static void launch_on(cell target, lodge_stream stream) {
    assert_ok(
        lodge_simulated_launch(stream, append_digit, 3, &target.memory.address, sizeof(void *)));
    assert_ok(lodge_stream_wait(stream));
}

Test(simulated, a_source_changed_before_the_wait_is_what_arrives) {
    const cell target = open_cell(false);
    cr_assert_neq(read_cell(target, target.stream), 0, "fresh memory is garbage");
    int source = 1;
    assert_ok(lodge_memory_copy(target.memory.address, &source, sizeof source, target.stream));
    source = 2;
    launch_on(target, target.stream);
    cr_assert_eq(read_cell(target, target.stream), 2210, "and threads run last first");
    close_cell(target);
}

Test(simulated, streams_are_independent_until_ordered) {
    const cell target = open_cell(false);
    const lodge_stream other = stream_on_new(target.stream.backend), elsewhere = open_simulated();
    const int five = 5, six = 6;
    lodge_event copied;
    assert_ok(lodge_memory_copy(target.memory.address, &five, sizeof five, target.stream));
    assert_ok(lodge_event_record(&copied, target.stream));
    cr_assert(read_cell(target, other) != five && !lodge_event_is_done(copied));
    assert_ok(lodge_stream_order_after(other, target.stream));
    cr_assert(read_cell(target, other) == five && lodge_event_is_done(copied));

    assert_ok(lodge_memory_copy(target.memory.address, &six, sizeof six, target.stream));
    assert_ok(lodge_stream_order_after(elsewhere, target.stream));
    cr_assert_eq(read_cell(target, other), six);
    lodge_event_release(copied);
    lodge_stream_destroy(other);
    close_device(elsewhere);
    close_cell(target);
}

Test(simulated, its_capacity_is_a_limit_and_closing_frees_what_is_left) {
    lodge_backend *device;
    assert_ok(lodge_simulated_open(&device, &(lodge_simulated_options){.capacity = 1000}));
    cr_assert(lodge_is_simulated(device) && !lodge_is_simulated(lodge_pinned_backend(device)) &&
              !lodge_is_simulated(NULL));
    const lodge_stream stream = stream_on_new(device);
    lodge_memory memory;
    assert_ok(lodge_memory_allocate(&memory, 600, false, stream));
    assert_fails(LODGE_ERROR_OUT_OF_MEMORY, "600 bytes",
                 lodge_memory_allocate(&memory, 600, false, stream));
    assert_fails(LODGE_ERROR_ARGUMENT, "not on a simulated",
                 lodge_simulated_launch(lodge_default_stream(lodge_host_backend()), append_digit, 1,
                                        NULL, 0));
    assert_ok(lodge_simulated_launch(stream, append_digit, 0, NULL, 0));
    lodge_backend_close(device);
    lodge_stream_destroy(stream);
}

/* Nothing waits here, so an event is done only if the device made room by running its queue. */
Test(simulated, released_memory_does_not_pile_up_when_nothing_waits) {
    for (size_t capacity = 0; capacity <= 16 << 20; capacity += 16 << 20) {
        lodge_backend *device;
        assert_ok(lodge_simulated_open(&device, &(lodge_simulated_options){capacity}));
        const lodge_stream stream = stream_on_new(device);
        const size_t most_mapped = capacity ? 16 : 66;
        lodge_event released[100];
        for (size_t round = 0; round < 100; ++round) {
            lodge_memory memory;
            assert_ok(lodge_memory_allocate(&memory, 1 << 20, false, stream));
            assert_ok(lodge_event_record(&released[round], stream));
            lodge_memory_release(memory, stream);
            cr_assert(round < most_mapped || lodge_event_is_done(released[round - most_mapped]));
        }
        for (size_t round = 0; round < 100; ++round)
            lodge_event_release(released[round]);
        close_device(stream);
    }
}

/* A sanitizer would catch the signal, and end the test its own way. */
static void die_of_faults(void) { (void)signal(SIGSEGV, SIG_DFL); }

Test(simulated, its_memory_faults_outside_a_launch, .init = die_of_faults, .signal = SIGSEGV) {
    const cell target = open_cell(false);
    assert_ok(lodge_memory_fill(target.memory.address, 0, sizeof(int), target.stream));
    launch_on(target, target.stream);
    cr_assert_fail("read %d", *(volatile int *)target.memory.address);
}

Test(simulated, a_mirror_faults_when_written, .init = die_of_faults, .signal = SIGSEGV) {
    const cell target = open_cell(true);
    assert_ok(lodge_memory_fill(target.memory.address, 0, sizeof(int), target.stream));
    launch_on(target, target.stream);
}

Test(simulated, another_devices_memory_faults, .init = die_of_faults, .signal = SIGSEGV) {
    launch_on(open_cell(false), open_simulated());
}
