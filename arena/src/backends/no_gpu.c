/* gpu.h in a build with neither CUDA nor HIP: programs link, and learn at run time that there is no
 * GPU. */
#include <lodge/arena/gpu.h>

static lodge_status absent(void) {
    return lodge_fail(LODGE_ERROR_UNAVAILABLE,
                      "no usable GPU: Lodge was built without CUDA or HIP");
}

lodge_status lodge_gpu_open(lodge_backend **device, int ordinal, const lodge_gpu_options *options) {
    (void)ordinal, (void)options;
    *device = NULL;
    return absent();
}

int lodge_gpu_device_count(void) { return 0; }

lodge_status lodge_gpu_use_pool(lodge_backend *device) {
    (void)device;
    return absent();
}
