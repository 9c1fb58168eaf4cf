// A code base's own id class as an element, checked as the Lodge id that it stands for.
#include <lodge/lodge.hpp>

#include <cstdio>

LODGE_COLLECTION(Radii, double);

class VolumeId {
public:
    explicit VolumeId(uint32_t number) : number_(number) {}
    operator Radii_id() const { return {number_}; } // so that it can index a view

private:
    uint32_t number_;
};
LODGE_DESCRIBE_AS(VolumeId, Radii_id);
LODGE_COLLECTION(Daughters, VolumeId);

#define GEOMETRY(X) X(Radii, radii) X(Daughters, daughters)
LODGE_GROUP(Geometry, GEOMETRY);

int main() try {
    auto building = lodge::create<Geometry_host_value>();
    lodge::append(building->radii, {1.5, 2.5});
    lodge::append(building->daughters, {VolumeId(1), VolumeId(7)});
    std::printf("radius %g; ", building->radii[VolumeId(1)]);
    const auto geometry = lodge::seal(std::move(building));
    return 1; // there is no volume 7, so sealing must throw
} catch (const lodge::error &error) {
    std::puts(error.what());
}
