// The lookups on a GPU, in steps that the benchmarks can time one by one. For AMD's cards the
// build maps CUDA's names to HIP's, so only the sort and the shuffle differ.
#ifndef REACTOR_GPU_CUH
#define REACTOR_GPU_CUH

#include "lookup.h"
#include "reactor.h"

LODGE_COLLECTION(SortBytes, unsigned char);
LODGE_COLLECTION(Sums, unsigned long long);
#define GPU_WORKSPACE(X) X(Lookups, drawn) X(Lookups, sorted) X(SortBytes, sort_bytes) X(Sums, sum)
LODGE_GROUP(GpuWorkspace, GPU_WORKSPACE);

// Room for rounds of up to `capacity` lookups, with a sum of 0. The caller frees it.
lodge_status create_workspace(GpuWorkspace_device_value *space, size_t capacity,
                              lodge_stream stream);

// Queue one round: draw and sort its lookups, then add their results to the sum.
cudaError_t queue_sorted_lookups(GpuWorkspace_device_reference space, lodge_bounds round,
                                 cudaStream_t stream);
cudaError_t queue_look_ups(GpuWorkspace_device_reference space,
                           Reactor_device_const_reference tables, size_t count,
                           cudaStream_t stream);

constexpr unsigned threads_per_block = 128;

inline unsigned blocks_for(size_t count, size_t items_per_thread) {
    return static_cast<unsigned>((count - 1) / (threads_per_block * items_per_thread) + 1);
}

// Adds the results of this thread's lookups to the sum. They are one batch, except where two
// materials meet.
template <class LookUp>
__device__ void add_results(Sums_device_reference sum, Lookups_device_const_reference sorted,
                            uint32_t count, LookUp look_up_batch) {
    uint32_t next = (blockIdx.x * threads_per_block + threadIdx.x) * BATCH;
    unsigned own = 0;
    for (const uint32_t end = min(next + BATCH, count); next < end;) {
        const Batch batch = load_batch(sorted, next, end);
        own += look_up_batch(&batch);
        next += batch.count;
    }
    for (int distance = warpSize / 2; distance > 0; distance /= 2) {
#ifdef __HIP__
        own += __shfl_down(own, distance);
#else
        own += __shfl_down_sync(~0U, own, distance);
#endif
    }
    if (threadIdx.x % warpSize == 0)
        atomicAdd(&sum[Sums_id{0}], own);
}

template <unsigned BlocksPerMultiprocessor>
__global__ void __launch_bounds__(threads_per_block, BlocksPerMultiprocessor)
    look_up_batches(Reactor_device_const_reference tables, Lookups_device_const_reference sorted,
                    uint32_t count, Sums_device_reference sum) {
    add_results(sum, sorted, count, [&](const Batch *batch) { return look_up(tables, batch); });
}

#endif
