#include "photons.h"

__global__ void follow_all(Scene_device_const_reference scene, Setup setup,
                           Fates_device_reference fates) {
    const Fates_id photon{blockIdx.x * blockDim.x + threadIdx.x};
    if (photon.index < PHOTONS)
        fates[photon] = follow(scene, setup, photon.index);
}

lodge_status follow_on_gpu(Scene_device_const_reference scene, Setup setup,
                           Fates_device_reference fates, lodge_stream stream) {
    follow_all<<<PHOTONS / 128 + 1, 128, 0, static_cast<cudaStream_t>(stream.handle)>>>(
        scene, setup, fates);
    const cudaError_t error = cudaGetLastError();
    return error ? lodge_fail(LODGE_ERROR_DEVICE, "%s", cudaGetErrorString(error)) : lodge_ok();
}
