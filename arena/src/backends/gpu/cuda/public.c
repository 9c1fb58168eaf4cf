/* The functions of cuda.h: the GPU backend under CUDA's name. */
#include "../backend.h"

#include <string.h>

lodge_status lodge_cuda_open(lodge_backend **device, int ordinal,
                             const lodge_cuda_options *options) {
    return lodge_gpu_open(device, ordinal, options);
}

int lodge_cuda_device_count(void) { return lodge_gpu_device_count(); }

int lodge_cuda_ordinal(const lodge_backend *device) { return gpu_backend_ordinal(device); }

bool lodge_is_cuda(const lodge_backend *backend) { return gpu_backend_ordinal(backend) >= 0; }

static lodge_status check_cuda(const lodge_backend *backend) {
    return gpu_backend_ordinal(backend) >= 0
               ? lodge_ok()
               : lodge_fail(LODGE_ERROR_ARGUMENT, "the backend is not a CUDA GPU");
}

lodge_status lodge_cuda_wait(lodge_backend *device) {
    LODGE_TRY(check_cuda(device));
    return lodge_backend_wait(device);
}

lodge_status lodge_cuda_identify(lodge_cuda_identity *identity, const lodge_backend *device) {
    lodge_identity general;
    LODGE_TRY(check_cuda(device));
    LODGE_TRY(lodge_backend_identify(&general, device));
    memcpy(identity->name, general.name, sizeof identity->name);
    memcpy(identity->uuid, general.uuid, sizeof identity->uuid);
    return lodge_ok();
}

lodge_status lodge_cuda_launch(lodge_stream stream,
                               int (*launch)(const void *arguments, void *stream),
                               const void *arguments) {
    LODGE_TRY(check_cuda(stream.backend));
    return lodge_launch(stream, &(lodge_kernel){.on_gpu = launch, .arguments = arguments});
}

lodge_status lodge_cuda_export(lodge_cuda_ticket *ticket, void *address, lodge_backend *device) {
    lodge_ticket general;
    LODGE_TRY(check_cuda(device));
    LODGE_TRY(lodge_memory_export(&general, address, device));
    memcpy(ticket->bytes, general.bytes, sizeof ticket->bytes);
    return lodge_ok();
}

lodge_status lodge_cuda_import(void **address, const lodge_cuda_ticket *ticket,
                               lodge_backend *device) {
    lodge_ticket general;
    LODGE_TRY(check_cuda(device));
    memcpy(general.bytes, ticket->bytes, sizeof general.bytes);
    return lodge_memory_import(address, &general, device);
}

void lodge_cuda_drop_import(void *address, lodge_backend *device) {
    if (check_cuda(device).code == LODGE_OK)
        lodge_memory_drop_import(address, device);
}
