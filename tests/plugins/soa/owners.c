/* A structure of arrays through an owner's life: the core's handling of planes. */
#include "tracks.h"

Test(soa_owners, rows_survive_growth_sealing_and_reopening) {
    Event_sealed sealed = seal_event(1000);
    assert_tracks(lodge_view(sealed.tracks), 1000, 1000);
    Event_host_value reopened;
    assert_ok(lodge_reopen(&reopened, &sealed));
    for (unsigned number = 1000; number < 20000; ++number)
        lodge_soa_push(Tracks, reopened.tracks, track_number(number));
    assert_ok(lodge_seal(&sealed, &reopened));
    assert_tracks(lodge_view(sealed.tracks), 20000, 20000);
    lodge_free(&sealed);
}

Test(soa_owners, reserved_room_that_is_left_unused_does_not_reach_a_mirror_wrongly) {
    const lodge_stream stream = open_simulated();
    Event_host_value building = build_event(10);
    Event_sealed sealed, copy;
    Event_mirror mirror;
    assert_ok(lodge_reserve_each(building, (Event_sizes){.tracks.every = 500}));
    assert_ok(lodge_seal(&sealed, &building));
    assert_ok(lodge_mirror(&mirror, sealed, stream));
    assert_ok(lodge_download(&copy, mirror, NULL));
    assert_tracks(lodge_view(copy.tracks), 10, 10);
    lodge_free(&copy);
    lodge_free(&mirror);
    lodge_free(&sealed);
    close_device(stream);
}

Test(soa_owners, any_sequence_of_resizes_keeps_rows_and_zeroes_new_ones) {
    const lodge_stream stream = open_simulated();
    uint64_t seed = 3;
    for (unsigned trial = 0; trial < 20; ++trial) {
        size_t kept = random_below(&seed, 300);
        Event_host_value host = build_event((unsigned)kept);
        Event_device_value state;
        assert_ok(lodge_upload(&state, host, stream));
        for (unsigned step = 0; step < 4; ++step) {
            const size_t size = random_below(&seed, 8) ? random_below(&seed, 400) : 0;
            kept = size < kept ? size : kept;
            assert_ok(lodge_resize(host.tracks, size));
            assert_ok(lodge_resize(state.tracks, size));
            cr_assert(lodge_size(host.tracks) == size && lodge_size(state.tracks) == size);
            assert_tracks(lodge_view(host.tracks), size, kept);
            assert_state(state, size, kept);
        }
        lodge_free(&state);
        lodge_free(&host);
    }
    close_device(stream);
}

Test(soa_owners, an_empty_one_is_sealed_and_mirrored) {
    const lodge_stream stream = open_simulated();
    Event_sealed event = seal_event(0);
    Event_mirror mirror;
    assert_ok(lodge_mirror(&mirror, event, stream));
    const Tracks_device_const_reference tracks = lodge_view(mirror).tracks;
    cr_assert_eq(lodge_size(tracks), 0);
    const size_t plane_size = lodge_size(lodge_matrix_plane(tracks.jacobian, 1, 2));
    cr_assert_eq(plane_size, 0);
    lodge_free(&mirror);
    lodge_free(&event);
    close_device(stream);
}

Test(soa_owners, a_bad_id_in_a_matrix_is_named_when_sealed_and_when_synced) {
    const lodge_stream stream = open_simulated();
    Event_host_value building = build_event(40);
    Event_sealed sealed;
    Event_mirror mirror;
    const Tracks_id id = lodge_id(Tracks, 33);
    lodge_matrix_at(building.tracks.crossings, id, 1, 0) = lodge_id(Cells, CELL_COUNT);
    assert_fails(LODGE_ERROR_CONTENTS, "tracks.crossings[33][1][0]: id 7 exceeds cells (7)",
                 lodge_seal(&sealed, &building));
    lodge_matrix_at(building.tracks.crossings, id, 1, 0) = lodge_null(Cells);
    assert_ok(lodge_seal(&sealed, &building));

    Tracks_crossings_plane_host_span span;
    assert_ok(lodge_mirror(&mirror, sealed, stream));
    assert_ok(lodge_matrix_edit(&span, sealed.tracks.crossings, lodge_range(Tracks, 5, 2), 0, 1));
    lodge_back(span) = lodge_id(Cells, 9);
    assert_fails(LODGE_ERROR_CONTENTS, "tracks.crossings[6][0][1]: id 9",
                 lodge_sync(mirror, sealed));
    lodge_free(&mirror);
    lodge_free(&sealed);
    close_device(stream);
}

LODGE_COLLECTION(Links, Tracks_id);
LODGE_COLLECTION(Blocks, TrackBlock);
#define LINKED(X) X(Event, event) X(Links, links) X(Blocks, blocks)
LODGE_GROUP(Linked, LINKED);

Test(soa_owners, ids_of_rows_and_ids_in_fixed_blocks_are_checked) {
    Linked_host_value building;
    Linked_sealed sealed;
    assert_ok(lodge_create(Linked, &building, NULL));
    assert_ok(lodge_resize(building.event, 3));
    lodge_push(building.links, lodge_id(Tracks, 3));
    assert_fails(LODGE_ERROR_CONTENTS, "links[0]: id 3 exceeds", lodge_seal(&sealed, &building));
    lodge_extend(building.event.tracks, 1);

    const Blocks_id block = lodge_extend(building.blocks, 1).first;
    lodge_fixed_at(lodge_at(building.blocks, block).crossings, 100, 1, 1) = lodge_id(Cells, 3);
    assert_fails(LODGE_ERROR_CONTENTS, "blocks[0].crossings[3][100]: id 3 exceeds",
                 lodge_seal(&sealed, &building));
    lodge_free(&building);
}

Test(soa_owners, a_range_of_a_matrix_column_is_copied_plane_after_plane) {
    const lodge_stream stream = open_simulated();
    Tracks_device_value state;
    const float sent[] = {1, 2, 3, 4, 5, 6}, expected[] = {0, 1, 2, 0, 3, 4, 0, 5, 6};
    float received[9];
    assert_ok(lodge_create_state(Tracks, &state, stream, (Tracks_sizes){.every = 40}));
    assert_ok(lodge_upload_items(state.position, lodge_range(Tracks, 38, 2), sent));
    assert_ok(lodge_download_items(received, state.position, lodge_range(Tracks, 37, 3)));
    cr_assert_arr_eq(received, expected, sizeof expected);
    lodge_free(&state);
    close_device(stream);
}

Test(soa_owners, a_budget_counts_every_plane) {
    size_t bytes, items;
    assert_ok(lodge_bytes_for(Tracks, &bytes, (Tracks_sizes){.every = 1024}));
    cr_assert_eq(bytes, 1024 * (1 + 8 + 3 * 4 + 6 * 4 + 4 * 4 + 2) + 6 * 128);
    assert_ok(lodge_items_within(Tracks, &items, bytes, (Tracks_sizes){0}));
    cr_assert_eq(items, 1024);
}

Test(soa_owners, one_column_cannot_be_sized_alone) {
    Event_host_value event = build_event(3);
    lodge_extend(event.tracks.id, 1);
    assert_fails(LODGE_ERROR_ARGUMENT, "tracks.id: items are added to a whole collection",
                 lodge_take_status(event));
    assert_fails(LODGE_ERROR_ARGUMENT, "cannot resize one column",
                 lodge_resize(event.tracks.id, 9));
    assert_tracks(lodge_view(event.tracks), 3, 3);
    lodge_free(&event);
}

Test(soa_owners, a_failed_push_gives_null_and_changes_nothing) {
    Tracks_host_value tracks = {0};
    const Tracks_id refused = lodge_soa_push(Tracks, tracks, track_number(0));
    cr_assert(lodge_is_null(refused));
    assert_ok(lodge_create(Tracks, &tracks, NULL));
    lodge_soa_push(Tracks, tracks, track_number(0));
    cr_assert_eq(lodge_extend(tracks, UINT32_MAX).count, 0);
    assert_fails(LODGE_ERROR_LIMIT, "past its limit", lodge_take_status(tracks));
    assert_tracks(lodge_view(tracks), 1, 1);
    lodge_free(&tracks);
}

Test(soa_owners, a_matrix_edit_outside_the_matrix_or_its_rows_is_refused) {
    Event_sealed event = seal_event(3);
    Tracks_jacobian_plane_host_span span;
    const Tracks_range rows = lodge_ids(event.tracks);
    assert_fails(LODGE_ERROR_ARGUMENT, "(2, 0) is out of bounds (2 by 3)",
                 lodge_matrix_edit(&span, event.tracks.jacobian, rows, 2, 0));
    assert_fails(LODGE_ERROR_ARGUMENT, "(0, 3) is out of bounds (2 by 3)",
                 lodge_matrix_edit(&span, event.tracks.jacobian, rows, 0, 3));
    assert_fails(LODGE_ERROR_ARGUMENT, "2..4",
                 lodge_matrix_edit(&span, event.tracks.jacobian, lodge_range(Tracks, 2, 2), 0, 0));
    lodge_free(&event);
    assert_fails(LODGE_ERROR_ARGUMENT, "empty or freed",
                 lodge_matrix_edit(&span, event.tracks.jacobian, rows, 0, 0));
}

Test(soa_owners, a_conversion_needs_a_stream_with_kernels_and_rows_that_exist) {
    const lodge_stream inner = open_simulated(), users = open_users_device(inner, NULL);
    const lodge_stream host = lodge_default_stream(lodge_host_backend()), none = {0};
    const Tracks_range rows = lodge_range(Tracks, 0, 2);
    Tracks_device_value tracks;
    TrackRecords_device_value records;
    assert_ok(lodge_create_state(Tracks, &tracks, inner, (Tracks_sizes){.every = 2}));
    assert_ok(lodge_create_state(TrackRecords, &records, inner, 2));
    assert_fails(LODGE_ERROR_UNAVAILABLE, "no kernels for abacus",
                 lodge_soa_from_records(Tracks, tracks, rows, records, users));
    assert_fails(LODGE_ERROR_ARGUMENT, "device memory needs a device's stream",
                 lodge_soa_from_records(Tracks, tracks, rows, records, host));
    assert_fails(LODGE_ERROR_ARGUMENT, "device memory needs a device's stream",
                 lodge_soa_from_records(Tracks, tracks, rows, records, none));
    assert_fails(LODGE_ERROR_ARGUMENT, "range 3..5 exceeds its size (2)",
                 lodge_soa_from_records(Tracks, tracks, lodge_range(Tracks, 3, 2), records, inner));
    lodge_free(&records);
    assert_fails(LODGE_ERROR_ARGUMENT, "the records' owner is freed",
                 lodge_soa_from_records(Tracks, tracks, rows, records, inner));
    lodge_free(&tracks);
    close_device(users);
    close_device(inner);
}

/* More fields than one job of a conversion holds, a matrix of one element, and wide ids. */
#define FOUR(X, stem) X(int, stem##a) X(int, stem##b) X(int, stem##c) X(int, stem##d)
#define SIXTEEN(X, stem) FOUR(X, stem##a) FOUR(X, stem##b) FOUR(X, stem##c) FOUR(X, stem##d)
#define WIDE_FIELDS(X) SIXTEEN(X, a) SIXTEEN(X, b) SIXTEEN(X, c) SIXTEEN(X, d) X(int, last, [1])
LODGE_KEY64(Wide);
LODGE_RECORD(WideRow, WIDE_FIELDS);
LODGE_KEYED_SOA(WideRows, WideRow, WIDE_FIELDS, Wide);
LODGE_KEYED_COLLECTION(WideRecords, WideRow, Wide);

Test(soa_owners, sixty_five_fields_convert) {
    const lodge_stream host = lodge_default_stream(lodge_host_backend());
    WideRow records[] = {{.aaa = 1, .ddd = 2, .last = {3}}, {.aaa = 4, .ddd = 5, .last = {6}}};
    WideRecords_host_reference view;
    WideRows_host_value rows;
    assert_ok(lodge_adopt(&view, records, 2));
    assert_ok(lodge_create(WideRows, &rows, NULL));
    assert_ok(lodge_soa_from_records(WideRows, rows, lodge_extend(rows, 2), view, host));
    const Wide_id id = lodge_id(Wide, 1);
    cr_assert(lodge_at(rows.aaa, id) == 4 && lodge_at(rows.ddd, id) == 5);
    const int last = lodge_vector_at(lodge_view(rows.last), id, 0);
    cr_assert_eq(last, 6);
    lodge_free(&rows);
}
