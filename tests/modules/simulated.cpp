#define LODGE_SIMULATE_DEVICE 1
#include "on_device.hpp"

static void run_cell(const void *job, size_t thread) {
    (*static_cast<const rates_job *>(job))(lodge_id(geo::Cells, thread));
}

Test(three_modules, the_simulated_device_gives_the_expected_rates) {
    const lodge_stream stream = open_simulated();
    assert_device_gives_expected_rates(stream, [&](const rates_job &job) {
        assert_ok(lodge_simulated_launch(stream, run_cell, cell_count, &job, sizeof job));
    });
}
