#include "behaviours.h"
#include "blobs.hpp"
#include "on_gpu.cuh"

#include <utility>

namespace {

#define RUN_BEHAVIOUR(behaviour) *line = max(*line, behaviour(samples));
__global__ void run_behaviours(int *line, const Samples *samples) { EACH_BEHAVIOUR(RUN_BEHAVIOUR) }

constexpr size_t blob_count = 3;

template <size_t Size>
__global__ void load_blobs(int *failure, lodge::ldg_span<const blob<Size>> blobs) {
    if (!is_item(blobs[threadIdx.x].bytes, Size, threadIdx.x))
        *failure = 1;
}

template <size_t Size> int failure_at_size(const void *pattern) {
    return failure_of(load_blobs<Size>, 1, blob_count, blobs_over<Size>(pattern, blob_count));
}

template <size_t... Index> void check_sizes(std::index_sequence<Index...>) {
    size_t size = 0;
    for (const auto failure : {failure_at_size<Index + 1>...}) {
        const on_gpu<unsigned char> pattern(make_pattern(blob_count * ++size));
        cr_assert(failure(pattern.get()) == 0, "size %zu", size);
    }
}

__constant__ int constant_keys[4];

__device__ lodge_refusal refusal_of(const int *items) {
    Keys keys;
    return lodge_span_over(&keys, items, 4);
}

__device__ int only_global_memory_is_accepted(const int *global_keys) {
    __shared__ int shared_keys[4];
    const int local_keys[4] = {static_cast<int>(threadIdx.x)};
    EXPECT(refusal_of(shared_keys) == LODGE_REFUSED_NOT_GLOBAL);
    EXPECT(refusal_of(local_keys) == LODGE_REFUSED_NOT_GLOBAL);
    EXPECT(refusal_of(constant_keys) == LODGE_REFUSED_NOT_GLOBAL);

    // The same for pointers whose space the compiler cannot see.
    const int *volatile hidden[] = {global_keys, shared_keys, local_keys, constant_keys};
    EXPECT(refusal_of(hidden[0]) == LODGE_ACCEPTED);
    EXPECT(refusal_of(hidden[1]) == LODGE_REFUSED_NOT_GLOBAL);
    EXPECT(refusal_of(hidden[2]) == LODGE_REFUSED_NOT_GLOBAL);
    EXPECT(refusal_of(hidden[3]) == LODGE_REFUSED_NOT_GLOBAL);
    return 0;
}

__global__ void try_each_space(int *line, const int *global_keys) {
    *line = only_global_memory_is_accepted(global_keys);
}

__global__ void span_shared_memory(int *result) {
    __shared__ int shared_keys[4];
    *result = lodge::ldg_span(static_cast<const int *>(shared_keys), 4).front();
}

enum class scope {
    thread,
    warp,
    block,
    grid
};

// Four blocks of 45 threads, so that the second warp is partial.
constexpr dim3 bulk_blocks(2, 1, 2), bulk_threads(5, 3, 3);

template <size_t Size>
__global__ void visit_in_bulk(int *failure, lodge::ldg_span<const blob<Size>> blobs, size_t first,
                              scope each, int *visits) {
    const lodge::team teams[] = {lodge::team::thread(), lodge::team::warp(), lodge::team::block(),
                                 lodge::team::grid()};
    lodge::bulk_for_each(blobs.subspan(first), teams[static_cast<int>(each)],
                         [&](blob<Size> item, size_t index) {
                             atomicAdd(visits + index, 1);
                             if (!is_item(item.bytes, Size, first + index))
                                 *failure = 1;
                         });
}

template <size_t Size> void check_bulk(size_t count) {
    const on_gpu<unsigned char> pattern(make_pattern(count * Size));
    const std::pair<scope, int> team_counts[] = {
        {scope::thread, 4 * 45}, {scope::warp, 4 * 2}, {scope::block, 4}, {scope::grid, 1}};
    for (const auto &[each, teams] : team_counts) {
        for (const size_t first : {0, 1, 7}) {
            const on_gpu<int> visits(std::vector<int>(count - first, 0));
            const int failure =
                failure_of(visit_in_bulk<Size>, bulk_blocks, bulk_threads,
                           blobs_over<Size>(pattern.get(), count), first, each, visits.get());
            cr_assert(failure == 0 && visits.download() == std::vector<int>(count - first, teams),
                      "size %zu, from %zu, in %d teams", Size, first, teams);
        }
    }
}

} // namespace

Test(ldg_gpu, kernels_behave_as_the_host_does_and_take_only_global_memory) {
    require_gpu();
    std::vector<Samples> host(1);
    fill_samples(host.data());
    const on_gpu<Samples> samples(host);
    const int line = failure_of(run_behaviours, 1, 1, samples.get());
    cr_expect(line == 0, "failed at behaviours.h:%d", line);
    const int space_line = failure_of(try_each_space, 1, 1, samples.get()->keys);
    cr_expect(space_line == 0, "failed at gpu.cu:%d", space_line);
}

Test(ldg_gpu, structs_of_every_size_to_64_bytes_load_exactly_up_to_the_last) {
    require_gpu();
    check_sizes(std::make_index_sequence<64>{});
}

Test(ldg_gpu, each_team_visits_each_item_once_in_bulk) {
    require_gpu();
    check_bulk<1>(9);
    check_bulk<1>(3001);
    check_bulk<3>(1001);
    check_bulk<12>(1001);
    check_bulk<16>(201);
}

Test(provoked, a_span_constructor_stops_the_kernel_at_shared_memory) {
    require_gpu();
    const on_gpu<int> result(std::vector<int>(1));
    span_shared_memory<<<1, 1>>>(result.get());
    cr_assert_eq(cudaDeviceSynchronize(), cudaErrorAssert);
}
