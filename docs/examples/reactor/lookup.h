/* The lookup itself, written once: C for the host, and device code under nvcc. */
#ifndef REACTOR_LOOKUP_H
#define REACTOR_LOOKUP_H

#include "batch.h"

/* From a count of items that are not greater, to the last of them, or else the first item. */
LODGE_NATIVE size_t last_of(size_t count) { return count ? count - 1 : 0; }

/* The starting point of each nuclide for `energy`; empty if there is no index. */
LODGE_NATIVE Starts_range starts_for(Reactor_native_const_reference tables, double energy) {
    const uint32_t nuclides =
        tables.index == INDEX_BISECT ? 0 : (uint32_t)lodge_size(tables.nuclides);
    size_t row = 0;
    if (tables.index == INDEX_UNION) {
        row = last_of(lodge_upper_bound(lodge_all(tables.energies), energy));
    } else if (tables.index == INDEX_BINS) {
        const uint32_t last_bin = (uint32_t)lodge_size(tables.starts) / nuclides - 1;
        row = (size_t)(energy * last_bin);
    }
    return lodge_range(Starts, row * nuclides, nuclides);
}

/* The sum of the batch's results. The loop keeps ids rather than spans, since each takes one
 * register where a pointer takes two, and this kernel is short of them. */
LODGE_NATIVE unsigned look_up(Reactor_native_const_reference tables, const Batch *batch) {
    const double lowest = batch->energies[0];
    const Starts_range starts = starts_for(tables, lowest);
    double totals[BATCH][CROSS_SECTIONS] = {{0}};

    lodge_for_each_id (entry, lodge_at(tables.materials, lodge_id(Materials, batch->material))) {
        const Component component = lodge_at(tables.components, entry);
        const Points_range grid = lodge_at(tables.nuclides, component.nuclide);
        const uint32_t start =
            tables.index == INDEX_BISECT
                ? (uint32_t)last_of(
                      lodge_upper_bound_by(lodge_slice(tables.points, grid), energy, lowest))
                : lodge_at(tables.starts, lodge_id_in(starts, component.nuclide.index));
        const Points_id last = lodge_id_in(grid, grid.count - 1);
        Points_id above = start < grid.count - 1 ? lodge_id_in(grid, start + 1) : last;
        Point low = lodge_at(tables.points, lodge_id(Points, above.index - 1));
        Point high = lodge_at(tables.points, above);
        LODGE_UNROLL
        for (int slot = 0; slot < BATCH; ++slot) {
            while (high.energy <= batch->energies[slot] && above.index < last.index) {
                ++above.index;
                low = high;
                high = lodge_at(tables.points, above);
            }
            interpolate(totals[slot], component.concentration, batch->energies[slot], low, high);
        }
    }
    return sum_of_results(totals, batch->count);
}

#endif
