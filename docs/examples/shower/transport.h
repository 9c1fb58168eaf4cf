/* The shower from start to finish, in the C that CUDA C++ shares. */
#ifndef LODGE_EXAMPLES_SHOWER_TRANSPORT_H
#define LODGE_EXAMPLES_SHOWER_TRANSPORT_H

#include "space.h"

enum {
    LEAD,
    ARGON
};

enum {
    BANK_CAPACITY = 700 /* too small for the shower's peak */
};

static lodge_status build_tables(Tables_sealed *tables) {
    const uint32_t densities[] = {11350, 1396};
    Tables_host_value building;
    LODGE_TRY(lodge_create(Tables, &building, NULL));
    lodge_append(building.densities, densities, 2);
    for (unsigned layer = 0; layer < LAYER_COUNT; ++layer)
        lodge_push(building.layers, lodge_id(Densities, layer % 2 ? ARGON : LEAD));
    const lodge_status status = lodge_seal(tables, &building);
    lodge_free(&building);
    return status;
}

static lodge_status warm_the_argon(Shower *shower) {
    Densities_host_span argon;
    LODGE_TRY(lodge_edit(&argon, shower->tables.densities, lodge_range(Densities, ARGON, 1)));
    lodge_front(argon) = 1300;
    return share_tables(shower);
}

static lodge_status add_primaries(State_native_value *state, lodge_stream stream, unsigned number) {
    State_sizes sizes;
    memset(&sizes, 0, sizeof sizes);
    sizes.tracks.every = PRIMARIES_PER_STREAM;
    sizes.bank.items = BANK_CAPACITY;
    LODGE_TRY(create_state(state, stream, sizes));
    LODGE_TRY(lodge_fill(state->tracks.energy, stream, PRIMARY_KEV));
    return lodge_fill_sequence(state->tracks.seed, stream, number, STREAM_COUNT);
}

static lodge_status start_step(const Shower *shower, unsigned number, Layers_id layer) {
    const Step step = {lodge_reference(shower->states[number]), tables_of(shower), layer};
    return launch(step, shower->streams[number]);
}

/* Retries the tracks that the bank refused, then turns the secondaries into tracks. */
static lodge_status finish_step(Tally *tally, const Shower *shower, unsigned number,
                                Layers_id layer) {
    const State_native_value state = shower->states[number];
    const lodge_stream stream = shower->streams[number];
    lodge_stack_usage usage;
    LODGE_TRY(lodge_stack_measure(&usage, state.bank));
    if (usage.overflowed) {
        LODGE_TRY(lodge_stack_grow(state.bank));
        LODGE_TRY(start_step(shower, number, layer));
        ++tally->retries;
    }

    const Tracks_range born = lodge_range(Tracks, lodge_size(state.tracks), usage.needed);
    LODGE_TRY(lodge_resize(state.tracks, lodge_size(state.tracks) + born.count));
    const Secondaries_native_span secondaries =
        lodge_slice(lodge_reference(state.bank.items), lodge_range(Secondaries, 0, born.count));
    LODGE_TRY(lodge_soa_from_records(Tracks, state.tracks, born, secondaries, stream));
    return lodge_stack_reset(state.bank, stream);
}

/* A vector column comes down plane after plane, so each layer's deposits lie together. */
static lodge_status add_up(Tally *tally, Tracks_native_value tracks) {
    const size_t count = lodge_size(tracks);
    uint32_t *kev = (uint32_t *)calloc(count * (LAYER_COUNT + 1), sizeof *kev);
    if (!kev)
        return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY, "no memory for the tallies");
    uint32_t *left = kev + count * LAYER_COUNT;
    lodge_status status = lodge_download_items(kev, tracks.deposited, lodge_ids(tracks));
    lodge_keep_first_failure(&status, lodge_download_items(left, tracks.energy, lodge_ids(tracks)));
    for (size_t track = 0; track < count; ++track) {
        for (size_t layer = 0; layer < LAYER_COUNT; ++layer)
            tally->deposited[layer] += kev[layer * count + track];
        tally->escaped += left[track];
    }
    tally->tracks += count;
    free(kev);
    return status;
}

static lodge_status transport(Tally *tally, Shower *shower, lodge_backend *backend) {
    for (unsigned number = 0; number < STREAM_COUNT; ++number) {
        LODGE_TRY(lodge_stream_create(&shower->streams[number], backend));
        LODGE_TRY(add_primaries(&shower->states[number], shower->streams[number], number));
    }
    LODGE_TRY(build_tables(&shower->tables));
    LODGE_TRY(share_tables(shower));

    lodge_for_each_id (layer, lodge_ids(shower->tables.layers)) {
        if (layer.index == LAYER_COUNT / 2)
            LODGE_TRY(warm_the_argon(shower));
        for (unsigned number = 0; number < STREAM_COUNT; ++number)
            LODGE_TRY(start_step(shower, number, layer));
        for (unsigned number = 0; number < STREAM_COUNT; ++number)
            LODGE_TRY(finish_step(tally, shower, number, layer));
    }
    for (unsigned number = 0; number < STREAM_COUNT; ++number)
        LODGE_TRY(add_up(tally, shower->states[number].tracks));
    return lodge_ok();
}

static lodge_status run_shower(Tally *tally, lodge_backend *backend) {
    Shower shower;
    memset(&shower, 0, sizeof shower);
    const lodge_status status = transport(tally, &shower, backend);
    lodge_free(&shower.mirror);
    lodge_free(&shower.tables);
    for (unsigned number = 0; number < STREAM_COUNT; ++number) {
        lodge_free(&shower.states[number]);
        lodge_stream_destroy(shower.streams[number]);
    }
    return status;
}

#endif
