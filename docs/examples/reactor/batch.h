/* Lookups are done a few at a time. Once sorted, neighbours nearly always fall between the same two
 * points of a nuclide, so a batch loads those once. */
#ifndef REACTOR_BATCH_H
#define REACTOR_BATCH_H

#include "random.h"

enum {
    BATCH = 4
};

/* Lookups in one material, by rising energy. Slots past `count` repeat the highest. */
typedef struct Batch {
    double energies[BATCH];
    uint32_t material, count;
} Batch;

LODGE_NATIVE void sort_energies(double energies[BATCH]) {
    LODGE_UNROLL
    for (int end = BATCH - 1; end > 0; --end) {
        LODGE_UNROLL
        for (int slot = 0; slot < end; ++slot) {
            const double left = energies[slot], right = energies[slot + 1];
            energies[slot] = right < left ? right : left;
            energies[slot + 1] = right < left ? left : right;
        }
    }
}

/* 1 + the index of the first largest total. */
LODGE_NATIVE unsigned result_of(const double totals[CROSS_SECTIONS]) {
    unsigned result = 1;
    double largest = totals[0];
    LODGE_UNROLL
    for (unsigned kind = 1; kind < CROSS_SECTIONS; ++kind) {
        result = totals[kind] > largest ? kind + 1 : result;
        largest = totals[kind] > largest ? totals[kind] : largest;
    }
    return result;
}

LODGE_NATIVE unsigned sum_of_results(double totals[BATCH][CROSS_SECTIONS], uint32_t count) {
    unsigned sum = 0;
    LODGE_UNROLL
    for (uint32_t slot = 0; slot < BATCH; ++slot)
        sum += slot < count ? result_of(totals[slot]) : 0;
    return sum;
}

LODGE_NATIVE void interpolate(double totals[CROSS_SECTIONS], double concentration, double energy,
                              Point low, Point high) {
    const double fraction = (high.energy - energy) / (high.energy - low.energy);
    LODGE_UNROLL
    for (int kind = 0; kind < CROSS_SECTIONS; ++kind) {
        const double step = high.cross_sections[kind] - low.cross_sections[kind];
        totals[kind] += concentration * (high.cross_sections[kind] - fraction * step);
    }
}

/* The sorted lookups. */
LODGE_COLLECTION(SortKeys, uint32_t);
LODGE_KEYED_COLLECTION(LookupEnergies, double, SortKeys);
#define LOOKUPS(X) X(SortKeys, keys) X(LookupEnergies, energies)
LODGE_GROUP(Lookups, LOOKUPS);

/* The lookups from `first` on, up to `end` or the next material. */
LODGE_NATIVE Batch load_batch(Lookups_native_const_reference sorted, uint32_t first, uint32_t end) {
    Batch batch = {{0}, lodge_at(sorted.keys, lodge_id(SortKeys, first)) >> ENERGY_BITS, 0};
    double highest = 0;
    LODGE_UNROLL
    for (uint32_t slot = 0; slot < BATCH; ++slot) {
        const SortKeys_id id = {first + slot};
        const bool belongs =
            id.index < end && lodge_at(sorted.keys, id) >> ENERGY_BITS == batch.material;
        batch.energies[slot] = belongs ? lodge_at(sorted.energies, id) : highest;
        highest = batch.energies[slot] > highest ? batch.energies[slot] : highest;
        batch.count += belongs;
    }
    sort_energies(batch.energies);
    return batch;
}

#endif
