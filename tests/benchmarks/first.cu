// A process's first mirror, state, download and sync, beside the same in plain CUDA. Memory is
// pageable, and opening the backend is on the clock of whichever call needs it first. Nothing is
// freed, since each process ends straight after.
#include "first.hpp"

#include <algorithm>

LODGE_COLLECTION(Numbers, uint64_t);

namespace {
using namespace bench;

constexpr size_t mib = 1 << 20;

Numbers_sealed counting_numbers(size_t bytes) {
    Numbers_host_value building;
    Numbers_sealed sealed;
    check(lodge_create(Numbers, &building, nullptr));
    check(lodge_resize(building, bytes / sizeof(uint64_t)));
    uint64_t next = 0;
    for (uint64_t &number : building)
        number = ++next;
    check(lodge_seal(&sealed, &building));
    return sealed;
}

// Compares a thousand items, spread evenly and ending with the last.
template <class Expected> void check_device(const void *device, size_t bytes, Expected expected) {
    const size_t count = bytes / sizeof(uint64_t), step = count / 1000 + 1;
    for (size_t index = (count - 1) % step; index < count; index += step) {
        uint64_t arrived;
        check(cudaMemcpy(&arrived, static_cast<const uint64_t *>(device) + index, sizeof arrived,
                         cudaMemcpyDeviceToHost));
        check(arrived == expected(index), "an item on the device is wrong");
    }
}

template <class Owner> const void *block_of(const Owner &owner) {
    return lodge_store_describe(lodge_untyped(owner)).block;
}

double first_mirror(bool with_lodge, size_t bytes) {
    const Numbers_sealed sealed = counting_numbers(bytes);
    start_cuda();
    const void *device;
    const double elapsed = host_ms([&] {
        Numbers_mirror mirror;
        if (with_lodge)
            check(lodge_mirror(&mirror, sealed, open_default_stream()));
        device = with_lodge ? block_of(mirror) : allocate_and_copy(sealed.data(), bytes);
    });
    check_device(device, bytes, [](size_t index) { return index + 1; });
    return elapsed;
}

const void *zeroed_state(Numbers_device_value *state, size_t bytes) {
    const lodge_stream stream = open_default_stream();
    check(lodge_create_state(Numbers, state, stream, bytes / sizeof(uint64_t)));
    check(lodge_stream_wait(stream));
    return block_of(*state);
}

const void *zeroed_by_hand(size_t bytes) {
    void *device;
    check(cudaMalloc(&device, bytes));
    check(cudaMemset(device, 0, bytes));
    check(cudaStreamSynchronize(nullptr));
    return device;
}

double first_state(bool with_lodge, size_t bytes) {
    start_cuda();
    Numbers_device_value state;
    const void *device;
    const double elapsed =
        host_ms([&] { device = with_lodge ? zeroed_state(&state, bytes) : zeroed_by_hand(bytes); });
    check_device(device, bytes, [](size_t) { return uint64_t{0}; });
    return elapsed;
}

// Both sides copy into new host memory.
double first_download(bool with_lodge, size_t bytes) {
    start_cuda();
    Numbers_device_value state;
    const void *device = with_lodge ? zeroed_state(&state, bytes) : zeroed_by_hand(bytes);
    check(cudaMemset(const_cast<void *>(device), 1, bytes));
    check(cudaDeviceSynchronize());
    void *host;
    const double elapsed = host_ms([&] {
        Numbers_host_value value;
        if (with_lodge)
            check(lodge_download(&value, state, nullptr));
        host = with_lodge ? value.data() : malloc(bytes);
        if (!with_lodge)
            check(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost));
    });
    const char *arrived = static_cast<const char *>(host);
    check(std::all_of(arrived, arrived + bytes, [](char byte) { return byte == 1; }),
          "the state arrived changed");
    return elapsed;
}

// Runs of 256 bytes are edited in 16 MiB. By hand, each is copied. The edits are off the clock.
double first_sync(bool with_lodge, size_t run_count) {
    constexpr size_t bytes = 16 * mib, run_items = 32;
    const size_t pitch = bytes / sizeof(uint64_t) / run_count;
    const Numbers_sealed sealed = counting_numbers(bytes);
    start_cuda();
    Numbers_mirror mirror;
    if (with_lodge)
        check(lodge_mirror(&mirror, sealed, open_default_stream()));
    const void *device = with_lodge ? block_of(mirror) : allocate_and_copy(sealed.data(), bytes);
    for (size_t run = 0; run < run_count; ++run) {
        Numbers_host_span span;
        check(lodge_edit(&span, sealed, lodge_range(Numbers, run * pitch, run_items)));
        std::fill(span.begin(), span.end(), 0);
    }
    const double elapsed = host_ms([&] {
        if (with_lodge)
            return check(lodge_sync(mirror, sealed));
        for (size_t run = 0; run < run_count; ++run)
            check(cudaMemcpyAsync(static_cast<uint64_t *>(const_cast<void *>(device)) + run * pitch,
                                  sealed.data() + run * pitch, run_items * sizeof(uint64_t),
                                  cudaMemcpyHostToDevice, nullptr));
        check(cudaStreamSynchronize(nullptr));
    });
    check_device(device, bytes, [&](size_t index) { return sealed.data()[index]; });
    return elapsed;
}

const first_time mirror("mirror", first_mirror), state("state", first_state),
    download("download", first_download), resync("sync", first_sync);

timing worst_mirror() {
    std::vector<size_t> sizes;
    for (size_t bytes = mib; bytes <= 1024 * mib; bytes += bytes / 2)
        sizes.push_back(lodge_align_up(bytes, sizeof(uint64_t)));
    return mirror.worst_of(sizes, 7);
}

const std::vector<size_t> a_few_sizes = {mib / 16, 3 * mib / 2, 16 * mib, 200 * mib};

const row rows[] = {
    {"first-worst", needs::gpu, 0.9, worst_mirror},
    {"first-200", needs::gpu, 1.7, [] { return mirror.worst_of({200 * mib}, 7); }},
    {"first-1g", needs::gpu, 4, [] { return mirror.worst_of({1024 * mib}, 5); }},
    {"first-state", needs::gpu, 0.9, [] { return state.worst_of(a_few_sizes, 7); }},
    {"first-download", needs::gpu, 0.9, [] { return download.worst_of(a_few_sizes, 7); }},
    {"first-sync", needs::gpu, 0.9,
     [] {
         return resync.worst_of({1, 16, 256, 4096}, 7);
     }},
};

} // namespace
