/* vendor.h in terms of HIP's runtime, but for the contexts. */
#include "runtime.h"

#include <string.h>

#ifdef __HIP_PLATFORM_NVIDIA__
#define IS_FOR_AMD false
/* HIP's headers for NVIDIA's cards lack these names, or have them only for nvcc. */
#define hipThreadExchangeStreamCaptureMode(mode) \
    hipCUDAErrorTohipError(cudaThreadExchangeStreamCaptureMode(mode))
#if HIP_VERSION_MAJOR < 7
#define hipStreamIsCapturing(...) hipCUDAErrorTohipError(cudaStreamIsCapturing(__VA_ARGS__))
#define hipStreamGetCaptureInfo(...) \
    hipCUDAErrorTohipError(cudaStreamGetCaptureInfo(__VA_ARGS__, NULL, NULL, NULL))
#endif
#ifndef hipMemAllocationTypePinned
#define hipMemAllocationTypePinned cudaMemAllocationTypePinned
#define hipMemLocationTypeDevice cudaMemLocationTypeDevice
#define hipMemPoolAttrReleaseThreshold cudaMemPoolAttrReleaseThreshold
#endif
#else
#define IS_FOR_AMD true
#endif

const char vendor_name[] = "HIP";
const vendor_error vendor_out_of_memory = hipErrorOutOfMemory;
const vendor_traits vendor = {
    .reuses_stream_ids = true, .reset_ends_pools = IS_FOR_AMD, .reset_may_keep_pins = IS_FOR_AMD};

const char *vendor_error_text(vendor_error error) { return hipGetErrorString((hipError_t)error); }

/* Calls HIP's function of that name. */
#define HIP(function, ...) hip_answer(hip##function(__VA_ARGS__))

/* On NVIDIA's cards HIP's pointers and streams are CUDA's own. */
vendor_error vendor_identify(lodge_identity *identity, int ordinal) {
    identity->runtime = IS_FOR_AMD ? LODGE_RUNTIME_HIP : LODGE_RUNTIME_CUDA;
    identity->ordinal = ordinal;
    hipDevice_t device;
    vendor_error error = HIP(DeviceGet, &device, ordinal);
    if (!error)
        error = HIP(DeviceGetName, identity->name, sizeof identity->name, device);
    return error ? error : HIP(DeviceGetUuid, (hipUUID *)identity->uuid, device);
}

bool vendor_has_pools(int ordinal) {
    int has_pools = 0;
    return !HIP(DeviceGetAttribute, &has_pools, hipDeviceAttributeMemoryPoolsSupported, ordinal) &&
           has_pools;
}

/* Work on the null stream follows that of every thread's own stream, and the other way round. */
void *vendor_stream_for_any_thread(void *stream) {
    return stream == hipStreamPerThread ? NULL : stream;
}

vendor_error vendor_relax_capture_mode(int *previous_mode) {
    hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
    const vendor_error error = HIP(ThreadExchangeStreamCaptureMode, &mode);
    *previous_mode = (int)mode;
    return error;
}

void vendor_restore_capture_mode(int mode) {
    (void)HIP(ThreadExchangeStreamCaptureMode, &(hipStreamCaptureMode){(hipStreamCaptureMode)mode});
}

/* The id is asked for apart, because HIP 5.2 fails when it is asked for the null stream's. */
vendor_error vendor_capture_id(uint64_t *id, void *stream) {
    hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
    unsigned long long own = 0;
    vendor_error error = HIP(StreamIsCapturing, stream, &status);
    if (!error && status == hipStreamCaptureStatusActive)
        error = HIP(StreamGetCaptureInfo, stream, &status, &own);
    /* The null stream gives this error while a stream that it synchronises with is captured. */
    if (error == hipErrorStreamCaptureImplicit || status == hipStreamCaptureStatusInvalidated) {
        *id = VENDOR_BARRED_BY_CAPTURE;
        return 0;
    }
    *id = status == hipStreamCaptureStatusActive ? own + 1 : 0;
    return error;
}

/* 1 is hipStreamLegacy, which older headers lack. */
bool vendor_can_join_capture(void *stream) { return (uintptr_t)stream > 1; }

vendor_error vendor_create_stream(void **stream) {
    return HIP(StreamCreateWithFlags, (hipStream_t *)stream, hipStreamNonBlocking);
}

vendor_error vendor_destroy_stream(void *stream) { return HIP(StreamDestroy, stream); }

vendor_error vendor_stream_id(uint64_t *id, void *stream) {
    *id = (uintptr_t)stream;
    return 0;
}

vendor_error vendor_wait_for_stream(void *stream) { return HIP(StreamSynchronize, stream); }

/* hipDeviceSynchronize can ruin a capture. Freeing memory waits for the same work and ruins none,
 * except in AMD's early versions, where it passes over non-blocking streams. */
vendor_error vendor_wait_for_device(void) {
    void *byte;
    if ((IS_FOR_AMD && HIP_VERSION_MAJOR < 6) || vendor_allocate(&byte, 1))
        return hip_answer(hipDeviceSynchronize());
    return vendor_free(byte);
}

vendor_error vendor_create_event(void **event) {
    return HIP(EventCreateWithFlags, (hipEvent_t *)event, hipEventDisableTiming);
}

vendor_error vendor_destroy_event(void *event) { return HIP(EventDestroy, event); }

vendor_error vendor_record_event(void *event, void *stream) {
    return HIP(EventRecord, event, stream);
}

vendor_error vendor_query_event(void *event) { return HIP(EventQuery, event); }
vendor_error vendor_wait_for_event(void *event) { return HIP(EventSynchronize, event); }

vendor_error vendor_order_after_event(void *event, void *stream) {
    return HIP(StreamWaitEvent, stream, event, 0);
}

vendor_error vendor_copy(void *to, const void *from, size_t bytes, void *stream) {
    return HIP(MemcpyAsync, to, from, bytes, hipMemcpyDefault, stream);
}

vendor_error vendor_fill(void *to, unsigned char value, size_t bytes, void *stream) {
    return HIP(MemsetAsync, to, value, bytes, stream);
}

vendor_error vendor_allocate(void **address, size_t bytes) { return HIP(Malloc, address, bytes); }
vendor_error vendor_free(void *address) { return HIP(Free, address); }

vendor_error vendor_pin(void *host, size_t bytes) {
    return HIP(HostRegister, host, bytes, hipHostRegisterPortable | hipHostRegisterMapped);
}

vendor_error vendor_unpin(void *host) { return HIP(HostUnregister, host); }

const void *vendor_address_for_kernels(const void *host) {
    void *for_kernels;
    return HIP(HostGetDevicePointer, &for_kernels, (void *)host, 0) ? NULL : for_kernels;
}

vendor_error vendor_create_pool(void **pool, int ordinal) {
    const hipMemPoolProps properties = {.allocType = hipMemAllocationTypePinned,
                                        .location = {hipMemLocationTypeDevice, ordinal}};
    hipMemPool_t fresh;
    const vendor_error error = HIP(MemPoolCreate, &fresh, &properties);
    if (error)
        return error;
    *pool = fresh;
    return HIP(MemPoolSetAttribute, fresh, hipMemPoolAttrReleaseThreshold, &(uint64_t){UINT64_MAX});
}

vendor_error vendor_destroy_pool(void *pool) { return HIP(MemPoolDestroy, pool); }
vendor_error vendor_trim_pool(void *pool) { return HIP(MemPoolTrimTo, pool, 0); }

vendor_error vendor_allocate_from_pool(void **address, size_t bytes, void *pool, void *stream) {
    return HIP(MallocFromPoolAsync, address, bytes, pool, stream);
}

vendor_error vendor_free_to_pool(void *address, void *stream) {
    return HIP(FreeAsync, address, stream);
}

_Static_assert(sizeof(lodge_ticket) == sizeof(hipIpcMemHandle_t), "a ticket is a handle");

/* The handle is copied, since HIP fills it as a struct of wider members. */
vendor_error vendor_export(lodge_ticket *ticket, void *address) {
    _Alignas(uint64_t) hipIpcMemHandle_t handle = {{0}};
    const vendor_error error = HIP(IpcGetMemHandle, &handle, address);
    memcpy(ticket, &handle, sizeof handle);
    return error;
}

vendor_error vendor_import(lodge_memory *memory, const lodge_ticket *ticket) {
    hipIpcMemHandle_t handle;
    memcpy(&handle, ticket, sizeof handle);
    return HIP(IpcOpenMemHandle, &memory->address, handle, hipIpcMemLazyEnablePeerAccess);
}

/* AMD's runtime may close it with kernels still reading. */
vendor_error vendor_drop_import(void *address) {
    (void)vendor_wait_for_device();
    return HIP(IpcCloseMemHandle, address);
}
