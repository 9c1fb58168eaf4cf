/* HIP's runtime, which Lodge shares with the program. */
#ifndef LODGE_ARENA_SRC_GPU_HIP_RUNTIME_H
#define LODGE_ARENA_SRC_GPU_HIP_RUNTIME_H

#include "../vendor.h"

#include <hip/hip_runtime_api.h>

/* Every answer of HIP's passes through here. HIP also keeps a failure as the thread's last error,
 * where the program would take it for one of its own kernels'. */
static inline vendor_error hip_answer(hipError_t error) {
    if (error != hipSuccess && error != hipErrorNotReady)
        (void)hipGetLastError();
    return (vendor_error)error;
}

/* What HIP knows of the allocation around an address: zeros, if it knows of none. */
typedef struct hip_allocation {
    size_t bytes;
    unsigned long long id;
} hip_allocation;

/* Unlike hipPointerGetAttributes, this call is the same in every version, and takes an unknown
 * address for no error. */
static inline vendor_error hip_find_allocation(hip_allocation *found, const void *address) {
    hipPointer_attribute attributes[] = {HIP_POINTER_ATTRIBUTE_RANGE_SIZE,
                                         HIP_POINTER_ATTRIBUTE_BUFFER_ID};
    void *values[] = {&found->bytes, &found->id};
    found->bytes = found->id = 0;
    return hip_answer(hipDrvPointerGetAttributes(2, attributes, values, (hipDeviceptr_t)address));
}

#endif
