/* Owners, streams and backends that end in any order, and devices that cannot be waited for. */
#include "support/support.h"
#include "support/tables.h"

#include <sys/mman.h>

Test(lifetimes, an_owner_its_reader_and_an_arena_outlive_their_streams_and_backends) {
    const lodge_stream stream = open_simulated(), reader = open_simulated();
    lodge_arena arena = lodge_arena_create(&(lodge_arena_options){.stream = stream});
    Reals_device_value state;
    assert_ok(lodge_create_state(Reals, &state, stream, 10));
    assert_ok(lodge_add_reader(state, reader));
    lodge_backend_close(stream.backend);
    lodge_stream_destroy(stream);
    lodge_stream_destroy(reader);
    lodge_backend_close(reader.backend);

    double last = 1;
    assert_ok(lodge_resize(state, 20));
    assert_ok(lodge_download_items(&last, state, lodge_range(Reals, 19, 1)));
    cr_assert_eq(last, 0);
    assert_ok(lodge_free(&state));
    cr_assert_not_null(lodge_arena_new(&arena, double, 10));
    lodge_arena_destroy(&arena);
}

/* A simulated device whose waits and event records can be made to fail, leaving the work queued. */
static lodge_stream inner, stream;
static const lodge_backend_operations *sound;
static bool waits_fail, records_fail;
static size_t filled_bytes;

static lodge_status unplugged(void) { return lodge_fail(LODGE_ERROR_DEVICE, "unplugged"); }
static lodge_status wait_for_stream(void *context, void *handle) {
    return waits_fail ? unplugged() : sound->wait_for_stream(context, handle);
}
static lodge_status wait_for_event(void *context, void *event) {
    return waits_fail ? unplugged() : sound->wait_for_event(context, event);
}
static lodge_status record_event(void *context, void **event, void *handle) {
    return records_fail ? unplugged() : sound->record_event(context, event, handle);
}
static lodge_status fill(void *context, void *to, unsigned char value, size_t bytes, void *handle) {
    filled_bytes += bytes;
    return sound->fill(context, to, value, bytes, handle);
}

static void open_faulty(void) {
    static lodge_backend_operations operations;
    inner = open_simulated();
    lodge_backend_definition definition = *lodge_backend_describe(inner.backend);
    sound = definition.operations;
    operations = *sound;
    operations.close = NULL;
    operations.wait_for_stream = wait_for_stream;
    operations.wait_for_event = wait_for_event;
    operations.record_event = record_event;
    operations.fill = fill;
    definition.operations = &operations;
    lodge_backend *device;
    assert_ok(lodge_backend_open(&device, definition));
    stream = stream_on_new(device);
}

static void close_faulty(void) {
    close_device(stream);
    close_device(inner);
}

TestSuite(faulty, .init = open_faulty, .fini = close_faulty);

Test(faulty, a_group_keeps_its_block_until_a_copy_from_it_is_known_to_be_over) {
    for (int has_event = 0; has_event < 2; ++has_event) {
        Tables_sealed tables, returned;
        Tables_mirror mirror;
        Reals_host_span span;
        assert_ok(make_tables(&tables, 8, NULL));
        records_fail = !has_event;
        assert_ok(lodge_mirror_async(&mirror, tables, stream));
        records_fail = false;

        waits_fail = true;
        for (int attempt = 0; attempt < 2; ++attempt) {
            assert_fails(LODGE_ERROR_DEVICE, "unplugged", lodge_free(&tables));
            assert_fails(LODGE_ERROR_DEVICE, "unplugged",
                         lodge_edit(&span, tables.reals, lodge_range(Reals, 0, 1)));
            assert_fails(LODGE_ERROR_DEVICE, "unplugged",
                         lodge_reopen(&(Tables_host_value){0}, &tables));
        }
        waits_fail = false;
        assert_ok(lodge_free(&tables));
        assert_ok(lodge_download(&returned, mirror, NULL));
        cr_assert_eq(lodge_back(lodge_all(returned.materials)).density.value, 8);
        lodge_free(&returned);
        lodge_free(&mirror);
    }
}

Test(faulty, state_is_kept_while_its_reader_can_be_neither_followed_nor_waited_for) {
    const lodge_stream reader = stream_on_new(stream.backend);
    Reals_device_value state;
    assert_ok(lodge_create_state(Reals, &state, stream, 10));
    assert_ok(lodge_add_reader(state, reader));
    waits_fail = records_fail = true;
    assert_fails(LODGE_ERROR_DEVICE, "unplugged", lodge_free(&state));
    waits_fail = false;
    assert_ok(lodge_free(&state));
    records_fail = false;
    lodge_stream_destroy(reader);
}

Test(faulty, resizing_state_zeroes_only_what_it_does_not_copy) {
    enum {
        COUNT = 1 << 18
    };
    Reals_device_value state;
    double ends[2];
    assert_ok(lodge_create_state(Reals, &state, stream, COUNT));
    assert_ok(lodge_upload_items(state, lodge_range(Reals, COUNT - 1, 1), &(double){5}));
    filled_bytes = 0;
    assert_ok(lodge_resize(state, COUNT + 1));
    cr_assert_lt(filled_bytes, 256);
    assert_ok(lodge_download_items(ends, state, lodge_range(Reals, COUNT - 1, 2)));
    cr_assert(ends[0] == 5 && ends[1] == 0);
    lodge_free(&state);
}

/* The block is made read-only, so a write would end the test. */
Test(lifetimes, mirroring_edited_records_does_not_write_to_the_group) {
    const lodge_stream device = open_simulated();
    const size_t bytes = 1 << 16;
    void *block = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    lodge_schema *schema;
    lodge_member *root;
    Materials_sealed materials;
    assert_ok(lodge_schema_declare(&schema, lodge_declaration(Materials)));
    assert_ok(lodge_store_adopt(
        &root, schema, &(lodge_placement){0, 20},
        (lodge_foreign_block){.address = block, .bytes = bytes, .is_private = true}, true));
    lodge_store_bind(&materials, root);
    for (int repeats = 1; repeats <= 100; repeats *= 100) { /* listed, then too many to list */
        Materials_host_span span;
        Materials_mirror mirror;
        Material arrived;
        for (int repeat = 0; repeat < repeats; ++repeat)
            assert_ok(lodge_edit(&span, materials, lodge_range(Materials, 3, 2)));
        lodge_back(span).density.value = repeats;
        ((unsigned char *)&lodge_back(span))[1] = 0xEE; /* padding */
        cr_assert_eq(mprotect(block, bytes, PROT_READ), 0);
        assert_ok(lodge_mirror_async(&mirror, materials, device));
        assert_ok(lodge_download_items(&arrived, mirror, lodge_range(Materials, 4, 1)));
        cr_assert(arrived.density.value == repeats && !memchr(&arrived, 0xEE, sizeof arrived));
        cr_assert_eq(mprotect(block, bytes, PROT_READ | PROT_WRITE), 0);
        lodge_free(&mirror);
    }
    assert_ok(lodge_store_end_edits(root));
    cr_assert_null(memchr(&lodge_data(materials)[4], 0xEE, sizeof(Material)));
    cr_assert(lodge_store_is_sealed_root_(root) && !lodge_store_is_sealed_root_(block));
    lodge_free(&materials);
    cr_assert_not(lodge_store_is_sealed_root_(root));
    lodge_schema_release(schema);
    munmap(block, bytes);
    close_device(device);
}
