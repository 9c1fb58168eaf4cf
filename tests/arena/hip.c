/* What the GPU backend does only under HIP, on the fake GPUs. */
#include "fake_support.h"

#include <hip/hip_runtime_api.h>

Test(hip, cuda_and_protected_mirrors_are_unavailable) {
    lodge_backend *gpu;
    assert_fails(LODGE_ERROR_UNAVAILABLE, "without CUDA", lodge_cuda_open(&gpu, 0, NULL));
    assert_fails(LODGE_ERROR_UNAVAILABLE, "HIP cannot protect mirrors",
                 lodge_hip_open(&gpu, 0, &(lodge_gpu_options){.mirrors = LODGE_PROTECTED_MIRRORS}));
    assert_fails(LODGE_ERROR_UNAVAILABLE, "no GPU 4", lodge_hip_open(&gpu, FAKE_GPU_COUNT, NULL));
    assert_ok(lodge_hip_open(&gpu, 0, NULL));
    cr_assert(!lodge_is_cuda(gpu) && lodge_cuda_device_count() == 0);
    cr_assert_eq(lodge_gpu_device_count(), FAKE_GPU_COUNT);
    lodge_backend_close(gpu);
}

Test(hip, a_failure_of_lodges_is_not_the_programs_last_error) {
    const lodge_stream stream = open_fake_gpu(0);
    lodge_memory refused;
    fake.capacity = 1000;
    assert_fails(LODGE_ERROR_OUT_OF_MEMORY, "HIP could not allocate",
                 lodge_memory_allocate(&refused, 2000, false, stream));
    cr_assert_eq(hipGetLastError(), hipSuccess);
    close_fake_gpu(stream);
}

/* One handle names another stream on each thread, as a destroyed stream's may name a new one. */
Test(hip, a_busy_block_is_reused_only_after_its_last_work_whichever_stream_has_the_handle) {
    const lodge_stream stream = open_fake_gpu(0);
    const lodge_stream per_thread = lodge_stream_on(stream.backend, hipStreamPerThread);
    lodge_memory first, second;
    fake.is_busy = true;
    assert_ok(lodge_memory_allocate(&first, 1000, false, per_thread));
    lodge_memory_release(first, per_thread);
    cr_assert_null(fake.last_ordered_stream);
    assert_ok(lodge_memory_allocate(&second, 1000, false, per_thread));
    cr_assert(second.address == first.address && fake.last_ordered_stream == hipStreamPerThread);
    lodge_memory_release(second, per_thread);
    close_fake_gpu(stream);
}

Test(hip, every_backend_notices_a_reset_though_the_markers_address_is_in_use_again) {
    const lodge_stream streams[] = {open_fake_gpu(0), open_fake_gpu(0)};
    Reals_device_value states[2];
    for (int index = 0; index < 2; ++index)
        assert_ok(lodge_create_state(Reals, &states[index], streams[index], 10));

    fake_reset(0);
    void *programs_own;
    cr_assert_eq(hipMalloc(&programs_own, 1), hipSuccess);
    for (int index = 0; index < 2; ++index) {
        assert_fails(LODGE_ERROR_DEVICE, "the device was reset", lodge_resize(states[index], 1000));
        assert_ok(lodge_free(&states[index]));
        lodge_stream_destroy(streams[index]);
        assert_ok(lodge_backend_wait(streams[index].backend));
        lodge_backend_close(streams[index].backend);
    }
    cr_assert_eq(hipFree(programs_own), hipSuccess);
    cr_assert(fake.misuses == 0 && fake.live_objects == MARKERS);
}

Test(hip, the_first_use_of_a_gpu_leaves_a_capture_valid) {
    hipStream_t captured;
    cr_assert(lodge_gpu_device_count() && !hipStreamCreateWithFlags(&captured, 0));
    fake_capture(captured, false);
    const lodge_stream stream = open_fake_gpu(0);
    cr_assert(!fake_is_relaxed() && !hipStreamDestroy(captured));
    close_fake_gpu(stream);
}

Test(hip, a_ticket_names_the_mirror_and_dropping_it_waits_for_the_device) {
    lodge_backend *gpu;
    assert_ok(lodge_hip_open(&gpu, 0, &(lodge_gpu_options){.mirrors = LODGE_SHAREABLE_MIRRORS}));
    const lodge_stream stream = stream_on_new(gpu);
    lodge_memory memory;
    lodge_ticket ticket;
    void *imported;
    assert_ok(lodge_memory_allocate(&memory, 100, true, stream));
    assert_ok(lodge_memory_export(&ticket, memory.address, gpu));
    assert_ok(lodge_memory_import(&imported, &ticket, gpu));
    lodge_memory_drop_import(imported, gpu);
    cr_assert(imported == memory.address && fake.device_waits == 1);
    lodge_memory_release(memory, stream);
    close_fake_gpu(stream);
}
