#include "support/support.h"
#include "support/tables.h"

static lodge_stream stream;
static Tables_sealed tables;
static Tables_mirror mirror;

static void create(void) {
    stream = open_simulated();
    assert_ok(make_tables(&tables, 1000, NULL));
    assert_ok(lodge_mirror_async(&mirror, tables, stream));
}

static void destroy(void) {
    lodge_free(&tables);
    lodge_free(&mirror);
    close_device(stream);
}

TestSuite(edit, .init = create, .fini = destroy);

static void set_reals(size_t first, size_t count, double value) {
    Reals_host_span span;
    assert_ok(lodge_edit(&span, tables.reals, lodge_range(Reals, first, count)));
    lodge_for_each (item, span)
        lodge_get(item) = value;
}

static double mirrored_real(Tables_mirror from, size_t index) {
    double real;
    assert_ok(lodge_download_items(&real, from.reals, lodge_range(Reals, index, 1)));
    return real;
}

static size_t bytes_to_sync(Tables_mirror target) {
    const size_t before = lodge_backend_measure(stream.backend).bytes_copied;
    assert_ok(lodge_sync(target, tables));
    return lodge_backend_measure(stream.backend).bytes_copied - before;
}

Test(edit, waits_for_a_copy_in_flight) {
    set_reals(0, 1, -1);
    cr_assert_eq(mirrored_real(mirror, 0), 10);
    assert_ok(lodge_sync_async(mirror, tables));
    set_reals(0, 1, -2);
    cr_assert_eq(mirrored_real(mirror, 0), -1);
}

Test(edit, each_mirror_is_sent_only_what_it_lacks) {
    Tables_mirror later;
    set_reals(0, 20, -1);
    set_reals(10, 10, -2);
    assert_ok(lodge_mirror(&later, tables, stream));
    cr_assert(lodge_is_stale(mirror) && !lodge_is_stale(later));
    set_reals(1499, 1, -3); /* the last, 96 bytes into a granule */
    cr_assert_eq(bytes_to_sync(later), 96);
    cr_assert_eq(bytes_to_sync(mirror), 256 + 96);
    cr_assert(mirrored_real(mirror, 9) == -1 && mirrored_real(mirror, 10) == -2 &&
              mirrored_real(mirror, 1499) == -3);
    set_reals(5, 0, 0);
    cr_assert(!lodge_is_stale(mirror) && bytes_to_sync(mirror) == 0);
    lodge_free(&later);
}

Test(edit, many_copies_may_be_in_flight) {
    Tables_mirror more[20];
    for (size_t index = 0; index < 20; ++index) {
        assert_ok(lodge_mirror_async(&more[index], tables, stream));
        if (index == 9)
            assert_ok(lodge_stream_wait(stream));
    }
    set_reals(0, 1, -1);
    for (size_t index = 0; index < 20; ++index) {
        cr_assert_eq(mirrored_real(more[index], 0), 10);
        lodge_free(&more[index]);
    }
}

Test(edit, bad_ids_keep_an_edit_open_until_they_are_mended) {
    for (int repeats = 1; repeats <= 1000; repeats *= 1000) { /* listed, then too many to list */
        Materials_host_span span;
        for (int repeat = 0; repeat < repeats; ++repeat)
            assert_ok(lodge_edit(&span, tables.materials, lodge_range(Materials, 6, 2)));
        lodge_back(span).parent = lodge_id(Materials, 1000);
        const char *cause = "materials[7].parent: id 1000 exceeds materials (1000)";
        assert_fails(LODGE_ERROR_CONTENTS, cause, lodge_sync(mirror, tables));
        assert_fails(LODGE_ERROR_CONTENTS, cause,
                     lodge_mirror(&(Tables_mirror){0}, tables, stream));
        cr_assert(lodge_is_stale(mirror));

        lodge_back(span).parent = lodge_id(Materials, repeats - 1);
        ((unsigned char *)&lodge_back(span))[1] = 0xEE; /* padding */
        assert_ok(lodge_sync(mirror, tables));
        Material arrived;
        assert_ok(lodge_download_items(&arrived, mirror.materials, lodge_range(Materials, 7, 1)));
        cr_assert(arrived.parent.index == (unsigned)repeats - 1 &&
                  !memchr(&arrived, 0xEE, sizeof arrived));
    }
}

Test(edit, a_mirror_syncs_only_with_its_own_source) {
    Tables_host_value building;
    Reals_host_span span;
    assert_fails(LODGE_ERROR_ARGUMENT, "reals: range 1500..1501",
                 lodge_edit(&span, tables.reals, lodge_range(Reals, 1500, 1)));
    assert_ok(lodge_reopen(&building, &tables));
    assert_fails(LODGE_ERROR_ARGUMENT, "it is a host value",
                 lodge_store_end_edits(lodge_untyped(building)));
    assert_fails(LODGE_ERROR_ARGUMENT, "it is a mirror", lodge_store_reopen(lodge_untyped(mirror)));
    assert_ok(lodge_seal(&tables, &building));
    assert_fails(LODGE_ERROR_ARGUMENT, "before this one was reopened", lodge_sync(mirror, tables));
    cr_assert(lodge_is_stale(mirror) && mirrored_real(mirror, 0) == 10);
}
