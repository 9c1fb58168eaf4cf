// Streams, graphs, failures and other people's memory, on a real GPU.
#include "support/gpu.cuh"
#include "support/tables.h"

#include <atomic>
#include <chrono>
#include <thread>

namespace {

constexpr unsigned count = 256;

// Holds a stream back until it is released, or for so long.
struct stall {
    std::atomic<bool> is_released{false}, is_over{false};
    std::chrono::milliseconds limit;

    stall(cudaStream_t stream, int milliseconds) : limit(milliseconds) {
        assert_cuda(cudaLaunchHostFunc(stream, hold, this));
    }
    static void hold(void *untyped) {
        auto *self = static_cast<stall *>(untyped);
        const auto end = std::chrono::steady_clock::now() + self->limit;
        while (!self->is_released && std::chrono::steady_clock::now() < end)
            std::this_thread::yield();
        self->is_over = true;
    }
};

Reals_sealed filled_with(double value, lodge_stream stream, size_t size = count) {
    const lodge_options pinned{lodge_pinned_backend(stream.backend), nullptr};
    Reals_host_value building;
    Reals_sealed sealed;
    assert_ok(lodge_create(Reals, &building, &pinned));
    assert_ok(lodge_resize(building, size));
    for (double &item : building)
        item = value;
    assert_ok(lodge_seal(&sealed, &building));
    return sealed;
}

template <class Owner> double first_of(Owner reals) {
    double first;
    assert_ok(lodge_download_items(&first, reals, lodge_range(Reals, 0, 1)));
    return first;
}

__global__ void add_into(Reals_device_reference sums, Reals_device_const_reference terms) {
    sums[Reals_id{threadIdx.x}] += terms[Reals_id{threadIdx.x}];
}

void add(Reals_device_value sums, Reals_mirror terms, lodge_stream stream) {
    add_into<<<1, count, 0, native(stream)>>>(lodge_reference(sums), lodge_view(terms));
}

__global__ void overwrite(Reals_device_const_reference reals) {
    *const_cast<double *>(reals.data()) = 0;
}

void edit_and_sync(Reals_mirror mirror, Reals_sealed sealed, double value) {
    Reals_host_span span;
    for (size_t first = 0; first < lodge_size(sealed); first += 512) {
        assert_ok(lodge_edit(&span, sealed, lodge_range(Reals, first, 1)));
        span[0] = value;
    }
    assert_ok(lodge_sync_async(mirror, sealed));
}

} // namespace

Test(streams, a_stalled_mirror_gets_the_bytes_from_before_an_edit_or_a_free) {
    const lodge_stream stream = open_gpu();
    Reals_sealed sealed = filled_with(1, stream);
    Reals_mirror before_edit, before_free;
    const stall first(native(stream), 100);
    assert_ok(lodge_mirror_async(&before_edit, sealed, stream));
    Reals_host_span span;
    assert_ok(lodge_edit(&span, sealed, lodge_ids(sealed)));
    span[0] = 2;
    cr_assert(first.is_over && first_of(before_edit) == 1);

    const stall second(native(stream), 100);
    assert_ok(lodge_mirror_async(&before_free, sealed, stream));
    lodge_free(&sealed);
    sealed = filled_with(3, stream); // in the same pinned memory
    cr_assert(first_of(before_free) == 2);
    lodge_free(&sealed);
    lodge_free(&before_edit);
    lodge_free(&before_free);
    close_device(stream);
}

Test(streams, memory_is_not_reused_until_declared_readers_are_done) {
    const lodge_stream owner = open_gpu(), reader = stream_on_new(owner.backend);
    for (const size_t size : {size_t{count}, size_t{1} << 18}) { // cached, and from the pool
        Reals_sealed ones = filled_with(1, owner, size), nines = filled_with(9, owner, size);
        Reals_mirror mirror, successor;
        Reals_device_value sums;
        assert_ok(lodge_create_state(Reals, &sums, reader, count));
        assert_ok(lodge_mirror_async(&mirror, ones, owner));
        assert_ok(lodge_add_reader(mirror, reader));
        add(sums, mirror, reader);
        const stall slow(native(reader), 100);
        add(sums, mirror, reader);
        lodge_free(&mirror);
        assert_ok(lodge_mirror(&successor, nines, owner));
        cr_assert(first_of(sums) == 2);
        lodge_free(&successor);
        lodge_free(&sums);
        lodge_free(&ones);
        lodge_free(&nines);
    }
    lodge_stream_destroy(reader);
    close_device(owner);
}

// With the default stream held back, anything that escaped to it would hang or arrive late. A
// sanitizer itself waits for that stream, so this is among the tests that it leaves out.
Test(provoked, no_work_escapes_to_the_default_stream) {
    const lodge_stream stream = open_gpu();
    Reals_sealed sealed = filled_with(1, stream, 1 << 16);
    const auto work = [&](double value) {
        Reals_mirror mirror;
        Reals_device_value sums;
        assert_ok(lodge_mirror_async(&mirror, sealed, stream));
        assert_ok(lodge_create_state(Reals, &sums, stream, count));
        edit_and_sync(mirror, sealed, value);
        add(sums, mirror, stream);
        assert_ok(lodge_resize(sums, 1 << 18));
        cr_assert(first_of(sums) == value);
        lodge_free(&sums);
        lodge_free(&mirror);
    };
    work(2); // loading a kernel for the first time may wait for the whole device
    stall default_stream(cudaStreamLegacy, 5000);
    work(3);
    cr_assert(!default_stream.is_over);
    default_stream.is_released = true;
    assert_cuda(cudaStreamSynchronize(cudaStreamLegacy));
    lodge_free(&sealed);
    close_device(stream);
}

Test(streams, kernels_are_captured_and_other_calls_say_that_they_cannot_be) {
    const lodge_stream stream = open_gpu();
    Reals_sealed sealed = filled_with(1, stream);
    Reals_mirror mirror, refused;
    Reals_device_value sums;
    assert_ok(lodge_mirror(&mirror, sealed, stream));
    assert_ok(lodge_create_state(Reals, &sums, stream, count));

    assert_cuda(cudaStreamBeginCapture(native(stream), cudaStreamCaptureModeGlobal));
    add(sums, mirror, stream);
    assert_fails(LODGE_ERROR_CAPTURE, "cannot mirror",
                 lodge_mirror_async(&refused, sealed, stream));
    assert_fails(LODGE_ERROR_CAPTURE, "cannot sync", lodge_sync_async(mirror, sealed));
    assert_fails(LODGE_ERROR_CAPTURE, "cannot resize", lodge_resize(sums, 9));
    assert_fails(LODGE_ERROR_CAPTURE, "cannot free", lodge_free(&mirror));
    cudaGraph_t graph;
    cudaGraphExec_t program;
    assert_cuda(cudaStreamEndCapture(native(stream), &graph));
    assert_cuda(cudaGraphInstantiate(&program, graph));
    assert_cuda(cudaGraphLaunch(program, native(stream)));
    edit_and_sync(mirror, sealed, 10);
    assert_cuda(cudaGraphLaunch(program, native(stream)));
    cr_assert(first_of(sums) == 11);

    assert_cuda(cudaGraphExecDestroy(program));
    assert_cuda(cudaGraphDestroy(graph));
    lodge_free(&sums);
    lodge_free(&mirror);
    lodge_free(&sealed);
    close_device(stream);
}

Test(streams, device_memory_can_come_from_the_callers_pool) {
    require_gpu();
    cudaMemPool_t pool;
    assert_cuda(cudaDeviceGetDefaultMemPool(&pool, 0));
    lodge_cuda_options options{};
    options.allocator.context = pool;
    options.allocator.allocate = [](void *context, size_t bytes, void *stream) {
        void *address = nullptr;
        cudaMallocAsync(&address, bytes, static_cast<cudaMemPool_t>(context),
                        static_cast<cudaStream_t>(stream));
        return address;
    };
    options.allocator.release = [](void *, void *address, size_t, void *stream) {
        cudaFreeAsync(address, static_cast<cudaStream_t>(stream));
    };
    const lodge_stream stream = open_gpu_with(options);
    const auto bytes_in_pool = [&] {
        uint64_t bytes;
        assert_cuda(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
        return bytes;
    };
    Reals_sealed sealed = filled_with(4, stream, 1 << 20);
    Reals_mirror mirror;
    assert_ok(lodge_mirror(&mirror, sealed, stream));
    cr_assert(bytes_in_pool() >= sizeof(double) << 20 && first_of(mirror) == 4);
    lodge_free(&mirror);
    lodge_free(&sealed);
    close_device(stream);
    assert_cuda(cudaDeviceSynchronize());
    cr_assert(bytes_in_pool() == 0);
}

// The sanitizers report these on purpose, so they have a suite to themselves.
Test(provoked, a_failed_allocation_leaves_no_trace) {
    const lodge_stream stream = open_gpu();
    lodge_memory memory;
    assert_fails(LODGE_ERROR_OUT_OF_MEMORY, "could not allocate",
                 lodge_memory_allocate(&memory, size_t{1} << 40, true, stream));
    Reals_sealed sealed = filled_with(5, stream);
    Reals_mirror mirror;
    assert_ok(lodge_mirror(&mirror, sealed, stream));
    cr_assert(first_of(mirror) == 5);
    assert_cuda(cudaGetLastError());
    lodge_free(&mirror);
    lodge_free(&sealed);
    close_device(stream);
}

Test(provoked, a_kernel_that_writes_a_protected_mirror_faults) {
    if (!LODGE_HAS_CUDA)
        cr_skip_test("HIP has no protected mirrors");
    const lodge_stream stream = open_gpu_with({LODGE_PROTECTED_MIRRORS, {}});
    Reals_sealed sealed = filled_with(1, stream);
    Reals_mirror mirror;
    assert_ok(lodge_mirror(&mirror, sealed, stream));
    overwrite<<<1, 1, 0, native(stream)>>>(lodge_view(mirror));
    assert_fails(LODGE_ERROR_DEVICE, "illegal memory access", lodge_stream_wait(stream));
}
