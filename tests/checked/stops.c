/* What a checked build says, on the host and on the simulated device, as it stops a program. */
#include "support/stops.h"
#include "support/support.h"
#include "support/tables.h"

static const Reals_id first = {0};
#define USED_AFTER "reals: view used after its "

Test(stops, a_bad_index_is_named_with_its_collection_and_the_callers_line) {
    Tables_sealed tables;
    assert_ok(make_tables(&tables, 4, NULL));
    const Reals_host_const_reference reals = lodge_view(tables).reals;
    const Reals_host_const_span none = lodge_slice(reals, lodge_range(Reals, 6, 0));
    const Reals_id six = {6}, null = lodge_null(Reals);
    const Reals_range past = {{5}, 2};
    assert_stops(lodge_at(reals, six), "reals: index 6 is out of bounds (size 6)");
    assert_stops(lodge_at(reals, null), "reals: null id 4294967295 is out of bounds (size 6)");
    assert_stops(lodge_slice(reals, past), "reals: range 5..7 is out of bounds (size 6)");
    assert_stops(lodge_subspan(none, 1, 0), "reals: range 1..1 is out of bounds (size 0)");
    assert_stops(lodge_back(none), "reals: index 0 is out of bounds (size 0)");
    lodge_free(&tables);
    assert_stops(lodge_view(tables), "view taken of an owner that is empty or freed");
}

Test(stops, a_view_does_not_outlive_growth_sealing_or_freeing) {
    Tables_host_value building;
    Tables_sealed tables;
    assert_ok(lodge_create(Tables, &building, NULL));
    add_materials(building, 4);
    Reals_host_const_reference view = lodge_view(building.reals);
    lodge_extend(building.bytes, 1000);
    cr_assert_eq(lodge_at(view, first), 10, "another collection's growth does no harm");
    lodge_extend(building.reals, 1000);
    assert_stops(lodge_at(view, first), USED_AFTER "collection grew or was resized");

    view = lodge_view(building.reals);
    assert_ok(lodge_seal(&tables, &building));
    assert_stops(lodge_begin(lodge_all(view)), USED_AFTER "group was sealed or reopened");
    view = lodge_view(tables.reals);
    lodge_free(&tables);
    assert_stops(lodge_at(view, first), USED_AFTER "owner was freed");
}

Test(stops, a_copy_of_a_value_is_not_written_once_that_is_sealed) {
    Tables_host_value building;
    Tables_sealed tables;
    assert_ok(lodge_create(Tables, &building, NULL));
    add_materials(building, 4);
    const Tables_host_value old = building;
    assert_ok(lodge_seal(&tables, &building));
#define OLD_COPY "reals: cannot use an old copy of its value: it is sealed"
    assert_stops(lodge_at(old.reals, first) = 1, OLD_COPY);
    assert_stops(lodge_all(old.reals), OLD_COPY);
    assert_stops(lodge_reference(old), "Tables: cannot take a writable view: it is sealed");
    const Reals_id pushed = lodge_push(building.reals, 1.0);
    cr_assert(lodge_is_null(pushed));
    const Reals_host_const_reference view = lodge_view(old.reals);
    cr_assert_eq(lodge_at(view, first), 10);
    lodge_free(&tables);
}

Test(stops, a_view_does_not_outlive_its_part_of_an_arena) {
    lodge_arena arena = lodge_arena_create(NULL);
    Tables_host_value building;
    assert_ok(lodge_create(Tables, &building, &(lodge_options){.arena = &arena}));
    lodge_push(building.reals, 1.0);
    const Reals_host_const_reference view = lodge_view(building.reals);
    const lodge_arena_mark mark = lodge_arena_save(&arena);
    lodge_push(building.bytes, 1);
    lodge_arena_rewind(&arena, mark);
    cr_assert_eq(lodge_at(view, first), 1);
    cr_assert(lodge_is_null(lodge_push(building.bytes, 2)));
    assert_fails(LODGE_ERROR_ARGUMENT, "bytes: its arena was reset", lodge_take_status(building));

    lodge_arena_reset(&arena);
    assert_stops(lodge_at(view, first), USED_AFTER "arena was reset");
    assert_fails(LODGE_ERROR_ARGUMENT, "its arena was reset",
                 lodge_seal(&(Tables_sealed){0}, &building));
    assert_fails(LODGE_ERROR_ARGUMENT, "its arena was reset", lodge_resize(building, 100));
    lodge_free(&building);
    lodge_arena_destroy(&arena);
}

enum {
    KERNEL_LINE = __LINE__ + 3
};
static void read_first(const void *view, size_t thread) {
    (void)lodge_at(*(const Reals_device_const_reference *)view, lodge_id(Reals, thread));
}

static lodge_status run_on(lodge_stream stream, Reals_device_const_reference view) {
    LODGE_TRY(lodge_simulated_launch(stream, read_first, 1, &view, sizeof view));
    return lodge_stream_wait(stream);
}

Test(stops, stale_mirrors_ended_edits_and_freed_mirrors_are_caught) {
    const lodge_stream stream = open_simulated();
    Tables_sealed tables;
    Tables_mirror mirror;
    Reals_host_span span;
    assert_ok(make_tables(&tables, 4, NULL));
    assert_ok(lodge_mirror(&mirror, tables, stream));
    assert_ok(lodge_edit(&span, tables.reals, lodge_ids(tables.reals)));
    assert_stops(lodge_view(mirror), "Tables: view taken of a stale mirror: sync it first");
    assert_ok(lodge_sync(mirror, tables));
    assert_stops(lodge_front(span), USED_AFTER "edit ended");

    const Reals_device_const_reference view = lodge_view(mirror.reals);
    assert_ok(run_on(stream, view));
    lodge_free(&mirror);
    assert_stops_at(KERNEL_LINE, run_on(stream, view), USED_AFTER "owner was freed");
    lodge_free(&tables);
    close_device(stream);
}
