/* vendor.h in terms of CUDA's driver. The driver and the runtime give an error the same number, so
 * a vendor_error may be either's. */
#include "../vendor.h"
#include "driver.h"

#include <cuda_runtime_api.h>
#include <string.h>

const char vendor_name[] = "CUDA";
const vendor_error vendor_out_of_memory = CUDA_ERROR_OUT_OF_MEMORY;
const vendor_traits vendor = {.can_protect = true};

const char *vendor_error_text(vendor_error error) { return cudaGetErrorString((cudaError_t)error); }

/* Calls the driver's function of that name. The cast is from its enum of errors. */
#define DRIVER(function, ...) ((vendor_error)CUDA_DRIVER(function)(__VA_ARGS__))

vendor_error vendor_count_devices(int *count) {
    vendor_error error = cuda_driver_load();
    if (!error)
        error = DRIVER(Init, 0);
    return error ? error : DRIVER(DeviceGetCount, count);
}

vendor_error vendor_identify(lodge_identity *identity, int ordinal) {
    identity->runtime = LODGE_RUNTIME_CUDA;
    identity->ordinal = ordinal;
    CUdevice device;
    vendor_error error = DRIVER(DeviceGet, &device, ordinal);
    if (!error)
        error = DRIVER(DeviceGetName, identity->name, sizeof identity->name, device);
    return error ? error : DRIVER(DeviceGetUuid, (CUuuid *)identity->uuid, device);
}

bool vendor_has_pools(int ordinal) {
    CUdevice device;
    int has_pools = 0;
    return !DRIVER(DeviceGet, &device, ordinal) &&
           !DRIVER(DeviceGetAttribute, &has_pools, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED,
                   device) &&
           has_pools;
}

vendor_error vendor_current_context(void **context) {
    return DRIVER(CtxGetCurrent, (CUcontext *)context);
}

vendor_error vendor_set_current_context(void *context) { return DRIVER(CtxSetCurrent, context); }

vendor_error vendor_context_id(uint64_t *id, void *context) {
    unsigned long long own = 0;
    const vendor_error error = DRIVER(CtxGetId, context, &own);
    *id = error ? 0 : own + 1;
    /* The last two are the driver's answers while the process exits, and in a forked child. */
    const bool has_ended = error == CUDA_ERROR_CONTEXT_IS_DESTROYED ||
                           error == CUDA_ERROR_INVALID_CONTEXT ||
                           error == CUDA_ERROR_DEINITIALIZED || error == CUDA_ERROR_NOT_INITIALIZED;
    return has_ended ? 0 : error;
}

/* The primary context is never released again. Like the runtime, Lodge leaves it for the life of
 * the process, because making one takes a fifth of a second. */
vendor_error vendor_choose_context(void **context, int ordinal) {
    CUdevice device, current_device;
    const vendor_error error = DRIVER(DeviceGet, &device, ordinal);
    if (error)
        return error;
    uint64_t id;
    if (!vendor_current_context(context) && *context && !vendor_context_id(&id, *context) && id &&
        !DRIVER(CtxGetDevice, &current_device) && current_device == device)
        return 0;
    return DRIVER(DevicePrimaryCtxRetain, (CUcontext *)context, device);
}

/* Work on the legacy stream follows that of every thread's own stream, and the other way round. */
void *vendor_stream_for_any_thread(void *stream) {
    return stream == CU_STREAM_PER_THREAD ? CU_STREAM_LEGACY : stream;
}

vendor_error vendor_relax_capture_mode(int *previous_mode) {
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    const vendor_error error = DRIVER(ThreadExchangeStreamCaptureMode, &mode);
    *previous_mode = (int)mode;
    return error;
}

void vendor_restore_capture_mode(int mode) {
    (void)DRIVER(ThreadExchangeStreamCaptureMode,
                 &(CUstreamCaptureMode){(CUstreamCaptureMode)mode});
}

vendor_error vendor_capture_id(uint64_t *id, void *stream) {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    cuuint64_t own = 0;
    const vendor_error error =
        DRIVER(StreamGetCaptureInfo, stream, &status, &own, NULL, NULL, NULL);
    /* The legacy stream gives this error while a stream that it synchronises with is captured. */
    if (error == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT ||
        status == CU_STREAM_CAPTURE_STATUS_INVALIDATED) {
        *id = VENDOR_BARRED_BY_CAPTURE;
        return 0;
    }
    *id = status == CU_STREAM_CAPTURE_STATUS_ACTIVE ? own + 1 : 0;
    return error;
}

bool vendor_can_join_capture(void *stream) { return stream && stream != CU_STREAM_LEGACY; }

vendor_error vendor_create_stream(void **stream) {
    return DRIVER(StreamCreate, (CUstream *)stream, CU_STREAM_NON_BLOCKING);
}

vendor_error vendor_destroy_stream(void *stream) { return DRIVER(StreamDestroy, stream); }

vendor_error vendor_stream_id(uint64_t *id, void *stream) {
    unsigned long long own = 0;
    const vendor_error error = DRIVER(StreamGetId, stream, &own);
    *id = error ? 0 : own + 1;
    return error;
}

vendor_error vendor_wait_for_stream(void *stream) { return DRIVER(StreamSynchronize, stream); }

/* cuCtxSynchronize ruins every capture in the context, in any mode. Freeing memory waits for the
 * same work and ruins none, so the former serves only a GPU that is too full for one more byte. */
vendor_error vendor_wait_for_device(void) {
    CUdeviceptr byte;
    const vendor_error error = DRIVER(MemAlloc, &byte, 1);
    if (error == vendor_out_of_memory)
        return (vendor_error)CUDA_DRIVER(CtxSynchronize)();
    return error ? error : DRIVER(MemFree, byte);
}

vendor_error vendor_create_event(void **event) {
    return DRIVER(EventCreate, (CUevent *)event, CU_EVENT_DISABLE_TIMING);
}

vendor_error vendor_destroy_event(void *event) { return DRIVER(EventDestroy, event); }

vendor_error vendor_record_event(void *event, void *stream) {
    return DRIVER(EventRecord, event, stream);
}

vendor_error vendor_query_event(void *event) { return DRIVER(EventQuery, event); }
vendor_error vendor_wait_for_event(void *event) { return DRIVER(EventSynchronize, event); }

vendor_error vendor_order_after_event(void *event, void *stream) {
    return DRIVER(StreamWaitEvent, stream, event, 0);
}

vendor_error vendor_copy(void *to, const void *from, size_t bytes, void *stream) {
    return DRIVER(MemcpyAsync, (CUdeviceptr)to, (CUdeviceptr)from, bytes, stream);
}

vendor_error vendor_fill(void *to, unsigned char value, size_t bytes, void *stream) {
    return DRIVER(MemsetD8Async, (CUdeviceptr)to, value, bytes, stream);
}

/* The driver's addresses are integers, so each comes back through one. */
static vendor_error with_address(void **address, const CUdeviceptr *given, vendor_error error) {
    if (!error)
        *address = (void *)*given;
    return error;
}

vendor_error vendor_allocate(void **address, size_t bytes) {
    CUdeviceptr given;
    return with_address(address, &given, DRIVER(MemAlloc, &given, bytes));
}

vendor_error vendor_free(void *address) { return DRIVER(MemFree, (CUdeviceptr)address); }

vendor_error vendor_pin(void *host, size_t bytes) {
    return DRIVER(MemHostRegister, host, bytes,
                  CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP);
}

vendor_error vendor_unpin(void *host) { return DRIVER(MemHostUnregister, host); }

/* Asked for a list of attributes, the driver gives zeros and no error for memory that it does not
 * know. */
const void *vendor_address_for_kernels(const void *host) {
    CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                        CU_POINTER_ATTRIBUTE_DEVICE_POINTER};
    unsigned type = 0;
    CUdeviceptr for_kernels = 0;
    (void)DRIVER(PointerGetAttributes, 2, attributes, (void *[]){&type, &for_kernels},
                 (CUdeviceptr)host);
    return type == CU_MEMORYTYPE_HOST ? (const void *)for_kernels : NULL;
}

vendor_error vendor_create_pool(void **pool, int ordinal) {
    const CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                       .location = {CU_MEM_LOCATION_TYPE_DEVICE, ordinal}};
    CUmemoryPool fresh;
    const vendor_error error = DRIVER(MemPoolCreate, &fresh, &properties);
    if (error)
        return error;
    *pool = fresh;
    return DRIVER(MemPoolSetAttribute, fresh, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD,
                  &(cuuint64_t){UINT64_MAX});
}

vendor_error vendor_destroy_pool(void *pool) { return DRIVER(MemPoolDestroy, pool); }
vendor_error vendor_trim_pool(void *pool) { return DRIVER(MemPoolTrimTo, pool, 0); }

vendor_error vendor_allocate_from_pool(void **address, size_t bytes, void *pool, void *stream) {
    CUdeviceptr given;
    return with_address(address, &given,
                        DRIVER(MemAllocFromPoolAsync, &given, bytes, pool, stream));
}

vendor_error vendor_free_to_pool(void *address, void *stream) {
    return DRIVER(MemFreeAsync, (CUdeviceptr)address, stream);
}

_Static_assert(sizeof(lodge_ticket) == sizeof(CUipcMemHandle), "a ticket is a handle");

vendor_error vendor_export(lodge_ticket *ticket, void *address) {
    return DRIVER(IpcGetMemHandle, (CUipcMemHandle *)ticket, (CUdeviceptr)address);
}

vendor_error vendor_import(lodge_memory *memory, const lodge_ticket *ticket) {
    CUipcMemHandle handle;
    memcpy(&handle, ticket, sizeof handle);
    CUdeviceptr given;
    const vendor_error error =
        DRIVER(IpcOpenMemHandle, &given, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
    if (!error)
        (void)DRIVER(MemGetAddressRange, NULL, &memory->bytes, given);
    return with_address(&memory->address, &given, error);
}

vendor_error vendor_drop_import(void *address) {
    return DRIVER(IpcCloseMemHandle, (CUdeviceptr)address);
}
