// Checks every material of a mirror, in a kernel.
#ifndef LODGE_TESTS_WEIGH_CUH
#define LODGE_TESTS_WEIGH_CUH

#include "tables.h"

#include <vector>

LODGE_KEYED_COLLECTION(Weights, double, Materials);

static __global__ void weigh_all(Tables_device_const_reference tables,
                                 Weights_device_reference weights) {
    const Materials_id id{blockIdx.x * blockDim.x + threadIdx.x};
    if (id.index < lodge_size(weights))
        weights[id] = weigh(tables, id);
}

static lodge_status check_on_gpu(Tables_mirror mirror, unsigned count, lodge_stream stream) {
    Weights_device_value weights;
    LODGE_TRY(lodge_create_state(Weights, &weights, stream, count));
    weigh_all<<<count / 256 + 1, 256, 0, static_cast<cudaStream_t>(stream.handle)>>>(
        lodge_view(mirror), lodge_reference(weights));
    std::vector<double> results(count);
    const lodge_status status = lodge_download_items(results.data(), weights, lodge_ids(weights));
    lodge_free(&weights);
    LODGE_TRY(status);
    for (unsigned number = 0; number < count; ++number)
        if (results[number] != expected_weight(number))
            return lodge_fail(LODGE_ERROR_CONTENTS, "material %u has the wrong weight", number);
    return lodge_ok();
}

#endif
