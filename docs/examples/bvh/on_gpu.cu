#include "cast.h"

__global__ void cast_all(Scene_device_const_reference scene, Queries_device_reference queries) {
    const Rays_id ray{blockIdx.x * blockDim.x + threadIdx.x};
    if (ray.index < queries.rays.size())
        queries.distances[ray] = cast(scene, queries.rays[ray]);
}

lodge_status cast_on_gpu(Scene_device_const_reference scene, Queries_device_reference queries,
                         lodge_stream stream) {
    const auto blocks = static_cast<unsigned>(queries.rays.size() / 128 + 1);
    cast_all<<<blocks, 128, 0, static_cast<cudaStream_t>(stream.handle)>>>(scene, queries);
    const cudaError_t error = cudaGetLastError();
    return error ? lodge_fail(LODGE_ERROR_DEVICE, "%s", cudaGetErrorString(error)) : lodge_ok();
}
