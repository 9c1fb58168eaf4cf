/* CUDA's driver over the fake GPUs. */
#include "../../arena/src/backends/gpu/cuda/driver.h"
#include "fake_gpu.h"

#include <cuda_runtime_api.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter)

static CUresult describe_pointer(unsigned count, CUpointer_attribute *attributes, void **values,
                                 CUdeviceptr address) {
    if (fake_is_pinned((void *)address)) {
        *(unsigned *)values[0] = CU_MEMORYTYPE_HOST;
        *(CUdeviceptr *)values[1] = address;
    } else if (fake_allocation_id((void *)address)) {
        *(unsigned *)values[0] = CU_MEMORYTYPE_DEVICE;
    }
    return CUDA_SUCCESS;
}

static CUresult describe_capture(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                 CUgraph *graph, const CUgraphNode **nodes, size_t *count) {
    bool is_captured;
    const fake_error error = fake_ask_about_capture(&is_captured, stream);
    *status = is_captured ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
    *id = 0;
    return (CUresult)error;
}

static CUresult exchange_capture_mode(CUstreamCaptureMode *mode) {
    *mode = fake_exchange_relaxation(*mode == CU_STREAM_CAPTURE_MODE_RELAXED)
                ? CU_STREAM_CAPTURE_MODE_RELAXED
                : CU_STREAM_CAPTURE_MODE_GLOBAL;
    return CUDA_SUCCESS;
}

static CUresult retain_primary(CUcontext *context, CUdevice gpu) {
    if (fake.refuses_contexts)
        return CUDA_ERROR_DEVICE_UNAVAILABLE;
    *context = (CUcontext)fake_retain_primary_context(gpu);
    return CUDA_SUCCESS;
}

/* clang-format off */
const char *cudaGetErrorString(cudaError_t error) { return "pretend failure"; }
static CUresult start(unsigned flags) { return CUDA_SUCCESS; }
static CUresult count_devices(int *count) { *count = FAKE_GPU_COUNT; return CUDA_SUCCESS; }
static CUresult get_device(CUdevice *device, int ordinal) { *device = ordinal; return CUDA_SUCCESS; }
static CUresult get_name(char *name, int size, CUdevice device) { memcpy(name, "pretend", 8); return CUDA_SUCCESS; }
static CUresult get_uuid(CUuuid *uuid, CUdevice device) { memset(uuid, device, sizeof *uuid); return CUDA_SUCCESS; }
static CUresult has_pools(int *value, CUdevice_attribute attribute, CUdevice device) { *value = !fake.has_no_pools; return CUDA_SUCCESS; }
static CUresult get_current(CUcontext *context) { *context = (CUcontext)fake_current_context(); return CUDA_SUCCESS; }
static CUresult set_current(CUcontext context) { fake_set_current_context((fake_context *)context); return CUDA_SUCCESS; }
static CUresult get_current_device(CUdevice *device) { *device = fake_current_context()->gpu; return CUDA_SUCCESS; }
static CUresult get_context_id(CUcontext context, unsigned long long *id) { return (*id = ((fake_context *)context)->id) ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED; }
static CUresult wait_for_device(void) { return (CUresult)fake_wait_for_device(); }
static CUresult create_stream(CUstream *stream, unsigned flags) { return (CUresult)fake_make(stream, 0); }
static CUresult destroy_stream(CUstream stream) { return (CUresult)fake_destroy(stream); }
static CUresult get_stream_id(CUstream stream, unsigned long long *id) { *id = (uintptr_t)stream; return (CUresult)fake_use(stream); }
static CUresult wait_for_stream(CUstream stream) { return (CUresult)fake_wait_for_stream(stream); }
static CUresult order_after_event(CUstream stream, CUevent event, unsigned flags) { return (CUresult)fake_order_after_event(event, stream); }
static CUresult create_event(CUevent *event, unsigned flags) { return (CUresult)fake_make(event, 0); }
static CUresult destroy_event(CUevent event) { return (CUresult)fake_destroy(event); }
static CUresult record_event(CUevent event, CUstream stream) { return (CUresult)fake_record_event(event, stream); }
static CUresult query_event(CUevent event) { return (CUresult)fake_query_event(event); }
static CUresult wait_for_event(CUevent event) { return (CUresult)fake_wait_for_event(event); }
static CUresult copy(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) { return (CUresult)fake_copy((void *)to, (void *)from, bytes, stream); }
static CUresult fill(CUdeviceptr to, unsigned char value, size_t bytes, CUstream stream) { return (CUresult)fake_fill((void *)to, value, bytes, stream); }
static CUresult allocate(CUdeviceptr *address, size_t bytes) { return (CUresult)fake_allocate(address, bytes); }
static CUresult free_memory(CUdeviceptr address) { return (CUresult)fake_free((void *)address); }
static CUresult pin(void *host, size_t bytes, unsigned flags) { return (CUresult)fake_pin(host, bytes); }
static CUresult unpin(void *host) { return (CUresult)fake_unpin(host); }
static CUresult create_pool(CUmemoryPool *pool, const CUmemPoolProps *properties) { *pool = (CUmemoryPool)&fake; return fake.has_no_pools ? CUDA_ERROR_NOT_SUPPORTED : CUDA_SUCCESS; }
static CUresult set_pool_attribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) { return CUDA_SUCCESS; }
static CUresult destroy_pool(CUmemoryPool pool) { return CUDA_SUCCESS; }
static CUresult trim_pool(CUmemoryPool pool, size_t bytes) { return (CUresult)fake_use(NULL); }
static CUresult allocate_from_pool(CUdeviceptr *address, size_t bytes, CUmemoryPool pool, CUstream stream) { ++fake.pool_allocations; fake_queue_on(stream); return (CUresult)fake_make(address, bytes); }
static CUresult free_to_pool(CUdeviceptr address, CUstream stream) { fake_queue_on(stream); return (CUresult)fake_destroy((void *)address); }

/* The conditional has the compiler compare the function's type with the real one's. */
#define FAKE(name, function) [CUDA_DRIVER_##name] = (cuda_driver_function)(1 ? (function) : (cuda_driver_##name)0)
static const cuda_driver_function functions[CUDA_DRIVER_FUNCTION_COUNT] = {
    FAKE(Init, start), FAKE(DeviceGetCount, count_devices), FAKE(DeviceGet, get_device),
    FAKE(DeviceGetName, get_name), FAKE(DeviceGetUuid, get_uuid),
    FAKE(DeviceGetAttribute, has_pools), FAKE(DevicePrimaryCtxRetain, retain_primary),
    FAKE(CtxGetCurrent, get_current), FAKE(CtxSetCurrent, set_current),
    FAKE(CtxGetDevice, get_current_device), FAKE(CtxGetId, get_context_id),
    FAKE(CtxSynchronize, wait_for_device),
    FAKE(ThreadExchangeStreamCaptureMode, exchange_capture_mode),
    FAKE(StreamGetCaptureInfo, describe_capture), FAKE(StreamCreate, create_stream),
    FAKE(StreamDestroy, destroy_stream), FAKE(StreamGetId, get_stream_id),
    FAKE(StreamSynchronize, wait_for_stream), FAKE(StreamWaitEvent, order_after_event),
    FAKE(EventCreate, create_event), FAKE(EventDestroy, destroy_event),
    FAKE(EventRecord, record_event), FAKE(EventQuery, query_event),
    FAKE(EventSynchronize, wait_for_event), FAKE(MemcpyAsync, copy), FAKE(MemsetD8Async, fill),
    FAKE(MemAlloc, allocate), FAKE(MemFree, free_memory), FAKE(MemHostRegister, pin),
    FAKE(MemHostUnregister, unpin), FAKE(PointerGetAttributes, describe_pointer),
    FAKE(MemPoolCreate, create_pool), FAKE(MemPoolSetAttribute, set_pool_attribute),
    FAKE(MemPoolDestroy, destroy_pool), FAKE(MemPoolTrimTo, trim_pool),
    FAKE(MemAllocFromPoolAsync, allocate_from_pool), FAKE(MemFreeAsync, free_to_pool),};
/* clang-format on */

cuda_driver_function cuda_driver_find(cuda_driver_number number) { return functions[number]; }

int cuda_driver_load(void) { return (int)fake_start(); }
// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)
