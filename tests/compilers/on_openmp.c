/* The suite in an OpenMP target region. With no GPU, OpenMP runs the region on the host, where it
 * can read the simulated device. */
#define LODGE_OPENMP_TARGET 1
#include "runner.h"

#include <omp.h>

static bool regions_run_on_host(void) {
    int is_on_host = 1;
#pragma omp target map(from : is_on_host)
    is_on_host = omp_is_initial_device();
    return is_on_host;
}

lodge_status open_device(lodge_backend **device) {
    if (!regions_run_on_host())
        return lodge_cuda_open(device, omp_get_default_device(), NULL);
    const char *required = getenv("LODGE_REQUIRE_GPU");
    if (required && strcmp(required, "1") == 0)
        return lodge_fail(LODGE_ERROR_UNAVAILABLE, "OpenMP found no usable GPU");
    puts("OpenMP found no GPU, so its regions run on the host");
    return lodge_simulated_open(device, NULL);
}

static void run_region(const void *untyped, size_t launching_thread) {
    const arguments given = *(const arguments *)untyped;
    (void)launching_thread;
#pragma omp target teams distribute parallel for firstprivate(given)
    for (size_t thread = 0; thread < THREAD_COUNT; ++thread)
        run_thread(thread, given.suite, given.results);
}

lodge_status run_threads(arguments given, lodge_stream stream) {
    if (regions_run_on_host())
        return lodge_simulated_launch(stream, run_region, 1, &given, sizeof given);
    LODGE_TRY(lodge_stream_wait(stream));
    run_region(&given, 0);
    return lodge_ok();
}
