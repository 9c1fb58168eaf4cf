/* The driver's functions are looked up at run time, so that the library loads without a driver. */
#ifndef LODGE_ARENA_CUDA_DRIVER_H
#define LODGE_ARENA_CUDA_DRIVER_H

#include "device.h"

#include <cuda.h>
#include <cudaTypedefs.h>

static inline bool find_in_driver(const char *name, void *function) {
    enum cudaDriverEntryPointQueryResult result;
#if CUDART_VERSION >= 12050
    const cudaError_t error =
        cudaGetDriverEntryPointByVersion(name, function, 12000, cudaEnableDefault, &result);
#else
    const cudaError_t error = cudaGetDriverEntryPoint(name, function, cudaEnableDefault, &result);
#endif
    return error == cudaSuccess && result == cudaDriverEntryPointSuccess;
}

#endif
