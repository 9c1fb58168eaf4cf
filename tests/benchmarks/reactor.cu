// The large reactor's lookups: whole, and the kernel alone on views and on raw pointers.
#include "bench.hpp"

#include <gpu.cuh>

#include <algorithm>

namespace {
using namespace bench;

struct table_sizes {
    uint32_t nuclide_count, energy_count, start_count;
    Index index;
};

template <class Key> __device__ uint32_t last_not_above(uint32_t count, double wanted, Key key) {
    uint32_t low = 0;
    while (low < count) {
        const uint32_t middle = (low + count) / 2;
        if (!(wanted < key(middle)))
            low = middle + 1;
        else
            count = middle;
    }
    return low ? low - 1 : 0;
}

// lookup.h, line for line, as it would be written without Lodge.
__device__ unsigned look_up_raw(const table_sizes &tables, const Point *__restrict__ points,
                                const Points_range *__restrict__ nuclides,
                                const Component *__restrict__ components,
                                const double *__restrict__ energies,
                                const uint32_t *__restrict__ starts, Components_range entries,
                                const Batch *batch) {
    const double lowest = batch->energies[0];
    size_t row = 0;
    if (tables.index == INDEX_UNION)
        row =
            last_not_above(tables.energy_count, lowest, [&](uint32_t at) { return energies[at]; });
    else if (tables.index == INDEX_BINS) // NOLINTNEXTLINE(bugprone-integer-division): it is exact
        row = static_cast<size_t>(lowest * (tables.start_count / tables.nuclide_count - 1));
    const auto first_start = static_cast<uint32_t>(row * tables.nuclide_count);
    double totals[BATCH][CROSS_SECTIONS] = {};

    for (uint32_t entry = entries.first.index, end = entry + entries.count; entry != end; ++entry) {
        const Component component = components[entry];
        const Points_range grid = nuclides[component.nuclide.index];
        const uint32_t first = grid.first.index, last = first + grid.count - 1;
        const uint32_t start =
            tables.index == INDEX_BISECT
                ? last_not_above(grid.count, lowest,
                                 [&](uint32_t at) { return points[first + at].energy; })
                : starts[first_start + component.nuclide.index];
        uint32_t above = start < grid.count - 1 ? first + start + 1 : last;
        Point low = points[above - 1], high = points[above];
#pragma unroll
        for (int slot = 0; slot < BATCH; ++slot) {
            while (high.energy <= batch->energies[slot] && above < last) {
                low = high;
                high = points[++above];
            }
            interpolate(totals[slot], component.concentration, batch->energies[slot], low, high);
        }
    }
    return sum_of_results(totals, batch->count);
}

template <unsigned BlocksPerMultiprocessor>
__global__ void __launch_bounds__(threads_per_block, BlocksPerMultiprocessor)
    look_up_raw_batches(table_sizes tables, const Point *__restrict__ points,
                        const Points_range *__restrict__ nuclides,
                        const Component *__restrict__ components,
                        const Components_range *__restrict__ materials,
                        const double *__restrict__ energies, const uint32_t *__restrict__ starts,
                        Lookups_device_const_reference sorted, uint32_t count,
                        Sums_device_reference sum) {
    add_results(sum, sorted, count, [&](const Batch *batch) {
        return look_up_raw(tables, points, nuclides, components, energies, starts,
                           materials[batch->material], batch);
    });
}

struct large_reactor {
    static constexpr size_t count = STANDARD_LOOKUP_COUNT;
    static constexpr reactor_shape shape = {LARGE_NUCLIDE_COUNT, STANDARD_POINT_COUNT, INDEX_BINS};
    gpu device;
    Reactor_mirror mirror;
    GpuWorkspace_device_value space;

    large_reactor() {
        Reactor_sealed tables;
        check(build_reactor(&tables, shape, {}));
        check(lodge_mirror(&mirror, tables, device.stream));
        check(create_workspace(&space, count, device.stream));
        lodge_free(&tables);
    }
    ~large_reactor() {
        lodge_free(&space);
        lodge_free(&mirror);
    }

    void sort() const {
        check(queue_sorted_lookups(lodge_reference(space), {0, count}, device.native));
    }

    // From zeroing the sum until it is on the host.
    template <class Job> double summed_ms(Job job) const {
        unsigned long long sum = 0;
        const double elapsed = host_ms([&] {
            check(
                lodge_memory_fill(lodge_reference(space.sum).data(), 0, sizeof sum, device.stream));
            job();
            check(lodge_download_items(&sum, space.sum, lodge_ids(space.sum)));
        });
        check(static_cast<long>(sum % CHECKSUM_MODULUS) == published_checksum(shape, count),
              "the checksum is wrong");
        return elapsed;
    }

    template <unsigned Blocks> timing views_beside_pointers() const {
        const auto tables = lodge_view(mirror);
        const auto sorted = lodge_frozen_view(space.sorted);
        const auto sum = lodge_reference(space.sum);
        const table_sizes raw = {static_cast<uint32_t>(tables.nuclides.size()),
                                 static_cast<uint32_t>(tables.energies.size()),
                                 static_cast<uint32_t>(tables.starts.size()), tables.index};
        const unsigned blocks = blocks_for(count, BATCH);
        const auto on_views = [&] {
            look_up_batches<Blocks>
                <<<blocks, threads_per_block, 0, device.native>>>(tables, sorted, count, sum);
        };
        const auto on_pointers = [&] {
            look_up_raw_batches<Blocks><<<blocks, threads_per_block, 0, device.native>>>(
                raw, tables.points.data(), tables.nuclides.data(), tables.components.data(),
                tables.materials.data(), tables.energies.data(), tables.starts.data(), sorted,
                count, sum);
        };
        const timing result = compare(
            7, [&] { return summed_ms(on_views); }, [&] { return summed_ms(on_pointers); });
        detail("at least %u blocks per multiprocessor: %.3f ms on views, %.3f on pointers", Blocks,
               result.lodge_ms, *result.baseline_ms);
        return result;
    }
};

template <unsigned... Blocks> timing each_at_its_best() {
    const large_reactor reactor;
    reactor.sort();
    timing best{1e9, 1e9};
    for (const timing &each : {reactor.views_beside_pointers<Blocks>()...})
        best = {std::min(best.lodge_ms, each.lodge_ms),
                std::min(best.baseline_ms, each.baseline_ms)};
    return best;
}

timing whole() {
    const large_reactor reactor;
    detail("drawing and sorting take %.3f ms",
           median_of(7, [&] { return reactor.device.ms([&] { reactor.sort(); }); }));
    const auto job = [&] {
        reactor.sort();
        check(queue_look_ups(lodge_reference(reactor.space), lodge_view(reactor.mirror),
                             reactor.count, reactor.device.native));
    };
    return {median_of(11, [&] { return reactor.summed_ms(job); }), {}};
}

const row rows[] = {
    {"reactor-views", needs::gpu, 0.98, each_at_its_best<3, 4, 5, 6>},
    {"reactor-large", needs::gpu, 4.8, whole},
};

} // namespace
