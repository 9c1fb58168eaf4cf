/* The group in version-1.lodge, with every kind of member. That file is never written again, so
 * nothing here, or in what it uses of support/tables.h, may change. */
#ifndef LODGE_TESTS_SAMPLE_H
#define LODGE_TESTS_SAMPLE_H

#include "support/tables.h"

#include <lodge/soa/soa.h>

#include <stdalign.h>

typedef struct Blob {
    alignas(16) unsigned char bytes[16];
} Blob;

LODGE_ARRAY(Initials, unsigned char, [3]);
LODGE_COLLECTION(Names, Initials);
LODGE_COLLECTION(Blobs, Blob);
LODGE_KEY64(Offsets);
LODGE_KEYED_COLLECTION(Offsets, long long, Offsets);
#define TRACK_FIELDS(X) X(Materials_id, material) X(float, covariance, [2][3])
LODGE_RECORD(Track, TRACK_FIELDS);
LODGE_SOA(Tracks, Track, TRACK_FIELDS);

#define SAMPLE(X)                         \
    X(Names, names)                       \
    X(LODGE_SCALAR(short), generation)    \
    X(LODGE_SCALAR(Offsets_range), valid) \
    X(Tables, tables)                     \
    X(Blobs, blobs)                       \
    X(Offsets, offsets)                   \
    X(Tracks, tracks)
LODGE_GROUP(Sample, SAMPLE);

enum {
    SAMPLE_COUNT = 5
};

/* Track t has material t % 5, and the covariance 100 t + 10 row + column. */
static inline void add_tracks(Tracks_host_value tracks, unsigned count) {
    lodge_for_each_id (id, lodge_extend(tracks, count)) {
        Track track;
        track.material = lodge_id(Materials, id.index % SAMPLE_COUNT);
        for (unsigned row = 0; row < 2; ++row)
            for (unsigned column = 0; column < 3; ++column)
                track.covariance[row][column] = (float)(100 * id.index + 10 * row + column);
        lodge_soa_set(Tracks, tracks, id, track);
    }
}

static inline void fill_sample(Sample_host_value sample, unsigned track_count) {
    const Initials name = {{'U', 'O', '2'}};
    const Blob blob = {{0xAB, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 0xFF}};
    const long long offsets[] = {INT64_MIN, -1, INT64_MAX};
    lodge_push(sample.names, name);
    lodge_push(sample.blobs, blob);
    *sample.generation = -7;
    *sample.valid = lodge_append(sample.offsets, offsets, 3);
    add_materials(sample.tables, SAMPLE_COUNT);
    add_tracks(sample.tracks, track_count);
}

static inline lodge_status make_sample(Sample_sealed *sealed, unsigned track_count) {
    Sample_host_value building;
    LODGE_TRY(lodge_create(Sample, &building, NULL));
    fill_sample(building, track_count);
    const lodge_status status = lodge_seal(sealed, &building);
    lodge_free(&building);
    return status;
}

#endif
