/* XSBench's linear congruential generator, modulo 2^63, and the lookups that it draws. */
#ifndef REACTOR_RANDOM_H
#define REACTOR_RANDOM_H

#include "tables.h"

#define MULTIPLIER UINT64_C(2806196910506780709)

LODGE_NATIVE double draw(uint64_t *state) {
    *state = (MULTIPLIER * *state + 1) & INT64_MAX;
    return (double)*state * 0x1p-63;
}

/* A draw is an affine map, so `count` of them are found by squaring it. */
LODGE_NATIVE uint64_t skip_draws(uint64_t state, uint64_t count) {
    for (uint64_t factor = MULTIPLIER, term = 1; count; count /= 2) {
        if (count % 2)
            state = factor * state + term;
        term *= factor + 1;
        factor *= factor;
    }
    return state & INT64_MAX;
}

typedef struct Lookup {
    double energy;
    uint32_t material;
} Lookup;

LODGE_NATIVE uint64_t state_before_lookup(uint64_t number) { return skip_draws(1070, 2 * number); }

LODGE_NATIVE Lookup draw_lookup(uint64_t *state) {
    /* The fuel, material 0, has the weight that the others leave. */
    const double weights[MATERIAL_COUNT] = {0,     0.052, 0.275, 0.134, 0.154, 0.064,
                                            0.066, 0.055, 0.008, 0.015, 0.025, 0.013};
    Lookup lookup = {draw(state), 0};
    const double roll = draw(state);
    double bound = 0;
    for (uint32_t material = 1; material < MATERIAL_COUNT; ++material) {
        bound += weights[material];
        if (lookup.material == 0 && roll < bound)
            lookup.material = material;
    }
    return lookup;
}

/* Lookups are sorted by material and then, roughly, by energy, so that neighbours read the same
 * points. */
enum {
    ENERGY_BITS = 20,
    SORT_KEY_BITS = ENERGY_BITS + 4
};

LODGE_NATIVE uint32_t sort_key(Lookup lookup) {
    return lookup.material << ENERGY_BITS | (uint32_t)(lookup.energy * ((1 << ENERGY_BITS) - 1));
}

#endif
