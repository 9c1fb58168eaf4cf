/* The lookup itself, written once: C for the host, and device code under nvcc. */
#ifndef REACTOR_LOOKUP_H
#define REACTOR_LOOKUP_H

#include "batch.h"

/* From a count of items that are not greater, to the last of them, or else the first item. */
LODGE_NATIVE size_t last_of(size_t count) { return count ? count - 1 : 0; }

/* The starting point of each nuclide for `energy`; empty if there is no index. */
LODGE_NATIVE Starts_native_const_span starts_for(Reactor_native_const_reference tables,
                                                 double energy) {
    const uint32_t nuclides =
        tables.index == INDEX_BISECT ? 0 : (uint32_t)lodge_size(tables.nuclides);
    size_t row = 0;
    if (tables.index == INDEX_UNION) {
        row = last_of(lodge_upper_bound(lodge_all(tables.energies), energy));
    } else if (tables.index == INDEX_BINS) {
        const uint32_t last_bin = (uint32_t)lodge_size(tables.starts) / nuclides - 1;
        row = (size_t)(energy * last_bin);
    }
    return lodge_slice(tables.starts, lodge_range(Starts, row * nuclides, nuclides));
}

/* The sum of the batch's results. */
LODGE_NATIVE unsigned look_up(Reactor_native_const_reference tables, const Batch *batch) {
    const double lowest = batch->energies[0];
    const Starts_native_const_span starts = starts_for(tables, lowest);
    const Components_range components =
        lodge_at(tables.materials, lodge_id(Materials, batch->material));
    double totals[BATCH][CROSS_SECTIONS] = {{0}};

    lodge_for_each (entry, lodge_slice(tables.components, components)) {
        const Component component = lodge_get(entry);
        const Points_native_const_span grid =
            lodge_slice(tables.points, lodge_at(tables.nuclides, component.nuclide));
        const uint32_t last = (uint32_t)lodge_size(grid) - 1;
        const uint32_t start = tables.index == INDEX_BISECT
                                   ? (uint32_t)last_of(lodge_upper_bound_by(grid, energy, lowest))
                                   : lodge_nth(starts, component.nuclide.index);
        uint32_t above = start < last ? start + 1 : last;
        Point low = lodge_nth(grid, above - 1), high = lodge_nth(grid, above);
        UNROLLED
        for (int slot = 0; slot < BATCH; ++slot) {
            const double energy = batch->energies[slot];
            while (high.energy <= energy && above < last) {
                low = high;
                high = lodge_nth(grid, ++above);
            }
            interpolate(totals[slot], component.concentration, energy, low, high);
        }
    }
    return sum_of_results(totals, batch->count);
}

#endif
