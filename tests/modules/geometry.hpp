// Shapes of two kinds, each filled with a material of another module.
#ifndef LODGE_TESTS_MODULES_GEOMETRY_HPP
#define LODGE_TESTS_MODULES_GEOMETRY_HPP

#include "materials.hpp"

namespace geo {

LODGE_COLLECTION(Reals, float);
LODGE_COLLECTION(Cubes, float);
LODGE_COLLECTION(Boxes, Reals_range);
#define GEO_SHAPES(X) X(Cubes, cube) X(Boxes, box)
LODGE_TAGGED_ID(Shape, GEO_SHAPES);
#define GEO_CELL(X) X(Shape, shape) X(mat::Materials_id, material)
LODGE_RECORD(Cell, GEO_CELL);
LODGE_COLLECTION(Cells, Cell);
#define GEO_PARAMS(X) X(Reals, reals) X(Cubes, cubes) X(Boxes, boxes) X(Cells, cells)
LODGE_TEMPLATE_GROUP(Params, GEO_PARAMS);

template <unsigned Space> struct VolumeCalculator {
    const Params<LODGE_CONST_REFERENCE, Space> &params;

    LODGE_NATIVE_MEMBER double operator()(Cubes_id cube) const {
        const double side = params.cubes[cube];
        return side * side * side;
    }
    LODGE_NATIVE_MEMBER double operator()(Boxes_id box) const {
        double volume = 1;
        for (const float side : params.reals[params.boxes[box]])
            volume *= side;
        return volume;
    }
};

} // namespace geo

#endif
