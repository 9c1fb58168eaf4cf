// One large block to the device, whole or in scattered edits.
#include "bench.hpp"

#include <random>
#include <vector>

LODGE_COLLECTION(Words, uint64_t);

namespace {
using namespace bench;

struct block {
    Words_sealed words;
    size_t bytes;

    block(size_t size, lodge_backend *backend) : bytes(size) {
        const lodge_options options{backend, nullptr};
        Words_host_value building;
        check(lodge_create(Words, &building, &options));
        check(lodge_resize(building, bytes / sizeof(uint64_t)));
        uint64_t state = 1;
        for (uint64_t &word : building)
            word = state = state * 6364136223846793005U + 1;
        check(lodge_seal(&words, &building));
    }
    block(const block &) = delete;
    ~block() { lodge_free(&words); }

    void check_equals(Words_mirror mirror) const {
        Words_sealed arrived;
        check(lodge_download(&arrived, mirror, nullptr));
        check(memcmp(arrived.data(), words.data(), bytes) == 0, "the block arrived changed");
        lodge_free(&arrived);
    }
};

// The baseline's memory is allocated beforehand, and Lodge's on the clock.
timing beside_one_copy(const block &source, int runs, const trial &lodge) {
    void *copy;
    check(cudaMalloc(&copy, source.bytes));
    const timing result = compare(runs, lodge, [&] {
        return host_ms([&] {
            check(cudaMemcpy(copy, source.words.data(), source.bytes, cudaMemcpyHostToDevice));
            check(cudaStreamSynchronize(nullptr));
        });
    });
    check(cudaFree(copy));
    return result;
}

timing upload(bool is_pinned) {
    const gpu device;
    const block source(size_t{1} << 30, is_pinned ? lodge_pinned_backend(device.backend) : nullptr);
    Words_mirror mirror{};
    const trial once = [&] {
        lodge_free(&mirror);
        return host_ms([&] { check(lodge_mirror(&mirror, source.words, device.stream)); });
    };
    const timing result = beside_one_copy(source, 9, once);
    source.check_equals(mirror);
    lodge_free(&mirror);
    return result;
}

// 1% of the block, in runs of 256 bytes. Both sides are timed from after the edits.
timing resync() {
    constexpr size_t bytes = size_t{256} << 20, run_bytes = 256, run_words = run_bytes / 8;
    const gpu device;
    const block source(bytes, lodge_pinned_backend(device.backend));
    Words_mirror mirror;
    check(lodge_mirror(&mirror, source.words, device.stream));
    std::mt19937_64 random(1);
    double edit_ms = 0, queue_ms = 0;
    const timing result = beside_one_copy(source, 21, [&] {
        edit_ms = host_ms([&] {
            for (size_t run = 0; run < bytes / run_bytes / 100; ++run) {
                Words_host_span span;
                const size_t first = random() % (bytes / run_bytes) * run_words;
                check(lodge_edit(&span, source.words, lodge_range(Words, first, run_words)));
                for (uint64_t &word : span)
                    ++word;
            }
        });
        return host_ms([&] {
            queue_ms = host_ms([&] { check(lodge_sync_async(mirror, source.words)); });
            check(lodge_stream_wait(device.stream));
        });
    });
    detail("making the edits took %.2f ms, and queueing the sync %.3f", edit_ms, queue_ms);
    source.check_equals(mirror);
    lodge_free(&mirror);
    return result;
}

const row rows[] = {
    {"upload-pinned", needs::gpu, 0.97, [] { return upload(true); }},
    {"upload-pageable", needs::gpu, 6, [] { return upload(false); }},
    {"resync", needs::gpu, 30, resync},
};

} // namespace
