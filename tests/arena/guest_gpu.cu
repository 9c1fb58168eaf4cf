// Lodge among a program's own captures, threads, contexts and resets, on a real GPU.
#include "support/gpu.cuh"

#include <cuda.h>
#include <cudaTypedefs.h>

#include <future>
#include <set>
#include <thread>

LODGE_COLLECTION(Counts, int);

namespace {

constexpr size_t mebibyte = 1 << 20, items_per_mebibyte = mebibyte / sizeof(int);

__global__ void copy_after(int *to, const volatile int *from, unsigned milliseconds) {
    for (unsigned step = 0; step < 10 * milliseconds; ++step)
        __nanosleep(100000);
    *to = *from;
}

// Pinned memory for a kernel's answer. Making it also loads the kernel, which may wait.
struct answer {
    int *value = nullptr;

    answer() {
        assert_cuda(cudaMallocHost(&value, sizeof *value));
        *value = 0;
        delay(nullptr, 0);
        assert_cuda(cudaDeviceSynchronize());
    }
    answer(const answer &) = delete;
    answer &operator=(const answer &) = delete;
    ~answer() { cudaFreeHost(value); }

    void read(const int *from, cudaStream_t stream, unsigned milliseconds) const {
        copy_after<<<1, 1, 0, stream>>>(value, from, milliseconds);
    }
    void delay(cudaStream_t stream, unsigned milliseconds) const {
        read(value, stream, milliseconds);
    }
};

Counts_sealed all_equal(int value, size_t count, lodge_backend *backend = nullptr) {
    const lodge_options options{backend, nullptr};
    Counts_host_value building;
    Counts_sealed sealed;
    assert_ok(lodge_create(Counts, &building, &options));
    assert_ok(lodge_resize(building, count));
    for (int &item : building)
        item = value;
    assert_ok(lodge_seal(&sealed, &building));
    return sealed;
}

void edit_every_1024th(Counts_sealed sealed, int value) {
    for (size_t first = 0; first < lodge_size(sealed); first += 1024) {
        Counts_host_span span;
        assert_ok(lodge_edit(&span, sealed, lodge_range(Counts, first, 1)));
        span[0] = value;
    }
}

template <class Owner> int item_of(Owner counts, size_t index) {
    int item;
    assert_ok(lodge_download_items(&item, counts, lodge_range(Counts, index, 1)));
    return item;
}

// Mirrors, syncs through the kernel, resizes, frees and trims, from the host memory given.
void use_everything(lodge_stream stream, lodge_backend *host) {
    constexpr size_t count = 64 * items_per_mebibyte;
    Counts_sealed sealed = all_equal(1, count, host);
    Counts_mirror mirror;
    Counts_device_value state;
    assert_ok(lodge_mirror_async(&mirror, sealed, stream));
    edit_every_1024th(sealed, 2);
    assert_ok(lodge_sync_async(mirror, sealed));
    assert_ok(lodge_free(&sealed));
    cr_assert(item_of(mirror, count - 1024) == 2 && item_of(mirror, count - 1) == 1);
    assert_ok(lodge_create_state(Counts, &state, stream, 10));
    assert_ok(lodge_resize(state, count));
    assert_ok(lodge_free(&state));
    assert_ok(lodge_free(&mirror));
    lodge_backend_trim(stream.backend);
}

void assert_capture_ends_well(cudaStream_t stream) {
    cudaGraph_t graph;
    assert_cuda(cudaStreamEndCapture(stream, &graph));
    assert_cuda(cudaGraphDestroy(graph));
}

template <class Function> Function driver(const char *name, unsigned version) {
    void *function = nullptr;
#if CUDART_VERSION >= 12050
    assert_cuda(cudaGetDriverEntryPointByVersion(name, &function, version, cudaEnableDefault));
#else
    cr_skip_test("%s of version %u needs CUDA 12.5 to be found", name, version);
#endif
    return reinterpret_cast<Function>(function);
}

// The bytes of the allocation at `address`, or 0. Unlike the GPU's free memory, this does not
// depend on other processes.
size_t bytes_allocated_at(const void *address) {
    size_t bytes = 0;
    auto attribute = CU_POINTER_ATTRIBUTE_RANGE_SIZE;
    void *value = &bytes;
    driver<PFN_cuPointerGetAttributes_v7000>("cuPointerGetAttributes", 7000)(
        1, &attribute, &value, reinterpret_cast<CUdeviceptr>(address));
    return bytes;
}

} // namespace

// CUDA answers with an error when it is asked about a default stream that a capture bars, and
// memcheck reports every error.
Test(provoked, a_capture_survives_all_that_this_thread_and_another_do_on_other_streams) {
    for (const auto mirrors :
         {LODGE_POOLED_MIRRORS, protected_if_possible(), LODGE_SHAREABLE_MIRRORS}) {
        const lodge_stream stream = open_gpu_with({mirrors, {}});
        const answer out;
        assert_cuda(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
        out.delay(cudaStreamPerThread, 0);
        use_everything(stream, nullptr);
        std::thread(use_everything, stream, lodge_pinned_backend(stream.backend)).join();
        assert_fails(LODGE_ERROR_CAPTURE, "captured",
                     lodge_memory_fill(out.value, 0, 1, lodge_default_stream(stream.backend)));
        close_device(stream);
        assert_capture_ends_well(cudaStreamPerThread);
    }
}

Test(guest, a_wait_for_the_device_covers_every_stream_and_leaves_a_capture_valid) {
    const lodge_stream busy = open_gpu(), captured = stream_on_new(busy.backend);
    const answer out;
    for (const bool captures : {false, true}) {
        out.delay(native(busy), 100);
        if (captures)
            assert_cuda(cudaStreamBeginCapture(native(captured), cudaStreamCaptureModeGlobal));
        assert_ok(lodge_backend_wait(busy.backend));
        if (captures)
            assert_capture_ends_well(native(captured));
        assert_cuda(cudaStreamQuery(native(busy)));
    }
    lodge_stream_destroy(captured);
    close_device(busy);
}

Test(guest, state_grown_by_resizes_holds_at_most_twice_its_size) {
    const lodge_stream stream = open_gpu();
    Counts_device_value state;
    std::set<const void *> addresses;
    assert_ok(lodge_create_state(Counts, &state, stream, items_per_mebibyte));
    while (lodge_size(state) < 1024 * items_per_mebibyte) {
        assert_ok(lodge_resize(state, lodge_size(state) / 4 * 5));
        addresses.insert(lodge_data(state));
    }
    // An old address may lie inside a later block, which is then met twice in a row.
    size_t held = 0, previous = 0;
    for (const void *address : addresses) {
        const size_t bytes = bytes_allocated_at(address);
        held += bytes != previous ? bytes : 0;
        previous = bytes;
    }
    cr_assert(held <= 2 * lodge_size(state) * sizeof(int), "%zu bytes", held);
    lodge_free(&state);
    close_device(stream);
}

Test(guest, a_source_freed_during_a_capture_is_held_until_it_is_copied) {
    const lodge_stream stream = open_gpu(), captured = stream_on_new(stream.backend);
    const answer out;
    Counts_sealed sealed = all_equal(1, 1000, lodge_pinned_backend(stream.backend));
    Counts_mirror mirror;
    out.delay(native(stream), 200);
    assert_ok(lodge_mirror_async(&mirror, sealed, stream));
    assert_cuda(cudaStreamBeginCapture(native(captured), cudaStreamCaptureModeGlobal));
    assert_ok(lodge_free(&sealed));
    sealed = all_equal(2, 1000, lodge_pinned_backend(stream.backend));
    assert_capture_ends_well(native(captured));
    cr_assert(item_of(mirror, 0) == 1);
    lodge_free(&mirror);
    lodge_free(&sealed);
    lodge_stream_destroy(captured);
    close_device(stream);
}

Test(guest, memory_calls_and_a_fork_and_join_are_captured_rightly) {
    const lodge_stream trunk = open_gpu(), branch = stream_on_new(trunk.backend);
    const answer out;
    lodge_memory memory;
    assert_ok(lodge_memory_allocate(&memory, sizeof(int), false, trunk));
    assert_cuda(cudaStreamBeginCapture(native(trunk), cudaStreamCaptureModeGlobal));
    assert_fails(LODGE_ERROR_CAPTURE, "order", lodge_stream_order_after(trunk, branch));
    assert_ok(lodge_stream_order_after(branch, trunk));
    assert_ok(lodge_memory_fill(memory.address, 1, sizeof(int), branch));
    assert_ok(lodge_stream_order_after(trunk, branch));
    assert_ok(lodge_memory_copy(out.value, memory.address, sizeof(int), trunk));
    lodge_memory_release(memory, trunk);
    cudaGraph_t graph;
    cudaGraphExec_t program;
    assert_cuda(cudaStreamEndCapture(native(trunk), &graph));
    lodge_backend_trim(trunk.backend);
    assert_cuda(cudaGraphInstantiate(&program, graph));
    assert_cuda(cudaGraphLaunch(program, native(trunk)));
    assert_ok(lodge_stream_wait(trunk));
    cr_assert(*out.value == 0x01010101);
    assert_cuda(cudaGraphExecDestroy(program));
    assert_cuda(cudaGraphDestroy(graph));
    lodge_stream_destroy(branch);
    close_device(trunk);
}

Test(guest, a_sync_follows_a_kernel_on_another_threads_own_stream) {
    const lodge_stream stream = open_gpu();
    const lodge_stream per_thread = lodge_stream_on(stream.backend, cudaStreamPerThread);
    for (const bool is_reader : {false, true}) {
        for (const bool thread_ends_first : {false, true}) {
            const answer out;
            Counts_sealed sealed = all_equal(1, 1000);
            Counts_mirror mirror;
            std::promise<void> launched, synced;
            std::thread worker([&] {
                assert_ok(lodge_mirror(&mirror, sealed, is_reader ? stream : per_thread));
                if (is_reader)
                    assert_ok(lodge_add_reader(mirror, per_thread));
                out.read(lodge_data(mirror), cudaStreamPerThread, 100);
                launched.set_value();
                if (!thread_ends_first)
                    synced.get_future().wait();
            });
            launched.get_future().wait();
            if (thread_ends_first)
                worker.join();
            edit_every_1024th(sealed, 2);
            assert_ok(lodge_sync(mirror, sealed));
            synced.set_value();
            if (!thread_ends_first)
                worker.join();
            assert_cuda(cudaDeviceSynchronize());
            cr_assert(*out.value == 1, "reader %d, ended %d", is_reader, thread_ends_first);
            lodge_free(&mirror);
            lodge_free(&sealed);
        }
    }
    close_device(stream);
}

Test(guest, a_programs_own_context_stays_current_and_its_kernels_read_the_mirror) {
    if (!LODGE_HAS_CUDA)
        cr_skip_test("HIP has one context on each GPU");
    require_gpu();
    CUcontext own, current;
    cr_assert(
        !driver<CUresult (*)(CUcontext *, unsigned, CUdevice)>("cuCtxCreate", 3020)(&own, 0, 0));
    for (const auto mirrors : {LODGE_POOLED_MIRRORS, LODGE_PROTECTED_MIRRORS}) {
        lodge_stream stream = open_gpu_with({mirrors, {}});
        stream.thread_count = 2;
        use_everything(stream, nullptr);
        const answer out;
        Counts_sealed sealed = all_equal(7, 10);
        Counts_mirror mirror;
        assert_ok(lodge_mirror(&mirror, sealed, stream));
        out.read(lodge_data(mirror), native(stream), 0);
        lodge_free(&mirror);
        lodge_free(&sealed);
        close_device(stream);
        cr_assert(!driver<PFN_cuCtxGetCurrent_v4000>("cuCtxGetCurrent", 4000)(&current));
        cr_assert(current == own && *out.value == 7);
    }
}

// Lodge learns of a reset from an error about the old context, which memcheck reports.
Test(provoked, after_a_reset_older_owners_are_refused_and_new_work_succeeds) {
    const lodge_stream old_stream = open_gpu();
    Counts_sealed sealed = all_equal(4, 1000, lodge_pinned_backend(old_stream.backend));
    Counts_mirror old, fresh;
    use_everything(old_stream, nullptr);
    assert_ok(lodge_mirror_async(&old, sealed, old_stream));
    assert_cuda(cudaSetDevice(0)); // a runtime that has not started resets nothing
    assert_cuda(cudaDeviceReset());

    int item;
    assert_fails(LODGE_ERROR_DEVICE, "was reset",
                 lodge_download_items(&item, old, lodge_range(Counts, 0, 1)));
    const lodge_stream stream = stream_on_new(old_stream.backend);
    assert_ok(lodge_mirror(&fresh, sealed, stream));
    assert_ok(lodge_free(&old));
    lodge_stream_destroy(old_stream);
    use_everything(stream, lodge_pinned_backend(stream.backend));
    cr_assert(item_of(fresh, 999) == 4);

    // This time the program starts the GPU again before Lodge next looks.
    assert_cuda(cudaDeviceReset());
    const answer out;
    assert_ok(lodge_free(&fresh));
    assert_ok(lodge_free(&sealed));
    lodge_stream_destroy(stream);
    lodge_backend_close(stream.backend);
    assert_cuda(cudaDeviceSynchronize());
}

Test(guest, state_of_any_size_can_be_sent_by_legacy_ipc) {
    const lodge_stream stream = open_gpu();
    for (size_t count = 1; count <= 1024 * items_per_mebibyte; count *= 16) {
        Counts_device_value state;
        cudaIpcMemHandle_t handle;
        assert_ok(lodge_create_state(Counts, &state, stream, count));
        assert_cuda(cudaIpcGetMemHandle(&handle, lodge_data(state)));
        lodge_free(&state);
    }
    close_device(stream);
}

Test(guest, a_trim_returns_memory_whose_release_is_still_queued) {
    for (const bool uses_pool : {false, true}) {
        const lodge_stream stream = open_gpu();
        const answer out;
        if (uses_pool)
            assert_ok(lodge_gpu_use_pool(stream.backend));
        Counts_device_value state;
        assert_ok(lodge_create_state(Counts, &state, stream, 64 * items_per_mebibyte));
        const void *address = lodge_data(state);
        cr_assert(bytes_allocated_at(address) >= 64 * mebibyte);
        out.delay(native(stream), 50);
        lodge_free(&state);
        lodge_backend_trim(stream.backend);
        cr_assert(bytes_allocated_at(address) == 0 &&
                  cudaStreamQuery(native(stream)) == cudaSuccess);
        close_device(stream);
    }
}

Test(guest, a_sync_from_another_backends_pinned_memory_arrives) {
    const lodge_stream stream = open_gpu(), simulated = open_simulated();
    use_everything(stream, lodge_pinned_backend(simulated.backend));
    close_device(simulated);
    close_device(stream);
}
