#include "tables.h"

__global__ void step_all(Tables_device_const_reference tables, State_device_reference state) {
    const Tracks_id track{blockIdx.x * blockDim.x + threadIdx.x};
    if (track.index < state.doses.size())
        step(tables, state, track);
}

lodge_status step_on_gpu(Tables_mirror mirror, State_device_value state, lodge_stream stream) {
    const auto blocks = static_cast<unsigned>(lodge_size(state.doses) / 256 + 1);
    const auto handle = static_cast<cudaStream_t>(stream.handle);
    step_all<<<blocks, 256, 0, handle>>>(lodge_view(mirror), lodge_reference(state));
    const cudaError_t error = cudaGetLastError();
    return error ? lodge_fail(LODGE_ERROR_DEVICE, "%s", cudaGetErrorString(error)) : lodge_ok();
}
