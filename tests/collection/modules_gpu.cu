#include "modules.h"
#include "support/support.h"

#include <lodge/lodge.hpp>

struct measure_width {
    const Geometry_device_const_reference &geometry;
    __device__ double operator()(Spheres_id sphere) const { return 2.0 * geometry.spheres[sphere]; }
    __device__ double operator()(Cubes_id cube) const { return geometry.cubes[cube]; }
    __device__ double operator()(Names_id) const { return -1; }
};

static __global__ void measure(Geometry_device_const_reference geometry,
                               Reals_device_reference widths) {
    const Volume volume = geometry.volumes[Volumes_id{0}];
    widths[Reals_id{threadIdx.x}] = volume.shapes[threadIdx.x].visit(measure_width{geometry});
}

Test(modules, a_kernel_visits_tagged_ids) {
    const lodge_stream stream = open_gpu();
    {
        auto building = lodge::create<Geometry_host_value>();
        Volume volume{};
        lodge::push(building->cubes, 1.0);
        volume.shapes[0] = lodge_tagged(Shape, cube, lodge::push(building->cubes, 7.0));
        volume.shapes[1] = lodge_tagged(Shape, sphere, lodge::push(building->spheres, 1.5F));
        cr_assert_eq(volume.shapes[0].visit([](auto id) { return id.index; }), 1);
        lodge::push(building->volumes, volume);
        const auto mirror = lodge::mirror(lodge::seal(std::move(building)), stream);
        const auto widths = lodge::create_state<Reals_device_value>(stream, 2);
        measure<<<1, 2, 0, static_cast<cudaStream_t>(stream.handle)>>>(lodge::view(mirror),
                                                                       lodge::reference(widths));
        cr_assert(lodge::to_vector(widths) == (std::vector<double>{7, 3}));
    }
    close_device(stream);
}

Test(modules, state_starts_with_null_ids_on_request) {
    const lodge_stream stream = open_gpu();
    {
        const auto state = lodge::create_state<Geometry_device_value>(stream, 3);
        lodge::start_with_null_ids(state);
        lodge::resize(state, 100001);
        size_t null_count = 0;
        for (const Volume &volume : lodge::to_vector(state->volumes))
            null_count +=
                !volume.shapes[0] && !volume.shapes[1] && !volume.grid && volume.weight == 0;
        cr_assert_eq(null_count, 100001);
    }
    close_device(stream);
}
