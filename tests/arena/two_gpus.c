#include "../../arena/src/cuda/device.h"
#include "fake_cuda.h"
#include "support/support.h"
#include "support/tables.h"

Test(two_gpus, an_owner_made_on_one_works_while_the_other_is_current) {
    for (unsigned materials = 2000; materials < 100000; materials *= 20) { /* cached, then pooled */
        fake.current_device = 0;
        const lodge_stream stream = open_gpu(), reader = stream_on_new(stream.backend);
        Tables_sealed tables, returned;
        Tables_mirror mirror;
        assert_ok(make_tables(&tables, materials,
                              &(lodge_options){.backend = materials == 2000
                                                              ? lodge_pinned_backend(stream.backend)
                                                              : NULL}));
        assert_ok(lodge_mirror_async(&mirror, tables, stream));

        fake.current_device = 1;
        assert_ok(lodge_add_reader(mirror, reader));
        for (size_t first = 0; first < 1000; first += 100) {
            Reals_host_span span;
            assert_ok(lodge_edit(&span, tables.reals, lodge_range(Reals, first, 50)));
            lodge_front(span) = lodge_back(span) = -1;
        }
        assert_ok(lodge_sync(mirror, tables));
        assert_ok(lodge_download(&returned, mirror, NULL));
        cr_assert_arr_eq(lodge_data(returned.reals), lodge_data(tables.reals),
                         lodge_size(tables.reals) * sizeof(double));
        lodge_free(&returned);
        lodge_free(&mirror);
        lodge_free(&tables);
        lodge_stream_destroy(reader);
        close_device(stream);
        cr_assert(fake.current_device == 1 && fake.calls_on_the_wrong_device == 0 &&
                  fake.live_objects == 0);
    }
    cr_assert_eq(fake.kernel_launches, 2);
}

Test(two_gpus, a_failure_to_pin_is_an_error_that_leaves_the_value_whole) {
    const lodge_stream stream = open_gpu();
    Tables_host_value building;
    Tables_sealed tables;
    assert_ok(lodge_create(Tables, &building,
                           &(lodge_options){.backend = lodge_pinned_backend(stream.backend)}));
    add_materials(building, 10);
    fake.refuses_pinning = true;
    assert_fails(LODGE_ERROR_OUT_OF_MEMORY, "Tables: CUDA could not pin",
                 lodge_seal(&tables, &building));
    cr_assert_eq(fake.last_error, cudaSuccess);
    fake.refuses_pinning = false;
    assert_ok(lodge_seal(&tables, &building));
    cr_assert_eq(weigh(lodge_view(tables), lodge_id(Materials, 7)), expected_weight(7));
    lodge_free(&tables);
    close_device(stream);
}

Test(two_gpus, initcheck_knows_what_is_written_by_the_time_a_block_is_guarded) {
#if !__has_include(<nvtx3/nvToolsExtMemCudaRt.h>)
    cr_skip_test("needs NVTX's memory extension");
#endif
    const lodge_stream stream = open_gpu();
    const lodge_run runs[] = {{0, 100}, {256, 0}, {512, 20}};
    lodge_memory memory;
    assert_ok(lodge_memory_allocate(&memory, 1024, false, stream));
    cr_assert_eq(unsetenv("NVTX_INJECTION64_PATH"), 0);
    mark_initialized(memory.address, runs, 3);
    cr_assert_null(fake.marking_stream, "with no tool, there is nothing to wait for");

    cr_assert_eq(setenv("NVTX_INJECTION64_PATH", "initcheck", 1), 0);
    guard_on_device(stream.backend->definition.context, memory, runs, 3);
    cr_assert_eq(fake.marked_bytes, 120);
    cr_assert(fake.marking_stream && fake.marking_stream != stream.handle, "not its own stream");
    lodge_memory_release(memory, stream);
    close_device(stream);
    cr_assert_eq(fake.live_objects, 0);
}
