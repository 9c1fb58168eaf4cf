#include "support/support.h"

enum {
    WORD_COUNT = LODGE_STAGING_THRESHOLD / sizeof(uint64_t) + 12345
};

typedef struct reports {
    size_t count, last;
    bool went_back;
} reports;

static void note(void *context, size_t done, size_t total) {
    reports *seen = context;
    seen->went_back |= done < seen->last || done > total;
    seen->last = done;
    ++seen->count;
}

static void round_trip(lodge_stream stream, reports *seen) {
    const size_t bytes = WORD_COUNT * sizeof(uint64_t);
    uint64_t *sent = malloc(bytes), *returned = malloc(bytes), seed = stream.thread_count;
    for (size_t index = 0; index < WORD_COUNT; ++index)
        sent[index] = next_random(&seed);
    lodge_memory memory;
    assert_ok(lodge_memory_allocate(&memory, bytes, false, stream));
    assert_ok(
        lodge_memory_fill(memory.address, 0, bytes, stream)); /* must not overtake the upload */
    assert_ok(lodge_memory_upload(memory.address, sent, bytes, stream));
    stream.progress = (lodge_progress){note, seen};
    assert_ok(lodge_memory_download(returned, memory.address, bytes, stream));
    cr_assert(memcmp(sent, returned, bytes) == 0);
    cr_assert(seen->last == bytes && !seen->went_back);
    lodge_memory_release(memory, stream);
    free(sent);
    free(returned);
}

Test(staging, large_transfers_arrive_whole_through_small_pinned_buffers) {
    for (unsigned threads = 0; threads <= 3; ++threads) {
        lodge_stream stream = open_simulated();
        reports seen = {0};
        stream.thread_count = threads;
        round_trip(stream, &seen);
        const lodge_backend_statistics pinned =
            lodge_backend_measure(lodge_pinned_backend(stream.backend));
        cr_assert(pinned.allocations == 2 && pinned.bytes_in_use == 0);
        cr_assert(threads != 1 || seen.count > 4, "progress is reported along the way");
        close_device(stream);
    }
}

Test(staging, a_device_with_no_pinned_memory_copies_directly) {
    const lodge_stream inner = open_simulated();
    lodge_backend_operations operations = *lodge_backend_describe(inner.backend)->operations;
    lodge_backend_definition definition = *lodge_backend_describe(inner.backend);
    operations.close = NULL;
    definition.operations = &operations;
    definition.pinned = NULL;
    lodge_backend *device;
    assert_ok(lodge_backend_open(&device, definition));
    const lodge_stream stream = stream_on_new(device);
    round_trip(stream, &(reports){0});
    close_device(stream);
    close_device(inner);
}
