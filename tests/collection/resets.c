/* A user's own device that can be reset, and that has a stream for each thread. */
#include "support/support.h"
#include "support/tables.h"

#include <pthread.h>

static lodge_stream simulated, own;
static uint64_t resets;
static void *per_thread_handle;

static uint64_t count_resets(void *context) {
    (void)context;
    return resets;
}

static void *stream_for_any_thread(void *context, void *stream) {
    (void)context;
    return stream == per_thread_handle ? NULL : stream;
}

static lodge_stream open_resettable(void) {
    const lodge_stream stream = open_users_device(simulated, NULL);
    assert_ok(lodge_backend_extend(
        stream.backend,
        &(lodge_backend_extensions){sizeof(lodge_backend_extensions), .count_resets = count_resets,
                                    .stream_for_any_thread = stream_for_any_thread}));
    return stream;
}

static void open_devices(void) {
    simulated = open_simulated();
    own = open_resettable();
}

/* The simulated device outlives a pretended reset, so the streams that a real one would have ended
 * are destroyed through it. */
static void close_after_reset(lodge_stream lost) {
    lodge_stream_destroy(lost);
    const lodge_backend_definition *inner = lodge_backend_describe(simulated.backend);
    inner->operations->destroy_stream(inner->context, lost.handle);
    lodge_backend_close(lost.backend);
}

static void reset(void) {
    assert_ok(lodge_backend_wait(simulated.backend));
    ++resets;
}

TestSuite(resets, .init = open_devices);

Test(resets, an_older_owner_is_refused_and_freed_and_new_work_succeeds) {
    Tables_sealed tables, returned;
    Tables_mirror old, fresh;
    assert_ok(make_tables(&tables, 5, NULL));
    assert_ok(lodge_mirror(&old, tables, own));
    reset();
    assert_fails(LODGE_ERROR_DEVICE, "was reset", lodge_download(&returned, old, NULL));
    assert_fails(LODGE_ERROR_DEVICE, "was reset", lodge_sync(old, tables));
    cr_assert_null(lodge_store_describe(lodge_untyped(old)).stream.backend);
    assert_ok(lodge_free(&old));

    assert_ok(lodge_mirror(&fresh, tables, own));
    assert_ok(lodge_download(&returned, fresh, NULL));
    cr_assert_eq(lodge_size(returned.materials), 5);
    assert_ok(lodge_free(&returned));
    assert_ok(lodge_free(&fresh));
    assert_ok(lodge_free(&tables));
    close_after_reset(own);
    close_device(simulated);
}

Test(resets, an_older_arena_refuses_to_grow) {
    lodge_arena arena = lodge_arena_create(&(lodge_arena_options){.stream = own});
    cr_assert_not_null(lodge_arena_new(&arena, int, 4));
    reset();
    cr_assert_null(lodge_arena_new(&arena, int, 1 << 20));
    assert_fails(LODGE_ERROR_DEVICE, "was reset", arena.status);
    lodge_arena_reset(&arena);
    lodge_arena_destroy(&arena);
    close_after_reset(own);
    close_device(simulated);
}

Test(resets, a_reader_on_a_reset_device_is_passed_over_and_can_be_added_again) {
    Reals_device_value state;
    assert_ok(lodge_create_state(Reals, &state, simulated, 3));
    assert_ok(lodge_add_reader(state, own));
    reset();
    assert_ok(lodge_resize(state, 8));
    assert_ok(lodge_add_reader(state, own));
    assert_ok(lodge_remove_reader(state, own));
    assert_fails(LODGE_ERROR_ARGUMENT, "not one of its readers", lodge_remove_reader(state, own));
    assert_ok(lodge_free(&state));
    close_after_reset(own);
    close_device(simulated);
}

static void *look_from_another_thread(void *state) {
    const Reals_device_value *owner = state;
    cr_assert_null(lodge_store_describe(lodge_untyped(*owner)).stream.handle);
    assert_fails(LODGE_ERROR_ARGUMENT, "not one of its readers", lodge_remove_reader(*owner, own));
    return NULL;
}

Test(resets, a_threads_own_stream_is_replaced_on_other_threads) {
    Reals_device_value state;
    pthread_t thread;
    per_thread_handle = own.handle;
    assert_ok(lodge_create_state(Reals, &state, own, 3));
    assert_ok(lodge_add_reader(state, own));
    cr_assert_eq(lodge_store_describe(lodge_untyped(state)).stream.handle, own.handle);
    cr_assert_eq(pthread_create(&thread, NULL, look_from_another_thread, &state), 0);
    cr_assert_eq(pthread_join(thread, NULL), 0);
    assert_ok(lodge_remove_reader(state, own));
    assert_ok(lodge_free(&state));
    close_device(own);
    close_device(simulated);
}
