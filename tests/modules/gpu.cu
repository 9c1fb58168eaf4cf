#include "on_device.hpp"
#include "support/gpu.cuh"

static __global__ void run_cells(rates_job job) { job(geo::Cells_id{threadIdx.x}); }

Test(three_modules, the_gpu_gives_the_expected_rates) {
    const lodge_stream stream = open_gpu();
    assert_device_gives_expected_rates(stream, [&](const rates_job &job) {
        run_cells<<<1, cell_count, 0, native(stream)>>>(job);
    });
}
