/* A CUDA runtime with two GPUs made of host memory. Every stream and allocation remembers its
 * device, and a call made with the other one current is counted. */
#ifndef LODGE_TESTS_FAKE_CUDA_H
#define LODGE_TESTS_FAKE_CUDA_H

#include <cuda_runtime_api.h>
#include <stdbool.h>

typedef struct fake_cuda {
    int current_device, calls_on_the_wrong_device, live_objects, kernel_launches;
    bool refuses_pinning;
    cudaError_t last_error;
    cudaStream_t marking_stream; /* this and the next are set by fake_initcheck.c */
    size_t queued_bytes, marked_bytes;
} fake_cuda;

extern fake_cuda fake;

#endif
