// Many small tables to the device: one mirror, beside an allocation and a copy for each.
#include "tables.hpp"

#include <thrust/device_vector.h>

namespace {
using namespace bench;

constexpr int runs = 201;

void check_mirror(lodge_member *mirror, const std::vector<table> &tables) {
    for (size_t number = 0; number < tables.size(); ++number) {
        table arrived(tables[number].size());
        check(lodge_member_download(arrived.data(), mirror + 1 + number, {0, arrived.size()}));
        check(arrived == tables[number], "a table arrived changed");
    }
}

double malloc_and_copy_each(const std::vector<table> &tables) {
    std::vector<void *> copies(tables.size());
    const double elapsed = host_ms([&] {
        for (size_t number = 0; number < tables.size(); ++number) {
            check(cudaMalloc(&copies[number], tables[number].size()));
            check(cudaMemcpy(copies[number], tables[number].data(), tables[number].size(),
                             cudaMemcpyHostToDevice));
        }
        check(cudaStreamSynchronize(nullptr));
    });
    for (void *copy : copies)
        check(cudaFree(copy));
    return elapsed;
}

double device_vector_each(const std::vector<table> &tables) {
    std::vector<thrust::device_vector<unsigned char>> copies;
    copies.reserve(tables.size());
    return host_ms([&] {
        for (const table &each : tables)
            copies.emplace_back(each.begin(), each.end());
    });
}

// Sealed in pinned memory beforehand; timed from the call until the tables are on the device.
timing mirror_beside(const gpu &device, const std::vector<table> &tables, const trial &baseline) {
    lodge_member *sealed = build_group(tables, lodge_pinned_backend(device.backend)), *mirror;
    check(lodge_store_seal(sealed));
    const timing result = compare(
        runs,
        [&] {
            const double elapsed =
                host_ms([&] { check(lodge_store_upload(&mirror, sealed, device.stream, true)); });
            check(lodge_store_free(mirror));
            return elapsed;
        },
        baseline);
    check(lodge_store_upload(&mirror, sealed, device.stream, true));
    check_mirror(mirror, tables);
    check(lodge_store_free(mirror));
    check(lodge_store_free(sealed));
    return result;
}

timing beside(size_t count, double (*baseline)(const std::vector<table> &)) {
    const std::vector<table> tables = random_tables(count);
    return mirror_beside(gpu(), tables, [&] { return baseline(tables); });
}

// What no library can beat: one pinned copy of the same bytes, into memory that is already there.
void show_floor(const gpu &device, const std::vector<table> &tables, const trial &baseline) {
    size_t bytes = 0;
    for (const table &each : tables)
        bytes += each.size();
    void *from, *to;
    check(cudaMallocHost(&from, bytes));
    check(cudaMalloc(&to, bytes));
    memset(from, 1, bytes);
    const auto copy = [&] {
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, device.native));
        check(cudaStreamSynchronize(device.native));
    };
    const timing floor = compare(
        runs, [&] { return host_ms(copy); }, baseline);
    detail("one bare copy of %zu bytes: %.4f ms, ratio %.2f", bytes, floor.lodge_ms, floor.ratio());
    check(cudaFree(to));
    check(cudaFreeHost(from));
}

timing beside_pool(size_t count) {
    const gpu device;
    const std::vector<table> tables = random_tables(count);
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    cudaMemPool_t pool;
    uint64_t keep_everything = UINT64_MAX;
    check(cudaMemPoolCreate(&pool, &properties));
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_everything));
    std::vector<void *> pinned(count), copies(count);
    for (size_t number = 0; number < count; ++number) {
        check(cudaMallocHost(&pinned[number], tables[number].size()));
        memcpy(pinned[number], tables[number].data(), tables[number].size());
    }

    const trial baseline = [&] {
        const double elapsed = host_ms([&] {
            for (size_t number = 0; number < count; ++number) {
                check(cudaMallocFromPoolAsync(&copies[number], tables[number].size(), pool,
                                              device.native));
                check(cudaMemcpyAsync(copies[number], pinned[number], tables[number].size(),
                                      cudaMemcpyHostToDevice, device.native));
            }
            check(cudaStreamSynchronize(device.native));
        });
        for (void *copy : copies)
            check(cudaFreeAsync(copy, device.native));
        check(cudaStreamSynchronize(device.native));
        return elapsed;
    };
    const timing result = mirror_beside(device, tables, baseline);
    show_floor(device, tables, baseline);
    for (void *each : pinned)
        check(cudaFreeHost(each));
    check(cudaMemPoolDestroy(pool));
    return result;
}

// Each run opens a new backend, seals into pageable memory and mirrors, all on the clock. Both
// sides share a context that has some other small allocation in it, as a program's does.
timing cold() {
    const std::vector<table> tables = random_tables(64);
    const auto once = [&] {
        lodge_member *group = build_group(tables, nullptr), *mirror;
        lodge_backend *device;
        const double elapsed = host_ms([&] {
            check(lodge_store_seal(group));
            check(lodge_cuda_open(&device, 0, nullptr));
            check(lodge_store_upload(&mirror, group, lodge_default_stream(device), true));
        });
        check_mirror(mirror, tables);
        check(lodge_store_free(mirror));
        check(lodge_store_free(group));
        lodge_backend_close(device);
        return elapsed;
    };
    const auto baseline = [&] { return malloc_and_copy_each(tables); };
    const timing bare = compare(51, once, baseline);
    detail("in a context with no allocation at all: %.4f ms, ratio %.2f", bare.lodge_ms,
           bare.ratio());
    void *other;
    check(cudaMalloc(&other, 256));
    const timing result = compare(51, once, baseline);
    check(cudaFree(other));
    return result;
}

const row rows[] = {
    {"mirror-64", needs::gpu, 25, [] { return beside(64, malloc_and_copy_each); }},
    {"mirror-256", needs::gpu, 50, [] { return beside(256, malloc_and_copy_each); }},
    {"mirror-64-pooled", needs::gpu, 12, [] { return beside_pool(64); }},
    {"mirror-256-pooled", needs::gpu, 28, [] { return beside_pool(256); }},
    {"mirror-64-thrust", needs::gpu, 0, [] { return beside(64, device_vector_each); }},
    {"mirror-cold", needs::gpu, 5, cold},
};

} // namespace
