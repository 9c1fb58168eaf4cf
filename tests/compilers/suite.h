/* The one suite: what loads, views and look-ups must do under every compiler of kernels. It adds to
 * ldg/behaviours.h, in the same form, and needs no library. */
#ifndef LODGE_TESTS_COMPILERS_SUITE_H
#define LODGE_TESTS_COMPILERS_SUITE_H

#include "tables.h"

enum {
    SKIPPED = -1
};

#define EXPECT_BLOBS(size)                                                       \
    lodge_for_each_id (id, lodge_ids(suite.blobs##size)) {                       \
        const Blob##size blob = lodge_at(suite.blobs##size, id);                 \
        for (size_t byte = 0; byte < (size); ++byte)                             \
            EXPECT(blob.values[byte] == byte_at(id.index * sizeof blob + byte)); \
    }                                                                            \
    EXPECT(lodge_size(suite.blobs##size) == ITEM_COUNT);

LODGE_NATIVE int items_of_every_load_width_arrive_whole(Suite_native_const_reference suite) {
    EACH_SIZE(EXPECT_BLOBS)
    return 0;
}

LODGE_NATIVE int numbers_keep_their_signs_and_fractions(Suite_native_const_reference suite) {
    EXPECT(lodge_at(suite.halves, lodge_id(Item, 7)) == 3.5F);
    EXPECT(lodge_at(suite.negatives, lodge_id(Item, 199)) == -99);
    EXPECT(suite.answer == -42);
    return 0;
}

LODGE_NATIVE int stored_ranges_lead_to_their_items(Suite_native_const_reference suite) {
    const Part part = lodge_at(suite.parts, lodge_id(Parts, 11));
    float sum = 0;
    lodge_for_each (half, lodge_slice(suite.halves, part.items))
        sum += lodge_get(half);
    EXPECT(part.mass.value == 11.25 && sum == (11 + 12 + 13) / 2.0F);
    EXPECT(part.name.count == 4 && lodge_text_data(suite.words, part.name)[3] == 't');
    EXPECT(lodge_lower_bound(lodge_all(suite.halves), 20.25F) == 41);
    return 0;
}

LODGE_NATIVE int members_and_pointers_reach_into_an_item(Suite_native_const_reference suite) {
    const Parts_id id = {6};
    EXPECT(lodge_at_member(suite.parts, id, mass).value == 6.25);
    EXPECT(lodge_at_member(suite.parts, id, items.count) == 2);
    EXPECT(lodge_pointer_to(suite.parts, id) == lodge_data(suite.parts) + 6);
    return 0;
}

LODGE_NATIVE int columns_give_their_rows(Suite_native_const_reference suite) {
    const Tracks_id id = {9};
    const Track track = lodge_soa_get(Tracks, suite.tracks, id);
    EXPECT(lodge_at(suite.tracks.charge, id) == -9);
    EXPECT(lodge_vector_at(suite.tracks.position, id, 2) == 27);
    EXPECT(track.charge == -9 && track.position[1] == 18);
    return 0;
}

LODGE_NATIVE int tables_interpolate(Suite_native_const_reference suite) {
    EXPECT(lodge_curve_value(suite.curves, lodge_id(Curves, 0), 40.5) == (1600 + 1681) / 2.0);
    EXPECT(lodge_curve_value(suite.curves, lodge_id(Curves, 0), 100) == 63 * 63);
    EXPECT(lodge_field_value(suite.fields, lodge_id(Fields, 0), 0.5F, 1.25F) == 13);
    return 0;
}

LODGE_NATIVE int draws_follow_their_weights(Suite_native_const_reference suite) {
    int counts[3] = {0, 0, 0};
    for (int step = 0; step < 120; ++step)
        ++counts[lodge_choose(suite.choices, lodge_id(Choices, 0), (step + 0.5) / 120)];
    EXPECT(counts[0] == 30 && counts[1] == 0 && counts[2] == 90);
    EXPECT(lodge_draw(suite.spectra, lodge_id(Spectra, 0), 0.25) == 3);
    return 0;
}

LODGE_NATIVE int maps_find_their_keys_and_no_others(Suite_native_const_reference suite) {
    const Codes_id map = {0};
    for (int number = 0; number < ITEM_COUNT; ++number) {
        EXPECT(lodge_id_of(suite.codes, map, -7 * number).index == (uint32_t)number);
        EXPECT(lodge_id_of(suite.codes, map, 1 - 7 * number).index == UINT32_MAX);
    }
    return 0;
}

/* This thread plays each member in turn, of a team as wide as each vendor's warp. */
LODGE_NATIVE int teams_and_tiles_cover_a_span(Suite_native_const_reference suite) {
#ifdef __cplusplus
    const auto halves = suite.halves.all().subspan(1);
    const float whole = ITEM_COUNT * (ITEM_COUNT - 1) / 4.0F;
    for (size_t size = 32; size <= 64; size *= 2) {
        float in_bulk = 0, in_tiles = 0;
        for (size_t rank = 0; rank < size; ++rank) {
            lodge::bulk_for_each(halves, {rank, size}, [&](float half) { in_bulk += half; });
            float tile[8] = {};
            lodge::load_blocked(tile, suite.halves, rank);
            for (const float half : tile)
                in_tiles += half;
        }
        EXPECT(in_bulk == whole && in_tiles == whole);
    }
    return 0;
#else
    (void)suite;
    return SKIPPED;
#endif
}

#define EACH_VIEW_BEHAVIOUR(X)                 \
    X(items_of_every_load_width_arrive_whole)  \
    X(numbers_keep_their_signs_and_fractions)  \
    X(stored_ranges_lead_to_their_items)       \
    X(members_and_pointers_reach_into_an_item) \
    X(columns_give_their_rows)                 \
    X(tables_interpolate)                      \
    X(draws_follow_their_weights)              \
    X(maps_find_their_keys_and_no_others)      \
    X(teams_and_tiles_cover_a_span)

#define NUMBER_BEHAVIOUR(behaviour) number_of_##behaviour,
enum {
    EACH_BEHAVIOUR(NUMBER_BEHAVIOUR) EACH_VIEW_BEHAVIOUR(NUMBER_BEHAVIOUR) BEHAVIOUR_COUNT
};

/* 0, SKIPPED, or the line of the behaviour's first failed expectation. */
LODGE_NATIVE int outcome_of(size_t number, Suite_native_const_reference suite) {
#define TRY_ON_SAMPLES(behaviour) \
    case number_of_##behaviour:   \
        return behaviour(lodge_data(suite.samples));
#define TRY_ON_VIEWS(behaviour) \
    case number_of_##behaviour: \
        return behaviour(suite);
    switch (number) {
        EACH_BEHAVIOUR(TRY_ON_SAMPLES)
        EACH_VIEW_BEHAVIOUR(TRY_ON_VIEWS)
    default:
        return __LINE__;
    }
}

#endif
