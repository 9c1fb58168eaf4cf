// Classes such as a code base already has: private members, constructors, and no default one.
#ifndef LODGE_TESTS_CPP_WRAPPERS_HPP
#define LODGE_TESTS_CPP_WRAPPERS_HPP

#include <lodge/lodge.hpp>

LODGE_KEY(Volumes);
LODGE_QUANTITY(Centimetres, double, "cm");

namespace geometry {

class VolumeId {
public:
    LODGE_HOST_DEVICE explicit VolumeId(uint32_t number) : number_(number) {}
    LODGE_HOST_DEVICE operator Volumes_id() const { return {number_}; }

private:
    uint32_t number_;
};
LODGE_DESCRIBE_AS(VolumeId, Volumes_id);

template <class Unit> class Measure {
public:
    LODGE_HOST_DEVICE explicit Measure(double number) : number_(number) {}
    LODGE_HOST_DEVICE double number() const { return number_; }

private:
    double number_;
};
using Length = Measure<struct centimetre>;
LODGE_DESCRIBE_AS(Length, Centimetres);

} // namespace geometry

LODGE_KEYED_COLLECTION(Radii, geometry::Length, Volumes);
#define PLACEMENT_FIELDS(X) X(geometry::VolumeId, volume) X(geometry::Length, height)
LODGE_RECORD(Placement, PLACEMENT_FIELDS);
LODGE_COLLECTION(Placements, Placement);
#define SCENE(X) X(Radii, radii) X(Placements, placements)
LODGE_GROUP(Scene, SCENE);

// Volumes of radius 1.5 and 2.5, and one placement of `volume` at height 10.
inline lodge::owner<Scene_host_value> build_scene(uint32_t volume) {
    auto scene = lodge::create<Scene_host_value>();
    lodge::append(scene->radii, {geometry::Length(1.5), geometry::Length(2.5)});
    lodge::push(scene->placements, {geometry::VolumeId(volume), geometry::Length(10)});
    return scene;
}

LODGE_NATIVE double top_of_first(Scene_native_const_reference scene) {
    const Placement placement = scene.placements[Placements_id{0}];
    return lodge_at_member(scene.placements, Placements_id{0}, height).number() +
           scene.radii[placement.volume].number();
}

#endif
