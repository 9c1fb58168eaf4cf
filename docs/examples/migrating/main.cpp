// Runs the three versions of the energy-loss table in docs/migrating.md on the same input.
#include "after.hpp"
#include "before.hpp"
#include "ported.hpp"

#include <cstdio>

template <class Data, class Add> static void add_materials(Data &data, Add add_material) {
    add_material(data, {1, 5, 10}, {4, 2, 1.5});
    add_material(data, {1, 2, 4, 8}, {10, 9, 3, 1});
}

template <class Loss> static void print_losses(const char *version, Loss loss) {
    std::printf("%s: %g %g %g %g\n", version, loss(0U, 0.5), loss(0U, 2), loss(1U, 3), loss(1U, 9));
}

int main() try {
    celeritas::HostVal<before::LossData> value;
    add_materials(value, before::add_material);
    celeritas::NativeCRef<before::LossData> reference;
    reference = value;
    print_losses("before", [&](unsigned material, double energy) {
        return before::LossCalculator(reference, {material})(energy);
    });

    auto building = lodge::create<ported::LossData_host_value>();
    add_materials(*building, ported::add_material);
    const auto grids = lodge::seal(std::move(building));
    print_losses("ported", [view = lodge::view(grids)](unsigned material, double energy) {
        return ported::LossCalculator(view, {material})(energy);
    });

    auto building_curves = lodge::create<after::LossData_host_value>();
    add_materials(*building_curves, after::add_material);
    const auto curves = lodge::seal(std::move(building_curves));
    print_losses("after", [view = lodge::view(curves)](unsigned material, double energy) {
        return after::loss_at(view, {material}, energy);
    });
} catch (const lodge::error &error) {
    (void)std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
