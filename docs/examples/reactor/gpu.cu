#include "gpu.cuh"

#ifdef __HIP__
#include <rocprim/device/device_radix_sort.hpp>
#define SORT_PAIRS rocprim::radix_sort_pairs
#else
#include <cub/device/device_radix_sort.cuh>
#define SORT_PAIRS cub::DeviceRadixSort::SortPairs
#endif

#include <algorithm>

namespace {

constexpr size_t largest_round = size_t{1} << 25;

__global__ void draw_lookups(Lookups_device_reference drawn, lodge_bounds round) {
    const SortKeys_id id{blockIdx.x * threads_per_block + threadIdx.x};
    if (id.index >= round.count)
        return;
    uint64_t state = state_before_lookup(round.first + id.index);
    const Lookup lookup = draw_lookup(&state);
    drawn.keys[id] = sort_key(lookup);
    drawn.energies[id] = lookup.energy;
}

// With no room yet, this only sets `bytes` to the room it needs.
cudaError_t sort(GpuWorkspace_device_reference space, size_t &bytes, size_t count,
                 cudaStream_t stream) {
    return SORT_PAIRS(space.sort_bytes.data(), bytes, space.drawn.keys.data(),
                      space.sorted.keys.data(), space.drawn.energies.data(),
                      space.sorted.energies.data(), static_cast<int>(count), 0, SORT_KEY_BITS,
                      stream);
}

lodge_status status_of(cudaError_t error) {
    return error == cudaSuccess ? lodge_ok()
                                : lodge_fail(LODGE_ERROR_DEVICE, "%s", cudaGetErrorString(error));
}

lodge_status run_rounds(GpuWorkspace_device_value space, Reactor_device_const_reference tables,
                        lodge_bounds lookups, lodge_stream stream, lodge_progress progress) {
    auto *const native = static_cast<cudaStream_t>(stream.handle);
    for (size_t done = 0; done < lookups.count; done += largest_round) {
        const lodge_bounds round = {lookups.first + done,
                                    std::min(largest_round, lookups.count - done)};
        report_progress(progress, done, lookups.count);
        LODGE_TRY(status_of(queue_sorted_lookups(lodge_reference(space), round, native)));
        LODGE_TRY(status_of(queue_look_ups(lodge_reference(space), tables, round.count, native)));
        LODGE_TRY(lodge_stream_wait(stream));
    }
    return lodge_ok();
}

} // namespace

lodge_status create_workspace(GpuWorkspace_device_value *space, size_t capacity,
                              lodge_stream stream) {
    GpuWorkspace_sizes sizes{};
    sizes.every = capacity;
    sizes.sum = 1;
    LODGE_TRY(status_of(sort({}, sizes.sort_bytes, capacity, nullptr)));
    return lodge_create_state(GpuWorkspace, space, stream, sizes);
}

cudaError_t queue_sorted_lookups(GpuWorkspace_device_reference space, lodge_bounds round,
                                 cudaStream_t stream) {
    draw_lookups<<<blocks_for(round.count, 1), threads_per_block, 0, stream>>>(space.drawn, round);
    size_t bytes = space.sort_bytes.size();
    return sort(space, bytes, round.count, stream);
}

cudaError_t queue_look_ups(GpuWorkspace_device_reference space,
                           Reactor_device_const_reference tables, size_t count,
                           cudaStream_t stream) {
    // The sort is over by the time this kernel starts, so its output can be frozen.
    look_up_batches<5><<<blocks_for(count, BATCH), threads_per_block, 0, stream>>>(
        tables, lodge_frozen_view(space.sorted), count, space.sum);
    return cudaGetLastError();
}

lodge_status sum_on_gpu(uint64_t *sum, Reactor_device_const_reference tables, lodge_bounds lookups,
                        lodge_stream stream, lodge_progress progress) {
    GpuWorkspace_device_value space;
    LODGE_TRY(create_workspace(&space, std::min(lookups.count, largest_round), stream));
    lodge_status status = run_rounds(space, tables, lookups, stream, progress);
    unsigned long long total = 0;
    if (status.code == LODGE_OK)
        status = lodge_download_items(&total, space.sum, lodge_ids(space.sum));
    lodge_free(&space);
    *sum = total;
    return status;
}
