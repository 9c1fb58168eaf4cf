/* Sharing a mirror's memory with another process. */
#include "driver.h"

#include <string.h>

_Static_assert(sizeof(lodge_cuda_ticket) == sizeof(cudaIpcMemHandle_t), "a ticket is a handle");

lodge_status lodge_cuda_export(lodge_cuda_ticket *ticket, void *address, lodge_backend *backend) {
    cuda_device *device;
    LODGE_TRY(cuda_device_of(&device, backend));
    if (device->options.mirrors != LODGE_SHAREABLE_MIRRORS)
        return lodge_fail(LODGE_ERROR_ARGUMENT,
                          "to share a mirror, open its GPU with LODGE_SHAREABLE_MIRRORS");
    RETURN_FROM_DEVICE(device, "share a mirror",
                       cudaIpcGetMemHandle((cudaIpcMemHandle_t *)ticket, address));
}

static size_t bytes_in_allocation(const void *address) {
    PFN_cuMemGetAddressRange_v3020 measure;
    size_t bytes = 0;
    if (find_in_driver("cuMemGetAddressRange", &measure))
        (void)measure(NULL, &bytes, (CUdeviceptr)address);
    return bytes;
}

static cudaError_t open_ticket(void **address, const lodge_cuda_ticket *ticket) {
    cudaIpcMemHandle_t handle;
    memcpy(&handle, ticket, sizeof handle);
    const cudaError_t error = cudaIpcOpenMemHandle(address, handle, cudaIpcMemLazyEnablePeerAccess);
    /* initcheck does not see what the exporter wrote, and would report every read. */
    if (error == cudaSuccess)
        mark_initialized(*address, &(lodge_run){0, bytes_in_allocation(*address)}, 1);
    return error;
}

lodge_status lodge_cuda_import(void **address, const lodge_cuda_ticket *ticket,
                               lodge_backend *backend) {
    cuda_device *device;
    LODGE_TRY(cuda_device_of(&device, backend));
    RETURN_FROM_DEVICE(device, "open a shared mirror", open_ticket(address, ticket));
}

void lodge_cuda_drop_import(void *address, lodge_backend *backend) {
    cuda_device *device;
    if (cuda_device_of(&device, backend).code != LODGE_OK)
        return;
    const int previous = enter_device(device);
    (void)cuda_status(cudaIpcCloseMemHandle(address), "close a shared mirror");
    leave_device(device, previous);
}
