/* The GPU backend under HIP's name. */
#include <lodge/arena/gpu.h>

lodge_status lodge_hip_open(lodge_backend **device, int ordinal, const lodge_gpu_options *options) {
    return lodge_gpu_open(device, ordinal, options);
}
