/* A build without HIP still has its name, so that programs link. */
#include <lodge/arena/gpu.h>

lodge_status lodge_hip_open(lodge_backend **device, int ordinal, const lodge_gpu_options *options) {
    (void)ordinal, (void)options;
    *device = NULL;
    return lodge_fail(LODGE_ERROR_UNAVAILABLE, "no usable GPU: Lodge was built without HIP");
}
