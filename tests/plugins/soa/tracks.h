/* A structure of arrays with one column of every shape, shared by the tests. */
#ifndef LODGE_TESTS_SOA_TRACKS_H
#define LODGE_TESTS_SOA_TRACKS_H

#include "support/support.h"

#include <lodge/soa/fixed.h>

LODGE_COLLECTION(Cells, int);
LODGE_QUANTITY(Energy, double, "MeV");

/* One list inside another, as users write them. */
#define MOTION_FIELDS(X)    \
    X(Energy, energy)       \
    X(float, position, [3]) \
    X(float, jacobian, [2][3])
#define TRACK_FIELDS(X)            \
    X(unsigned char, flags)        \
    MOTION_FIELDS(X)               \
    X(Cells_id, crossings, [2][2]) \
    X(short, id)
LODGE_RECORD(Track, TRACK_FIELDS);
LODGE_SOA(Tracks, Track, TRACK_FIELDS);
LODGE_FIXED_SOA(TrackBlock, Tracks, TRACK_FIELDS, 128);
LODGE_KEYED_COLLECTION(TrackRecords, Track, Tracks);

#define EVENT(X) X(Cells, cells) X(Tracks, tracks) X(LODGE_SCALAR(int), number)
LODGE_GROUP(Event, EVENT);

enum {
    CELL_COUNT = 7
};

/* No two values of a field are alike, but for the ids. */
LODGE_INLINE_ Track track_number(unsigned number) {
    Track track;
    memset(&track, 0, sizeof track);
    track.flags = (unsigned char)number;
    track.energy.value = number + 0.5;
    track.id = (short)-(int)number;
    for (unsigned place = 0; place < 3; ++place)
        track.position[place] = (float)(10 * number + place);
    for (unsigned place = 0; place < 6; ++place)
        track.jacobian[place / 3][place % 3] = (float)(100 * number + place);
    for (unsigned place = 0; place < 4; ++place)
        track.crossings[place / 2][place % 2] = lodge_id(Cells, (number + place) % CELL_COUNT);
    return track;
}

static inline bool are_equal(Track left, Track right) {
    bool equal = left.flags == right.flags && left.energy.value == right.energy.value &&
                 left.id == right.id &&
                 memcmp(left.crossings, right.crossings, sizeof left.crossings) == 0;
    for (unsigned place = 0; place < 6; ++place)
        equal = equal && left.position[place % 3] == right.position[place % 3] &&
                left.jacobian[place / 3][place % 3] == right.jacobian[place / 3][place % 3];
    return equal;
}

static inline Event_host_value build_event(unsigned track_count) {
    Event_host_value event;
    assert_ok(lodge_create(Event, &event, NULL));
    lodge_extend(event.cells, CELL_COUNT);
    for (unsigned number = 0; number < track_count; ++number)
        cr_assert_eq(lodge_soa_push(Tracks, event.tracks, track_number(number)).index, number);
    return event;
}

static inline Event_sealed seal_event(unsigned track_count) {
    Event_host_value building = build_event(track_count);
    Event_sealed event;
    assert_ok(lodge_seal(&event, &building));
    return event;
}

/* Rows from `numbered` on are zero. */
static inline void assert_tracks(Tracks_host_const_reference tracks, size_t size, size_t numbered) {
    Track zero;
    memset(&zero, 0, sizeof zero);
    cr_assert_eq(lodge_size(tracks), size);
    lodge_for_each_id (id, lodge_ids(tracks))
        cr_assert(are_equal(lodge_soa_get(Tracks, tracks, id),
                            id.index < numbered ? track_number(id.index) : zero),
                  "row %u", id.index);
}

static inline void assert_state(Event_device_value state, size_t size, size_t numbered) {
    Event_host_value copy;
    assert_ok(lodge_download(&copy, state, NULL));
    assert_tracks(lodge_view(copy.tracks), size, numbered);
    lodge_free(&copy);
}

/* Written once, for the simulated device and the GPU: some fields by row, the rest one by one. */
LODGE_NATIVE void copy_track(Tracks_native_reference to, Tracks_native_const_reference from,
                             Tracks_id id) {
    Track track = lodge_soa_get(Tracks, from, id);
    track.id = 0;
    track.position[2] = track.jacobian[1][0] = 0;
    lodge_soa_set(Tracks, to, id, track);
    lodge_at(to.id, id) = lodge_at(from.id, id);
    lodge_vector_at(to.position, id, 2) = lodge_vector_at(from.position, id, 2);
    lodge_matrix_at(to.jacobian, id, 1, 0) = lodge_matrix_at(from.jacobian, id, 1, 0);
}

/* From rows of `state` to records and back to its first rows, on its device. */
static inline void assert_converts_on_device(Event_device_value state, lodge_stream stream) {
    enum {
        FIRST = 5,
        COUNT = 200
    };
    TrackRecords_device_value records;
    Track copies[COUNT];
    assert_ok(lodge_create_state(TrackRecords, &records, stream, COUNT));
    assert_ok(lodge_soa_to_records(Tracks, records, lodge_frozen_view(state.tracks),
                                   lodge_range(Tracks, FIRST, COUNT), stream));
    assert_ok(lodge_download_items(copies, records, lodge_ids(records)));
    for (unsigned place = 0; place < COUNT; ++place)
        cr_assert(are_equal(copies[place], track_number(FIRST + place)));

    Event_host_value result;
    assert_ok(lodge_soa_from_records(Tracks, state.tracks, lodge_range(Tracks, 1, COUNT),
                                     lodge_frozen_view(records), stream));
    assert_ok(lodge_download(&result, state, NULL));
    lodge_for_each_id (id, lodge_ids(result.tracks)) {
        const bool was_written = id.index >= 1 && id.index <= COUNT;
        cr_assert(are_equal(lodge_soa_get(Tracks, result.tracks, id),
                            track_number(was_written ? id.index - 1 + FIRST : id.index)));
    }
    lodge_free(&result);
    lodge_free(&records);
}

#endif
