#include "fake_cuda.h"

#include "../../arena/src/backends/gpu/gather.h"
#include "../../arena/src/backends/gpu/vendor.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter)

struct CUctx_st {
    int gpu;
    unsigned long long id; /* 0 while it is not alive */
};

/* The header before every allocation, stream, event and pool. */
typedef struct object {
    _Alignas(256) unsigned long long context_id;
    size_t device_bytes;
    bool is_done;
} object;

static const size_t heap_bytes = (size_t)1 << 38;

fake_cuda fake;
static struct CUctx_st primaries[FAKE_GPU_COUNT], own_context;
static _Thread_local CUcontext current;
static _Thread_local CUstreamCaptureMode capture_mode;
static _Atomic(void *) captured_stream;
static atomic_bool capture_is_blocking;
static atomic_ullong contexts_made;
static char *heap;
static atomic_size_t heap_used;
static struct {
    char *start;
    size_t bytes;
} pinned[64];

static CUcontext activate(CUcontext context, int gpu) {
    if (!context->id)
        *context = (struct CUctx_st){gpu, ++contexts_made};
    return context;
}

bool fake_has_primary_context(int gpu) { return primaries[gpu].id != 0; }
CUcontext fake_use_primary_context(int gpu) { return current = activate(&primaries[gpu], gpu); }
CUcontext fake_use_new_context(int gpu) { return current = activate(&own_context, gpu); }
CUcontext fake_current_context(void) { return current; }
bool fake_is_relaxed(void) { return capture_mode == CU_STREAM_CAPTURE_MODE_RELAXED; }

void fake_reset(int gpu) {
    primaries[gpu].id = 0;
    heap_used = fake.device_bytes = fake.pinned_bytes = 0;
    fake.live_objects = 0;
    memset(pinned, 0, sizeof pinned);
}

void fake_capture(void *stream, bool is_blocking) {
    captured_stream = stream;
    capture_is_blocking = is_blocking;
}

static bool is_built_in_stream(const void *stream) {
    return (uintptr_t)stream <= (uintptr_t)CU_STREAM_PER_THREAD;
}

static CUresult use(const void *handle) {
    fake.misuses +=
        !current || !current->id ||
        (!is_built_in_stream(handle) && ((const object *)handle)[-1].context_id != current->id);
    return CUDA_SUCCESS;
}

/* Allocating, freeing and waiting. */
static void do_what_a_capture_bars(void) {
    if (captured_stream && !fake_is_relaxed())
        fake.has_spoiled_capture = true;
}

static bool is_barred(const void *stream) {
    return captured_stream && capture_is_blocking && (!stream || stream == CU_STREAM_LEGACY);
}

static CUresult queue_on(void *stream) {
    if (is_barred(stream))
        fake.has_spoiled_capture = true;
    return use(stream);
}

static CUresult make(void *handle, size_t bytes) {
    if (fake.capacity && fake.device_bytes + bytes > fake.capacity)
        return CUDA_ERROR_OUT_OF_MEMORY;
    use(NULL);
    object *fresh = (object *)(heap + atomic_fetch_add(&heap_used, (bytes / sizeof(object) + 2) *
                                                                       sizeof(object)));
    *fresh = (object){.context_id = current->id, .device_bytes = bytes};
    memcpy(handle, &(object *){fresh + 1}, sizeof(void *));
    fake.device_bytes += bytes;
    ++fake.live_objects;
    return CUDA_SUCCESS;
}

static CUresult destroy(void *handle) {
    use(handle);
    object *doomed = (object *)handle - 1;
    fake.device_bytes -= doomed->device_bytes;
    doomed->context_id = 0;
    --fake.live_objects;
    return CUDA_SUCCESS;
}

static CUresult allocate(CUdeviceptr *address, size_t bytes) {
    do_what_a_capture_bars();
    return make(address, bytes);
}

static CUresult free_memory(CUdeviceptr address) {
    do_what_a_capture_bars();
    ++fake.device_waits;
    return destroy((void *)address);
}

static size_t find_pinned(const char *address) {
    size_t index = 0;
    while (index < 63 && (uintptr_t)address - (uintptr_t)pinned[index].start >= pinned[index].bytes)
        ++index;
    return index;
}

static CUresult pin(void *host, size_t bytes, unsigned flags) {
    do_what_a_capture_bars();
    if (fake.refuses_pinning)
        return CUDA_ERROR_OUT_OF_MEMORY;
    size_t index = 0;
    while (pinned[index].bytes)
        ++index;
    pinned[index].start = host;
    fake.pinned_bytes += pinned[index].bytes = bytes;
    return use(NULL);
}

static CUresult unpin(void *host) {
    do_what_a_capture_bars();
    const size_t index = find_pinned(host);
    fake.misuses += pinned[index].bytes == 0;
    fake.pinned_bytes -= pinned[index].bytes;
    pinned[index].bytes = 0;
    ++fake.device_waits;
    return use(NULL);
}

static CUresult describe_pointer(unsigned count, CUpointer_attribute *attributes, void **values,
                                 CUdeviceptr address) {
    if (pinned[find_pinned((char *)address)].bytes) {
        *(unsigned *)values[0] = CU_MEMORYTYPE_HOST;
        *(CUdeviceptr *)values[1] = address;
    } else if (address - (uintptr_t)heap < heap_bytes) {
        *(unsigned *)values[0] = CU_MEMORYTYPE_DEVICE;
    }
    return CUDA_SUCCESS;
}

static CUresult wait_for_stream(CUstream stream) {
    do_what_a_capture_bars();
    if (stream && stream == captured_stream)
        fake.has_spoiled_capture = true;
    if (stream && stream == fake.marking_stream) {
        fake.marked_bytes += fake.queued_bytes;
        fake.queued_bytes = 0;
    }
    return fake.fails_waits ? CUDA_ERROR_ILLEGAL_ADDRESS : queue_on(stream);
}

static CUresult record_event(CUevent event, CUstream stream) {
    ((object *)event)[-1].is_done = !fake.is_busy;
    use(event);
    return queue_on(stream);
}

static CUresult query_event(CUevent event) {
    do_what_a_capture_bars();
    use(event);
    if (fake.fails_waits)
        return CUDA_ERROR_ILLEGAL_ADDRESS;
    return ((object *)event)[-1].is_done ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

static CUresult wait_for_event(CUevent event) {
    ((object *)event)[-1].is_done |= !fake.fails_waits;
    return query_event(event);
}

static CUresult describe_capture(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                 CUgraph *graph, const CUgraphNode **nodes, size_t *count) {
    if (is_barred(stream))
        return CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
    *status = stream && stream == captured_stream ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                                  : CU_STREAM_CAPTURE_STATUS_NONE;
    *id = 0;
    return use(stream);
}

static CUresult exchange_capture_mode(CUstreamCaptureMode *mode) {
    const CUstreamCaptureMode previous = capture_mode;
    capture_mode = *mode;
    *mode = previous;
    return CUDA_SUCCESS;
}

static CUresult retain_primary(CUcontext *context, CUdevice gpu) {
    if (fake.refuses_contexts)
        return CUDA_ERROR_DEVICE_UNAVAILABLE;
    *context = activate(&primaries[gpu], gpu);
    return CUDA_SUCCESS;
}

static CUresult copy(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    memcpy((void *)to, (const void *)from, bytes);
    fake.last_copied_stream = stream;
    return queue_on(stream);
}

vendor_error vendor_gather(const gather_job *job, void *stream) {
    if (fake.refuses_kernels)
        return cudaErrorNoKernelImageForDevice;
    fake.misuses += !pinned[find_pinned(job->from)].bytes;
    for (size_t index = 0; index < job->count; ++index) {
        const size_t offset = job->pieces[index] / GATHER_PIECE_BYTES;
        memcpy(job->to + offset, job->from + (job->is_packed ? index * GATHER_PIECE_BYTES : offset),
               job->pieces[index] % GATHER_PIECE_BYTES + 1);
    }
    ++fake.kernel_launches;
    return (vendor_error)queue_on(stream);
}

/* clang-format off */
const char *cudaGetErrorString(cudaError_t error) { return "pretend failure"; }
static CUresult start(unsigned flags) { return CUDA_SUCCESS; }
static CUresult count_devices(int *count) { *count = FAKE_GPU_COUNT; return CUDA_SUCCESS; }
static CUresult get_device(CUdevice *device, int ordinal) { *device = ordinal; return CUDA_SUCCESS; }
static CUresult get_name(char *name, int size, CUdevice device) { memcpy(name, "pretend", 8); return CUDA_SUCCESS; }
static CUresult get_uuid(CUuuid *uuid, CUdevice device) { memset(uuid, device, sizeof *uuid); return CUDA_SUCCESS; }
static CUresult has_pools(int *value, CUdevice_attribute attribute, CUdevice device) { *value = !fake.has_no_pools; return CUDA_SUCCESS; }
static CUresult get_current(CUcontext *context) { *context = current; return CUDA_SUCCESS; }
static CUresult set_current(CUcontext context) { current = context; return CUDA_SUCCESS; }
static CUresult get_current_device(CUdevice *device) { *device = current->gpu; return CUDA_SUCCESS; }
static CUresult get_context_id(CUcontext context, unsigned long long *id) { return (*id = context->id) ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED; }
static CUresult wait_for_device(void) { ++fake.device_waits; return use(NULL); }
static CUresult create_stream(CUstream *stream, unsigned flags) { return make(stream, 0); }
static CUresult destroy_stream(CUstream stream) { return destroy(stream); }
static CUresult get_stream_id(CUstream stream, unsigned long long *id) { *id = (uintptr_t)stream; return use(stream); }
static CUresult order_after_event(CUstream stream, CUevent event, unsigned flags) { use(event); return queue_on(stream); }
static CUresult create_event(CUevent *event, unsigned flags) { return make(event, 0); }
static CUresult destroy_event(CUevent event) { return destroy(event); }
static CUresult fill(CUdeviceptr to, unsigned char value, size_t bytes, CUstream stream) { memset((void *)to, value, bytes); return queue_on(stream); }
static CUresult create_pool(CUmemoryPool *pool, const CUmemPoolProps *properties) { *pool = (CUmemoryPool)&fake; return fake.has_no_pools ? CUDA_ERROR_NOT_SUPPORTED : CUDA_SUCCESS; }
static CUresult set_pool_attribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) { return CUDA_SUCCESS; }
static CUresult destroy_pool(CUmemoryPool pool) { return CUDA_SUCCESS; }
static CUresult trim_pool(CUmemoryPool pool, size_t bytes) { return use(NULL); }
static CUresult allocate_from_pool(CUdeviceptr *address, size_t bytes, CUmemoryPool pool, CUstream stream) { ++fake.pool_allocations; queue_on(stream); return make(address, bytes); }
static CUresult free_to_pool(CUdeviceptr address, CUstream stream) { queue_on(stream); return destroy((void *)address); }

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

int cuda_driver_load(void) {
    if (!heap)
        heap = mmap(NULL, heap_bytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return heap == MAP_FAILED ? CUDA_ERROR_OUT_OF_MEMORY : 0;
}
// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)
