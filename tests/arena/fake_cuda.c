#include "fake_cuda.h"

#include "../../arena/src/cuda/device.h"
#include "../../arena/src/cuda/gather.h"

#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,readability-inconsistent-declaration-parameter-name)

enum {
    HEADER_BYTES = 128,
    LARGEST_ALLOCATION = 64 << 20
};

fake_cuda fake;

static cudaError_t make(void *object, size_t bytes) {
    if (bytes > LARGEST_ALLOCATION)
        return fake.last_error = cudaErrorMemoryAllocation;
    char *start = aligned_alloc(HEADER_BYTES, (bytes / HEADER_BYTES + 2) * HEADER_BYTES);
    *start = (char)fake.current_device;
    *(void **)object = start + HEADER_BYTES;
    ++fake.live_objects;
    return cudaSuccess;
}

static cudaError_t use(const void *object) {
    fake.calls_on_the_wrong_device +=
        object && ((const char *)object)[-HEADER_BYTES] != fake.current_device;
    return cudaSuccess;
}

static cudaError_t destroy(void *object) {
    use(object);
    free((char *)object - HEADER_BYTES);
    --fake.live_objects;
    return cudaSuccess;
}

cudaError_t cudaGetLastError(void) {
    const cudaError_t error = fake.last_error;
    fake.last_error = cudaSuccess;
    return error;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    if (stream == fake.marking_stream) {
        fake.marked_bytes += fake.queued_bytes;
        fake.queued_bytes = 0;
    }
    return use(stream);
}

cudaError_t launch_gather(void *to, const void *from, bool is_packed, const gather_piece *pieces,
                          size_t count, cudaStream_t stream) {
    for (size_t index = 0; index < count; ++index) {
        const size_t offset = pieces[index] / GATHER_PIECE_BYTES;
        memcpy((char *)to + offset,
               (const char *)from + (is_packed ? index * GATHER_PIECE_BYTES : offset),
               pieces[index] % GATHER_PIECE_BYTES + 1);
    }
    ++fake.kernel_launches;
    return use(stream);
}

/* clang-format off */
const char *cudaGetErrorString(cudaError_t error) { return "pretend failure"; }
cudaError_t cudaGetDeviceCount(int *count) { *count = 2; return cudaSuccess; }
cudaError_t cudaGetDevice(int *device) { *device = fake.current_device; return cudaSuccess; }
cudaError_t cudaSetDevice(int device) { fake.current_device = device; return cudaSuccess; }
cudaError_t cudaMalloc(void **address, size_t bytes) { return make(address, bytes); }
cudaError_t cudaFree(void *address) { return destroy(address); }
cudaError_t cudaHostAlloc(void **address, size_t bytes, unsigned flags) { return make(address, fake.refuses_pinning ? SIZE_MAX : bytes); }
cudaError_t cudaFreeHost(void *address) { return destroy(address); }
cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties) { return make(pool, 0); }
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value) { return use(pool); }
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes) { return use(pool); }
cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) { return destroy(pool); }
cudaError_t cudaMallocFromPoolAsync(void **address, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) { return use(stream), make(address, bytes); }
cudaError_t cudaFreeAsync(void *address, cudaStream_t stream) { return use(stream), destroy(address); }
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream) { return memcpy(to, from, bytes), use(stream); }
cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream) { return memset(to, value, bytes), use(stream); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) { return make(stream, 0); }
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return destroy(stream); }
cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id) { *id = (uintptr_t)stream; return use(stream); }
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status) { return use(stream); }
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) { return use(stream); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) { return make(event, 0); }
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) { return use(event), use(stream); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaSuccess; }
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return cudaSuccess; }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return destroy(event); }
cudaError_t cudaDeviceSynchronize(void) { return cudaSuccess; }
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) { return cudaErrorNotSupported; }
/* clang-format on */
lodge_status map_protected(const cuda_device *device, lodge_memory *memory) {
    return lodge_fail(LODGE_ERROR_UNAVAILABLE, "not pretended");
}
void unmap_protected(const cuda_device *device, lodge_memory memory) {}
// NOLINTEND(misc-unused-parameters,readability-inconsistent-declaration-parameter-name)
