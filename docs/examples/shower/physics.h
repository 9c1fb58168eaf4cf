/* The tables, the state, and what one track does in one layer. */
#ifndef LODGE_EXAMPLES_SHOWER_PHYSICS_H
#define LODGE_EXAMPLES_SHOWER_PHYSICS_H

#include "shower.h"

#include <lodge/soa/soa.h>
#include <lodge/stack/stack.h>

LODGE_COLLECTION(Densities, uint32_t); /* mg/cm^3, for each material */
LODGE_COLLECTION(Layers, Densities_id);
#define TABLES(X) X(Densities, densities) X(Layers, layers)
LODGE_GROUP(Tables, TABLES);

#define TRACK_FIELDS(X) \
    X(uint64_t, seed)   \
    X(uint32_t, energy) \
    X(Layers_id, layer) \
    X(uint32_t, deposited, [LAYER_COUNT])
LODGE_RECORD(Track, TRACK_FIELDS);
LODGE_SOA(Tracks, Track, TRACK_FIELDS);

LODGE_COLLECTION(Secondaries, Track);
LODGE_STACK(Bank, Secondaries);

#define STATE(X) X(Tracks, tracks) X(Bank, bank)
LODGE_GROUP(State, STATE);

enum {
    SPLITTING_KEV = 30000,    /* the least energy that makes a secondary */
    SPLITTING_DENSITY = 12000 /* in a layer this dense, every such track does */
};

/* Knuth's MMIX generator. A track carries its own, so its fate does not depend on its slot. */
LODGE_NATIVE uint32_t draw_below(uint64_t *seed, uint32_t limit) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 32) % limit;
}

/* Moves a track across `layer`. If the bank refuses its secondary, nothing is changed, and the same
 * call can be made again; a track that has crossed ignores it. */
LODGE_NATIVE void cross(State_native_reference state, Tables_native_const_reference tables,
                        Tracks_id id, Layers_id layer) {
    uint32_t energy = lodge_at(state.tracks.energy, id);
    uint64_t seed = lodge_at(state.tracks.seed, id);
    if (energy == 0 || lodge_at(state.tracks.layer, id).index != layer.index)
        return;
    const uint32_t density = lodge_at(tables.densities, lodge_at(tables.layers, layer));
    const Layers_id next = {layer.index + 1};

    if (energy >= SPLITTING_KEV && draw_below(&seed, SPLITTING_DENSITY) < density) {
        const Secondaries_range grant = lodge_stack_take(state.bank, 1);
        if (lodge_is_null(grant.first))
            return;
        const uint32_t share = energy / 4 + draw_below(&seed, energy / 2);
        const Track secondary = {~seed, share, next, {0}};
        lodge_at(state.bank.items, grant.first) = secondary;
        energy -= share;
    }

    const uint32_t loss = density / 2 + draw_below(&seed, density);
    const uint32_t deposit = loss < energy ? loss : energy;
    lodge_vector_at(state.tracks.deposited, id, layer.index) = deposit;
    lodge_at(state.tracks.energy, id) = energy - deposit;
    lodge_at(state.tracks.seed, id) = seed;
    lodge_at(state.tracks.layer, id) = next;
}

#endif
