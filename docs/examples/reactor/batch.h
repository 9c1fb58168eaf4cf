/* Lookups are done a few at a time. Once sorted, neighbours nearly always fall between the same two
 * points of a nuclide, so a batch loads those once. */
#ifndef REACTOR_BATCH_H
#define REACTOR_BATCH_H

#include "random.h"

enum {
    BATCH = 4
};

/* On a GPU an array stays in registers only if every loop over it is unrolled. */
#ifdef __CUDA_ARCH__
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED
#endif

/* A batch that runs past the last lookup is filled with a material that does not exist. */
typedef struct Batch {
    Lookup lookups[BATCH];
    uint32_t first_material, last_material;
} Batch;

LODGE_NATIVE void sort_by_energy(Batch *batch) {
    UNROLLED
    for (int end = BATCH - 1; end > 0; --end) {
        UNROLLED
        for (int slot = 0; slot < end; ++slot) {
            const Lookup left = batch->lookups[slot], right = batch->lookups[slot + 1];
            batch->lookups[slot] = right.energy < left.energy ? right : left;
            batch->lookups[slot + 1] = right.energy < left.energy ? left : right;
        }
    }
}

/* 1 + the index of the first largest total. */
LODGE_NATIVE unsigned result_of(const double totals[CROSS_SECTIONS]) {
    unsigned result = 1;
    double largest = totals[0];
    UNROLLED
    for (unsigned kind = 1; kind < CROSS_SECTIONS; ++kind) {
        result = totals[kind] > largest ? kind + 1 : result;
        largest = totals[kind] > largest ? totals[kind] : largest;
    }
    return result;
}

LODGE_NATIVE unsigned sum_of_results(double totals[BATCH][CROSS_SECTIONS], const Batch *batch,
                                     uint32_t material) {
    unsigned sum = 0;
    UNROLLED
    for (int slot = 0; slot < BATCH; ++slot)
        sum += batch->lookups[slot].material == material ? result_of(totals[slot]) : 0;
    return sum;
}

LODGE_NATIVE void interpolate(double totals[CROSS_SECTIONS], double concentration, double energy,
                              Point low, Point high) {
    const double fraction = (high.energy - energy) / (high.energy - low.energy);
    UNROLLED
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

LODGE_NATIVE Batch load_batch(Lookups_native_const_reference sorted, size_t first, size_t count) {
    Batch batch;
    UNROLLED
    for (size_t slot = 0; slot < BATCH; ++slot) {
        const bool exists = first + slot < count;
        const SortKeys_id id = lodge_id(SortKeys, exists ? first + slot : count - 1);
        batch.last_material = lodge_at(sorted.keys, id) >> ENERGY_BITS;
        batch.lookups[slot].energy = lodge_at(sorted.energies, id);
        batch.lookups[slot].material = exists ? batch.last_material : (uint32_t)MATERIAL_COUNT;
    }
    batch.first_material = batch.lookups[0].material;
    sort_by_energy(&batch);
    return batch;
}

#endif
