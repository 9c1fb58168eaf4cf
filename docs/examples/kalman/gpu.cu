#include "kalman.hpp"

__global__ void update_all(Fits_device_reference after, Fits_device_const_reference before) {
    const Fits_id id{blockIdx.x * blockDim.x + threadIdx.x};
    if (id.index < lodge_size(before))
        update(after, before, id);
}

struct Owners {
    lodge_backend *gpu;
    Fits_host_value input, output;
    Fits_device_value before, after;
};

static lodge_status run(Owners &own) {
    LODGE_TRY(lodge_cuda_open(&own.gpu, 0, nullptr));
    const lodge_stream stream = lodge_default_stream(own.gpu);
    Fits_sizes sizes{};
    sizes.every = fit_count;
    LODGE_TRY(make_fits(&own.input));
    LODGE_TRY(lodge_upload(&own.before, own.input, stream));
    LODGE_TRY(lodge_create_state(Fits, &own.after, stream, sizes));
    update_all<<<fit_count / 128 + 1, 128>>>(lodge_reference(own.after),
                                             lodge_frozen_view(own.before));
    LODGE_TRY(lodge_download(&own.output, own.after, nullptr));
    return check_fits(lodge_view(own.output));
}

int main() {
    Owners own{};
    const lodge_status status = run(own);
    lodge_free(&own.after);
    lodge_free(&own.before);
    lodge_free(&own.output);
    lodge_free(&own.input);
    lodge_backend_close(own.gpu);
    (void)fputs(status.message, stderr);
    return status.code != LODGE_OK;
}
