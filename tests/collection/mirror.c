#include "support/support.h"
#include "support/tables.h"

LODGE_KEYED_COLLECTION(Weights, double, Materials);

typedef struct weigh_arguments {
    Tables_device_const_reference tables;
    Weights_device_reference weights;
} weigh_arguments;

static void weigh_kernel(const void *untyped, size_t thread) {
    const weigh_arguments *arguments = untyped;
    const Materials_id id = lodge_id(Materials, thread);
    lodge_at(arguments->weights, id) = weigh(arguments->tables, id);
}

Test(mirror, kernels_read_what_was_built) {
    enum {
        COUNT = 100
    };
    const lodge_stream stream = open_simulated();
    Tables_sealed tables;
    Tables_mirror mirror;
    Weights_device_value weights;
    assert_ok(make_tables(&tables, COUNT, NULL));
    assert_ok(lodge_mirror_async(&mirror, tables, stream));
    assert_ok(lodge_create_state(Weights, &weights, stream, COUNT));

    const weigh_arguments arguments = {lodge_view(mirror), lodge_reference(weights)};
    assert_ok(lodge_simulated_launch(stream, weigh_kernel, COUNT, &arguments, sizeof arguments));
    double results[COUNT];
    assert_ok(lodge_download_items(results, weights, lodge_ids(weights)));
    for (unsigned number = 0; number < COUNT; ++number)
        cr_assert_eq(results[number], expected_weight(number));

    lodge_free(&weights);
    lodge_free(&mirror);
    lodge_free(&tables);
    close_device(stream);
}

Test(mirror, is_one_allocation_and_one_copy_on_each_of_several_devices) {
    const lodge_stream streams[] = {open_simulated(), open_simulated()};
    Tables_sealed tables;
    Tables_mirror mirrors[2];
    assert_ok(make_tables(&tables, 30, NULL));
    for (size_t which = 0; which < 2; ++which) {
        assert_ok(lodge_mirror_async(&mirrors[which], tables, streams[which]));
        const lodge_backend_statistics counts = lodge_backend_measure(streams[which].backend);
        /* A checked build steps over the guard zones between its three filled collections. */
        cr_assert(counts.allocations == 1 && counts.copies == (LODGE_CHECKED ? 3 : 1));
    }
    lodge_free(&tables); /* waits for both copies */
    for (size_t which = 0; which < 2; ++which) {
        assert_ok(lodge_download(
            &tables, mirrors[which],
            &(lodge_options){.backend = which ? lodge_pinned_backend(streams[1].backend) : NULL}));
        cr_assert(*tables.cutoff == 0.5 &&
                  lodge_at(tables.temperatures, lodge_id(Materials, 29)) == 329);
        cr_assert_not(lodge_is_stale(mirrors[which]));
        lodge_free(&tables);
        lodge_free(&mirrors[which]);
        close_device(streams[which]);
    }
}

Test(mirror, after_one_fails_for_lack_of_memory_a_small_one_succeeds) {
    lodge_backend *device;
    assert_ok(lodge_simulated_open(&device, &(lodge_simulated_options){.capacity = 100000}));
    const lodge_stream stream = stream_on_new(device);
    Tables_sealed large, small;
    Tables_mirror mirror;
    assert_ok(make_tables(&large, 5000, NULL));
    assert_ok(make_tables(&small, 5, NULL));
    assert_fails(LODGE_ERROR_OUT_OF_MEMORY, "Tables: simulated device: out of memory",
                 lodge_mirror(&mirror, large, stream));
    assert_ok(lodge_free(&mirror));
    assert_fails(LODGE_ERROR_ARGUMENT, "is not a device",
                 lodge_mirror(&mirror, small, lodge_default_stream(lodge_host_backend())));
    assert_fails(LODGE_ERROR_ARGUMENT, "no backend",
                 lodge_mirror(&mirror, small, (lodge_stream){0}));
    assert_ok(lodge_mirror(&mirror, small, stream));
    lodge_free(&mirror);
    lodge_free(&small);
    lodge_free(&large);
    close_device(stream);
}

/* Without the readers' order, the kernel would read garbage, and then unmapped memory. */
Test(mirror, a_declared_reader_sees_the_copy_and_holds_back_the_release) {
    const lodge_stream owner = open_simulated(), reader = stream_on_new(owner.backend);
    for (int is_removed = 0; is_removed < 2; ++is_removed) {
        Tables_sealed tables;
        Tables_mirror mirror;
        Weights_device_value weights;
        assert_ok(make_tables(&tables, 8, NULL));
        assert_ok(lodge_mirror_async(&mirror, tables, owner));
        assert_ok(lodge_create_state(Weights, &weights, reader, 8));
        assert_fails(LODGE_ERROR_ARGUMENT, "not one of its readers",
                     lodge_remove_reader(mirror, reader));
        assert_fails(LODGE_ERROR_ARGUMENT, "it is sealed", lodge_add_reader(tables, reader));
        assert_ok(lodge_add_reader(mirror, lodge_default_stream(owner.backend)));
        assert_ok(lodge_add_reader(mirror, reader));
        assert_ok(lodge_add_reader(mirror, reader));

        const weigh_arguments arguments = {lodge_view(mirror), lodge_reference(weights)};
        assert_ok(lodge_simulated_launch(reader, weigh_kernel, 8, &arguments, sizeof arguments));
        if (is_removed)
            assert_ok(lodge_remove_reader(mirror, reader));
        lodge_free(&mirror);
        assert_ok(lodge_stream_wait(owner));
        double last;
        assert_ok(lodge_download_items(&last, weights, lodge_range(Materials, 7, 1)));
        cr_assert_eq(last, expected_weight(7));
        lodge_free(&weights);
        lodge_free(&tables);
    }
    lodge_stream_destroy(reader);
    close_device(owner);
}

static bool captures_default_stream(void *context, void *stream) {
    (void)context;
    return stream == NULL;
}

static lodge_status patch_if_pinned(void *context, const lodge_patch *patch, void *stream) {
    (void)context, (void)stream;
    return patch->host_is_pinned ? lodge_ok() : lodge_fail(LODGE_ERROR_DEVICE, "pageable");
}

static bool is_capture_on;

static bool captures_default_stream_if_on(void *context, void *stream) {
    return is_capture_on && captures_default_stream(context, stream);
}

Test(mirror, a_reader_that_is_being_captured_holds_up_syncs_and_resizes) {
    const lodge_stream inner = open_simulated(),
                       stream = open_users_device(inner, captures_default_stream_if_on);
    const lodge_stream reader = lodge_default_stream(stream.backend);
    Tables_sealed tables;
    Tables_mirror mirror;
    Reals_device_value state;
    assert_ok(make_tables(&tables, 10, NULL));
    assert_ok(lodge_mirror(&mirror, tables, stream));
    assert_ok(lodge_create_state(Reals, &state, stream, 4));
    assert_ok(lodge_add_reader(mirror, reader));
    assert_ok(lodge_add_reader(state, reader));
    is_capture_on = true;
    assert_fails(LODGE_ERROR_CAPTURE, "Tables: cannot sync while", lodge_sync(mirror, tables));
    assert_fails(LODGE_ERROR_CAPTURE, "Reals: cannot resize while", lodge_resize(state, 8));
    assert_fails(LODGE_ERROR_CAPTURE, "cannot remove a reader", lodge_remove_reader(state, reader));
    is_capture_on = false;
    assert_fails(LODGE_ERROR_ARGUMENT, "not one of its readers", lodge_remove_reader(state, inner));
    assert_ok(lodge_sync(mirror, tables));
    cr_assert_eq(lodge_size(state), 4);
    lodge_free(&state);
    lodge_free(&mirror);
    lodge_free(&tables);
    close_device(stream);
    close_device(inner);
}

Test(mirror, freed_owners_and_host_streams_are_refused) {
    const lodge_stream stream = open_simulated(), host = lodge_default_stream(lodge_host_backend());
    const lodge_foreign_block nowhere = {0};
    Tables_sealed tables;
    Tables_mirror mirror;
    Reals_device_value state;
    Reals_host_span span;
    lodge_member *adopted;
    assert_ok(make_tables(&tables, 10, NULL));
    assert_ok(lodge_mirror(&mirror, tables, stream));
    assert_fails(LODGE_ERROR_ARGUMENT, "not a device", lodge_create_state(Reals, &state, host, 4));
    assert_fails(LODGE_ERROR_ARGUMENT, "not a device",
                 lodge_store_adopt_mirror(&adopted, lodge_untyped(tables), nowhere, host));
    assert_fails(LODGE_ERROR_ARGUMENT, "128-byte boundary",
                 lodge_store_adopt_mirror(&adopted, lodge_untyped(tables), nowhere, stream));
    lodge_free(&tables);
    assert_fails(LODGE_ERROR_ARGUMENT, "cannot mirror",
                 lodge_store_adopt_mirror(&adopted, lodge_untyped(tables), nowhere, stream));
    assert_fails(LODGE_ERROR_ARGUMENT, "cannot edit",
                 lodge_edit(&span, tables.reals, lodge_range(Reals, 0, 1)));
    assert_fails(LODGE_ERROR_ARGUMENT, "cannot sync from", lodge_sync(mirror, tables));
    lodge_free(&mirror);
    assert_fails(LODGE_ERROR_ARGUMENT, "cannot sync:", lodge_sync(mirror, tables));
    close_device(stream);
}

Test(mirror, a_backends_optional_operations_are_heeded) {
    const lodge_stream inner = open_simulated();
    lodge_backend_definition definition = *lodge_backend_describe(inner.backend);
    lodge_backend_operations operations = *definition.operations;
    operations.close = NULL;
    operations.guard = NULL;
    operations.is_capturing = captures_default_stream;
    operations.patch = patch_if_pinned;
    definition.operations = &operations;
    lodge_backend *device;
    assert_ok(lodge_backend_open(&device, definition));
    const lodge_stream stream = stream_on_new(device);

    Tables_sealed tables;
    Tables_mirror mirror;
    Reals_host_span span;
    assert_ok(make_tables(&tables, 100, &(lodge_options){.backend = definition.pinned}));
    assert_fails(LODGE_ERROR_CAPTURE, "Tables: cannot mirror while the stream is captured",
                 lodge_mirror(&mirror, tables, lodge_default_stream(device)));
    assert_ok(lodge_mirror(&mirror, tables, stream));
    const size_t copied = lodge_backend_measure(device).bytes_copied;
    assert_ok(lodge_edit(&span, tables.reals, lodge_range(Reals, 0, 1)));
    assert_ok(lodge_sync(mirror, tables));
    cr_assert_eq(lodge_backend_measure(device).bytes_copied, copied + 128);
    lodge_free(&mirror);
    lodge_free(&tables);
    close_device(stream);
    close_device(inner);
}
