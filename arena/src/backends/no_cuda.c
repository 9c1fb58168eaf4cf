/* The CUDA backend of a build without CUDA: programs link, and learn at run time that there is no
 * GPU. */
#include <lodge/arena/cuda.h>

static lodge_status absent(void) {
    return lodge_fail(LODGE_ERROR_UNAVAILABLE, "no usable GPU: Lodge was built without CUDA");
}

lodge_status lodge_cuda_open(lodge_backend **device, int ordinal,
                             const lodge_cuda_options *options) {
    (void)ordinal, (void)options;
    *device = NULL;
    return absent();
}

int lodge_cuda_device_count(void) { return 0; }

bool lodge_is_cuda(const lodge_backend *backend) {
    (void)backend;
    return false;
}

int lodge_cuda_ordinal(const lodge_backend *device) {
    (void)device;
    return -1;
}

lodge_status lodge_cuda_wait(lodge_backend *device) {
    (void)device;
    return absent();
}

lodge_status lodge_cuda_identify(lodge_cuda_identity *identity, const lodge_backend *device) {
    (void)identity, (void)device;
    return absent();
}

lodge_status lodge_cuda_launch(lodge_stream stream,
                               int (*launch)(const void *arguments, void *stream),
                               const void *arguments) {
    (void)stream, (void)launch, (void)arguments;
    return absent();
}

lodge_status lodge_cuda_export(lodge_cuda_ticket *ticket, void *address, lodge_backend *device) {
    (void)ticket, (void)address, (void)device;
    return absent();
}

lodge_status lodge_cuda_import(void **address, const lodge_cuda_ticket *ticket,
                               lodge_backend *device) {
    (void)address, (void)ticket, (void)device;
    return absent();
}

void lodge_cuda_drop_import(void *address, lodge_backend *device) { (void)address, (void)device; }
