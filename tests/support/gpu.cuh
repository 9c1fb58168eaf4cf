// What the tests with kernels share.
#ifndef LODGE_TESTS_GPU_CUH
#define LODGE_TESTS_GPU_CUH

#include "support.h"

#define assert_cuda(...)                                                    \
    do {                                                                    \
        const cudaError_t error_ = (__VA_ARGS__);                           \
        cr_assert(error_ == cudaSuccess, "%s", cudaGetErrorString(error_)); \
    } while (0)

inline cudaStream_t native(lodge_stream stream) { return static_cast<cudaStream_t>(stream.handle); }

// HIP has no protected mirrors.
inline lodge_cuda_mirrors protected_if_possible() {
    return lodge_cuda_device_count() ? LODGE_PROTECTED_MIRRORS : LODGE_POOLED_MIRRORS;
}

inline lodge_stream open_gpu_with(const lodge_gpu_options &options) {
    lodge_backend *device;
    require_gpu();
    assert_ok(lodge_gpu_open(&device, 0, &options));
    return stream_on_new(device);
}

#endif
