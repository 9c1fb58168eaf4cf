/* The calls that serve every backend, and the lifetime of streams. */
#include "support/support.h"

static void add_thread(const void *arguments, size_t thread) {
    **(size_t *const *)arguments += thread;
}

static lodge_kernel adding_to(size_t *const *sum) {
    return (lodge_kernel){
        .on_host = add_thread, .thread_count = 5, .arguments = sum, .argument_bytes = sizeof *sum};
}

Test(launch, the_host_runs_a_kernel_at_once_and_a_simulated_device_when_it_is_waited_for) {
    size_t sum = 0, *place = &sum;
    const lodge_kernel kernel = adding_to(&place);
    assert_ok(lodge_launch(lodge_default_stream(lodge_host_backend()), &kernel));
    assert_ok(lodge_backend_wait(lodge_host_backend()));
    cr_assert_eq(sum, 10);
    const lodge_stream stream = open_simulated();
    assert_ok(lodge_launch(stream, &kernel));
    cr_assert_eq(sum, 10);
    assert_ok(lodge_backend_wait(stream.backend));
    cr_assert_eq(sum, 20);
    close_device(stream);
}

Test(launch, a_kernel_with_no_form_for_the_backend_is_refused_by_name) {
    const lodge_stream simulated = open_simulated(), own = open_users_device(simulated, NULL);
    const lodge_kernel empty = {0}, kernel = adding_to(NULL);
    assert_fails(LODGE_ERROR_UNAVAILABLE, "no kernels for simulated",
                 lodge_launch(simulated, &empty));
    assert_fails(LODGE_ERROR_UNAVAILABLE, "no kernels for libc",
                 lodge_launch(lodge_default_stream(lodge_libc_backend()), &empty));
    assert_fails(LODGE_ERROR_UNAVAILABLE, "no kernels for abacus", lodge_launch(own, &kernel));
    assert_fails(LODGE_ERROR_ARGUMENT, "no backend",
                 lodge_launch(lodge_default_stream(NULL), &kernel));
    close_device(own);
    close_device(simulated);
}

static lodge_status launch_one_thread(void *context, const lodge_kernel *kernel, void *stream) {
    (void)context, (void)stream;
    kernel->on_host(kernel->arguments, 42);
    return lodge_ok();
}

static lodge_status call_it_seventh(void *context, lodge_identity *identity) {
    (void)context;
    identity->ordinal = 7;
    return lodge_ok();
}

Test(extensions, a_table_of_an_older_or_a_newer_release_gives_what_both_know) {
    const lodge_stream simulated = open_simulated(), own = open_users_device(simulated, NULL);
    struct {
        lodge_backend_extensions known;
        void (*from_the_future)(void);
    } table = {{sizeof table, .launch = launch_one_thread, .identify = call_it_seventh}, abort};
    lodge_identity identity;
    assert_ok(lodge_backend_extend(own.backend, &table.known));
    assert_ok(lodge_backend_identify(&identity, own.backend));
    cr_assert(identity.ordinal == 7 && !identity.can_share && !strcmp(identity.name, "abacus"));

    table.known.size = offsetof(lodge_backend_extensions, identify);
    assert_ok(lodge_backend_extend(own.backend, &table.known));
    assert_ok(lodge_backend_identify(&identity, own.backend));
    size_t sum = 0, *place = &sum;
    const lodge_kernel kernel = adding_to(&place);
    assert_ok(lodge_launch(own, &kernel));
    cr_assert(sum == 42 && identity.ordinal == 0 && identity.runtime == LODGE_RUNTIME_NONE);
    close_device(own);
    close_device(simulated);
}

static lodge_status export_address(void *context, lodge_ticket *ticket, void *address) {
    (void)context;
    memcpy(ticket->bytes, &address, sizeof address);
    return lodge_ok();
}

static lodge_status import_address(void *context, void **address, const lodge_ticket *ticket) {
    (void)context;
    memcpy(address, ticket->bytes, sizeof *address);
    return lodge_ok();
}

static void count_drop(void *context, void *address) {
    (void)context;
    ++*(int *)address;
}

Test(extensions, sharing_and_waiting_work_only_where_a_backend_has_them) {
    const lodge_stream simulated = open_simulated(), own = open_users_device(simulated, NULL);
    lodge_ticket ticket;
    void *address;
    int drops = 0;
    assert_fails(LODGE_ERROR_UNAVAILABLE, "abacus cannot wait", lodge_backend_wait(own.backend));
    assert_fails(LODGE_ERROR_UNAVAILABLE, "abacus cannot share",
                 lodge_memory_export(&ticket, &drops, own.backend));
    assert_fails(LODGE_ERROR_ARGUMENT, "no backend", lodge_memory_import(&address, &ticket, NULL));
    assert_fails(LODGE_ERROR_ARGUMENT, "no backend", lodge_backend_wait(NULL));
    assert_fails(LODGE_ERROR_ARGUMENT, "no backend", lodge_backend_identify(NULL, NULL));
    lodge_memory_drop_import(&drops, own.backend);

    lodge_backend_extensions table = {.export_memory = export_address};
    assert_fails(LODGE_ERROR_ARGUMENT, "only an opened", lodge_backend_extend(NULL, &table));
    assert_fails(LODGE_ERROR_ARGUMENT, "only an opened",
                 lodge_backend_extend(lodge_libc_backend(), &table));
    assert_fails(LODGE_ERROR_ARGUMENT, "size", lodge_backend_extend(own.backend, &table));
    table.size = sizeof table;
    assert_fails(LODGE_ERROR_ARGUMENT, "sharing needs", lodge_backend_extend(own.backend, &table));
    table.import_memory = import_address;
    assert_fails(LODGE_ERROR_ARGUMENT, "sharing needs", lodge_backend_extend(own.backend, &table));
    table.drop_import = count_drop;
    assert_ok(lodge_backend_extend(own.backend, &table));
    assert_ok(lodge_memory_export(&ticket, &drops, own.backend));
    assert_ok(lodge_memory_import(&address, &ticket, own.backend));
    lodge_memory_drop_import(address, own.backend);
    cr_assert_eq(drops, 1);
    close_device(own);
    close_device(simulated);
}

Test(streams, a_stream_works_after_its_backend_is_closed) {
    const lodge_stream stream = open_simulated();
    size_t sum = 0, *place = &sum;
    const lodge_kernel kernel = adding_to(&place);
    lodge_backend_close(stream.backend);
    assert_ok(lodge_launch(stream, &kernel));
    lodge_stream_destroy(stream);
    cr_assert_eq(sum, 10);
}
