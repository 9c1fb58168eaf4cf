// The suite in a kernel, under nvcc, Clang or HIP.
#include "runner.h"

#include <lodge/arena/device.h>

namespace {

__global__ void run_block(arguments given) { run_thread(threadIdx.x, given.suite, given.results); }

int launch(const void *given, void *stream) {
    run_block<<<1, THREAD_COUNT, 0, static_cast<cudaStream_t>(stream)>>>(
        *static_cast<const arguments *>(given));
    return cudaGetLastError();
}

} // namespace

lodge_status open_device(lodge_backend **device) { return lodge_gpu_open(device, 0, nullptr); }

lodge_status run_threads(arguments given, lodge_stream stream) {
    const lodge_kernel kernel = {nullptr, 0, launch, &given, sizeof given};
    return lodge_launch(stream, &kernel);
}
