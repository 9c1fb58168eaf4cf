/* The GPU backend among a program's own contexts, captures, threads and resets. */
#include "fake_support.h"

#include <pthread.h>

enum {
    STAGED_COUNT = LODGE_STAGING_THRESHOLD / sizeof(double)
};

/* Every kind of call that an owner makes, staging threads and the gathering kernel included. */
static void use_everything(lodge_stream stream) {
    const lodge_stream reader = stream_on_new(stream.backend);
    Reals_sealed sealed = sealed_zeros(STAGED_COUNT, NULL);
    Reals_mirror mirror;
    Reals_device_value state;
    stream.thread_count = 3;
    assert_ok(lodge_mirror_async(&mirror, sealed, stream));
    assert_ok(lodge_add_reader(mirror, reader));
    edit_sparsely(sealed, 7);
    assert_ok(lodge_sync_async(mirror, sealed));
    assert_mirrors(mirror, sealed);
    assert_ok(lodge_create_state(Reals, &state, stream, 10));
    assert_ok(lodge_resize(state, 1000));
    assert_ok(lodge_free(&state));
    assert_ok(lodge_free(&sealed));
    assert_ok(lodge_free(&mirror));
    lodge_stream_destroy(reader);
    lodge_backend_trim(stream.backend);
    cr_assert(fake.kernel_launches > 0);
}

Test(contexts, using_one_gpu_makes_no_context_on_another) {
    const lodge_stream stream = open_fake_gpu(3);
    use_everything(stream);
    lodge_identity identity;
    assert_ok(lodge_backend_identify(&identity, stream.backend));
    cr_assert(identity.runtime == (FAKE_IS_HIP ? LODGE_RUNTIME_HIP : LODGE_RUNTIME_CUDA) &&
              identity.ordinal == 3 && identity.uuid[0] == 3);
    close_fake_gpu(stream);
    for (int gpu = 0; gpu < FAKE_GPU_COUNT; ++gpu)
        cr_assert_eq(fake_has_primary_context(gpu), gpu == 3);
    cr_assert_null(fake_current_context());
}

Test(contexts, another_gpus_context_is_current_again_after_every_call) {
    const fake_context *callers = fake_use_primary_context(1);
    const lodge_stream stream = open_fake_gpu(0);
    use_everything(stream);
    close_fake_gpu(stream);
    cr_assert_eq(fake_current_context(), callers);
}

#if !FAKE_IS_HIP /* which has one context on each GPU */
Test(contexts, the_callers_own_context_on_that_gpu_is_used_and_kept) {
    const fake_context *own = fake_use_new_context(2);
    const lodge_stream stream = open_fake_gpu(2);
    use_everything(stream);
    close_fake_gpu(stream);
    cr_assert(fake_current_context() == own && !fake_has_primary_context(2));
}
#endif

Test(contexts, a_gpu_that_cannot_start_is_an_error_and_no_other_is_used) {
    fake_use_primary_context(0);
    lodge_backend *gpu;
    assert_ok(lodge_gpu_open(&gpu, 1, NULL));
    Reals_sealed sealed = sealed_zeros(10, NULL);
    Reals_mirror mirror;
    fake.refuses_contexts = true;
    assert_fails(LODGE_ERROR_DEVICE, "could not start GPU 1",
                 lodge_mirror(&mirror, sealed, lodge_default_stream(gpu)));
    cr_assert_eq(fake.live_objects, 0);
    fake.refuses_contexts = false;
    assert_ok(lodge_mirror(&mirror, sealed, lodge_default_stream(gpu)));
    lodge_free(&mirror);
    lodge_free(&sealed);
    close_fake_gpu(lodge_default_stream(gpu));
}

Test(captures, work_on_other_streams_leaves_a_capture_valid) {
    const lodge_stream stream = open_fake_gpu(0), captured = stream_on_new(stream.backend);
    fake_capture(captured.handle, false);
    use_everything(stream);
    cr_assert(!fake_is_relaxed(), "the thread's capture mode is as it was");
    fake_capture(NULL, false);
    lodge_stream_destroy(captured);
    close_fake_gpu(stream);
}

Test(captures, memory_calls_on_the_captured_stream_are_captured_or_refused) {
    const lodge_stream stream = open_fake_gpu(0), idle = stream_on_new(stream.backend);
    char *host = calloc(1, LODGE_STAGING_THRESHOLD);
    lodge_memory memory, next;
    lodge_event event;
    assert_ok(lodge_memory_allocate(&memory, LODGE_STAGING_THRESHOLD, false, stream));

    fake_capture(stream.handle, true);
    assert_ok(lodge_memory_fill(memory.address, 1, 16, stream));
    assert_ok(lodge_memory_upload(memory.address, host, 16, stream));
    assert_ok(lodge_event_record(&event, stream));
    cr_assert(!lodge_event_is_done(event));
    const lodge_patch patch = {memory.address, host, false, &(lodge_run){0, 16}, 1};
    const lodge_status refusals[] = {
        lodge_memory_allocate(&next, 16, false, stream),
        lodge_memory_upload(memory.address, host, LODGE_STAGING_THRESHOLD, stream),
        lodge_memory_download(host, memory.address, LODGE_STAGING_THRESHOLD, stream),
        lodge_memory_patch(&patch, stream),
        lodge_stream_wait(stream),
        lodge_event_wait(event),
        lodge_stream_order_after(stream, idle),
        lodge_memory_fill(memory.address, 1, 16, lodge_default_stream(stream.backend))};
    for (size_t index = 0; index < sizeof refusals / sizeof *refusals; ++index)
        cr_assert_eq(refusals[index].code, LODGE_ERROR_CAPTURE, "call %zu", index);
    lodge_event_release(event);
    lodge_memory_release(memory, stream);
    fake_capture(NULL, false);

    lodge_backend_trim(stream.backend);
    cr_assert_geq(fake.device_bytes, LODGE_STAGING_THRESHOLD, "the graph may still use it");
    free(host);
    lodge_stream_destroy(idle);
    close_fake_gpu(stream);
}

Test(captures, a_failed_wait_or_query_is_not_taken_for_done) {
    const lodge_stream stream = open_fake_gpu(0), other = stream_on_new(stream.backend);
    lodge_memory first, second;
    lodge_event event;
    assert_ok(lodge_memory_allocate(&first, 1000, false, stream));
    assert_ok(lodge_event_record(&event, stream));
    lodge_memory_release(first, stream);
    fake.fails_waits = true;
    cr_assert(!lodge_event_is_done(event));
    assert_fails(LODGE_ERROR_DEVICE, "could not finish", lodge_event_wait(event));
    assert_ok(lodge_memory_allocate(&second, 1000, false, other));
    cr_assert_neq(second.address, first.address);
    lodge_backend_trim(stream.backend);
    cr_assert_eq(fake.device_waits, 0, "nothing was freed");
    fake.fails_waits = false;
    lodge_event_release(event);
    lodge_memory_release(second, other);
    lodge_stream_destroy(other);
    close_fake_gpu(stream);
}

typedef struct pair {
    Reals_mirror mirror;
    Reals_sealed sealed;
} pair;

static void *edit_and_sync(void *untyped) {
    const pair *tables = untyped;
    edit_sparsely(tables->sealed, 1);
    assert_ok(lodge_sync_async(tables->mirror, tables->sealed));
    return NULL;
}

Test(threads, another_threads_own_stream_is_reached_through_the_legacy_stream) {
    const lodge_stream stream = open_fake_gpu(0);
    pair tables = {.sealed = sealed_zeros(10, NULL)};
    assert_ok(lodge_mirror(&tables.mirror, tables.sealed,
                           lodge_stream_on(stream.backend, FAKE_PER_THREAD_STREAM)));
    edit_and_sync(&tables);
    cr_assert_eq(fake.last_copied_stream, FAKE_PER_THREAD_STREAM);
    pthread_t thread;
    cr_assert(!pthread_create(&thread, NULL, edit_and_sync, &tables) &&
              !pthread_join(thread, NULL));
    cr_assert_eq(fake.last_copied_stream, FAKE_IS_HIP ? NULL : FAKE_LEGACY_STREAM);
    lodge_free(&tables.mirror);
    lodge_free(&tables.sealed);
    close_fake_gpu(stream);
}

Test(resets, freeing_and_closing_are_silent_and_make_no_context) {
    const lodge_stream stream = open_fake_gpu(0);
    Reals_sealed sealed = sealed_zeros(1000, lodge_pinned_backend(stream.backend));
    Reals_mirror cached, mirror;
    lodge_arena arena = lodge_arena_create(&(lodge_arena_options){.stream = stream});
    cr_assert_not_null(lodge_arena_allocate(&arena, 10, 1));
    assert_ok(lodge_mirror(&cached, sealed, stream));
    assert_ok(lodge_mirror_async(&mirror, sealed, stream));
    assert_ok(lodge_add_reader(mirror, lodge_default_stream(stream.backend)));
    lodge_free(&cached);

    fake_reset(0);
    assert_ok(lodge_free(&mirror));
    assert_ok(lodge_free(&sealed));
    lodge_arena_destroy(&arena);
    lodge_backend_trim(stream.backend);
    cr_assert_eq(lodge_backend_measure(stream.backend).bytes_in_use, 0);
    lodge_stream_destroy(stream);
    lodge_backend_close(stream.backend);
    cr_assert(fake.misuses == 0 && fake.live_objects == 0 && fake.pinned_bytes == 0 &&
              !fake_has_primary_context(0));
}

Test(resets, a_pool_serves_again_afterwards) {
    lodge_backend *gpu;
    assert_ok(lodge_gpu_open(&gpu, 0, NULL));
    assert_ok(lodge_gpu_use_pool(gpu));
    const lodge_stream stream = lodge_default_stream(gpu);
    for (int round = 0; round < 2; ++round) {
        lodge_memory memory;
        assert_ok(lodge_memory_allocate(&memory, 4 << 20, false, stream));
        lodge_memory_release(memory, stream);
        fake_reset(0);
    }
    lodge_backend_close(gpu);
    cr_assert(fake.misuses == 0 && fake.pool_allocations == (LODGE_CHECKED ? 0 : 2));
}

Test(resets, an_older_owner_is_refused_and_new_work_succeeds_at_its_address) {
    const lodge_stream old_stream = open_fake_gpu(0);
    Reals_sealed sealed = sealed_zeros(1000, lodge_pinned_backend(old_stream.backend)), returned;
    Reals_mirror old, fresh, next;
    assert_ok(lodge_mirror(&old, sealed, old_stream));
    const void *address = lodge_data(old);

    fake_reset(0);
    edit_sparsely(sealed, 5);
    assert_fails(LODGE_ERROR_DEVICE, "the device was reset", lodge_sync(old, sealed));
    assert_fails(LODGE_ERROR_DEVICE, "the device was reset", lodge_download(&returned, old, NULL));
    const lodge_stream stream = stream_on_new(old_stream.backend);
    assert_ok(lodge_mirror(&fresh, sealed, stream));
    cr_assert(stream.handle == old_stream.handle && lodge_data(fresh) == address);

    assert_ok(lodge_free(&old));
    lodge_stream_destroy(old_stream);
    assert_ok(lodge_mirror(&next, sealed, stream));
    cr_assert(lodge_data(next) != lodge_data(fresh), "freeing the old one released the new one");
    assert_mirrors(fresh, sealed);
    lodge_free(&next);
    lodge_free(&fresh);
    lodge_free(&sealed);
    close_fake_gpu(stream);
}
