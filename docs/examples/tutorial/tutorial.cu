// The program of docs/tutorial.md: how much of an X-ray beam gets through a slab?
#include <lodge/lodge.hpp>

#include <cmath>
#include <cstdio>
#include <stdexcept>

LODGE_COLLECTION(Atoms, double); // the attenuation of each kind of atom, in cm^2/g

#define COMPONENT(X) X(Atoms_id, atom) X(double, fraction)
LODGE_RECORD(Component, COMPONENT);
LODGE_COLLECTION(Components, Component);

#define MATERIAL(X) X(double, density) X(Components_range, components)
LODGE_RECORD(Material, MATERIAL);
LODGE_COLLECTION(Materials, Material);

#define TABLES(X) X(Atoms, atoms) X(Components, components) X(Materials, materials)
LODGE_GROUP(Tables, TABLES);

#define RAY(X) X(Materials_id, material) X(double, depth) X(double, free_paths)
LODGE_RECORD(Ray, RAY);
LODGE_COLLECTION(Rays, Ray);

__global__ void attenuate(Rays_device_reference rays, Tables_device_const_reference tables) {
    const Rays_id id{blockIdx.x * blockDim.x + threadIdx.x};
    if (id.index >= rays.size())
        return;
    Ray &ray = rays[id];
    const Material material = tables.materials[ray.material];
    double per_gram = 0;
    for (const Component component : tables.components[material.components])
        per_gram += component.fraction * tables.atoms[component.atom];
    ray.free_paths = per_gram * material.density * ray.depth;
}

int main() try {
    auto building = lodge::create<Tables_host_value>();
    const Atoms_id hydrogen = lodge::push(building->atoms, 0.2944);
    const Atoms_id carbon = lodge::push(building->atoms, 0.1514);
    const Atoms_id oxygen = lodge::push(building->atoms, 0.1551);
    const Atoms_id iron = lodge::push(building->atoms, 0.3717);

    const Components_range in_water =
        lodge::append(building->components, {{hydrogen, 0.1119}, {oxygen, 0.8881}});
    const Components_range in_steel =
        lodge::append(building->components, {{iron, 0.99}, {carbon, 0.01}});
    const Materials_id water = lodge::push(building->materials, {1.0, in_water});
    const Materials_id steel = lodge::push(building->materials, {7.85, in_steel});

    const auto tables = lodge::seal(std::move(building));

    const lodge::stream stream(lodge::device::cuda());
    const auto mirror = lodge::mirror(tables, stream);

    const auto new_rays = lodge::create<Rays_host_value>();
    lodge::append(new_rays, {{water, 1.0, 0}, {water, 10.0, 0}, {steel, 1.0, 0}});
    const auto rays = lodge::upload(new_rays, stream);

    attenuate<<<1, 32, 0, stream.native()>>>(lodge::reference(rays), lodge::view(mirror));
    if (const cudaError_t error = cudaGetLastError())
        throw std::runtime_error(cudaGetErrorString(error));

    for (const Ray &ray : lodge::to_vector(rays))
        std::printf("%g cm: %.3f get through\n", ray.depth, std::exp(-ray.free_paths));
} catch (const std::exception &error) {
    (void)std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
