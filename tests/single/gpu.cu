#include "support/gpu.cuh"
#include "tally.h"

namespace {

__global__ void add_steps(Tally_device_reference tally) {
    atomicAdd(&lodge_single(tally.total), tally.step * threadIdx.x);
}

__global__ void spread(Doses_device_reference doses, Total_device_const_reference total) {
    doses[Doses_id{0}] = lodge_single(total);
}

} // namespace

Test(single_gpu, one_kernel_adds_to_it_and_the_next_and_the_host_read_the_sum) {
    const lodge_stream stream = open_gpu();
    Tally_device_value tally;
    Tally_sizes sizes{};
    sizes.every = 1;
    assert_ok(lodge_create_state(Tally, &tally, stream, sizes));
    *tally.step = 2;
    add_steps<<<1, 100, 0, native(stream)>>>(lodge_reference(tally));
    spread<<<1, 1, 0, native(stream)>>>(lodge_reference(tally.doses),
                                        lodge_frozen_view(tally.total));
    double total, dose;
    assert_ok(lodge_download_single(&total, tally.total));
    assert_ok(lodge_download_items(&dose, tally.doses, lodge_ids(tally.doses)));
    cr_assert(total == 99 * 100 && dose == total);
    lodge_free(&tally);
    close_device(stream);
}
