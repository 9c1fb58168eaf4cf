#include <lodge/lodge.hpp>

LODGE_COLLECTION(Reals, double); // also declares Reals_id and Reals_range
#define MATERIAL(X) X(double, density) X(Reals_range, fractions)
LODGE_RECORD(Material, MATERIAL);
LODGE_COLLECTION(Materials, Material);
#define TABLES(X) X(Reals, reals) X(Materials, materials)
LODGE_GROUP(Tables, TABLES);

__global__ void report(Tables_device_const_reference tables, Materials_id id) {
    const Material material = tables.materials[id]; // one 16-byte read-only load
    for (double fraction : tables.reals[material.fractions])
        printf("%g g/cm3\n", fraction * material.density);
}

int main() try {
    auto building = lodge::create<Tables_host_value>();
    const Reals_range fractions = lodge::append(building->reals, {0.75, 0.25});
    const Materials_id steel = lodge::push(building->materials, {8.0, fractions});
    const auto tables = lodge::seal(std::move(building)); // checks every id and range

    const lodge::stream stream(lodge::device::cuda());
    const auto mirror = lodge::mirror(tables, stream); // one allocation and one copy
    report<<<1, 1, 0, stream.native()>>>(lodge::view(mirror), steel);
    stream.wait();
} catch (const lodge::error &error) {
    (void)fprintf(stderr, "%s\n", error.what());
    return 1;
}
