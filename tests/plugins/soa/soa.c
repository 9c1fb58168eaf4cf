/* Reading, writing and converting. soa.cpp compiles this file as C++ too. */
#include "support/stops.h"
#include "tracks.h"

static lodge_stream on_host(void) { return lodge_default_stream(lodge_host_backend()); }

Test(soa, elements_lie_plane_by_plane_on_128_byte_boundaries) {
    Event_sealed event = seal_event(45);
    const Tracks_host_const_reference tracks = lodge_view(event.tracks);
    const size_t stride = 64; /* 45 floats, rounded up to 128 bytes */
    cr_assert_eq(lodge_matrix_stride(tracks.jacobian), stride);
    cr_assert_eq(lodge_matrix_stride(event.tracks.position), stride);
    for (unsigned item = 0; item < 45; ++item)
        for (unsigned row = 0; row < 2; ++row)
            for (unsigned column = 0; column < 3; ++column)
                cr_assert_eq(lodge_data(tracks.jacobian)[(column * 2 + row) * stride + item],
                             (float)(100 * item + 3 * row + column));

    const lodge_store_facts facts = lodge_store_describe(lodge_untyped(event));
    const void *starts[] = {lodge_data(tracks.flags), lodge_data(tracks.energy),
                            lodge_data(lodge_matrix_plane(tracks.position, 2, 0)),
                            lodge_data(lodge_matrix_plane(tracks.crossings, 1, 1)),
                            lodge_data(tracks.id)};
    for (size_t index = 0; index < sizeof starts / sizeof *starts; ++index) {
        cr_assert_eq((uintptr_t)starts[index] % 128, 0);
        cr_assert_lt((uintptr_t)starts[index] - (uintptr_t)facts.block, facts.block_bytes);
    }
    lodge_free(&event);
}

Test(soa, a_field_written_alone_is_read_in_its_row) {
    Event_host_value event = build_event(4);
    const Tracks_id id = lodge_id(Tracks, 2);
    Track expected = track_number(2);
    lodge_at(event.tracks.flags, id) = expected.flags = 99;
    lodge_vector_at(event.tracks.position, id, 1) = expected.position[1] = -1;
    lodge_matrix_at(lodge_reference(event.tracks.jacobian), id, 0, 2) = expected.jacobian[0][2] =
        -2;
    cr_assert(are_equal(lodge_soa_get(Tracks, event.tracks, id), expected));

    lodge_soa_set(Tracks, lodge_reference(event).tracks, id, track_number(2));
    assert_tracks(lodge_view(event.tracks), 4, 4);
    lodge_free(&event);
}

Test(soa, a_column_is_a_collection) {
    Event_sealed event = seal_event(10);
    const Tracks_energy_host_const_reference energies = lodge_view(event.tracks.energy);
    double sum = 0;
    lodge_for_each (energy, lodge_slice(energies, lodge_range(Tracks, 2, 3)))
        sum += lodge_get(energy).value;
    cr_assert_eq(sum, 2.5 + 3.5 + 4.5);
    lodge_free(&event);
}

Test(soa, arguments_are_evaluated_once) {
    Event_host_value event = build_event(2);
    const Tracks_id id = lodge_id(Tracks, 1);
    unsigned count = 0;
    // NOLINTNEXTLINE(bugprone-macro-repeated-side-effects): the repeats are not evaluated
    lodge_matrix_at((++count, event.tracks.jacobian), id, 0, 0) = 1;
    lodge_vector_at(event.tracks.position, (++count, id), 0) = 1;
    const Track track = lodge_soa_get(Tracks, (++count, event.tracks), id);
    lodge_soa_set(Tracks, (++count, event.tracks), id, track);
    lodge_soa_push(Tracks, (++count, event.tracks), (++count, track));
    cr_assert_eq(count, 6);
    lodge_free(&event);
}

typedef struct copy_arguments {
    Tracks_device_reference to;
    Tracks_device_const_reference from;
} copy_arguments;

static void copy_kernel(const void *untyped, size_t thread) {
    const copy_arguments *arguments = (const copy_arguments *)untyped;
    copy_track(arguments->to, arguments->from, lodge_id(Tracks, thread));
}

Test(soa, kernels_copy_a_mirror_to_state_which_converts_to_records_and_back) {
    const lodge_stream stream = open_simulated();
    Event_sealed event = seal_event(300);
    Event_mirror mirror;
    Event_device_value state;
    Event_sizes sizes;
    memset(&sizes, 0, sizeof sizes);
    sizes.tracks.every = 300;
    assert_ok(lodge_mirror(&mirror, event, stream));
    assert_ok(lodge_create_state(Event, &state, stream, sizes));

    const copy_arguments arguments = {lodge_reference(state).tracks, lodge_view(mirror.tracks)};
    assert_ok(lodge_simulated_launch(stream, copy_kernel, 300, &arguments, sizeof arguments));
    assert_state(state, 300, 300);
    assert_converts_on_device(state, stream);
    lodge_free(&state);
    lodge_free(&mirror);
    lodge_free(&event);
    close_device(stream);
}

Test(soa, records_convert_to_rows_and_back_on_the_host) {
    Track records[50], copies[20];
    for (unsigned number = 0; number < 50; ++number)
        records[number] = track_number(number);
    TrackRecords_host_reference view;
    Tracks_host_value tracks;
    assert_ok(lodge_create(Tracks, &tracks, NULL));
    assert_ok(lodge_adopt(&view, records, 50));
    assert_ok(lodge_soa_from_records(Tracks, tracks, lodge_extend(tracks, 50), view, on_host()));
    assert_tracks(lodge_view(tracks), 50, 50);

    assert_ok(lodge_adopt(&view, copies, 20));
    assert_ok(lodge_soa_to_records(Tracks, lodge_all(view), tracks, lodge_range(Tracks, 30, 20),
                                   on_host()));
    for (unsigned place = 0; place < 20; ++place)
        cr_assert(are_equal(copies[place], records[30 + place]));
    lodge_free(&tracks);
}

Test(soa, a_conversion_that_does_not_fit_is_refused) {
    const lodge_stream device = open_simulated();
    Event_host_value event = build_event(5);
    TrackRecords_host_value records;
    assert_ok(lodge_create(TrackRecords, &records, NULL));
    const Tracks_range three = lodge_extend(records, 3);
    assert_fails(
        LODGE_ERROR_ARGUMENT, "Tracks: cannot convert between 5 rows and 3 records",
        lodge_soa_from_records(Tracks, event.tracks, lodge_ids(event.tracks), records, on_host()));
    assert_fails(LODGE_ERROR_ARGUMENT, "range 3..6 exceeds its size (5)",
                 lodge_soa_from_records(Tracks, event.tracks, lodge_range(Tracks, 3, 3), records,
                                        on_host()));
    assert_fails(LODGE_ERROR_ARGUMENT, "host memory needs a host stream",
                 lodge_soa_from_records(Tracks, event.tracks, three, records, device));
    assert_tracks(lodge_view(event.tracks), 5, 5);
    lodge_free(&records);
    lodge_free(&event);
    close_device(device);
}

typedef struct Embedding {
    char before;
    TrackBlock block;
} Embedding;

Test(soa, the_fixed_form_is_embedded_and_viewed_as_any_other) {
    static Embedding outer;
    cr_assert_eq(offsetof(Embedding, block), 128);
    cr_assert_eq(sizeof(TrackBlock), 128 * (1 + 8 + 3 * 4 + 6 * 4 + 4 * 4 + 2));

    Tracks_host_reference tracks;
    cr_assert_eq(lodge_fixed_view(TrackBlock, &tracks, &outer.block), LODGE_ACCEPTED);
    lodge_for_each_id (id, lodge_ids(tracks))
        lodge_soa_set(Tracks, tracks, id, track_number(id.index));
    assert_tracks(lodge_view(tracks), 128, 128);
    cr_assert_eq(outer.block.energy[9].value, 9.5);
    cr_assert_eq(lodge_fixed_at(outer.block.jacobian, 9, 1, 2), 905);
    cr_assert_eq(&lodge_fixed_at(outer.block.jacobian, 9, 1, 2),
                 lodge_data(tracks.jacobian) + (2 * 2 + 1) * 128 + 9);
    TrackBlock *missing = NULL;
    cr_assert_eq(lodge_fixed_view(TrackBlock, &tracks, missing), LODGE_REFUSED_NULL);
    cr_assert_eq(lodge_size(tracks), 128);
}

Test(soa, a_plane_is_edited_and_synced) {
    const lodge_stream stream = open_simulated();
    Event_sealed event = seal_event(5000), copy;
    Event_mirror mirror;
    Tracks_jacobian_plane_host_span plane;
    Tracks_id_host_span ids;
    const Tracks_range range = lodge_range(Tracks, 4997, 3);
    assert_ok(lodge_mirror(&mirror, event, stream));
    assert_fails(LODGE_ERROR_ARGUMENT, "tracks.jacobian: element (2, 0) is out of bounds (2 by 3)",
                 lodge_matrix_edit(&plane, event.tracks.jacobian, range, 2, 0));
    cr_assert(!lodge_is_stale(mirror));
    assert_ok(lodge_matrix_edit(&plane, event.tracks.jacobian, range, 1, 2));
    assert_ok(lodge_edit(&ids, event.tracks.id, range));
    Track expected = track_number(4999);
    lodge_back(plane) = expected.jacobian[1][2] = -7;
    lodge_back(ids) = expected.id = 8;

    const size_t before = lodge_backend_measure(stream.backend).bytes_copied;
    assert_ok(lodge_sync(mirror, event));
    cr_assert_lt(lodge_backend_measure(stream.backend).bytes_copied - before, 5000);
    assert_ok(lodge_download(&copy, mirror, NULL));
    lodge_for_each_id (id, lodge_ids(copy.tracks))
        cr_assert(are_equal(lodge_soa_get(Tracks, copy.tracks, id),
                            id.index == 4999 ? expected : track_number(id.index)));
    lodge_free(&copy);
    lodge_free(&mirror);
    lodge_free(&event);
    close_device(stream);
}

#if LODGE_CHECKED
Test(soa, a_checked_build_names_the_column_and_the_callers_line) {
    Event_host_value event = build_event(1);
    const Tracks_host_reference tracks = lodge_reference(event.tracks);
    const Tracks_id zero = {0}, one = {1};
    const char *text = "tracks.jacobian: element (2, 0) is out of bounds (2 by 3)";
    assert_stops(lodge_matrix_at(tracks.jacobian, zero, 2, 0), text);
    text = "tracks.jacobian: index 1 is out of bounds (size 1)";
    assert_stops(lodge_matrix_at(tracks.jacobian, one, 0, 0), text);
#ifdef __cplusplus
    assert_stops(tracks.jacobian(one, 0, 0), text);
#endif
    text = "tracks.flags: index 1 is out of bounds (size 1)";
    assert_stops(lodge_soa_get(Tracks, tracks, one), text);
    assert_stops(lodge_soa_set(Tracks, tracks, one, track_number(0)), text);

    Track record;
    TrackRecords_host_reference records;
    assert_ok(lodge_adopt(&records, &record, 1));
    lodge_free(&event);
    text = "tracks.flags: view used after its owner was freed";
    assert_stops(lodge_soa_to_records(Tracks, records, tracks, lodge_ids(tracks), on_host()), text);
}
#endif
