// Three kernels that each count the same 'G's: in bulk, by tiles, and through an mdspan.
#include <lodge/ldg/mdspan.cuh>
#include <lodge/lodge.hpp>

#include <cstdio>
#include <string>

LODGE_COLLECTION(Bases, char);
LODGE_COLLECTION(Counts, unsigned);

__global__ void count_in_bulk(unsigned *total, Bases_device_const_reference bases) {
    unsigned mine = 0;
    lodge::bulk_for_each(bases, lodge::team::grid(), [&](char base) { mine += base == 'G'; });
    atomicAdd(total, mine);
}

__global__ void count_by_tiles(unsigned *total, Bases_device_const_reference bases) {
    char tile[16] = {}; // one 16-byte load; slots past the end keep their 0
    lodge::load_blocked(tile, bases, lodge::team::grid().rank);
    for (const char base : tile)
        atomicAdd(total, base == 'G');
}

__global__ void count_first_column(unsigned *total, Bases_device_const_reference bases) {
    const auto rows = lodge::as_mdspan(bases, bases.size() / 7, 7);
    if (threadIdx.x < rows.extent(0))
        atomicAdd(total, rows(threadIdx.x, 0) == 'G');
}

int main() try {
    const lodge::stream stream(lodge::device::cuda());
    auto building = lodge::create<Bases_host_value>();
    for (int row = 0; row < 100; ++row)
        lodge::append(building, std::string("GATTACA"));
    const auto bases = lodge::mirror(lodge::seal(std::move(building)), stream);

    for (const auto kernel : {count_in_bulk, count_by_tiles, count_first_column}) {
        const auto total = lodge::create_state<Counts_device_value>(stream, 1);
        kernel<<<1, 128, 0, stream.native()>>>(lodge::reference(total).data(), lodge::view(bases));
        std::printf("%u ", lodge::to_vector(total).front());
    }
    std::puts("found");
} catch (const lodge::error &error) {
    (void)std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
