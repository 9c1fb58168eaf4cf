// Turns energies into doses, adds them up, and counts the cells that got none.
#include <lodge/cccl/cccl.cuh>
#include <lodge/lodge.hpp>

#include <cstdio>
#include <cuda/std/functional>
#include <thrust/count.h>

LODGE_QUANTITY(Energy, float, "J");
LODGE_COLLECTION(Cells, Energy);
LODGE_KEYED_COLLECTION(Doses, float, Cells);

struct to_dose {
    float kilograms;
    __device__ float operator()(Energy energy) const { return energy.value / kilograms; }
};

int main() try {
    auto building = lodge::create<Cells_host_value>();
    lodge::append(building, {{2}, {0}, {6}, {0}});
    const lodge::stream stream(lodge::device::cuda());
    const auto cells = lodge::mirror(lodge::seal(std::move(building)), stream);
    const auto doses = lodge::create_state<Doses_device_value>(stream, 4);

    float total = 0;
    lodge::check(
        lodge::cccl::transform(lodge::reference(doses), lodge::view(cells), to_dose{2}, stream));
    const auto done = lodge::frozen_view(doses);
    lodge::check(lodge::cccl::reduce(&total, done, cuda::std::plus<>{}, 0.0F, stream));

    const auto spared =
        thrust::count(thrust::cuda::par.on(stream.native()), done.begin(), done.end(), 0.0F);

    std::printf("%.1f Gy in all, %td cells spared\n", total, spared);
} catch (const std::exception &error) {
    (void)std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
