// The whole life of a group in C++.
#include <lodge/lodge.hpp>

#include <cstdio>
#include <vector>

LODGE_COLLECTION(Reals, double);
#define MATERIAL(X) X(double, density) X(Reals_range, volumes)
LODGE_RECORD(Material, MATERIAL);
LODGE_COLLECTION(Materials, Material);
#define TABLES(X) X(Reals, reals) X(Materials, materials)
LODGE_GROUP(Tables, TABLES);
LODGE_KEYED_COLLECTION(Masses, double, Materials);

__global__ void weigh(Masses_device_reference masses, Tables_device_const_reference tables) {
    const Materials_id id{threadIdx.x};
    const Material material = tables.materials[id];
    for (const double volume : tables.reals[material.volumes])
        masses[id] += material.density * volume;
}

int main() try {
    auto building = lodge::create<Tables_host_value>();
    const std::vector<double> volumes = {1, 2, 3};
    lodge::push(building->materials, {8.0, lodge::append(building->reals, volumes)});
    lodge::push(building->materials, {2.5, lodge::append(building->reals, {4})});
    const auto tables = lodge::seal(std::move(building));

    const lodge::stream stream(lodge::device::cuda());
    const auto mirror = lodge::mirror(tables, stream);
    const auto masses = lodge::create_state<Masses_device_value>(stream, 2);
    weigh<<<1, 2, 0, stream.native()>>>(lodge::reference(masses), lodge::view(mirror));

    for (const double mass : lodge::to_vector(masses))
        std::printf("%g g; ", mass);
    std::puts("done");
} catch (const lodge::error &error) {
    (void)std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
