#include "support/support.h"

#include <lodge/arena/guard.h>
#include <lodge/arena/parallel.h>

#include <sched.h>

typedef struct pool {
    _Alignas(LODGE_BLOCK_ALIGNMENT) char bytes[1024];
    char *next;
    int live, closings, trims;
} pool;

static lodge_status take(void *context, lodge_memory *memory, void *stream) {
    (void)stream;
    pool *own = context;
    memory->address = own->next;
    own->live += own->next != NULL;
    return lodge_ok();
}

static void give_back(void *context, lodge_memory memory, void *stream) {
    (void)memory, (void)stream;
    --((pool *)context)->live;
}

static void close_pool(void *context) { ++((pool *)context)->closings; }
static void trim_pool(void *context) { ++((pool *)context)->trims; }

static const lodge_backend_operations pool_operations = {
    .allocate = take, .release = give_back, .close = close_pool, .trim = trim_pool};

static lodge_backend *open_pool(pool *own) {
    lodge_backend *backend;
    own->next = own->bytes;
    assert_ok(lodge_backend_open(
        &backend, (lodge_backend_definition){
                      .name = "pool", .operations = &pool_operations, .context = own}));
    return backend;
}

Test(backend, the_users_callbacks_serve_an_arena_that_outlives_the_handle) {
    pool own = {0};
    lodge_backend *backend = open_pool(&own);
    lodge_arena arena = lodge_arena_create(&(lodge_arena_options){
        .stream = lodge_default_stream(backend), .chunk_bytes = sizeof own.bytes});
    cr_assert_eq(lodge_arena_allocate(&arena, 10, 1), own.bytes);
    cr_assert_eq(lodge_backend_measure(backend).bytes_in_use, sizeof own.bytes);
    lodge_backend_trim(backend);
    lodge_backend_close(backend);
    cr_assert(own.live == 1 && own.closings == 0 && own.trims == 1);
    lodge_arena_destroy(&arena);
    cr_assert(own.live == 0 && own.closings == 1);
}

Test(backend, null_or_misaligned_memory_from_the_user_is_refused) {
    pool own = {0};
    const lodge_stream stream = lodge_default_stream(open_pool(&own));
    lodge_memory memory;
    own.next = own.bytes + 16;
    assert_fails(LODGE_ERROR_ARGUMENT, "pool: the allocator must align to 128",
                 lodge_memory_allocate(&memory, 8, false, stream));
    own.next = NULL;
    assert_fails(LODGE_ERROR_OUT_OF_MEMORY, "pool: no memory for 8",
                 lodge_memory_allocate(&memory, 8, false, stream));
    assert_fails(LODGE_ERROR_LIMIT, "past the limit",
                 lodge_memory_allocate(&memory, SIZE_MAX - 3, false, stream));
    cr_assert(own.live == 0 && !memory.address);
    lodge_backend_close(stream.backend);
}

Test(backend, an_incomplete_definition_names_what_it_lacks) {
    lodge_backend *backend;
    lodge_backend_definition definition = {.kind = LODGE_DEVICE_MEMORY};
    assert_fails(LODGE_ERROR_ARGUMENT, "needs a name", lodge_backend_open(&backend, definition));
    definition.name = "card";
    assert_fails(LODGE_ERROR_ARGUMENT, "and operations", lodge_backend_open(&backend, definition));
    definition.operations = &pool_operations;
    assert_fails(LODGE_ERROR_ARGUMENT, "card: the backend has no copy",
                 lodge_backend_open(&backend, definition));
    lodge_stream stream;
    assert_fails(LODGE_ERROR_ARGUMENT, "needs a backend", lodge_stream_create(&stream, backend));
    assert_fails(LODGE_ERROR_ARGUMENT, "has no backend", lodge_stream_wait(stream));
}

Test(backend, host_streams_work_at_once) {
    lodge_backend *const backends[] = {lodge_libc_backend(), lodge_host_backend()};
    cr_assert_eq(backends[1], lodge_jemalloc_backend() ? lodge_jemalloc_backend() : backends[0]);
    for (size_t index = 0; index < 2; ++index) {
        const lodge_stream stream = stream_on_new(backends[index]);
        lodge_memory memory;
        lodge_event event;
        char copy[4];
        assert_ok(lodge_memory_allocate(&memory, 5 << 20, false, stream));
        assert_ok(lodge_memory_fill(memory.address, 'x', 4, stream));
        assert_ok(lodge_memory_copy(copy, memory.address, 4, stream));
        cr_assert_arr_eq(copy, "xxxx", 4);
        assert_ok(lodge_event_record(&event, stream));
        cr_assert(lodge_event_is_done(event));
        assert_ok(lodge_stream_order_after(stream, lodge_stream_on(stream.backend, copy)));
        lodge_memory_release(memory, stream);
        lodge_backend_trim(stream.backend);
        close_device(stream);
    }
}

/* Holds three allocations at a time, each filled with a byte of its own. */
static lodge_status fill_and_check_allocations(void *context, unsigned worker) {
    (void)context;
    const lodge_stream stream = lodge_default_stream(lodge_host_backend());
    for (size_t bytes = 16 << 10; bytes <= 4 << 20; bytes *= 2) {
        lodge_memory held[3];
        for (unsigned index = 0; index < 3; ++index) {
            LODGE_TRY(lodge_memory_allocate(&held[index], bytes + index - 1, false, stream));
            memset(held[index].address, (int)(3 * worker + index), held[index].bytes);
        }
        for (unsigned index = 0; index < 3; ++index) {
            const unsigned char *first = held[index].address;
            if (*first != 3 * worker + index || memcmp(first, first + 1, bytes + index - 2) != 0)
                return lodge_fail(LODGE_ERROR_CONTENTS, "%zu bytes were overwritten", bytes);
            lodge_memory_release(held[index], stream);
        }
    }
    return lodge_ok();
}

Test(backend, host_allocations_of_several_threads_never_overlap) {
    const size_t before = lodge_backend_measure(lodge_host_backend()).bytes_in_use;
    assert_ok(lodge_run_in_parallel(4, fill_and_check_allocations, NULL));
    cr_assert_eq(lodge_backend_measure(lodge_host_backend()).bytes_in_use, before);
}

Test(backend, without_a_gpu_cuda_says_so) {
    lodge_backend *device;
    assert_fails(LODGE_ERROR_UNAVAILABLE, "GPU", lodge_cuda_open(&device, 1000, NULL));
    cr_assert(!device && !lodge_is_cuda(lodge_host_backend()) && lodge_cuda_ordinal(NULL) == -1);
    lodge_cuda_identity identity;
    lodge_cuda_ticket ticket = {{0}};
    void *address;
    device = lodge_host_backend();
    const lodge_status refusals[] = {
        lodge_cuda_identify(&identity, device), lodge_cuda_wait(device),
        lodge_cuda_export(&ticket, NULL, device), lodge_cuda_import(&address, &ticket, device),
        lodge_cuda_launch(lodge_default_stream(device), NULL, NULL)};
    lodge_cuda_drop_import(NULL, device);
    for (size_t index = 0; index < sizeof refusals / sizeof *refusals; ++index)
        cr_assert(refusals[index].code != LODGE_OK && strstr(refusals[index].message, "GPU"));
}

Test(backend, a_gpu_that_is_not_there_is_unavailable_under_any_name) {
    lodge_backend *any = lodge_host_backend(), *hip = any;
    assert_fails(LODGE_ERROR_UNAVAILABLE, "GPU",
                 lodge_gpu_open(&any, lodge_gpu_device_count(), NULL));
    assert_fails(LODGE_ERROR_UNAVAILABLE, "GPU", lodge_hip_open(&hip, 1000, NULL));
    assert_fails(LODGE_ERROR_UNAVAILABLE, "GPU", lodge_gpu_use_pool(lodge_host_backend()));
    cr_assert(!any && !hip);
}

Test(status, names_stay_text) {
    const lodge_status status = lodge_blame(
        "a\033[2J\n", lodge_fail(LODGE_ERROR_FORMAT, "%s", "\x7F\xC2\x9B\xC2\xB5\xC2!"));
    cr_assert_str_eq(status.message, "a?[2J?: ???\xC2\xB5\xC2!");
    cr_assert_str_empty(lodge_blame("fine", lodge_ok()).message);
    cr_assert_eq(strspn(lodge_version(), "0123456789."), strlen(lodge_version()));
}

static lodge_status mark_worker(void *context, unsigned worker) {
    ++((int *)context)[worker];
    return worker >= 2 ? lodge_fail(LODGE_ERROR_SYSTEM, "worker %u", worker) : lodge_ok();
}

Test(parallel, every_worker_runs_once_and_the_first_failure_is_kept) {
    int runs[5] = {0};
    assert_fails(LODGE_ERROR_SYSTEM, "worker 2", lodge_run_in_parallel(4, mark_worker, runs));
    assert_fails(LODGE_ERROR_LIMIT, "65 threads", lodge_run_in_parallel(65, mark_worker, runs));
    cr_assert_arr_eq(runs, ((int[]){1, 1, 1, 1, 0}), sizeof runs);
}

Test(parallel, the_thread_count_follows_the_affinity) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    cr_assert_eq(sched_setaffinity(0, sizeof one, &one), 0);
    cr_assert_eq(lodge_available_threads(), 1);
}
