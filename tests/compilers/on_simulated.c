/* The suite on the simulated device. */
#define LODGE_SIMULATE_DEVICE 1
#include "runner.h"

static void kernel(const void *untyped, size_t thread) {
    const arguments *given = untyped;
    run_thread(thread, given->suite, given->results);
}

lodge_status open_device(lodge_backend **device) { return lodge_simulated_open(device, NULL); }

lodge_status run_threads(arguments given, lodge_stream stream) {
    return lodge_simulated_launch(stream, kernel, THREAD_COUNT, &given, sizeof given);
}
