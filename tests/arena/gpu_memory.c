/* What the GPU backend asks of the driver for its memory and its syncs. */
#include "../../arena/src/backends/gpu/memory.h"
#include "fake_support.h"

static const size_t mebibyte = 1 << 20;

static lodge_memory allocate(size_t bytes, lodge_stream stream) {
    lodge_memory memory;
    assert_ok(lodge_memory_allocate(&memory, bytes, false, stream));
    return memory;
}

Test(gpu_memory, repeated_work_stops_calling_the_driver_and_uses_no_pool) {
    const lodge_stream stream = open_fake_gpu(0);
    const size_t sizes[] = {1, 5000, mebibyte + 1, 90 * mebibyte, 120 * mebibyte, 700 * mebibyte};
    fake.is_busy = fake.has_no_pools = true;
    for (int round = 0; round < 10; ++round) {
        const int waits = fake.device_waits, objects = fake.live_objects;
        for (size_t index = 0; index < sizeof sizes / sizeof *sizes; ++index)
            lodge_memory_release(allocate(sizes[index], stream), stream);
        cr_assert(round < 4 || (fake.device_waits == waits && fake.live_objects == objects));
    }
    assert_fails(LODGE_ERROR_UNAVAILABLE, "no memory pools", lodge_gpu_use_pool(stream.backend));
    lodge_backend_trim(stream.backend);
    cr_assert_eq(fake.device_bytes, MARKERS, "a trim returns what was only just released");
    close_fake_gpu(stream);
}

Test(gpu_memory, a_block_that_keeps_growing_holds_at_most_twice_its_size) {
    const lodge_stream stream = open_fake_gpu(0);
    for (size_t percent = 5; percent <= 200; percent *= 2) {
        lodge_memory memory = allocate(mebibyte, stream);
        while (memory.bytes < 4096 * mebibyte) {
            const lodge_memory grown = allocate(memory.bytes / 100 * (100 + percent), stream);
            lodge_memory_release(memory, stream);
            memory = grown;
            cr_assert(memory.bytes < 128 * mebibyte ||
                          fake.device_bytes <= 2 * memory.bytes + MARKERS,
                      "%zu held for %zu", (size_t)fake.device_bytes, memory.bytes);
        }
        lodge_memory_release(memory, stream);
        lodge_backend_trim(stream.backend);
    }
    close_fake_gpu(stream);
}

Test(gpu_memory, another_stream_gets_a_block_only_once_its_work_is_done) {
    const lodge_stream stream = open_fake_gpu(0), other = stream_on_new(stream.backend);
    fake.is_busy = true;
    const lodge_memory first = allocate(3 * mebibyte, stream);
    lodge_memory_release(first, stream);
    const lodge_memory elsewhere = allocate(3 * mebibyte, other),
                       again = allocate(3 * mebibyte, stream);
    cr_assert(elsewhere.address != first.address && again.address == first.address);
    lodge_memory_release(elsewhere, other);
    lodge_memory_release(again, stream);
    lodge_stream_destroy(other);
    close_fake_gpu(stream);
}

Test(gpu_memory, cached_blocks_make_way_when_the_gpu_is_full) {
    const lodge_stream stream = open_fake_gpu(0);
    fake.capacity = 21 * mebibyte;
    lodge_memory_release(allocate(12 * mebibyte, stream), stream);
    lodge_memory_release(allocate(20 * mebibyte, stream), stream);
    lodge_memory refused;
    assert_fails(LODGE_ERROR_OUT_OF_MEMORY, "could not allocate 23068672 bytes",
                 lodge_memory_allocate(&refused, 22 * mebibyte, false, stream));
    close_fake_gpu(stream);
}

Test(gpu_memory, the_pool_serves_large_blocks_when_asked_and_never_waits) {
    const lodge_stream stream = open_fake_gpu(0);
    const lodge_memory before = allocate(2 * mebibyte, stream);
    assert_ok(lodge_gpu_use_pool(stream.backend));
    lodge_memory_release(before, stream);
    lodge_memory_release(allocate(100, stream), stream);
    lodge_memory_release(allocate(4 * mebibyte, stream), stream);
    cr_assert(fake.pool_allocations == !LODGE_CHECKED && fake.device_waits == 0);
    lodge_backend_trim(stream.backend);
    close_fake_gpu(stream);
}

Test(gpu_memory, a_failure_to_pin_is_an_error_that_leaves_the_value_whole) {
    const lodge_stream stream = open_fake_gpu(0);
    Tables_host_value building;
    Tables_sealed tables;
    assert_ok(lodge_create(Tables, &building,
                           &(lodge_options){.backend = lodge_pinned_backend(stream.backend)}));
    add_materials(building, 10);
    fake.refuses_pinning = true;
    assert_fails(LODGE_ERROR_OUT_OF_MEMORY,
                 FAKE_IS_HIP ? "Tables: HIP could not pin" : "Tables: CUDA could not pin",
                 lodge_seal(&tables, &building));
    fake.refuses_pinning = false;
    assert_ok(lodge_seal(&tables, &building));
    cr_assert_eq(weigh(lodge_view(tables), lodge_id(Materials, 7)), expected_weight(7));
    lodge_free(&tables);
    close_fake_gpu(stream);
}

Test(gpu_copies, pageable_memory_of_any_length_arrives_whole_and_pins_nothing) {
    const lodge_stream stream = open_fake_gpu(0);
    const lodge_memory memory = allocate(3 * mebibyte, stream);
    unsigned char *sent = malloc(memory.bytes), *arrived = memory.address;
    uint64_t seed = 1;
    for (size_t index = 0; index < memory.bytes; ++index)
        sent[index] = (unsigned char)(next_random(&seed) | 1);
    for (size_t round = 0; round < 40; ++round) {
        const size_t bytes =
            round < 3 ? mebibyte + round - 1 : random_below(&seed, memory.bytes - 100);
        memset(arrived, 0, memory.bytes);
        assert_ok(lodge_memory_upload(arrived, sent + round, bytes, stream));
        cr_assert(!memcmp(arrived, sent + round, bytes) && arrived[bytes] == 0);
    }
    cr_assert_eq(fake.pinned_bytes, 0);
    free(sent);
    lodge_memory_release(memory, stream);
    close_fake_gpu(stream);
}

Test(gpu_copies, an_upload_in_two_parts_counts_as_one_and_is_whole_in_a_graph) {
    const lodge_stream stream = open_fake_gpu(0);
    const lodge_memory memory = allocate(mebibyte, stream);
    char *sent = calloc(1, mebibyte);
    const int before = fake.copies;
    const size_t counted_before = lodge_backend_measure(stream.backend).copies;
    assert_ok(lodge_memory_upload(memory.address, sent, mebibyte, stream));
    cr_assert_eq(fake.copies - before, 2);
    cr_assert_eq(lodge_backend_measure(stream.backend).copies - counted_before, 1);
    fake_capture(stream.handle, false);
    assert_ok(lodge_memory_upload(memory.address, sent, mebibyte, stream));
    fake_capture(NULL, false);
    cr_assert_eq(fake.copies - before, 3);
    free(sent);
    lodge_memory_release(memory, stream);
    close_fake_gpu(stream);
}

/* Gives the number of kernels that the sync launched. */
static int sync_runs(size_t run_count, lodge_backend *host, lodge_stream stream) {
    Reals_sealed sealed = sealed_zeros(512 * run_count, host);
    Reals_mirror mirror;
    assert_ok(lodge_mirror(&mirror, sealed, stream));
    edit_sparsely(sealed, 3);
    const int before = fake.kernel_launches;
    assert_ok(lodge_sync(mirror, sealed));
    assert_mirrors(mirror, sealed);
    lodge_free(&mirror);
    lodge_free(&sealed);
    return fake.kernel_launches - before;
}

Test(gpu_sync, the_kernel_is_made_ready_only_once_copies_have_cost_as_much) {
    const lodge_stream stream = open_fake_gpu(0);
    cr_assert(sync_runs(100, NULL, stream) == 0 && fake.pinned_bytes == 0);
    int launches = 0;
    for (int round = 0; round < 50; ++round)
        launches += sync_runs(100, NULL, stream);
    cr_assert(launches > 25 && sync_runs(100, lodge_pinned_backend(stream.backend), stream) == 1);
    close_fake_gpu(stream);
}

Test(gpu_sync, copies_stand_in_where_the_kernel_or_its_list_cannot_be_had) {
    const lodge_stream stream = open_fake_gpu(0);
    fake.refuses_pinning = true;
    cr_assert_eq(sync_runs(5000, NULL, stream), 0);
    fake.refuses_pinning = false;
    fake.refuses_kernels = true;
    cr_assert_eq(sync_runs(5000, NULL, stream), 0);
    close_fake_gpu(stream);
}

Test(gpu_sync, the_kernel_does_not_read_another_backends_pinned_memory) {
    const lodge_stream stream = open_fake_gpu(0), simulated = open_simulated();
    cr_assert_eq(sync_runs(5000, lodge_pinned_backend(simulated.backend), stream), 1);
    close_device(simulated);
    close_fake_gpu(stream);
}

#if !FAKE_IS_HIP /* which has no memory checker */
Test(gpu_guards, initcheck_knows_what_is_written_by_the_time_a_block_is_guarded) {
#if !__has_include(<nvtx3/nvToolsExtMemCudaRt.h>)
    cr_skip_test("needs NVTX's memory extension");
#endif
    const lodge_stream stream = open_fake_gpu(0);
    const lodge_run runs[] = {{0, 100}, {256, 0}, {512, 20}};
    const lodge_memory memory = allocate(1024, stream);
    cr_assert_eq(unsetenv("NVTX_INJECTION64_PATH"), 0);
    vendor_mark_written(memory.address, runs, 3);
    cr_assert_null(fake.marking_stream, "with no tool, there is nothing to wait for");

    cr_assert_eq(setenv("NVTX_INJECTION64_PATH", "initcheck", 1), 0);
    gpu_guard(lodge_backend_describe(stream.backend)->context, memory, runs, 3);
    cr_assert_eq(fake.marked_bytes, 120);
    cr_assert(fake.marking_stream && fake.marking_stream != stream.handle, "not its own stream");
    lodge_memory_release(memory, stream);
    close_fake_gpu(stream);
}

Test(gpu_guards, initcheck_is_told_of_all_that_a_staged_upload_wrote) {
#if !__has_include(<nvtx3/nvToolsExtMemCudaRt.h>)
    cr_skip_test("needs NVTX's memory extension");
#endif
    const lodge_stream stream = open_fake_gpu(0);
    const lodge_memory memory = allocate(LODGE_STAGING_THRESHOLD, stream);
    char *host = calloc(1, memory.bytes);
    cr_assert_eq(setenv("NVTX_INJECTION64_PATH", "initcheck", 1), 0);
    assert_ok(lodge_memory_download(host, memory.address, memory.bytes, stream));
    cr_assert_eq(fake.marked_bytes, 0);
    assert_ok(lodge_memory_upload(memory.address, host, memory.bytes, stream));
    cr_assert_eq(fake.marked_bytes, memory.bytes);
    free(host);
    lodge_memory_release(memory, stream);
    close_fake_gpu(stream);
}
#endif
