/* AMD's HIP runtime over the fake GPUs. A thread that has chosen no GPU is on the first, a GPU
 * starts when it is first used, and a failure stays the thread's last error until that is asked
 * for. */
#include "fake_gpu.h"

#include <hip/hip_runtime_api.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter,readability-inconsistent-declaration-parameter-name)

static _Thread_local hipError_t last_error;

static hipError_t answer(unsigned error) {
    if (error != hipSuccess && error != hipErrorNotReady)
        last_error = (hipError_t)error;
    return (hipError_t)error;
}

hipError_t hipGetLastError(void) {
    const hipError_t error = last_error;
    last_error = hipSuccess;
    return error;
}

static int current_gpu(void) { return fake_current_context() ? fake_current_context()->gpu : 0; }

/* For a call that needs the current GPU started. */
#define ON_GPU(...) (fake_use_primary_context(current_gpu()), answer((__VA_ARGS__)))

hipError_t hipSetDevice(int gpu) {
    if (fake.refuses_contexts && !fake_has_primary_context(gpu))
        return answer(hipErrorInvalidDevice);
    const bool is_as_a_new_thread = gpu == 0 && !fake_has_primary_context(0);
    fake_set_current_context(is_as_a_new_thread ? NULL : fake_retain_primary_context(gpu));
    return hipSuccess;
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode) {
    *mode = fake_exchange_relaxation(*mode == hipStreamCaptureModeRelaxed)
                ? hipStreamCaptureModeRelaxed
                : hipStreamCaptureModeGlobal;
    return hipSuccess;
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status) {
    bool is_captured;
    const hipError_t error = ON_GPU(fake_ask_about_capture(&is_captured, stream));
    *status = is_captured ? hipStreamCaptureStatusActive : hipStreamCaptureStatusNone;
    return error;
}

/* It fails for the null stream, as HIP 5.2's does. */
hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus *status,
                                   unsigned long long *id) {
    *id = 0;
    return stream ? hipStreamIsCapturing(stream, status) : answer(hipErrorUnknown);
}

hipError_t hipDrvPointerGetAttributes(unsigned count, hipPointer_attribute *attributes,
                                      void **values, hipDeviceptr_t address) {
    const unsigned long long id = fake_is_pinned(address) ? ~0U : fake_allocation_id(address);
    for (unsigned index = 0; index < count; ++index) /* AMD's writes only 32 bits of each */
        *(uint32_t *)values[index] =
            attributes[index] == HIP_POINTER_ATTRIBUTE_BUFFER_ID ? (uint32_t)id : id != 0;
    return hipSuccess;
}

hipError_t hipHostGetDevicePointer(void **for_kernels, void *host, unsigned flags) {
    *for_kernels = host;
    return answer(fake_is_pinned(host) ? hipSuccess : hipErrorInvalidValue);
}

hipError_t hipMallocFromPoolAsync(void **address, size_t bytes, hipMemPool_t pool,
                                  hipStream_t stream) {
    ++fake.pool_allocations;
    return ON_GPU(fake_use(pool), fake_queue_on(stream), fake_make(address, bytes));
}

/* clang-format off */
const char *hipGetErrorString(hipError_t error) { return "pretend failure"; }
hipError_t hipGetDeviceCount(int *count) { *count = FAKE_GPU_COUNT; return answer(fake_start()); }
hipError_t hipGetDevice(int *gpu) { *gpu = current_gpu(); return hipSuccess; }
hipError_t hipDeviceGet(hipDevice_t *device, int ordinal) { *device = ordinal; return hipSuccess; }
hipError_t hipDeviceGetName(char *name, int size, hipDevice_t device) { memcpy(name, "pretend", 8); return hipSuccess; }
hipError_t hipDeviceGetUuid(hipUUID *uuid, hipDevice_t device) { memset(uuid, device, sizeof *uuid); return hipSuccess; }
hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int gpu) { *value = !fake.has_no_pools; return hipSuccess; }
hipError_t hipDeviceSynchronize(void) { return ON_GPU(fake_wait_for_device()); }
hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags) { return ON_GPU(fake_make(stream, 0)); }
hipError_t hipStreamDestroy(hipStream_t stream) { return ON_GPU(fake_destroy(stream)); }
hipError_t hipStreamSynchronize(hipStream_t stream) { return ON_GPU(fake_wait_for_stream(stream)); }
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) { return ON_GPU(fake_order_after_event(event, stream)); }
hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) { return ON_GPU(fake_make(event, 0)); }
hipError_t hipEventDestroy(hipEvent_t event) { return ON_GPU(fake_destroy(event)); }
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) { return ON_GPU(fake_record_event(event, stream)); }
hipError_t hipEventQuery(hipEvent_t event) { return ON_GPU(fake_query_event(event)); }
hipError_t hipEventSynchronize(hipEvent_t event) { return ON_GPU(fake_wait_for_event(event)); }
hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind, hipStream_t stream) { return ON_GPU(fake_copy(to, from, bytes, stream)); }
hipError_t hipMemsetAsync(void *to, int value, size_t bytes, hipStream_t stream) { return ON_GPU(fake_fill(to, value, bytes, stream)); }
hipError_t hipMalloc(void **address, size_t bytes) { return ON_GPU(fake_allocate(address, bytes)); }
hipError_t hipFree(void *address) { return ON_GPU(fake_free(address)); }
hipError_t hipHostRegister(void *host, size_t bytes, unsigned flags) { return ON_GPU(fake_pin(host, bytes)); }
hipError_t hipHostUnregister(void *host) { return answer(fake_unpin(host)); }
hipError_t hipMemPoolCreate(hipMemPool_t *pool, const hipMemPoolProps *properties) { return ON_GPU(fake_make(pool, 0)); }
hipError_t hipMemPoolSetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void *value) { return ON_GPU(fake_use(pool)); }
hipError_t hipMemPoolDestroy(hipMemPool_t pool) { return ON_GPU(fake_destroy(pool)); }
hipError_t hipMemPoolTrimTo(hipMemPool_t pool, size_t bytes) { return ON_GPU(fake_use(pool)); }
hipError_t hipFreeAsync(void *address, hipStream_t stream) { return ON_GPU(fake_queue_on(stream), fake_destroy(address)); }
hipError_t hipIpcGetMemHandle(hipIpcMemHandle_t *handle, void *address) { memcpy(handle, &address, sizeof address); return ON_GPU(fake_use(address)); }
hipError_t hipIpcOpenMemHandle(void **address, hipIpcMemHandle_t handle, unsigned flags) { memcpy(address, &handle, sizeof *address); return ON_GPU(fake_use(*address)); }
hipError_t hipIpcCloseMemHandle(void *address) { return ON_GPU(fake_use(address)); }
/* clang-format on */
// NOLINTEND(misc-unused-parameters,readability-non-const-parameter,readability-inconsistent-declaration-parameter-name)
